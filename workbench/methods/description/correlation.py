"""Pearson's, Spearman's and Kendall's correlations, of one pair of columns or of many."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Annotated

import numpy as np
from scipy import stats

from workbench.algorithms.statistics import correlation
from workbench.algorithms.statistics.correlation_tests import exact_null, is_exact, tested
from workbench.core import apa
from workbench.core.arrays import Floats
from workbench.core.controls import Choice, ColumnChoice, Role, Section
from workbench.core.errors import InputError, require_memory
from workbench.core.messages import Message, counted, msg
from workbench.core.numbers import p_clause
from workbench.core.settings import Names, Settings
from workbench.data.column import Column
from workbench.data.table import Table
from workbench.figures.figure import Key
from workbench.figures.inference import Exact, Null
from workbench.figures.palette import class_colours
from workbench.figures.view import Panel
from workbench.methods.description.checks import doubts_of_pearson, pearson_checks, pearson_samples
from workbench.methods.description.columns import (
    is_measurement,
    too_few,
    unless_constant,
    usable_columns,
)
from workbench.methods.description.correlation_matrix import cited, matrix_outcome, scatter_of
from workbench.methods.description.tables import HEADINGS
from workbench.methods.hypothesis import assumptions, wording
from workbench.methods.hypothesis.groups import rows_left_out
from workbench.methods.hypothesis.runner import HypothesisTest, Outcome
from workbench.methods.hypothesis.settings import Confidence

MOST_COLUMNS, MOST_BY_DEFAULT, MOST_IN_QUANTILE_PLOT = 2000, 500, 6
KINDS = {"pearson": msg("Pearson's r"), "spearman": msg("Spearman's ρ"), "kendall": msg("Kendall's τ")}
SYMBOLS = {"pearson": ("r", "t"), "spearman": ("ρ", "S"), "kendall": ("τ", "z")}
"""Of the coefficient and of its statistic."""


class CorrelationSettings(Settings):
    columns: Annotated[
        Names | None, ColumnChoice(msg("Columns"), msg("Two or more columns of numbers to correlate."), Role.ORDINAL)
    ] = None
    kind: Annotated[
        str,
        Choice(
            msg("Coefficient"),
            msg("Pearson's measures a straight line. The others use ranks, so outliers and curves matter less."),
            KINDS,
            section=Section.TEST,
        ),
    ] = "pearson"
    alternative: Annotated[
        str,
        Choice(
            msg("Alternative"),
            msg("What the test looks for: any correlation, or one of a given sign."),
            {"two-sided": msg("Two-sided"), "less": msg("Negative"), "greater": msg("Positive")},
            section=Section.TEST,
        ),
    ] = "two-sided"
    confidence: Confidence = 0.95


class Correlation(HypothesisTest[CorrelationSettings]):
    Settings = CorrelationSettings
    headings = HEADINGS
    compares_columns = False

    def __init__(self, method: str, table: Table, settings: CorrelationSettings) -> None:
        super().__init__(method, table, settings)
        columns, notes = usable_columns(self.table, settings.columns, _objection)
        self.notes += notes
        if len(columns) < 2:
            raise too_few(msg("A correlation needs two columns of numbers that vary. Choose two or more."), notes)
        if settings.columns is None and len(columns) > MOST_BY_DEFAULT:
            note = msg("Only the first {used} of {all} columns are used.", used=MOST_BY_DEFAULT, all=len(columns))
            columns, self.notes = columns[:MOST_BY_DEFAULT], [note, *self.notes]
        if len(columns) > MOST_COLUMNS:
            message = msg("Up to {limit} columns can be correlated. Choose fewer.", limit=MOST_COLUMNS)
            raise InputError(message, "columns")
        require_memory(12 * len(self.table) * len(columns) * (settings.kind != "pearson"), msg("Choose fewer columns."))
        self.columns, self.names = columns, [column.name for column in columns]
        self.settings, self.symbol = settings.filled(columns=self.names), SYMBOLS[settings.kind][0]

    def compute(self) -> Outcome:
        kind, variables = self.settings.kind, [column.numbers for column in self.columns]
        pairs = getattr(correlation, kind)(variables)
        found = {"estimate": pairs.estimate, "n": pairs.n}
        found |= tested(kind, pairs, self.settings.alternative, self.settings.confidence)
        if len(variables) == 2:
            outcome = self._one(pairs, found)
        else:
            outcome = matrix_outcome(self.columns, found, KINDS[kind], self.symbol, 1 - self.settings.confidence)
        return self._checked(outcome) if kind == "pearson" else outcome

    def _checked(self, outcome: Outcome) -> Outcome:
        samples = pearson_samples(self.columns)
        checks, shown = pearson_checks(self.names, samples), samples[:MOST_IN_QUANTILE_PLOT]
        doubts, keys = doubts_of_pearson(checks), list(map(Key, self.names, class_colours(len(shown))))
        return replace(
            outcome,
            checks=checks,
            diagnostics=[assumptions.quantile_panel(shown, keys)],
            notes=[*doubts, *outcome.notes],
            offers=[self.rerun(msg("Use Spearman's ρ"), kind="spearman")] if doubts else [],
        )

    def _one(self, pairs: correlation.Pairs, found: dict[str, Floats]) -> Outcome:
        kind, confidence = self.settings.kind, self.settings.confidence
        values = {name: column[0] for name, column in found.items()}
        r, p, n = values["estimate"], values["p"], int(values["n"])
        claim = Message(self._claim(r, p).template, {"first": self.names[0], "second": self.names[1]})
        has_interval, notes = not np.isnan(values["ci_low"]), rows_left_out(len(self.table) - n)
        if not has_interval and not np.isnan(p):
            notes.append(msg("There are too few rows for a confidence interval."))
        level = f"{100 * confidence:g}% CI [{apa.fraction(values['ci_low'])}, {apa.fraction(values['ci_high'])}]"
        statistics = [cited(self.symbol, r, n), apa.p_value(p), *[level] * has_interval]
        df = [values["df"]] if "df" in values else []
        statistic, chance = wording.statistic_headlines(SYMBOLS[kind][1], values["statistic"], p, *df)
        (x, y), rows = self.columns, counted("{n} row", "{n} rows", n)
        return Outcome(
            KINDS[kind],
            values,
            msg("{claim}: {symbol} = {r:.2f}, {p}.", claim=claim, symbol=self.symbol, r=r, p=p_clause(p)),
            wording.apa_sentence(claim, *statistics),
            [wording.interval_headline(self.symbol, r, values, confidence), statistic, chance._replace(remark=rows)],
            Panel("data", msg("Scatter plot"), lambda _: scatter_of(x, y, with_line=kind == "pearson")),
            self._null(pairs, values),
            undefined=msg("The test needs three rows or more that have both values, and both must vary in them.")
            if np.isnan(p)
            else None,
            notes=notes,
        )

    def _claim(self, r: float, p: float) -> Message:
        if p >= 1 - self.settings.confidence:
            return {
                "two-sided": msg("{first} and {second} are not significantly correlated"),
                "less": msg("{first} and {second} show no significant negative correlation"),
                "greater": msg("{first} and {second} show no significant positive correlation"),
            }[self.settings.alternative]
        if r > 0:
            return msg("{first} and {second} have a significant positive correlation")
        return msg("{first} and {second} have a significant negative correlation")

    def _null(self, pairs: correlation.Pairs, values: Mapping[str, float]) -> Null:
        kind, r, n = self.settings.kind, values["estimate"], int(values["n"])
        null = partial(Null, alternative=self.settings.alternative, alpha=1 - self.settings.confidence)
        if is_exact(kind, pairs)[0]:
            mass = exact_null(kind, n)
            return null(lambda: Exact(np.linspace(-1, 1, len(mass)), mass), self.symbol, r)
        if kind == "kendall":
            return null(stats.norm, "z", values["statistic"])
        if kind == "pearson":
            return null(lambda: stats.t(n - 2), "t", values["statistic"])
        return null(
            lambda: stats.beta(n / 2 - 1, n / 2 - 1, -1, 2), self.symbol, r, remark=msg("The curve is approximate.")
        )


def _objection(column: Column) -> Message | None:
    return unless_constant(column) if is_measurement(column) else msg("not numeric")
