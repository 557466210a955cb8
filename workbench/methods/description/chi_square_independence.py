"""The chi-square test of independence, with Fisher's exact test and the odds ratio for a 2 × 2 table."""

from dataclasses import replace
from itertools import compress
from typing import Annotated

import numpy as np
import pandas as pd
from scipy import stats

from workbench.algorithms.statistics.counts import odds_ratio
from workbench.core.arrays import Floats, Ints
from workbench.core.controls import ColumnChoice, Role
from workbench.core.errors import InputError
from workbench.core.messages import Message, msg
from workbench.core.numbers import format_number
from workbench.core.settings import Name
from workbench.data.table import Table
from workbench.figures.association import heat_map
from workbench.figures.counts import percentages, stacked_bars
from workbench.figures.figure import Figure, Key, axis_of
from workbench.figures.palette import class_colours
from workbench.figures.view import Panel, Sheet, Tab
from workbench.methods.description.counting import Counts, CountSettings, CountTest, Effect, brief_headline
from workbench.methods.description.tables import wide
from workbench.methods.description.tallies import label_column, named
from workbench.methods.hypothesis.runner import Outcome, Report, panel

DARKEST_RESIDUAL = 4


class IndependenceSettings(CountSettings):
    rows: Annotated[
        Name | None, ColumnChoice(msg("In rows"), msg("The groups to compare: one category."), Role.LABEL)
    ] = None
    columns: Annotated[
        Name | None, ColumnChoice(msg("In columns"), msg("What became of them: another category."), Role.LABEL)
    ] = None
    counts: Counts = None


class Independence(CountTest[IndependenceSettings]):
    Settings = IndependenceSettings
    exact_name, exact_offer = msg("Fisher's exact test"), msg("Use Fisher's exact test")

    def __init__(self, method: str, table: Table, settings: IndependenceSettings) -> None:
        super().__init__(method, table, settings)
        given = {"rows": settings.rows, "columns": settings.columns}
        counts, likely = self.choose(settings.counts, list(given.values()))
        if sum(name is None for name in given.values()) > len(likely):
            raise InputError(msg("This test needs two columns of categories. Bin a number to make one."), "columns")
        self.rows, self.columns = (
            likely.pop(0) if name is None else label_column(self.table, name, setting, counts)
            for setting, name in given.items()
        )
        if self.rows is self.columns:
            raise InputError(
                msg("The rows and the columns are both “{name}”. Choose two different columns.", name=self.rows.name),
                "columns",
            )
        self.settings = settings.filled(rows=self.rows.name, columns=self.columns.name, counts=counts)
        observed = self.count([self.rows, self.columns], counts)
        kept = observed.sum(axis=1) > 0, observed.sum(axis=0) > 0
        self.observed, self.row_labels = observed[np.ix_(*kept)], list(compress(self.rows.labels, kept[0]))
        self.column_labels = list(compress(self.columns.labels, kept[1]))
        self.keys = list(compress(map(Key, self.columns.labels, class_colours(len(kept[1]))), kept[1]))
        for column, has_cases in zip((self.rows, self.columns), kept, strict=True):
            if empty := list(compress(column.labels, ~has_cases)):
                self.notes.append(
                    msg("Labels of “{name}” with no cases were left out: {labels}.", name=column.name, labels=empty)
                )

    def exact_p(self, observed: Ints, expected: Floats) -> float:
        return float(stats.fisher_exact(observed).pvalue)

    def compute(self) -> Outcome:
        observed, confidence, n = self.observed, self.settings.confidence, self.observed.sum()
        by_row, by_column = observed.sum(axis=1, keepdims=True) / n, observed.sum(axis=0) / n
        expected, (r, c) = n * by_row * by_column, observed.shape
        residuals = (observed - expected) / np.sqrt(expected)
        adjusted = residuals / np.sqrt((1 - by_row) * (1 - by_column)) if min(r, c) > 1 else np.nan * residuals
        tested = self.test(observed, expected, (r - 1) * (c - 1), Effect("cramers_v", "V", max(min(r, c) - 1, 1)))
        values, headlines, notes = tested.values, tested.headlines, tested.notes
        if (r, c) == (2, 2):
            ratio, low, high = odds_ratio(observed, confidence)
            values |= {
                "fisher_p": self.exact_p(observed, expected),
                "odds_ratio": ratio,
                "odds_ratio_low": low,
                "odds_ratio_high": high,
            }
            headlines[-1] = brief_headline(msg("Odds ratio"), (ratio, low, high), confidence)
            if not observed.all():
                notes.append(msg("With an empty cell, the odds ratio is 0 or infinite and has no interval."))
        names = {"rows": self.rows.name, "columns": self.columns.name}
        is_significant = values["p"] < 1 - confidence
        claim = (
            msg("{rows} and {columns} are significantly associated", **names)
            if is_significant
            else msg("{rows} and {columns} are not significantly associated", **names)
        )
        tables = self._tables(
            {"observed": observed, "expected": expected, "residual": residuals, "adjusted_residual": adjusted}
        )
        crosstabs = [
            Panel("observed", msg("Observed"), lambda _: self._with_totals()),
            panel("expected", tables["expected"]),
        ]
        return Outcome(
            msg("Chi-square test of independence"),
            values,
            *tested.sentences(claim, self._contrast(adjusted) if is_significant else None),
            headlines,
            Panel("data", msg("Shares"), lambda _: self._shares(values.get("odds_ratio", np.nan))),
            tested.null,
            undefined=msg("The test needs two labels or more in both “{rows}” and “{columns}”.", **names)
            if min(r, c) < 2
            else None,
            tables=tables,
            tabs=[
                Tab(
                    "counts",
                    msg("Counts"),
                    [*crosstabs, Panel("residuals", msg("Residuals"), lambda _: self._residuals(expected, adjusted))],
                    arrangement="two then one",
                )
            ],
            checks=[tested.check],
            notes=notes,
            offers=tested.offers,
        )

    def _contrast(self, adjusted: Floats) -> Message:
        """The cell that most exceeds its expected count. Of two columns, the last is the outcome of interest."""
        observed, (r, c) = self.observed, self.observed.shape
        row, column = (adjusted[:, 1].argmax(), 1) if c == 2 else np.unravel_index(adjusted.argmax(), (r, c))
        inside, outside = observed[row], observed.sum(axis=0) - observed[row]
        return msg(
            "{name} is {label} for {share:.0%} of {group} and {rest:.0%} of {others}",
            name=self.columns.name,
            label=self.column_labels[column],
            share=inside[column] / inside.sum(),
            group=self._group(int(row)),
            rest=outside[column] / outside.sum(),
            others=self._group(1 - int(row)) if r == 2 else msg("the rest"),
        )

    def _group(self, row: int) -> str:
        return named(self.rows, self.row_labels[row])

    def _tables(self, cells: dict[str, Floats]) -> dict[str, Report]:
        rows, columns = np.array(self.row_labels, object), np.array(self.column_labels, object)
        labels = {"row": rows.repeat(len(columns)), "column": np.tile(columns, len(rows))}
        frame = pd.DataFrame(labels | {name: values.ravel() for name, values in cells.items()})
        crossed = {
            name: Report(
                self.headings[name],
                wide(self.rows.name, self.row_labels, self.column_labels, cells[name]),
                is_placed=True,
            )
            for name in ("observed", "expected")
        }
        headings = {**self.headings, "row": self.rows.name, "column": self.columns.name}
        return crossed | {"cells": Report(msg("Cells"), Sheet(frame, headings=headings))}

    def _shares(self, ratio: float) -> Figure:
        figure = stacked_bars(self.observed, self.rows.name, self.row_labels, self.keys, percentages(self.columns.name))
        if not 0 < ratio < np.inf:
            return figure
        higher = int(ratio > 1)
        caption = msg(
            "The odds that {name} is {label} are {times} times as high for {first} as for {second}.",
            name=self.columns.name,
            label=self.column_labels[1],
            times=format_number(max(ratio, 1 / ratio), 3),
            first=self._group(higher),
            second=self._group(1 - higher),
        )
        return replace(figure, caption=caption)

    def _with_totals(self) -> Sheet:
        cells, total = np.column_stack([self.observed, self.observed.sum(axis=1)]), msg("Total")
        caption = msg("Each column is a label of {name}.", name=self.columns.name)
        return wide(
            self.rows.name,
            [*self.row_labels, total],
            [*self.column_labels, str(total)],
            np.vstack([cells, cells.sum(axis=0)]),
            caption,
        )

    def _residuals(self, expected: Floats, adjusted: Floats) -> Figure:
        figure = heat_map(
            np.nan_to_num(adjusted) / max(DARKEST_RESIDUAL, np.abs(np.nan_to_num(adjusted)).max()),
            axis_of(self.columns.name, self.column_labels),
            axis_of(self.rows.name, self.row_labels),
            lambda i, j: "" if np.isnan(adjusted[i, j]) else f"{adjusted[i, j]:z.1f}",
            lambda i, j: msg(
                "{row}, {column}: {observed} observed, {expected} expected",
                row=self.row_labels[i],
                column=self.column_labels[j],
                observed=self.observed[i, j],
                expected=expected[i, j],
            ),
        )
        return replace(
            figure,
            caption=msg(
                "Blue cells have more cases than expected, orange fewer. Adjusted residuals beyond ±2 stand out."
            ),
        )
