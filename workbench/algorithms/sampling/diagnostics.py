"""How far to trust chains: split R-hat and the effective sample size, as in Gelman et al., Bayesian Data Analysis."""

from typing import NamedTuple

import numpy as np
from scipy import fft

from workbench.algorithms.parallel import blocks, each
from workbench.core.arrays import Floats
from workbench.core.cancel import checkpoint

FEWEST_DRAWS = 8
LAGS = 2**11, 2**17
"""The second is needed only if the draws are still correlated at the first."""
BLOCK = 2**16


class Diagnosis(NamedTuple):
    mean: float
    sd: float
    effective_size: float
    r_hat: float
    autocorrelation: Floats


def diagnose(draws: Floats) -> Diagnosis:
    """Of one variable's (chains, draws). Each chain is cut in two, so that a drift counts as disagreement."""
    if draws.shape[1] < FEWEST_DRAWS:
        return Diagnosis(np.nan, np.nan, np.nan, np.nan, np.ones(1))
    n = draws.shape[1] // 2
    halves = [half for chain in draws for half in (chain[:n], chain[-n:])]
    means, size = np.array(each(np.mean, halves)), n * len(halves)
    for n_lags in LAGS:
        covariance = _autocovariance(halves, means, min(n_lags, n))
        within, pooled = covariance[0] * n / (n - 1), covariance[0] + means.var(ddof=1)
        if within <= (1e-14 * np.abs(means).max()) ** 2:  # no chain has moved
            return Diagnosis(means.mean(), means.std(), 1.0, np.inf, np.ones(len(covariance)))
        correlation = np.append(1, 1 - (within - covariance[1:]) / pooled)
        pairs = correlation[: (len(correlation) - 1) // 2 * 2].reshape(-1, 2).sum(axis=1)
        if n <= n_lags or pairs.min() <= 0:
            break
    # Geyer's rule: sums of neighbouring lags are positive and falling, and noise is all that follows.
    end = int(np.argmax(pairs <= 0)) if pairs.min() <= 0 else len(pairs) - 1
    time = 2 * np.minimum.accumulate(pairs[:end]).sum() - 1 + max(correlation[2 * end], 0)
    sd = np.sqrt((covariance[0] + means.var()) * size / (size - 1))
    return Diagnosis(means.mean(), sd, size / max(time, 1 / np.log10(size)), np.sqrt(pooled / within), correlation)


def _autocovariance(series: list[Floats], means: Floats, n_lags: int) -> Floats:
    """Averaged over the series. Each stretch is correlated with itself and the next, so no transform is long."""
    span = fft.next_fast_len(n_lags, real=True)
    delay = (-1.0) ** np.arange(span + 1)

    def spectrum(number: int) -> Floats:
        total, last = np.zeros(span + 1, complex), np.zeros(span + 1, complex)
        for part in blocks(len(series[number]), 1, max(BLOCK // span, 1) * span):
            checkpoint()
            centred = np.zeros((-((part.start - part.stop) // span), span))
            np.subtract(series[number][part], means[number], out=centred.ravel()[: part.stop - part.start])
            waves = fft.rfft(centred, 2 * span)
            mirrored = waves.conj()
            across = last * waves[0] + (mirrored[:-1] * waves[1:]).sum(axis=0)
            total += (mirrored * waves).sum(axis=0) + delay * across
            last = mirrored[-1]
        return total

    return fft.irfft(sum(each(spectrum, range(len(series)))))[:n_lags] / (len(series) * len(series[0]))
