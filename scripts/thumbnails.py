"""Draw the start page's sample thumbnails into resources/thumbnails."""

import os

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QGuiApplication, QImage, QPainter

from workbench.core.resources import RESOURCES
from workbench.data.samples import SAMPLES
from workbench.figures.palette import class_colours

WIDTH, HEIGHT, RADIUS = 380, 208, 4.5
AXES = {
    "iris": ("petal length (cm)", "petal width (cm)"),
    "breast-cancer": ("mean radius", "mean texture"),
    "wine": ("flavanoids", "color_intensity"),
    "diabetes": ("bmi", "progression"),
}


def draw(name: str) -> QImage:
    table = SAMPLES[name].open()
    x, y = (table.columns[axis].numbers for axis in AXES.get(name, ("x", "y")))
    x, y = (RADIUS + (size - 2 * RADIUS) * (v - v.min()) / np.ptp(v) for v, size in ((x, WIDTH), (-y, HEIGHT)))
    last = list(table)[-1]
    codes = last.codes if last.is_category else np.zeros(len(table), int)
    image, colours = QImage(WIDTH, HEIGHT, QImage.Format.Format_ARGB32), class_colours(codes.max() + 1)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setOpacity(0.8)
        for across, down, code in zip(x, y, codes, strict=True):
            painter.setBrush(QColor(colours[code]))
            painter.drawEllipse(QPointF(across, down), RADIUS, RADIUS)
    return image


if __name__ == "__main__":
    application = QGuiApplication([])
    for sample in SAMPLES:
        draw(sample).save(str(RESOURCES / "thumbnails" / f"{sample}.png"))
