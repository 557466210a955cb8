"""What a report says, whatever its format."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date, datetime
from itertools import zip_longest
from math import ceil
from typing import Any, NamedTuple

from workbench.core.messages import tr
from workbench.figures.diagram import Diagram
from workbench.figures.figure import Figure
from workbench.figures.view import Headline, Sheet
from workbench.ui.exports.grid import Cells
from workbench.ui.exports.picture import Picture
from workbench.workspace.differences import Facts, differing, facts
from workbench.workspace.runs import Run

MOST_ROWS, MOST_COLUMNS, MOST_EDITS, MOST_NAMED = 40, 16, 12, 3
CROWDED = 12
"""An axis with more names than this needs more room."""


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
        names = list(dict.fromkeys(str(run.table.title) for run in runs if str(run.table.title)))
        title = tr("Report on {data}", data=names) if 0 < len(names) <= MOST_NAMED else tr("Report")
        return cls(title, about, list(_compared(runs)), list(map(_chapter, runs)))


def sizes(row: Sequence[Picture], width: float) -> tuple[float, float]:
    """The width and height of each picture in a row."""
    is_tall = any(isinstance(one.content, Figure) and len(one.content.y.ticks) > CROWDED for one in row)
    return width / len(row), width * (0.7 if is_tall else 0.42 if len(row) > 1 else 0.48)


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
        lines.insert(1, (tr("Changes to the data"), tr("; ").join(edits)))
    half = ceil(len(lines) / 2)
    rows = [(*left, *right) for left, right in zip_longest(lines[:half], lines[half:], fillvalue=("", ""))]
    return Cells([tr("Setting"), tr("Value")] * 2, rows, [False] * 4)


def _compared(runs: Sequence[Run]) -> Iterator[Titled]:
    """A row for each run. Runs that lead with different numbers, such as an accuracy and a t, get a table each."""

    def table(title: str, group: Sequence[Run], lines: Sequence[Facts], names: Sequence[str]) -> Titled:
        rows = [[run.name, *(own.get(name, "–") for name in names)] for run, own in zip(group, lines, strict=True)]
        return Titled(title, Cells([tr("Name"), *names], rows, [False] * (len(names) + 1)))

    groups = defaultdict(list)
    for run in runs:
        groups[str(run.view.headlines[0].label) if run.view.headlines else ""].append(run)
    for group in groups.values():
        numbers = [
            {tr("Method"): str(run.title)}
            | {str(one.label): f"{one.value} ({one.remark})".removesuffix(" ()") for one in run.view.headlines}
            for run in group
        ]
        yield table("", group, numbers, list({name: None for own in numbers for name in own}))
        if names := differing(settings := list(map(facts, group))):
            yield table(tr("Settings that differ"), group, settings, names)
