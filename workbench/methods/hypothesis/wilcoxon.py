"""Wilcoxon's signed-rank test, and the sign test."""

from dataclasses import replace
from typing import Annotated

import numpy as np
from scipy import special, stats

from workbench.algorithms.parallel import each
from workbench.algorithms.statistics.moments import subtract
from workbench.algorithms.statistics.ranks import median_interval, signed_ranks
from workbench.core import apa
from workbench.core.arrays import Floats
from workbench.core.controls import Section, Toggle
from workbench.core.messages import Message, counted, msg
from workbench.core.settings import Name, Settings
from workbench.data.column import Column
from workbench.data.table import Table
from workbench.figures.comparison import Estimates
from workbench.figures.inference import Exact, Null
from workbench.methods.hypothesis import assumptions, centres, wording
from workbench.methods.hypothesis.groups import likely_values, numeric
from workbench.methods.hypothesis.measures import SECOND, First, are_alike, measures, pair
from workbench.methods.hypothesis.rank_sum import HEADINGS, rank_headlines, rank_null, rank_sentences, rank_values
from workbench.methods.hypothesis.runner import HypothesisTest, Outcome
from workbench.methods.hypothesis.settings import Alternative, Claimed, Confidence


class WilcoxonSettings(Settings):
    first: First = None
    second: Annotated[Name | None, replace(SECOND, optional=True)] = None
    mu: Claimed = 0.0
    signs_only: Annotated[
        bool,
        Toggle(msg("Signs only"), msg("The sign test, which is weaker but needs no symmetry."), section=Section.TEST),
    ] = False
    alternative: Alternative = "two-sided"
    confidence: Confidence = 0.95


class Wilcoxon(HypothesisTest[WilcoxonSettings]):
    Settings = WilcoxonSettings
    headings = HEADINGS

    def __init__(self, method: str, table: Table, settings: WilcoxonSettings) -> None:
        super().__init__(method, table, settings)
        self.data = measures(_columns(table, settings), "first")
        self.settings = settings.filled(**dict(zip(["first", "second"], self.data.labels, strict=False)))

    def compute(self) -> Outcome:
        data, mu, alternative, confidence = (
            self.data,
            self.settings.mu,
            self.settings.alternative,
            self.settings.confidence,
        )
        sample, is_paired = data.differences(), len(data.labels) == 2
        ordered = np.sort(sample)
        single, excess = centres.medians([ordered], confidence), subtract(ordered, mu) if mu else ordered
        columns = centres.medians(each(np.sort, data.samples), confidence) if is_paired else single
        above, n = int(np.count_nonzero(excess > 0)), int(np.count_nonzero(excess))
        less, greater = special.bdtr([above, n - above], n, 0.5)
        sign_p = min({"less": less, "greater": greater, "two-sided": 2 * min(less, greater)}[alternative], 1)
        counts = {"n": len(sample), "n_zeros": len(sample) - n}

        def claims(p: float, direction: float) -> list[Message]:
            sides = (
                data.sides(said(columns), said(single)[0], mu) for said in (centres.said_medians, centres.apa_medians)
            )
            return [
                msg(
                    "By rank, {value} {verdict}",
                    value=subject,
                    verdict=wording.against(p < 1 - confidence, direction, alternative, other),
                )
                for subject, other in sides
            ]

        notes, checks = list(data.notes), assumptions.symmetry(data.subject, ordered)
        if 0 < n < len(sample):
            notes.append(
                counted(
                    "{n} row with a difference of zero was dropped.",
                    "{n} rows with differences of zero were dropped.",
                    len(sample) - n,
                )
            )
        if n and not self.settings.signs_only:
            test = signed_ranks(excess)
            values, remarks = rank_values(test, alternative, confidence, mu)
            claim, apa_claim = claims(values["p"], test.z)
            title, sentences = msg("Wilcoxon's signed-rank test"), rank_sentences(claim, apa_claim, "V", values)
            headlines = rank_headlines(test, "V", msg("Pseudomedian"), values, confidence)
            values, null = values | {"sign_p": sign_p}, rank_null(test, "V", alternative, confidence)
            signs = self.rerun(msg("Use the sign test"), signs_only=True)
            doubts, offers = assumptions.doubts(checks, symmetry=(msg("The sign test allows for that."), signs))
            notes += doubts + remarks
        else:
            p, offers, checks = sign_p if n else np.nan, [], [check._replace(holds=True) for check in checks]
            values = {"statistic": above, "p": p, **_median(ordered, single, alternative, confidence)}
            claim, apa_claim = claims(p, above - n / 2)
            title = msg("Sign test")
            sentences = (
                wording.sentence(claim, "S", above, p),
                wording.apa_sentence(apa_claim, f"S = {above}", apa.p_value(p)),
            )
            headlines = wording.statistic_headlines("S", above, p)
            headlines.append(wording.interval_headline(msg("Median"), single.centres[0], values, confidence))
            null = Null(lambda: _binomial(n), "S", above, alternative, 1 - confidence)
        differences = centres.picture_of_one(data, sample, single, mu)
        return Outcome(
            title,
            values | counts,
            *sentences,
            headlines,
            centres.picture(data, columns) if is_paired else differences,
            null,
            undefined=None
            if n
            else msg("“{name}” is {mu} in every row, so there is nothing to rank.", name=data.subject, mu=mu),
            tables={"groups": centres.table_of_medians(data.labels, [len(sample)] * len(data.labels), columns)},
            checks=checks,
            diagnostics=[differences] * is_paired,
            notes=notes,
            offers=offers,
        )


def _columns(table: Table, settings: WilcoxonSettings) -> list[Column]:
    """Left to itself, it takes a pair only if two columns look like one measure."""
    if settings.second is not None:
        return pair(table, settings.first, settings.second)
    is_open = settings.first is None and not settings.mu and "second" not in settings.model_fields_set
    if is_open and len(likely_values(table, [], "first")) > 1 and are_alike(*(both := pair(table, None, None))):
        return both
    return [numeric(table, settings.first, "first")]


def _median(ordered: Floats, found: Estimates, alternative: str, confidence: float) -> dict[str, float]:
    low, high = median_interval(ordered, (1 - confidence) / (2 if alternative == "two-sided" else 1))
    return {
        "median": found.centres[0],
        "ci_low": -np.inf if alternative == "less" else low,
        "ci_high": np.inf if alternative == "greater" else high,
    }


def _binomial(n: int) -> Exact:
    counts = np.arange(max(int(n / 2 - 4 * n**0.5), 0), min(int(n / 2 + 4 * n**0.5), n) + 1)
    return Exact(counts, stats.binom.pmf(counts, n, 0.5))
