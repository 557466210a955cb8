"""Leaving out the variants of an exported set, which are not further observations."""

from workbench.core.messages import Message
from workbench.core.settings import Settings
from workbench.data.table import Table
from workbench.evaluation.augmentation import marking


def originals(table: Table, settings: Settings) -> tuple[Table, list[Message]]:
    """To group by the variants' number is to ask about them, so then they stay."""
    if not marking.is_variant(table).any() or getattr(settings, "group", None) == marking.NUMBER:
        return table, []
    frame = table.frame[~marking.is_variant(table)]
    marks = {name: "id" for name in marking.COLUMNS if name in table.columns}
    frame.attrs = {"kinds": table.frame.attrs.get("kinds", {}) | marks}
    return Table(frame), marking.left_out(table)
