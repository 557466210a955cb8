"""A supervised problem: the usable rows of a table, as arrays."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from workbench.core.arrays import Floats, Ints, Mask
from workbench.core.caching import cached_property
from workbench.core.messages import Message
from workbench.data.table import Table
from workbench.evaluation.features import Feature, Word, matrix, word_columns
from workbench.evaluation.texts import Texts, wordless


@dataclass(frozen=True, eq=False)
class Problem:
    features: list[Feature]
    X: Floats
    target: str
    y: Floats | Ints
    classes: list[Any]
    """The target's own values, which `y` indexes; empty for regression."""
    positive: int
    positions: Ints
    """Where each row stands in the table."""
    texts: Texts | None = None
    """Their words follow the other features. Which words depends on the training rows, so a fitted model must be given
    rows of its own `training.problem`."""

    def learned_from(self, rows: Ints) -> Self:
        """With the vocabulary of these training rows."""
        if self.texts is None or np.array_equal(self.positions[rows], self.texts.learned_from):
            return self
        texts, others = self.texts.fitted(self.positions[rows]), self.whole_columns
        X = texts.beside(self.X[:, : len(others)], self.positions)
        return replace(self, features=[*others, *texts.features], X=X, texts=texts)

    def recast(self, X: Floats, source: "Problem") -> Floats:
        """Rows of another vocabulary's problem, in this one's columns. Words that it lacks count as absent."""
        if self.texts is source.texts:
            return X
        places = {feature: place for place, feature in enumerate(source.features)}
        columns = np.array([places.get(feature, -1) for feature in self.features])
        return np.where(columns >= 0, X[:, columns], 0)

    def read(self, table: Table) -> tuple[Floats, list[Message]]:
        """A new table's raw features, and notes on its texts."""
        X = matrix(table, self.whole_columns)
        if self.texts is None:
            return X, []
        X, spans = self.texts.of(table).beside(X, np.arange(len(table))), word_columns(self.features)
        empty = {name: int((~X[:, span[0] : span[-1] + 1].any(axis=1)).sum()) for name, span in spans.items()}
        return X, [note for name, n in empty.items() for note in wordless(name, n)]

    @property
    def whole_columns(self) -> list[Feature]:
        """The features that are not words."""
        return [feature for feature in self.features if not isinstance(feature, Word)]

    @property
    def inputs(self) -> list[str]:
        """The table's columns that the features come from."""
        return [*(feature.name for feature in self.whole_columns), *(self.texts.corpora if self.texts else ())]

    @property
    def n_classes(self) -> int:
        return len(self.classes)

    @cached_property
    def has_gaps(self) -> Mask:
        """By feature."""
        return np.isnan(self.X.sum(axis=0))

    @cached_property
    def labels(self) -> list[str]:
        return [str(value) for value in self.classes]
