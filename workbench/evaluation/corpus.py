"""A column of text as a sparse matrix of word counts."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple
from unicodedata import normalize
from weakref import WeakKeyDictionary

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from workbench.algorithms.parallel import each, runs
from workbench.core.arrays import Ints
from workbench.core.cancel import checkpoint
from workbench.core.errors import require_memory
from workbench.core.messages import msg
from workbench.data.column import HAN, Column

BLOCK_BYTES = 60_000
_CHINESE = re.compile(f"[{HAN}]{{1,1000}}")
_BETWEEN_WORDS = r"(?:&(?:lt|gt|amp|quot|nbsp);|[^\pL\pM\pN])+"
_PIECE = re.compile(r"(?s).{1,20000}\w{0,100}")


class Corpus(NamedTuple):
    """Splitting learns nothing from other rows, so one corpus serves every fold."""

    words: pa.Array
    counts: sparse.csr_array
    """(rows, words)."""


_known = WeakKeyDictionary[Column, Corpus]()


def corpus_of(column: Column) -> Corpus:
    """A word is two or more letters or digits, in lower case, or whatever jieba cuts from Chinese.

    >>> import pandas as pd
    >>> corpus_of(Column("text", pd.Series(["A naïve CAT's 猫喜欢机器学习!"]))).words.to_pylist()
    ['naïve', 'cat', '猫', '喜欢', '机器', '学习']
    """
    if column not in _known:
        _known[column] = _counted(pa.chunked_array(pa.array(column.texts, pa.large_string(), from_pandas=True)))
    return _known[column]


def _counted(texts: pa.ChunkedArray) -> Corpus:
    sizes = pc.binary_length(texts).fill_null(0).to_numpy()
    require_memory(6 * int(sizes.sum()), msg("Use fewer documents."))
    places, parts = defaultdict[str, int](count().__next__), []
    # Each block compiles the patterns anew, so short texts go in larger ones. A long text still begins its own.
    blocks = runs(np.where(sizes > BLOCK_BYTES, sizes, sizes // 3 + 3), BLOCK_BYTES)
    for words, counts in each(lambda rows: _block(texts[rows], sizes[rows]), blocks):
        checkpoint()
        columns = np.fromiter(map(places.__getitem__, words.to_numpy(zero_copy_only=False)), np.int32, len(words))
        parts.append((counts.data, columns[counts.indices], counts.indptr))
    matrices = [sparse.csr_array(part, shape=(len(part[2]) - 1, len(places))) for part in parts]
    return Corpus(pa.array(places, pa.large_string()), sparse.vstack(matrices or [sparse.csr_array((0, 0))], "csr"))


def _block(texts: pa.ChunkedArray, sizes: Ints) -> Corpus:
    rows, found = [], []
    for owners, pieces in _pieces(texts.combine_chunks().fill_null(""), sizes):
        checkpoint()
        places, words = split_words(pieces)
        rows.append(owners[places])
        found.append(words)
    coded = pa.concat_arrays(found).dictionary_encode()
    cells = np.concatenate(rows).astype(np.int32), coded.indices.to_numpy()
    shape = len(texts), len(coded.dictionary)
    return Corpus(coded.dictionary, sparse.csr_array((np.ones(len(coded), np.float32), cells), shape))


def _pieces(texts: pa.Array, sizes: Ints) -> Iterator[tuple[Ints, pa.Array]]:
    """Rows and their texts. A long one goes in pieces, so that even a book can be cancelled."""
    is_long = int(sizes[0] > BLOCK_BYTES)
    for piece in _PIECE.finditer(texts[0].as_py() if is_long else ""):
        yield np.zeros(1, int), pa.array([piece[0]], pa.large_string())
    yield np.arange(is_long, len(texts)), texts[is_long:]


def split_words(texts: pa.Array) -> tuple[Ints, pa.Array]:
    """Every word, and the place of the text that it is from."""
    if (is_foreign := pc.invert(pc.string_is_ascii(texts))).true_count:
        spaced = pa.array(map(_spaced, texts.filter(is_foreign).to_pylist()), pa.large_string())
        texts = pc.replace_with_mask(texts, is_foreign, spaced)
    chunks = pc.ascii_split_whitespace(pc.utf8_lower(texts))
    coded = chunks.flatten().dictionary_encode()
    words = _words_in(coded.dictionary).take(coded.indices)
    return pc.list_parent_indices(chunks).take(pc.list_parent_indices(words)).to_numpy(), words.flatten()


def _words_in(chunks: pa.Array) -> pa.ListArray:
    """Patterns are slow, so they see each different run between spaces only once."""
    parts = pc.split_pattern_regex(chunks, _BETWEEN_WORDS)
    is_word = pc.match_substring_regex(pieces := parts.flatten(), f"..|[{HAN}]")
    bounds = np.append(0, np.cumsum(is_word.to_numpy(zero_copy_only=False)))[parts.offsets.to_numpy()]
    return pa.ListArray.from_arrays(bounds, pieces.filter(is_word))


def _spaced(text: str) -> str:
    return _CHINESE.sub(_cut, normalize("NFKC", text))


def _cut(run: re.Match[str]) -> str:
    if len(run[0]) == 1:  # often a stray, in text that was once misread
        return f" {run[0]} "
    import rjieba  # loads its dictionary, holding the interpreter lock for a fifth of a second

    return f" {' '.join(rjieba.cut(run[0]))} "
