"""The values to try for each setting, and the candidates that they make."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from math import isfinite, log10, prod
from typing import Any, NamedTuple

import numpy as np

from workbench.core.cancel import checkpoint
from workbench.core.controls import Slider
from workbench.core.errors import InputError
from workbench.core.messages import msg
from workbench.core.typed import to_text
from workbench.methods.tuning.knobs import Knob

MOST_VALUES = 200
LOG_FROM_RATIO = 50
DRAWS_PER_CANDIDATE = 20
_RANGE = re.compile(r"(.+?)\.\.(.+?)(?::(.+))?")

Candidate = dict[str, Any]


class Span(NamedTuple):
    """LOW..HIGH:COUNT."""

    low: float
    high: float
    n_values: int
    is_log: bool
    is_whole: bool

    @classmethod
    def read(cls, text: str, knob: Knob, usual_count: int) -> Span:
        try:
            start, end, count = (match.groups() if (match := _RANGE.fullmatch(text)) else ()) or ("", "", "")
            low, high, n_values = float(start), float(end), int(count) if count else None
        except ValueError:
            low, high, n_values = 0, 0, None
        if not (low < high and isfinite(high - low) and 2 <= (2 if n_values is None else n_values) <= MOST_VALUES):
            message = msg(
                "“{text}” is not a range. Write LOW..HIGH, or LOW..HIGH:COUNT with a count from 2 to {most}.",
                text=text,
                most=MOST_VALUES,
            )
            raise InputError(message)
        is_whole = knob.setting.whole or (int in knob.setting.types and high > 1)
        span = cls(low, high, usual_count, _is_log(knob, low, high), is_whole)
        return span._replace(n_values=n_values or span._round_count())

    def at(self, share: float) -> float:
        if self.is_log:
            value = 10 ** ((1 - share) * log10(self.low) + share * log10(self.high))
        else:
            value = (1 - share) * self.low + share * self.high
        if self.is_whole:
            return round(value)
        digits = 3 + max(0, int(log10(max(abs(self.low), abs(self.high)) / (self.high - self.low))))
        return min(max(float(f"{value:.{digits}g}"), self.low), self.high)

    def __str__(self) -> str:
        return f"{to_text(self.low)}..{to_text(self.high)}:{self.n_values}"

    def _round_count(self) -> int:
        """Near the usual count, but landing on every whole number or power of ten if it can."""
        if self.is_whole and not self.is_log and self.high - self.low < 1.5 * self.n_values:
            return max(int(self.high - self.low), 1) + 1
        decades = round(log10(self.high) - log10(self.low), 9) if self.is_log and not self.is_whole else 0
        if decades and decades % 1 == 0 and decades < 1.5 * self.n_values:
            return int(decades) * max(round((self.n_values - 1) / decades), 1) + 1
        return self.n_values


class Dimension:
    """One setting, and its values and ranges."""

    def __init__(self, knob: Knob, given: Sequence[Any], usual_count: int) -> None:
        self.knob = knob
        self.items = [
            Span.read(item, knob, usual_count) if isinstance(item, str) and ".." in item else knob.read(item)
            for item in given
        ]
        values = [
            value
            for item in self.items
            for value in (map(item.at, np.linspace(0, 1, item.n_values).tolist()) if isinstance(item, Span) else [item])
        ]
        self.values = list({repr(value): value for value in values}.values())
        if not 1 <= len(self.values) <= MOST_VALUES:
            raise InputError(msg("Give from 1 to {most} values for {name}.", most=MOST_VALUES, name=knob.name))
        self.is_numeric = all(type(value) in (int, float) for value in self.values)
        if self.is_numeric:
            self.values.sort()
        self.is_log = self.is_numeric and _is_log(knob, self.values[0], self.values[-1])

    @property
    def as_given(self) -> list[Any]:
        return [str(item) if isinstance(item, Span) else item for item in self.items]

    def is_open_end(self, value: Any) -> bool:
        """Whether it is the first or last of a run of numbers, and the model would take the next one out."""
        if not self.is_numeric or len(self.values) < 3 or self.values[0] < value < self.values[-1]:
            return False
        inner = self.values[1] if value <= self.values[0] else self.values[-2]
        beyond = value * value / inner if self.is_log else 2 * value - inner
        return self.knob.takes(int(beyond) if isinstance(value, int) else beyond)

    def draw(self, random: np.random.Generator) -> Any:
        """Anywhere in a range, which is as likely as all its values together."""
        weights = np.array([item.n_values if isinstance(item, Span) else 1 for item in self.items])
        item = self.items[random.choice(len(weights), p=weights / weights.sum())]
        return item.at(random.random()) if isinstance(item, Span) else item


def grid_size(space: Mapping[str, Dimension]) -> int:
    return prod(len(one.values) for one in space.values())


def grid(space: Mapping[str, Dimension]) -> list[Candidate]:
    rows = product(*(one.values for one in space.values()))
    return _distinct((dict(zip(space, row, strict=True)) for row in rows), space, grid_size(space))


def drawn(space: Mapping[str, Dimension], count: int, seed: int) -> list[Candidate]:
    """Fewer, if the space has no more."""
    random = np.random.default_rng(seed)
    draws = ({name: one.draw(random) for name, one in space.items()} for _ in range(DRAWS_PER_CANDIDATE * count))
    return _distinct(draws, space, count)


def _distinct(candidates: Iterable[Candidate], space: Mapping[str, Dimension], most: int) -> list[Candidate]:
    """A candidate drops the settings that its others make idle, such as gamma with a linear kernel."""
    found, conditions = dict[str, Candidate](), {name: one.knob.conditions for name, one in space.items()}
    for candidate in candidates:
        checkpoint()
        live = {
            name: value
            for name, value in candidate.items()
            if all(candidate[other] in ("auto", *ok) for other, ok in conditions[name].items() if other in space)
        }
        found.setdefault(repr(live), live)
        if len(found) == most:
            break
    return list(found.values())


def _is_log(knob: Knob, low: float, high: float) -> bool:
    control = knob.setting.control
    return low > 0 and ((isinstance(control, Slider) and control.log) or high >= LOG_FROM_RATIO * low)
