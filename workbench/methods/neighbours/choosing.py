"""Error by k. One search for the largest k serves all the smaller ones."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from workbench.algorithms.blockwise import take_rows
from workbench.algorithms.dealing import deal
from workbench.algorithms.neighbours.estimators import Memory
from workbench.core.arrays import Floats, Ints
from workbench.core.messages import hinted, msg
from workbench.evaluation.training import Fitted, Training
from workbench.figures.charts import Series, curves
from workbench.figures.figure import Figure
from workbench.figures.marks import Rule
from workbench.figures.palette import ACCENT, INK, MUTED
from workbench.methods.neighbours.scoring import sample
from workbench.methods.neighbours.settings import MOST_NEIGHBOURS

FOLDS, ROWS_SCORED, USUAL_LARGEST = 5, 2000, 50


def error_by_k(fitted: Fitted, train: Ints) -> Figure:
    """Cross-validated within the training rows, so that choosing k by it leaves the held-out score honest."""
    problem, recipe, k = fitted.training.problem, fitted.training.recipe, fitted.model.k
    largest = min(max(USUAL_LARGEST, 2 * k), max(len(train) * 4 // 5, k), MOST_NEIGHBOURS)
    ks = np.unique([k, *np.geomspace(1, largest, 32).round().astype(int)])
    errors = [_errors(fitted, sample(train, ROWS_SCORED, recipe.seed), ks), np.hstack(list(_folds(fitted, train, ks)))]
    on_training, left_out = (np.mean(one, axis=1) ** (1 if problem.n_classes else 0.5) for one in errors)
    series = [Series(msg("training"), on_training, MUTED), Series(msg("cross-validated"), left_out, ACCENT)]
    figure = curves(ks, series, "k", msg("error rate") if problem.n_classes else msg("RMSE"), dotted=len(ks) < 12)

    def chosen(at: float, *_: float) -> dict[str, int]:
        return {"n_neighbors": int(np.clip(round(at), 1, largest))}

    return replace(
        figure,
        marks=[*figure.marks, Rule("k", k, INK)],
        caption=hinted(msg("Least at k = {k}.", k=ks[left_out.argmin()]), msg("Click to choose.")),
        on_click=chosen,
    )


def _folds(fitted: Fitted, train: Ints, ks: Ints) -> Iterator[Floats]:
    """As many as it takes to score enough rows."""
    problem, recipe, wanted = fitted.training.problem, fitted.training.recipe, ROWS_SCORED
    hand = deal(problem.y[train], FOLDS, np.random.default_rng(recipe.seed), problem.origin_of(train))
    for fold in range(min(FOLDS, len(train))):
        if wanted:
            rows = sample(train[hand == fold], wanted, recipe.seed)
            wanted -= len(rows)
            yield _errors(next(Training(problem, train[hand != fold], recipe).steps()), rows, ks)


def _errors(fitted: Fitted, rows: Ints, ks: Ints) -> Floats:
    """(ks, rows): mistakes, or squared errors."""
    training, X = fitted.training, take_rows(fitted.training.problem.X, rows)
    if isinstance(fitted.model, Memory):
        memory = replace(fitted.model, k=ks[-1])
        found = memory.nearest(training.preparation.apply(X))
        values = np.array([memory.vote(found.first(k)).values for k in ks])
        values = training.classes[values] if memory.n_classes else values
    else:
        values = np.tile(fitted.predict(X).values, (len(ks), 1))
    actual = training.problem.y[rows]
    return values != actual if training.problem.n_classes else np.square(values - actual)
