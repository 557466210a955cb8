"""Draw the start page's thumbnails, of samples and of demos, into resources/thumbnails."""

import os

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

import numpy as np
import pandas as pd
from PIL import Image, ImageOps
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QGuiApplication, QImage, QPainter, QPainterPath

from workbench.core.resources import RESOURCES
from workbench.data.media import open_picture, open_sound
from workbench.data.pixels import COLOURS, picture_in
from workbench.data.samples import SAMPLES
from workbench.engine.job import Job
from workbench.engine.renderer import Renderer
from workbench.engine.sampling import Window
from workbench.engine.scene import Scene
from workbench.figures.charts import jitter
from workbench.figures.figure import Figure
from workbench.figures.marks import Labels
from workbench.figures.palette import class_colours
from workbench.ui.exports.ink import coloured
from workbench.ui.pictures.painting import Mapping, paint_marks
from workbench.workspace.demos.demo import read_demo
from workbench.workspace.demos.listing import demos

WIDTH, HEIGHT, DEMO_WIDTH, DEMO_HEIGHT = 220, 128, 120, 96
AXES = {
    "iris": ("petal length (cm)", "petal width (cm)"),
    "breast-cancer": ("mean radius", "mean texture"),
    "wine": ("flavanoids", "color_intensity"),
    "diabetes": ("bmi", "progression"),
}
PILES = {"hair-eye": ("hair", "eye", 8), "peas": ("kind", "kind", 9)}
REPEATED = {"sleep", "first-base"}
GROUPED = {"plant-growth": ("group", "weight", "group"), "tooth-growth": ("dose", "length", "supplement")}


def coordinates(name: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    table = SAMPLES[name].open()
    if name == "digits":  # the dark pixels of the first three
        digit, row, column = np.nonzero(table.frame.iloc[:3, :64].to_numpy().reshape(3, 8, 8) > 7)
        return 7 * digit + column, -row, digit
    if name == "sounds":  # the outlines of two clips
        clips = np.array([open_sound(path).samples for path in table.frame["audio"].iloc[[0, 45]]])
        peaks = np.abs(clips).reshape(2, 50, -1).max(axis=2)
        clip, moment, level = np.indices((2, 50, 9)).reshape(3, -1)
        return moment, peaks[clip, moment] * (level / 4 - 1) - 1.2 * clip, clip
    if name == "balls":  # its trellis
        position, state = np.divmod(np.arange(9), 3)
        return position, state, table.columns["ball"].codes[position]
    if name == "sentences":  # the first few, a line each
        line = table.columns["sequence"].codes[:48]
        return pd.Series(line).groupby(line).cumcount().to_numpy(), -line, table.columns["label"].codes[:48]
    if name == "articles":  # a dot for each word of the first few
        words = table.frame["text"][:8].str.split().explode()
        return words.groupby(level=0).cumcount().to_numpy(), -words.index.to_numpy(), words.index.to_numpy() % 4
    if name == "links":  # a dot for each link, in the row of the page that it leads to
        return table.columns["from"].codes, -table.columns["to"].codes, table.columns["to"].codes % 7
    if name in PILES:  # a dot for every few that were counted
        across, colour, per_dot = PILES[name]
        rows = np.repeat(np.arange(len(table)), np.round(table.columns["count"].numbers / per_dot).astype(int))
        pile = table.columns[across].codes[rows]
        place = pd.Series(pile).groupby(pile).cumcount().to_numpy()
        return 5 * pile + place % 4, place // 4, table.columns[colour].codes[rows]
    if name in REPEATED:
        y = table.frame.iloc[:, 1:].to_numpy().T
        measure = np.repeat(np.arange(len(y)), len(table))
        return measure + jitter(y.size, 0.25), y.ravel(), measure
    if name in GROUPED:
        across, value, colour = (table.columns[column] for column in GROUPED[name])
        return across.codes + jitter(len(table), 0.25), value.numbers, colour.codes
    columns = [table.columns[axis] for axis in AXES[name]] if name in AXES else list(table)[:2]
    x, y = (column.numbers if column.is_numeric else column.codes for column in columns)
    last = list(table)[-1]
    repeats = pd.DataFrame({"x": x, "y": y}).groupby(["x", "y"]).cumcount().to_numpy() if len(table) < 20 else 0
    return x + 0.2 * repeats, y, last.codes if last.looks_like_labels else np.zeros(len(table), int)


def photograph(name: str) -> QImage:
    pixels = picture_in(SAMPLES[name].open(), COLOURS).astype(np.uint8)
    return ImageOps.fit(Image.fromarray(pixels), (WIDTH, HEIGHT)).toqimage()


def mosaic(name: str) -> QImage:
    sheet = Image.new("RGBA", (WIDTH, HEIGHT))
    for place, path in enumerate(SAMPLES[name].make()["image"].sample(15, random_state=0)):
        tile = open_picture(path, 40).resize((40, 40), Image.Resampling.NEAREST)
        sheet.paste(tile, (2 + 44 * (place % 5), 44 * (place // 5)))
    return sheet.toqimage()


def draw(name: str) -> QImage:
    if name in ("digit-pictures", "shapes"):
        return mosaic(name)
    if name == "photograph":
        return photograph(name)
    x, y, codes = coordinates(name)
    radius = 3 if len(x) > 100 else 6
    x, y = (8 + (size - 16) * (v - v.min()) / np.ptp(v) for v, size in ((x, WIDTH), (-y, HEIGHT)))
    image, colours = QImage(WIDTH, HEIGHT, QImage.Format.Format_ARGB32), class_colours(codes.max() + 1)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setOpacity(0.8)
        for across, down, code in zip(x, y, codes, strict=True):
            painter.setBrush(QColor(colours[code]))
            painter.drawEllipse(QPointF(across, down), radius, radius)
    return image


def draw_demo(name: str) -> QImage:
    """The marks of the first plot in its cover stage, on white, which suits either theme."""
    demo = read_demo(name)
    stage = demo.stages[demo.cover - 1]
    data = stage.data()
    job = Job(stage.request, data.table or data.original, lambda _: None)
    job.run()
    renderer = Renderer()
    *_, frame = renderer.frames(Scene(job.analysis, job.timeline.at(len(job.timeline)), stage.tab, {}, {}))
    plots = [one for key, one in frame.originals.items() if isinstance(one, Figure) and stage.panel in (key, None)]
    area, outline = QRectF(0, 0, 2 * DEMO_WIDTH, 2 * DEMO_HEIGHT), QPainterPath()
    extent = plots[0].extent_in(area.width(), area.height())
    marks = renderer.finished(plots[0], Window(extent, 2 * DEMO_WIDTH, 2 * DEMO_HEIGHT), 1).marks
    image = QImage(area.size().toSize(), QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    outline.addRoundedRect(area, 16, 16)
    with coloured("light"), QPainter(image) as painter:
        painter.setClipPath(outline)
        painter.fillRect(area, Qt.GlobalColor.white)
        paint_marks([mark for mark in marks if not isinstance(mark, Labels)], painter, Mapping(extent, area), ([], []))
    return image.scaledToWidth(DEMO_WIDTH, Qt.TransformationMode.SmoothTransformation)


if __name__ == "__main__":
    application = QGuiApplication([])
    for sample in SAMPLES:
        draw(sample).save(str(RESOURCES / "thumbnails" / f"{sample}.png"))
    for demo in demos():
        draw_demo(demo).save(str(RESOURCES / "thumbnails" / f"demo-{demo}.png"))
