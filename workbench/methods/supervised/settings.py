"""The settings that every supervised model shares."""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar

from pydantic import BeforeValidator, Field

from workbench.core.controls import Choice, ColumnChoice, Group, LevelChoice, Role, Section, Slider, Toggle
from workbench.core.errors import InputError, suggestion
from workbench.core.messages import msg
from workbench.core.settings import Label, Name, Names, Seed, Settings
from workbench.evaluation.augmentation.settings import Augmentation
from workbench.methods.catalogue import METHODS
from workbench.methods.columns import Missing, Scaling, Weighting
from workbench.methods.files import Files, ImageSize

Validation = Annotated[
    str,
    Choice(
        msg("Scheme"),
        msg("How rows are set aside to measure the model on data that it has not seen."),
        {
            "holdout": msg("Hold-out 70/30"),
            "three-way": msg("Three-way 60/20/20"),
            "k-fold": msg("k-fold"),
            "leave-one-out": msg("Leave one out"),
            "none": msg("None"),
        },
        section=Section.VALIDATION,
    ),
]
ClassTarget = Annotated[Name | None, ColumnChoice(msg("Target"), msg("The column to predict."), Role.LABEL)]
_K_FOLD: dict[str, Any] = {"section": Section.VALIDATION, "when": {"validation": ["k-fold"]}}


def _augmentation(value: Any) -> dict[str, Any] | None:
    if isinstance(value, Mapping):
        return Augmentation.parse(value).model_dump(exclude_unset=True)
    if value is None or (switch := str(value).strip().lower()) in ("false", "no", "off", "none", "0"):
        return None
    if switch not in ("true", "yes", "on", "1"):
        raise InputError(msg("augment is true, false, or its own settings, as in augment.rotate=20."))
    return {}


class ProblemSettings(Settings):
    """The columns, their preparation and the folds: all that is needed to try any model."""

    needs_words: ClassVar[bool] = True
    """Whether a column of text is of no use without them."""
    reads_every_feature: ClassVar[bool] = True
    """A model that picks among them says for itself which columns it left out."""

    target: Annotated[Name | None, ColumnChoice(msg("Target"), msg("The column to predict."), Role.VARIABLE)] = None
    features: Annotated[
        Names | None,
        ColumnChoice(msg("Features"), msg("The columns to predict from; by default every usable one."), Role.VARIABLE),
    ] = None
    task: Annotated[
        str,
        Choice(
            msg("Task"),
            msg("Automatic takes a category, or up to ten whole numbers, as classes."),
            {"auto": msg("Automatic"), "classification": msg("Classification"), "regression": msg("Regression")},
            section=Section.COLUMNS,
        ),
    ] = "auto"
    categorical: Annotated[
        Names, ColumnChoice(msg("As categories"), msg("Numeric columns to treat as labels."), Role.NUMBER, rare=True)
    ] = []  # noqa: RUF012
    text: Annotated[
        Names,
        ColumnChoice(
            msg("As text"),
            msg("Columns whose words become features. Free text is used unasked only if there is no other feature."),
            Role.TEXT,
            rare=True,
        ),
    ] = []  # noqa: RUF012
    media: Files = None
    positive: Annotated[
        Label | None,
        LevelChoice(
            msg("Positive class"),
            msg("The class that precision, recall and the threshold refer to; by default the last."),
            "target",
            rare=True,
            when={"task": ["auto", "classification"]},
        ),
    ] = None
    missing: Missing = "auto"
    duplicates: Annotated[
        str,
        Choice(
            msg("Duplicates"),
            msg(
                "Rows or files that repeat an earlier one. Unless chance could explain them, Automatic holds them out "
                "together, so that none gives another away."
            ),
            {"auto": msg("Automatic"), "keep": msg("Treat as distinct"), "drop": msg("Leave out")},
            section=Section.PREPARATION,
            rare=True,
        ),
    ] = "auto"
    scaling: Scaling = "auto"
    weighting: Weighting = "counts"
    max_words: Annotated[
        int | None,
        Field(ge=1, le=10_000),
        Slider(
            msg("Vocabulary limit"),
            msg("Use this many of a text's commonest words; by default 1,000, or all in naive Bayes."),
            10,
            5000,
            log=True,
            section=Section.PREPARATION,
            rare=True,
        ),
    ] = None
    image_size: ImageSize = None
    balance: Annotated[
        str,
        Choice(
            msg("Balance"),
            msg("Evens out skewed classes, in the training rows only."),
            {
                "none": msg("None"),
                "weights": msg("Weights"),
                "undersample": msg("Undersample"),
                "oversample": msg("Oversample"),
                "smote": msg("SMOTE"),
            },
            section=Section.PREPARATION,
            when={"task": ["auto", "classification"]},
        ),
    ] = "none"
    augment: Annotated[
        dict[str, Any] | None,
        BeforeValidator(_augmentation),
        Group(
            msg("Augment"),
            msg("Also learn from variants of the training rows. Its own settings are those of the method Augment."),
            Augmentation,
            section=Section.PREPARATION,
        ),
    ] = None
    validation: Validation = "holdout"
    folds: Annotated[
        int, Field(ge=2, le=1000), Slider(msg("Folds"), msg("Each is held out once."), 2, 20, **_K_FOLD)
    ] = 5
    seed: Seed = 0
    repeats: Annotated[
        int,
        Field(ge=1, le=100),
        Slider(msg("Repeats"), msg("Deal the folds anew this many times."), 1, 10, rare=True, **_K_FOLD),
    ] = 1
    fold_groups: Annotated[
        Name | None,
        ColumnChoice(
            msg("Keep together"),
            msg("Rows that share this column's value, such as one patient's, stay in one fold."),
            Role.ANY,
            optional=True,
            rare=True,
            **_K_FOLD,
        ),
    ] = None
    time_order: Annotated[
        bool,
        Toggle(
            msg("In time order"), msg("Test each fold on the rows that follow its training rows."), rare=True, **_K_FOLD
        ),
    ] = False


class SupervisedSettings(ProblemSettings):
    threshold: Annotated[
        float | None,
        Field(ge=0, le=1),
        Slider(
            msg("Threshold"),
            msg("With two classes, predict the positive one from this probability up."),
            0,
            1,
            rare=True,
            when={"task": ["auto", "classification"]},
        ),
    ] = None
    importance: Annotated[
        bool,
        Toggle(
            msg("Importance table"),
            msg("Add permutation importance to the result's tables."),
            section=Section.VALIDATION,
            rare=True,
        ),
    ] = False
    dependence: Annotated[
        Names,
        ColumnChoice(
            msg("Dependence table"),
            msg("Add the partial dependence on these features to the result's tables."),
            Role.VARIABLE,
            section=Section.VALIDATION,
            rare=True,
        ),
    ] = []  # noqa: RUF012


def _model(value: Any) -> dict[str, Any]:
    chosen = dict(value) if isinstance(value, Mapping) else {"method": value}
    models = [method.id for method in METHODS.values() if method.is_model]
    if (method := chosen.get("method", "")) not in models:
        raise InputError(
            msg("“{name}” is not a supervised model. {remedy}", name=method, remedy=suggestion(str(method), models))
        )
    if shared := [name for name in chosen if name in ProblemSettings.model_fields]:
        raise InputError(msg("Give {names} beside the model, not inside it.", names=shared))
    return chosen


Model = Annotated[dict[str, Any], BeforeValidator(_model)]
"""A method's id, or its id under "method" together with its own settings."""
