"""The settings of the conditional random field."""

from typing import Annotated

from pydantic import BeforeValidator, Field

from workbench.core.controls import Choice, ColumnChoice, Role, Section, Slider, Typed
from workbench.core.messages import msg
from workbench.core.settings import Count, Name, Seed, Settings, as_list
from workbench.methods.sequences.layout import Joined, SequenceColumn


class CrfSettings(Settings):
    token: Annotated[Name | None, ColumnChoice(msg("Token"), msg("The word at each position."), Role.ANY)] = None
    label: Annotated[Name | None, ColumnChoice(msg("Label"), msg("The tag to predict."), Role.LABEL)] = None
    sequence: SequenceColumn = None
    joined: Joined = False
    word_features: Annotated[
        list[str],
        BeforeValidator(as_list),
        Choice(
            msg("Features"),
            msg("The word in lower case; its prefixes and suffixes; its capitals and digits; the words beside it."),
            {"word": msg("Word"), "affixes": msg("Affixes"), "shape": msg("Shape"), "neighbours": msg("Neighbours")},
        ),
    ] = ["word", "affixes", "shape", "neighbours"]  # noqa: RUF012
    solver: Annotated[
        str,
        Choice(
            msg("Solver"),
            msg("Both lead to the same weights. Iterative scaling needs very many more iterations."),
            {"lbfgs": "L-BFGS", "iis": msg("Iterative scaling")},
        ),
    ] = "lbfgs"
    C: Annotated[
        float,
        Field(ge=1e-6, le=1e9),
        Slider(
            "C", msg("The inverse of the L2 penalty: larger fits the training data more closely."), 0.01, 1000, log=True
        ),
    ] = 5.0
    max_iter: Annotated[Count, Typed(msg("Most iterations"), msg("Give up after this many."))] = 100
    tol: Annotated[
        float,
        Field(ge=0),
        Typed(
            msg("Tolerance"),
            msg("Stop when the loss falls by less than this share per iteration, over five of them."),
            rare=True,
        ),
    ] = 1e-4
    validation: Annotated[
        str,
        Choice(
            msg("Scheme"),
            msg("How whole sequences are set aside to measure the model on data that it has not seen."),
            {"holdout": msg("Hold-out 70/30"), "k-fold": msg("k-fold"), "none": msg("None")},
            section=Section.VALIDATION,
        ),
    ] = "holdout"
    folds: Annotated[
        int,
        Field(ge=2, le=100),
        Slider(
            msg("Folds"),
            msg("How many parts the sequences are divided into."),
            2,
            10,
            section=Section.VALIDATION,
            when={"validation": ["k-fold"]},
        ),
    ] = 5
    seed: Seed = 0
