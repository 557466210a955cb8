"""A model's learning curve, which takes many fits and so is made only when its tab is opened."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice

from workbench.core.messages import msg
from workbench.evaluation.learning import learning_steps, summary, training_sizes
from workbench.evaluation.problem import Problem
from workbench.evaluation.splits import Plan
from workbench.evaluation.training import Recipe
from workbench.figures.view import Choices, Content, Notice, Panel, Tab
from workbench.methods.supervised.learning import ADVICE, VERDICTS, diagnosis_of, learning_figure

WORKING = Notice(msg("Working…"))


class OnRequest:
    def __init__(self, problem: Problem, recipe: Recipe, k_fold: Callable[[], Plan]) -> None:
        self.problem, self.recipe, self.k_fold = problem, recipe, k_fold
        self.score = "accuracy" if problem.n_classes else "r2"
        self._curve: Content | None = None

    def tab(self) -> Tab:
        return Tab("learning", msg("Learning curve"), [Panel("learning", msg("Learning curve"), self._learning)])

    def _learning(self, _: Choices) -> Iterator[Content]:
        if self._curve is None:
            yield WORKING
            splits = list(islice(self.k_fold().folds(), 10))
            sizes, done = training_sizes(self.problem, min(len(split.train) for split in splits), 8), []
            for measurement in filter(None, learning_steps(self.problem, self.recipe, splits, sizes, self.score)):
                done.append(measurement)
                yield (figure := learning_figure(curve := summary(done), sizes[-1], self.score, None, msg("Working…")))
            found = diagnosis_of(curve, self.score, None)
            self._curve = replace(
                figure, caption=msg("{verdict}. {advice}", verdict=VERDICTS[found], advice=ADVICE[found])
            )
        yield self._curve
