"""What both Bayes classifiers share: priors, and other settings that name classes."""

from abc import abstractmethod
from collections.abc import Sequence
from functools import partial
from typing import Annotated, Any, TypeVar

from pydantic import model_validator

from workbench.algorithms.estimator import Examples, SteppedEstimator
from workbench.core.controls import Choice, LevelShares, Section
from workbench.core.errors import InputError, suggestion
from workbench.core.messages import msg
from workbench.core.settings import Shares
from workbench.data.table import Table
from workbench.evaluation.preparation import Preparation
from workbench.evaluation.training import Fitted
from workbench.figures.figure import Key
from workbench.figures.palette import class_colours
from workbench.methods.supervised.runner import Supervised
from workbench.methods.supervised.settings import ClassTarget, SupervisedSettings


class PriorSettings(SupervisedSettings):
    target: ClassTarget = None
    prior: Annotated[
        str,
        Choice(
            msg("Priors"),
            msg("How likely each class is before its features are seen."),
            {"shares": msg("As in the data"), "equal": msg("Equal"), "given": msg("Given")},
        ),
    ] = "shares"
    priors: Annotated[
        Shares | None,
        LevelShares(
            msg("Prior"),
            msg("Each class's prior, on any scale, as in no:9,yes:1."),
            "target",
            section=Section.MODEL,
            when={"prior": ["given"]},
        ),
    ] = None

    @model_validator(mode="before")
    @classmethod
    def _priors_are_given(cls, given: Any) -> Any:
        return {"prior": "given", **given} if given.get("priors") else given


OwnSettings = TypeVar("OwnSettings", bound=PriorSettings)


class BayesClassifier(Supervised[OwnSettings]):
    regresses = False
    scales = False

    @staticmethod
    @abstractmethod
    def estimator(
        settings: OwnSettings, preparation: Preparation, examples: Examples, labels: Sequence[str] = ()
    ) -> SteppedEstimator: ...

    def __init__(self, method: str, table: Table, settings: OwnSettings) -> None:
        super().__init__(method, table, settings)
        for name in settings.priors or ():
            if name not in table.column(self.problem.target).labels:
                raise no_class(name, self.problem.labels, "priors")
        self.recipe = self.recipe._replace(estimator=partial(self.estimator, self.settings, labels=self.problem.labels))


def class_keys(fitted: Fitted) -> list[Key]:
    """The label and colour of each class that the model knows."""
    problem = fitted.training.problem
    colours = class_colours(problem.n_classes)
    return [Key(problem.labels[code], colours[code], "box") for code in fitted.training.classes]


def no_class(name: str, labels: Sequence[str], setting: str) -> InputError:
    return InputError(msg("There is no class “{name}”. {remedy}", name=name, remedy=suggestion(name, labels)), setting)


def require_labels(labels: Sequence[str], examples: Examples, setting: str) -> None:
    """An estimator sees codes, which can be matched to labels only if its rows have every class."""
    if not labels:
        message = msg("{setting} names classes, which a model inside another cannot. Clear it.", setting=setting)
        raise InputError(message, setting)
    if len(labels) != examples.n_classes:
        message = msg(
            "{setting} needs every class among the training rows, and some lack one. "
            "Choose another validation scheme, or leave out the rarest classes.",
            setting=setting,
        )
        raise InputError(message, setting)


def chosen_priors(settings: PriorSettings, examples: Examples, labels: Sequence[str]) -> list[float] | None:
    if settings.prior == "shares":
        return None
    if settings.prior == "equal" or not settings.priors:
        return [1.0] * examples.n_classes
    require_labels(labels, examples, "priors")
    if lacking := [label for label in labels if not settings.priors.get(label)]:
        raise InputError(msg("Every class needs a prior above zero. Give one to: {names}.", names=lacking), "priors")
    return [settings.priors[label] for label in labels]
