"""What can be learned of a project file without loading any library."""

import json
from pathlib import Path
from typing import Any
from zipfile import ZipFile

SUFFIX, ABOUT, FORMAT, VERSION = ".wbp", "about.json", "statlearn-workbench-project", 2


def is_project(source: object) -> bool:
    return isinstance(source, str | Path) and Path(source).suffix.lower() == SUFFIX


def about(path: Path) -> dict[str, Any]:
    """Its `version` and `title`."""
    with ZipFile(path) as archive:
        return facts_in(archive)


def facts_in(archive: ZipFile) -> dict[str, Any]:
    facts = json.loads(archive.read(ABOUT))
    if facts["format"] != FORMAT:
        raise ValueError(facts["format"])
    return facts


def stamp(path: Path) -> tuple[int, int] | None:
    """It changes when the file is written."""
    try:
        return (status := path.stat()).st_mtime_ns, status.st_size
    except OSError:
        return None
