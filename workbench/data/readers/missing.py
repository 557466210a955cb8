"""The spellings of a missing value."""

from collections.abc import Sequence

import pyarrow as pa
import pyarrow.compute as pc

from workbench.data.readers.arrays import NO_TEXT, blockwise, is_numeric, is_text, texts, trimmed
from workbench.data.readers.numbers import to_numbers

MARKERS = ["NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null", r"\N", "?"]
_WORDS = ["na", "n.a.", "n/a", "nan", "nat", "none", "nil", "null", "missing", "unknown", "n.d."]
_ERRORS = ["#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"]
_SPELLINGS = [spell(word) for word in _WORDS for spell in (str.lower, str.upper, str.title)]
AMONG_NUMBERS = list(
    dict.fromkeys([*MARKERS, *_SPELLINGS, *_ERRORS, "NaT", "-", "--", "–", "—", ".", "..", "...", "…"])
)
"""These mark a gap among numbers or dates, but may be labels elsewhere."""
_GAPS = frozenset(["", *AMONG_NUMBERS])


def is_missing(cell: str) -> bool:
    return cell in _GAPS


def without(column: pa.ChunkedArray, markers: Sequence[str], decimal: str = ".") -> tuple[pa.ChunkedArray, list[str]]:
    """The column with nulls for its markers, and the markers that it held. Among numbers, 9999 is also 9999.0."""
    if not markers:
        return column, []
    values = trimmed(texts(markers))
    if pa.types.is_dictionary(column.type):
        labels, found = without(column.cast(column.type.value_type), markers)
        levels = pc.unique(pa.chunked_array([chunk.dictionary for chunk in column.chunks], labels.type))
        levels = without(pa.chunked_array([levels]), markers)[0].drop_null().combine_chunks()
        return categories(labels, levels, column.type.ordered), found
    if is_numeric(column):
        values = pc.coalesce(*(to_numbers(values, mark).cast(pa.float64(), safe=False) for mark in (decimal, ".")))
        compared = column.cast(pa.float64(), safe=False)
    elif is_text(column):
        compared = column
    else:
        return column, []
    places = blockwise(lambda block: pc.index_in(block, values.combine_chunks(), skip_nulls=True), compared)
    if places.null_count == len(places):
        return column, []
    found = [markers[place] for place in sorted(pc.unique(places).drop_null().to_pylist())]
    return pc.if_else(places.is_null(), column, NO_TEXT.cast(column.type)), found


def categories(labels: pa.ChunkedArray, levels: pa.Array, ordered: bool = False) -> pa.ChunkedArray:
    codes = pc.index_in(labels, levels).combine_chunks()
    return pa.chunked_array([pa.DictionaryArray.from_arrays(codes, levels, ordered=ordered)])
