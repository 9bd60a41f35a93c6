"""A curve as a sum of octave bands: the undecimated wavelet transform, synthesised by level.

With mirrored ends each band is a diagonal filter on the cosine transform, so any length works.
"""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np
from scipy.fft import dct, idct

from wavecred.wavelets.arrays import Array
from wavecred.wavelets.filters import filters

_WAVELET = "db2"  # short, and analysis with synthesis is blind to cubics


@lru_cache(maxsize=4)
def octave_gains(points: int) -> Array:
    """Return each band's gain at each cosine, from fine to coarse. The gains add up to 1."""
    low = filters(_WAVELET)[0]
    taps = np.correlate(low, low, "full")[low.size :]
    angles = np.pi * np.arange(points) / points
    smooths = [np.ones(points)]
    for level in range(max(int(np.log2(points)) - 1, 1)):
        cosines = np.cos(np.outer(angles * 2**level, np.arange(1, low.size)))
        smooths.append(smooths[-1] * (0.5 + cosines @ taps))
    return np.asarray(-np.diff(smooths, axis=0, append=0))


def cosine_transform(curves: Array) -> Array:
    """Return the orthonormal cosine coefficients of each row."""
    return np.asarray(dct(curves, norm="ortho"))


def filtered(curves: Array, gain: Array) -> Array:
    """Multiply each row's cosines by `gain`."""
    return np.asarray(idct(cosine_transform(curves) * gain, norm="ortho"))


def octaves(curves: Array) -> Iterator[Array]:
    """Yield the bands of each row, from fine to coarse."""
    cosines = cosine_transform(curves)
    for gain in octave_gains(curves.shape[-1]):
        yield idct(cosines * gain, norm="ortho", overwrite_x=True)
