"""The tools that the Data page offers for a column, and the settings that each starts with."""

from typing import Any, NamedTuple

from workbench.core.messages import Message, msg, tr
from workbench.data.column import Column
from workbench.data.formula import quoted
from workbench.data.table import Table
from workbench.workspace.edits.columns import Bin, Compute, Rename, Retype, Scale
from workbench.workspace.edits.edit import Edit
from workbench.workspace.edits.rows import Filter
from workbench.workspace.edits.values import Recode


class Tool(NamedTuple):
    title: Message
    edit: type[Edit]


TOOLS = {
    "filter": Tool(msg("Filter rows"), Filter),
    "recode": Tool(msg("Recode values"), Recode),
    "bin": Tool(msg("Bin"), Bin),
    "scale": Tool(msg("Scale"), Scale),
    "compute": Tool(msg("Compute a column"), Compute),
    "rename": Tool(msg("Rename"), Rename),
    "kind": Tool(msg("Change the kind"), Retype),
}


def tools_for(column: Column) -> dict[str, Message]:
    return {key: tool.title for key, tool in TOOLS.items() if key in ("filter", "rename") or not column.is_media}


def first_settings(tool: str, table: Table, column: Column) -> dict[str, Any]:
    has_labels = column.is_category or column.looks_like_labels
    labels = column.labels if has_labels else []
    settings: dict[str, dict[str, Any]] = {
        "filter": {
            "keep": "values" if has_labels else "range" if column.has_numbers else "known",
            "values": labels,
            "formula": "" if column.is_media else quoted(column.name),
        },
        "recode": {},
        "bin": {"name": _unused(table, tr("{column} binned", column=column.name))},
        "scale": {"name": _unused(table, tr("{column} scaled", column=column.name))},
        "compute": {"name": _unused(table, tr("new column")), "formula": quoted(column.name)},
        "rename": {"name": column.name},
        "kind": {"kind": column.kind.value, "order": labels or None},
    }
    return settings[tool] | {"column": column.name}


def _unused(table: Table, stem: str) -> str:
    return next(
        name for name in (stem, *(f"{stem} {n}" for n in range(2, len(table.columns) + 2))) if name not in table.columns
    )
