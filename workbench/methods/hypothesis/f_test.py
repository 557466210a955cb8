"""Tests of equal variances: the F ratio, Levene's and Bartlett's."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Annotated, Any

import numpy as np
import pandas as pd
from scipy import special, stats

from workbench.algorithms.statistics import variance
from workbench.algorithms.statistics.moments import Moments, moments
from workbench.algorithms.statistics.multiple import sided_p
from workbench.core import apa
from workbench.core.controls import Choice, Section
from workbench.core.messages import Message, Text, msg
from workbench.core.numbers import format_number
from workbench.core.request import Offer
from workbench.figures.comparison import Estimates
from workbench.figures.inference import Null
from workbench.figures.view import Headline, Sheet
from workbench.methods.hypothesis import assumptions, centres, wording
from workbench.methods.hypothesis.groups import GroupTest, TwoGroupSettings
from workbench.methods.hypothesis.runner import Outcome, Report
from workbench.methods.hypothesis.settings import ALTERNATIVE, Confidence

TESTS = {"f": msg("Variance ratio"), "levene": msg("Levene's test"), "bartlett": msg("Bartlett's test")}


class FTestSettings(TwoGroupSettings):
    test: Annotated[
        str,
        Choice(
            msg("Test"),
            msg("Which test leads. Levene's and Bartlett's take any number of groups; Levene's needs no normality."),
            TESTS,
            section=Section.TEST,
        ),
    ] = "f"
    alternative: Annotated[str, replace(ALTERNATIVE, when={"test": ["f"]})] = "two-sided"
    confidence: Confidence = 0.95


class FTest(GroupTest[FTestSettings]):
    Settings = FTestSettings

    def needs_two(self) -> bool:
        return self.settings.test == "f"

    def for_many(self) -> Offer:
        return self.rerun(msg("Use Levene's test"), test="levene", alternative="two-sided")

    def compute(self) -> Outcome:
        data, test, confidence = self.data, self.settings.test, self.settings.confidence
        alternative, groups = self.settings.alternative if test == "f" else "two-sided", moments(data.samples)
        k, sds = len(groups.n), np.sqrt(groups.variances)
        levene, bartlett = variance.levene(data.samples), variance.bartlett(groups)
        tests: dict[str, tuple[float, float, list[float]]] = {}
        if k == 2:
            sizes = _ratio(groups, alternative, confidence)
            tests["f"] = sizes["variance_ratio"], sizes.pop("p"), list(groups.n - 1)
        else:
            sizes = {"sd_ratio": sds.max() / (sds.min() or np.nan)}
        tests["levene"] = levene.statistic, levene.p, list(levene[1:])
        tests["bartlett"] = bartlett, special.chdtrc(k - 1, bartlett), [k - 1]
        statistic, p, df = tests[test]
        symbol, family = ("χ²", stats.chi2) if test == "bartlett" else ("F", stats.f)
        degrees = dict(zip(["df_first", "df_second"] if len(df) == 2 else ["df"], df, strict=True))
        values = {"statistic": statistic, **degrees, "p": p, **sizes, "n": groups.n.sum()}
        for name in "levene", "bartlett":
            values[f"{name}_statistic"], values[f"{name}_p"], _ = tests[name]
        rows = [(name, *one[:2], ", ".join(map(str, one[2]))) for name, one in tests.items() if np.isfinite(one[1])]
        frame = pd.DataFrame(rows, columns=["test", "statistic", "p", "df"])
        shown = Sheet(frame.assign(test=[TESTS[name] for name in frame["test"]]), headings={"test": msg("Test")})

        def claim(details: Iterable[Text | float]) -> Message:
            verdict = wording.among(p < 1 - confidence, data.group)
            if k == 2:
                verdict = wording.comparison(
                    p < 1 - confidence, sds[0] - sds[1], alternative, wording.detailed(data.names, details)
                )
            said = msg("The variance of {value} {verdict}", value=data.value, verdict=verdict)
            return said if test == "f" else msg("{claim} ({test})", claim=said, test=TESTS[test])

        checks = assumptions.normality(data.labels, data.samples, of_variances=True)
        checks = [check._replace(holds=check.holds or test == "levene") for check in checks]
        notes, offers = assumptions.doubts(
            checks, shapiro=(msg("Levene's test does not need them to."), self.for_many())
        )
        gaps = _gaps(data.without_variance(groups), levene)
        undefined = gaps.pop("levene" if test == "levene" else "others", None)
        offers += [self.for_many()] if undefined and np.isfinite(levene.statistic) else []
        headlines = wording.statistic_headlines(symbol, statistic, p, *df)
        if k == 2:
            headlines.append(wording.interval_headline(TESTS["f"], values["variance_ratio"], values, confidence))
        spread = Estimates(msg("mean ± SD"), groups.means, groups.means - sds, groups.means + sds)
        return Outcome(
            TESTS[test],
            values,
            wording.sentence(claim(groups.variances), symbol, statistic, p, *df),
            wording.apa_sentence(
                claim("SD = " + apa.number(sd) for sd in sds), wording.apa_statistic(symbol, statistic, p, *df)
            ),
            [*headlines, Headline(msg("Ratio of SDs"), format_number(values["sd_ratio"], 3))],
            centres.picture(data, spread),
            Null(lambda: family(*df), symbol, statistic, alternative if test == "f" else "greater", 1 - confidence),
            undefined=undefined,
            tables={
                "test": Report(msg("Tests"), Sheet(frame), shown=shown),
                "groups": centres.table_of_means(data.labels, groups),
            },
            checks=checks,
            diagnostics=[assumptions.quantile_panel(data.samples, data.keys)],
            notes=[*gaps.values(), *notes],
            offers=offers,
        )


def _ratio(groups: Moments, alternative: str, confidence: float) -> dict[str, Any]:
    first, second = np.where(groups.squares > 0, groups.variances, np.nan)
    ratio, df = first / second, groups.n - 1
    less, greater = special.fdtr(*df, ratio), special.fdtrc(*df, ratio)
    level = (1 + confidence) / 2 if alternative == "two-sided" else confidence
    return {
        "p": sided_p(alternative, less, greater),
        "variance_ratio": ratio,
        "ci_low": ratio * (0 if alternative == "less" else 1 / special.fdtri(*df, level)),
        "ci_high": ratio * (np.inf if alternative == "greater" else special.fdtri(*df[::-1], level)),
        "sd_ratio": np.sqrt(ratio),
    }


def _gaps(flat: list[str], levene: variance.FRatio) -> dict[str, Message]:
    """Why Levene's test, or the other two, are undefined."""
    gaps = {}
    if flat:
        gaps["others"] = msg(
            "There is no variance in {labels}, so the ratio and Bartlett's test are undefined.", labels=flat
        )
    if np.isnan(levene.statistic):
        gaps["levene"] = msg("Levene's test is undefined: in each group, all values are equally far from the median.")
    return gaps
