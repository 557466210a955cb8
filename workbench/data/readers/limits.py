"""Sizes past which a file is refused before it can exhaust the memory."""

from workbench.core.errors import InputError, require_memory
from workbench.core.messages import Text, msg

MOST_COLUMNS = 50_000
LONGEST_LINE = 4_000_000
MOST_EXPANSION = 200
HARMLESS_BYTES = 50_000_000
"""Up to this size, a compressed file may expand by any factor."""
MEMORY_PER_BYTE = 3


def require_room(n_bytes: float) -> None:
    require_memory(MEMORY_PER_BYTE * n_bytes, msg("Open a part of the file."))


def check_expansion(name: Text, packed: float, unpacked: float) -> None:
    if unpacked > max(HARMLESS_BYTES, MOST_EXPANSION * packed):
        raise InputError(
            msg(
                "“{name}” expands to more than {factor} times its size. If you trust it, save it as plain CSV.",
                name=name,
                factor=MOST_EXPANSION,
            )
        )


def check_width(name: Text, n_columns: int) -> None:
    if n_columns > MOST_COLUMNS:
        raise InputError(
            msg(
                "“{name}” has {count} columns, and the limit is {limit}. Open a part of the file.",
                name=name,
                count=n_columns,
                limit=MOST_COLUMNS,
            )
        )
