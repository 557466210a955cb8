"""Single examples on show: the one that the viewer has chosen, and those that the network gets wrong."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from workbench.core.arrays import Floats, Ints
from workbench.core.messages import Text, counted, hinted, msg
from workbench.data.column import Kind
from workbench.data.table import Table
from workbench.evaluation.assessment import Assessment
from workbench.figures.figure import Figure, TextBox
from workbench.figures.gallery import MOST_THUMBNAILS, coloured, thumbnails
from workbench.figures.palette import rgb
from workbench.figures.view import Choices, Sheet
from workbench.methods.networks.wiring import NEGATIVE, POSITIVE
from workbench.methods.supervised.mistakes import MOST_FEATURES_LISTED, MOST_ROWS_LISTED
from workbench.methods.supervised.report import which_rows

LETTERS_ACROSS = 100


@dataclass(frozen=True, eq=False)
class Shown:
    assessment: Assessment
    table: Table
    picture_shape: tuple[int, ...]

    @property
    def is_sound(self) -> bool:
        media = self.assessment.problem.media
        return media is not None and media.column.kind is not Kind.IMAGE

    @property
    def unseen(self) -> Ints:
        """Rows that the model on show has not learned from, if there are any."""
        plan = self.assessment.plan
        return plan.test if len(plan.test) else plan.train

    def number(self, row: int) -> int:
        return self.table.row_number(self.assessment.problem.positions[row])

    def chosen(self, choices: Choices, usual: int) -> tuple[int, TextBox]:
        """The problem's row whose number was typed, or else the usual one; and the box to type it in."""
        typed, positions, index = choices.get("example", ""), self.assessment.problem.positions, self.table.frame.index
        numbers = (index.to_numpy()[positions] if index.dtype.kind == "i" else positions) + 1
        found = np.flatnonzero(numbers == int(typed[:18])) if typed.strip().isdecimal() else positions[:0]
        return int(found[0]) if len(found) else usual, TextBox("example", msg("Row"), typed, str(self.number(usual)))

    def label(self, value: float) -> Text:
        problem = self.assessment.problem
        return problem.labels[int(value)] if problem.n_classes else f"{value:.4g}"

    def verdict(self, row: int) -> Text:
        problem, fitted = self.assessment.problem, self.assessment.fitted
        actual, predicted = self.label(problem.y[row]), self.label(fitted.predict(problem.X[[row]]).values[0])
        return msg(
            "Row {row} is {actual}, and is predicted as {predicted}.",
            row=self.number(row),
            actual=actual,
            predicted=predicted,
        )

    def picture(self, row: int) -> Floats:
        problem = self.assessment.problem
        values = problem.X[row].reshape(self.picture_shape)
        if problem.media and not self.is_sound:
            return values
        levels = stretched(values)
        return coloured(levels[:, :, 0]) if self.is_sound else levels

    def mistakes(self, choices: Choices) -> Figure | Sheet:
        problem, (rows, (predicted, chances, _)) = self.assessment.problem, self.assessment.main
        actual, scored = problem.y[rows], which_rows(self.assessment)
        if chances is None:
            worst, caption = np.argsort(-np.abs(actual - predicted)), msg("The largest errors on {rows}.", rows=scored)
        else:
            worst = np.argsort(chances[np.arange(len(rows)), actual], kind="stable")
            caption = msg("No mistakes on {rows}. These are the least sure.", rows=scored)
            if n := int((actual != predicted).sum()):
                worst = worst[(actual != predicted)[worst]]
                caption = counted("{n} mistake on {rows}.", "{n} mistakes on {rows}, the worst first.", n, rows=scored)
        worst = worst[: MOST_THUMBNAILS if self.picture_shape else MOST_ROWS_LISTED]
        if self.picture_shape:
            return self._thumbnails(rows[worst], predicted[worst], caption)
        names, positions = problem.inputs[:MOST_FEATURES_LISTED], problem.positions[rows[worst]]
        named = np.array(problem.labels).take if problem.n_classes else np.asarray
        own = {"\0row": list(map(self.number, rows[worst])), "\0actual": named(actual[worst])}
        own |= {"\0predicted": named(predicted[worst])}
        own |= {} if chances is None else {"\0chance": chances[worst, predicted[worst]]}
        headings = {
            "\0row": msg("Row"),
            "\0actual": msg("Actual"),
            "\0predicted": msg("Predicted"),
            "\0chance": msg("Probability"),
        }
        cells = {name: self.table.columns[name].series.array[positions] for name in names}
        return Sheet(pd.DataFrame(own | cells), caption, names, headings)

    def _thumbnails(self, rows: Ints, predicted: Floats | Ints, caption: Text) -> Figure:
        actual = self.assessment.problem.y[rows]
        labels: list[Text] = [
            msg("{actual} as {predicted}", actual=self.label(one), predicted=self.label(other))
            for one, other in zip(actual, predicted, strict=True)
        ]
        caption = hinted(caption, msg("Click one to choose it for the other tabs, or drag to see more."))
        figure = thumbnails(
            list(map(self.picture, rows)),
            labels,
            LETTERS_ACROSS,
            describe=lambda i: msg("Row {row}: {label}", row=self.number(rows[i]), label=labels[i]),
            choose=lambda i: ("example", str(self.number(rows[i]))),
        )
        return replace(figure, caption=caption)


def stretched(values: Floats) -> Floats:
    """From 0 to 1, with gaps at 0."""
    low, high = np.fmin.reduce(values, axis=None), np.fmax.reduce(values, axis=None)
    return np.nan_to_num((values - low) / ((high - low) or 1))


def signed(values: Floats) -> Floats:
    """From -1 to 1 as colours, with white for zero."""
    hues = np.where(values[..., None] > 0, rgb(POSITIVE), rgb(NEGATIVE)) / 255
    return 1 + np.abs(values[..., None]) * (hues - 1)
