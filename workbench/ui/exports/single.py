"""One picture as a file, at a chosen size."""

from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QSizeF

from workbench.core.errors import InputError, require_memory
from workbench.core.messages import msg
from workbench.ui.exports.devices import PIXELS_PER_INCH, as_pdf, as_png, as_svg
from workbench.ui.exports.ink import coloured
from workbench.ui.exports.picture import Picture
from workbench.workspace.export import write_file

FORMATS = ("png", "svg", "pdf")
NARROWEST, WIDEST, FEWEST_DPI, MOST_DPI, MOST_DOTS = 1.95, 50, 50, 1200, 40_000_000
BYTES_PER_DOT = 40


class Paper(NamedTuple):
    """The sides are in inches. Text has the same size in points on any paper."""

    width: float
    height: float
    dpi: float = 2 * PIXELS_PER_INCH
    theme: str = "light"

    @property
    def dots(self) -> tuple[int, int]:
        return round(self.width * self.dpi), round(self.height * self.dpi)

    def check(self) -> None:
        if not FEWEST_DPI <= self.dpi <= MOST_DPI:
            raise InputError(msg("Choose a resolution from {low} to {high}.", low=FEWEST_DPI, high=MOST_DPI))
        if not all(NARROWEST <= side <= WIDEST for side in self[:2]):
            raise InputError(msg("Each side must be from 5 to 127 cm, which is 2 to 50 inches."))
        if self.dots[0] * self.dots[1] > MOST_DOTS:
            raise InputError(msg("That is over {limit} pixels. Lower the size or the resolution.", limit=MOST_DOTS))


def write_picture(picture: Picture, paper: Paper, path: Path) -> None:
    """The format is the one that the path ends in."""
    paper.check()
    require_memory(BYTES_PER_DOT * paper.dots[0] * paper.dots[1], msg("Lower the size or the resolution."))
    scale = paper.dpi / PIXELS_PER_INCH
    draw, size = partial(picture.paint, scale=scale), QSizeF(*paper.dots) / scale
    with coloured(paper.theme):
        match path.suffix.lower():
            case ".png":
                content = as_png(draw, size, scale)
            case ".svg":
                content = as_svg(draw, size, str(picture.title))
            case ".pdf":
                content = as_pdf([draw], size, str(picture.title))
            case _:
                raise InputError(msg("End the name in one of: {endings}.", endings=[f".{kind}" for kind in FORMATS]))
    write_file(path, content)
