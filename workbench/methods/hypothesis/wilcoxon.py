"""Wilcoxon's signed-rank test, and the sign test."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, NamedTuple

import numpy as np
from scipy import special, stats

from workbench.algorithms.parallel import each
from workbench.algorithms.statistics.moments import subtract
from workbench.algorithms.statistics.multiple import sided_p
from workbench.algorithms.statistics.ranks import median_interval, signed_ranks
from workbench.core.arrays import Floats
from workbench.core.controls import Role, Section, Toggle
from workbench.core.messages import Message, counted, msg
from workbench.core.settings import Name, Settings
from workbench.data.column import Column
from workbench.data.table import Table
from workbench.figures.inference import Exact, Null
from workbench.figures.view import Headline
from workbench.methods.hypothesis import assumptions, centres, wording
from workbench.methods.hypothesis.groups import likely_values, numeric
from workbench.methods.hypothesis.measures import FIRST, SECOND, Sides, are_alike, measures, pair
from workbench.methods.hypothesis.rank_sum import HEADINGS, rank_headlines, rank_null, rank_sentences, rank_values
from workbench.methods.hypothesis.runner import HypothesisTest, Outcome
from workbench.methods.hypothesis.settings import Alternative, Claimed, Confidence


class WilcoxonSettings(Settings):
    first: Annotated[Name | None, replace(FIRST, role=Role.ORDINAL)] = None
    second: Annotated[Name | None, replace(SECOND, role=Role.ORDINAL, optional=True)] = None
    mu: Claimed = 0.0
    signs_only: Annotated[
        bool,
        Toggle(msg("Signs only"), msg("The sign test, which is weaker but needs no symmetry."), section=Section.TEST),
    ] = False
    alternative: Alternative = "two-sided"
    confidence: Confidence = 0.95


class _Found(NamedTuple):
    title: Message
    values: dict[str, float]
    sentences: tuple[Message, Message]
    headlines: list[Headline]
    null: Null
    notes: Sequence[Message] = ()


class Wilcoxon(HypothesisTest[WilcoxonSettings]):
    Settings = WilcoxonSettings
    headings = HEADINGS

    def __init__(self, method: str, table: Table, settings: WilcoxonSettings) -> None:
        super().__init__(method, table, settings)
        self.data = measures(_columns(self.table, settings), "first")
        self.settings = settings.filled(**dict(zip(["first", "second"], self.data.labels, strict=False)))

    def compute(self) -> Outcome:
        data, mu, confidence = self.data, self.settings.mu, self.settings.confidence
        sample, is_paired = data.differences(), len(data.labels) == 2
        ordered = np.sort(sample)
        single, excess = centres.medians([ordered], confidence), subtract(ordered, mu) if mu else ordered
        columns = centres.medians(each(np.sort, data.samples), confidence) if is_paired else single
        n_zeros, notes = len(sample) - int(np.count_nonzero(excess)), list(data.notes)
        sides = [data.sides(said(columns), said(single)[0], mu) for said in (centres.said_medians, centres.apa_medians)]
        undefined = None
        if n_zeros == len(sample):
            undefined = msg("“{name}” is {mu} in every row, so there is nothing to rank.", name=data.subject, mu=mu)
        elif n_zeros:
            notes.append(
                counted(
                    "{n} row with a difference of zero was dropped.",
                    "{n} rows with differences of zero were dropped.",
                    n_zeros,
                )
            )
        found, checks = self._by_signs(excess, single.centres[0], sides), assumptions.symmetry(data.subject, ordered)
        if undefined or self.settings.signs_only:
            checks = [check._replace(holds=True) for check in checks]
        else:
            found = self._by_ranks(excess, found.values["p"], sides)
        signs = self.rerun(msg("Use the sign test"), signs_only=True)
        doubts, offers = assumptions.doubts(checks, symmetry=(msg("The sign test allows for that."), signs))
        differences = centres.picture_of_one(data, sample, single, mu)
        return Outcome(
            found.title,
            found.values | {"n": len(sample), "n_zeros": n_zeros},
            *found.sentences,
            found.headlines,
            centres.picture(data, columns) if is_paired else differences,
            found.null,
            undefined=undefined,
            tables={"groups": centres.table_of_medians(data.labels, [len(sample)] * len(data.labels), columns)},
            checks=checks,
            diagnostics=[differences] if is_paired else [],
            notes=[*notes, *doubts, *found.notes],
            offers=offers,
        )

    def _by_ranks(self, excess: Floats, sign_p: float, sides: Sequence[Sides]) -> _Found:
        alternative, confidence, test = self.settings.alternative, self.settings.confidence, signed_ranks(excess)
        values, notes = rank_values(test, alternative, confidence, self.settings.mu)
        claim, apa_claim = (self._claim(values["p"], test.z, one) for one in sides)
        return _Found(
            msg("Wilcoxon's signed-rank test"),
            values | {"sign_p": sign_p},
            rank_sentences(claim, apa_claim, "V", values),
            rank_headlines(test, "V", msg("Pseudomedian"), values, confidence),
            rank_null(test, "V", alternative, confidence),
            notes,
        )

    def _by_signs(self, excess: Floats, median: float, sides: Sequence[Sides]) -> _Found:
        alternative, confidence, mu = self.settings.alternative, self.settings.confidence, self.settings.mu
        above, n = int(np.count_nonzero(excess > 0)), int(np.count_nonzero(excess))
        p = sided_p(alternative, *special.bdtr([above, n - above], n, 0.5)) if n else np.nan
        low, high = median_interval(excess, (1 - confidence) / (2 if alternative == "two-sided" else 1))
        values = {"statistic": above, "p": p, "median": median}
        values["ci_low"] = -np.inf if alternative == "less" else low + mu
        values["ci_high"] = np.inf if alternative == "greater" else high + mu
        claim, apa_claim = (self._claim(p, above - n / 2, one) for one in sides)
        return _Found(
            msg("Sign test"),
            values,
            (
                wording.sentence(claim, "S", above, p),
                wording.apa_sentence(apa_claim, wording.apa_statistic("S", above, p)),
            ),
            [
                *wording.statistic_headlines("S", above, p),
                wording.interval_headline(msg("Median"), median, values, confidence),
            ],
            Null(lambda: _binomial(n), "S", above, alternative, 1 - confidence),
        )

    def _claim(self, p: float, direction: float, sides: Sides) -> Message:
        verdict = wording.against(p < 1 - self.settings.confidence, direction, self.settings.alternative, sides[1])
        if self.settings.signs_only:
            return msg("By sign, {value} {verdict}", value=sides[0], verdict=verdict)
        return msg("By rank, {value} {verdict}", value=sides[0], verdict=verdict)


def _columns(table: Table, settings: WilcoxonSettings) -> list[Column]:
    """Left to itself, it takes a pair only if two columns look like one measure."""
    if settings.second is not None:
        return pair(table, settings.first, settings.second)
    is_open = settings.first is None and not settings.mu and "second" not in settings.model_fields_set
    if is_open and len(likely_values(table, [], "first")) > 1 and are_alike(*(both := pair(table, None, None))):
        return both
    return [numeric(table, settings.first, "first")]


def _binomial(n: int) -> Exact:
    counts = np.arange(max(int(n / 2 - 4 * n**0.5), 0), min(int(n / 2 + 4 * n**0.5), n) + 1)
    return Exact(counts, stats.binom.pmf(counts, n, 0.5))
