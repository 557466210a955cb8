"""A classifier's behaviour over every threshold."""

from typing import NamedTuple

import numpy as np

from workbench.core.arrays import Floats, Mask

MOST_POINTS = 600
FEWEST_IN_BAND = 8


class Sweep(NamedTuple):
    false_positive_rate: Floats
    recall: Floats
    precision: Floats
    thresholds: Floats


def sweep(is_positive: Mask, scores: Floats) -> Sweep:
    """From the strictest threshold to the loosest."""
    positives, negatives = np.sort(scores[is_positive]), np.sort(scores[~is_positive])
    every = -(-len(scores) // MOST_POINTS)
    thresholds = np.unique(np.concatenate([positives[::every], negatives[::every]]))[::-1]
    hits, false_alarms = (len(side) - side.searchsorted(thresholds) for side in (positives, negatives))
    precision = hits / (hits + false_alarms)
    return Sweep(
        np.append(0, false_alarms / len(negatives)),
        np.append(0, hits / len(positives)),
        np.append(precision[0], precision),
        _tidy(np.append(1, thresholds), np.append(thresholds, 0)),
    )


def calibration(is_positive: Mask, probabilities: Floats) -> tuple[Floats, Floats]:
    """The mean prediction and the share of positives, in equal bands of probability.

    A band of a few rows would only zigzag between 0 and 1, so it joins the next.
    """
    n_bands, fewest = 10 if len(probabilities) >= 300 else 5, np.clip(len(probabilities) // 10, 1, FEWEST_IN_BAND)
    band = np.minimum(probabilities * n_bands, n_bands - 1).astype(np.intp)
    groups, n_groups, size = [], 0, 0
    for count in np.bincount(band).tolist():
        groups.append(n_groups)
        n_groups, size = (n_groups + 1, 0) if size + count >= fewest else (n_groups, size + count)
    group = np.minimum(groups, n_groups - 1)[band]
    sizes = np.bincount(group)
    return np.bincount(group, probabilities) / sizes, np.bincount(group, is_positive) / sizes


def _tidy(highs: Floats, lows: Floats) -> Floats:
    """Each high, rounded down to the fewest decimals that keep it above its low."""
    tidy = highs
    for decimals in range(6, 1, -1):
        rounded = np.floor(highs * 10**decimals) / 10**decimals
        tidy = np.where((lows < rounded) & (rounded <= highs), rounded, tidy)
    return tidy
