"""Values as Python source. Whatever a text holds, it stays a string or a comment."""

from collections.abc import Mapping, Sequence
from typing import Any

from workbench.core.messages import Text

WIDTH, INDENT = 88, "    "


def literal(value: Any, taken: int = 0) -> str:
    r"""`taken` is how much of its first line is already used.

    >>> print(literal({"a": [1, 2.5, None], 'say "b"': "c\\\n"}))
    {"a": [1, 2.5, None], 'say "b"': "c\\\n"}
    """
    if isinstance(value, Mapping):
        return _bracketed("{", [f"{literal(key)}: {literal(item)}" for key, item in value.items()], "}", taken)
    if isinstance(value, list | tuple):
        return _bracketed("[", list(map(literal, value)), "]", taken, fills=True)
    if isinstance(value, str):
        return repr(str(value)) if '"' in value or "'" in value else f'"{repr(str(value))[1:-1]}"'
    return repr(value.item() if hasattr(value, "item") else value)


def call(function: str, arguments: Sequence[str]) -> str:
    return _bracketed(f"{function}(", arguments, ")", 0)


def comment(text: Text) -> str:
    return "# " + "".join(character if character.isprintable() else " " for character in str(text))


def _bracketed(opening: str, items: Sequence[str], closing: str, taken: int, fills: bool = False) -> str:
    """On one line if it fits. Otherwise an item to a line, or as many as fit if it `fills` them."""
    whole = f"{opening}{', '.join(items)}{closing}"
    if not items or ("\n" not in whole and len(INDENT) + taken + len(whole) < WIDTH):
        return whole
    lines: list[str] = []
    for item in items:
        if fills and lines and "\n" not in lines[-1] + item and len(2 * INDENT + lines[-1] + item) + 2 <= WIDTH:
            lines[-1] += f" {item},"
        else:
            lines.append(f"{item},")
    return "\n".join([opening, *lines]).replace("\n", "\n" + INDENT) + "\n" + closing
