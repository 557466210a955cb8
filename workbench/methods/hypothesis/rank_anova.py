"""The Kruskal–Wallis test of groups and Friedman's of repeated measures. Both compare mean ranks by χ²."""

from typing import Annotated, ClassVar

import numpy as np
from pydantic import Field
from scipy import special, stats

from workbench.algorithms.parallel import each
from workbench.algorithms.statistics.moments import moments
from workbench.algorithms.statistics.ranks import rank_sums, row_rank_sums
from workbench.core import apa
from workbench.core.controls import ColumnChoice, Role
from workbench.core.messages import Message, msg
from workbench.core.numbers import format_number
from workbench.core.settings import Names, Settings
from workbench.data.table import Table
from workbench.figures.inference import Null
from workbench.figures.view import Headline
from workbench.methods.hypothesis import assumptions, centres, post_hoc, rank_intervals, wording
from workbench.methods.hypothesis.groups import GroupSettings, GroupTest, numeric
from workbench.methods.hypothesis.measures import COLUMNS_COMPARED, likely_measures, measures
from workbench.methods.hypothesis.ordinal import OrdinalValue
from workbench.methods.hypothesis.runner import Check, HypothesisTest, Outcome
from workbench.methods.hypothesis.settings import Confidence

FEWEST_IN_GROUP, FEWEST_RANKED = 5, 30
"""What χ² needs to be a fair approximation: rows in each group; or, for repeated measures, values in all."""
_ENOUGH = msg("Enough rows for χ²")


class KruskalWallisSettings(GroupSettings):
    value: OrdinalValue = None
    confidence: Confidence = 0.95


class KruskalWallis(GroupTest[KruskalWallisSettings]):
    Settings = KruskalWallisSettings
    headings: ClassVar = {"epsilon_squared": "ε²"}

    def compute(self) -> Outcome:
        data, confidence = self.data, self.settings.confidence
        ordered, n = each(np.sort, data.samples), np.array([len(sample) for sample in data.samples])
        (sums, ties), total, df = rank_sums(ordered), float(n.sum()), len(n) - 1
        varies = min(sample[0] for sample in ordered) < max(sample[-1] for sample in ordered)
        variance = (total * (total + 1) - ties / (total - 1)) / 12 if varies else np.nan
        h = n @ (sums / n - (total + 1) / 2) ** 2 / variance
        p, effect, medians = special.chdtrc(df, h), h / (total - 1), centres.medians(ordered, confidence)
        claim = msg(
            "By rank, {value} {verdict}", value=data.value, verdict=wording.among(p < 1 - confidence, data.group)
        )
        checks = assumptions.equal_variances(ordered, moments(ordered), assumptions.TOLERATED_BY_RANKS)
        spreads = self.switch(msg("Compare the spreads"), "f-test", test="levene")
        notes, offers = assumptions.doubts(checks, levene=(assumptions.NOT_ONLY_A_SHIFT, spreads))
        size = Check(
            "size", _ENOUGH, data.labels[n.argmin()], n.min(), np.nan, np.nan, bool(n.min() >= FEWEST_IN_GROUP)
        )
        if varies and not size.holds:
            notes.append(msg("“{label}” has so few rows that the p-value is only approximate.", label=size.group))
            offers += [self.switch(msg("Use Mann–Whitney"), "mann-whitney")] if df == 1 else []
        interval = rank_intervals.of_groups(effect, ordered, confidence)
        outcome = Outcome(
            msg("Kruskal–Wallis test"),
            {"statistic": h, "df": df, "p": p, "epsilon_squared": effect, **interval, "n": n.sum()},
            *_sentences(claim, "H", h, p, df, "ε² = " + apa.fraction(effect)),
            [
                *wording.statistic_headlines("H", h, p, df),
                wording.interval_headline("ε²", effect, interval, confidence),
                _rows(n.sum()),
            ],
            centres.picture(data, medians),
            Null(lambda: stats.chi2(df), "H", h, "greater", 1 - confidence),
            undefined=None if varies else wording.all_tied(data.value),
            tables={"groups": centres.table_of_medians(data.labels, list(n), medians, mean_rank=sums / n)},
            checks=[*checks, size],
            notes=notes,
            offers=offers,
        )
        return post_hoc.followed_up(outcome, data, lambda: post_hoc.dunn(sums / n, variance / n), 1 - confidence)


class FriedmanSettings(Settings):
    columns: Annotated[
        Annotated[Names, Field(min_length=2)] | None,
        ColumnChoice(msg("Measurements"), msg("The columns in which each row was measured."), Role.ORDINAL),
    ] = None
    confidence: Confidence = 0.95


class Friedman(HypothesisTest[FriedmanSettings]):
    Settings = FriedmanSettings
    headings: ClassVar = {"kendalls_w": msg("Kendall's W")}

    def __init__(self, method: str, table: Table, settings: FriedmanSettings) -> None:
        super().__init__(method, table, settings)
        named = [numeric(self.table, name, "columns") for name in settings.columns or ()]
        self.data = measures(named or likely_measures(self.table, COLUMNS_COMPARED, "columns"), "columns", bool(named))
        self.settings = settings.filled(columns=self.data.labels)
        self.notes += self.data.notes

    def compute(self) -> Outcome:
        data, confidence, k, n = self.data, self.settings.confidence, len(self.data.labels), len(self.data.samples[0])
        sums, squares = row_rank_sums(data.samples)
        variance = (squares or np.nan) / (k - 1)
        statistic = np.square(sums - n * (k + 1) / 2).sum() / variance
        p, w = special.chdtrc(k - 1, statistic), statistic / (n * (k - 1))
        claim = msg("By rank, the {count} measurements do not differ significantly", count=k)
        if p < 1 - confidence:
            claim = msg("By rank, the {count} measurements differ significantly", count=k)
        medians = centres.medians(each(np.sort, data.samples), confidence)
        size = Check("size", _ENOUGH, "", n, np.nan, np.nan, n * k >= FEWEST_RANKED and n >= FEWEST_IN_GROUP)
        notes, offers = [], []
        if squares and not size.holds:
            notes.append(msg("With so few rows, the p-value is only a rough approximation."))
        if k == 2:
            notes.append(
                msg("With two columns this uses only the signs of the differences. Wilcoxon's test uses more.")
            )
            offers.append(
                self.switch(msg("Use Wilcoxon's test"), "wilcoxon", first=data.labels[0], second=data.labels[1])
            )
        interval = rank_intervals.of_columns(w, data.samples, confidence)
        outcome = Outcome(
            msg("Friedman's test"),
            {"statistic": statistic, "df": k - 1, "p": p, "kendalls_w": w, **interval, "n": n},
            *_sentences(claim, "χ²", statistic, p, k - 1, "W = " + apa.fraction(w)),
            [
                *wording.statistic_headlines("χ²", statistic, p, k - 1),
                wording.interval_headline(self.headings["kendalls_w"], w, interval, confidence),
                _rows(n),
            ],
            centres.picture(data, medians),
            Null(lambda: stats.chi2(k - 1), "χ²", statistic, "greater", 1 - confidence),
            undefined=None if squares else msg("The columns are equal in every row, so there is nothing to rank."),
            tables={"groups": centres.table_of_medians(data.labels, [n] * k, medians, mean_rank=sums / n)},
            checks=[size],
            notes=notes,
            offers=offers,
        )
        variances = np.full(k, variance / n**2)
        return post_hoc.followed_up(outcome, data, lambda: post_hoc.dunn(sums / n, variances), 1 - confidence)


def _sentences(
    claim: Message, symbol: str, statistic: float, p: float, df: int, effect: str
) -> tuple[Message, Message]:
    test = symbol, statistic, p, df
    return wording.sentence(claim, *test), wording.apa_sentence(claim, wording.apa_statistic(*test), effect)


def _rows(n: int) -> Headline:
    return Headline(msg("Rows"), format_number(n))
