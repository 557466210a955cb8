"""Replacing a file only once the new one is whole."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from workbench.core.errors import InputError
from workbench.core.messages import msg


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields where to write. A crash, a cancel or a full disk leaves whatever was at `path` as it was."""
    try:
        real = path.resolve()  # a link stays a link
        with TemporaryDirectory(prefix=".saving-", dir=real.parent) as folder:
            yield (draft := Path(folder, path.name))
            with draft.open("rb+") as file:
                os.fsync(file.fileno())
            if real.exists():
                shutil.copymode(real, draft)
            draft.replace(real)
    except OSError as error:
        raise InputError(
            msg("“{name}” could not be saved: {reason}.", name=path.name, reason=error.strerror or error)
        ) from None
