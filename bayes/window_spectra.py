"""The likelihood of a short window's periodogram, under noise plus signal.

A window's spectrum is a free scale times the sum of a candidate noise's spectrum and a signal's:
none, the power law of a rough path, the steep fall of something smooth, or a tone.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np

from wavecred.bayes.correlation import candidates
from wavecred.bayes.noise.model import power_spectrum
from wavecred.wavelets.arrays import Array, Mask

_GRID = 2048  # frequencies on which spectra are integrated
_INDEPENDENT_SHARE = 0.52  # of a Hann window's ordinates

# Power laws as (exponent, the period at which it meets the noise, the plateau above it, rough).
_LAWS = (
    *((2, period, 1e5, True) for period in np.geomspace(2.5, 96, 9)),
    *((4, period, 1e5, period < 12) for period in np.geomspace(3, 48, 7)),
    *(
        (12, period, top, period < 7 and top < 1e3)
        for period in np.geomspace(3, 36, 8)
        for top in (20, 500, 1e5)
    ),
)


@dataclass(frozen=True, eq=False)
class WindowSpectra:
    """Expected periodograms of a window, for every candidate under every signal shape."""

    transform: Array  # (length, bins): removes a parabola, tapers and takes the Fourier transform
    inverse: Array  # (candidates, shapes, bins)
    log: Array
    rough: Mask  # (shapes, 1): those that can pass for correlated noise
    coarse_to_fine: Array  # per candidate: its spectrum at zero against that at high frequencies

    def log_likelihoods(self, power: Array, used: Mask) -> Array:
        """Return Whittle's, with each window's scale at its best: (candidates, shapes, windows)."""
        shapes, bins = self.log.shape[1:]
        scales = self.inverse.reshape(-1, bins) @ (power * used).T.astype(np.float32)
        counts = used.sum(axis=1, dtype=np.float32)
        fits = np.log(scales / counts) * counts
        fits += self.log.reshape(-1, bins) @ used.T.astype(np.float32)
        return np.asarray(-_INDEPENDENT_SHARE * fits.reshape(-1, shapes, len(power)))


@cache
def window_spectra(length: int) -> WindowSpectra:
    """Return the model for windows of this many points."""
    t = np.arange(length) - (length - 1) / 2
    parabolas = np.linalg.qr(np.vander(t / length, 3))[0]
    waves = np.exp(2j * np.pi * np.outer(t, np.arange(2, length // 2)) / length)
    transform = waves * np.cos(np.pi * t / length)[:, None] ** 2
    transform -= parabolas @ (parabolas.T @ transform)
    response = np.abs(np.fft.fft(transform, _GRID, axis=0)) ** 2
    response /= response.sum(axis=0)

    halves = np.array([power_spectrum(c.values, _GRID) for c in candidates()])
    spectra = np.hstack([halves, halves[:, -2:0:-1]])
    noises = np.maximum(spectra, 1e-7) @ response
    coarse_to_fine = spectra[:, 0] / noises[:, length // 4 :].mean(axis=1)

    sine = np.maximum(np.abs(np.sin(np.pi * np.fft.fftfreq(_GRID))), 1 / _GRID)
    shapes = [np.zeros_like(noises)]
    for exponent, period, top, _ in _LAWS:
        law = np.minimum((sine / np.sin(np.pi / period)) ** -exponent, top)
        level = noises[:, : max(int(length / period) - 1, 1)].mean(axis=1, keepdims=True)
        shapes.append(level * (law @ response))
    for period in np.geomspace(length / 12, length / 2.5, 6):
        tone = response[round(_GRID / period)] / response[round(_GRID / period)].max()
        shapes += [height * (noises @ tone / tone.sum())[:, None] * tone for height in (25, 500)]
    rough = np.zeros(len(shapes), dtype=bool)
    rough[1 : 1 + len(_LAWS)] = [law[-1] for law in _LAWS]
    expected = noises[:, None] + np.stack(shapes, axis=1)
    return WindowSpectra(
        transform,
        (1 / expected).astype(np.float32),
        np.log(expected, dtype=np.float32),
        rough[:, None],
        coarse_to_fine,
    )
