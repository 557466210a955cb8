"""Naive Bayes's class-conditional distributions, as tables and pictures."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd

from workbench.algorithms.bayes.distributions import Counts, Levels, Normals
from workbench.algorithms.bayes.words import Words
from workbench.core.arrays import Floats
from workbench.core.messages import msg
from workbench.core.numbers import format_apart
from workbench.evaluation.features import Word, short_name
from workbench.evaluation.training import Fitted
from workbench.figures.densities import grouped_bars, normals_over_histograms
from workbench.figures.figure import Figure, Picker
from workbench.figures.view import Choices, Sheet
from workbench.methods.classification.bayes.priors import class_keys

MOST_ROWS_DRAWN = 100_000
MOST_WORDS = 12


def tables(fitted: Fitted) -> dict[str, pd.DataFrame]:
    labels, names = [key.label for key in class_keys(fitted)], fitted.training.preparation.names
    found: dict[str, list[pd.DataFrame]] = {}
    for part in _parts(fitted):
        features = [names[column] for column in part.columns]
        if isinstance(part, Normals):
            means, sds = _in_units(fitted, part)
            name, rows, numbers = "gaussians", {"feature": features}, {"mean": means, "sd": sds}
        else:
            levels, shares = _shares(fitted, part)
            name, rows, numbers = "counts", {"feature": features}, {"probability": shares}
            if isinstance(part, Levels):
                name, rows = "levels", {"feature": features * len(levels), "level": levels}
        columns = {key: np.repeat(np.array(texts, object), len(labels)) for key, texts in rows.items()}
        columns["class"] = np.tile(np.array(labels, object), len(rows["feature"]))
        found.setdefault(name, []).append(pd.DataFrame(columns | {key: one.T.ravel() for key, one in numbers.items()}))
    return {name: pd.concat(frames, ignore_index=True) for name, frames in found.items()}


def figure(fitted: Fitted, usual: int, choices: Choices) -> Figure:
    column, part = _chosen(fitted, usual, choices)
    training, keys, names = fitted.training, class_keys(fitted), fitted.training.preparation.names
    if isinstance(part, Normals):
        every, (centre, scale) = -(-len(training.rows) // MOST_ROWS_DRAWN), training.preparation.units
        values = training.examples.X[::every, column] * scale[column] + centre[column]
        means, sds = (one[:, np.searchsorted(part.columns, column)] for one in _in_units(fitted, part))
        drawn = normals_over_histograms(means, sds, values, training.examples.y[::every], keys, names[column])
    elif isinstance(training.problem.features[column], Word):
        (words, shares), telling = (
            _shares(fitted, part),
            np.argsort(-part.information(fitted.model.priors))[:MOST_WORDS],
        )
        drawn = grouped_bars(
            [words[i] for i in telling], shares[:, telling], keys, "", msg("share of the class's words")
        )
        drawn = replace(drawn, caption=msg("The words that tell most about the class."))
    else:
        label = names[column] if isinstance(part, Levels) else ""
        drawn = grouped_bars(*_shares(fitted, part), keys, label, msg("probability within the class"))
    options = {name: name for name in _names(fitted)}
    picker = Picker("feature", msg("feature"), options, training.problem.features[column].name)
    return replace(drawn, pickers=[picker] if len(_parts(fitted)) > 1 or not isinstance(part, Counts) else [])


def sheet(fitted: Fitted, usual: int, choices: Choices) -> Sheet:
    """The numbers behind the picture."""
    column, part = _chosen(fitted, usual, choices)
    labels, name = [str(key.label) for key in class_keys(fitted)], fitted.training.preparation.names[column]
    if isinstance(part, Normals):
        means, sds = (one[:, np.searchsorted(part.columns, column)] for one in _in_units(fitted, part))
        frame = pd.DataFrame({"class": labels, "prior": fitted.model.priors, "mean": means, "sd": sds})
        return Sheet(frame, name, headings={"prior": msg("Prior")})
    levels, shares = _shares(fitted, part)
    numbers = {
        f"class {code}": row for code, row in enumerate(np.column_stack([fitted.model.priors, shares]).round(15))
    }
    headings = dict(zip(numbers, labels, strict=True)) | {"level": name if isinstance(part, Levels) else ""}
    return Sheet(pd.DataFrame({"level": [msg("(prior)"), *levels], **numbers}), headings=headings)


def _parts(fitted: Fitted) -> list[Normals | Counts | Levels]:
    """A text has pictures of its own."""
    return [part for part in fitted.model.parts if not isinstance(part, Words)]


def _names(fitted: Fitted) -> list[str]:
    return [feature.name for feature in fitted.training.problem.features[: sum(len(p.columns) for p in _parts(fitted))]]


def _chosen(fitted: Fitted, usual: int, choices: Choices) -> tuple[int, Normals | Counts | Levels]:
    names = _names(fitted)
    column = names.index(choices["feature"]) if choices.get("feature") in names else usual
    return column, next(part for part in _parts(fitted) if column in part.columns)


def _in_units(fitted: Fitted, part: Normals) -> tuple[Floats, Floats]:
    centre, scale = (one[part.columns] for one in fitted.training.preparation.units)
    return part.means * scale + centre, np.sqrt(part.variances) * scale


def _shares(fitted: Fitted, part: Counts | Levels) -> tuple[list[str], Floats]:
    """What is counted, and (classes, those) probabilities."""
    features = fitted.training.problem.features
    if isinstance(part, Counts):
        return [short_name(features[column]) for column in part.columns], np.exp(part.log_shares)
    levels = list(features[part.columns[0]].levels)
    if part.edges is not None:
        edges = format_apart(part.edges.tolist())
        inner = [f"({low}, {high}]" for low, high in pairwise(edges)]
        levels = [f"≤ {edges[0]}", *inner, f"> {edges[-1]}"] if edges else ["(-∞, ∞)"]
    return [levels[code] for code in np.flatnonzero(part.seen)], np.exp(part.log_shares[:, part.seen])
