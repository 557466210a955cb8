"""Settings as people type them, in a form or on the command line."""

from __future__ import annotations

import csv
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from workbench.core.settings import Setting


def from_text(setting: Setting, text: str) -> Any:
    """Only the shape is decided here; the settings class converts and checks the values."""
    is_text = str in setting.types
    if setting.optional and (not text.strip() or (not is_text and text.strip().lower() in ("auto", "none"))):
        return None
    if not setting.many:
        return text
    if not is_text and ";" in text:
        return [typed_items(row) for row in text.split(";") if row.strip()]
    return typed_items(text)


def to_text(value: Any) -> str:
    """
    >>> to_text([[1.0, 2.5], [3.0, 4.0]]), to_text(["a", "b"]), to_text(None)
    ('1, 2.5; 3, 4;', 'a, b', '')
    """
    if isinstance(value, list):
        if value and isinstance(value[0], list):
            return " ".join(f"{to_text(row)};" for row in value)
        texts = ("none" if item is None else to_text(item) for item in value)
        return ", ".join('"' + text.replace('"', '""') + '"' if "," in text or '"' in text else text for text in texts)
    if isinstance(value, dict) and "method" in value:
        return str(value["method"])
    if isinstance(value, dict):
        return to_text([f"{label}:{to_text(share)}" for label, share in value.items()])
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return f"{value:.10g}"
    return "" if value is None else str(value)


def typed_items(text: str) -> list[str]:
    return [item.strip() for row in csv.reader(text.splitlines(), skipinitialspace=True) for item in row]


def typed_values(text: str) -> list[str] | None:
    return typed_items(text) or None


def typed_space(text: str) -> dict[str, list[str] | None]:
    """A setting named without values gets its usual ones.

    >>> typed_space("C=0.1..10; kernel=rbf, linear"), typed_space("C, gamma")
    ({'C': ['0.1..10'], 'kernel': ['rbf', 'linear']}, {'C': None, 'gamma': None})
    """
    parts = (part.partition("=") for part in text.split(";"))
    return {name: typed_values(values) for names, _, values in parts for name in typed_items(names) if name}
