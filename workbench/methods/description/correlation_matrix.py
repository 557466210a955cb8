"""The correlations of three columns or more, as a heat map and as tables."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from workbench.algorithms.statistics.multiple import holm
from workbench.core import apa
from workbench.core.arrays import Floats, Mask
from workbench.core.messages import Message, counted, hinted, msg
from workbench.core.numbers import format_number
from workbench.data.column import Column
from workbench.figures.association import heat_map, scatter
from workbench.figures.figure import Figure, axis_of
from workbench.figures.view import Choices, Headline, Panel, Sheet, Tab
from workbench.methods.description.columns import complete, picked
from workbench.methods.description.tables import HEADINGS, wide
from workbench.methods.hypothesis import wording
from workbench.methods.hypothesis.runner import Outcome, Report, panel

_LEADING = ["first", "second", "estimate", "ci_low", "ci_high", "p", "holm_p"]


def matrix_outcome(
    columns: list[Column], found: dict[str, Floats], title: Message, symbol: str, alpha: float
) -> Outcome:
    """`found` has an entry for each pair, in the order of `np.triu_indices`."""
    r, n, adjusted, names = found["estimate"], found["n"], holm(found["p"]), [column.name for column in columns]
    first, second = np.triu_indices(len(names), 1)
    labels = {"first": pd.Index(names)[first], "second": pd.Index(names)[second]}
    frame = pd.DataFrame(labels | {"estimate": r, "p": found["p"], "holm_p": adjusted} | found)
    is_undefined, n_significant = np.isnan(adjusted), int(np.count_nonzero(adjusted < alpha))
    best, matrix = np.where(is_undefined, -1, np.abs(r)).argmax(), _square(r, len(names))
    strongest = columns[first[best]], columns[second[best]]
    tally = counted(
        "{n} of {all} correlations is significant after Holm's adjustment",
        "{n} of {all} correlations are significant after Holm's adjustment",
        n_significant,
        all=len(r),
    )
    claim = msg(
        "{tally}; the strongest is between {first} and {second}",
        tally=tally,
        first=strongest[0].name,
        second=strongest[1].name,
    )
    shown = frame[[*_LEADING, *frame.columns.drop(_LEADING)]]
    pairs = Report(HEADINGS["pairs"], Sheet(frame), True, Sheet(shown, headings={**HEADINGS, "estimate": symbol}))
    square = wide("column", names, names, matrix)
    square = replace(square, verbatim=names, headings={square.frame.columns[0]: HEADINGS["column"]})
    scattered = Panel("scatter", msg("Scatter plot"), partial(_picked_scatter, columns, strongest, symbol == "r"))
    values = {"pairs": len(r), "significant": n_significant, "strongest": r[best]}
    return Outcome(
        title,
        values,
        msg("{claim}, {symbol} = {r:.2f}.", claim=claim, symbol=symbol, r=r[best]),
        wording.apa_sentence(claim, cited(symbol, r[best], n[best]), apa.p_value(adjusted[best])),
        [Headline(HEADINGS[name], format_number(value, 3)) for name, value in values.items()],
        Panel("heat", msg("Heat map"), lambda _: _heat_map(names, matrix, _square(adjusted, len(names)) < alpha)),
        None,
        undefined=msg("No pair has three rows in which both values vary.") if is_undefined.all() else None,
        tables={"pairs": pairs, "matrix": Report(msg("Correlation matrix"), square)},
        tabs=[Tab("scatter", scattered.title, [scattered]), Tab("pairs", pairs.title, [panel("pairs", pairs)])],
        notes=_notes(n, len(columns[0].series), int(is_undefined.sum())),
    )


def cited(symbol: str, r: float, n: int) -> str:
    """Kendall's τ has no degrees of freedom."""
    return f"τ = {apa.fraction(r)}, N = {n:,}" if symbol == "τ" else f"{symbol}({n - 2}) = {apa.fraction(r)}"


def scatter_of(x: Column, y: Column, with_line: bool) -> Figure:
    across, up = complete(x, y)
    return scatter(across, up, (x.name, y.name), with_line)


def _notes(n: Floats, n_rows: int, n_undefined: int) -> list[Message]:
    gaps = msg("Each pair uses the rows that have both values: {low} to {high}.", low=n.min(), high=n.max())
    if n.min() == n.max():
        gaps = msg("Each pair uses the {rows} rows that have both values.", rows=n.min())
    undefined = counted(
        "{n} pair has no p: it has under three rows, or does not vary in them.",
        "{n} pairs have no p: they have under three rows, or do not vary in them.",
        n_undefined,
    )
    return [note for note, applies in ((gaps, n.min() < n_rows), (undefined, n_undefined)) if applies]


def _square(by_pair: Floats, size: int) -> Floats:
    matrix, upper = np.eye(size), np.triu_indices(size, 1)
    matrix[upper] = matrix.T[upper] = by_pair
    return matrix


def _heat_map(names: list[str], r: Floats, is_significant: Mask) -> Figure:
    def pair_at(x: float, y: float) -> dict[str, Any]:
        at = sorted({round(x), len(names) - 1 - round(y)} & set(range(len(names))))
        return {"columns": [names[one] for one in at] if len(at) == 2 else names}

    figure = heat_map(
        r,
        axis_of("", names),
        axis_of("", names),
        lambda i, j: "" if i == j else apa.fraction(r[i, j]) + "*" * int(is_significant[i, j]),
        lambda i, j: msg("{first} and {second}: {value}", first=names[i], second=names[j], value=r[i, j]),
    )
    caption = hinted(
        msg("Blue is positive, orange negative, and * significant by Holm's p."), msg("Click a cell to test that pair.")
    )
    return replace(figure, caption=caption, on_click=pair_at)


def _picked_scatter(columns: list[Column], usual: tuple[Column, Column], with_line: bool, choices: Choices) -> Figure:
    x, across = picked(choices, "across", "x", columns, usual[0])
    y, up = picked(choices, "up", "y", columns, usual[1])
    return replace(scatter_of(x, y, with_line), pickers=[across, up])
