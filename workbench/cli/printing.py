"""Methods and results as text."""

import json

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
    return "\n".join(f"{row['id']:<22}{row['title']:<26}{row['family']}" for row in rows)


def method_settings(name: str, as_json: bool) -> str:
    from workbench.core.typed import to_text
    from workbench.methods.reference import describe

    described = describe(find(name))
    if as_json:
        return json.dumps(described, ensure_ascii=False)
    lines = [f"{described['title']}: {described['summary']}"]
    for setting in described["settings"]:
        options = f"  ({' | '.join(setting['options'])})" if "options" in setting else ""
        lines += ["", f"  {setting['name']}={to_text(setting['default'])}{options}", f"      {setting['help']}"]
    return "\n".join(lines)


def as_text(result: Result) -> str:
    width = max(map(len, result.values))
    values = (
        f"{name:<{width}}  {format_number(value, 6) if isinstance(value, float) else value}"
        for name, value in result.values.items()
    )
    parts = [str(result.sentence), "\n".join(tr("Note: {note}", note=note) for note in result.notes), "\n".join(values)]
    for name, table in result.tables.items():
        text = table.head(MOST_ROWS_PRINTED).to_string(index=False, float_format=format_number, na_rep="–")
        rest = len(table) - MOST_ROWS_PRINTED
        parts.append(
            f"{name}\n{text}"
            + ("\n" + tr("… and {count} more; --json prints them all.", count=rest) if rest > 0 else "")
        )
    return "\n\n".join(part for part in parts if part)
