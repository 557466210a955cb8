"""The rows behind the cell of the confusion matrix that the viewer has clicked."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from workbench.algorithms.spectra import spectrogram
from workbench.core.arrays import Floats, Ints
from workbench.core.cancel import checkpoint
from workbench.core.messages import Text, counted, msg
from workbench.data.media import open_picture
from workbench.data.table import Table
from workbench.evaluation.assessment import Assessment
from workbench.evaluation.media import Media, Sounds
from workbench.figures.figure import Figure, Key
from workbench.figures.gallery import MOST_THUMBNAILS, coloured, thumbnails
from workbench.figures.marks import Mark, Points
from workbench.figures.palette import INK
from workbench.figures.view import Choices, Sheet
from workbench.methods.plane import Plane

MOST_ROWS_LISTED, MOST_FEATURES_LISTED = 5000, 50
SIDE, LETTERS_ACROSS = 64, 50


def chosen_cell(assessment: Assessment, choices: Choices) -> tuple[int, int] | None:
    """The actual class and the predicted one."""
    cell = choices.get("cell")
    return cell if cell and max(cell) < assessment.problem.n_classes else None


def rows_of_cell(assessment: Assessment, cell: tuple[int, int], table: Table) -> Sheet | Figure:
    """The surest predictions first. Pictures and sounds are shown as thumbnails."""
    problem, (rows, prediction), places = assessment.problem, assessment.main, _places(assessment, cell)
    assert prediction.probabilities is not None
    most = MOST_THUMBNAILS if problem.media else MOST_ROWS_LISTED
    shown = places[np.argsort(-prediction.probabilities[places, cell[1]], kind="stable")[:most]]
    positions, chances = problem.positions[rows[shown]], prediction.probabilities[shown, cell[1]].tolist()
    numbers, title = [table.row_number(position) for position in positions], msg("The rows of this cell")
    caption = counted(
        "{n} row of {actual}, predicted as {predicted}.",
        "{n} rows of {actual}, predicted as {predicted}.",
        len(places),
        actual=problem.labels[cell[0]],
        predicted=problem.labels[cell[1]],
    )
    if len(shown) < len(places):
        caption = msg("{caption} The surest {shown} are listed.", caption=caption, shown=len(shown))
    if problem.media and len(shown):
        paths = problem.media.column.series.iloc[positions].tolist()
        return replace(_files(problem.media, paths, numbers, chances), caption=caption, title=title)
    names, headings = problem.inputs[:MOST_FEATURES_LISTED], {"\0row": msg("Row"), "\0chance": msg("Probability")}
    cells = {name: table.columns[name].series.array[positions] for name in names}
    return Sheet(pd.DataFrame({"\0row": numbers, "\0chance": chances} | cells), caption, names, headings, title)


def ringed(assessment: Assessment, plane: Plane, choices: Choices) -> tuple[list[Mark], list[Key]]:
    if (cell := chosen_cell(assessment, choices)) is None:
        return [], []
    rows, labels = assessment.main.rows[_places(assessment, cell)], assessment.problem.labels
    key = Key(msg("{actual} as {predicted}", actual=labels[cell[0]], predicted=labels[cell[1]]), INK, "halo")
    return [Points("cell", plane.x[rows], plane.y[rows], [INK], symbol="halo", size=15)], [key]


def _places(assessment: Assessment, cell: tuple[int, int]) -> Ints:
    rows, prediction = assessment.main
    return np.flatnonzero((assessment.problem.y[rows] == cell[0]) & (prediction.values == cell[1]))


def _files(media: Media, paths: list[str], numbers: list[int], chances: list[float]) -> Figure:
    def picture(path: str) -> Floats:
        checkpoint()
        if isinstance(media, Sounds):
            return coloured(spectrogram(*media.open(path), SIDE // 2, SIDE // 2, media.seconds))
        return np.atleast_3d(np.asarray(open_picture(path, SIDE))) / 255

    def describe(place: int) -> Text:
        return msg(
            "Row {row}: {name}, with probability {chance:.3f}",
            row=numbers[place],
            name=names[place],
            chance=chances[place],
        )

    names: list[Text] = [Path(path).name for path in paths]
    return thumbnails(list(map(picture, paths)), names, LETTERS_ACROSS, describe)
