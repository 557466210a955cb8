"""A variant of a picture."""

from math import cos, radians, sin

import numpy as np
from PIL import Image, ImageEnhance, ImageOps

from workbench.core.arrays import Floats
from workbench.evaluation.augmentation.settings import Augmentation

Colour = tuple[int, ...]


def varied_picture(picture: Image.Image, settings: Augmentation, random: np.random.Generator) -> Image.Image:
    """Every draw is made whether or not it is used, so that one slider moves only its own change."""
    move, crop, flip, colour, erase = random.random((5, 4))
    background = _background(picture)
    if settings.rotate or settings.scale or settings.shift or settings.crop:
        picture = _moved(picture, settings, 2 * move - 1, crop, background)
    if settings.flip in ("horizontal", "both") and flip[0] < 0.5:
        picture = ImageOps.mirror(picture)
    if settings.flip in ("vertical", "both") and flip[1] < 0.5:
        picture = ImageOps.flip(picture)
    if settings.colour:
        for change, draw in zip(
            (ImageEnhance.Brightness, ImageEnhance.Contrast, ImageEnhance.Color), colour[:3], strict=True
        ):
            picture = change(picture).enhance(1 + settings.colour * (2 * draw - 1))
    if settings.erase:
        picture = _erased(picture, settings.erase, erase, background)
    if settings.noise:
        pixels = np.asarray(picture, np.float32)
        pixels += 255 * settings.noise * random.standard_normal(pixels.shape, np.float32)
        picture = Image.fromarray(np.rint(pixels.clip(0, 255)).astype(np.uint8))
    return picture


def _background(picture: Image.Image) -> Colour:
    """The middle value of the edges, to fill what a turn uncovers."""
    pixels = np.atleast_3d(np.asarray(picture))
    edges = np.sort(np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]]), axis=0)
    return tuple(edges[len(edges) // 2].tolist())


def _moved(picture: Image.Image, settings: Augmentation, move: Floats, crop: Floats, background: Colour) -> Image.Image:
    """In one resampling, as each blurs. The map runs from a pixel of the variant to its place in the original."""
    size, angle, cut = np.array(picture.size), radians(settings.rotate * move[0]), settings.crop * crop[0]
    turn = np.array([[cos(angle), -sin(angle)], [sin(angle), cos(angle)]]) * (1 - cut) / (1 + settings.scale) ** move[1]
    centre = size * (0.5 + settings.shift * move[2:] + cut * (crop[1:3] - 0.5))
    terms = np.column_stack([turn, centre - turn @ size / 2]).ravel().tolist()
    return picture.transform(
        picture.size, Image.Transform.AFFINE, terms, Image.Resampling.BICUBIC, fillcolor=background
    )


def _erased(picture: Image.Image, most: float, draws: Floats, background: Colour) -> Image.Image:
    size, tallness = np.array(picture.size), 0.3 + 0.4 * draws[1]
    sides = size * (most * (0.3 + 0.7 * draws[0])) ** np.array([tallness, 1 - tallness])
    corner = np.rint((size - sides) * draws[2:])
    erased = picture.copy()
    erased.paste(background, tuple(np.append(corner, corner + np.rint(sides)).astype(int).tolist()))
    return erased
