"""Summaries of numbers and frequencies of labels, for the whole table or by group."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Annotated

import numpy as np
import pandas as pd

from workbench.core.controls import ColumnChoice, Role
from workbench.core.errors import InputError
from workbench.core.messages import Message, counted, msg
from workbench.core.result import Result
from workbench.core.settings import Names, Settings
from workbench.core.steps import Moment, Step
from workbench.data.column import Column
from workbench.data.table import Table
from workbench.figures.association import scatter_matrix
from workbench.figures.counts import stacked_bars
from workbench.figures.figure import Figure, Picker, axis_over
from workbench.figures.spread import box_plots, histograms
from workbench.figures.view import Choices, Content, Headline, Notice, Panel, Sheet, Tab, View
from workbench.methods.analysis import Analysis
from workbench.methods.description.columns import (
    OptionalGroup,
    is_measurement,
    picked,
    split_by,
    too_few,
    usable_columns,
)
from workbench.methods.description.summary import Summary
from workbench.methods.description.tables import HEADINGS
from workbench.methods.hypothesis.groups import rows_left_out
from workbench.methods.hypothesis.originals import originals
from workbench.methods.hypothesis.settings import Confidence

MOST_TABLE_ROWS = 2_000_000
MATRIX_SIDE = 5
_FURTHER = ["skewness", "kurtosis", "std_error", "ci_low", "ci_high"]
_NO_VALUES = msg("Every value is missing.")


class DescribeSettings(Settings):
    columns: Annotated[
        Names | None, ColumnChoice(msg("Columns"), msg("The numbers and categories to describe."), Role.VARIABLE)
    ] = None
    group: OptionalGroup = None
    confidence: Confidence = 0.95


class Describe(Analysis[DescribeSettings]):
    Settings = DescribeSettings

    def __init__(self, method: str, table: Table, settings: DescribeSettings) -> None:
        table, left_out = originals(table, settings)
        super().__init__(method, table, settings)
        self.split = split_by(table, settings.group)
        self.columns, notes = usable_columns(table, settings.columns, _unless_empty, settings.group)
        if not self.columns:
            raise too_few(msg("There is nothing to describe. Choose a column of numbers or categories."), notes)
        self.settings = settings.filled(columns=[column.name for column in self.columns])
        n = int(np.count_nonzero(self.split.codes >= 0))
        self.notes = left_out + notes + rows_left_out(len(table) - n)
        self.numeric = list(filter(is_measurement, self.columns))
        self.labelled = [column for column in self.columns if column.looks_like_labels]
        if (len(self.numeric) + sum(one.variety for one in self.labelled)) * len(self.split.keys) > MOST_TABLE_ROWS:
            message = msg("The tables would have over {limit} rows. Choose fewer columns.", limit=MOST_TABLE_ROWS)
            raise InputError(message, "columns")
        self.values = {"n": n, "n_columns": len(self.columns), "missing": sum(one.n_missing for one in self.columns)}

    def steps(self) -> Iterator[Step]:
        yield Step(Summary(self.numeric, self.labelled, self.split, self.settings.confidence), 1.0)

    def result(self, state: Summary) -> Result:
        def tables() -> dict[str, pd.DataFrame]:
            found = {"summary": state.numbers()} if self.numeric else {}
            if self.labelled:
                found |= {"categories": state.categories(), "frequencies": state.frequencies(self.labelled)}
            return found

        names = state.incomplete()
        blanks = msg(
            "Some statistics of {names} are blank. The SD needs 2 values; skewness needs 3 that vary, and kurtosis 4.",
            names=names,
        )
        return self._result(self._sentence(state), self.values, tables, [blanks] if names else [])

    def view(self, moment: Moment) -> View:
        state: Summary = moment.state
        tables, tabs, sheet = [], [], partial(Sheet, headings=HEADINGS)
        if self.numeric:
            tables.append(Panel("summary", msg("Numbers"), lambda _: sheet(state.numbers().drop(columns=_FURTHER))))
            histogram = Panel("histogram", msg("Histogram"), self._histogram)
            boxes = Panel("boxes", msg("Box plot"), self._boxes)
            tabs.append(Tab("numbers", msg("Distributions"), [histogram, boxes], (3, 2)))
            tabs.append(Tab("shape", msg("Shape"), [Panel("shape", msg("Shape"), partial(_shape, state))]))
        if self.labelled:
            tables.append(Panel("categories", msg("Categories"), lambda _: sheet(state.categories())))
            bars = Panel("bars", msg("Bar chart"), partial(self._bars, state))
            frequencies = Panel("frequencies", msg("Frequencies"), partial(self._frequencies, state))
            tabs.append(Tab("labels", msg("Frequencies"), [bars, frequencies]))
        if len(self.numeric) > 1:
            tabs.append(Tab("matrix", msg("Scatter matrix"), [Panel("matrix", msg("Scatter matrix"), self._matrix)]))
        labels = msg("Rows"), msg("Columns"), msg("Missing cells")
        headlines = [Headline(label, f"{count:,}") for label, count in zip(labels, self.values.values(), strict=True)]
        summary = Tab("live", msg("Summary"), tables, arrangement="stacked")
        return View(self._sentence(state), headlines, [summary, *tabs])

    def _sentence(self, state: Summary) -> Message:
        if len(self.columns) == 1 and self.numeric and not self.split.name and state.statistics["n"][0] > 1:
            facts = {name: values[0] for name, values in state.statistics.items()} | {"name": self.numeric[0].name}
            return msg("{name} runs from {min} to {max}, with mean {mean} (SD {sd}) and median {median}.", **facts)
        gappiest = max(self.columns, key=lambda column: column.n_missing)
        gaps = msg("{name} has the most gaps ({count})", name=gappiest.name, count=gappiest.n_missing)
        parts = {
            "columns": counted("{n} column", "{n} columns", len(self.columns)),
            "rows": counted("{n} row", "{n} rows", self.values["n"]),
            "gaps": gaps if gappiest.n_missing else msg("no value is missing"),
        }
        if self.split.name:
            return msg("{columns} over {rows}, split by {group}; {gaps}.", group=self.split.name, **parts)
        return msg("{columns} over {rows}; {gaps}.", **parts)

    def _number(self, choices: Choices) -> tuple[Column, Picker]:
        usual = min(self.numeric, key=lambda column: column.looks_like_labels)
        return picked(choices, "number", msg("Column"), self.numeric, usual)

    def _histogram(self, choices: Choices) -> Figure:
        column, picker = self._number(choices)
        samples, keys = self.split.samples(column)
        if not samples:  # a notice would lose the picker
            return Figure([], axis_over(column.name, 0), axis_over("", 0), caption=_NO_VALUES, pickers=[picker])
        return replace(histograms(samples, keys, column.name), pickers=[picker])

    def _boxes(self, choices: Choices) -> Content:
        column, _ = self._number(choices)
        samples, keys = self.split.samples(column)
        return box_plots(samples, keys, (self.split.name, column.name)) if samples else Notice(_NO_VALUES)

    def _label(self, choices: Choices) -> tuple[Column, Picker]:
        return picked(choices, "label", msg("Column"), self.labelled, self.labelled[0])

    def _bars(self, state: Summary, choices: Choices) -> Figure:
        column, picker = self._label(choices)
        figure = stacked_bars(state.counts(column).T, column.name, column.labels, self.split.keys)
        return replace(figure, pickers=[picker])

    def _frequencies(self, state: Summary, choices: Choices) -> Sheet:
        frame = state.frequencies([self._label(choices)[0]])
        return Sheet(frame.drop(columns="column"), msg("Shares leave out missing values."), headings=HEADINGS)

    def _matrix(self, choices: Choices) -> Figure:
        """The pages are as even as can be, so that none has a single column."""
        ordered = sorted(self.numeric, key=lambda column: column.looks_like_labels)
        pages = np.array_split(np.array(ordered, object), -(-len(ordered) // MATRIX_SIDE))
        titles = [msg("{first} to {last}", first=page[0].name, last=page[-1].name) for page in pages]
        at = min(choices.get("page", 0), len(pages) - 1)
        figure = scatter_matrix({one.name: one.numbers for one in pages[at]}, self.split.codes, self.split.keys)
        picker = Picker("page", msg("Columns"), dict(enumerate(titles)), at)
        return replace(figure, pickers=[picker] if len(pages) > 1 else [])


def _shape(state: Summary, _: Choices) -> Sheet:
    frame = state.numbers().filter(["column", "group", *_FURTHER[:2], "mean", *_FURTHER[2:]])
    return Sheet(frame, msg("Kurtosis is 0 for normal data. The interval is the mean's."), headings=HEADINGS)


def _unless_empty(column: Column) -> Message | None:
    return None if column.variety else msg("empty")
