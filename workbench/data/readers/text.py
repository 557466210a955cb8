"""A source as text: unpacked, decoded, and watched for progress."""

import gzip
import io
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice
from typing import Any

import chardet

from workbench.core.caching import cached_property
from workbench.core.cancel import checkpoint
from workbench.core.errors import InputError
from workbench.core.messages import msg
from workbench.data.readers import limits
from workbench.data.readers.options import encoding_name
from workbench.data.readers.task import Task
from workbench.data.source import Pasted

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "cp1252"]
BLOCK_BYTES = 1 << 18
PREVIEW_BLOCKS = 128


class TextFile:
    def __init__(self, task: Task) -> None:
        self.task, source = task, task.source
        self._content = source.text.encode(errors="replace") if isinstance(source, Pasted) else source
        self._size = len(self._content) if isinstance(self._content, bytes) else self._content.stat().st_size
        with self._bytes() as (stored, file):
            unpacked = self._size if file is stored else self._size * len(file.read(1 << 23)) / stored.tell()
        limits.check_expansion(task.name, self._size, unpacked)
        if not task.most_rows:
            limits.require_room(unpacked)

    @cached_property
    def encoding(self) -> str:
        if isinstance(self.task.source, Pasted):
            return "utf-8"
        encoding: str | None = self.task.options.encoding
        if encoding == "auto":
            encoding = chardet.detect(self._evidence(), include_encodings=ENCODINGS)["encoding"]
        if encoding is None:
            raise InputError(msg("“{name}” is not a text table. Save it as CSV and open that.", name=self.task.name))
        self.task.used["encoding"] = encoding_name(encoding)
        return str(self.task.used["encoding"])

    def lines(self, errors: str = "strict") -> Iterator[str]:
        """With their line ends."""
        with self._bytes() as (stored, file):
            text, unreported = self._decoded(file, errors), 0
            for line in iter(partial(text.readline, limits.LONGEST_LINE), ""):
                unreported += len(line)
                if unreported > BLOCK_BYTES // 4:
                    self._check_length(line)
                    self._watch(stored, file)
                    unreported = 0
                yield line

    def utf8_blocks(self, size: int) -> Iterator[bytes]:
        with self._bytes() as (stored, file):
            text = None if self.encoding == "utf-8" else self._decoded(file)
            while block := text.read(size // 4).encode() if text else file.read(size):
                self._watch(stored, file)
                yield block

    @contextmanager
    def _bytes(self) -> Iterator[tuple[Any, Any]]:
        """The file as it is stored, and unpacked."""
        content = self._content
        with io.BytesIO(content) if isinstance(content, bytes) else content.open("rb") as stored:
            is_packed = stored.read(2) == b"\x1f\x8b"
            stored.seek(0)
            yield stored, gzip.GzipFile(fileobj=stored) if is_packed else stored

    def _decoded(self, file: Any, errors: str = "strict") -> io.TextIOWrapper:
        return io.TextIOWrapper(file, "utf-8-sig" if self.encoding == "utf-8" else self.encoding, errors, newline="")

    def _watch(self, stored: Any, file: Any) -> None:
        limits.check_expansion(self.task.name, self._size, file.tell())
        self.task.advance(stored.tell() / self._size)

    def _check_length(self, line: str) -> None:
        if len(line) >= limits.LONGEST_LINE:
            raise InputError(
                msg(
                    "“{name}” has a line of more than {limit} characters. Save it with one row on each line.",
                    name=self.task.name,
                    limit=limits.LONGEST_LINE,
                )
            )

    def _evidence(self) -> bytes:
        """Plain ASCII says nothing about the encoding, so the detector is shown the first lines that are not."""
        with self._bytes() as (_, file):
            for block in islice(iter(partial(file.read, BLOCK_BYTES), b""), self.task.most_rows and PREVIEW_BLOCKS):
                checkpoint()
                limits.check_expansion(self.task.name, self._size, file.tell())
                if b"\0" in block and file.tell() <= BLOCK_BYTES:
                    return bytes(block)
                if not block.isascii():
                    lines = (block + file.readline(BLOCK_BYTES)).splitlines(keepends=True)
                    return b"".join(islice((line for line in lines if not line.isascii()), 300))
        return b""
