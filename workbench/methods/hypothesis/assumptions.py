"""Checks of what a test of means assumes."""

from collections.abc import Sequence

import numpy as np
from scipy import special, stats

from workbench.core.arrays import Floats
from workbench.core.cancel import checkpoint
from workbench.core.messages import Message, msg
from workbench.core.numbers import p_clause
from workbench.figures.figure import Key
from workbench.figures.inference import normal_quantiles
from workbench.figures.view import Content, Notice, Panel
from workbench.methods.hypothesis.runner import Check

MOST_FOR_SHAPIRO = 5000
SMALL_GROUP = 30
LEVEL = 0.05


def normality(labels: Sequence[str], samples: Sequence[Floats]) -> list[Check]:
    """For a test of means, which a large sample protects unless it is very skewed (Cochran's rule)."""
    checks = []
    for label, sample in zip(labels, samples, strict=True):
        checkpoint()
        if len(sample) >= 3 and np.ptp(part := _thinned(sample)) > 0:
            scores = (part - part.mean()) / part.std()
            statistic, p = stats.shapiro(scores)
            is_large = len(sample) >= max(SMALL_GROUP, 25 * np.mean(scores * scores * scores) ** 2)
            title = msg("Normality (Shapiro–Wilk)")
            checks.append(Check("shapiro-wilk", title, label, len(part), statistic, p, bool(p >= LEVEL or is_large)))
    return checks


def equal_variances(samples: Sequence[Floats], is_assumed: bool) -> list[Check]:
    deviations = [np.abs(sample - np.median(sample)) for sample in samples]
    if not any(np.ptp(part) > 1e-12 * part.max() for part in deviations):
        return []
    statistic, p = stats.f_oneway(*deviations)  # Levene's test, about the medians
    n = sum(map(len, samples))
    return [Check("levene", msg("Equal variances (Levene)"), "", n, statistic, p, bool(p >= LEVEL or not is_assumed))]


def doubts_of_normality(checks: Sequence[Check]) -> list[Message]:
    doubtful = [check for check in checks if not check.holds]
    if not doubtful:
        return []
    return [
        msg(
            "The values of {labels} do not look normal ({p}) and are too few to make up for it. A rank test is safer.",
            labels=[check.group for check in doubtful],
            p=p_clause(min(check.p for check in doubtful)),
        )
    ]


def quantile_panel(samples: Sequence[Floats], keys: Sequence[Key]) -> Panel:
    def draw(_: object) -> Content:
        parts = [(np.sort(_thinned(sample)), key) for sample, key in zip(samples, keys, strict=True) if len(sample)]
        parts = [(part, key) for part, key in parts if np.ptp(part) > 0]
        if not parts:
            return Notice(msg("The values do not vary."))
        expected = [special.ndtri((np.arange(len(part)) + 0.5) / len(part)) for part, _ in parts]
        return normal_quantiles(
            expected, [(part - part.mean()) / part.std(ddof=1) for part, _ in parts], [key for _, key in parts]
        )

    return Panel("qq", msg("Normal Q-Q"), draw)


def _thinned(sample: Floats) -> Floats:
    return sample[:: -(-len(sample) // MOST_FOR_SHAPIRO)]
