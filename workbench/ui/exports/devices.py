"""Whatever can be painted, as PNG, SVG or PDF."""

import re
from collections.abc import Callable, Iterable
from io import BytesIO
from unicodedata import normalize

import numpy as np
from PIL import Image
from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSizeF
from PySide6.QtGui import QFontInfo, QImage, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from workbench.ui.exports.ink import font
from workbench.ui.theme import theme

PIXELS_PER_INCH = 96
_NOT_XML = re.compile(rb"[\x00-\x08\x0b\x0c\x0e-\x1f]")
_CHARACTER_MAP, _RADICAL = re.compile(rb"beginbfrange.*?endbfrange", re.DOTALL), re.compile(rb"<(2[EF][0-9A-F]{2})>")
_SIMPLIFIED_RADICALS = str.maketrans(
    "⺠⻄⻅⻆⻉⻋⻓⻔⻘⻚⻛⻜⻝⻢⻣⻤⻥⻦⻨⻩⻬⻮⻰", "民西见角贝车长门青页风飞食马骨鬼鱼鸟麦黄齐齿龙"
)
"""Those that Unicode does not normalise."""

Draw = Callable[[QPainter, QRectF], None]


def as_image(draw: Draw, size: QSizeF, scale: float) -> Image.Image:
    """NumPy holds the pixels, since Qt would keep the interpreter lock while it cleared a large image."""
    width, height = round(size.width() * scale), round(size.height() * scale)
    pixels = np.full((height, width), np.array(theme().colour("surface").getRgb(), np.uint8).view(np.uint32))
    image = QImage(pixels.data, width, height, QImage.Format.Format_RGBX8888)
    with QPainter(image) as painter:
        painter.scale(scale, scale)
        draw(painter, QRectF(0, 0, size.width(), size.height()))
    return Image.frombuffer("RGBX", (width, height), pixels, "raw", "RGBX", 0, 1).convert("RGB")


def as_png(draw: Draw, size: QSizeF, scale: float) -> bytes:
    file = BytesIO()
    as_image(draw, size, scale).save(file, "PNG", dpi=(scale * PIXELS_PER_INCH,) * 2)
    return file.getvalue()


def as_svg(draw: Draw, size: QSizeF, title: str) -> bytes:
    buffer, area = QBuffer(), QRectF(0, 0, size.width(), size.height())
    device = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the version that can clip
    device.setOutputDevice(buffer)
    device.setResolution(PIXELS_PER_INCH)
    device.setSize(size.toSize())
    device.setViewBox(area)
    device.setTitle(title)
    with QPainter(device) as painter:
        painter.fillRect(area, theme().colour("surface"))
        draw(painter, area)
    # Qt names its font by an alias that no other program knows.
    families = "".join(f"'{name}', " for name in dict.fromkeys([QFontInfo(font()).family(), *font().families()[1:]]))
    alias, real = f'font-family="{",".join(font().families())}"', f'font-family="{families}sans-serif"'
    return _NOT_XML.sub(b" ", bytes(buffer.data().data())).replace(alias.encode(), real.encode())


def as_pdf(pages: Iterable[Draw], size: QSizeF, title: str) -> bytes:
    buffer, area = QBuffer(), QRectF(0, 0, size.width(), size.height())
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    device = QPdfWriter(buffer)
    exactly = QPageSize.SizeMatchPolicy.ExactMatch
    device.setPageSize(QPageSize(size / PIXELS_PER_INCH, QPageSize.Unit.Inch, matchPolicy=exactly))
    device.setPageMargins(QMarginsF())
    device.setResolution(PIXELS_PER_INCH)
    device.setTitle(title)
    device.setCreator("StatLearn Workbench")
    with QPainter(device) as painter:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        for number, draw in enumerate(pages):
            if number:
                device.newPage()
            painter.fillRect(area, theme().colour("surface"))
            draw(painter, area)
    return _CHARACTER_MAP.sub(lambda found: _RADICAL.sub(_as_character, found[0]), bytes(buffer.data().data()))


def _as_character(code: re.Match[bytes]) -> bytes:
    """A character such as 行 shares its glyph with a radical. Qt names the radical, which a search would not find."""
    radical = chr(int(code[1], 16))
    return b"<%04X>" % ord(normalize("NFKC", radical.translate(_SIMPLIFIED_RADICALS)))
