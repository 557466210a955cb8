"""Numbers as people write them."""

import re
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from workbench.data.readers.arrays import NO_TEXT, blockwise

SIGNS = "[$€£¥￥₹₩₽元%％]"
_CURRENCY = "(?:(?:US|R|A|C|HK)?[$€£¥￥₹₩₽]|USD|EUR|GBP|CHF|CNY|JPY|RMB|元)"
_SPACES = " \u00a0\u2009\u202f"


def _pattern(decimal: str, thousands: str) -> str:
    grouped = rf"[1-9]\d{{0,2}}(?:[{thousands}{_SPACES}'’]\d{{3}})+|[1-9]\d?(?:[{thousands}]\d\d)+[{thousands}]\d{{3}}"
    digits = rf"(?:(?:\d+|{grouped})(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?"
    before, after = f"(?:{_CURRENCY}[{_SPACES}]?)", f"(?:[{_SPACES}]?(?:{_CURRENCY}|[%％]))?"
    forms = [
        f"[-+−–]?{before}?{digits}{after}",
        f"{before}[-−]{digits}",
        rf"{before}?\({before}?{digits}{after}\)",  # accountants' negatives
        f"{digits}-",
        "[-+−]?(?i:inf|infinity)",
    ]
    return f"^(?:{'|'.join(forms)})$"


PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}
CODE = r"^(0\d+|\d{16,})$"
"""Leading zeros and very long runs of digits would be lost in a number."""
_with_point, _with_comma = (re.compile(pattern, re.ASCII).match for pattern in PATTERNS.values())


def is_number(cell: str) -> bool:
    return bool(_with_point(cell) or _with_comma(cell))


class Vote(NamedTuple):
    mark: str | None
    """None if nothing settles it."""
    doubtful: str = ""
    """A cell that can be read both ways."""


def vote_on_decimal(cells: Iterable[str]) -> Vote:
    """
    >>> vote_on_decimal(["1,250", "2,5"]).mark, vote_on_decimal(["1,250", "7"])
    (',', Vote(mark=None, doubtful='1,250'))
    """
    lead, doubtful = 0, ""
    for cell in cells:
        if "," in cell or "." in cell:
            as_point, as_comma = bool(_with_point(cell)), bool(_with_comma(cell))
            lead += as_comma - as_point
            doubtful = doubtful or (cell if as_point and as_comma else "")
            if abs(lead) > 200:
                break
    return Vote("," if lead > 0 else "." if lead else None, doubtful)


def plain_numbers(text: pa.ChunkedArray, decimal: str) -> pa.ChunkedArray | None:
    """The quick way, for a column with no separators, signs or strays."""
    if decimal == ",":
        if pc.any(pc.match_substring(text, ".")).as_py():
            return None
        text = blockwise(lambda block: pc.replace_substring(block, ",", "."), text)
    with suppress(pa.ArrowInvalid):
        return _narrowed(blockwise(lambda block: block.cast(pa.float64()), text), text)
    return None


def to_numbers(text: pa.ChunkedArray, decimal: str) -> pa.ChunkedArray:
    """Null where a cell is not a number."""

    def bare(block: pa.ChunkedArray) -> pa.ChunkedArray:
        block = pc.if_else(pc.match_substring_regex(block, PATTERNS[decimal]), block, NO_TEXT)
        negative = pc.match_substring_regex(block, r"^\D*[-−–(]|-$")
        unsigned = rf"^[^\d{decimal}iI]+|[^\dfFyY]+$|[{_SPACES}'’{'.' if decimal == ',' else ','}]"
        block = pc.replace_substring_regex(pc.replace_substring_regex(block, _CURRENCY, ""), unsigned, "")
        return pc.binary_join_element_wise(pc.if_else(negative, "-", ""), pc.replace_substring(block, ",", "."), "")

    text = blockwise(bare, text)
    return _narrowed(blockwise(lambda block: block.cast(pa.float64()), text), text)


def _narrowed(numbers: pa.ChunkedArray, text: pa.ChunkedArray) -> pa.ChunkedArray:
    """Integers, if that is how they were all written."""
    with suppress(pa.ArrowInvalid):
        if pc.all(pc.equal(numbers, pc.floor(numbers))).as_py():
            return blockwise(lambda block: block.cast(pa.int64()), text)
    return numbers
