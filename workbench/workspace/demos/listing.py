"""Which demos there are. The start page lists them at launch, so only the head of each file is parsed."""

import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from workbench.core import language
from workbench.core.resources import RESOURCES


class Listed(NamedTuple):
    path: Path
    title: Mapping[str, str]
    summary: Mapping[str, str]


@cache
def demos() -> dict[str, Listed]:
    """By name, which is the file's less the number that orders it."""
    found = {}
    for path in sorted((RESOURCES / "demos").glob("*.toml")):
        head = tomllib.loads(path.read_text(encoding="utf-8").partition("\n[")[0])
        found[path.stem.partition("-")[2]] = Listed(path, head["title"], head["summary"])
    return found


def worded(texts: Mapping[str, str]) -> str:
    return texts[language.code]
