"""A supervised problem: the usable rows of a table, as arrays."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from workbench.algorithms.blockwise import take_rows
from workbench.core.arrays import Floats, Ints, Mask
from workbench.core.caching import cached_property
from workbench.core.messages import Message
from workbench.data.table import Table
from workbench.evaluation.features import Feature, Part, Word, matrix, word_columns
from workbench.evaluation.media import Media
from workbench.evaluation.texts import Texts, wordless


@dataclass(frozen=True, eq=False)
class Problem:
    features: list[Feature]
    before_words: Floats
    """The columns of `X` that are not words."""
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
    media: Media | None = None
    """Their features follow the whole columns, and come before any words."""
    origin: Ints | None = None
    """If rows have duplicates, a number that each shares with its own alone. No split may part them."""

    @cached_property
    def X(self) -> Floats:
        """Every row's features. With words it is large, and a fit needs only `take`."""
        return self.take(np.arange(len(self.y)))

    def take(self, rows: Ints) -> Floats:
        """The features of these rows, which are in order and without repeats."""
        others = take_rows(self.before_words, rows)
        return self.texts.beside(others, self.positions[rows]) if self.texts and self.texts.vocabularies else others

    def origin_of(self, rows: Ints) -> Ints | None:
        return None if self.origin is None else self.origin[rows]

    def learned_from(self, rows: Ints) -> Self:
        """With the vocabulary of these training rows."""
        if self.texts is None or np.array_equal(self.positions[rows], self.texts.learned_from):
            return self
        return self.with_texts(self.texts.fitted(self.positions[rows]))

    def with_texts(self, texts: Texts) -> Self:
        others = [feature for feature in self.features if not isinstance(feature, Word)]
        features = [*others, *texts.features]
        texts.require_room(len(self.y), len(features))
        return replace(self, features=features, texts=texts)

    def in_detail(self) -> Self:
        """With larger pictures, or whole spectrograms."""
        if self.media is None or (media := self.media.in_detail()) is self.media:
            return self
        whole = self.whole_columns
        X = media.beside(self.before_words[:, : len(whole)], self.positions)
        detailed = replace(self, features=[*whole, *media.features], before_words=X, media=media)
        return detailed.with_texts(self.texts) if self.texts else detailed

    def recast(self, X: Floats, source: "Problem") -> Floats:
        """Rows of another vocabulary's problem, in this one's columns. Words that it lacks count as absent."""
        if self.texts is source.texts and self.media is source.media:
            return X
        places = {feature: place for place, feature in enumerate(source.features)}
        columns = np.array([places.get(feature, -1) for feature in self.features])
        return np.where(columns >= 0, X[:, columns], 0)

    def read(self, table: Table) -> tuple[Floats, list[Message]]:
        """A new table's raw features, and notes on its texts and files."""
        X, rows, notes = matrix(table, self.whole_columns), np.arange(len(table)), list[Message]()
        if self.media:
            media = self.media.of(table)
            X, notes = media.beside(X, rows), media.unreadable(np.ones(len(table), bool))
        if self.texts:
            X = self.texts.of(table).beside(X, rows)
            for name, span in word_columns(self.features).items():
                notes += wordless(name, int((~X[:, span[0] : span[-1] + 1].any(axis=1)).sum()))
        return X, notes

    @property
    def whole_columns(self) -> list[Feature]:
        return [feature for feature in self.features if not isinstance(feature, Part)]

    @property
    def inputs(self) -> list[str]:
        """The table's columns that the features come from."""
        files, texts = [self.media.column.name] if self.media else [], self.texts.corpora if self.texts else ()
        return [*(feature.name for feature in self.whole_columns), *files, *texts]

    @property
    def n_classes(self) -> int:
        return len(self.classes)

    @cached_property
    def has_gaps(self) -> Mask:
        """By feature."""
        found = np.isnan(self.before_words.sum(axis=0))
        return np.pad(found, (0, len(self.features) - len(found)))

    @property
    def may_have_gaps(self) -> bool:
        """Words have none."""
        return self.before_words.shape[1] > 0

    @cached_property
    def labels(self) -> list[str]:
        return [str(value) for value in self.classes]
