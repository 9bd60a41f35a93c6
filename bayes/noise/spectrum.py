"""From the noise's power in half-octave bands to its correlation."""

from functools import lru_cache

import numpy as np

from wavecred.bayes.network.periodogram import band_edges
from wavecred.bayes.noise.model import power_spectrum
from wavecred.wavelets.arrays import Array

_GRID, _PLAIN_PEAK = 512, 4  # frequencies; a peak's power over the slowest one's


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
    power = power_spectrum(correlation, _GRID)
    if power.max() > _PLAIN_PEAK * power[0] and (period := round(_GRID / power.argmax())) > 2:
        return f"swinging with a period of about {period} points"
    if correlation[1] < 0:
        return "alternating from point to point"
    # Up to where the correlation has faded, since a faint tail can add up to anything.
    reach = int(np.argmax(correlation < correlation[1] / 5))
    kind = "smoothed" if power[-1] < 0.05 else "correlated"
    return f"{kind} over about {max(reach, 2)} points"
