"""The settings of the hidden Markov model."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from workbench.core.controls import Choice, ColumnChoice, Probabilities, Role, Slider, Typed
from workbench.core.messages import msg
from workbench.core.settings import Count, Labels, Name, Seed, Settings, Share, as_list
from workbench.methods.sequences.layout import Joined, SequenceColumn

MOST_STATES = 300


def _as_rows(value: Any) -> Any:
    """One row needs no semicolon after it."""
    rows = as_list(value)
    return [rows] if isinstance(rows, list) and rows and isinstance(rows[0], str | int | float) else rows


Row = Annotated[list[Share], BeforeValidator(as_list), Field(min_length=1, max_length=10**6)]
Matrix = Annotated[list[Row], BeforeValidator(_as_rows), Field(min_length=1, max_length=MOST_STATES)]
_TYPED = {"learning": ["none", "baum-welch"]}
_DISCRETE, _GAUSSIAN = _TYPED | {"kind": ["discrete"]}, _TYPED | {"kind": ["gaussian"]}
_EM = {"learning": ["baum-welch"]}


class HmmSettings(Settings):
    observation: Annotated[
        Name | None, ColumnChoice(msg("Observation"), msg("The symbol or number seen at each position."), Role.ANY)
    ] = None
    sequence: SequenceColumn = None
    state: Annotated[
        Name | None,
        ColumnChoice(
            msg("State"), msg("The known states, to learn from."), Role.LABEL, when={"learning": ["supervised"]}
        ),
    ] = None
    joined: Joined = False
    learning: Annotated[
        str,
        Choice(
            msg("Learning"),
            msg(
                "None takes the model as you type it. Supervised counts known states. Baum–Welch finds hidden ones, "
                "starting from whatever you type. Automatic goes by what you have given."
            ),
            {
                "auto": msg("Automatic"),
                "none": msg("None"),
                "supervised": msg("Supervised"),
                "baum-welch": msg("Baum–Welch"),
            },
        ),
    ] = "auto"
    kind: Annotated[
        str,
        Choice(
            msg("Emissions"),
            msg("Automatic takes text, and whole numbers that look like codes, as symbols."),
            {"auto": msg("Automatic"), "discrete": msg("Discrete"), "gaussian": msg("Gaussian")},
        ),
    ] = "auto"
    n_states: Annotated[
        Annotated[int, Field(ge=1, le=MOST_STATES)] | None,
        Slider(
            msg("States"), msg("How many hidden states; by default as many as are typed, or 2."), 1, 12, when=_TYPED
        ),
    ] = None
    initial: Annotated[
        Row | None,
        Probabilities(
            msg("Initial probabilities"), msg("Of starting in each state, as in 0.2,0.8."), by_state=False, when=_TYPED
        ),
    ] = None
    transition: Annotated[
        Matrix | None,
        Probabilities(
            msg("Transitions, row to column"),
            msg("A row for each state, with its chances of moving to each, as in 0.9,0.1;0.3,0.7."),
            when=_TYPED,
        ),
    ] = None
    emission: Annotated[
        Matrix | None,
        Probabilities(
            msg("Emission probabilities"),
            msg("A row for each state, with its chances of emitting each symbol, as in 0.5,0.5;0.1,0.9."),
            of="observation",
            when=_DISCRETE,
        ),
    ] = None
    symbols: Annotated[
        Labels | None,
        Typed(
            msg("Symbols"),
            msg("The emission matrix's columns, in order; by default the data's symbols, sorted."),
            when={"kind": ["discrete"]},
        ),
    ] = None
    means: Annotated[
        Annotated[list[Annotated[float, Field(ge=-1e150, le=1e150)]], BeforeValidator(as_list)] | None,
        Typed(msg("Means"), msg("One for each state, as in 0,5."), when=_GAUSSIAN),
    ] = None
    sds: Annotated[
        Annotated[list[Annotated[float, Field(ge=1e-150, le=1e150)]], BeforeValidator(as_list)] | None,
        Typed(msg("Standard deviations"), msg("One for each state, as in 1,2."), when=_GAUSSIAN),
    ] = None
    alpha: Annotated[
        float,
        Field(ge=0, le=1e12),
        Slider(
            msg("Smoothing"),
            msg("Added to every count. 0 gives maximum likelihood."),
            0,
            2,
            when={"learning": ["supervised"]},
        ),
    ] = 0.0
    n_init: Annotated[
        Annotated[int, Field(ge=1, le=1000)] | None,
        Slider(
            msg("Restarts"),
            msg("Run this many times and keep the best; by default 4, or once on over 5,000 rows or typed emissions."),
            1,
            20,
            rare=True,
            when=_EM,
        ),
    ] = None
    max_iter: Annotated[Count, Typed(msg("Most iterations"), msg("Give up after this many."), rare=True, when=_EM)] = (
        300
    )
    tol: Annotated[
        float,
        Field(ge=0),
        Typed(
            msg("Tolerance"),
            msg("Stop when the log-likelihood gains less than this. 0 never does."),
            rare=True,
            when=_EM,
        ),
    ] = 0.001
    seed: Seed = 0
