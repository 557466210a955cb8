"""Why naive Bayes put one row in its class."""

import numpy as np

from workbench.core.messages import Text, msg
from workbench.core.numbers import format_number
from workbench.data.table import Table
from workbench.evaluation.features import Feature, Word
from workbench.evaluation.training import Fitted
from workbench.figures.figure import Figure, axis_of, axis_over
from workbench.figures.marks import Boxes, Rule
from workbench.figures.palette import INK
from workbench.methods.classification.bayes.priors import class_keys
from workbench.methods.classification.bayes.text import Bags

MOST_FEATURES = 10
LONGEST_BAR = 30
"""Odds of 10¹³ to one. A value that rules a class out would otherwise flatten every other bar."""


def row_evidence(fitted: Fitted, table: Table, row: int, bags: Bags | None = None) -> Figure:
    """The log odds of the row's likeliest class against the next, term by term; a text's, word by word."""
    problem, model, keys = fitted.training.problem, fitted.model, class_keys(fitted)
    prepared = fitted.training.preparation.apply(problem.X[[row]])
    present = [i for i, feature in enumerate(problem.features) if problem.X[row, i] or not isinstance(feature, Word)]
    stated = [_stated(problem.features[i], problem.X[row, i]) for i in present]
    terms = list(model.evidence(prepared[0]).T[present])
    if bags:
        words = bags.evidence(fitted, int(problem.positions[row])) if model.progress == 1 else {}
        stated[-1:], terms[-1:] = words, words.values()
    scores = np.column_stack([np.log(model.priors), *terms])
    best, rival = np.argsort(-scores.sum(axis=1), kind="stable")[:2]
    odds = scores[best] - scores[rival]
    shown = np.sort(np.argsort(-np.abs(odds[1:]), kind="stable")[:MOST_FEATURES])
    names, values = [msg("prior"), *(stated[index] for index in shown)], [odds[0], *odds[1:][shown]]
    if n_others := len(stated) - len(shown):
        names.append(msg("{count} more", count=n_others))
        values.append(odds.sum() - sum(values))
    names.append(msg("total"))
    values.append(odds.sum())
    lengths, at = np.clip(values, -LONGEST_BAR, LONGEST_BAR), np.arange(len(values))[::-1]
    bars = Boxes(
        "bars",
        np.column_stack([np.minimum(lengths, 0), np.maximum(lengths, 0), at - 0.34, at + 0.34]),
        [keys[best if value >= 0 else rival].colour for value in values],
        opacities=np.where(at == 0, 0.8, 0.5),
        texts=[format_number(value, 2 if abs(value) < 10 else 3) for value in values],
        describe=lambda i: msg("{name}: {value}", name=names[i], value=values[i]),
    )
    caption = msg(
        "Row {row} is “{actual}”. The model says “{label}”, at {chance:.1%}.",
        row=table.row_number(int(problem.positions[row])),
        actual=problem.labels[problem.y[row]],
        label=keys[best].label,
        chance=model.predict(prepared).probabilities[0, best],
    )
    return Figure(
        [bars, Rule("even", 0, INK, dashed=False)],
        axis_over(
            msg("log odds of {first} against {second}", first=keys[best].label, second=keys[rival].label), 0, lengths
        ),
        axis_of("", names[::-1]),
        legend=[keys[best], keys[rival]],
        caption=caption,
    )


def _stated(feature: Feature, value: float) -> Text:
    if isinstance(feature, Word):
        return f"“{feature.word}”" + (f" × {format_number(value, 2)}" if value != 1 else "")
    if np.isnan(value):
        return msg("{name} is missing", name=feature.name)
    return f"{feature.name} = {feature.levels[int(value)] if feature.levels else format_number(value)}"
