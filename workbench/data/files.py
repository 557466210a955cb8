"""Opening a data file."""

from collections.abc import Callable
from os import PathLike
from pathlib import Path

from workbench.core.errors import InputError, require_memory
from workbench.core.messages import msg
from workbench.data.delimited import read_delimited
from workbench.data.table import Table

MEMORY_PER_BYTE = 3


def open_table(location: str | PathLike[str], report: Callable[[float], None] = lambda _: None) -> Table:
    """`report` hears the share of the file that has been read, possibly on another thread."""
    path = Path(location).expanduser()
    try:
        require_memory(MEMORY_PER_BYTE * path.stat().st_size, msg("Open a part of the file."))
        frame, notes = read_delimited(path, report)
    except FileNotFoundError:
        raise InputError(msg("There is no file “{path}”. Check its name and folder.", path=path)) from None
    except IsADirectoryError:
        raise InputError(msg("“{path}” is a folder. Choose a file inside it.", path=path)) from None
    except OSError as error:
        raise InputError(
            msg(
                "“{name}” cannot be read: {reason}. Close any program that has it open, and check its permissions.",
                name=path.name,
                reason=error.strerror or error,
            )
        ) from None
    except UnicodeError:
        raise InputError(
            msg("“{name}” mixes text encodings or is cut short. Save it again as CSV in UTF-8.", name=path.name)
        ) from None
    return Table(frame, path.name, notes)
