"""From a setting that holds models to estimators that prepare their own rows."""

from collections.abc import Sequence
from typing import Annotated, Any, NamedTuple

from pydantic import BeforeValidator, Field

from workbench.core.controls import ModelChoice
from workbench.core.errors import InputError
from workbench.core.messages import Text, msg
from workbench.core.settings import as_list
from workbench.evaluation.features import Feature
from workbench.evaluation.members import Prepared, blaming
from workbench.evaluation.training import Recipe
from workbench.methods.catalogue import METHODS
from workbench.methods.supervised.runner import OwnSettings, Supervised
from workbench.methods.supervised.settings import Model, SupervisedSettings

MOST_MEMBERS = 50
SHARED = set(SupervisedSettings.model_fields)
INHERITED = {"target", "features", "categorical", "positive", "missing", "scaling"}
LINEAR = {"classification": {"method": "logistic-regression", "penalty": "l2"}, "regression": {"method": "ridge"}}

Members = Annotated[
    Annotated[list[Model], Field(min_length=1, max_length=MOST_MEMBERS)] | None,
    BeforeValidator(lambda value: [value] if isinstance(value, dict) else as_list(value)),
    ModelChoice(
        msg("Members"),
        msg(
            "Any models, each with its own settings. By default a linear model, a tree and nearest neighbours, "
            "whose place gradient boosting takes above 10,000 rows."
        ),
        usual={task: [linear, {"method": "decision-tree"}, {"method": "knn"}] for task, linear in LINEAR.items()},
    ),
]


class Held(NamedTuple):
    """A model that an ensemble holds."""

    method: str
    settings: SupervisedSettings
    name: Text
    place: str
    """The ensemble's setting that holds it."""

    @property
    def as_given(self) -> dict[str, Any]:
        return {"method": self.method} | self.settings.model_dump(exclude=SHARED)

    def recipe(self, seed: int) -> Recipe:
        kind = METHODS[self.method].load()
        assert issubclass(kind, Supervised)
        return kind.recipe_for(self.settings.filled(seed=seed))

    def estimator(self, features: Sequence[Feature] | None) -> Prepared:
        return Prepared(self.recipe, features, self.name, self.place, self.settings.seed)


def held(settings: SupervisedSettings, place: str, n_classes: int) -> list[Held]:
    """The models in one of an ensemble's settings, checked against the task."""
    task, control = "classification" if n_classes else "regression", settings.described()[place].control
    assert isinstance(control, ModelChoice)
    models = getattr(settings, place) or control.usual.get(task, [])
    models = models if isinstance(models, list) else [models]
    methods, found = [model["method"] for model in models], []
    inherited = settings.model_dump(include=INHERITED, exclude_defaults=True) | {"task": task, "seed": settings.seed}
    for number, (method, model) in enumerate(zip(methods, models, strict=True), 1):
        title = METHODS[method].title
        name = msg("{title} ({number})", title=title, number=number) if methods.count(method) > 1 else title
        with blaming(name, place):
            own = _parsed(method, {key: value for key, value in model.items() if key != "method"}, task)
            own = spelled_out(own, n_classes)
        found.append(Held(method, own.filled(**inherited), name, place))
    return found


def places(settings: SupervisedSettings) -> list[str]:
    """The settings that hold models."""
    return [
        name
        for name, one in settings.described().items()
        if isinstance(one.control, ModelChoice) and (getattr(settings, name) or one.control.usual)
    ]


def spelled_out(settings: OwnSettings, n_classes: int) -> OwnSettings:
    """With every setting of every model inside checked and written out."""
    found = {place: [model.as_given for model in held(settings, place, n_classes)] for place in places(settings)}
    return settings.filled(
        **{place: models if settings.described()[place].many else models[0] for place, models in found.items()}
    )


def _parsed(method: str, own: dict[str, Any], task: str) -> SupervisedSettings:
    require_suited(method, task)
    if shared := sorted(SHARED.intersection(own)):
        raise InputError(msg("Give {names} beside the model, not inside it.", names=shared))
    settings = METHODS[method].load().Settings.parse(own)
    assert isinstance(settings, SupervisedSettings)
    return settings


def require_suited(method: str, task: str) -> None:
    if task in METHODS[method].tasks:
        return
    if task == "regression":
        raise InputError(msg("It predicts classes, and the target is a number. Choose another model."))
    raise InputError(msg("It predicts numbers, and the target holds classes. Choose another model."))
