"""Welch's and Student's t tests for two independent groups."""

from typing import Annotated

import numpy as np
import pandas as pd
from scipy import special

from workbench.core import apa
from workbench.core.controls import Section, Toggle
from workbench.core.errors import InputError
from workbench.core.messages import msg
from workbench.core.numbers import format_number, p_clause
from workbench.data.table import Table
from workbench.figures.figure import Figure
from workbench.figures.headings import HEADINGS
from workbench.figures.inference import group_means
from workbench.figures.view import Headline, Panel, Sheet
from workbench.methods.hypothesis import assumptions, wording
from workbench.methods.hypothesis.groups import TwoGroupSettings, two_groups
from workbench.methods.hypothesis.runner import HypothesisTest, Outcome, Report
from workbench.methods.hypothesis.settings import Alternative, Confidence
from workbench.methods.hypothesis.student import effect_sizes, t_null, t_values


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


class IndependentTTest(HypothesisTest[TTestSettings]):
    Settings = TTestSettings

    def __init__(self, method: str, table: Table, settings: TTestSettings) -> None:
        super().__init__(method, table, settings)
        self.data = data = two_groups(table, settings)
        self.settings, self.notes = settings.filled(value=data.value, group=data.group, groups=data.labels), data.notes
        if not all(map(len, data.samples)):
            raise InputError(msg("A group has no values of “{name}”. Choose another column.", name=data.value), "value")

    def compute(self) -> Outcome:
        data, samples, is_pooled = self.data, self.data.samples, self.settings.equal_variance
        alternative, confidence = self.settings.alternative, self.settings.confidence
        n, means = np.array([len(sample) for sample in samples]), np.array([sample.mean() for sample in samples])
        squares = n * np.array([sample.var() if np.ptp(sample) else 0.0 for sample in samples])
        variances, pooled = squares / (n - 1), squares.sum() / (n.sum() - 2)
        parts = (pooled if is_pooled else variances) / n
        df = n.sum() - 2 if is_pooled else 1 / ((parts / parts.sum()) ** 2 / (n - 1)).sum()
        difference, errors = means[0] - means[1], np.sqrt(variances / n)
        values = t_values(difference, np.sqrt(parts.sum()), df, alternative, confidence)
        values |= effect_sizes(difference, np.sqrt(pooled), n.sum() - 2) | {"n": n.sum()}
        t, p = values["statistic"], values["p"]
        groups = pd.DataFrame({"group": data.labels, "n": n, "mean": means, "sd": variances**0.5, "std_error": errors})

        def draw(_: object) -> Figure:
            reach = special.stdtrit(n - 1, (1 + confidence) / 2) * errors
            return group_means(samples, reach, data.keys, (data.group, data.value), confidence)

        normal, equal = assumptions.normality(data.labels, samples), assumptions.equal_variances(samples, is_pooled)
        notes, offers = assumptions.doubts_of_normality(normal), []
        if equal and not equal[0].holds:
            notes.append(msg("The variances look unequal ({p}). Welch's test allows for that.", p=p_clause(equal[0].p)))
            offers.append(self.rerun(msg("Use Welch's test"), equal_variance=False))
        first, second = (msg("{label} ({mean})", label=row.group, mean=row.mean) for row in groups.itertuples())
        verdict = wording.comparison(p < 1 - confidence, t, alternative, first, second)
        return Outcome(
            msg("Student's t test") if is_pooled else msg("Welch's t test"),
            values,
            msg(
                "The mean of {value} {verdict}: t({df}) = {t:.2f}, {p}.",
                value=data.value,
                verdict=verdict,
                df=df,
                t=t,
                p=p_clause(p),
            ),
            msg(
                "The mean of {value} {verdict}, {statistics}.",
                value=data.value,
                verdict=verdict,
                statistics=[
                    wording.apa_statistic("t", t, p, df),
                    "d = " + apa.number(values["cohens_d"]),
                    wording.apa_interval(values, confidence),
                ],
            ),
            [
                *wording.statistic_headlines("t", t, p, df),
                wording.interval_headline(HEADINGS["difference"], difference, values, confidence),
                Headline(HEADINGS["cohens_d"], format_number(values["cohens_d"], 3)),
            ],
            Panel("data", msg("The two groups"), draw),
            t_null(values, alternative, confidence),
            undefined=msg("t is undefined: each group needs two values or more, and they must vary.")
            if np.isnan(t)
            else None,
            tables={"groups": Report(msg("Groups"), Sheet(groups))},
            checks=normal + equal,
            diagnostics=[assumptions.quantile_panel(samples, data.keys)],
            notes=notes,
            offers=offers,
        )
