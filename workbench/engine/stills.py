"""A view with every picture drawn and nothing left to compute, so that it can outlive its model and be saved."""

from collections import deque
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from inspect import isgeneratorfunction
from typing import Any

import numpy as np

from workbench.core.cancel import checkpoint
from workbench.core.steps import Moment
from workbench.engine.renderer import Renderer
from workbench.engine.scene import Scene, Viewport
from workbench.figures.diagram import Card, Diagram
from workbench.figures.figure import Figure
from workbench.figures.marks import Boxes, Image, Mark, Points, Rule
from workbench.figures.view import Choices, Content, Tab, View
from workbench.methods.analysis import Analysis

VIEWPORT = Viewport(560, 440)
MOST_DESCRIBED, MOST_CARDS = 400, 2000


@dataclass(frozen=True, eq=False)
class Drawn:
    """A panel's `draw`, once it has been called."""

    content: Content

    def __call__(self, _: Choices) -> Content:
        return self.content


@dataclass(frozen=True, eq=False)
class Listed:
    """A function of a point, box or node, as its answers."""

    answers: Mapping[int, Any]
    otherwise: Any = ""

    def __call__(self, place: int) -> Any:
        return self.answers.get(place, self.otherwise)


def still(analysis: Analysis, moment: Moment, choices: Choices, opened: Collection[str]) -> View:
    """Tabs that are slow to fill in are left out, unless they are among those `opened`."""
    view, renderer = analysis.view(moment), Renderer()

    def drawn(tab: Tab) -> Tab:
        scene = Scene(analysis, moment, tab.key, choices, {panel.key: VIEWPORT for panel in tab.panels})
        contents = deque(renderer.frames(scene), maxlen=1)[0].contents
        return tab._replace(panels=[panel._replace(draw=Drawn(_still(contents[panel.key]))) for panel in tab.panels])

    wanted = {view.tabs[0].key, *opened}
    tabs = [tab for tab in view.tabs if tab.key in wanted or not any(isgeneratorfunction(p.draw) for p in tab.panels)]
    return view._replace(tabs=list(map(drawn, tabs)))


def _still(content: Any) -> Content:
    if isinstance(content, Figure):
        return replace(content, marks=list(map(_still_mark, content.marks)), pickers=(), held=(), on_click=None)
    if isinstance(content, Diagram):
        top = np.argsort(content.depths, kind="stable").tolist()
        cards = Listed(_answers(content.card, top[:MOST_CARDS]), Card("…", "", ""))
        describe = Listed(_answers(content.describe, top[:MOST_DESCRIBED]))
        return replace(content, card=cards, describe=describe, pickers=())
    return content


def _still_mark(mark: Mark) -> Mark:
    match mark:
        case Points():
            return replace(mark, rows=None, describe=_described(mark.describe, len(mark.x)), on_drag=None)
        case Boxes():
            return replace(mark, describe=_described(mark.describe, len(mark.extents)), choose=None)
        case Rule():
            return replace(mark, on_drag=None)
        case Image():
            return replace(mark, points=None)
    return mark


def _described(describe: Callable[[int], Any] | None, n: int) -> Listed | None:
    return Listed(_answers(describe, range(n))) if describe and n <= MOST_DESCRIBED else None


def _answers(function: Callable[[int], Any], places: Iterable[int]) -> dict[int, Any]:
    answers = {}
    for place in places:
        checkpoint()
        answers[place] = function(place)
    return answers
