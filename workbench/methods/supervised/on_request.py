"""The pictures that take many fits or predictions, and so are made only when their tab is opened."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice

from workbench.core.arrays import Ints
from workbench.core.messages import msg
from workbench.evaluation.importance import importance_steps
from workbench.evaluation.learning import learning_steps, summary, training_sizes
from workbench.evaluation.problem import Problem
from workbench.evaluation.splits import Plan
from workbench.evaluation.training import Fitted, Recipe
from workbench.figures.charts import ranking
from workbench.figures.headings import HEADINGS
from workbench.figures.view import Choices, Content, Notice, Panel, Tab
from workbench.methods.supervised.learning import ADVICE, VERDICTS, diagnosis_of, learning_figure

WORKING = Notice(msg("Working…"))


class OnRequest:
    def __init__(self, problem: Problem, plan: Plan, recipe: Recipe, k_fold: Callable[[], Plan]) -> None:
        self.problem, self.plan, self.recipe, self.k_fold = problem, plan, recipe, k_fold
        self.score = "accuracy" if problem.n_classes else "r2"
        self._curve: Content | None = None

    @property
    def importance_task(self) -> tuple[Ints, str]:
        return self.plan.test if len(self.plan.test) else self.plan.train, self.score

    def tabs(self, fitted: Fitted) -> list[Tab]:
        importance = Panel("importance", msg("Permutation importance"), partial(self._importance, fitted))
        return [
            Tab("importance", msg("Importance"), [importance]),
            Tab("learning", msg("Learning curve"), [Panel("learning", msg("Learning curve"), self._learning)]),
        ]

    def _importance(self, fitted: Fitted, _: Choices) -> Iterator[Content]:
        yield WORKING
        names, rows = (
            [f.name for f in self.problem.features],
            msg("held out") if len(self.plan.test) else msg("training"),
        )
        label = msg("fall in {score} ({rows}) when the feature is shuffled", score=HEADINGS[self.score], rows=rows)
        for falls in importance_steps(fitted, *self.importance_task, self.recipe.seed):
            yield ranking(names, falls.mean(axis=1), label, falls.std(axis=1, ddof=1))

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
