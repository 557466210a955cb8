"""Sample folders of pictures and sounds. Each is written into the user's cache when it is first opened."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import platformdirs
from PIL import Image, ImageColor, ImageDraw

from workbench.core.cancel import checkpoint
from workbench.data.files import open_table

Files = Iterator[tuple[str, bytes]]
RATE = 8000


def digit_pictures() -> pd.DataFrame:
    return _folder("digit-pictures", 1797, _digits)


def shapes() -> pd.DataFrame:
    return _folder("shapes", 300, _shapes)


def sounds() -> pd.DataFrame:
    return _folder("sounds", 160, _sounds)


def _folder(name: str, n_files: int, make: Callable[[int], Files]) -> pd.DataFrame:
    folder = platformdirs.user_cache_path("statlearn-workbench", appauthor=False) / "samples" / name
    if len(list(folder.glob("*/*"))) != n_files:  # a cache may be cleaned at any time, and in part
        folder.parent.mkdir(parents=True, exist_ok=True)
        shutil.rmtree(folder, ignore_errors=True)
        with TemporaryDirectory(dir=folder.parent) as draft:
            for file, content in make(n_files):
                checkpoint()
                (path := Path(draft, name, file)).parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)
            with suppress(OSError):  # another process was quicker
                Path(draft, name).rename(folder)
    return open_table(folder).frame


def _digits(n_files: int) -> Files:
    from sklearn.datasets import load_digits

    digits = load_digits()
    for place in range(n_files):
        picture = Image.fromarray(np.rint(digits.images[place] * 255 / 16).astype(np.uint8))
        yield f"{digits.target[place]}/{place + 1:04}.png", _png(picture)


def _shapes(n_files: int) -> Files:
    random = np.random.default_rng(0)
    for place in range(n_files):
        name, n_sides, reach = [("circle", 60, 0.85), ("square", 4, 1), ("triangle", 3, 1.1)][place % 3]
        paper, ink = (ImageColor.getrgb(f"hsl({random.integers(360)},70%,{light}%)") for light in (92, 40))
        picture = Image.new("RGB", (128, 128), paper)
        circle = *random.uniform(54, 74, 2), reach * random.uniform(36, 48)
        ImageDraw.Draw(picture).regular_polygon(circle, n_sides, random.uniform(0, 360), ink)
        yield f"{name}/{place // 3 + 1:03}.png", _png(picture.reduce(4))


def _sounds(n_files: int) -> Files:
    import soundfile

    random, time = np.random.default_rng(0), np.arange(RATE // 2) / RATE
    for place in range(n_files):
        name = ["rising", "falling", "plucked", "wavering"][place % 4]
        start, length, depth = random.uniform([0, 0.3, 0.1], [0.1, 0.4, 0.9])
        along = np.clip((time - start) / length, 0, 1)
        waver = depth / 4 * np.sin(random.uniform(12, 24) * along)
        octaves = {"rising": depth * (along - 0.5), "falling": depth * (0.5 - along), "wavering": waver}
        phase = 2 * np.pi * np.cumsum(random.uniform(300, 600) * 2 ** octaves.get(name, 0 * along)) / RATE
        tone = sum(random.uniform(0.5, 1) / overtone**2 * np.sin(overtone * phase) for overtone in (1, 2, 3))
        plucked = np.minimum(50 * along, 1) * np.exp(-(2 + 4 * depth) * along) * (1 - along**8)
        loudness = random.uniform(0.3, 0.6) * (plucked if name == "plucked" else np.sin(np.pi * along) ** 0.5)
        samples = loudness * tone + random.normal(0, random.uniform(0.005, 0.05), len(time))
        soundfile.write(file := BytesIO(), samples, RATE, format="WAV")
        yield f"{name}/{place // 4 + 1:02}.wav", file.getvalue()


def _png(picture: Image.Image) -> bytes:
    picture.save(file := BytesIO(), "PNG")
    return file.getvalue()
