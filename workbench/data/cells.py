"""What the text in a column means: numbers, dates, labels or gaps."""

import re
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from workbench.core.messages import Message, counted, msg

MISSING = ["", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "?"]
MISSING_NUMBER = [*MISSING, "na", "None", "none", "-", "--", "–", "—", ".", "..", "#DIV/0!", "#VALUE!"]
"""These also mark a gap among numbers, but may be labels elsewhere."""
_DECORATION = "[$€£¥￥% \u00a0\u202f'’]"
_ISO_DATE = r"^\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d+)?)?)?$"
_SHARE_OF_NUMBERS = 0.8


class NumberFormat(NamedTuple):
    decimal: str
    thousands: str

    @property
    def pattern(self) -> str:
        whole = rf"(0|[1-9]\d*|[1-9]\d{{0,2}}([{self.thousands} {chr(0xA0)}{chr(0x202F)}'’]\d{{3}})+)"
        digits = rf"({whole}([{self.decimal}]\d*)?|[{self.decimal}]\d+)([eE][-+]?\d+)?"
        space = "[ \u00a0\u202f]?"
        return rf"^[-+−]?(([$€£¥￥]{space})?-?{digits}({space}[%$€£])?|[iI]nf(inity)?)$"


POINT, COMMA = NumberFormat(".", ","), NumberFormat(",", ".")
_IS_POINT, _IS_COMMA = re.compile(POINT.pattern).match, re.compile(COMMA.pattern).match
is_plain_number = re.compile(r"-?(0|[1-9]\d{0,14})(\.\d+)?([eE][-+]?\d+)?$", re.ASCII).match


def is_number(cell: str) -> bool:
    return bool(_IS_POINT(cell) or _IS_COMMA(cell))


def is_missing(cell: str) -> bool:
    return cell in MISSING_NUMBER


def number_format(cells: Iterable[str], delimiter: str) -> tuple[NumberFormat, list[Message]]:
    """One format for the whole file, from the cells that can be read in only one way."""
    lead, doubtful = 0, ""
    for cell in cells:
        if "," in cell or "." in cell:
            as_point, as_comma = bool(_IS_POINT(cell)), bool(_IS_COMMA(cell))
            lead += as_comma - as_point
            doubtful = cell if as_point and as_comma else doubtful
    if lead or not doubtful:
        return COMMA if lead > 0 else POINT, []
    guess = COMMA if delimiter == ";" and "," in doubtful else POINT
    if delimiter == "," and "." in doubtful:
        return guess, []
    note = msg("Numbers such as {cell} were read with “{mark}” as the decimal mark.", cell=doubtful, mark=guess.decimal)
    return guess, [note]


def interpret(name: str, text: pa.ChunkedArray, style: NumberFormat) -> tuple[pa.ChunkedArray, list[Message]]:
    """Give a column of trimmed text its type."""
    filled = _without(text, MISSING_NUMBER)
    readable = pc.match_substring_regex(filled, style.pattern)
    n_filled, n_numbers = len(filled) - filled.null_count, pc.sum(readable).as_py() or 0
    n_strays = n_filled - n_numbers
    mostly_numbers = n_numbers >= _SHARE_OF_NUMBERS * n_filled or (n_strays == 1 and n_numbers > 1)
    if n_numbers and mostly_numbers and not _holds_codes(filled):
        numbers = _numbers(pc.if_else(readable, filled, None), style)
        return numbers, [_stray_note(name, text, readable, n_strays)] if n_strays else []
    if n_filled and pc.all(pc.match_substring_regex(filled, _ISO_DATE)).as_py():
        with suppress(pa.ArrowInvalid):
            return filled.cast(pa.timestamp("us")), []
    markers = [marker for marker in MISSING if marker != "NA" or not _holds_country_codes(text)]
    used = pc.unique(text.filter(pc.is_in(text, pa.array(markers[1:])))).to_pylist()
    note = msg("In “{name}”, {markers} was read as missing.", name=name, markers=used)
    return _without(text, markers), [note] if used else []


def _without(text: pa.ChunkedArray, markers: list[str]) -> pa.ChunkedArray:
    return pc.if_else(pc.is_in(text, pa.array(markers)), None, text)


def _holds_codes(text: pa.ChunkedArray) -> bool:
    """Leading zeros and very long runs of digits would be lost in a number."""
    return bool(pc.any(pc.match_substring_regex(text, r"^(0\d+|\d{19,})$")).as_py())


def _holds_country_codes(text: pa.ChunkedArray) -> bool:
    return bool(pc.all(pc.match_substring_regex(text, "^([A-Z]{2})?$")).as_py()) and len(pc.unique(text)) > 2


def _numbers(text: pa.ChunkedArray, style: NumberFormat) -> pa.ChunkedArray:
    bare = pc.replace_substring_regex(text, rf"^\+|{_DECORATION}|[{style.thousands}]", "")
    bare = pc.replace_substring_regex(pc.replace_substring(bare, style.decimal, "."), "^[-−]+", "-")
    with suppress(pa.ArrowInvalid):
        return bare.cast(pa.int64())
    return bare.cast(pa.float64())


def _stray_note(name: str, text: pa.ChunkedArray, readable: pa.ChunkedArray, count: int) -> Message:
    row = pc.index(readable, False).as_py()
    return counted(
        "“{name}” holds numbers, so {n} other cell was read as missing: “{text}” in row {row}.",
        "“{name}” holds numbers, so {n} other cells were read as missing, first “{text}” in row {row}.",
        count,
        name=name,
        text=text[row].as_py(),
        row=row + 1,
    )
