"""What a report says, whatever its format."""

from collections.abc import Iterator, Sequence
from datetime import date, datetime
from itertools import zip_longest
from math import ceil
from typing import Any, NamedTuple

from workbench.core.messages import Text, tr
from workbench.figures.diagram import Diagram
from workbench.figures.figure import Figure
from workbench.figures.view import Headline, Sheet
from workbench.ui.exports.grid import Cells
from workbench.ui.exports.picture import Picture
from workbench.workspace.differences import differing, facts
from workbench.workspace.runs import Run

MOST_ROWS, MOST_COLUMNS, MOST_EDITS = 40, 16, 12
CROWDED = 16
"""A picture with more names than this along the bottom needs the page's width."""


class Titled(NamedTuple):
    title: str
    cells: Cells


class Part(NamedTuple):
    """A tab of the result."""

    title: str
    pictures: Sequence[Picture]
    tables: Sequence[Titled]

    def rows(self) -> Iterator[Sequence[Picture]]:
        """Two abreast, unless they need the width. Of an odd number, the first is the main one."""
        narrow = [picture for picture in self.pictures if not _is_wide(picture)]
        yield from (narrow[max(end - 2, 0) : end] for end in range(2 - len(narrow) % 2, len(narrow) + 1, 2))
        yield from ([picture] for picture in self.pictures if _is_wide(picture))


class Chapter(NamedTuple):
    title: str
    about: str
    sentence: str
    notes: Sequence[str]
    headlines: Sequence[Headline]
    parts: Sequence[Part]


class Report(NamedTuple):
    title: str
    about: str
    comparison: Sequence[Titled]
    chapters: Sequence[Chapter]

    @classmethod
    def of(cls, runs: Sequence[Run]) -> "Report":
        about = tr("Made with StatLearn Workbench on {date}", date=date.today().isoformat())
        if len(runs) == 1:
            return cls(runs[0].name, about, [], [_chapter(runs[0])])
        title = ", ".join(dict.fromkeys(str(run.table.title) for run in runs if str(run.table.title)))
        return cls(
            tr("Report on {data}", data=title) if title else tr("Report"),
            about,
            _compared(runs),
            [*map(_chapter, runs)],
        )


def sizes(row: Sequence[Picture], width: float) -> tuple[float, float]:
    """The width and height of each picture in a row."""
    return width / len(row), width * (0.42 if len(row) > 1 else 0.48)


def _is_wide(picture: Picture) -> bool:
    return not isinstance(picture.content, Figure) or len(picture.content.x.ticks) > CROWDED


def _chapter(run: Run) -> Chapter:
    parts, seen = [], set()
    for tab in run.view.tabs:
        pictures, tables = [], []
        for panel in tab.panels:
            content: Any = panel.draw({})
            title = str(getattr(content, "title", "") or panel.title)
            if (panel.key, title) in seen:
                continue
            seen.add((panel.key, title))
            if isinstance(content, Figure | Diagram):
                pictures.append(Picture(title, content))
            elif isinstance(content, Sheet):
                tables.append(Titled(title, Cells.of(content, MOST_ROWS, MOST_COLUMNS)))
        if pictures or tables:
            parts.append(Part(tr("Overview") if tab.key == "live" else str(tab.title), pictures, tables))
    parts.append(Part(tr("Data and settings"), [], [Titled("", _settings(run))]))
    when = datetime.fromisoformat(run.kept_at).strftime("%Y-%m-%d %H:%M")
    about = " · ".join(text for text in map(str, (run.title, run.table.title, when)) if text and text != run.name)
    return Chapter(run.name, about, str(run.view.sentence), run.result.notes, run.view.headlines, parts)


def _settings(run: Run) -> Cells:
    lines, edits = list(facts(run).items()), list(dict.fromkeys(str(edit.describe()) for edit in run.edits))
    if len(edits) > MOST_EDITS:
        edits[MOST_EDITS:] = ["…"]
    if edits:
        lines.insert(1, (tr("Changes to the data"), "; ".join(edits)))
    half = ceil(len(lines) / 2)
    rows = [(*left, *right) for left, right in zip_longest(lines[:half], lines[half:], fillvalue=("", ""))]
    return Cells([tr("Setting"), tr("Value")] * 2, rows, [False] * 4)


def _compared(runs: Sequence[Run]) -> list[Titled]:
    def table(title: Text, lines: Sequence[dict[str, str]], names: Sequence[str]) -> Titled:
        rows = [[name, *(own.get(name, "–") for own in lines)] for name in names]
        return Titled(str(title), Cells(["", *(run.name for run in runs)], rows, [False] * (len(runs) + 1)))

    numbers = [
        {tr("Method"): str(run.title)}
        | {str(one.label): f"{one.value} ({one.remark})".removesuffix(" ()") for one in run.view.headlines}
        for run in runs
    ]
    settings = list(map(facts, runs))
    tables = [
        table(tr("Results"), numbers, list({name: None for own in numbers for name in own})),
        table(tr("Settings that differ"), settings, differing(settings)),
    ]
    return [one for one in tables if one.cells.rows]
