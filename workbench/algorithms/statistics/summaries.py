"""Descriptive statistics of many samples at once."""

import numpy as np
from scipy import special

from workbench.core.arrays import Floats

QUANTILES = {"min": 0, "q1": 0.25, "median": 0.5, "q3": 0.75, "max": 1}
"""Interpolated between the two nearest values, which is R's type 7."""
MOST_SELECTED = 16
"""To find more order statistics than this, sorting is quicker."""


@np.errstate(all="ignore")
def summarise(samples: Floats, confidence: float) -> dict[str, Floats]:
    """Each row is a sample, with NaN for its gaps. Whatever a sample leaves undefined is NaN."""
    n = samples.shape[1] - np.count_nonzero(np.isnan(samples), axis=1)
    places = np.outer(list(QUANTILES.values()), np.maximum(n - 1, 0))
    ends = np.array([np.floor(places), np.ceil(places)], int)
    needed = np.unique(ends)
    # Either way gaps go last.
    ordered = np.sort(samples, axis=1) if len(needed) > MOST_SELECTED else np.partition(samples, needed, axis=1)
    (below, above), gaps = ordered[np.arange(len(n)), ends], np.isnan(ordered)
    quantiles = dict(zip(QUANTILES, below + places % 1 * (above - below), strict=True))
    # Measured from the median in units of the range, fourth powers cannot overflow and a constant is exactly zero.
    centre, unit = quantiles["median"], quantiles["max"] - quantiles["min"]
    scaled = ordered
    scaled -= centre[:, None]
    scaled /= np.where(unit > 0, unit, 1)[:, None]
    scaled[gaps] = 0
    shift = scaled.sum(axis=1) / n
    scaled -= shift[:, None]
    scaled[gaps] = 0
    squares = scaled * scaled
    m2, m3, m4 = (
        np.einsum("ij,ij->i", *pair) / n for pair in ((scaled, scaled), (squares, scaled), (squares, squares))
    )
    size = n.astype(float)
    mean, sd = centre + shift * unit, unit * np.sqrt(m2 * size / (size - 1))
    skewness = m3 / m2**1.5 * np.sqrt(size * (size - 1)) / (size - 2)
    kurtosis = ((size + 1) * (m4 / m2**2 - 3) + 6) * (size - 1) / ((size - 2) * (size - 3))
    error = sd / np.sqrt(size)
    reach = special.stdtrit(size - 1, (1 + confidence) / 2) * error
    return {
        "n": n,
        "missing": ordered.shape[1] - n,
        "mean": mean,
        "sd": sd,
        **quantiles,
        "skewness": np.where(n > 2, skewness, np.nan),
        "kurtosis": np.where(n > 3, kurtosis, np.nan),
        "std_error": error,
        "ci_low": mean - reach,
        "ci_high": mean + reach,
    }
