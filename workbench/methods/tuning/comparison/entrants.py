"""The models of a comparison: checked, named, and ready to fit."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from workbench.core.errors import InputError
from workbench.core.messages import Text, msg
from workbench.core.request import Request
from workbench.data.table import Table
from workbench.evaluation.members import blaming
from workbench.evaluation.problem import Problem
from workbench.evaluation.training import Recipe
from workbench.methods.analysis import start
from workbench.methods.catalogue import METHODS
from workbench.methods.ensembles.models import require_suited
from workbench.methods.supervised.runner import Supervised
from workbench.methods.supervised.settings import ProblemSettings

SHARED = set(ProblemSettings.model_fields)
LONGEST_DISTINCTION = 30


class Entrant(NamedTuple):
    key: str
    """Its name in result tables, which is never translated."""
    name: Text
    model: dict[str, Any]
    """Its method and every setting of its own."""

    def request(self, settings: ProblemSettings, problem: Problem) -> Request:
        """The same model on its own, on the same rows and folds."""
        own, shared = dict(self.model), settings.model_dump(include=SHARED)
        kind = METHODS[method := own.pop("method")].load()
        assert issubclass(kind, Supervised)
        if settings.missing == "auto" and kind.drops_gaps and problem.has_gaps.any():
            shared["missing"] = "impute"
        return Request(method, shared | own)

    def recipe(self, settings: ProblemSettings, problem: Problem, table: Table) -> Recipe:
        require_suited(self.model["method"], settings.task)
        alone = start(self.request(settings, problem), table)
        assert isinstance(alone, Supervised)
        return alone.recipe


def entrants(models: Sequence[dict[str, Any]], setting: str) -> list[Entrant]:
    models, found = [_spelled_out(model, setting) for model in models], []
    for place, model in enumerate(models):
        key, name = model["method"], METHODS[model["method"]].title
        if distinction := _distinction(place, models):
            key, name = f"{key} ({distinction})", msg("{title} ({number})", title=name, number=distinction)
        found.append(Entrant(key, name, model))
    return found


def _spelled_out(model: dict[str, Any], setting: str) -> dict[str, Any]:
    own = dict(model)
    method = METHODS[own.pop("method")]
    with blaming(method.title, setting):
        if own.get("importance") or own.get("dependence"):
            raise InputError(msg("A comparison explains no model. Run this one on its own for that."))
        settings = method.load().Settings.parse(own)
    return {"method": method.id} | settings.model_dump(exclude=SHARED | {"importance", "dependence"})


def _distinction(place: int, models: Sequence[dict[str, Any]]) -> str:
    """Models of one method are told apart by the settings in which they differ, or failing that by their places."""
    model = models[place]
    if len(alike := [other for other in models if other["method"] == model["method"]]) == 1:
        return ""
    differing = [name for name in model if any(other[name] != model[name] for other in alike)]
    texts = [", ".join(f"{name}={_text(other[name])}" for name in differing) for other in alike]
    is_clear = len(set(texts)) == len(texts) and max(map(len, texts)) <= LONGEST_DISTINCTION
    return texts[alike.index(model)] if is_clear else str(place + 1)


def _text(value: Any) -> str:
    return "auto" if value is None else f"{value:g}" if isinstance(value, float) else str(value)
