"""Mel spectrograms. Bands are in hertz, so sounds recorded at different rates can be compared."""

from functools import lru_cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import fft

from workbench.core.arrays import Floats

LOWEST, HIGHEST = 50, 8000
FRAME_SECONDS = 0.032
DECIBELS = 60
"""A level runs from 0, this far below the sound's loudest moment, to 1."""
SUMMARIES = "mean", "spread", "trend"


def band_edges(n_bands: int) -> Floats:
    """Evenly spaced in mels. A band rises from one to the next, and falls to the one after."""
    return np.geomspace(LOWEST + 700, HIGHEST + 700, n_bands + 2) - 700


def frame_size(rate: int) -> int:
    return 4 * fft.next_fast_len(max(round(rate * FRAME_SECONDS / 4), 1), real=True)


def band_powers(samples: Floats, rate: int, n_bands: int) -> Floats:
    """(bands, frames). Frames overlap by half."""
    size = frame_size(rate)
    window, filters = _filters(rate, size, n_bands)
    frames = sliding_window_view(np.pad(samples, (0, max(size - len(samples), 0))), size)[:: size // 2]
    return filters @ np.square(np.abs(fft.rfft(frames * window))).T


def levels(powers: Floats) -> Floats:
    return 1 + 10 * np.log10(np.maximum(powers / (powers.max() or 1), 10 ** (-DECIBELS / 10))) / DECIBELS


def spectrogram(samples: Floats, rate: int, n_bands: int, n_slices: int, seconds: float) -> Floats:
    """(bands, slices) of the first `seconds`, lowest band first."""
    n = max(round(seconds * rate), 1)
    powers = band_powers(np.pad(samples[:n], (0, max(n - len(samples), 0))), rate, n_bands)
    starts = np.arange(n_slices) * powers.shape[1] // n_slices
    return levels(np.add.reduceat(powers, starts, axis=1) / np.maximum(np.diff(starts, append=powers.shape[1]), 1))


def summaries(samples: Floats, rate: int, n_bands: int) -> Floats:
    """(bands, `SUMMARIES`). The trend is how far a straight line through the levels rises from start to end."""
    found = levels(band_powers(samples, rate, n_bands))
    time = np.linspace(0, 1, found.shape[1])
    time -= time.mean()
    return np.column_stack([found.mean(axis=1), found.std(axis=1), found @ time / (time @ time or 1)])


@lru_cache(16)
def _filters(rate: int, size: int, n_bands: int) -> tuple[Floats, Floats]:
    hertz, edges = fft.rfftfreq(size, 1 / rate), band_edges(n_bands)
    triangles = [np.interp(hertz, edges[band : band + 3], [0, 1, 0]) for band in range(n_bands)]
    return np.hanning(size).astype(np.float32), np.array(triangles, np.float32)
