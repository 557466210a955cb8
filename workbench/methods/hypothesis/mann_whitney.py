"""The Mann–Whitney U test, also known as Wilcoxon's rank-sum test."""

from collections.abc import Iterable

import numpy as np

from workbench.algorithms.parallel import each
from workbench.algorithms.statistics.moments import moments
from workbench.algorithms.statistics.ranks import mann_whitney
from workbench.core.messages import Message, Text, msg
from workbench.methods.hypothesis import assumptions, centres, wording
from workbench.methods.hypothesis.groups import GroupTest, TwoGroupSettings
from workbench.methods.hypothesis.ordinal import OrdinalValue
from workbench.methods.hypothesis.rank_sum import HEADINGS, rank_headlines, rank_null, rank_sentences, rank_values
from workbench.methods.hypothesis.runner import Outcome
from workbench.methods.hypothesis.settings import Alternative, Confidence


class MannWhitneySettings(TwoGroupSettings):
    value: OrdinalValue = None
    alternative: Alternative = "two-sided"
    confidence: Confidence = 0.95


class MannWhitney(GroupTest[MannWhitneySettings]):
    Settings = MannWhitneySettings
    headings = HEADINGS

    def compute(self) -> Outcome:
        data, alternative, confidence = self.data, self.settings.alternative, self.settings.confidence
        ordered, n = each(np.sort, data.samples), [len(sample) for sample in data.samples]
        (test, sums), medians = mann_whitney(*ordered), centres.medians(ordered, confidence)
        values, remarks = rank_values(test, alternative, confidence)

        def claim(details: Iterable[Text | float]) -> Message:
            pair = wording.detailed(data.names, details)
            verdict = wording.comparison(values["p"] < 1 - confidence, test.z, alternative, pair)
            return msg("By rank, {value} {verdict}", value=data.value, verdict=verdict)

        checks = assumptions.equal_variances(ordered, moments(ordered), assumptions.TOLERATED_BY_RANKS)
        shapes = self.switch(msg("Compare the shapes"), "ks-two-sample", alternative="two-sided")
        notes, offers = assumptions.doubts(checks, levene=(assumptions.NOT_ONLY_A_SHIFT, shapes))
        return Outcome(
            msg("Mann–Whitney test"),
            values | {"n": sum(n)},
            *rank_sentences(claim(centres.said_medians(medians)), claim(centres.apa_medians(medians)), "U", values),
            rank_headlines(test, "U", msg("Shift"), values, confidence),
            centres.picture(data, medians),
            rank_null(test, "U", alternative, confidence),
            undefined=None if test.sd else wording.all_tied(data.value),
            tables={"groups": centres.table_of_medians(data.labels, n, medians, mean_rank=sums / n)},
            checks=checks,
            notes=[*notes, *remarks] if test.sd else [],
            offers=offers,
        )
