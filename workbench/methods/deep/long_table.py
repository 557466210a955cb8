"""A table with a row for each step, gathered into a row for each sequence."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np

from workbench.algorithms.blockwise import filled
from workbench.core.arrays import Floats
from workbench.core.cancel import checkpoint
from workbench.core.errors import InputError, require_memory
from workbench.core.messages import Message, msg
from workbench.core.request import Offer
from workbench.data.column import Column
from workbench.data.table import Table
from workbench.evaluation.features import Feature, Part, require_columns
from workbench.evaluation.problem import Problem
from workbench.evaluation.tokens import usual_length
from workbench.methods.deep.settings import RecurrentSettings
from workbench.methods.sequences.layout import LABEL_NAMES, TOKEN_NAMES, Layout, pick

SEQUENCE_NAMES = re.compile(r"(?i)(sequence|seq|sentence|sent|序列|句子)([\W_]?(id|no|number|#|编?号))?\W*")
"""Fewer than a tagger takes, since a session or a subject may as well have many whole examples."""
CLOCK_NAMES = re.compile(r"(?i)t|time|step|position|index|frame|时间|位置")


class Gathering(NamedTuple):
    sequence: str
    target: str
    steps: list[str]
    """One column of symbols, or some of numbers."""
    is_numeric: bool
    length: int

    @classmethod
    def of(cls, table: Table, settings: RecurrentSettings) -> Self | None:
        """None unless a column divides the rows into sequences."""
        column = pick(table, "sequence", settings.sequence, [settings.target, *settings.text], SEQUENCE_NAMES)
        if column is None or (not settings.sequence and (column.variety > len(table) / 2 or column.is_prose)):
            return None
        layout, others = Layout(table, column.name), [one for one in table if one is not column and one.varies]
        steady = [one for one in others if _is_steady(one, layout)]
        target = pick(table, "target", settings.target, [column.name], LABEL_NAMES, steady[::-1])
        if target is None or not _is_steady(target, layout):
            message = msg(
                "A recurrent network needs one label for each “{name}”, the same in all its rows. To label every "
                "row, use a conditional random field (crf) or a hidden Markov model (hmm).",
                name=column.name,
            )
            roles = {"sequence": column.name, "label": settings.target}
            raise InputError(message, "target", Offer(msg("Label every row"), "crf", roles))
        named = [table.column(name, "features") for name in settings.text or settings.features or ()]
        offered = [one for one in named if one not in (column, target)] or [
            one for one in others if one not in steady and not one.is_time and not CLOCK_NAMES.fullmatch(one.name)
        ]
        if not offered:
            message = msg("No column changes within a “{name}”. Choose the one that holds the steps.", name=column.name)
            raise InputError(message, "features")
        tokens = [one.name for one in offered if TOKEN_NAMES.fullmatch(one.name) and not one.is_numeric]
        numbers = [one.name for one in offered if one.is_numeric and one.name not in settings.categorical]
        is_numeric = bool(numbers) and not tokens and not settings.text
        steps = numbers if is_numeric else tokens[:1] or [offered[0].name]
        length = settings.max_length or usual_length(np.diff(layout.bounds))
        return cls(column.name, target.name, steps, is_numeric, length)

    def gathered(self, table: Table) -> Table:
        """Each sequence's first row, with all its symbols in one cell.

        Numbers do not fit in a cell, so the sequence's own number holds their place until `Gathered.of` replaces it.
        """
        layout = Layout(table, self.sequence)
        frame = table.frame.iloc[layout.order[layout.opens]].set_axis(list(table.columns), axis=1)
        if self.is_numeric:
            frame = frame.assign(**dict.fromkeys(self.steps, np.arange(len(frame))))
        else:
            symbols = table.columns[self.steps[0]].texts.fillna("").to_numpy()[layout.order]
            frame[self.steps[0]] = [_joined(symbols[start:stop]) for start, stop in pairwise(layout.bounds)]
        return Table(frame, table.title, layout.notes)

    def numbers(self, table: Table, layout: Layout) -> Floats:
        """A row for each sequence, step after step, and then gaps."""
        require_memory(
            4 * 8 * layout.n_sequences * self.length * len(self.steps), msg("Lower max_length, or use fewer rows.")
        )
        values = np.column_stack([np.append(table.columns[name].numbers[layout.order], np.nan) for name in self.steps])

        def some(part: slice) -> Floats:
            places = layout.bounds[:-1][part, None] + np.arange(self.length)
            return values[np.where(places < layout.bounds[1:][part, None], places, -1)].reshape(len(places), -1)

        return filled(some, (layout.n_sequences, self.length * len(self.steps)))


@dataclass(frozen=True, eq=False, kw_only=True)
class Gathered(Problem):
    """Its rows are sequences. Every row of a new table gets its sequence's prediction."""

    gathering: Gathering

    @classmethod
    def of(cls, problem: Problem, gathering: Gathering, table: Table) -> Self:
        """From the problem of the gathered table, and the long one."""
        found = cls(**{one.name: getattr(problem, one.name) for one in fields(problem)}, gathering=gathering)
        if not gathering.is_numeric:
            return found
        places = range(1, gathering.length + 1)
        features = list[Feature](Part.of(name, str(place)) for place in places for name in gathering.steps)
        X = gathering.numbers(table, Layout(table, gathering.sequence))[problem.positions]
        return replace(found, features=features, before_words=X, texts=None)

    def read(self, table: Table) -> tuple[Floats, list[Message]]:
        gathering, layout = self.gathering, Layout(table, self.gathering.sequence)
        require_columns(table, gathering.steps)
        require_memory(3 * 8 * len(table) * len(self.features), msg("Predict fewer rows at a time."))
        X, notes = (
            (gathering.numbers(table, layout), []) if gathering.is_numeric else super().read(gathering.gathered(table))
        )
        return X[layout.numbers[np.argsort(layout.order)]], [*layout.notes, *notes]

    @property
    def inputs(self) -> list[str]:
        return [self.gathering.sequence, *([] if self.gathering.is_numeric else self.gathering.steps)]


def require_gathered(problem: Problem) -> Problem:
    if isinstance(problem, Gathered):
        return problem
    raise InputError(msg("It takes a sequence as one example, while other models take a row. Run it on its own."))


def _joined(symbols: Iterable[str]) -> str:
    checkpoint()
    return " ".join(symbols)


def _is_steady(column: Column, layout: Layout) -> bool:
    values = (column.numbers if column.has_numbers else column.codes)[layout.order]
    return np.array_equal(values, values[layout.opens][layout.numbers], equal_nan=True)
