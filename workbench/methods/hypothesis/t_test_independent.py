"""Welch's and Student's t tests for two independent groups."""

from collections.abc import Iterator
from typing import Annotated, NamedTuple

import numpy as np
import pandas as pd
from scipy import special, stats

from workbench.core.controls import Section, Toggle
from workbench.core.errors import InputError
from workbench.core.messages import Message, msg
from workbench.core.numbers import format_number, format_p, p_clause
from workbench.core.result import Result
from workbench.core.steps import Moment, Step
from workbench.data.table import Table
from workbench.figures.figure import Figure
from workbench.figures.headings import HEADINGS
from workbench.figures.inference import group_means, null_distribution
from workbench.figures.view import Headline, Panel, Sheet, Tab, View
from workbench.methods.analysis import Analysis
from workbench.methods.hypothesis.assumptions import assumptions_tab, check
from workbench.methods.hypothesis.groups import TwoGroupSettings, two_groups
from workbench.methods.hypothesis.settings import Alternative, Confidence


class TTestSettings(TwoGroupSettings):
    equal_variance: Annotated[
        bool,
        Toggle(
            msg("Equal variances"),
            msg("Student's test, which pools the variances, in place of Welch's."),
            section=Section.TEST,
        ),
    ] = False
    alternative: Alternative = "two-sided"
    confidence: Confidence = 0.95


class Outcome(NamedTuple):
    values: dict[str, float]
    groups: pd.DataFrame
    accepted: tuple[float, float]
    checks: pd.DataFrame
    notes: list[Message]


class IndependentTTest(Analysis[TTestSettings]):
    Settings = TTestSettings

    def __init__(self, method: str, table: Table, settings: TTestSettings) -> None:
        super().__init__(method, table, settings)
        self.data = data = two_groups(table, settings)
        self.settings, self.notes = settings.filled(value=data.value, group=data.group, groups=data.labels), data.notes
        sizes = [len(sample) for sample in data.samples]
        if min(sizes) < (1 if settings.equal_variance and sum(sizes) > 2 else 2):
            message = msg(
                "“{label}” has too few values of “{name}”. Each group needs at least two.",
                label=data.labels[np.argmin(sizes)],
                name=data.value,
            )
            raise InputError(message, "group")
        if not any(np.ptp(sample) for sample in data.samples):
            raise InputError(
                msg(
                    "“{name}” does not vary within either group, so t is undefined. Choose another column.",
                    name=data.value,
                ),
                "value",
            )

    def steps(self) -> Iterator[Step]:
        settings, samples = self.settings, self.data.samples
        n, means = np.array([len(sample) for sample in samples]), np.array([sample.mean() for sample in samples])
        squares = n * np.array([sample.var() for sample in samples])
        variances, pooled = np.where(n > 1, squares, np.nan) / np.maximum(n - 1, 1), squares.sum() / (n.sum() - 2)
        parts = (pooled if settings.equal_variance else variances) / n
        df = n.sum() - 2 if settings.equal_variance else 1 / ((parts / parts.sum()) ** 2 / (n - 1)).sum()
        difference, error, alpha = means[0] - means[1], np.sqrt(parts.sum()), 1 - settings.confidence
        t, critical = (
            difference / error,
            -special.stdtrit(df, alpha / 2 if settings.alternative == "two-sided" else alpha),
        )
        p, accepted = {
            "two-sided": (2 * special.stdtr(df, -abs(t)), (-critical, critical)),
            "less": (special.stdtr(df, t), (-critical, np.inf)),
            "greater": (special.stdtr(df, -t), (-np.inf, critical)),
        }[settings.alternative]
        d, half = difference / np.sqrt(pooled), (n.sum() - 2) / 2
        unbiasing = np.exp(special.gammaln(half) - special.gammaln(half - 0.5)) / np.sqrt(half)
        values = {"difference": difference, "std_error": error, "statistic": t, "df": df, "p": p}
        values |= {"ci_low": difference - accepted[1] * error, "ci_high": difference - accepted[0] * error}
        values |= {"cohens_d": d, "hedges_g": d * unbiasing, "n": n.sum()}
        groups = pd.DataFrame(
            {
                "group": self.data.labels,
                "n": n,
                "mean": means,
                "sd": np.sqrt(variances),
                "std_error": np.sqrt(variances / n),
            }
        )
        yield Step(Outcome(values, groups, accepted, *check(self.data.labels, samples, settings.equal_variance)), 1.0)

    def result(self, state: Outcome) -> Result:
        tables = {"test": pd.DataFrame([state.values]), "groups": state.groups, "assumptions": state.checks}
        return self._result(self._sentence(state), state.values, tables, state.notes)

    def view(self, moment: Moment) -> View:
        state: Outcome = moment.state
        values, confidence = state.values, self.settings.confidence
        interval = f"[{format_number(values['ci_low'], 3)}, {format_number(values['ci_high'], 3)}]"
        headlines = [
            Headline("t", format_number(values["statistic"]), msg("df {df}", df=values["df"])),
            Headline("p", format_p(values["p"])),
            Headline(
                msg("Difference · {level:g}% CI", level=100 * confidence), format_number(values["difference"]), interval
            ),
            Headline(HEADINGS["cohens_d"], format_number(values["cohens_d"], 3)),
        ]

        def data(_: object) -> Figure:
            reach = special.stdtrit(state.groups["n"] - 1, (1 + confidence) / 2) * state.groups["std_error"]
            return group_means(
                self.data.samples, reach.to_numpy(), self.data.keys, (self.data.group, self.data.value), confidence
            )

        def null(_: object) -> Figure:
            return null_distribution(stats.t(values["df"]), "t", values["statistic"], state.accepted, 1 - confidence)

        tables = [
            Panel(
                "test",
                msg("Student's t test") if self.settings.equal_variance else msg("Welch's t test"),
                lambda _: Sheet(pd.DataFrame([values])),
            ),
            Panel("groups", msg("Groups"), lambda _: Sheet(state.groups)),
        ]
        tabs = [
            Tab(
                "live",
                msg("Result"),
                [Panel("data", msg("The two groups"), data), Panel("null", msg("Null distribution"), null)],
            ),
            Tab("tables", msg("Tables"), tables, arrangement="stacked"),
            assumptions_tab(state.checks, self.data.samples, self.data.keys),
        ]
        return View(self._sentence(state), headlines, tabs)

    def _sentence(self, state: Outcome) -> Message:
        values, is_significant = state.values, state.values["p"] < 1 - self.settings.confidence
        verdict = {
            "two-sided": msg("does not differ significantly between {first} and {second}"),
            "less": msg("is not significantly lower for {first} than for {second}"),
            "greater": msg("is not significantly higher for {first} than for {second}"),
        }[self.settings.alternative]
        if is_significant and values["difference"] > 0:
            verdict = msg("is significantly higher for {first} than for {second}")
        elif is_significant:
            verdict = msg("is significantly lower for {first} than for {second}")
        first, second = (msg("{label} ({mean})", label=row.group, mean=row.mean) for row in state.groups.itertuples())
        return msg(
            "The mean of {value} {verdict}: t({df}) = {t:.2f}, {p}.",
            value=self.data.value,
            verdict=Message(verdict.template, {"first": first, "second": second}),
            df=values["df"],
            t=values["statistic"],
            p=p_clause(values["p"]),
        )
