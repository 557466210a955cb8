"""What the text in a column means: numbers, dates, labels or gaps."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple
from unicodedata import normalize

import pyarrow as pa
import pyarrow.compute as pc

from workbench.data.column import MEDIA, Kind
from workbench.data.readers import missing, numbers
from workbench.data.readers.arrays import glimpse, matches, n_filled
from workbench.data.readers.dates import is_date, to_dates
from workbench.data.readers.names import GUARDED_FORMULA

SHARE_READABLE = 0.8


class Strays(NamedTuple):
    """Cells that did not fit their column, and the first of them."""

    n: int
    row: int
    text: str


@dataclass
class Meaning:
    values: pa.ChunkedArray
    markers: list[str] = field(default_factory=list)
    strays: Strays | None = None
    had_signs: bool = False
    date_order: str | None = None
    ambiguous_date: str | None = None
    kept_na: bool = False
    lookalikes: Sequence[str] = ()


@dataclass(frozen=True)
class Conventions:
    decimal: str = "."
    date_order: str = "auto"
    markers: Sequence[str] | None = None
    """None for the usual ones."""
    only_these_markers: bool = False
    """Otherwise the usual markers still count among numbers and dates, where they cannot be labels."""
    usual_order: str = "auto"
    """For dates that can be read in two ways."""


def interpret(text: pa.ChunkedArray, conventions: Conventions, kind: Kind | None = None) -> Meaning:
    """`text` is trimmed, and null where blank."""
    if kind in (Kind.TEXT, Kind.ID, *MEDIA):
        return _as_labels(text, conventions)
    given = conventions.markers or []
    filled, found = missing.without(text, given if conventions.only_these_markers else [*given, *missing.AMONG_NUMBERS])
    sample, meaning = glimpse(filled), None
    if kind is Kind.NUMBER or (kind is not Kind.DATE and mostly(numbers.is_number, sample)):
        meaning = _as_numbers(filled, conventions, kind)
    elif kind is Kind.DATE or (kind is None and mostly(is_date, sample)):
        meaning = _as_dates(filled, conventions, kind)
    if meaning is None:
        return _as_labels(text, conventions)
    meaning.markers = list(dict.fromkeys(found + meaning.markers))
    return meaning


def mostly(test: Callable[[str], bool], sample: Sequence[str]) -> bool:
    return bool(sample) and 2 * sum(map(test, sample)) >= len(sample)


def _as_numbers(text: pa.ChunkedArray, conventions: Conventions, kind: Kind | None) -> Meaning | None:
    if kind is not Kind.NUMBER and pc.any(matches(text, numbers.CODE)).as_py():
        return None
    plain = numbers.plain_numbers(text, conventions.decimal)
    values = numbers.to_numbers(text, conventions.decimal) if plain is None else plain
    strays = _strays(text, values)
    if strays and kind is not Kind.NUMBER and (kind or not _are_few(strays, values)):
        return None
    had_signs = plain is None and bool(pc.any(matches(text, numbers.SIGNS)).as_py())
    return Meaning(*missing.without(values, conventions.markers or [], conventions.decimal), strays, had_signs)


def _as_dates(text: pa.ChunkedArray, conventions: Conventions, kind: Kind | None) -> Meaning | None:
    values, order = to_dates(text, conventions.date_order, declared=kind is Kind.DATE)
    if values is None and conventions.usual_order != "auto":
        values, order = to_dates(text, conventions.usual_order, declared=kind is Kind.DATE)
    if values is None:
        return Meaning(text, ambiguous_date=text.drop_null()[0].as_py())
    strays = _strays(text, values)
    if strays and kind is None and not _are_few(strays, values):
        return None
    return Meaning(values, strays=strays, date_order=order)


def _as_labels(text: pa.ChunkedArray, conventions: Conventions) -> Meaning:
    if pc.any(pc.starts_with(text, "'")).as_py():
        text = pc.replace_substring_regex(text, GUARDED_FORMULA, r"\1")
    if conventions.markers is not None:
        return Meaning(*missing.without(text, conventions.markers))
    labels, found = missing.without(text, missing.MARKERS)
    if "NA" in found and _are_country_codes(labels):
        return Meaning(*missing.without(text, [marker for marker in found if marker != "NA"]), kept_na=True)
    return Meaning(labels, found, lookalikes=_lookalikes(labels))


def _lookalikes(labels: pa.ChunkedArray) -> list[str]:
    """Two labels that are probably one, typed differently. Merging them is the user's decision."""
    levels, seen = pc.unique(labels[:20_000]).drop_null(), dict[str, str]()
    for level in levels.to_pylist() if len(levels) <= 100 else []:
        key = normalize("NFKC", level).casefold().rstrip(".")
        if len(key) > 1 and seen.setdefault(key, level) != level:
            return [seen[key], level]
    return []


def _are_country_codes(labels: pa.ChunkedArray) -> bool:
    return bool(pc.all(matches(labels, "^[A-Z]{2}$")).as_py()) and len(pc.unique(labels).drop_null()) > 1


def _strays(text: pa.ChunkedArray, values: pa.ChunkedArray) -> Strays | None:
    if values.null_count == text.null_count:
        return None
    row = pc.index(pc.and_(text.is_valid(), values.is_null()), True).as_py()
    return Strays(values.null_count - text.null_count, row + 1, text[row].as_py())


def _are_few(strays: Strays, values: pa.ChunkedArray) -> bool:
    n_read = n_filled(values)
    return n_read >= SHARE_READABLE * (n_read + strays.n) or strays.n == 1 < n_read
