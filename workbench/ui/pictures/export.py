"""A picture as an image, an SVG or a PDF."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QRect, QSize, QSizeF
from PySide6.QtGui import QImage, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

FORMATS = ("png", "svg", "pdf")
SCALE = 2
DOTS_PER_INCH = 96


def as_image(draw: Callable[[QPainter], None], size: QSize) -> QImage:
    image = QImage(size * SCALE, QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(SCALE)
    with QPainter(image) as painter:
        draw(painter)
    return image


def save(draw: Callable[[QPainter], None], size: QSize, path: Path) -> None:
    """The format is the one that the path ends in."""
    buffer = QBuffer()
    device: QSvgGenerator | QPdfWriter | None = None
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    match path.suffix.lower():
        case ".svg":
            device = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the version that can clip
            device.setOutputDevice(buffer)
            device.setSize(size)
            device.setViewBox(QRect(0, 0, size.width(), size.height()))
        case ".pdf":
            device = QPdfWriter(buffer)
            device.setPageSize(QPageSize(QSizeF(size) / DOTS_PER_INCH, QPageSize.Unit.Inch))
            device.setPageMargins(QMarginsF())
        case _:
            as_image(draw, size).save(buffer, "PNG")  # type: ignore[call-overload]
    if device:
        device.setResolution(DOTS_PER_INCH)
        with QPainter(device) as painter:
            draw(painter)
    path.write_bytes(buffer.data().data())
