"""A comparison's tabs."""

from dataclasses import replace
from functools import partial

import numpy as np

from workbench.core.cancel import checkpoint
from workbench.core.messages import Text, msg
from workbench.evaluation import curves
from workbench.figures.charts import segments, unit_axis
from workbench.figures.classification import ClassCurve, class_curves
from workbench.figures.figure import Axis, Figure, Key, Picker, axis_of, axis_over
from workbench.figures.headings import HEADINGS
from workbench.figures.marks import Line, Mark, Points, Rule
from workbench.figures.palette import INK, MUTED, class_colours
from workbench.figures.view import Choices, Content, Notice, Panel, Tab
from workbench.methods.ensembles.pictures import bare, shrunk
from workbench.methods.supervised.boundary import Boundary
from workbench.methods.tuning.comparison import sheets
from workbench.methods.tuning.comparison.board import Board
from workbench.methods.tuning.drawable import has_boundary

MOST_PANELS = 4
MOST_FOLDS_DRAWN = 100


def tabs(board: Board, boundary: Boundary) -> list[Tab]:
    table = Panel("models", msg("Models"), lambda _: sheets.ranking(board))
    spread = Panel("spread", HEADINGS[board.score], lambda _: _spread(board))
    if board.problem.n_classes:
        title, overlaid = msg("ROC"), [Panel("roc", msg("ROC"), partial(_class_curves, board, True))]
        overlaid.append(Panel("precision-recall", msg("Precision and recall"), partial(_class_curves, board, False)))
    else:
        title, overlaid = msg("Errors"), [Panel("errors", msg("Rows within each error"), lambda _: _errors(board))]
    return [
        Tab("live", msg("Live"), [table, spread], arrangement="stacked"),
        Tab("curves", title, overlaid),
        Tab("boundaries", msg("Boundaries") if board.problem.n_classes else msg("Fits"), _boundaries(board, boundary)),
        Tab("tests", msg("Tests"), [Panel("pairs", msg("Differences"), lambda _: sheets.pairs(board))]),
        Tab("scores", msg("Scores"), [Panel("scores", msg("Every score"), lambda _: sheets.every_score(board))]),
    ]


def _colour(board: Board, place: int) -> str:
    return MUTED if place == board.baseline else class_colours(board.baseline)[place]


def _spread(board: Board) -> Content:
    """Each model's score, one standard deviation either side of it, and its folds."""
    if np.isnan(board.value(board.best)):
        return Notice(msg("The rows scored vary too little to define {scores}.", scores=HEADINGS[board.score]))
    marks: list[Mark] = [Rule("baseline", board.value(board.baseline), label=msg("baseline"))]
    places, reach = board.ranking[::-1], [np.array([board.value(board.baseline)])]
    for height, place in enumerate(places):
        standing, colour, at = board.standings[place], _colour(board, place), np.array([float(height)])
        mean, sd = np.array([board.value(place)]), np.nan_to_num(standing.spread[board.score])
        folds = np.array([one[board.score] for one in standing.fold_scores[:MOST_FOLDS_DRAWN]])
        marks += [
            Line(f"sd {place}", segments(mean - sd, mean + sd), segments(at, at), colour),
            Points(f"folds {place}", folds, at.repeat(len(folds)), [colour], symbol="ring", size=7),
            Points(f"mean {place}", mean, at, [colour], size=12),
        ]
        reach += [mean - sd, mean + sd, folds]
    # A baseline far behind would squeeze the models together.
    x = axis_over(HEADINGS[board.score], *reach[board.beats(board.baseline) :])
    keys = [Key(msg("mean ± SD"), INK), Key(msg("one fold"), INK, "ring")] * (len(standing.fold_scores) > 1)
    return Figure(marks, x, axis_of("", list(map(board.name, places))), legend=keys)


def _class_curves(board: Board, is_roc: bool, choices: Choices) -> Content:
    """One class against the rest, on the held-out rows of all folds together."""
    problem, found = board.problem, []
    options: dict[int, Text] = dict(enumerate(problem.labels))
    code = choices["class"] if choices.get("class") in options and len(options) > 2 else problem.positive
    for place in board.ranking:
        checkpoint()
        rows, (_, probabilities, _) = board.standings[place].pooled
        assert probabilities is not None
        is_class, chances, colour = problem.y[rows] == code, probabilities[:, code], _colour(board, place)
        if is_class.all() or not is_class.any():
            break
        swept = curves.sweep(is_class, chances)
        x, y = (swept.false_positive_rate, swept.recall) if is_roc else (swept.recall, swept.precision)
        found.append(ClassCurve(board.name(place), colour, x, y))
    labels = (msg("false positive rate"), msg("true positive rate")) if is_roc else (msg("recall"), msg("precision"))
    caption = msg("“{label}” against the rest, on all held-out rows together.", label=options[code])
    caption = caption if found else msg("The rows scored are all of one class, so there is no curve.")
    pickers = [Picker("class", msg("Class"), options, code)] if problem.n_classes > 2 else []
    return replace(class_curves(found, labels, caption, diagonal=is_roc), pickers=pickers)


def _errors(board: Board) -> Figure:
    """Regression's counterpart of the ROC curve."""
    shares, marks, keys, widest = np.linspace(0, 1, 201), list[Mark](), [], 0.0
    for place in board.shown:
        checkpoint()
        rows, prediction = board.standings[place].pooled
        errors = np.quantile(np.abs(board.problem.y[rows] - prediction.values), shares)
        name, colour, is_baseline = board.name(place), _colour(board, place), place == board.baseline
        marks.append(Line(f"errors {place}", errors, shares, colour, dashed=is_baseline, name=name))
        keys.append(Key(name, colour, "dashes" if is_baseline else "line"))
        widest = errors[-5] if is_baseline else widest
    x = Axis(msg("error in {target}", target=board.problem.target), 0, widest or 1)
    caption = msg("The share of held-out rows that each model misses by no more than this. Higher is better.")
    return Figure(marks, x, unit_axis(msg("share of rows")), legend=keys, caption=caption)


def _boundaries(board: Board, boundary: Boundary) -> list[Panel]:
    """The first has the legend and the controls. If there are too many models, the last shows any of the rest."""
    names = {place: one.entrant.name for place, one in enumerate(board.records[:-1]) if not one.failure}
    names = {place: name for place, name in names.items() if has_boundary(board.records[place].entrant.model["method"])}
    if not (places := list(names)):
        notice = Notice(msg("A deep network reads whole pictures or sequences, so no plane of features can show it."))
        return [Panel("undrawn", msg("Models"), lambda _: notice)]

    def one(place: int, choices: Choices) -> Figure:
        if fitted := board.records[place].fitted:
            figure = boundary.figure(fitted, choices)
            figure = replace(figure, caption="") if len(places) > 2 else figure
            return shrunk(figure if place == places[0] else bare(figure))
        plane = boundary.space.plane(choices)
        rows = [boundary.points(plane, "training", boundary.train)]
        return replace(shrunk(bare(plane.figure(rows))), caption=msg("It is drawn once the folds are scored."))

    def any_other(choices: Choices) -> Figure:
        options = {place: names[place] for place in places[MOST_PANELS - 1 :]}
        place = choices["other"] if choices.get("other") in options else places[MOST_PANELS - 1]
        return replace(one(place, choices), pickers=[Picker("other", msg("Model"), options, place)])

    panels = [Panel(f"model {place}", name, partial(one, place)) for place, name in names.items()]
    if len(panels) > MOST_PANELS:
        panels[MOST_PANELS - 1 :] = [Panel("others", msg("Other models"), any_other)]
    return panels
