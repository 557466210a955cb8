"""Distances from the normal distribution whose mean and variance are the sample's own.

Both tests take standard scores in ascending order, and give a statistic and its p, or NaN for too few values.
"""

import numpy as np
from numpy.polynomial.polynomial import polyval
from scipy import special

from workbench.core.arrays import Floats
from workbench.core.cancel import checkpoint

FEWEST_FOR_LILLIEFORS, FEWEST_FOR_ANDERSON = 5, 8
# From Stephens (1974, 1986): up to each value of the modified statistic, a polynomial's coefficients.
_LILLIEFORS_P = {
    0.302: (1,),
    0.5: (2.76773, -19.828315, 80.709644, -138.55152, 81.218052),
    0.9: (-4.901232, 40.662806, -97.490286, 94.029866, -32.355711),
    1.31: (6.198765, -19.558097, 23.186922, -12.234627, 2.423045),
    np.inf: (0,),
}
_ANDERSON_LOG_TAIL = {
    0.2: (-13.436, 101.14, -223.73),
    0.34: (-8.318, 42.796, -59.938),
    0.6: (0.9177, -4.279, -1.38),
    10: (1.2937, -5.709, 0.0186),
    np.inf: (np.log(3.7e-24),),
}


def lilliefors(scores: Floats) -> tuple[float, float]:
    """Dallal and Wilkinson's (1986) p, which holds up to 0.1, and Stephens' above that."""
    if (n := len(scores)) < FEWEST_FOR_LILLIEFORS:
        return np.nan, np.nan
    checkpoint()
    excess = special.ndtr(scores) - np.arange(n) / n
    distance, m = max(excess.max(), 1 / n - excess.min()), min(n, 100)
    x = distance * (n / m) ** 0.49 * np.sqrt(m + 2.78019)
    p = np.exp(polyval(x, (0.974598 / np.sqrt(m) + 1.67997 / m - 0.122119, 2.99587, -7.01256)))
    if p > 0.1:
        p = _piecewise(distance * (np.sqrt(n) - 0.01 + 0.85 / np.sqrt(n)), _LILLIEFORS_P)
    return distance, min(p, 1.0)


def anderson_darling(scores: Floats) -> tuple[float, float]:
    if (n := len(scores)) < FEWEST_FOR_ANDERSON:
        return np.nan, np.nan
    checkpoint()
    near = special.log_ndtr(-np.abs(scores))
    far, weights = np.log1p(-np.exp(near)), np.arange(1.0, 2 * n, 2)
    below, above = np.where(scores < 0, near, far), np.where(scores < 0, far, near)
    statistic = -n - np.mean(weights * (below + above[::-1]))
    modified = statistic * (1 + 0.75 / n + 2.25 / n**2)
    tail = np.exp(_piecewise(modified, _ANDERSON_LOG_TAIL))
    return statistic, 1 - tail if modified < 0.34 else tail


def _piecewise(x: float, pieces: dict) -> float:
    return float(polyval(x, next(coefficients for end, coefficients in pieces.items() if x < end)))
