"""Noise that folding hides.

Folding keeps only the noise at the period's harmonics, and mixes the rows so that it looks white.
What it has there beyond white noise is read from the residuals at the frequencies close by.
"""

from dataclasses import replace

import numpy as np

from wavecred.bayes.noise.model import Noise, power_spectrum
from wavecred.wavelets.arrays import Array

MOST_HARMONICS = 32
_MOST_VALUES = 2e6  # harmonics times rows
_CELLS_PER_WAVE = 16
_NEIGHBOURS = 6, 16  # frequencies: for the level and at the least, and at the most
_PLAIN = 3.0  # times white noise's variance at one harmonic; chance seldom gives as much
_GLITCH = 5.0  # times the residuals' root mean square


def excess_power(x: Array, residuals: Array, sd: Array, period: float) -> Array:
    """Return, for harmonics 0, 1, ..., the variance of a complex amplitude beyond white noise's."""
    excess, distinct = np.zeros(MOST_HARMONICS + 1), np.unique(x)
    step = float(np.median(np.diff(distinct)))
    length = float(np.ptp(x)) + step
    periods = length / period
    if periods < 1.5:
        return excess
    affordable = min((4 * x.size + 65_536) / (_CELLS_PER_WAVE * periods), _MOST_VALUES / x.size)
    highest = int(min(MOST_HARMONICS, period / (2 * step) + 0.01, affordable))
    cells = 1 << int(max(_CELLS_PER_WAVE * highest * periods, 512)).bit_length()
    unit = np.median(sd)
    scores, root_weights = residuals / sd, unit / sd
    limit = _GLITCH * np.sqrt(np.mean(np.minimum(scores**2, _GLITCH**2)))
    cell = ((x - x.min()) / length * cells).round().astype(int) % cells
    binned = np.bincount(cell, scores.clip(-limit, limit) * root_weights, cells)
    total = np.sum(root_weights**2)
    power = np.abs(np.fft.rfft(binned)) ** 2 / total
    bins = np.arange(power.size)
    # The fit has taken the harmonics themselves.
    free = bins[np.abs(bins - periods * np.round(bins / periods)) > 0.5]
    for harmonic in range(highest + 1):
        count = int(np.clip(periods * (harmonic > 0), *_NEIGHBOURS))
        first = max(int(np.searchsorted(free, harmonic * periods)) - count // 2, 0)
        ratio = power[free[first : first + count]].mean()
        if ratio > 1 + 2 / np.sqrt(count):
            # Few frequencies give the ratio roughly, and a band must allow for that.
            excess[harmonic] = (ratio * count / (count - 2) - 1) * unit**2 / total
    return excess


def harmonic_power(noise: Noise, periods: float) -> Array:
    """Return the variance that `noise`, which spans so many periods, gives each such amplitude."""
    size, length = noise.sd.size, 1 << (2 * noise.correlation.size).bit_length()
    cycles = np.arange(MOST_HARMONICS + 1) * periods / size * length
    power = power_spectrum(noise.correlation, length).clip(0)
    return np.interp(cycles, np.arange(power.size), power) * np.mean(noise.sd**2) / size


def with_excess(noise: Noise, excess: Array) -> Noise:
    """Return the noise of samples round the circle, with any plain excess as their correlation."""
    white, size = 1 / np.sum(noise.sd**-2), noise.sd.size
    if excess.max() < _PLAIN * white or not noise.is_white:
        return noise
    harmonics = np.arange(excess.size)
    power = np.bincount(harmonics % size, excess * np.where(harmonics, 2, 1), size)
    covariance = np.fft.fft(power).real / (white * size)
    covariance[0] += 1
    words = f"{noise.description}, and slower noise that folding leaves"
    sd, correlation = noise.sd * np.sqrt(covariance[0]), covariance / covariance[0]
    return replace(noise, sd=sd, correlation=correlation, description=words)


def harmonic_modes(turns: Array, variances: Array) -> Array:
    """Return the cosines and sines, as rows, that add those variances to the harmonics."""
    modes = [np.full(turns.size, np.sqrt(variances[0]))]
    for harmonic in np.flatnonzero(variances[1:]) + 1:
        angle, size = 2 * np.pi * harmonic * turns, np.sqrt(2 * variances[harmonic])
        modes += [size * np.cos(angle), size * np.sin(angle)]
    return np.array(modes)
