"""Text for users: a message id and its arguments, translated only when shown."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from numbers import Integral, Real
from string import Formatter
from typing import Any

from workbench.core import language
from workbench.core.numbers import format_number

LONGEST_LIST = 8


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
        return _Arguments().vformat(template, (), self.arguments)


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


class _Arguments(Formatter):
    def get_field(self, field_name: str, args: Any, kwargs: Mapping[str, Any]) -> tuple[Any, str]:
        return kwargs[field_name], field_name  # no attributes or items: a template may come from a project file

    def format_field(self, value: Any, format_spec: str) -> str:
        if format_spec:
            return format(value, format_spec)
        if isinstance(value, Integral):
            return f"{value:,}"
        if isinstance(value, Real):
            return format_number(float(value))
        if isinstance(value, list | tuple):
            shown = ", ".join(map(str, value[:LONGEST_LIST]))
            rest = len(value) - LONGEST_LIST
            return tr("{items} and {count} more", items=shown, count=rest) if rest > 0 else shown
        return str(value)
