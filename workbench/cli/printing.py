"""Methods and results as text."""

import json
from unicodedata import east_asian_width

from workbench.core.messages import tr
from workbench.core.numbers import format_number
from workbench.core.result import Result
from workbench.methods.catalogue import METHODS, find

MOST_ROWS_PRINTED = 30


def method_list(as_json: bool) -> str:
    rows = [
        {"id": method.id, "title": str(method.title), "family": str(method.family.value)} for method in METHODS.values()
    ]
    if as_json:
        return json.dumps(rows, ensure_ascii=False)
    return "\n".join(_padded(row["id"], 24) + _padded(row["title"], 26) + row["family"] for row in rows)


def method_settings(name: str, as_json: bool) -> str:
    from workbench.core.typed import to_text
    from workbench.methods.reference import describe

    described = describe(find(name))
    if as_json:
        return json.dumps(described, ensure_ascii=False)
    lines = [tr("{name}: {value}", name=described["title"], value=described["summary"])]
    for setting in described["settings"]:
        options = f"  ({' | '.join(setting['options'])})" if "options" in setting else ""
        lines += ["", f"  {setting['name']}={to_text(setting['default'])}{options}", f"      {setting['help']}"]
    return "\n".join(lines)


def as_text(result: Result) -> str:
    from pandas import option_context

    width = max(map(_width, result.values))
    values = (
        f"{_padded(name, width)}  {format_number(value, 6) if isinstance(value, float) else value}"
        for name, value in result.values.items()
    )
    parts = [str(result.sentence), "\n".join(tr("Note: {note}", note=note) for note in result.notes), "\n".join(values)]
    for name, table in result.tables.items():
        with option_context("display.unicode.east_asian_width", True):
            text = table.head(MOST_ROWS_PRINTED).to_string(index=False, float_format=format_number, na_rep="–")
        rest = len(table) - MOST_ROWS_PRINTED
        parts.append(
            f"{name}\n{text}"
            + ("\n" + tr("… and {count} more; --json prints them all.", count=rest) if rest > 0 else "")
        )
    return "\n\n".join(part for part in parts if part)


def _width(text: str) -> int:
    """In a terminal, where a Chinese character takes two cells."""
    return sum(2 if east_asian_width(character) in "WF" else 1 for character in text)


def _padded(text: str, width: int) -> str:
    return text + " " * (width - _width(text))
