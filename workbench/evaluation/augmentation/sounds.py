"""A variant of a sound."""

import numpy as np
from scipy import fft, signal

from workbench.algorithms import spectra
from workbench.core.arrays import Floats
from workbench.core.cancel import checkpoint
from workbench.data.media import Sound
from workbench.evaluation.augmentation.settings import Augmentation


def varied_sound(sound: Sound, settings: Augmentation, random: np.random.Generator) -> Sound:
    """Every draw is made whether or not it is used, so that one slider moves only its own change."""
    (pitch, speed), time_mask, frequency_mask, background = random.random((4, 2))
    samples, rate = sound
    rise, pace = 2 ** (settings.pitch * (2 * pitch - 1) / 12), (1 + settings.speed) ** (2 * speed - 1)
    length = max(round(len(samples) / pace), 1)
    if rise != pace:
        samples = _stretched(samples, rate, max(round(length * rise), 1))
    if len(samples) != length:  # played faster, it rises
        samples = signal.resample(samples, length)
    checkpoint()
    if settings.background:
        samples = samples + settings.background * background[0] * _loudness(samples) * _noise(
            length, background[1], random
        )
    if settings.frequency_mask:
        low, high = np.interp(
            _span(settings.frequency_mask, frequency_mask), np.linspace(0, 1, 100), spectra.band_edges(98)
        )
        hertz = fft.rfftfreq(length, 1 / rate)
        samples = fft.irfft(fft.rfft(samples) * ((hertz < low) | (hertz > high)), length)
    if settings.time_mask:
        start, end = _span(settings.time_mask, time_mask) * length
        fade = np.clip(np.maximum(start - np.arange(length), np.arange(length) - end) / (0.004 * rate), 0, 1)
        samples = samples * fade  # a sudden edge would click
    return Sound(samples.astype(np.float32), rate)


def _stretched(samples: Floats, rate: int, length: int) -> Floats:
    """At the same pitch, by Laroche and Dolson's (1999) phase vocoder: frames are taken at another pace, and each
    peak's phase advances as it did in the original. The bins around a peak follow it, or they would cancel."""
    size = spectra.frame_size(rate)
    frames = {"nperseg": size, "noverlap": size * 3 // 4}
    spectrum = signal.stft(np.pad(samples, (0, 2 * size)), **frames)[2]
    checkpoint()
    places = np.minimum(np.arange(4 * length // size + 2) * len(samples) / length, spectrum.shape[1] - 2).astype(int)
    levels, phases = np.abs(spectrum), np.angle(spectrum)
    peaks, turn = _nearest_peaks(levels), np.zeros(len(levels))
    turns = np.empty((len(levels), len(places)), np.float32)
    for frame, place in enumerate(places):
        turns[:, frame] = turn = turn[peaks[:, place]]
        turn = turn + phases[:, place + 1] - phases[:, places[min(frame + 1, len(places) - 1)]]
    checkpoint()
    return signal.istft(spectrum[:, places] * np.exp(1j * turns), **frames)[1][:length]


def _nearest_peaks(levels: Floats) -> Floats:
    """For each bin of each frame."""
    bins, walled = np.arange(len(levels))[:, None], np.pad(levels, ((1, 1), (0, 0)))
    is_peak = (levels >= walled[:-2]) & (levels >= walled[2:])
    below = np.maximum.accumulate(np.where(is_peak, bins, -len(levels)))
    above = np.minimum.accumulate(np.where(is_peak, bins, 2 * len(levels))[::-1])[::-1]
    return np.where(bins - below <= above - bins, below, above)


def _noise(length: int, redness: float, random: np.random.Generator) -> Floats:
    """From white to pink, with a root mean square of 1."""
    spectrum = fft.rfft(random.standard_normal(length))
    noise = fft.irfft(spectrum / np.arange(1, len(spectrum) + 1) ** (redness / 2), length)
    return noise / _loudness(noise)


def _loudness(samples: Floats) -> float:
    return float(np.sqrt(np.mean(np.square(samples))))


def _span(most: float, draws: Floats) -> Floats:
    """Its start and end, between 0 and 1."""
    width = most * (0.3 + 0.7 * draws[0])
    return (1 - width) * draws[1] + np.array([0, width])
