"""Leads from some columns to the test that suits them."""

import re
from collections.abc import Iterator
from typing import Annotated

import numpy as np
import pandas as pd

from workbench.core.controls import Choice, ColumnChoice, Role, Section, Toggle
from workbench.core.messages import Message, msg
from workbench.core.result import Result
from workbench.core.settings import Name, Names, Settings
from workbench.core.steps import Moment, Step
from workbench.data.column import Column
from workbench.data.table import Table
from workbench.figures.association import scatter_matrix
from workbench.figures.counts import percentages, stacked_bars
from workbench.figures.figure import Key
from workbench.figures.palette import ACCENT, class_colours
from workbench.figures.spread import MOST_BOXES, box_plots, histograms
from workbench.figures.view import Content, Guide, Notice, Panel, Tab, View
from workbench.methods.analysis import Analysis
from workbench.methods.catalogue import find
from workbench.methods.description.advice import Adviser
from workbench.methods.description.columns import (
    complete,
    split_by,
    too_few,
    unless_constant,
    usable_columns,
)
from workbench.methods.description.correlation_matrix import scatter_of
from workbench.methods.description.tallies import cross_tabulated, likely_counts
from workbench.methods.hypothesis.originals import originals

MOST_IN_MATRIX = 4


class ChooserSettings(Settings):
    columns: Annotated[
        Names | None, ColumnChoice(msg("Columns"), msg("The columns that your question is about."), Role.VARIABLE)
    ] = None
    outcome: Annotated[
        Name | None,
        ColumnChoice(
            msg("Outcome"), msg("The column that the others should explain, if one is."), Role.VARIABLE, optional=True
        ),
    ] = None
    repeated: Annotated[
        bool,
        Toggle(
            msg("Repeated measurements"),
            msg("The numeric columns measure the same thing on the same subjects, such as before and after."),
            section=Section.TEST,
        ),
    ] = False
    aim: Annotated[
        str,
        Choice(
            msg("Compare"),
            msg("What you want to know of one numeric column, by itself or in groups."),
            {"usual": msg("Averages"), "spread": msg("Spreads"), "shape": msg("Shapes")},
            section=Section.TEST,
        ),
    ] = "usual"


class WhichTest(Analysis[ChooserSettings]):
    Settings = ChooserSettings

    def __init__(self, method: str, table: Table, settings: ChooserSettings) -> None:
        table, left_out = originals(table, settings)
        super().__init__(method, table, settings)
        tally = likely_counts(table)
        outcome = [] if settings.outcome is None else [table.column(settings.outcome, "outcome").name]
        named = self._likely_columns(tally) if settings.columns is None else settings.columns
        self.columns, notes = usable_columns(table, named + outcome, unless_constant)
        self.notes = left_out + notes
        if not self.columns:
            raise too_few(msg("Tick a column of numbers or categories that vary."), notes)
        self.outcome, self.counts = next((column for column in self.columns if column.name in outcome), None), None
        labels = [column for column in self.columns if column is not tally]
        if tally and tally is not self.outcome and len(labels) in (1, 2) and labels[0].suits(Role.LABEL):
            self.columns, self.counts = labels, tally.name
            self.notes.append(msg("“{name}” is taken as the number of cases in each row.", name=self.counts))
        self.settings = settings.filled(columns=named)

    def _likely_columns(self, tally: Column | None) -> list[str]:
        """A number and the category with the fewest labels, or else two of a kind."""
        usable, _ = usable_columns(self.table, None, unless_constant, tally.name if tally else None)
        labels = sorted((one for one in usable if one.looks_like_labels), key=lambda one: (one.variety, one.is_numeric))
        numbers = [column for column in usable if not column.looks_like_labels]
        return [column.name for column in (numbers[:1] + labels[:1] if numbers and labels else numbers + labels)[:2]]

    def steps(self) -> Iterator[Step]:
        settings = self.settings
        with np.errstate(all="ignore"):
            advice = Adviser(self.table, self.columns, self.outcome, settings.repeated, settings.aim, self.counts)
        yield Step(advice, 1.0)

    def result(self, state: Adviser) -> Result:
        def tables() -> dict[str, pd.DataFrame]:
            reasons = [(str(question), str(answer)) for question, answer in state.why.steps]
            return {"reasoning": pd.DataFrame(reasons, columns=["question", "answer"])}

        values = dict(zip(("method", "runner_up"), (offer.method for offer in state.offers), strict=False))
        return self._result(self._sentence(state), values, tables, offers=state.offers)

    def view(self, moment: Moment) -> View:
        state: Adviser = moment.state
        panels = [
            Panel("reasoning", msg("Why"), lambda _: _reasoning(state)),
            Panel("data", msg("The data"), lambda _: self._picture(state)),
        ]
        return View(self._sentence(state), [], [Tab("live", msg("Advice"), panels)])

    def _sentence(self, state: Adviser) -> Message:
        names = [column.name for column in self.columns]
        return msg("{test} suits these columns best: {names}.", names=names, test=state.offers[0].label)

    def _picture(self, state: Adviser) -> Content:
        numbers, labels = state.numbers, state.labels
        if not numbers:
            return self._bars(labels[:2])
        if self.settings.repeated and len(numbers) > 1:
            shown = numbers[:MOST_BOXES]
            keys = list(map(Key, (column.name for column in shown), class_colours(len(shown))))
            return box_plots([complete(column)[0] for column in shown], keys, ("", ""))
        split = split_by(self.table, labels[0].name if labels else None)
        if len(numbers) == 2 and not labels:
            return scatter_of(numbers[0], numbers[1], with_line=True)
        if len(numbers) > 1:
            shown = numbers[:MOST_IN_MATRIX]
            return scatter_matrix({one.name: one.numbers for one in shown}, split.codes, split.keys)
        samples, keys = split.samples(numbers[0])
        if not samples:
            return Notice(msg("No row has all of the values."))
        if labels:
            return box_plots(samples, keys, (split.name, numbers[0].name))
        return histograms(samples, keys, numbers[0].name, with_normal=True)

    def _bars(self, labels: list[Column]) -> Content:
        cells = cross_tabulated(labels, self.table.column(self.counts).numbers if self.counts else None)
        if len(labels) == 1:
            return stacked_bars(cells[:, None], labels[0].name, labels[0].labels, [Key("", ACCENT)])
        rows, across = labels
        keys = list(map(Key, across.labels, class_colours(len(across.labels))))
        return stacked_bars(cells, rows.name, rows.labels, keys, percentages(across.name))


def _reasoning(advice: Adviser) -> Guide:
    best, *others = (find(offer.method) for offer in advice.offers)
    steps = [
        *advice.why.steps,
        (msg("Best: {test}", test=best.title), best.summary),
        *((msg("Runner-up: {test}", test=other.title), other.summary) for other in others),
    ]
    return Guide("\n\n".join(f"**{_plain(question)}** \u2028{_plain(answer)}" for question, answer in steps), {})


def _plain(text: Message) -> str:
    """Column names and labels must not be read as Markdown."""
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", " ".join(str(text).split()))
