"""Decoding the picture and sound files that a table's cells name."""

from collections.abc import Iterator
from contextlib import contextmanager
from math import ceil
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from workbench.core.arrays import Floats
from workbench.core.cancel import checkpoint
from workbench.core.errors import InputError, require_memory
from workbench.core.messages import msg
from workbench.data.whereabouts import located

if TYPE_CHECKING:
    from soundfile import SoundFile

FORMATS = ("PNG", "JPEG", "GIF", "TIFF", "BMP", "WEBP")
"""Pillow knows more, but runs other programs for some of them."""
BLOCK_FRAMES, UNKNOWN_LENGTH = 1 << 18, 1 << 62
DRAWN_SECONDS = 30


class Sound(NamedTuple):
    samples: NDArray[np.float32]
    """Mono, and from -1 to 1."""
    rate: int


def open_picture(path: str, side: int) -> Image.Image:
    """Upright and opaque, in mode "L" or "RGB". It keeps its shape, and its shorter side is at most `side`."""
    with _decoding(path) as place, Image.open(place, formats=FORMATS) as stored:
        shrink = min(side / min(stored.size), 1)
        size = max(round(stored.width * shrink), 1), max(round(stored.height * shrink), 1)
        return plain(stored, size)[0]


def picture_size(path: str) -> tuple[int, int]:
    """Its width and height when upright."""
    with _decoding(path) as place, Image.open(place, formats=FORMATS) as stored:
        return stored.size[::-1] if _is_turned(stored) else stored.size


def plain(picture: Image.Image, size: tuple[int, int]) -> tuple[Image.Image, bool]:
    """Decoded, upright, opaque and 8-bit, at `size` before it is turned; and whether any of it was transparent."""
    is_reduced = size != picture.size
    picture.draft(None, size)  # a JPEG can be decoded straight to a fraction of its size
    picture.load()
    is_turned = _is_turned(picture)
    ImageOps.exif_transpose(picture, in_place=True)
    picture, was_transparent = _opaque(_eight_bit(picture))
    if is_reduced:
        checkpoint()
        picture = picture.resize(size[::-1] if is_turned else size, Image.Resampling.HAMMING, reducing_gap=1.5)
    return picture, was_transparent


def open_sound(path: str, seconds: float | None = None) -> Sound:
    """The first `seconds`, or all of it."""
    with sound_file(path) as file:
        n_frames = file.frames if seconds is None else min(file.frames, ceil(seconds * file.samplerate))
        if n_frames > BLOCK_FRAMES:
            require_memory(8 * n_frames, msg("Use shorter recordings."))
        return Sound(np.concatenate([*_mono_blocks(file, n_frames)]), file.samplerate)


def waveform(path: str, n_bars: int) -> tuple[Floats, Floats, Floats]:
    """Of up to `DRAWN_SECONDS`."""
    return envelope(open_sound(path, DRAWN_SECONDS), n_bars)


def envelope(sound: Sound, n_bars: int) -> tuple[Floats, Floats, Floats]:
    """The start of each stretch of time, and its lowest and highest sample."""
    samples, rate = sound
    starts = np.linspace(0, len(samples), min(n_bars, len(samples)), endpoint=False).astype(int)
    return starts / rate, np.minimum.reduceat(samples, starts), np.maximum.reduceat(samples, starts)


def sound_length(path: str) -> float:
    """In seconds, from the header."""
    with sound_file(path) as file:
        return float(file.frames / file.samplerate)


@contextmanager
def sound_file(path: str) -> Iterator["SoundFile"]:
    from soundfile import SoundFile

    with _decoding(path) as place, SoundFile(place) as file:
        if not 0 < file.frames < UNKNOWN_LENGTH:
            raise EOFError
        yield file


def _mono_blocks(file: "SoundFile", n_frames: int) -> Iterator[NDArray[np.float32]]:
    while n_frames > 0 and len(block := file.read(min(n_frames, BLOCK_FRAMES), "float32", always_2d=True)):
        checkpoint()
        n_frames -= len(block)
        mono = block.mean(axis=1) if file.channels > 1 else block[:, 0]
        yield mono if np.isfinite(mono).all() else np.nan_to_num(mono, posinf=0, neginf=0)


@contextmanager
def _decoding(path: str) -> Iterator[str]:
    """Yields where the file is now."""
    name, place = Path(path).name, located(path)
    if not Path(place).is_file():  # which also keeps out a pipe that would never end
        raise InputError(msg("There is no file “{path}”. Check its name and folder.", path=path))
    try:
        yield place
    except InputError:
        raise
    except Image.DecompressionBombError:
        raise InputError(msg("“{name}” has too many pixels to open. Save a smaller copy.", name=name)) from None
    except (OSError, EOFError, SyntaxError, TypeError, ValueError, RuntimeError):
        message = msg("“{name}” is damaged, locked, or in a format that cannot be read. Save it again.", name=name)
        raise InputError(message) from None


def _is_turned(picture: Image.Image) -> bool:
    return picture.getexif().get(0x0112) in (5, 6, 7, 8) and picture.format != "TIFF"


def _eight_bit(picture: Image.Image) -> Image.Image:
    """Pillow's own conversion would turn everything above 255 white."""
    if not picture.mode.startswith(("I", "F")):
        return picture
    values = np.nan_to_num(np.asarray(picture, np.float32), posinf=0, neginf=0)
    low, high = (0, 65535) if picture.mode.startswith("I;16") else (values.min(), values.max())
    return Image.fromarray(np.rint((values - low) * (255 / (high - low or 1))).astype(np.uint8))


def _opaque(picture: Image.Image) -> tuple[Image.Image, bool]:
    mode = "L" if picture.mode in ("1", "L", "LA") else "RGB"
    if picture.has_transparency_data and (picture := picture.convert("RGBA")).getchannel("A").getextrema()[0] != 255:
        paper = Image.new(mode, picture.size, "white")
        paper.paste(picture, mask=picture)
        return paper, True
    return picture if picture.mode == mode else picture.convert(mode), False
