"""What the window asks to have drawn, and what it gets back."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from workbench.core.steps import Moment

if TYPE_CHECKING:
    from workbench.figures.marks import Extent
    from workbench.figures.view import Choices, Content, Tab, View
    from workbench.methods.analysis import Analysis


class Viewport(NamedTuple):
    width: int = 480
    height: int = 420
    zoom: Extent | None = None
    space: Any = None
    """The axes on which the zoom was made."""


class Scene(NamedTuple):
    analysis: Analysis
    moment: Moment
    tab: str
    choices: Choices
    viewports: Mapping[str, Viewport]
    more_tabs: Sequence[Tab] = ()
    """To follow the method's own."""

    def asks_the_same_as(self, other: Scene) -> bool:
        return (self.tab, self.choices, self.more_tabs) == (other.tab, other.choices, other.more_tabs)


class Frame(NamedTuple):
    scene: Scene
    view: View
    tab: Tab
    contents: Mapping[str, Content]
    """By panel. Its marks are all ready to paint."""
    sampled: frozenset[str]
    """The panels that must be drawn again when their viewport changes."""
    is_final: bool
    originals: Mapping[str, Content]
    """The contents before they were sampled, from which an export draws them anew."""
