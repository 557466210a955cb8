"""Small folders of pictures and sounds."""

from io import BytesIO

import numpy as np
import soundfile
from PIL import Image


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def picture(format="PNG", level=128, size=(12, 8), seed=0, **options):
    pixels = np.random.default_rng(seed).integers(level - 40, level + 40, (*size[::-1], 3), np.uint8)
    Image.fromarray(pixels).save(file := BytesIO(), format, **options)
    return file.getvalue()


def sound(format="WAV", hertz=440, seconds=0.5, rate=8000):
    wave = 0.5 * np.sin(2 * np.pi * hertz * np.arange(int(seconds * rate)) / rate)
    soundfile.write(file := BytesIO(), wave, rate, format=format)
    return file.getvalue()


def dark_and_light(folder, n=12):
    """The two classes use the same names."""
    levels = {"dark": 50, "light": 200}
    return write(
        folder, {f"{name}/{at}.png": picture(level=levels[name], seed=at) for name in levels for at in range(n)}
    )
