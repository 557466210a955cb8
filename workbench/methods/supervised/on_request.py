"""A model's learning curve, which takes many fits and so is made only when its tab is opened."""

from collections.abc import Callable, Iterator
from itertools import islice

from workbench.core.errors import InputError
from workbench.core.messages import Message, msg
from workbench.evaluation.learning import diagnose, long_enough, training_sizes
from workbench.evaluation.problem import Problem
from workbench.evaluation.splits import Plan
from workbench.evaluation.sweep import Bench, Point, Variant, sweep
from workbench.evaluation.training import Recipe
from workbench.figures.view import Choices, Content, Notice, Panel, Tab
from workbench.methods.supervised.learning import VERDICTS, advice, learning_figure

WORKING = Notice(msg("Working…"))
MOST_FOLDS, N_SIZES = 10, 8


class OnRequest:
    def __init__(self, problem: Problem, recipe: Recipe, k_fold: Callable[[], Plan], in_time: bool, score: str) -> None:
        self.problem, self.recipe, self.k_fold, self.in_time, self.score = problem, recipe, k_fold, in_time, score
        self._curve: Content | None = None

    def tab(self) -> Tab:
        return Tab("learning", msg("Learning curve"), [Panel("learning", msg("Learning curve"), self._learning)])

    def _learning(self, _: Choices) -> Iterator[Content]:
        if self._curve is None:
            yield WORKING
            splits = long_enough(list(islice(self.k_fold().folds(), MOST_FOLDS)))
            bench = Bench.of(self.problem, splits, self.score, self.recipe.seed, self.in_time, scores_training=True)
            sizes, latest = training_sizes(bench, N_SIZES), dict[Variant, Point]()
            for point in filter(None, sweep(bench, lambda _: self.recipe, sizes)):
                latest[point.variant] = point
                yield learning_figure(list(latest.values()), sizes[-1].n_train, self.score, None, msg("Working…"))
            points = list(latest.values())
            if points[-1].failure:
                raise InputError(points[-1].failure)
            self._curve = learning_figure(points, sizes[-1].n_train, self.score, None, self._verdict(points))
        yield self._curve

    def _verdict(self, points: list[Point]) -> Message | str:
        if len(points) < 2:
            return msg("There are too few rows to make a curve.")
        if not (found := diagnose(points[-1], self.score, None)):
            return ""
        return msg("{verdict}. {advice}", verdict=VERDICTS[found], advice=advice(found, points, self.score))
