"""Where a table came from, and how it was read."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from workbench.core.messages import Message

PICTURES = (".png", ".jpg", ".jpeg", ".jfif", ".gif", ".tif", ".tiff", ".bmp", ".webp")
SOUNDS = (".wav", ".flac", ".ogg", ".oga", ".opus", ".mp3", ".aif", ".aiff", ".au")
TEXTS = (".txt", ".text", ".md", ".rst", ".eml")
AUGMENTED = "augmented.csv"
"""The table of an exported set."""
SUFFIXES = (
    *(".csv", ".tsv", ".tab", ".txt", ".dat", ".data", ".gz"),
    *(".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"),
    *(".parquet", ".pq", ".jsonl", ".ndjson", ".json", ".arff"),
    *(".sav", ".zsav", ".dta", ".conll", ".conllu", ".iob", ".bio"),
    *PICTURES,
    *SOUNDS,
)
"""What an Open dialog lists. A file with any other ending is tried too."""


class Pasted(NamedTuple):
    """Text from the clipboard."""

    text: str


Source = Path | Pasted


class Reading(NamedTuple):
    source: Source | None
    """None for a table from a project, which does not depend on the file that it was first read from."""
    given: Mapping[str, Any]
    """The options that the user gave."""
    used: Mapping[str, Any]
    """Every option that applies to this kind of file, as given or as guessed."""
    sheets: Sequence[str] = ()
    markers: Mapping[str, Sequence[str]] = {}
    """By column, the texts that were read as missing."""
    questions: Sequence[Message] = ()
    """What the file leaves ambiguous. A clean file has none."""
