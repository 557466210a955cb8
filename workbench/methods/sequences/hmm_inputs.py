"""From a table and the settings to observations and a first hidden Markov model."""

from typing import Any

import numpy as np
import pandas as pd

from workbench.algorithms.chains.emissions import Discrete, Gaussian, shares
from workbench.algorithms.chains.hmm import Hmm, Observed, uniform
from workbench.core.arrays import Floats
from workbench.core.errors import InputError
from workbench.core.messages import Message, counted, msg
from workbench.data.column import FEW_VALUES, MOST_LEVELS, Column, Kind
from workbench.data.table import Table
from workbench.methods.sequences.hmm_settings import MOST_STATES, HmmSettings
from workbench.methods.sequences.layout import LABEL_NAMES, TOKEN_NAMES, Layout, pick, sequence_column

ROUNDING = 0.0101
"""How far from 1 a typed row may add up to, so that 0.33 will do for a third."""


def resolved(table: Table, given: HmmSettings) -> HmmSettings:
    """With the columns, the learning and the kind of emission filled in."""
    learning, state = given.learning, None
    if learning == "auto":
        is_typed = given.transition and (given.emission or (given.means and given.sds))
        learning = "supervised" if given.state is not None else "none" if is_typed else "baum-welch"
    own_state = given.state if learning == "supervised" else None
    sequence = sequence_column(table, given.sequence, given.joined, [given.observation, own_state])
    usable = [column for column in table if column.variety] if given.observation is None else []
    usable.sort(key=lambda column: (_is_no_signal(column), bool(LABEL_NAMES.fullmatch(column.name))))
    observation = pick(table, "observation", given.observation, [sequence, own_state], TOKEN_NAMES, usable)
    if observation is None or not observation.variety:
        raise InputError(msg("There are no observations. Choose a column that has values."), "observation")
    if learning == "supervised":
        labels = (column for column in reversed(list(table)) if column.looks_like_labels)
        state = pick(table, "state", given.state, [sequence, observation.name], LABEL_NAMES, labels)
        if state is None or not 0 < state.variety <= MOST_STATES:
            message = msg(
                "Supervised learning needs a column of up to {limit} known states. Choose one, or use Baum–Welch.",
                limit=MOST_STATES,
            )
            raise InputError(message, "state")
    kind = given.kind if given.kind != "auto" else _kind(observation, given)
    if kind == "gaussian" and not observation.has_numbers:
        raise InputError(msg("“{name}” is not numeric. Use discrete emissions.", name=observation.name), "kind")
    known = state.name if state else given.state
    return given.filled(observation=observation.name, sequence=sequence, state=known, learning=learning, kind=kind)


def observed(layout: Layout, column: Column, symbols: list[str] | None) -> tuple[Observed, list[Message]]:
    """Without `symbols`, as numbers. Whatever cannot be read is a gap."""
    if symbols is None:
        x, n_gaps = column.numbers, int(np.isnan(column.numbers).sum())
    else:
        x = np.append(pd.Index(symbols).get_indexer(pd.Index(column.labels)), -1)[column.codes]
        x, n_gaps = x % (len(symbols) + 1), int((x < 0).sum())
    note = counted(
        "{n} row has a missing or unknown “{name}”. Its state comes from its neighbours.",
        "{n} rows have a missing or unknown “{name}”. Their states come from their neighbours.",
        n_gaps,
        name=column.name,
    )
    return Observed(x[layout.order], layout.opens), [note] if n_gaps else []


def symbols_of(column: Column, given: list[str] | None) -> list[str]:
    if given is None:
        return column.labels
    if len(set(given)) < len(given):
        raise InputError(msg("A symbol is listed twice. List each of them once."), "symbols")
    if lacking := sorted(set(column.labels) - set(given)):
        raise InputError(msg("The data also has {names}. Add them to the symbols.", names=lacking), "symbols")
    return given


class Starts:
    """The models that a fit starts from: whatever was typed, and the rest made up."""

    def __init__(self, settings: HmmSettings, data: Observed, symbols: list[str] | None) -> None:
        names = ["transition", "initial", *(["emission"] if symbols else ["means", "sds"])]
        given = {name: value for name in names if (value := getattr(settings, name)) is not None}
        self.n_states = n = settings.n_states or next(map(len, given.values()), 2)
        if not 0 < n <= MOST_STATES:
            raise InputError(msg("A model has 1 to {limit} states.", limit=MOST_STATES), next(iter(given)))
        self._data, self._symbols = data, symbols
        self.typed = {name: self._checked(name, value) for name, value in given.items()}
        self.untyped = [name for name in names if name not in given]

    def plain(self) -> Hmm:
        return self._with_typed(blank(self._data, self._symbols, self.n_states))

    def drawn(self, number: int, random: np.random.Generator) -> Hmm:
        """States tend to persist in every other start, and in the rest they do not."""
        n, x = self.n_states, self._data.x
        steps = random.gamma(2, size=(n, n)) if number % 2 else 1 + 4 * n * np.eye(n)
        if self._symbols:
            model = uniform(Discrete.drawn(x, len(self._symbols), n, random), n)
        else:
            model = uniform(Gaussian.drawn(x, n, random if number else None), n)
        return self._with_typed(model._replace(transition=shares(steps, model.transition)))

    def _with_typed(self, model: Hmm) -> Hmm:
        typed, (initial, transition, emission) = self.typed, model
        if isinstance(emission, Gaussian):
            sds = typed.get("sds", emission.sds)
            least_sd = min(emission.least_sd, sds.min())
            emission = emission._replace(means=typed.get("means", emission.means), sds=sds, least_sd=least_sd)
        else:
            emission = Discrete(typed.get("emission", emission.probabilities))
        return Hmm(typed.get("initial", initial), typed.get("transition", transition), emission)

    def _checked(self, name: str, value: list[Any]) -> Floats:
        n = self.n_states
        if name in ("transition", "emission"):
            width = len(self._symbols or ()) if name == "emission" else n
            if [len(row) for row in value] != [width] * n:
                message = msg(
                    "{setting} must have {rows} rows of {columns} numbers. Correct or clear it.",
                    setting=name,
                    rows=n,
                    columns=width,
                )
                raise InputError(message, name)
        elif len(value) != n:
            message = msg("{setting} must have {count} numbers, one for each state.", setting=name, count=n)
            raise InputError(message, name)
        numbers = np.array(value, float)
        if name in ("means", "sds"):
            return numbers
        totals = numbers.sum(axis=-1, keepdims=True)
        for row in np.flatnonzero(np.abs(totals - 1) > ROUNDING):
            message = msg(
                "{setting}: row {row} adds up to {total}. Make it add up to 1.",
                setting=name,
                row=row + 1,
                total=totals.flat[row],
            )
            raise InputError(message, name)
        return numbers / totals


def blank(data: Observed, symbols: list[str] | None, n_states: int) -> Hmm:
    if symbols:
        return uniform(Discrete(np.full((n_states, len(symbols)), 1 / len(symbols))), n_states)
    return uniform(Gaussian.drawn(data.x, n_states, None), n_states)


def _is_no_signal(column: Column) -> bool:
    """Ids, constants, and times or counters."""
    if column.variety < 2 or column.kind in (Kind.ID, Kind.DATE):
        return True
    return column.is_numeric and bool((np.diff(column.numbers) >= 0).all())


def _kind(column: Column, given: HmmSettings) -> str:
    if not column.has_numbers or given.emission or given.symbols:
        return "discrete"
    if given.means or given.sds or column.variety > MOST_LEVELS or not all(type(one) is int for one in column.levels):
        return "gaussian"
    are_codes = column.levels[0] in (0, 1) and column.levels[-1] <= column.variety < len(column.series) / 2
    return "discrete" if are_codes or column.variety <= FEW_VALUES else "gaussian"
