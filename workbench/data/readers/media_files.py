"""What a file in a folder holds, and whether it is whole, told from a few of its bytes."""

import os
import re
from pathlib import Path

from PIL import Image

from workbench.core.errors import InputError
from workbench.data.column import MEDIA
from workbench.data.media import open_picture, sound_file
from workbench.data.source import TEXTS
from workbench.data.whereabouts import notice

UNDECODED = (".heic", ".heif", ".avif", ".jxl", ".svg", ".dng", ".cr2", ".nef", ".arw", ".m4a", ".aac", ".wma", ".amr")
_KINDS = dict.fromkeys(TEXTS, "text") | {ending: kind.value for kind in MEDIA for ending in MEDIA[kind]}
_KINDS |= dict.fromkeys(UNDECODED, "undecoded")
_SIGNATURES = {
    "image": re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8[79]a.*\0|RIFF....WEBP", re.DOTALL),
    "audio": re.compile(rb"RIFF....WAVE|FORM....AIF|fLaC\0|ID3[\2-\4]", re.DOTALL),
}
HEAD_BYTES, TAIL_BYTES = 32, 65536
STREAMED = 0x7FFF0000
"""A recorder that cannot know the length ahead writes one at least this large."""


def kind_of(path: str) -> str:
    """By its ending, or else by how it starts: text, image, audio, undecoded or other."""
    _, dot, ending = path.rpartition(os.sep)[2].rpartition(".")
    if dot and (kind := _KINDS.get(f".{ending.lower()}")):
        return kind
    head = _ends(path, 0)[0]
    return next((kind for kind in _SIGNATURES if _SIGNATURES[kind].match(head)), "other" if dot and ending else "text")


def is_whole(path: str, kind: str) -> bool:
    try:
        path.encode()  # a table's cells are Unicode
        return notice(path) and (_is_whole_picture(path) if kind == "image" else _is_whole_sound(path))
    except (InputError, UnicodeError):
        return False


def _is_whole_picture(path: str) -> bool:
    head, tail, size = _ends(path, 8)
    if head.startswith(b"\x89PNG"):
        looks_whole = tail.startswith(b"IEND")
    elif head.startswith(b"\xff\xd8\xff"):
        tail = tail if tail.endswith(b"\xff\xd9") else _ends(path, TAIL_BYTES)[1]  # phones append data of their own
        looks_whole = tail.rfind(b"\xff\xd9") > tail.rfind(b"\xff\xda")
    elif head.startswith(b"GIF8"):
        looks_whole = tail.endswith(b"\0;")
    elif head.startswith(b"BM"):
        looks_whole = int.from_bytes(head[2:6], "little") == size
    elif head.startswith((b"II*\0", b"MM\0*")):
        looks_whole = _holds_every_strip(path, size)
    else:
        looks_whole = head[8:12] == b"WEBP" and int.from_bytes(head[4:8], "little") + 8 == size
    return looks_whole or bool(open_picture(path, 1))  # only a doubtful file is decoded


def _holds_every_strip(path: str, size: int) -> bool:
    try:
        with Image.open(path, formats=["TIFF"]) as picture:
            tags = picture.tag_v2  # type: ignore[attr-defined]
            return bool(tags[273][-1] + tags[279][-1] <= size)
    except Exception:  # decoding it will tell
        return False


def _is_whole_sound(path: str) -> bool:
    head, _, size = _ends(path, 0)
    promised = int.from_bytes(head[4:8], "little" if head.startswith(b"RIFF") else "big")
    if head.startswith((b"RIFF", b"FORM")) and size < promised < STREAMED:
        return False
    with sound_file(path) as file:
        if file.format == "FLAC":
            file.seek(file.frames - 1)
    return True


def _ends(path: str, n_last: int) -> tuple[bytes, bytes, int]:
    """Its first bytes, its last, and its size; nothing for what is not a readable file."""
    try:
        if (place := Path(path)).is_file():
            with place.open("rb", buffering=0) as file:
                head, size = file.read(HEAD_BYTES), file.seek(0, os.SEEK_END)
                file.seek(max(size - n_last, 0))
                return head, file.read(n_last), size
    except OSError:
        pass
    return b"", b"", 0
