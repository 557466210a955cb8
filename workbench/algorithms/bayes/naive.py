"""Naive Bayes: within a class, the features are taken to be independent."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from workbench.algorithms.bayes.distributions import Counts, Levels, Normals
from workbench.algorithms.bayes.words import Words
from workbench.algorithms.class_scores import predicted
from workbench.algorithms.estimator import Examples, Prediction, SteppedEstimator
from workbench.core.arrays import Floats

MOST_STEPS = 30

Distribution = Normals | Counts | Levels | Words


class NaiveModel(NamedTuple):
    priors: Floats
    parts: Sequence[Distribution]
    n_features: int
    heard: range
    """The features that this step added. Those after them count as gaps."""

    @property
    def progress(self) -> float:
        return self.heard.stop / self.n_features

    def predict(self, X: Floats) -> Prediction:
        return predicted(self._scores, X, len(self.priors), width=self.n_features * len(self.priors) // 8)

    def evidence(self, x: Floats) -> Floats:
        """(classes, features): one row's log likelihoods, each feature's up to a constant."""
        evidence, x = np.zeros((len(self.priors), self.n_features)), self._so_far(x)
        for part in self.parts:
            evidence[:, part.columns] = part.evidence(x)
        return evidence

    def _scores(self, X: Floats) -> Floats:
        X = self._so_far(X)
        return sum((part.scores(X) for part in self.parts), np.log(self.priors)[:, None])

    def _so_far(self, X: Floats) -> Floats:
        return X if self.progress == 1 else np.where(np.arange(self.n_features) < self.heard.stop, X, np.nan)


@dataclass(eq=False, repr=False)
class NaiveBayesClassifier(SteppedEstimator):
    """`categorical_features` hold codes from 0. `distribution` is that of the others; "categorical" bins them.

    Each group of `word_features` is one multinomial. With `bags` of words, the last feature says which a row has.
    """

    distribution: str = "gaussian"
    alpha: float = 1.0
    n_bins: int = 10
    priors: Sequence[float] | None = None
    categorical_features: Sequence[int] = ()
    bags: csr_array | None = None
    word_features: Sequence[Sequence[int]] = ()

    @property
    def takes_gaps(self) -> bool:
        return True

    def steps(self, examples: Examples) -> Iterator[NaiveModel]:
        """The priors alone, and then the features' evidence in turn."""
        n_features, coded = examples.X.shape[1], np.array(self.categorical_features, np.intp)
        parts: list[Distribution] = [*Levels.of_each(examples, coded, self.alpha)]
        texts = [np.array(words, np.intp) for words in self.word_features]
        parts += [Counts.fitted(examples, words, self.alpha) for words in texts]
        taken = np.concatenate([coded, *texts])
        if len(numeric := np.setdiff1d(np.arange(n_features - (self.bags is not None)), taken)):
            if self.distribution == "categorical":
                parts += Levels.of_each(examples, numeric, self.alpha, self.n_bins)
            elif self.distribution == "multinomial":
                parts.append(Counts.fitted(examples, numeric, self.alpha))
            else:
                parts.append(Normals.fitted(examples, numeric))
        if self.bags is not None:
            parts.append(Words.fitted(examples, n_features - 1, self.bags, self.alpha))
        sizes = np.bincount(examples.y, examples.weights) + self.alpha if self.priors is None else np.array(self.priors)
        model, size = NaiveModel(sizes / sizes.sum(), parts, n_features, range(0)), -(-n_features // MOST_STEPS)
        yield model
        for start in range(0, n_features, size):
            yield model._replace(heard=range(start, min(start + size, n_features)))
