"""Leaving out the variants of an exported set, which are not further observations."""

from workbench.core.errors import InputError
from workbench.core.messages import Message, counted, msg
from workbench.core.settings import Settings
from workbench.data.table import Table
from workbench.evaluation.augmentation import marking


def originals(table: Table, settings: Settings) -> tuple[Table, list[Message]]:
    """To group by the variants' number is to ask about them, so then they stay."""
    is_variant = marking.is_variant(table)
    if not is_variant.any() or getattr(settings, "group", None) == marking.NUMBER:
        return table, []
    if is_variant.all():
        raise InputError(msg("Every row is an exported variant, and not an observation. Open the originals."))
    frame = table.frame[~is_variant]
    marks = {name: "id" for name in marking.COLUMNS if name in table.columns}
    frame.attrs = {"kinds": table.frame.attrs.get("kinds", {}) | marks}
    note = counted(
        "The table holds exported variants, which are not observations, so {n} row was left out.",
        "The table holds exported variants, which are not observations, so {n} rows were left out.",
        int(is_variant.sum()),
    )
    return Table(frame), [note]
