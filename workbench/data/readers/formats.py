"""Which reader a source needs."""

from collections.abc import Callable
from pkgutil import resolve_name
from typing import NamedTuple

from workbench.data.readers.task import Columns, Task
from workbench.data.source import PICTURES, SOUNDS, TEXTS, Pasted, Source


class Format(NamedTuple):
    reader: str
    suffixes: tuple[str, ...] = ()
    signatures: tuple[bytes, ...] = ()
    """How a binary file starts. It counts for more than its name, which is often wrong."""

    def load(self) -> Callable[[Task], Columns]:
        """A format's library is imported only when a file needs it."""
        return resolve_name(f"workbench.data.readers.{self.reader}")


DELIMITED = Format("delimited:read")
PICTURE = Format("picture:read", PICTURES, (b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a", b"II*\0", b"MM\0*"))
FOLDER = Format("folder:read", (*SOUNDS, ".m4a", ".heic"), (b"fLaC\0", b"OggS\0"))
FORMATS = [
    Format("spreadsheet:read", signatures=(b"PK\x03\x04", b"\xd0\xcf\x11\xe0")),
    Format("parquet:read", (".parquet", ".pq"), (b"PAR1\x15",)),
    Format("labelled:read_spss", (".sav", ".zsav"), (b"$FL2", b"$FL3")),
    Format("labelled:read_stata", (".dta",), (b"<stata_dta>",)),
    PICTURE,
    Format("json_lines:read", (".jsonl", ".ndjson", ".json")),
    Format("arff:read", (".arff",)),
    Format("conll:read", (".conll", ".conllu", ".iob", ".bio")),
    FOLDER,
]


def format_of(source: Source, files: str = "auto") -> Format:
    """`files` is the option of that name, which makes a lone picture or text one row rather than a table."""
    if isinstance(source, Pasted):
        return DELIMITED
    if source.is_dir():
        return FOLDER
    with source.open("rb") as file:
        start = file.read(16)
    name = source.name.lower().removesuffix(".gz")
    by_content = (known for known in FORMATS if start.startswith(known.signatures))
    by_name = (known for known in FORMATS if start and name.endswith(known.suffixes))
    found = next(by_content, None) or next(by_name, DELIMITED)
    is_lone_text = found is DELIMITED and files == "text" and source.suffix.lower() in ("", *TEXTS)
    return FOLDER if is_lone_text or (found is PICTURE and files in ("image", "audio")) else found
