"""Checks of what a test of means assumes."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import stats

from workbench.core.arrays import Floats
from workbench.core.messages import Message, msg
from workbench.core.numbers import p_clause
from workbench.figures.figure import Key
from workbench.figures.inference import normal_quantiles
from workbench.figures.view import Content, Notice, Panel, Sheet, Tab

MOST_FOR_SHAPIRO = 5000
SMALL_GROUP = 30
_NAMES = {"shapiro-wilk": msg("Normality (Shapiro–Wilk)"), "levene": msg("Equal variances (Levene)")}


def check(labels: Sequence[str], samples: Sequence[Floats], pooled: bool) -> tuple[pd.DataFrame, list[Message]]:
    """A check that these samples leave undefined is omitted."""
    rows, notes = [], []
    for label, sample in zip(labels, samples, strict=True):
        if len(sample) >= 3 and np.ptp(part := _thinned(sample)) > 0:
            statistic, p = stats.shapiro((part - part.mean()) / part.std())
            rows.append(("shapiro-wilk", label, len(part), statistic, p))
            if p < 0.05 and len(sample) < SMALL_GROUP:
                notes.append(
                    msg(
                        "“{label}” is small and does not look normal ({p}), so a rank test is safer.",
                        label=label,
                        p=p_clause(p),
                    )
                )
    deviations = [np.abs(sample - np.median(sample)) for sample in samples]
    if any(np.ptp(part) > 1e-12 * part.max() for part in deviations):
        statistic, p = stats.f_oneway(*deviations)  # Levene's test, about the medians
        rows.append(("levene", "", sum(map(len, samples)), statistic, p))
        if p < 0.05 and pooled:
            notes.append(
                msg("The variances look unequal ({p}). Turn off equal variances to use Welch's test.", p=p_clause(p))
            )
    return pd.DataFrame(rows, columns=["check", "group", "n", "statistic", "p"]), notes


def assumptions_tab(checks: pd.DataFrame, samples: Sequence[Floats], keys: Sequence[Key]) -> Tab:
    def quantiles(_: object) -> Content:
        parts = [(np.sort(_thinned(sample)), key) for sample, key in zip(samples, keys, strict=True)]
        parts = [(part, key) for part, key in parts if np.ptp(part) > 0]
        if not parts:
            return Notice(msg("The values do not vary."))
        expected = [stats.norm.ppf((np.arange(len(part)) + 0.5) / len(part)) for part, _ in parts]
        return normal_quantiles(
            expected, [(part - part.mean()) / part.std(ddof=1) for part, _ in parts], [key for _, key in parts]
        )

    sheet = Sheet(
        checks.assign(check=[_NAMES[name] for name in checks["check"]]), msg("A small p speaks against the assumption.")
    )
    return Tab(
        "assumptions",
        msg("Assumptions"),
        [Panel("checks", msg("Checks"), lambda _: sheet), Panel("qq", msg("Normal Q-Q"), quantiles)],
        (3, 2),
    )


def _thinned(sample: Floats) -> Floats:
    return sample[:: -(-len(sample) // MOST_FOR_SHAPIRO)]
