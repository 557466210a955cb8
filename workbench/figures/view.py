"""What the result area shows at one step."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, NamedTuple

import pandas as pd

from workbench.core.messages import Text, tr
from workbench.figures.diagram import Diagram
from workbench.figures.figure import Figure
from workbench.figures.headings import HEADINGS


@dataclass(frozen=True, eq=False)
class Sheet:
    frame: pd.DataFrame
    caption: Text = ""
    verbatim: Collection[str] = ()
    """Columns that are named by the user's data, whose headings are not to be looked up."""
    headings: Mapping[str, Text] = field(default_factory=dict)
    """For columns that `HEADINGS` does not name, or names otherwise."""
    title: Text = ""
    """In place of its panel's."""

    def cells(self) -> pd.DataFrame:
        """The frame as it is shown. Its keys stay in English for programs."""
        if "term" not in self.frame or "term" in self.verbatim:
            return self.frame
        return self.frame.replace({"term": {"intercept": tr("intercept")}})

    def column_titles(self) -> list[str]:
        known = {**HEADINGS, **self.headings}
        return [str(name if name in self.verbatim else known.get(name, name)) for name in self.frame.columns]


@dataclass(frozen=True, eq=False)
class Notice:
    """Stands in for a picture that is not there."""

    text: Text


@dataclass(frozen=True, eq=False)
class Guide:
    markdown: str
    formulas: Mapping[str, str]
    """SVG pictures, by the names that the Markdown refers to."""


@dataclass(frozen=True, eq=False)
class Code:
    text: str
    caption: Text
    name: str
    """To suggest for its file."""
    save: Callable[[Path], None]


Content = Figure | Diagram | Sheet | Notice | Guide | Code
Choices = Mapping[str, Any]
"""What the viewer has chosen: axes, held values, the selected `row` or `node`, and `folded` nodes."""


class Panel(NamedTuple):
    key: str
    title: Text
    draw: Callable[[Choices], Content | Iterator[Content]]
    """Called only while the panel is in view. A slow panel yields as it fills in."""


class Tab(NamedTuple):
    key: str
    title: Text
    panels: Sequence[Panel]
    widths: tuple[int, int] = (1, 1)
    """Of the two columns that the panels stand in, or of the two rows if they are stacked."""
    arrangement: Literal["usual", "stacked", "two then one"] = "usual"
    """Usually the first panel has the left column, unless there are four."""


class Headline(NamedTuple):
    label: Text
    value: Text
    remark: Text = ""


class View(NamedTuple):
    sentence: Text
    headlines: Sequence[Headline]
    tabs: Sequence[Tab]
    caption: Text = ""
    """What this step did."""
