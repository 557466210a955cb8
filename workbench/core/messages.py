"""Text for users: a message id and its arguments, translated only when shown."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from numbers import Integral, Real
from string import Formatter
from typing import Any

from workbench.core import language
from workbench.core.numbers import format_number

LONGEST_LIST = 8
_SEAM = "\ufdd0"  # not a character, so no text has it
_BESIDE_ARGUMENT = re.compile(rf"(?<={language.HAN}) ?(?=\{{)|(?<=\}}) ?(?={language.HAN})")
_NARROW = r"[^\s\u2e80-\uffef“”…]"
_BESIDE_NARROW = re.compile(rf"(?<={_NARROW}){_SEAM}|{_SEAM}(?={_NARROW})")


@dataclass(frozen=True, slots=True)
class Message:
    template: str
    arguments: Mapping[str, Any] = field(default_factory=dict, hash=False)
    plural: str | None = None

    def __str__(self) -> str:
        if self.plural is None:
            template = language.translations.gettext(self.template)
        else:
            template = language.translations.ngettext(self.template, self.plural, int(self.arguments["n"]))
        if "{" not in template and "}" not in template:
            return template
        if language.code == "en":
            return _Arguments().vformat(template, (), self.arguments)
        # Chinese has a space beside a Latin word or a number, and none beside more Chinese. An argument may be either.
        text = _Arguments().vformat(_BESIDE_ARGUMENT.sub(_SEAM, template), (), self.arguments)
        return _BESIDE_NARROW.sub(" ", text).replace(_SEAM, "")


Text = Message | str
"""A plain string is the user's own text, or a formula, and is never translated."""


def msg(template: str, /, **arguments: Any) -> Message:
    """
    >>> print(msg("{rows} rows of {names}, mean {mean}", rows=12000, names=["a", "{b}"], mean=1 / 3))
    12,000 rows of a, {b}, mean 0.3333
    """
    return Message(template, arguments)


def counted(one: str, many: str, n: int, /, **arguments: Any) -> Message:
    """A message whose wording depends on the count `n`."""
    return Message(one, {"n": n, **arguments}, many)


def tr(template: str, /, **arguments: Any) -> str:
    """Translate at once, for text that goes straight onto the screen."""
    return str(Message(template, arguments))


def listed(items: Iterable[object]) -> str:
    return tr(", ").join(map(str, items))


def sentences(*parts: Text) -> Text:
    """One after another, spaced as the language does it."""
    return chained([part for part in parts if part] or [""], lambda a, b: msg("{first} {second}", first=a, second=b))


def chained(parts: Sequence[Text], join: Callable[[Text, Text], Text]) -> Text:
    """By halves, since hundreds that were joined one by one would nest too deeply to be shown."""
    half = len(parts) // 2
    return join(chained(parts[:half], join), chained(parts[half:], join)) if half else parts[0]


def hinted(caption: Text, hint: Message) -> Message:
    """A caption, which may be empty, and what the mouse can do. Exports leave the hint out."""
    return msg("{caption} {hint}", caption=caption, hint=hint) if caption else msg("{hint}", hint=hint)


def without_hints(text: Text) -> Text:
    """
    >>> print(without_hints(sentences("A slice.", hinted("Of two weights.", msg("Click to move it.")))))
    A slice. Of two weights.
    """
    if not isinstance(text, Message):
        return text
    if "hint" in text.arguments:
        return without_hints(text.arguments.get("caption", ""))
    return replace(text, arguments={name: without_hints(value) for name, value in text.arguments.items()})


class _Arguments(Formatter):
    def get_field(self, field_name: str, args: Any, kwargs: Mapping[str, Any]) -> tuple[Any, str]:
        return kwargs[field_name], field_name  # no attributes or items: a template may come from a project file

    def format_field(self, value: Any, format_spec: str) -> str:
        if format_spec or isinstance(value, str):
            return format(value, format_spec)
        if isinstance(value, Integral):
            return f"{value:,}"
        if isinstance(value, Real):
            return format_number(float(value))
        if isinstance(value, list | tuple):
            shown = listed(value[:LONGEST_LIST])
            rest = len(value) - LONGEST_LIST
            return tr("{items} and {count} more", items=shown, count=rest) if rest > 0 else shown
        return str(value)
