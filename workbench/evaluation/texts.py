"""Columns of text as features, one for each word."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from workbench.algorithms.blockwise import row_blocks
from workbench.algorithms.parallel import each
from workbench.core.arrays import Floats, Ints
from workbench.core.errors import require_memory
from workbench.core.messages import Message, counted, msg
from workbench.data.column import Column
from workbench.data.table import Table
from workbench.evaluation.corpus import Corpus, corpus_of
from workbench.evaluation.features import COPIES, Word, require_columns
from workbench.evaluation.vocabulary import Vocabulary


@dataclass(frozen=True, eq=False)
class Texts:
    corpora: Mapping[str, Corpus]
    """By column."""
    weighting: str
    max_words: int
    vocabularies: Mapping[str, Vocabulary] = field(default_factory=dict)
    learned_from: Ints | tuple[()] = ()
    """The table's rows that gave the vocabularies."""
    columns: Mapping[str, Column] = field(default_factory=dict)
    """The texts as they are written, to make variants of."""

    def fitted(self, rows: Ints) -> Self:
        found = {
            name: Vocabulary.fitted(one, rows, self.weighting, self.max_words) for name, one in self.corpora.items()
        }
        return replace(self, vocabularies=found, learned_from=rows)

    def of(self, table: Table) -> Self:
        """The same vocabularies, on another table's texts."""
        require_columns(table, self.corpora)
        return replace(self, corpora={name: corpus_of(table.columns[name]) for name in self.corpora})

    @property
    def features(self) -> list[Word]:
        return [Word.of(name, word, one.idf is None) for name, one in self.vocabularies.items() for word in one.words]

    def require_room(self, n_rows: int, width: int) -> None:
        require_memory(COPIES * 8 * n_rows * width, msg("Lower the vocabulary limit (max_words), or use fewer rows."))

    def beside(self, others: Floats, rows: Ints) -> Floats:
        """The other features of these rows, and then their words."""
        widths = [others.shape[1], *(len(one.words) for one in self.vocabularies.values())]
        self.require_room(len(rows), sum(widths))
        X = np.zeros((len(rows), sum(widths)))
        matrices = [one.matrix(self.corpora[name], rows) for name, one in self.vocabularies.items()]

        def fill(part: slice) -> None:
            X[part, : widths[0]] = others[part]
            for start, matrix in zip(np.cumsum(widths), matrices, strict=False):
                bounds = matrix.indptr[part.start : part.stop + 1]
                owners, cells = np.arange(part.start, part.stop).repeat(np.diff(bounds)), slice(bounds[0], bounds[-1])
                X[owners, start + matrix.indices[cells]] = matrix.data[cells]

        each(fill, row_blocks(len(X), X.shape[1] // 4 + 1))
        return X


def wordless(name: str, n: int) -> Sequence[Message]:
    note = counted(
        "“{name}” has no word that the model knows in {n} row.",
        "“{name}” has no word that the model knows in {n} rows.",
        n,
        name=name,
    )
    return [note] if n else []
