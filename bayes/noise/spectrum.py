"""From the noise's power in half-octave bands to its correlation."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from wavecred.bayes.noise.reader import band_edges
from wavecred.wavelets.arrays import Array

_FEWEST_ORDINATES = 8  # in a band, for their median to mean something
_LINE = 15  # times its band's power, which noise alone next to never reaches
_SLACK = 2.5  # over √ordinates: a little more than one standard error of that median's log


def most_power(y: Array, bands: int) -> Array:
    """Return the log of the most power that noise can have in each band.

    A signal only adds to the periodogram, and a cycle's few lines leave a band's median alone.
    """
    limits = np.full(bands, np.inf)
    for band, ordinates, level in _by_band(y, bands):
        limits[band] = np.log(level + 1e-300) + _SLACK / np.sqrt(ordinates.size) + 0.2
    return limits


def line_variance(y: Array, bands: int) -> float:
    """Return the variance of the steady cycles in `y`: of the lines in its periodogram."""
    above = (np.maximum(each - _LINE * level, 0).sum() for _, each, level in _by_band(y, bands))
    return float(2 * sum(above) / y.size)


def _by_band(y: Array, bands: int) -> Iterator[tuple[int, Array, float]]:
    """Yield each wide enough band, its ordinates, and the power that their median stands for."""
    taper = np.hanning(y.size + 2)[1:-1]
    power = np.abs(np.fft.rfft((y - y.mean()) * taper)) ** 2 / (taper @ taper)
    edges = np.ceil(band_edges(bands // 2) * y.size).astype(int)
    for band in np.flatnonzero(-np.diff(edges) >= _FEWEST_ORDINATES):
        ordinates = np.sort(power[edges[band + 1] : edges[band]])
        yield int(band), ordinates, float(ordinates[ordinates.size // 2] / np.log(2))


def correlation_of(bands: Array) -> tuple[Array, float]:
    """Return the correlation with these bands' log power, and the log of the sd that they give."""
    frequencies, centres, taper = _spectral_grid(bands.size // 2)
    covariance = np.fft.irfft(np.exp(np.interp(frequencies, centres, bands[::-1].clip(-30, 30))))
    return covariance[: taper.size] * taper / covariance[0], float(np.log(covariance[0]) / 2)


@lru_cache(maxsize=16)
def _spectral_grid(depth: int) -> tuple[Array, Array, Array]:
    """Return log frequencies, the bands' log centres, and Parzen's taper, which keeps power > 0."""
    lags = max(2 << min(depth, 12), 128)
    frequencies = np.log(np.maximum(np.arange(lags + 1), 0.5) / (2 * lags))
    edges, u = np.log(band_edges(depth))[::-1], np.arange(lags) / lags
    taper = np.where(u < 0.5, 1 - 6 * u**2 * (1 - u), 2 * (1 - u) ** 3)
    return frequencies, (edges[1:] + edges[:-1]) / 2, taper


def colour_in_words(correlation: Array) -> str:
    if correlation.size == 1:
        return "white"
    if correlation[1] < 0:
        return "alternating from point to point"
    fastest = 2 * (correlation[::2].sum() - correlation[1::2].sum()) - 1
    # Up to where the correlation has faded, since a faint tail can add up to anything.
    reach = int(np.argmax(correlation < correlation[1] / 5))
    kind = "smoothed" if fastest < 0.05 else "correlated"
    return f"{kind} over about {max(reach, 2)} points"
