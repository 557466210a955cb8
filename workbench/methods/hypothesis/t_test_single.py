"""The t test of one mean: that of a column, or of the differences between two."""

from collections.abc import Sequence
from typing import Annotated, TypeVar

import numpy as np

from workbench.algorithms.statistics.moments import moments, subtract
from workbench.core.messages import Message, Text, msg
from workbench.core.settings import Name, Settings
from workbench.data.table import Table
from workbench.figures.figure import Key
from workbench.figures.headings import HEADINGS
from workbench.figures.palette import ACCENT
from workbench.figures.view import Panel
from workbench.methods.hypothesis import assumptions, centres, wording
from workbench.methods.hypothesis.groups import numeric
from workbench.methods.hypothesis.measures import FIRST, SECOND, Measures, measures, pair
from workbench.methods.hypothesis.runner import HypothesisTest, Outcome
from workbench.methods.hypothesis.settings import Alternative, Claimed, Confidence, Direction, Value
from workbench.methods.hypothesis.student import effect_sizes, t_headlines, t_null, t_sentences, t_values


class OneSampleSettings(Settings):
    value: Value = None
    mu: Claimed = 0.0
    alternative: Direction = "two-sided"
    confidence: Confidence = 0.95


class PairedSettings(Settings):
    first: Annotated[Name | None, FIRST] = None
    second: Annotated[Name | None, SECOND] = None
    mu: Claimed = 0.0
    alternative: Alternative = "two-sided"
    confidence: Confidence = 0.95


Single = TypeVar("Single", OneSampleSettings, PairedSettings)


class SingleTTest(HypothesisTest[Single]):
    data: Measures

    def compute(self) -> Outcome:
        data, mu, alternative, confidence = (
            self.data,
            self.settings.mu,
            self.settings.alternative,
            self.settings.confidence,
        )
        sample, is_paired = data.differences(), len(data.labels) == 2
        single = moments([sample])
        columns = moments(data.samples) if is_paired else single
        mean, sd, df = single.means[0], np.sqrt(single.variances[0]), single.df
        excess = subtract(np.array([single.origin]), mu)[0] + single.offsets[0]
        values = t_values(excess, single.errors[0], df, alternative, confidence) | effect_sizes(excess, sd, df)
        # As in R, the interval is the mean's.
        values |= {"ci_low": values["ci_low"] + mu, "ci_high": values["ci_high"] + mu, "n": len(sample)}
        values = values | {"difference": mean} if is_paired else {"mean": mean} | values

        def claim(details: Sequence[Text | float], of_all: Text | float) -> Message:
            subject, other = data.sides(details, of_all, mu)
            other = msg("that of {column}", column=other) if isinstance(other, Message) else other
            verdict = wording.against(values["p"] < 1 - confidence, excess, alternative, other)
            return msg("The mean of {value} {verdict}", value=subject, verdict=verdict)

        diagnostics: list[Panel] = [assumptions.quantile_panel([sample], [Key(data.subject, ACCENT)])]
        checks = assumptions.normality([data.subject], [sample])
        ranks = self.switch(msg("Use Wilcoxon's test"), "wilcoxon", first=data.labels[0])
        notes, offers = assumptions.doubts(checks, shapiro=(assumptions.RANKS_ARE_SAFER, ranks))
        apa_claim = claim(centres.apa_means(columns), centres.apa_means(single)[0])
        differences = centres.picture_of_one(data, sample, centres.means(single, confidence), mu)
        return Outcome(
            msg("Paired t test") if is_paired else msg("One-sample t test"),
            values,
            *t_sentences(claim(list(columns.means), mean), apa_claim, values, confidence),
            t_headlines(HEADINGS["difference" if is_paired else "mean"], mean, values, confidence),
            centres.picture(data, centres.means(columns, confidence)) if is_paired else differences,
            t_null(values, alternative, confidence),
            undefined=None
            if sd > 0
            else msg("“{name}” is {mean} in every row, so t is undefined.", name=data.subject, mean=mean),
            tables={"groups": centres.table_of_means(data.labels, columns)},
            checks=checks,
            diagnostics=[*diagnostics, differences] if is_paired else diagnostics,
            notes=data.notes + notes,
            offers=offers,
        )


class OneSampleTTest(SingleTTest[OneSampleSettings]):
    Settings = OneSampleSettings

    def __init__(self, method: str, table: Table, settings: OneSampleSettings) -> None:
        super().__init__(method, table, settings)
        self.data = measures([numeric(self.table, settings.value, "value")], "value")
        self.settings = settings.filled(value=self.data.labels[0])


class PairedTTest(SingleTTest[PairedSettings]):
    Settings = PairedSettings

    def __init__(self, method: str, table: Table, settings: PairedSettings) -> None:
        super().__init__(method, table, settings)
        self.data = measures(
            pair(self.table, settings.first, settings.second), "second", bool(settings.first and settings.second)
        )
        self.settings = settings.filled(first=self.data.labels[0], second=self.data.labels[1])
