"""Finding the English that a Chinese user would be shown."""

import gettext
import re
from dataclasses import fields, is_dataclass
from functools import cache

from workbench.core import language
from workbench.core.messages import Message
from workbench.core.resources import RESOURCES
from workbench.figures.view import Sheet

NOT_SHOWN = {"key", "colour", "colours", "symbol", "space", "arrangement", "value", "answers"}


class Blank(gettext.NullTranslations):
    def gettext(self, *_):
        return "略"

    ngettext = gettext


def use_chinese():
    """A message that has yet to be translated is another test's to find."""
    language.use("zh_CN")
    language.translations.add_fallback(Blank())


def words(text):
    """Less the names of features, such as suffix2=ed."""
    return set(re.findall(r"[a-z]{3,}", re.sub(r"\S+=\S+", "", text.lower())))


def texts(thing):
    if isinstance(thing, str | Message):
        yield str(thing)
    elif isinstance(thing, Sheet):
        cells = thing.cells().head(20).select_dtypes(exclude="number").to_numpy().ravel().tolist()
        yield from texts([thing.column_titles(), thing.caption, cells])
    elif is_dataclass(thing) or hasattr(thing, "_fields"):
        names = getattr(thing, "_fields", None) or [field.name for field in fields(thing)]
        yield from texts([getattr(thing, name) for name in names if name not in NOT_SHOWN])
    elif isinstance(thing, list | tuple):
        for part in thing:
            yield from texts(part)


@cache
def names_and_symbols():
    """Those that the translations themselves leave as they are."""
    catalogue = (RESOURCES / "translations" / "zh_CN.po").read_text(encoding="utf-8")
    translations = re.findall(r"^msgstr.*?\n\n", catalogue, re.MULTILINE | re.DOTALL)[1:]
    return words(re.sub(r"\{.*?\}", "", " ".join(translations)))


def english_in(run):
    """Of a run that was kept after `use_chinese`."""
    frame = run.table.frame
    own = {*frame.columns, *frame.select_dtypes(exclude="number").to_numpy().ravel()}
    known = words(" ".join(map(str, own))) | names_and_symbols()
    shown = texts([run.view, run.result.messages, [offer.label for offer in run.result.offers]])
    return {text for text in shown if words(text) - known}
