"""Finding English in what a Chinese user is shown."""

import re
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from functools import cache

import pandas as pd

from workbench.core import language
from workbench.core.messages import Message
from workbench.core.resources import RESOURCES
from workbench.figures.view import Sheet

NOT_SHOWN = {"key", "colour", "colours", "symbol", "space", "arrangement", "side", "chooses", "value_", "ramp", "align"}


def words(text):
    return set(re.findall(r"[a-z]{3,}", text.lower()))


def texts(thing):
    """Each text in a view, as it reads now."""
    if isinstance(thing, str | Message):
        yield str(thing)
    elif isinstance(thing, Sheet):
        cells = thing.frame.head(50).select_dtypes(exclude="number").to_numpy().ravel().tolist()
        yield from texts([thing.column_titles(), thing.caption, cells])
    elif is_dataclass(thing) or hasattr(thing, "_fields"):
        names = getattr(thing, "_fields", None) or [field.name for field in fields(thing)]
        yield from texts([getattr(thing, name) for name in names if name not in NOT_SHOWN])
    elif isinstance(thing, Mapping):
        yield from texts(list(thing.values())[:20])
    elif isinstance(thing, list | tuple):
        for part in thing:
            yield from texts(part)


@cache
def kept_in_english():
    """Names and symbols, which the translations themselves use."""
    catalogue = (RESOURCES / "translations" / "zh_CN.po").read_text(encoding="utf-8")
    return words(
        re.sub(r"\{.*?\}", "", " ".join(re.findall(r"^msgstr.*?\n\n", catalogue, re.MULTILINE | re.DOTALL)[1:]))
    )


def english_in(run):
    frame = run.table.frame
    own = " ".join(map(str, [*frame.columns, *pd.unique(frame.select_dtypes(exclude="number").to_numpy().ravel())]))
    known = words(own) | kept_in_english()
    language.use("zh_CN")
    return {
        text
        for text in texts([run.view, run.result.messages, [one.label for one in run.result.offers]])
        if words(text) - known
    }
