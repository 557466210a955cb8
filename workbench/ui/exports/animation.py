"""A timeline as an animated GIF."""

from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageChops
from PySide6.QtCore import QRectF, QSizeF
from PySide6.QtGui import QPainter

from workbench.core.cancel import checkpoint
from workbench.core.messages import Text, msg, tr
from workbench.core.steps import Moment
from workbench.engine.renderer import contents_of
from workbench.engine.scene import Frame, Scene, Viewport
from workbench.engine.timeline import Timeline
from workbench.figures.figure import Figure
from workbench.figures.view import Code, Guide, Notice, Tab
from workbench.ui.exports.devices import as_image
from workbench.ui.exports.ink import RIGHT, Ink, coloured
from workbench.ui.exports.picture import Picture
from workbench.ui.panel_grid import places, stretches
from workbench.ui.theme import GAP, LARGE, SMALL, theme
from workbench.workspace.export import write_file

MOST_FRAMES, SECONDS_PER_SURFACE = 60, 0.15
N_COMMON, N_RARE, VISIBLE_ERROR = 160, 95, 8
MILLISECONDS, SLOWEST_FRAME, LAST_FRAME = 9000, 1200, 2500
ONE_PICTURE, SEVERAL, SCALE, FOOT = QSizeF(600, 520), QSizeF(860, 520), 1.25, 52


class Film(NamedTuple):
    timeline: Timeline
    scene: Scene
    """Whose choices and zooms hold at every step."""
    tab: Tab
    """With only the panels that are wanted."""
    theme: str = "light"

    def write(self, path: Path, progress: Callable[[float], None] = lambda _: None) -> None:
        moments, file = self.moments(), BytesIO()
        each = min(MILLISECONDS // len(moments), SLOWEST_FRAME)
        with coloured(self.theme):
            frames = self._frames(moments, progress)
            durations = [each] * (len(moments) - 1) + [LAST_FRAME]
            next(frames).save(file, "GIF", save_all=True, append_images=frames, duration=durations, loop=0)
        write_file(path, file.getvalue())

    def moments(self) -> list[Moment]:
        """Every step of a short fit. A long one gives each of its first steps, where most happens, and then fewer."""
        n = len(self.timeline)
        shares = np.linspace(0, 1, min(n, MOST_FRAMES))
        numbers = 1 + np.arange(len(shares)) + np.round((n - len(shares)) * shares**2).astype(int)
        return list({moment.number: moment for moment in map(self.timeline.at, numbers.tolist())}.values())

    def _frames(self, moments: list[Moment], progress: Callable[[float], None]) -> Iterator[Image.Image]:
        size = SEVERAL if len(self.tab.panels) > 1 else ONE_PICTURE
        for done, moment in enumerate(moments):
            checkpoint()
            progress(done / len(moments))
            yield with_palette(as_image(partial(self._paint, moment), size, SCALE))

    def _paint(self, moment: Moment, painter: QPainter, area: QRectF) -> None:
        view = self.scene.analysis.view(moment)
        now = {panel.key: panel for tab in view.tabs for panel in tab.panels}
        for panel, place in zip(self.tab.panels, self._areas(area.adjusted(GAP, SMALL, -GAP, -FOOT)), strict=True):
            picture = Picture(panel.title, Notice(msg("Nothing to show at this step.")))
            if panel.key in now:
                content = deque(contents_of(now[panel.key], self.scene), maxlen=1)[0]
                viewport = self.scene.viewports.get(panel.key, Viewport())
                zoom = viewport.zoom if isinstance(content, Figure) and content.space == viewport.space else None
                picture = Picture(getattr(content, "title", "") or now[panel.key].title, content, zoom)
            picture.paint(painter, place, SCALE, SECONDS_PER_SURFACE)

        foot, n = area.adjusted(0, area.height() - FOOT, 0, 0), len(self.timeline)
        painter.fillRect(foot, theme().colour("canvas"))
        painter.fillRect(QRectF(0, foot.top(), foot.width() * moment.number / n, 3), theme().colour("accent"))
        words, muted, foot = Ink(13), Ink(12, "muted"), foot.adjusted(LARGE, 3, -LARGE, 0)
        muted.line(painter, foot, tr("step {number} of {count}", number=moment.number, count=n), RIGHT)
        foot.setWidth(foot.width() - LARGE - muted.width(tr("step {number} of {count}", number=n, count=n)))
        caption = words.wrapped(view.caption, foot.width(), 2)
        words.lines(painter, foot.translated(0, (foot.height() - len(caption) * words.height) / 2), caption)

    def _areas(self, area: QRectF) -> Iterator[QRectF]:
        """As the window arranges them."""
        rows, columns = stretches(self.tab)
        ys = area.top() + area.height() * np.cumsum([0, *rows]) / sum(rows)
        xs = area.left() + area.width() * np.cumsum([0, *columns]) / sum(columns)
        for row, column, n_rows, n_columns in places(self.tab, len(self.tab.panels)):
            yield QRectF(xs[column], ys[row], xs[column + n_columns] - xs[column], ys[row + n_rows] - ys[row])


def with_palette(image: Image.Image) -> Image.Image:
    """The commonest colours keep shading smooth. A thin line would lose its own, so the rest go to what they miss."""
    common = image.quantize(N_COMMON)
    missed = np.asarray(ImageChops.difference(image, common.convert("RGB")).convert("L")) > VISIBLE_ERROR
    if not missed.any():
        return common
    rare = Image.fromarray(np.asarray(image)[missed][None]).quantize(N_RARE, Image.Quantize.MAXCOVERAGE)
    places, palette = np.array(common), common.getpalette() or []
    places[missed] = np.asarray(rare)[0] + len(palette) // 3
    both = Image.fromarray(places)
    both.putpalette(palette + (rare.getpalette() or []))
    return both


def films(timeline: Timeline, frame: Frame, colours: str) -> list[tuple[Text, Film]]:
    """Of the open tab, and of each of its panels. The guide and the code do not move, so the first tab stands in."""
    is_still = any(isinstance(content, Guide | Code) for content in frame.contents.values())
    tab = frame.view.tabs[0] if is_still else frame.tab
    tabs = [(panel.title, tab._replace(panels=[panel])) for panel in tab.panels]
    if len(tabs) > 1:
        tabs.insert(0, (msg("The whole {name} tab", name=tab.title), tab))
    return [(title, Film(timeline, frame.scene, one, colours)) for title, one in tabs]
