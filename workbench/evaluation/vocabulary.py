"""The words that a model knows, and their weights. Both are learned from the rows given, and from no others."""

from collections.abc import Collection
from typing import NamedTuple, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from workbench.algorithms.parallel import each, runs
from workbench.core.arrays import Floats, Ints, Mask
from workbench.core.cancel import checkpoint
from workbench.evaluation.corpus import Corpus

ENTRIES_PER_BLOCK = 200_000


class Vocabulary(NamedTuple):
    words: list[str]
    """Those in the most rows come first, and ties are in alphabetical order."""
    idf: Floats | None
    """None for plain counts."""

    @classmethod
    def fitted(
        cls, corpus: Corpus, rows: Ints, weighting: str, most: int, min_df: int = 1, banned: Mask | None = None
    ) -> Self:
        frequencies = np.zeros(len(corpus.words), np.int64)
        for part in _blocks(corpus, rows):
            checkpoint()
            frequencies += np.bincount(corpus.counts[rows[part]].indices, minlength=len(frequencies))
        if banned is not None:
            frequencies[banned] = 0
        least = np.partition(frequencies, -most)[-most] if most < len(frequencies) else 0
        places = np.flatnonzero(frequencies >= max(min_df, least))
        ranked = pa.table({"rows": frequencies[places], "word": corpus.words.take(places)})
        ranked = ranked.sort_by([("rows", "descending"), ("word", "ascending")])[:most]
        idf = 1 + np.log((1 + len(rows)) / (1 + ranked["rows"].to_numpy())) if weighting == "tf-idf" else None
        return cls(ranked["word"].to_pylist(), idf)

    def matrix(self, corpus: Corpus, rows: Ints) -> sparse.csr_array:
        """(rows, words). With TF-IDF each row has length 1, as in scikit-learn."""
        places = pc.index_in(corpus.words, pa.array(self.words, pa.large_string())).fill_null(-1).to_numpy()

        def weighed(part: slice) -> sparse.csr_array:
            counts = corpus.counts[rows[part]]
            columns = places[counts.indices]
            known = columns >= 0
            starts = np.append(0, np.cumsum(known)).astype(np.int32)[counts.indptr]
            entries = counts.data[known].astype(float), columns[known], starts
            found = sparse.csr_array(entries, (counts.shape[0], len(self.words)))
            if self.idf is not None:
                found.data *= self.idf[found.indices]
                found.data /= np.repeat(np.sqrt(found.power(2).sum(axis=1)), np.diff(starts))
            return found

        return sparse.vstack(each(weighed, _blocks(corpus, rows) or [slice(0)]), "csr")


def among(corpus: Corpus, words: Collection[str], numbers: bool) -> Mask:
    """Which of the corpus's words are among these, or are `numbers`."""
    found = pc.is_in(corpus.words, pa.array(words, pa.large_string()))
    return (pc.or_(found, pc.utf8_is_digit(corpus.words)) if numbers else found).to_numpy(zero_copy_only=False)


def _blocks(corpus: Corpus, rows: Ints) -> list[slice]:
    return runs(np.diff(corpus.counts.indptr)[rows] + 1, ENTRIES_PER_BLOCK)
