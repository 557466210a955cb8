"""One attempt to read a source: what was asked, and what has been found out."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa

from workbench.core.cancel import checkpoint
from workbench.core.errors import InputError
from workbench.core.messages import Message, Text, msg
from workbench.data.readers.options import ReadOptions
from workbench.data.source import Pasted, Source


class Columns(NamedTuple):
    """What every reader returns."""

    headings: list[str]
    """Empty where the file gives none."""
    cells: list[pa.ChunkedArray]
    typed: bool = False
    """Whether the format declares its types, so that text is known to be text."""
    kinds: Mapping[str, str] = {}
    """By heading, where the reader knows better than a guess."""


@dataclass
class Task:
    source: Source
    options: ReadOptions
    report: Callable[[float], None] = lambda _: None
    most_rows: int | None = None
    """Set for a preview."""
    habits: Mapping[str, Any] = field(default_factory=dict)
    """The options used for a file like this one. They settle only what this one leaves in doubt."""
    used: dict[str, Any] = field(default_factory=dict)
    sheets: list[str] = field(default_factory=list)
    markers: dict[str, list[str]] = field(default_factory=dict)
    notes: list[Message] = field(default_factory=list)
    questions: list[Message] = field(default_factory=list)
    _done: float = 0

    @property
    def name(self) -> Text:
        return msg("Pasted table") if isinstance(self.source, Pasted) else self.source.name

    @property
    def path(self) -> Path:
        assert isinstance(self.source, Path), "pasted text is always delimited"
        return self.source

    def damaged(self, error: Exception) -> InputError:
        return InputError(
            msg(
                "“{name}” is damaged or cut short, or is not a table ({reason}). Copy or save it again.",
                name=self.name,
                reason=" ".join(str(error).split()).rstrip(".")[:200],
            )
        )

    def ask(self, question: Message) -> None:
        self.notes.append(question)
        self.questions.append(question)

    def advance(self, share_read: float, share_typed: float = 0) -> None:
        """Progress never runs backwards, even when a part of the file is read twice."""
        checkpoint()
        done = 0.8 * min(share_read, 1) + 0.2 * share_typed
        if done >= self._done + 0.005:
            self._done = done
            self.report(done)
