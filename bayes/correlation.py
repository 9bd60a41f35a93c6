"""Which correlation the noise has, judged jointly with the signal.

The curve is cut into overlapping windows. In each, the spectrum is a free scale times the sum of
the noise's spectrum, which all windows share, and a signal's, which is the window's own: none,
the power law of a jump or of a rough path, or the steep fall of something smooth. So jumps and
peaks do not pass for correlation, and the quiet windows speak loudest.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from wavecred.wavelets.arrays import Array

FEWEST_POINTS = 64
_MOST_WINDOWS = 96
_GRID = 2048  # frequencies on which spectra are integrated
_INDEPENDENT_SHARE = 0.52  # of a Hann window's ordinates
_REJECT_WHITE = 4.0  # log likelihood ratio
_PLAUSIBLE = 0.7  # log likelihood short of the best
_QUIET_PRIOR = 0.25  # imagined quiet windows for each real one


@dataclass(frozen=True, eq=False)
class Correlation:
    """An autocorrelation at lags 0, 1, ..., and its name."""

    values: Array
    name: str


WHITE = Correlation(np.ones(1), "white")


def autoregressive(phi: float) -> Correlation:
    """Return the correlation φ^lag."""
    if phi == 0:
        return WHITE
    lags = np.arange(int(np.log(1e-6) / np.log(abs(phi))) + 2)
    return Correlation(phi**lags, f"autoregressive with φ = {phi:.2g}")


def moving_average(width: int) -> Correlation:
    """Return the correlation of white noise averaged over `width` points."""
    if width == 1:
        return WHITE
    return Correlation(1 - np.arange(width) / width, f"a moving average of {width} points")


def find_correlation(y: Array, *, insist: bool = False) -> tuple[Correlation, bool]:
    """Return the noise's correlation, and whether a rough signal would explain the data as well.

    It is white unless the data reject that, or `insist` is set. Of the candidates that fit about
    equally well, it is the one that gives the widest band.
    """
    if y.size < FEWEST_POINTS:
        return WHITE, False
    length = int(np.clip(y.size // 128 * 16, 32, 128))
    model = _model(length)
    count = min(2 * y.size // length, _MOST_WINDOWS)
    starts = np.linspace(0, y.size - length, count).round().astype(int)
    windows = sliding_window_view(y, length)[starts]
    power = np.abs((windows - windows[:, :1]) @ model.transform) ** 2
    power = power[power.min(axis=1) > 0]
    if len(power) < 2:
        return WHITE, False
    fits = model.log_likelihoods(power / power.mean(axis=1, keepdims=True))

    scores = _mixture_scores(fits, _QUIET_PRIOR)
    best = scores[1:].max()
    if not insist and best - scores[0] < _REJECT_WHITE:
        return WHITE, False
    plausible = 1 + np.flatnonzero(scores[1:] >= best - _PLAUSIBLE)
    chosen = plausible[np.argmax(model.coarse_to_fine[plausible])]
    white, correlated = _mixture_scores(fits[[0, chosen]], 0)
    return _candidates()[chosen], bool(correlated - white < _REJECT_WHITE)


def _mixture_scores(fits: Array, quiet_prior: float) -> Array:
    """Return each candidate's log likelihood, with the shares of the signal shapes fitted by EM.

    `fits` has shape (candidates, shapes, windows); the first shape is no signal.
    """
    peak = fits.max(axis=1, keepdims=True)
    likelihood = np.exp(np.maximum(fits - peak, -40))
    candidates, shapes, windows = fits.shape
    shares = np.full((candidates, shapes, 1), 1 / shapes, dtype=np.float32)
    for _ in range(12):
        shares *= likelihood @ (1 / (shares.swapaxes(1, 2) @ likelihood)).swapaxes(1, 2)
        shares[:, 0] += quiet_prior * windows
        shares = (shares + 0.01) / (windows * (1 + quiet_prior) + 0.01 * shapes)
    total = (np.log(shares.swapaxes(1, 2) @ likelihood) + peak).sum(axis=(1, 2), dtype=float)
    return np.asarray(total + quiet_prior * windows * np.log(shares[:, 0, 0]))


@cache
def _candidates() -> list[Correlation]:
    """White comes first."""
    phis = (-0.6, -0.45, -0.3, 0.15, 0.23, 0.3, 0.37, 0.45, 0.53, 0.6, 0.66, 0.72, 0.77, 0.81)
    found = [WHITE, *map(autoregressive, (*phis, 0.85, 0.88, 0.91, 0.94))]
    for width in (*range(2, 13), 13, 15, 17, 19, 21, 25, 31):
        found.append(_with_floor(moving_average(width), 0.002))
    for width in (3, 5, 7, 9, 11, 15):
        found.append(_with_floor(moving_average(width), 0.05))
    for sd in (0.55, 0.7, 0.85, 1.0, 1.25, 1.6, 2.0, 2.6, 3.4, 4.5):
        values = np.exp(-((np.arange(int(8 * sd) + 2) / (2 * sd)) ** 2))
        smoothed = Correlation(values, f"smoothed over about {2.355 * sd:.2g} points")
        found += [_with_floor(smoothed, floor) for floor in (1e-5, 0.003)]
    return found


def _with_floor(correlation: Correlation, floor: float) -> Correlation:
    """Mix in a little white noise, as rounding adds it after any smoothing."""
    values = correlation.values * (1 - floor)
    values[0] = 1
    return Correlation(values, correlation.name)


@dataclass(frozen=True, eq=False)
class _Model:
    """Expected periodograms of a window, for every candidate under every signal shape."""

    transform: Array  # (length, bins): removes a parabola, tapers and takes the Fourier transform
    inverse: Array  # (candidates, shapes, bins)
    log: Array
    coarse_to_fine: Array  # per candidate: its spectrum at zero against that at high frequencies

    def log_likelihoods(self, power: Array) -> Array:
        """Return Whittle's, with each window's scale at its best: (candidates, shapes, windows)."""
        # A steady or gliding tone is signal: leave out what stands far above the bins beside it.
        beside = sliding_window_view(np.pad(power, ((0, 0), (7, 7)), "edge"), 15, axis=1)
        tone = np.pad(power > 14 * np.partition(beside, 7)[..., 7], ((0, 0), (1, 1)))
        used = ~(tone[:, :-2] | tone[:, 1:-1] | tone[:, 2:])
        candidates, shapes, bins = self.log.shape
        scales = self.inverse.reshape(-1, bins) @ (power * used).T.astype(np.float32)
        counts = used.sum(axis=1, dtype=np.float32)
        fits = np.log(scales / counts) * counts
        fits += self.log.reshape(-1, bins) @ used.T.astype(np.float32)
        return np.asarray(-_INDEPENDENT_SHARE * fits.reshape(candidates, shapes, -1))


@cache
def _model(length: int) -> _Model:
    t = np.arange(length) - (length - 1) / 2
    parabolas = np.linalg.qr(np.vander(t / length, 3))[0]
    waves = np.exp(2j * np.pi * np.outer(t, np.arange(2, length // 2)) / length)
    transform = waves * np.cos(np.pi * t / length)[:, None] ** 2
    transform -= parabolas @ (parabolas.T @ transform)
    response = np.abs(np.fft.fft(transform, _GRID, axis=0)) ** 2
    response /= response.sum(axis=0)

    spectra = [2 * np.fft.fft(c.values, _GRID).real - 1 for c in _candidates()]
    noises = np.maximum(spectra, 1e-7) @ response
    coarse_to_fine = np.array(spectra)[:, 0] / noises[:, length // 4 :].mean(axis=1)
    # Each shape is scaled to cross the noise's spectrum at one of these periods.
    frequency = np.maximum(np.abs(np.fft.fftfreq(_GRID)), 1 / _GRID)
    shapes = [np.zeros_like(noises)]
    for exponent, periods in ((2, np.geomspace(3, 96, 9)), (4, np.geomspace(3, 48, 7)), (10, np.geomspace(3, 36, 8))):  # fmt: skip
        # Capped, because a window cannot hold unbounded power at its lowest frequencies.
        for period in periods * 1.0:
            law = np.minimum((np.sin(np.pi * frequency) / np.sin(np.pi / period)) ** -exponent, 1e5)
            level = noises[:, : max(int(length / period) - 1, 1)].mean(axis=1, keepdims=True)
            shapes.append(level * (law @ response))
    expected = noises[:, None] + np.stack(shapes, axis=1)
    return _Model(
        transform,
        (1 / expected).astype(np.float32),
        np.log(expected, dtype=np.float32),
        coarse_to_fine,
    )
