"""One numeric column, divided into cells by several factors."""

from collections.abc import Sequence
from dataclasses import replace
from math import prod
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import special

from workbench.algorithms.statistics.factorial import Design
from workbench.core.arrays import Floats, Ints
from workbench.core.cancel import checkpoint
from workbench.core.errors import InputError
from workbench.core.messages import msg
from workbench.data.column import Column
from workbench.figures.comparison import Estimates, profiles
from workbench.figures.figure import Figure, Picker, axis_of
from workbench.figures.palette import class_colours
from workbench.figures.view import Choices
from workbench.methods.hypothesis.groups import split

MOST_CELLS = 10_000


class Cells(NamedTuple):
    """Only the combinations and the levels that have rows, in the order of the factors' levels."""

    value: str
    factors: list[str]
    names: list[list[str]]
    """Of each factor's levels."""
    levels: Ints
    """(cells, factors): places in `names`."""
    samples: list[Floats]

    @property
    def n_empty(self) -> int:
        return prod(map(len, self.names)) - len(self.samples)

    @property
    def labels(self) -> list[str]:
        return [" · ".join(names[at] for names, at in zip(self.names, row, strict=True)) for row in self.levels]


def cells(value: Column, factors: Sequence[Column]) -> Cells:
    rows = np.flatnonzero(np.logical_and.reduce([~np.isnan(value.numbers), *(one.codes >= 0 for one in factors)]))
    cell, levels = np.zeros(len(rows), int), np.zeros((1, 0), int)
    for factor in factors:
        checkpoint()
        cell, found = pd.factorize(cell * len(factor.labels) + factor.codes[rows], sort=True)
        levels = np.column_stack([levels[found // len(factor.labels)], found % len(factor.labels)])
        if len(levels) > MOST_CELLS:
            message = msg(
                "The factors make over {limit} combinations. Choose fewer, or merge levels.", limit=MOST_CELLS
            )
            raise InputError(message, "factors")
    names = []
    for factor, codes in zip(factors, levels.T, strict=True):
        present, codes[:] = np.unique(codes, return_inverse=True)
        names.append([factor.labels[code] for code in present])
        if len(present) < 2:
            message = msg(
                "The complete rows have fewer than two levels of “{name}”. Choose other columns.", name=factor.name
            )
            raise InputError(message, "factors")
    return Cells(
        value.name, [one.name for one in factors], names, levels, split(value.numbers[rows], cell, len(levels))
    )


def interaction_plot(data: Cells, design: Design, confidence: float, choices: Choices) -> Figure:
    """Cells count equally where other factors are averaged over, as they do in a type III test."""
    by_size = sorted(data.factors, key=lambda name: -len(data.names[data.factors.index(name)]))
    across = choices["across"] if choices.get("across") in by_size else by_size[0]
    others = [name for name in by_size[::-1] if name != across]
    by = choices["lines"] if choices.get("lines") in others else next(iter(others), None)
    x = data.factors.index(across)
    line_of, lines = (0, [""]) if by is None else (data.levels[:, (at := data.factors.index(by))], data.names[at])
    width = len(data.names[x])

    def total(weights: Floats | None) -> Floats:
        return np.bincount(line_of * width + data.levels[:, x], weights, len(lines) * width).reshape(-1, width)

    counts = np.where(total(None) > 0, total(None), np.nan)
    means = total(design.cells.means) / counts
    errors = np.sqrt(design.variance * total(1 / design.cells.n)) / counts
    reach = special.stdtrit(max(design.df_error, 1), (1 + confidence) / 2) * errors
    estimates = [Estimates(*line) for line in zip(lines, means, means - reach, means + reach, strict=True)]
    pickers = [
        Picker("across", msg("Across"), {name: name for name in data.factors}, across),
        Picker("lines", msg("Lines"), {name: name for name in others}, by),
    ]
    return replace(
        profiles(estimates, class_colours(len(lines)), axis_of(across, data.names[x]), data.value),
        pickers=pickers if others else (),
        caption=msg(
            "Means with {level:g}% intervals. Lines that are not parallel suggest an interaction.",
            level=100 * confidence,
        ),
    )
