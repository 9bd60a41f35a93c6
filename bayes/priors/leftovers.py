"""Checks on the shrinker: what it removed should look like noise, at every place and scale.

Now and then the network overlooks a faint line, or a ripple unlike any in the prior. Where the
residuals show one, the posterior allows for it. The estimate stays, since a hum may be noise too.
Residuals are in units of the noise's local sd, and so are the variances that come back.
"""

from functools import lru_cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.fft import prev_fast_len, rfft
from scipy.ndimage import convolve1d, maximum_filter1d

from wavecred.wavelets.arrays import Array, Indices
from wavecred.wavelets.frame import frame

_TINY = 1e-30  # the squares of noise-free residuals can underflow
_SMOOTHING = np.array([1, 4, 6, 4, 1]) / 16
_FEWEST_MEANS = 100  # at a scale, for their own scatter to be a yardstick
_LEAST_SCORE, _RAMP = 4.0, 0.5
# A line's sd around such a mean, as a share of it: a Lorentzian, the widest of the usual shapes.
_LINE = 0.5 / (1 + (np.arange(-24, 25) / 2.5) ** 2)
_SHORTEST_FRAME, _FRAME_STEP = 24, 4  # in points; the ratio of one frame length to the next
_SURPRISE = 6.0  # beyond log(points), so that noise alone passes it in about one curve of a hundred
_RIPPLE = 0.4  # the sd that is allowed, as a share of a ripple's amplitude


def overlooked_lines(residuals: Array) -> Array:
    """Return a variance for each point, from the local means that stand out."""
    # Noise alone seldom passes the universal threshold.
    threshold = max(np.sqrt(2 * np.log(residuals.size)), _LEAST_SCORE)
    variance, means, step = np.zeros_like(residuals), residuals, 1
    while means.size >= _FEWEST_MEANS:
        means = convolve1d(means, _SMOOTHING, mode="constant")
        scatter = np.sqrt(means @ means / means.size + _TINY)
        if (far := np.flatnonzero(np.abs(means) > threshold * scatter)).size:
            sizes, size = np.zeros_like(means), np.abs(means[far])
            sizes[far] = size * ((size / scatter - threshold) / _RAMP).clip(max=1)
            nearby = np.convolve(sizes**2, _LINE**2, "same")
            nearby = np.interp(np.arange(residuals.size) / step, np.arange(means.size), nearby)
            np.maximum(variance, nearby, out=variance)
        means, step = means[::2], 2 * step
    return variance


def overlooked_ripples(residuals: Array, correlation: Array) -> list[Array]:
    """Return a variance for each column of each level, from spectrograms of every resolution."""
    points, bases = residuals.size, frame(residuals.size)
    variances = [np.zeros(bases.period // scale, np.float32) for scale in bases.scales]
    threshold = (np.log(points) + _SURPRISE) * max(residuals @ residuals / points, 1)
    size = prev_fast_len(points, real=True)
    while size >= _SHORTEST_FRAME:
        taper, starts = _frames(points, size)
        transform = rfft(sliding_window_view(residuals, size)[starts] * taper)
        power = (transform.real**2 + transform.imag**2)[:, 1:]
        power[:, -1] /= 2  # the last ordinate may be real, with twice the tail
        if power.max() > threshold:
            excess = power / (threshold * _noise_power(correlation, taper))
            # Squared amplitudes, by Parseval.
            squares = 4 / size * power * (4 * (excess - 1)).clip(0, 1)
            levels = bases.level_of(np.arange(1, size // 2 + 1) / size)
            for level in np.unique(levels[squares.any(axis=0)]):
                # A ripple fades on into the next frame.
                own = _RIPPLE**2 * maximum_filter1d(squares[:, levels == level].sum(axis=1), 3)
                nearby = np.interp(bases.centres(level), starts + size / 2, own)
                np.maximum(variances[level], bases.scales[level] * nearby, out=variances[level])
        size = prev_fast_len(size // _FRAME_STEP, real=True)
    return variances


@lru_cache(maxsize=32)
def _frames(points: int, size: int) -> tuple[Array, Indices]:
    """Return a taper of unit energy, and the starts of frames that overlap by about half."""
    taper = np.sin(np.pi * (np.arange(size, dtype=np.float32) + 0.5) / size)
    starts = np.linspace(0, points - size, round(2 * points / size) - 1).astype(int)
    return taper * (2 / size) ** 0.5, starts


def _noise_power(correlation: Array, taper: Array) -> Array:
    """Return the power that noise gives each ordinate but the first; at least white noise's."""
    size = taper.size
    lagged = np.fft.irfft(np.abs(rfft(taper, 2 * size)) ** 2)[: min(size, correlation.size)]
    power = 2 * rfft(lagged * correlation[:size], size).real - 1
    return np.maximum(power[1:], 1)
