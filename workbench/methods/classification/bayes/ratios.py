"""Rows along the likelihood ratio of one class against the rest, and what each threshold on it would cost."""

from dataclasses import replace

import numpy as np

from workbench.algorithms.bayes.decision import CappedError, log_odds
from workbench.algorithms.blockwise import take_rows
from workbench.core.messages import Text, msg
from workbench.evaluation.assessment import Assessment
from workbench.figures.charts import Series, curves
from workbench.figures.figure import Axis, Figure, Key, Picker, axis_over
from workbench.figures.marks import Boxes, Mark, Rule
from workbench.figures.palette import DANGER, INK, MUTED
from workbench.figures.view import Choices
from workbench.methods.classification.bayes import risk
from workbench.methods.classification.bayes.priors import class_keys
from workbench.methods.supervised.report import which_rows

MOST_ROWS = 200_000
BINS, FINER = 40, 10
FURTHEST = 12
"""From the threshold, in log likelihood ratio. Rows beyond it are counted at the edge."""


class Ratios:
    def __init__(self, assessment: Assessment, choices: Choices) -> None:
        self.fitted = fitted = assessment.fitted
        training, keys, every = fitted.training, class_keys(fitted), -(-len(assessment.main.rows) // MOST_ROWS)
        labels, rows = [key.label for key in keys], assessment.main.rows[::every]
        code = risk.focus(fitted)
        if choices.get("ratio of") in labels:
            code = labels.index(choices["ratio of"])
        elif len(keys) > 2 and not isinstance(fitted.model.rule, CappedError):
            code = int(np.nan_to_num(risk.errors(assessment))[training.classes].argmax())
        scores = fitted.model.all_scores(training.preparation.apply(take_rows(training.problem.X, rows)))
        self.own, self.actual = training.classes[code], training.problem.y[rows]
        self.is_wrong = assessment.main.prediction.values[::every] != self.actual
        merits = np.delete(fitted.model.rule.merits(scores), code, axis=0)
        self.otherwise = np.delete(training.classes, code)[merits.argmax(axis=0)]
        """What each row is called if it is not called `own`."""
        self.threshold = risk.log_threshold(fitted, code)
        middle, ratios = self.threshold or 0.0, log_odds(scores, code) - risk.prior_odds(fitted, code)
        low, high = np.clip(np.quantile(ratios, [0.005, 0.995]) - middle, [-FURTHEST, 0.5], [-0.5, FURTHEST])
        width = (high - low) / (BINS - 1)
        self.edges = middle + width * (np.floor(low / width) + np.arange(BINS * FINER + 1) / FINER)
        """The threshold is one of them, so that no bar stands astride it."""
        self.bins = np.searchsorted(self.edges[1:-1], ratios, "right")
        self.keys = keys[code], keys[1 - code] if len(keys) == 2 else Key(msg("the rest"), MUTED, "box")
        self.label = msg(
            "log likelihood ratio, {first} to {second}", first=self.keys[0].label, second=self.keys[1].label
        )
        self.pickers = [Picker("ratio of", msg("class"), {one: one for one in labels}, labels[code])] * (len(keys) > 2)
        self.caption: Text = msg("On {rows}.", rows=which_rows(assessment))

    def histogram(self) -> Figure:
        marks, edges, tallest = list[Mark](), self.edges[::FINER], 1
        sides = self.actual == self.own, self.actual != self.own
        for name, among, opacity in ("all", True, 0.3), ("wrong", self.is_wrong, 0.9):
            for number, (key, is_in) in enumerate(zip(self.keys, sides, strict=True)):
                counts = np.bincount(self.bins[is_in & among] // FINER, minlength=BINS)
                extents = np.column_stack([edges[:-1], edges[1:], 0 * counts, counts])
                marks.append(Boxes(f"{name} {number}", extents, [key.colour] * BINS, opacities=opacity))
                tallest = max(tallest, int(counts.max()))
        return Figure(
            [*marks, *self._threshold()],
            axis_over(self.label, edges, margin=0.02),
            Axis(msg("rows"), 0, 1.1 * tallest),
            legend=self.keys,
            caption=msg("{rows} Mistakes are solid; the end bars hold all beyond them.", rows=self.caption),
            pickers=self.pickers,
        )

    def sweep(self) -> Figure:
        def below(amounts: np.ndarray) -> np.ndarray:
            return np.cumsum(np.bincount(self.bins, amounts, BINS * FINER))[:-1]

        losses, is_own = risk.losses(self.fitted), self.actual == self.own
        if_called, if_not = losses[self.actual, self.own], losses[self.actual, self.otherwise]
        missed, spared = (below(is_in / max(is_in.sum(), 1)) for is_in in (is_own, ~is_own))
        series = [
            Series(msg("“{label}” missed", label=key.label), share, key.colour)
            for key, share in zip(self.keys, (missed, 1 - spared), strict=True)
        ]
        series.append(Series(msg("risk"), (if_called.sum() + below(if_not - if_called)) / len(is_own), INK))
        figure = curves(self.edges[1:-1], series, msg("threshold on the log ratio"), msg("error, or mean loss"), False)
        marks, rule = [*figure.marks, *self._threshold()], self.fitted.model.rule
        if isinstance(rule, CappedError) and rule.code == self.own:
            marks.append(Rule("cap", rule.cap, DANGER, vertical=False, label=msg("cap"), on_drag=_cap_at))
        return replace(figure, marks=marks, caption=self.caption)

    def _threshold(self) -> list[Mark]:
        if self.threshold is None:
            return []
        label = msg("ratio {value:.3g}", value=np.exp(min(self.threshold, 700)))
        return [Rule("threshold", self.threshold, INK, dashed=False, label=label)]


def _cap_at(place: float) -> dict[str, float]:
    return {"max_error": min(max(round(place, 2), 0), 0.99)}
