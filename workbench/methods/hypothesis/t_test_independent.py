"""Welch's and Student's t tests for two independent groups."""

from collections.abc import Iterable
from typing import Annotated

import numpy as np

from workbench.algorithms.statistics.moments import moments
from workbench.core.controls import Section, Toggle
from workbench.core.messages import Message, Text, msg
from workbench.core.request import Offer
from workbench.figures.headings import HEADINGS
from workbench.methods.hypothesis import assumptions, centres, wording
from workbench.methods.hypothesis.groups import GroupTest, TwoGroupSettings
from workbench.methods.hypothesis.runner import Outcome
from workbench.methods.hypothesis.settings import Alternative, Confidence
from workbench.methods.hypothesis.student import effect_sizes, t_headlines, t_null, t_sentences, t_values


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


class IndependentTTest(GroupTest[TTestSettings]):
    Settings = TTestSettings

    def for_many(self) -> Offer:
        return self.switch(msg("Use one-way ANOVA"), "anova", equal_variance=True)

    def compute(self) -> Outcome:
        data, is_pooled = self.data, self.settings.equal_variance
        alternative, confidence, groups = self.settings.alternative, self.settings.confidence, moments(data.samples)
        parts = (groups.pooled_variance if is_pooled else groups.variances) / groups.n
        df = groups.df if is_pooled else 1 / ((parts / parts.sum()) ** 2 / (groups.n - 1)).sum()
        difference = groups.offsets[0] - groups.offsets[1]
        values = t_values(difference, np.sqrt(parts.sum()), df, alternative, confidence)
        values |= effect_sizes(difference, np.sqrt(groups.pooled_variance), groups.df) | {"n": groups.n.sum()}

        def claim(details: Iterable[Text | float]) -> Message:
            pair = wording.detailed(data.names, details)
            verdict = wording.comparison(values["p"] < 1 - confidence, difference, alternative, pair)
            return msg("The mean of {value} {verdict}", value=data.value, verdict=verdict)

        checks = assumptions.normality(data.labels, data.samples)
        checks += assumptions.equal_variances(data.samples, groups, 1.5 if is_pooled else np.inf)
        notes, offers = assumptions.doubts(
            checks,
            shapiro=(assumptions.RANKS_ARE_SAFER, self.switch(msg("Use Mann–Whitney"), "mann-whitney")),
            levene=(assumptions.WELCH_ALLOWS, self.rerun(msg("Use Welch's test"), equal_variance=False)),
        )
        undefined = None
        if not groups.squares.any():
            undefined = msg("“{name}” does not vary within either group, so t is undefined.", name=data.value)
            offers.append(self.switch(msg("Use Mann–Whitney"), "mann-whitney"))
        elif np.isnan(df):
            undefined = msg(
                "“{label}” has one value, so Welch's t is undefined. Student's test uses the other's variance.",
                label=data.labels[groups.n.argmin()],
            )
            offers.insert(0, self.rerun(msg("Use Student's test"), equal_variance=True))
        return Outcome(
            msg("Student's t test") if is_pooled else msg("Welch's t test"),
            values,
            *t_sentences(claim(groups.means), claim(centres.apa_means(groups)), values, confidence),
            t_headlines(HEADINGS["difference"], difference, values, confidence),
            centres.picture(data, centres.means(groups, confidence)),
            t_null(values, alternative, confidence),
            undefined=undefined,
            tables={"groups": centres.table_of_means(data.labels, groups)},
            checks=checks,
            diagnostics=[assumptions.quantile_panel(data.samples, data.keys)],
            notes=notes,
            offers=offers,
        )
