"""Deciding between Gaussian classes. Scores are (classes, rows): log prior plus log likelihood."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from workbench.algorithms.bayes.gaussian import Gaussians
from workbench.algorithms.blockwise import filled
from workbench.algorithms.class_scores import highest, predicted
from workbench.algorithms.estimator import Examples, Prediction, SteppedEstimator
from workbench.algorithms.logistic.likelihood import softmax
from workbench.core.arrays import Floats, Ints


def log_odds(scores: Floats, code: int) -> Floats:
    """Of one class against all the others."""
    others = np.delete(scores, code, axis=0)
    return scores[code] - (others[0] if len(others) == 1 else softmax(others, len(others))[1])


class LeastError(NamedTuple):
    """A rule turns scores into merits, and the class of highest merit is decided on."""

    def merits(self, scores: Floats) -> Floats:
        return scores


class LeastRisk(NamedTuple):
    losses: Floats
    """(actual, decided)."""

    def merits(self, scores: Floats) -> Floats:
        regrets = self.losses - self.losses.min(axis=1, keepdims=True)
        return -np.log(regrets.T @ softmax(scores, len(scores))[0] + 1e-300)


class CappedError(NamedTuple):
    code: int
    cut: float
    """The class is decided on from these log odds up. Below them, the likeliest other class is."""
    cap: float = 0.0

    @classmethod
    def keeping(cls, cap: float, code: int, odds: Floats, weights: Floats) -> "CappedError":
        """The highest cut that leaves at most `cap` of the class below it, given its rows' log odds."""
        order = np.argsort(odds)
        ordered, shares = odds[order], np.cumsum(weights[order])
        first_kept = ordered[min(np.searchsorted(shares, cap * shares[-1] * (1 + 1e-12), "right"), len(odds) - 1)]
        return cls(code, first_kept - 1e-9 * (1 + abs(first_kept)), cap)  # so that rounding cannot lose that row

    def merits(self, scores: Floats) -> Floats:
        merits = scores.copy()
        merits[self.code] = np.delete(scores, self.code, axis=0).max(axis=0) + log_odds(scores, self.code) - self.cut
        return merits


Rule = LeastError | LeastRisk | CappedError


class DecisionModel(NamedTuple):
    gaussians: Gaussians
    priors: Floats
    rule: Rule
    stage: Literal["likelihoods", "priors", "rule"]
    progress: float
    shows_merits: bool = False
    """Whether `predict` gives the merits' softmax as its probabilities. Those are level on the rule's borders."""

    def scores(self, X: Floats) -> Floats:
        return self.gaussians.log_likelihoods(X) + np.log(self.priors)[:, None]

    def all_scores(self, X: Floats) -> Floats:
        return filled(lambda part: self.scores(X[part]).T, (len(X), len(self.priors)), width=self.gaussians.cost).T

    def decide(self, scores: Floats) -> Ints:
        return highest(self.rule.merits(scores))

    def predict(self, X: Floats) -> Prediction:
        if self.shows_merits:
            return predicted(lambda rows: self.rule.merits(self.scores(rows)), X, len(self.priors))
        return predicted(self.scores, X, len(self.priors), self.decide, self.gaussians.cost)


@dataclass(eq=False, repr=False)
class BayesDecisionClassifier(SteppedEstimator):
    """The probabilities are posteriors. Only under "min-error" is the likeliest class always the one predicted."""

    covariance: str = "auto"
    estimate: str = "maximum-likelihood"
    prior_rows: float = 5.0
    priors: Sequence[float] | None = None
    rule: str = "min-error"
    losses: Sequence[Sequence[float]] | None = None
    capped: int = -1
    max_error: float = 0.05

    def steps(self, examples: Examples) -> Iterator[DecisionModel]:
        gaussians, n_classes = (
            Gaussians.fitted(examples, self.covariance, self.estimate, self.prior_rows),
            examples.n_classes,
        )
        yield DecisionModel(gaussians, np.full(n_classes, 1 / n_classes), LeastError(), "likelihoods", 0.8)
        sizes = np.bincount(examples.y, examples.weights) if self.priors is None else np.array(self.priors)
        model = DecisionModel(
            gaussians, sizes / sizes.sum(), LeastError(), "priors", 1.0 if self.rule == "min-error" else 0.9
        )
        yield model
        if self.rule != "min-error":
            yield model._replace(rule=self._rule(model, examples), stage="rule", progress=1.0)

    def _rule(self, model: DecisionModel, examples: Examples) -> Rule:
        if self.rule == "min-risk":
            return LeastRisk(1 - np.eye(examples.n_classes) if self.losses is None else np.array(self.losses, float))
        code = self.capped % examples.n_classes
        own = examples.y == code
        odds = log_odds(model.all_scores(examples.X), code)[own]
        return CappedError.keeping(self.max_error, code, odds, examples.weights[own])
