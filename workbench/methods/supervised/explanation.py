"""Explanations for any model: which features matter, and how."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from workbench.core.arrays import Floats
from workbench.core.messages import Text, hinted, msg
from workbench.evaluation.dependence import dependence
from workbench.evaluation.importance import importance_steps
from workbench.evaluation.splits import Plan
from workbench.evaluation.training import Fitted
from workbench.figures.charts import Series, curves, ranking, sheaf
from workbench.figures.figure import Figure, Picker, axis_of, axis_over
from workbench.figures.headings import HEADINGS
from workbench.figures.palette import ACCENT, class_colours
from workbench.figures.view import Choices, Content, Notice, Panel, Tab
from workbench.methods.plane import Space
from workbench.methods.supervised.on_request import WORKING

ROWS_DRAWN = 40


class Explanation:
    """Of the held-out rows, if there are any."""

    def __init__(self, fitted: Fitted, plan: Plan) -> None:
        self.fitted, self.problem, self.seed = fitted, fitted.training.problem, fitted.training.recipe.seed
        self.is_held_out = len(plan.test) > 0
        self.rows, self.score = (
            plan.test if self.is_held_out else plan.train,
            "accuracy" if self.problem.n_classes else "r2",
        )
        self.names = [feature.name for feature in self.problem.features]
        self._falls: Floats | None = None

    def importance_table(self) -> pd.DataFrame:
        falls = deque(self._importance(), maxlen=1)[0]
        return pd.DataFrame({"feature": self.names, "importance": falls.mean(axis=1), "sd": falls.std(axis=1, ddof=1)})

    def dependence_table(self, names: Sequence[str]) -> pd.DataFrame:
        """A number is in `value`, and a category in `level`."""
        parts, outputs = [], [f"p_{label}" for label in self.problem.labels] or ["prediction"]
        for index in map(self.names.index, names):
            (grid, predictions), levels = (
                dependence(self.fitted, self.rows, index, self.seed),
                self.problem.features[index].levels,
            )
            where = {"level": [levels[int(code)] for code in grid]} if levels else {"value": grid}
            means = dict(zip(outputs, predictions.mean(axis=1).T, strict=True))
            parts.append(pd.DataFrame({"feature": self.names[index], **where, **means}))
        return pd.concat(parts, ignore_index=True).reindex(columns=["feature", "value", "level", *outputs])

    def tab(self, space: Space) -> Tab:
        """The dependence is first shown along the boundary's first axis."""
        panels = [
            Panel("importance", msg("Permutation importance"), self._ranking),
            Panel(
                "dependence",
                msg("Partial dependence"),
                lambda choices: self._curves(choices.get("feature"), space.first_axes[0]),
            ),
        ]
        return Tab("importance", msg("Explain"), panels)

    def _importance(self) -> Iterator[Floats]:
        if self._falls is None:
            for falls in importance_steps(self.fitted, self.rows, self.score, self.seed):
                yield falls
            self._falls = falls
        yield self._falls

    def _ranking(self, _: Choices) -> Iterator[Content]:
        if self._falls is None:
            yield WORKING
        rows = msg("held out") if self.is_held_out else msg("training")
        label = msg("fall in {score} ({rows})", score=HEADINGS[self.score], rows=rows)
        for falls in self._importance():
            figure = ranking(self.names, falls.mean(axis=1), label, falls.std(axis=1, ddof=1), chooses="feature")
            caption = hinted(
                msg("{caption} When the feature is shuffled.", caption=figure.caption),
                msg("Click a bar to see its effect."),
            )
            yield replace(figure, caption=caption)

    def _curves(self, chosen: str | None, usual: str) -> Content:
        problem, index = self.problem, self.names.index(chosen if chosen in self.names else usual)
        (name, levels, _), (grid, predictions) = (
            problem.features[index],
            dependence(self.fitted, self.rows, index, self.seed),
        )
        if not len(grid):
            return Notice(msg("“{name}” has no values here. Choose another column.", name=name))
        x, means = np.arange(len(grid)) if levels else grid, predictions.mean(axis=1).T
        if problem.n_classes > 2:
            series = list(map(Series, problem.labels, means, class_colours(problem.n_classes)))
            figure = curves(x, series, name, msg("probability"), dotted=bool(levels))
            figure = replace(figure, caption=msg("The mean prediction, were every row to have this value."))
        else:
            figure = self._with_rows(x, predictions[:, :, problem.positive], name, bool(levels))
        options: dict[str, Text] = {one: one for one in self.names}
        return replace(
            figure,
            x=axis_of(name, [levels[int(code)] for code in grid]) if levels else figure.x,
            pickers=[Picker("feature", msg("Feature"), options, name)],
        )

    def _with_rows(self, x: Floats, predictions: Floats, name: str, dotted: bool) -> Figure:
        problem, some = self.problem, predictions[:, :ROWS_DRAWN]
        label = (
            msg("probability of {label}", label=problem.labels[problem.positive])
            if problem.n_classes
            else problem.target
        )
        figure = curves(x, [Series(msg("mean"), predictions.mean(axis=1), ACCENT)], name, label, dotted)
        return replace(
            figure,
            marks=[sheaf("rows", x, some, 0.3), *figure.marks],
            y=axis_over(label, some, predictions.mean(axis=1)),
            caption=msg("The mean prediction, were every row to have this value. Thin lines are single rows."),
        )
