"""Checks of what the tests assume, and what to say when one fails."""

from collections.abc import Sequence

import numpy as np
from scipy import special, stats

from workbench.algorithms.statistics.moments import Moments
from workbench.algorithms.statistics.variance import levene
from workbench.core.arrays import Floats
from workbench.core.cancel import checkpoint
from workbench.core.messages import Message, msg
from workbench.core.numbers import p_clause
from workbench.core.request import Offer
from workbench.figures.figure import Key
from workbench.figures.spread import quantile_plot
from workbench.figures.view import Content, Notice, Panel
from workbench.methods.hypothesis.runner import LEVEL, Check

MOST_FOR_SHAPIRO = 5000
SMALL_GROUP = 30
RANKS_ARE_SAFER = msg("A rank test is safer.")
WELCH_ALLOWS = msg("Welch's test allows for that.")
TOLERATED_BY_RANKS = 4
NOT_ONLY_A_SHIFT = msg("The groups differ by more than a shift, so this is no test of their medians.")
_FAULTS = {
    "shapiro": msg("The values of {labels} do not look normal ({p}). {remedy}"),
    "residuals": msg("The residuals do not look normal ({p}). {remedy}"),
    "levene": msg("The variances look unequal ({p}). {remedy}"),
    "symmetry": msg("The values of {labels} look skewed ({p}). {remedy}"),
}


def normality(labels: Sequence[str], samples: Sequence[Floats], of_variances: bool = False) -> list[Check]:
    """A large sample protects a test of means unless it is very skewed (Cochran's rule).

    A test of variances needs normal tails at any size. With many groups the level is shared out among them.
    """
    checks, level = [], LEVEL * min(1, 2 / len(samples))
    for label, sample in zip(labels, samples, strict=True):
        checkpoint()
        if len(scores := _scores(sample)) >= 3:
            (statistic, p), cubes = stats.shapiro(scores), scores * scores * scores
            is_harmless = (
                abs(cubes @ scores / len(scores) - 3) < 0.5 if of_variances else len(sample) > 25 * cubes.mean() ** 2
            )
            holds = bool(p >= level or (is_harmless and len(sample) >= SMALL_GROUP))
            checks.append(
                Check("shapiro-wilk", msg("Normality (Shapiro–Wilk)"), label, len(scores), statistic, p, holds)
            )
    return checks


def equal_variances(samples: Sequence[Floats], groups: Moments, tolerated: float = 1.5) -> list[Check]:
    """A ratio of the variances that is `tolerated` does no harm, however sure it is."""
    ratio, variances = levene(samples), groups.variances[groups.n > 1]
    if np.isnan(ratio.statistic):
        return []
    holds = bool(ratio.p >= LEVEL or variances.max() / tolerated <= variances.min())
    return [Check("levene", msg("Equal variances (Levene)"), "", groups.n.sum(), ratio.statistic, ratio.p, holds)]


def symmetry(label: str, ordered: Floats) -> list[Check]:
    """The test of Miao, Gel and Gastwirth, which compares the mean with the median."""
    n, deviations = len(ordered), ordered - np.median(ordered)
    if n < 3 or not deviations.any():
        return []
    skew = deviations.mean() / (np.sqrt(np.pi / 2) * np.abs(deviations).mean())
    z = skew * np.sqrt(n / (np.pi / 2 - 1))
    p = 2 * special.ndtr(-abs(z))
    return [Check("symmetry", msg("Symmetry (mean and median)"), label, n, z, p, bool(p >= LEVEL or abs(skew) < 0.25))]


def doubts(checks: Sequence[Check], **advice: tuple[Message, Offer | None]) -> tuple[list[Message], list[Offer]]:
    """A note for each kind of check that failed, which ends with the remedy given under its name; and their offers."""
    notes, offers = [], []
    for name, (remedy, offer) in advice.items():
        if failed := [check for check in checks if not check.holds and check.check.startswith(name)]:
            labels, p = [check.group for check in failed], p_clause(min(check.p for check in failed))
            notes.append(Message(_FAULTS[name].template, {"labels": labels, "p": p, "remedy": remedy}))
            offers += [offer] if offer else []
    return notes, offers


def quantile_panel(samples: Sequence[Floats], keys: Sequence[Key]) -> Panel:
    def draw(_: object) -> Content:
        parts = {key: np.sort(one) for key, one in zip(keys, map(_scores, samples), strict=True) if len(one)}
        return quantile_plot(list(parts.values()), list(parts)) if parts else Notice(msg("The values do not vary."))

    return Panel("qq", msg("Normal Q-Q"), draw)


def _scores(sample: Floats) -> Floats:
    """Evenly spaced values of a large sample, standardised. There are none if they do not vary."""
    part = sample[:: max(-(-len(sample) // MOST_FOR_SHAPIRO), 1)]
    if not len(part) or not (span := np.ptp(part)):
        return part[:0]
    scaled = (part - part.mean()) / span  # or the squares of tiny numbers would vanish
    return scaled / scaled.std()
