"""The settings that the methods of this family share."""

from collections.abc import Mapping
from math import isfinite
from typing import Annotated, Any

from pydantic import BeforeValidator

from workbench.core.controls import Choice, ModelChoice, Section, SettingChoice, Typed
from workbench.core.errors import InputError
from workbench.core.messages import msg
from workbench.core.settings import as_list
from workbench.core.typed import typed_items, typed_space
from workbench.evaluation import scores
from workbench.evaluation.problem import Problem
from workbench.figures.headings import HEADINGS
from workbench.methods.supervised.settings import Model, ProblemSettings

MOST_TYPED = 1000


def _as_values(given: Any) -> Any:
    if given is None:
        return None
    given = typed_items(given) if isinstance(given, str) else as_list(given)
    if not isinstance(given, list | tuple | range) or len(given[: MOST_TYPED + 1]) > MOST_TYPED:
        raise InputError(msg("Give a short list of values, or a range such as 0.01..100."))
    return list(map(_as_plain, given))


def _as_plain(value: Any) -> Any:
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, list | tuple):
        return list(map(_as_plain, value))
    is_plain = value is None or isinstance(value, str | int) or (isinstance(value, float) and isfinite(value))
    return value if is_plain else str(value)


def _as_space(given: Any) -> Any:
    if isinstance(given, str):
        given = typed_space(given)
    elif isinstance(given, list | tuple):
        given = dict.fromkeys(map(str, given))
    if not isinstance(given, Mapping):
        return given
    return {name: None if isinstance(one, str) and not one.strip() else _as_values(one) for name, one in given.items()}


Space = Annotated[dict[str, Any] | None, BeforeValidator(_as_space)]
Score = Annotated[
    str,
    Choice(
        msg("Measure"),
        msg("What the models are judged by; by default accuracy, or R² for regression."),
        {"auto": msg("Automatic")} | {name: HEADINGS[name] for name in scores.CLASSIFICATION + scores.REGRESSION},
        section=Section.VALIDATION,
    ),
]
TargetLevel = Annotated[
    float | None,
    Typed(
        msg("Target level"),
        msg("The score that would be good enough. Without one, the aim is to remove 80% of the baseline's error."),
        blank=msg("none"),
        section=Section.CURVE,
    ),
]


class StudySettings(ProblemSettings):
    model: Annotated[Model, ModelChoice(msg("Model"), msg("The model to study, with its own settings."))] = {  # noqa: RUF012
        "method": "decision-tree"
    }


class OneSettingSettings(StudySettings):
    setting: Annotated[
        str | None,
        SettingChoice(
            msg("Vary"),
            msg("The setting of the model to vary; by default the one that most changes how flexible it is."),
            section=Section.STUDY,
            follows=("model",),
        ),
    ] = None
    values: Annotated[
        list[Any] | None,
        BeforeValidator(_as_values),
        Typed(
            msg("Values"),
            msg("A list such as 1, 2, 5, or a range such as 0.01..100, or 0.01..100:9 for nine values."),
            section=Section.STUDY,
            follows=("model", "setting"),
        ),
    ] = None


def chosen_score(name: str, problem: Problem) -> str:
    known = scores.CLASSIFICATION if problem.n_classes else scores.REGRESSION
    if name not in ("auto", *known):
        raise InputError(msg("That score does not suit this task. Choose from: {names}.", names=known), "score")
    return known[0] if name == "auto" else name
