"""Checks of what Pearson's correlation and Pearson's chi-square assume."""

from collections.abc import Sequence

import numpy as np
from scipy import special

from workbench.core.arrays import Floats
from workbench.core.cancel import checkpoint
from workbench.core.messages import Message, msg
from workbench.data.column import Column
from workbench.methods.description.columns import complete
from workbench.methods.hypothesis import assumptions
from workbench.methods.hypothesis.runner import LEVEL, Check

MOST_LEVERAGE = 0.1
"""The share of a column's variance beyond which one outlier can sway a correlation."""


def pearson_samples(columns: Sequence[Column]) -> list[Floats]:
    """One pair is checked on the rows that it uses; among more, each column on all of its own."""
    return complete(*columns) if len(columns) == 2 else [complete(column)[0] for column in columns]


def pearson_checks(names: Sequence[str], samples: Sequence[Floats]) -> list[Check]:
    checks = assumptions.normality(names, samples)
    for name, sample in zip(names, samples, strict=True):
        checkpoint()
        if (n := len(sample)) > 3 and np.ptp(sample):
            deviations = sample - sample.mean()
            leverage = max(deviations.max(), -deviations.min()) ** 2 / (deviations @ deviations)
            p = min(n * special.betaincc(0.5, n / 2 - 1, min(leverage * n / (n - 1), 1)), 1)
            holds = bool(p >= LEVEL or leverage < MOST_LEVERAGE)
            checks.append(Check("grubbs", msg("No outlier (Grubbs)"), name, n, np.sqrt(leverage * (n - 1)), p, holds))
    return checks


def doubts_of_pearson(checks: Sequence[Check]) -> list[Message]:
    if names := list(dict.fromkeys(check.group for check in checks if not check.holds)):
        return [
            msg("Outliers or non-normal values in {names} may sway Pearson's r. Spearman's ρ is safer.", names=names)
        ]
    return []


def expected_counts(expected: Floats, n: int) -> Check:
    """Cochran's rule: none below 1, and at most a fifth below 5."""
    holds = bool(expected.min() >= 1 and np.mean(expected < 5) <= 0.2)
    return Check("least-expected", msg("Least expected count"), "", n, expected.min(), np.nan, holds)
