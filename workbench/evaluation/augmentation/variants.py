"""The variants of some rows of a problem. They are made from those rows, and from no others."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from workbench.algorithms.parallel import blocks, each
from workbench.core.arrays import Floats, Ints
from workbench.core.caching import cached_property
from workbench.core.cancel import checkpoint
from workbench.core.errors import InputError, require_memory
from workbench.core.messages import msg
from workbench.data.table import Table
from workbench.evaluation.augmentation.numbers import Numbers
from workbench.evaluation.augmentation.pictures import varied_picture
from workbench.evaluation.augmentation.settings import KINDS, Augmentation
from workbench.evaluation.augmentation.texts import Words, thesaurus_of, varied_text
from workbench.evaluation.features import COPIES
from workbench.evaluation.media import Media, remembered
from workbench.evaluation.problem import Problem


class Variants(ABC):
    def __init__(self, problem: Problem, rows: Ints, settings: Augmentation, seed: int) -> None:
        self.source, self.rows, self.settings, self.seed = problem, rows, settings, seed

    @property
    def problem(self) -> Problem:
        """With whatever the features learn from the variants."""
        return self.source

    def examples(self) -> tuple[Floats, Floats | Ints]:
        """Raw features and targets: the rows, then a first variant of each, then a second, and so on."""
        problem, n = self.problem, 1 + self.settings.copies
        require_memory(COPIES * 8 * n * len(self.rows) * len(problem.features), msg("Make fewer variants (copies)."))
        X, y = np.empty((n, len(self.rows), len(problem.features))), np.tile(problem.y[self.rows], (n, 1))
        originals = problem.take(self.rows)
        for block in X:
            checkpoint()
            block[:] = originals
        self._vary(X[1:], y[1:])
        return X.reshape(y.size, -1), y.ravel()

    @abstractmethod
    def _vary(self, X: Floats, y: Floats | Ints) -> None:
        """Change (copies, rows, features) and (copies, rows), which start as the originals."""

    def _random(self, row: int, copy: int) -> np.random.Generator:
        """A row has the same variants in the gallery, in every fold and in an export."""
        return np.random.default_rng([self.seed, self.source.positions[row], copy])


class NumberVariants(Variants):
    @cached_property
    def numbers(self) -> Numbers:
        return Numbers(self.source, self.rows, self.seed)

    def _vary(self, X: Floats, y: Floats | Ints) -> None:
        for copy in range(len(X)):
            checkpoint()
            X[copy][:, self.numbers.columns], y[copy] = self.numbers.varied(self.settings, copy)


class MediaVariants(Variants):
    @property
    def media(self) -> Media:
        assert self.source.media
        return self.source.media

    def path(self, row: int) -> str:
        return self._paths[self.source.positions[row]]

    @cached_property
    def _paths(self) -> list[str]:
        return self.media.column.series.tolist()

    def variant(self, item: Any, row: int, copy: int) -> Any:
        """Of that row's picture or sound."""
        if self.settings.kind == "image":
            return varied_picture(item, self.settings, self._random(row, copy))
        from workbench.evaluation.augmentation.sounds import varied_sound  # slow to import

        return varied_sound(item, self.settings, self._random(row, copy))

    def _vary(self, X: Floats, y: Floats | Ints) -> None:
        problem, media = self.source, self.media
        start = len(problem.whole_columns)
        made = remembered(media.column, "variants", dict[Any, dict[int, Floats]])
        if (key := (media.encoding, self.settings, self.seed)) not in made:
            made.clear()
        by_position = made.setdefault(key, {})

        def fill(part: slice) -> None:
            for place, row in enumerate(self.rows[part], part.start):
                if (position := problem.positions[row]) not in by_position:
                    item, features = media.open(self.path(row)), []
                    for copy in range(len(X)):
                        checkpoint()
                        features.append(media.encode(self.variant(item, row, copy)))
                    by_position[position] = np.array(features, np.float32)
                X[:, place, start : start + by_position[position].shape[1]] = by_position[position]

        each(fill, blocks(len(self.rows), 1, 20))


class TextVariants(Variants):
    def variants(self, name: str, row: int) -> list[str]:
        """Of that row's text in a column."""
        texts, thesaurus, found = self.texts[name], thesaurus_of(self.settings.thesaurus), []
        words = Words.of(texts[row])
        for copy in range(self.settings.copies):
            checkpoint()
            random, partner = self._random(row, copy), None
            choice = random.random()
            if self.settings.splice and self.source.n_classes:
                fellows = self._by_class[self.source.y[row]]
                partner = Words.of(texts[fellows[int(choice * len(fellows))]])
            found.append(varied_text(words, partner, self.settings, thesaurus, random))
        return found

    @cached_property
    def problem(self) -> Problem:
        """A synonym teaches nothing unless the vocabulary has it."""
        texts = self.source.texts
        assert texts
        vocabularies = texts.of(self.table).fitted(np.arange(len(self.table))).vocabularies
        return self.source.with_texts(replace(texts, vocabularies=vocabularies, learned_from=()))

    def _vary(self, X: Floats, y: Floats | Ints) -> None:
        assert self.problem.texts
        texts, n = self.problem.texts.of(self.table), len(self.rows)
        width = X.shape[2] - len(texts.features)
        for copy, block in enumerate(X, 1):
            block[:] = texts.beside(block[:, :width], np.arange(copy * n, (copy + 1) * n))

    @cached_property
    def texts(self) -> dict[str, list[str]]:
        assert self.source.texts
        return {
            name: column.texts.fillna("").iloc[self.source.positions].tolist()
            for name, column in self.source.texts.columns.items()
        }

    @cached_property
    def _by_class(self) -> list[Ints]:
        return [self.rows[self.source.y[self.rows] == code] for code in range(self.source.n_classes)]

    @cached_property
    def table(self) -> Table:
        """The texts of `examples`."""
        columns = {}
        for name, texts in self.texts.items():
            by_row = [[texts[row], *self.variants(name, row)] for row in self.rows]
            columns[name] = [one[copy] for copy in range(1 + self.settings.copies) for one in by_row]
        return Table(pd.DataFrame(columns))


def suited(settings: Augmentation, problem: Problem) -> Augmentation:
    """With the kind of thing to vary filled in."""
    found = [problem.media.column.kind.value] if problem.media else []
    found += ["text"] * bool(problem.texts) + ["table"] * bool(problem.whole_columns)
    if settings.kind not in ("auto", *found):
        raise InputError(
            msg("{kind}: the features include none. Choose another kind to vary.", kind=KINDS[settings.kind]), "kind"
        )
    return settings.filled(kind=found[0]) if settings.kind == "auto" else settings


def variants_of(problem: Problem, rows: Ints, settings: Augmentation, seed: int) -> Variants:
    settings = suited(settings, problem)
    kinds: dict[str, Callable[..., Variants]] = {"table": NumberVariants, "text": TextVariants}
    return kinds.get(settings.kind, MediaVariants)(problem, rows, settings, seed)
