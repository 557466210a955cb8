"""Naming a file safely, and replacing one only once the new one is whole."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from workbench.core.errors import InputError
from workbench.core.messages import msg

_DEVICE = r"(con(in\$|out\$)?|prn|aux|nul|(com|lpt)[\d¹²³]) *(\.|$)"
_UNSAFE = re.compile(rf'(?i)[\0-\x1f/\\:*?"<>|]|^[. ]|[. ]$|^(?=$|{_DEVICE})')


def safe_name(name: str) -> str:
    """One that every system takes for a plain, visible file or folder in the folder at hand."""
    return _UNSAFE.sub("_", name)


def require_parent(path: Path) -> None:
    if not path.parent.is_dir():
        raise InputError(msg("There is no folder “{path}”. Make it first.", path=path.parent))


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields where to write. A crash, a cancel or a full disk leaves whatever was at `path` as it was."""
    with drafting(path) as (draft, real):
        yield draft
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        if real.exists():
            shutil.copymode(real, draft)
        draft.replace(real)


@contextmanager
def drafting(path: Path) -> Iterator[tuple[Path, Path]]:
    """Yields where to write a file or a folder, and where on the same disk to move it when it is whole."""
    try:
        real = path.resolve()  # a link stays a link
        with TemporaryDirectory(prefix=".saving-", dir=real.parent) as folder:
            yield Path(folder, path.name), real
    except OSError as error:
        raise InputError(
            msg("“{name}” could not be saved: {reason}.", name=path.name, reason=error.strerror or error)
        ) from None
