"""A column of text as sequences: one feature for each place, which holds the code of the token there."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from workbench.algorithms.blockwise import filled
from workbench.algorithms.deep.designs import FIRST_TOKEN, PADDING, UNKNOWN
from workbench.algorithms.parallel import each, runs
from workbench.core.arrays import Floats, Ints
from workbench.core.cancel import checkpoint
from workbench.core.errors import require_memory
from workbench.core.messages import msg
from workbench.data.column import HAN, Column
from workbench.data.table import Table
from workbench.evaluation.corpus import BLOCK_BYTES, Corpus, split_words
from workbench.evaluation.features import COPIES, Word, require_columns
from workbench.evaluation.texts import Texts
from workbench.evaluation.vocabulary import Vocabulary

MOST_CHARACTERS = 30_000
"""Of a text. They hold more tokens than a network reads."""
SHORTEST, USUAL_LONGEST = 8, 256
LARGEST_ALPHABET = 50


class Sequences(NamedTuple):
    tokens: pa.Array
    codes: Ints
    """Places in `tokens`, row after row."""
    bounds: Ints

    @classmethod
    def of(cls, column: Column, unit: str) -> Self:
        texts = pa.chunked_array(pa.array(column.texts, pa.large_string(), from_pandas=True))
        sizes = np.minimum(pc.binary_length(texts).fill_null(0).to_numpy(), MOST_CHARACTERS)
        require_memory(12 * int(sizes.sum()), msg("Use fewer documents."))
        parts = runs(sizes + 8, BLOCK_BYTES)
        places, codes, lengths = dict[str, int](), [np.empty(0, np.int32)], [np.zeros(1, int)]
        for part, (rows, coded) in zip(parts, each(lambda part: _split(texts[part], unit), parts), strict=True):
            checkpoint()
            known = np.array([places.setdefault(one, len(places)) for one in coded.dictionary.to_pylist()], np.int32)
            codes.append(known[coded.indices.to_numpy()])
            lengths.append(np.bincount(rows, minlength=part.stop - part.start))
        return cls(pa.array(places, pa.large_string()), np.concatenate(codes), np.concatenate(lengths).cumsum())

    @property
    def lengths(self) -> Ints:
        return np.diff(self.bounds)

    def row(self, position: int) -> list[str]:
        return self.tokens.take(self.codes[self.bounds[position] : self.bounds[position + 1]]).to_pylist()

    def counted(self) -> Corpus:
        def block(part: slice) -> sparse.csr_array:
            bounds = self.bounds[part.start : part.stop + 1]
            codes, shape = self.codes[bounds[0] : bounds[-1]].copy(), (len(bounds) - 1, len(self.tokens))
            counts = sparse.csr_array((np.ones(len(codes), np.float32), codes, bounds - bounds[0]), shape)
            counts.sum_duplicates()
            return counts

        blocks = each(block, runs(self.lengths + 1, BLOCK_BYTES))
        return Corpus(self.tokens, sparse.vstack(blocks or [sparse.csr_array((0, 0))], "csr"))


@dataclass(frozen=True, eq=False, kw_only=True)
class Tokens(Texts):
    name: str
    unit: str
    """Words, characters or symbols."""
    sequences: Sequences
    max_length: int | None
    length: int = 0
    """How many tokens of each row are read."""

    @classmethod
    def cut_from(cls, column: Column, unit: str, max_words: int, max_length: int | None) -> Self:
        name, found = column.name, Sequences.of(column, unit)
        shared = Texts({name: found.counted()}, "counts", max_words, columns={name: column})
        return cls(**vars(shared), name=name, unit=unit, sequences=found, max_length=max_length)

    @property
    def known(self) -> list[str]:
        return self.vocabularies[self.name].words

    def fitted(self, rows: Ints) -> Self:
        """A token of only one row counts as unknown, so that the network learns what to make of unknown ones."""
        vocabulary = Vocabulary.fitted(self.corpora[self.name], rows, "counts", self.max_words, min_df=2)
        length = self.max_length or usual_length(self.sequences.lengths[rows])
        return replace(self, vocabularies={self.name: vocabulary}, learned_from=rows, length=length)

    def of(self, table: Table) -> Self:
        require_columns(table, [self.name])
        found = Sequences.of(table.columns[self.name], self.unit)
        return replace(self, corpora={self.name: found.counted()}, sequences=found)

    @property
    def features(self) -> list[Word]:
        return [Word.of(self.name, str(place + 1), True) for place in range(self.length)]

    def require_room(self, n_rows: int, width: int) -> None:
        require_memory(COPIES * 8 * n_rows * width, msg("Lower max_length, or use fewer rows."))

    def beside(self, others: Floats, rows: Ints) -> Floats:
        tokens, codes, bounds = self.sequences
        self.require_room(len(rows), self.length)
        known = pc.index_in(tokens, pa.array(self.known, pa.large_string())).fill_null(UNKNOWN - FIRST_TOKEN).to_numpy()

        def some(part: slice) -> Floats:
            places = bounds[rows[part], None] + np.arange(self.length)
            is_there, found = places < bounds[rows[part] + 1, None], np.full(places.shape, PADDING)
            found[is_there] = FIRST_TOKEN + known[codes[places[is_there]]]
            return np.hstack([others[part], found])

        return filled(some, (len(rows), others.shape[1] + self.length))


def usual_length(lengths: Ints) -> int:
    """Enough for nearly every row. It is a power of two, so that most folds can share one compiled network."""
    return int(min(2 ** np.ceil(np.log2(max(np.quantile(lengths, 0.98), SHORTEST))), USUAL_LONGEST))


def likely_unit(column: Column) -> str:
    """
    >>> import pandas as pd
    >>> [likely_unit(Column("x", pd.Series([text]))) for text in ("GATTACA", "a b + a", "我喜欢猫")]
    ['characters', 'symbols', 'words']
    """
    texts = column.texts.iloc[:: len(column.series) // 200 + 1].dropna().str[:500]
    if texts.str.contains(f"[{HAN}]").any():
        return "words"
    pieces = " ".join(texts).split()
    if len(pieces) < 1.5 * len(texts):
        return "characters"
    return "symbols" if len(set(pieces)) <= LARGEST_ALPHABET else "words"


def _split(texts: pa.ChunkedArray, unit: str) -> tuple[Ints, pa.DictionaryArray]:
    """Every token in order, and the place of the text that it is from."""
    texts = pc.utf8_slice_codeunits(texts.combine_chunks().fill_null(""), 0, MOST_CHARACTERS)
    if unit == "words":
        rows, tokens = split_words(texts)
        return rows, tokens.dictionary_encode()
    split = str.split if unit == "symbols" else list
    lists = pa.array([split(text) for text in texts.to_pylist()], pa.list_(pa.large_string()))
    return pc.list_parent_indices(lists).to_numpy(), lists.flatten().dictionary_encode()
