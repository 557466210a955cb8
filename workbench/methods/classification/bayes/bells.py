"""The Gaussian classes, as a table, as ellipses, and as curves along one line."""

import numpy as np
import pandas as pd

from workbench.algorithms.bayes.decision import CappedError, log_odds
from workbench.algorithms.bayes.distributions import FURTHEST
from workbench.algorithms.bayes.gaussian import Gaussians
from workbench.core.arrays import Floats, Ints
from workbench.core.messages import Text, msg
from workbench.evaluation.training import Fitted
from workbench.figures.densities import error_areas, normal_grid, normal_log_densities
from workbench.figures.figure import Key, Picker
from workbench.figures.marks import Line, Mark
from workbench.figures.palette import MUTED
from workbench.figures.view import Choices, Content, Notice
from workbench.methods.classification.bayes.priors import class_keys
from workbench.methods.classification.bayes.risk import cut, is_overridden
from workbench.methods.plane import Plane


def table(fitted: Fitted) -> pd.DataFrame:
    gaussians, labels = fitted.model.gaussians, np.array([key.label for key in class_keys(fitted)], object)
    terms, (centre, scale) = np.array(fitted.training.preparation.names, object)[gaussians.kept], _units(fitted)
    variances = gaussians.spreads if gaussians.spreads.ndim == 2 else gaussians.spreads.diagonal(axis1=1, axis2=2)
    means, sds = gaussians.means * scale + centre, np.broadcast_to(np.sqrt(variances) * scale, gaussians.means.shape)
    columns = {"term": np.repeat(terms, len(labels)), "class": np.tile(labels, len(terms))}
    return pd.DataFrame(columns | {"mean": means.T.ravel(), "sd": sds.T.ravel()})


def ellipses(fitted: Fitted, plane: Plane) -> tuple[list[Mark], list[Key]]:
    """Each holds 95% of its class's distribution, seen along two numeric features."""
    gaussians, preparation = fitted.model.gaussians, fitted.training.preparation
    directions = (preparation.starts[plane.axes][:, None] == gaussians.kept).astype(float)
    is_flat = plane.is_components or len(plane.axes) != 2 or directions.sum() != 2
    if is_flat or set(plane.axes) & set(preparation.shares) or (preparation.scaler and preparation.scaler.warp):
        return [], []
    turn, (centre, scale) = np.linspace(0, 2 * np.pi, 73), (directions @ one for one in _units(fitted))
    circle, marks = np.sqrt(-2 * np.log(0.05)) * np.array([np.cos(turn), np.sin(turn)]), list[Mark]()
    for code, key in enumerate(class_keys(fitted)):
        outline = (np.linalg.cholesky(gaussians.spread_of(code, directions)) @ circle).T + directions @ gaussians.means[
            code
        ]
        x, y = (outline * scale + centre).T
        marks.append(Line(f"ellipse {code}", x, y, key.colour, width=1, dashed=True))
    return marks, [Key(msg("95% ellipse"), MUTED, "dashes")]


def densities(fitted: Fitted, choices: Choices) -> Content:
    """The classes seen along one line, and the rule applied to that line alone."""
    gaussians, keys = fitted.model.gaussians, class_keys(fitted)
    if not len(gaussians.kept):
        return Notice(msg("No feature varies in the training rows."))
    terms = [fitted.training.preparation.names[column] for column in gaussians.kept]
    pairs = _neighbours(gaussians) if len(terms) > 1 else {}
    options: dict[str, Text] = {
        f"\0{place}": msg("{first} to {second}", first=keys[first].label, second=keys[second].label)
        for place, (first, second) in enumerate(pairs)
    }
    options |= {term: term for term in terms}
    chosen = choices["along"] if choices.get("along") in options else next(iter(options))
    if chosen in terms:
        shown, direction = list(range(len(keys))), (np.arange(len(terms)) == terms.index(chosen)).astype(float)
        label, (centre, scale) = options[chosen], (direction @ one for one in _units(fitted))
    else:
        pair = list(pairs)[list(options).index(chosen)]
        shown, direction, label, centre, scale = list(pair), pairs[pair], msg("Fisher's direction"), 0.0, 1.0
    means = gaussians.means[shown] @ direction
    sds = np.sqrt([gaussians.spread_of(code, direction[None])[0, 0] for code in shown])

    def scored(x: Floats) -> Floats:
        scores = np.full((len(keys), len(x)), -FURTHEST)
        scores[shown] = normal_log_densities(x, means, sds) + np.log(fitted.model.priors[shown, None])
        return scores

    x = normal_grid(means, sds)
    borders = np.flatnonzero(np.diff(_decisions(fitted, x, scored(x), shown)))
    x = np.union1d(x, np.linspace(x[borders], x[borders + 1], 50))  # finer there, for the areas' sake
    caption = msg("Shaded: each class's error, by the model.")
    if len(terms) > 1:
        caption = msg("Shaded: each class's error, by the model, if the rule saw only this line.")
    return error_areas(
        x * scale + centre,
        np.exp(scored(x)[shown]) / scale,
        _decisions(fitted, x, scored(x), shown),
        [keys[code] for code in shown],
        label,
        caption,
        [Picker("along", msg("along"), options, chosen)] if len(options) > 1 else [],
    )


def _decisions(fitted: Fitted, x: Floats, scores: Floats, shown: list[int]) -> Ints:
    """As places in `shown`."""
    rule = fitted.model.rule
    if is_overridden(fitted):
        positive = fitted.training.problem.positive
        rule = CappedError(positive, cut(fitted, positive) or 0.0)
    elif isinstance(rule, CappedError) and rule.code in shown and len(fitted.model.gaussians.kept) > 1:
        masses = np.exp(scores[rule.code]) * np.gradient(x)
        rule = CappedError.keeping(rule.cap, rule.code, log_odds(scores, rule.code), masses)
    return rule.merits(scores)[shown].argmax(axis=0)


def _neighbours(gaussians: Gaussians) -> dict[tuple[int, int], Floats]:
    """Each class with its nearest, the closest pair first, and Fisher's direction for them: the one that parts their
    means most, for the spread within the classes."""
    pooled, means = gaussians.spreads.mean(axis=0), gaussians.means
    solved = means / pooled if pooled.ndim == 1 else np.linalg.solve(pooled, means.T).T
    products = solved @ means.T
    squares = products.diagonal() + products.diagonal()[:, None] - 2 * products + np.diag(np.full(len(means), np.inf))
    pairs = {(min(pair), max(pair)) for pair in enumerate(squares.argmin(axis=1).tolist())}
    return {
        (first, second): (solved[second] - solved[first]) / np.sqrt(squares[first, second])
        for first, second in sorted(pairs, key=squares.__getitem__)
        if squares[first, second] > 1e-12
    }


def _units(fitted: Fitted) -> tuple[Floats, Floats]:
    """The centre and scale that turn the model's standard units into the data's."""
    gaussians = fitted.model.gaussians
    centre, scale = (one[gaussians.kept] for one in fitted.training.preparation.units)
    return gaussians.centre * scale + centre, gaussians.scale * scale
