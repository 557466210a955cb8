"""The two-sample Kolmogorov–Smirnov test."""

from dataclasses import replace
from math import gcd
from typing import Annotated, Any, ClassVar

import numpy as np
from scipy import stats

from workbench.algorithms.parallel import each
from workbench.algorithms.statistics.smirnov import EXACT_BELOW, Gap, exact_tail, widest_gap
from workbench.core import apa
from workbench.core.messages import Message, msg
from workbench.core.numbers import format_number, format_p
from workbench.figures.comparison import cumulative
from workbench.figures.inference import MOST_BARS, Exact, Null
from workbench.figures.view import Headline, Panel
from workbench.methods.hypothesis import centres, wording
from workbench.methods.hypothesis.groups import GroupTest, TwoGroupSettings
from workbench.methods.hypothesis.runner import Check, Outcome
from workbench.methods.hypothesis.settings import ALTERNATIVE, Confidence


class SmirnovSettings(TwoGroupSettings):
    alternative: Annotated[
        str,
        replace(
            ALTERNATIVE,
            help=msg("Which way the first group's cumulative curve departs. A higher curve means smaller values."),
            options={"two-sided": msg("Two-sided"), "less": msg("First is below"), "greater": msg("First is above")},
        ),
    ] = "two-sided"
    confidence: Confidence = 0.95


class Smirnov(GroupTest[SmirnovSettings]):
    Settings = SmirnovSettings
    headings: ClassVar = {"statistic": "D", "location": msg("Widest at")}

    def compute(self) -> Outcome:
        data, alternative, alpha = self.data, self.settings.alternative, 1 - self.settings.confidence
        ordered, (n, m) = each(np.sort, data.samples), map(len, data.samples)
        gap, is_exact = widest_gap(ordered[0], ordered[1], alternative), n * m < EXACT_BELOW
        d, scale = gap.steps / (n * m), np.sqrt(1 / n + 1 / m)
        family, width = (stats.kstwobign, scale) if alternative == "two-sided" else (stats.rayleigh, scale / 2)
        if is_exact:
            p = exact_tail(np.array([gap.steps]), n, m, gap.is_last_of_tie, alternative)[0]
        else:
            p = family.sf(d, scale=width)
        # By the inequality of Dvoretzky, Kiefer and Wolfowitz, each curve is this near its population's.
        reach = np.sqrt(np.log(4 / alpha) / 2) * (n**-0.5 + m**-0.5)
        values = {"statistic": d, "p": p, "ci_low": max(d - reach, 0.0), "ci_high": min(d + reach, 1.0)}
        values |= {"location": gap.at, "n": n + m}

        def distribution() -> Any:
            return _exact(gap, n, m, alternative) if is_exact else family(scale=width)

        # Ties matter once one of them makes a step that is large beside the chance variation of D.
        step = np.diff(np.flatnonzero(gap.is_last_of_tie), prepend=-1).max() / (n + m)
        tied = 1 - np.count_nonzero(gap.is_last_of_tie) / (n + m)
        holds = bool(is_exact or not tied or step < max(scale / 2, 0.02))
        note = msg("There are many ties, which make this p-value too large. Mann–Whitney's test corrects for them.")
        claim, medians = self._claim(p < alpha), centres.medians(ordered, 1 - alpha)
        return Outcome(
            msg("Kolmogorov–Smirnov test"),
            values,
            wording.sentence(claim, "D", d, p),
            wording.apa_sentence(claim, "D = " + apa.fraction(d), apa.p_value(p)),
            [
                wording.interval_headline("D", d, values, 1 - alpha),
                Headline("p", format_p(p), msg("exact") if is_exact else msg("approximate")),
                Headline(self.headings["location"], format_number(gap.at)),
            ],
            Panel(
                "data", msg("Cumulative distributions"), lambda _: cumulative(ordered, data.keys, data.value, gap.at)
            ),
            Null(distribution, "D", d, "greater", alpha),
            tables={"groups": centres.table_of_medians(data.labels, [n, m], medians)},
            checks=[Check("ties", msg("Few ties (share that repeat)"), "", n + m, tied, np.nan, holds)],
            diagnostics=[centres.picture(data, medians)._replace(key="groups")],
            notes=[] if holds else [note],
            offers=[] if holds else [self.switch(msg("Use Mann–Whitney"), "mann-whitney", alternative="two-sided")],
        )

    def _claim(self, is_significant: bool) -> Message:
        data, alternative = self.data, self.settings.alternative
        verdict = wording.comparison(is_significant, 0, alternative, data.names)
        if alternative != "two-sided":
            return msg("The cumulative curve of {value} {verdict}", value=data.value, verdict=verdict)
        if is_significant:
            verdict = msg(
                "differs significantly between {first} and {second}", first=data.names[0], second=data.names[1]
            )
        return msg("The distribution of {value} {verdict}", value=data.value, verdict=verdict)


def _exact(gap: Gap, n: int, m: int, alternative: str) -> Exact:
    """If D can take many values, a bar stands for those from its own up to the next. One starts at the observed D."""
    unit = gcd(n, m)
    widest = min(n * m, int(2.5 * np.sqrt(n * m * (n + m))))
    step = unit * -(-widest // (unit * MOST_BARS))
    thresholds = np.arange(gap.steps % step, widest + 1, step)
    tails = exact_tail(thresholds, n, m, gap.is_last_of_tie, alternative)
    return Exact(thresholds / (n * m), np.maximum(-np.diff(tails, append=0), 0))
