"""The Gaussian classes, as a table, as ellipses, and as curves along one line."""

import numpy as np
import pandas as pd

from workbench.algorithms.bayes.decision import CappedError, log_odds
from workbench.algorithms.bayes.gaussian import Gaussians
from workbench.algorithms.class_scores import highest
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

DISCRIMINANT = "\0discriminant"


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
    gaussians, priors, names = fitted.model.gaussians, fitted.model.priors, fitted.training.preparation.names
    if not len(gaussians.kept):
        return Notice(msg("No feature varies in the training rows."))
    terms = [names[column] for column in gaussians.kept]
    options: dict[str, Text] = {DISCRIMINANT: msg("best direction")} if len(terms) > 1 else {}
    options |= {term: term for term in terms}
    chosen = choices["along"] if choices.get("along") in options else next(iter(options))
    if chosen == DISCRIMINANT:
        direction, centre, scale = _discriminant(gaussians, priors), 0.0, 1.0
    else:
        direction = (np.arange(len(terms)) == terms.index(chosen)).astype(float)
        centre, scale = (direction @ one for one in _units(fitted))
    means = gaussians.means @ direction
    sds = np.sqrt([gaussians.spread_of(code, direction[None])[0, 0] for code in range(len(priors))])

    def scored(x: Floats) -> Floats:
        return normal_log_densities(x, means, sds) + np.log(priors)[:, None]

    x = normal_grid(means, sds)
    borders = np.flatnonzero(np.diff(_decisions(fitted, x, scored(x))))
    x = np.union1d(x, np.linspace(x[borders], x[borders + 1], 50))  # finer there, for the areas' sake
    scores = scored(x)
    return error_areas(
        x * scale + centre,
        np.exp(scores) / scale,
        _decisions(fitted, x, scores),
        class_keys(fitted),
        options[chosen],
        msg("Shaded: each class's error, by the model, if the rule saw only this line.")
        if len(terms) > 1
        else msg("Shaded: each class's error, by the model."),
        [Picker("along", msg("along"), options, chosen)] if len(options) > 1 else [],
    )


def _decisions(fitted: Fitted, x: Floats, scores: Floats) -> Ints:
    rule = fitted.model.rule
    if is_overridden(fitted):
        positive = fitted.training.problem.positive
        rule = CappedError(positive, cut(fitted, positive) or 0.0)
    elif isinstance(rule, CappedError) and len(fitted.model.gaussians.kept) > 1:
        masses = np.exp(scores[rule.code]) * np.gradient(x)
        rule = CappedError.keeping(rule.cap, rule.code, log_odds(scores, rule.code), masses)
    return highest(rule.merits(scores)).astype(np.intp)


def _discriminant(gaussians: Gaussians, priors: Floats) -> Floats:
    """Fisher's direction: the one that parts the means most, for the spread within the classes. It has unit spread."""
    pooled = np.average(gaussians.spreads, axis=0, weights=priors if len(gaussians.spreads) > 1 else None)
    offsets = (gaussians.means - priors @ gaussians.means) * np.sqrt(priors)[:, None]
    solved = offsets / pooled if pooled.ndim == 1 else np.linalg.solve(pooled, offsets.T).T
    strengths, mixes = np.linalg.eigh(solved @ offsets.T)
    if strengths[-1] < 1e-20:
        return np.eye(1, len(pooled))[0]
    direction = mixes[:, -1] @ solved / np.sqrt(strengths[-1])
    return direction if (gaussians.means[-1] - gaussians.means[0]) @ direction >= 0 else -direction


def _units(fitted: Fitted) -> tuple[Floats, Floats]:
    """The centre and scale that turn the model's standard units into the data's."""
    gaussians = fitted.model.gaussians
    centre, scale = (one[gaussians.kept] for one in fitted.training.preparation.units)
    return gaussians.centre * scale + centre, gaussians.scale * scale
