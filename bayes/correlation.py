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

from wavecred.bayes.noise import CHI2_MEDIAN
from wavecred.bayes.outliers import find_outliers
from wavecred.wavelets.arrays import Array, Mask

FEWEST_POINTS = 64
_MOST_WINDOWS = 96
_GRID = 2048  # frequencies on which spectra are integrated
_INDEPENDENT_SHARE = 0.52  # of a Hann window's ordinates
_REJECT_WHITE = 4.0  # log likelihood ratio
_PLAUSIBLE = 0.7  # log likelihood short of the best
_ROUGHNESS_COST = 0.004  # log likelihood per point of a window that is read as a rough path
_ROUGH_SHAPES = 9
_MIXTURE_COST = 3.0
_PLUS_WHITE = ", plus white"
_SPIKE = 5.5  # robust sds of a window's second differences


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
    windows = _calm_windows(y, length)
    if len(windows) < 3:
        return WHITE, False
    power = np.abs((windows - windows[:, :1]) @ model.transform) ** 2
    power /= power.mean(axis=1, keepdims=True)
    used = ~_tones(power)
    # A rough path in white noise mimics autoregressive noise. This cost breaks the tie safely.
    costs = np.zeros((model.log.shape[1], 1), dtype=np.float32)
    costs[1 : 1 + _ROUGH_SHAPES] = _ROUGHNESS_COST * length

    # Most curves are settled by a few of the candidates.
    scouts = _mixture_scores(model.log_likelihoods(power, used, slice(0, None, 5)) - costs)
    if not insist and scouts[1:].max() - scouts[0] < 0:
        return WHITE, False
    fits = model.log_likelihoods(power, used, slice(None))
    scores = _mixture_scores(fits - costs)
    mixed = np.array([candidate.name.endswith(_PLUS_WHITE) for candidate in _candidates()])
    scores[mixed] -= _MIXTURE_COST
    plausible = 1 + np.flatnonzero(scores[1:] >= scores[1:].max() - _PLAUSIBLE)
    chosen = plausible[np.argmax(model.coarse_to_fine[plausible])]
    white, correlated = _mixture_scores(fits[[0, chosen]])
    alike = bool(correlated - white < _REJECT_WHITE)
    # A mixture can imitate any rough path, so it must also fit better without the cost's help.
    rivals = scores if correlated > white else scores[~mixed]
    rejected = rivals.max() - scores[0] >= _REJECT_WHITE
    return (_candidates()[chosen], alike) if rejected or insist else (WHITE, False)


def _tones(power: Array) -> Mask:
    """Mark what stands far above the bins beside it: a steady or gliding tone is signal."""
    beside = sliding_window_view(np.pad(power, ((0, 0), (7, 7)), "edge"), 15, axis=1)
    tone = np.pad(power > 14 * np.partition(beside, 7)[..., 7], ((0, 0), (1, 1)))
    return np.asarray(tone[:, :-2] | tone[:, 1:-1] | tone[:, 2:])


def _calm_windows(y: Array, length: int) -> Array:
    """Return overlapping windows, with glitches mended, leaving out those with a jump or cusp."""
    count = min(2 * y.size // length, _MOST_WINDOWS)
    starts = np.linspace(0, y.size - length, count).round().astype(int)
    windows = sliding_window_view(y, length)[starts]
    sd = np.median(np.abs(np.diff(windows, 2)), axis=1) / CHI2_MEDIAN**0.5
    windows, sd = windows[sd > 0], sd[sd > 0]
    if len(windows) == 0:
        return windows
    joined = windows.ravel()
    glitches = find_outliers(joined, np.repeat(sd / np.sqrt(6), length))
    glitches = glitches[(glitches > 0) & (glitches < joined.size - 1)]
    joined[glitches] = (joined[glitches - 1] + joined[glitches + 1]) / 2
    return windows[np.abs(np.diff(windows, 2)).max(axis=1) < _SPIKE * sd]


def _mixture_scores(fits: Array) -> Array:
    """Return each candidate's log likelihood, with the shares of the signal shapes fitted by EM.

    `fits` has shape (candidates, shapes, windows).
    """
    peak = fits.max(axis=1, keepdims=True)
    likelihood = np.exp(np.maximum(fits - peak, -40))
    candidates, shapes, windows = fits.shape
    shares = np.full((candidates, shapes, 1), 1 / shapes, dtype=np.float32)
    for _ in range(10):
        shares *= likelihood @ (1 / (shares.swapaxes(1, 2) @ likelihood)).swapaxes(1, 2)
        shares = (shares + 0.01) / (windows + 0.01 * shapes)
    each = np.log(shares.swapaxes(1, 2) @ likelihood) + peak
    return np.asarray(each.sum(axis=(1, 2), dtype=float))


@cache
def _candidates() -> list[Correlation]:
    """White comes first."""
    phis = (-0.6, -0.45, -0.3, *np.round(np.tanh(np.arange(0.14, 1.3, 0.06)), 2), 0.88, 0.91, 0.94)
    found = [WHITE, *map(autoregressive, phis)]
    for width in (*range(2, 13), 13, 15, 17, 19, 21, 25, 31):
        found.append(_with_floor(moving_average(width), 0.002))
    for width in (3, 5, 7, 9, 11, 15):
        found.append(_with_floor(moving_average(width), 0.05))
    for sd in (0.55, 0.7, 0.85, 1.0, 1.25, 1.6, 2.0, 2.6, 3.4, 4.5):
        values = np.exp(-((np.arange(int(8 * sd) + 2) / (2 * sd)) ** 2))
        smoothed = Correlation(values, f"smoothed over about {2.355 * sd:.2g} points")
        found += [_with_floor(smoothed, floor) for floor in (1e-5, 0.003)]
    for phi in (0.7, 0.82, 0.9, 0.95):
        slow = autoregressive(phi)
        slow = Correlation(slow.values, slow.name + _PLUS_WHITE)
        found += [_with_floor(slow, floor) for floor in (0.15, 0.3, 0.5, 0.7)]
    return found


def _with_floor(correlation: Correlation, floor: float) -> Correlation:
    """Mix in a share of white noise, as rounding or a later stage of the instrument adds it."""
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

    def log_likelihoods(self, power: Array, used: Mask, candidates: slice) -> Array:
        """Return Whittle's, with each window's scale at its best: (candidates, shapes, windows)."""
        shapes, bins = self.log.shape[1:]
        scales = self.inverse[candidates].reshape(-1, bins) @ (power * used).T.astype(np.float32)
        counts = used.sum(axis=1, dtype=np.float32)
        fits = np.log(scales / counts) * counts
        fits += self.log[candidates].reshape(-1, bins) @ used.T.astype(np.float32)
        return np.asarray(-_INDEPENDENT_SHARE * fits.reshape(-1, shapes, len(power)))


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
    # A shape is a power law that meets the noise's spectrum at some period, up to a plateau.
    sine = np.maximum(np.abs(np.sin(np.pi * np.fft.fftfreq(_GRID))), 1 / _GRID)
    laws = [(2, period, 1e5) for period in np.geomspace(2.5, 96, _ROUGH_SHAPES)]
    laws += [(4, period, 1e5) for period in np.geomspace(3, 48, 7)]
    laws += [(12, period, top) for period in np.geomspace(3, 36, 8) for top in (20, 500, 1e5)]
    shapes = [np.zeros_like(noises)]
    for exponent, period, top in laws:
        law = np.minimum((sine / np.sin(np.pi / period)) ** -exponent, top)
        level = noises[:, : max(int(length / period) - 1, 1)].mean(axis=1, keepdims=True)
        shapes.append(level * (law @ response))
    for period in np.geomspace(length / 12, length / 2.5, 6):
        tone = response[round(_GRID / period)] / response[round(_GRID / period)].max()
        shapes += [height * (noises @ tone / tone.sum())[:, None] * tone for height in (25, 500)]
    expected = noises[:, None] + np.stack(shapes, axis=1)
    return _Model(
        transform,
        (1 / expected).astype(np.float32),
        np.log(expected, dtype=np.float32),
        coarse_to_fine,
    )
