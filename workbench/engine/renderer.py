"""Drawing a snapshot on demand, coarsely at once and finely if nothing newer is asked for."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from time import perf_counter
from typing import NamedTuple

from workbench.algorithms.parallel import each
from workbench.core.cancel import checkpoint
from workbench.core.errors import explained
from workbench.core.messages import msg
from workbench.engine import sampling
from workbench.engine.scene import Frame, Scene, Viewport
from workbench.figures.figure import Figure
from workbench.figures.marks import Curve, Image, Mark, Points, Ribbon, Surface
from workbench.figures.typeset import typeset
from workbench.figures.view import Content, Notice, Panel, Tab, View
from workbench.methods.catalogue import METHODS
from workbench.methods.reference import guide

COARSE_SECONDS, FINE_SECONDS = 0.002, 0.6
FEWEST_CELLS, MOST_COARSE_CELLS, MOST_CELLS, PIXELS_PER_FINE_CELL = 56**2, 160**2, 1200**2, 1.5
REST_BEFORE_REFINING = 0.06
SECONDS_BETWEEN_PARTIALS = 0.08

Rasters = dict[tuple[Points, sampling.Window], list[Mark]]


class _Drawn(NamedTuple):
    scene: Scene
    view: View
    tab: Tab
    contents: dict[str, Content]


class Renderer:
    def __init__(self) -> None:
        self._drawn: _Drawn | None = None
        self._rasters: Rasters = {}
        self._seconds_per_cell = COARSE_SECONDS / FEWEST_CELLS

    def frames(self, scene: Scene) -> Iterator[Frame]:
        drawn = self._drawn
        if not (drawn and drawn.scene.moment is scene.moment and drawn.scene.asks_the_same_as(scene)):
            self._drawn, (drawn, slow) = None, self._draw(scene)
            shown_at = 0.0
            if any(isinstance(content, Notice) for content in drawn.contents.values()):
                yield self._frame(scene, drawn, fine=False)._replace(is_final=False)
            for key, partials in slow.items():
                for content in partials:
                    drawn.contents[key] = content
                    if perf_counter() - shown_at > SECONDS_BETWEEN_PARTIALS:
                        yield self._frame(scene, drawn, fine=False)._replace(is_final=False)
                        shown_at = perf_counter()
            self._drawn = drawn
        yield (frame := self._frame(scene, drawn, fine=False))
        if not frame.is_final:
            checkpoint(wait=REST_BEFORE_REFINING)
            yield self._frame(scene, drawn, fine=True)

    def finished(self, figure: Figure, window: sampling.Window, seconds: float) -> Figure:
        """For an export: its surfaces as fine as can be had in about that time."""
        self._figure(figure, window, None, self._rasters)  # to learn what a cell costs
        return self._figure(figure, window, seconds, self._rasters)

    def _draw(self, scene: Scene) -> tuple[_Drawn, dict[str, Iterator[Content]]]:
        view, method = scene.analysis.view(scene.moment), METHODS[scene.analysis.method]
        about = Tab(
            "guide", msg("How it works"), [Panel("guide", msg("How it works"), lambda _: typeset(guide(method)))]
        )
        view = view._replace(tabs=[*view.tabs, *scene.more_tabs, about])
        tab = next((tab for tab in view.tabs if tab.key == scene.tab), view.tabs[0])
        partials = {panel.key: contents_of(panel, scene) for panel in tab.panels}
        return _Drawn(scene, view, tab, {key: next(contents) for key, contents in partials.items()}), partials

    def _frame(self, scene: Scene, drawn: _Drawn, fine: bool) -> Frame:
        contents, sampled, is_final = dict(drawn.contents), set(), True
        earlier, self._rasters = self._rasters, {}
        for key, figure in drawn.contents.items():
            if not isinstance(figure, Figure) or not any(map(sampling.depends_on_view, figure.marks)):
                continue
            width, height, zoom, space = scene.viewports.get(key, Viewport())
            window = sampling.Window(zoom if zoom and space == figure.space else figure.extent, width, height)
            contents[key] = self._figure(figure, window, FINE_SECONDS if fine else None, earlier)
            is_final &= fine or not any(isinstance(mark, Surface) for mark in figure.marks)
            sampled.add(key)
        return Frame(scene, drawn.view, drawn.tab, contents, frozenset(sampled), is_final, dict(drawn.contents))

    def _figure(self, figure: Figure, window: sampling.Window, seconds: float | None, rasters: Rasters) -> Figure:
        """With no `seconds` to spend, it is coarse."""
        if not (n_slow := sum(map(sampling.depends_on_view, figure.marks))):
            return figure
        sample = partial(self._sampled, window=window, seconds=seconds, rasters=rasters)
        parts = each(sample, figure.marks) if n_slow > 1 else map(sample, figure.marks)
        # Images go underneath, or a raster of points would hide the borders.
        marks = sorted((mark for part in parts for mark in part), key=lambda mark: not isinstance(mark, Image))
        return replace(figure, marks=marks)

    def _sampled(self, mark: Mark, window: sampling.Window, seconds: float | None, rasters: Rasters) -> list[Mark]:
        if isinstance(mark, Surface):
            return self._surface(mark, window, seconds)
        if isinstance(mark, Curve | Ribbon):
            return sampling.curve(mark, window)
        if isinstance(mark, Points) and sampling.depends_on_view(mark):
            self._rasters[mark, window] = rasters.get((mark, window)) or sampling.raster(mark, window)
            return self._rasters[mark, window]
        return [mark]

    def _surface(self, mark: Surface, window: sampling.Window, seconds: float | None) -> list[Mark]:
        most = min(window.width * window.height / PIXELS_PER_FINE_CELL, MOST_CELLS) if seconds else MOST_COARSE_CELLS
        n_cells = int(max(FEWEST_CELLS, min(most, (seconds or COARSE_SECONDS) / self._seconds_per_cell)))
        started = perf_counter()
        marks = sampling.surface(mark, window, n_cells)
        self._seconds_per_cell = (perf_counter() - started) / n_cells
        return marks


def contents_of(panel: Panel, scene: Scene) -> Iterator[Content]:
    """A picture that fails says so in its own panel."""
    try:
        drawn = panel.draw(scene.choices)
        yield from drawn if isinstance(drawn, Iterator) else [drawn]
    except Exception as error:
        yield Notice(explained(error).message)
