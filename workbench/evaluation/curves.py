"""A classifier's behaviour over every threshold."""

from typing import NamedTuple

import numpy as np

from workbench.core.arrays import Floats, Mask

MOST_POINTS = 600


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
    """The mean prediction and the share of positives, in equal bands of probability."""
    n_bands = 10 if len(probabilities) >= 300 else 5
    band = np.minimum(probabilities * n_bands, n_bands - 1).astype(np.intp)
    sizes = np.bincount(band)
    return np.bincount(band, probabilities)[sizes > 0] / sizes[sizes > 0], np.bincount(band, is_positive)[
        sizes > 0
    ] / sizes[sizes > 0]


def _tidy(highs: Floats, lows: Floats) -> Floats:
    """Each high, rounded down to the fewest decimals that keep it above its low."""
    tidy = highs
    for decimals in range(6, 1, -1):
        rounded = np.floor(highs * 10**decimals) / 10**decimals
        tidy = np.where((lows < rounded) & (rounded <= highs), rounded, tidy)
    return tidy
