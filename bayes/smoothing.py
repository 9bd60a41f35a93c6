"""Noise that an instrument or a program has smoothed, with a filter of any usual shape.

Such noise has next to no fine detail, and how little depends on the filter's exact shape. Its size
shows only between points further apart: there its detail levels off, while a signal's keeps rising.
"""

from functools import cache

import numpy as np

from wavecred.bayes.correlation import WHITE, Correlation, filter_shapes
from wavecred.bayes.detail import DETAIL_WAVELET, STRIDES, constant_variance, finest_detail
from wavecred.bayes.noise.model import filtered_variance
from wavecred.bayes.windows import running_mean
from wavecred.wavelets.arrays import Array
from wavecred.wavelets.filters import filters

_FEWEST_STEPS, _MOST_STEPS = 32, 1500  # of one stride along the curve
_GRID = 2048  # frequencies around the circle
_FREQUENCIES = 2 * np.pi * np.arange(1, _GRID // 2 + 1) / _GRID
_SIGNAL_EXPONENTS = (2, 3, 5, 9)
_SIGNAL_PERIODS = np.geomspace(5, 300, 9)  # at which the signal's spectrum meets the noise's
_TAILS = 3.0
_WHITE_SHARE, _LEAST_FLOOR = 0.25, 2e-5  # of the finest detail, and of the whole variance
# The rest are log likelihoods.
_PLAUSIBLE, _REJECT_WHITE, _REPLACE, _DECISIVE = 0.5, 4.0, 7.0, 12.0
_MOST_MISFIT, _MISFIT_PER_SKEW = 1.8, 3.0  # for each stride


def better_smoothing(y: Array, rival: Correlation) -> tuple[Correlation, bool] | None:
    """Return a smoothed noise that explains `y` better than `rival` and white noise do, if any.

    The flag says whether a signal in white noise would explain it nearly as well.
    """
    strides = STRIDES[y.size >= _FEWEST_STEPS * STRIDES]
    if strides.size < 3:
        return None
    seen = np.log(np.array([_variances(y, stride) for stride in strides]).ravel() + 1e-300)
    precision = np.repeat(1 / (0.01 + 4 / np.minimum(y.size / strides, _MOST_STEPS)), 2).astype(
        np.float32
    )
    memories, log_gains = _shapes()
    # Most shapes are ruled out by the rise from the first stride to the second.
    rises = log_gains[:, 0, 2] - log_gains[:, 0, 0]
    hopeful = (np.abs(rises - seen[2] + seen[0]) < 0.8) & (16 * memories <= y.size)
    scores = np.full(memories.size, -np.inf)
    scores[hopeful] = _scores(seen, precision, log_gains[hopeful])
    white, other = _scores(seen, precision, _log_gains([WHITE, rival]))
    if scores.max() < max(white + _REJECT_WHITE, other + _REPLACE * (rival is not WHITE)):
        return None
    plausible = np.flatnonzero(scores >= scores.max() - _PLAUSIBLE)
    chosen = plausible[np.argmax(memories[plausible])]
    # Strides far past the filter's width say more of the signal's jumps than of the noise.
    count = 2 * np.count_nonzero(strides <= max(3 * memories[chosen], 8))
    misfit = -2 * _scores(seen[:count], precision[:count], log_gains[[chosen]])[0] / count
    # Crowded peaks level off too, but they fit worse and all point one way.
    misfit += _MISFIT_PER_SKEW * _skew(y, memories[chosen])
    if misfit > _MOST_MISFIT * (2 if rival.family == "smoothed" else 1):
        return None
    return filter_shapes()[chosen], bool(scores.max() < white + _DECISIVE)


def over_white_noise(correlation: Correlation) -> bool:
    """Say whether white noise shows in the finest detail, so the smoothed part could be signal."""
    finest = filtered_variance(correlation.values, filters(DETAIL_WAVELET)[1])
    white = correlation.floor > max(_WHITE_SHARE * finest, _LEAST_FLOOR)
    return bool(white and correlation.family == "smoothed")


def _variances(y: Array, stride: int) -> list[float]:
    """Return the detail's variance among single points `stride` apart, and among their means."""
    y = y[: _MOST_STEPS * stride] - y[0]
    means = np.convolve(y, np.full(stride, 1 / stride), "valid")
    starts = sorted({0, stride // 3, 2 * stride // 3})
    joined = (np.concatenate([values[start::stride] for start in starts]) for values in (y, means))
    return [constant_variance(finest_detail(z, WHITE.values, np.ones(z.size))) for z in joined]


def _scores(seen: Array, precision: Array, log_gains: Array) -> Array:
    """Return each candidate's log likelihood, with its best signal and scale."""
    strays = (seen - seen[0]).astype(np.float32) - log_gains[..., : seen.size]
    weights = np.broadcast_to(precision, strays.shape)
    for _ in range(3):
        strays -= (np.vecdot(weights, strays) / weights.sum(axis=-1))[..., None]
        squares = precision * strays**2
        # A jump or a peak can raise a variance by any amount, but nothing lowers one.
        weights = precision / (1 + (strays > 0) * squares / _TAILS)
    losses = np.where(strays > 0, _TAILS * np.log1p(squares / _TAILS), squares)
    return np.asarray(-losses.sum(axis=-1).min(axis=-1) / 2)


def _skew(y: Array, memory: float) -> float:
    """Return how unequally far the curve strays above and below its trend, from 0 to 1."""
    y = y[:20_000] - y[0]
    strays = y - running_mean(y, 6 * round(memory / 2) + 1, passes=2)
    low, middle, high = np.quantile(strays, [0.1, 0.5, 0.9])
    return float(abs(high + low - 2 * middle) / (high - low or 1))


@cache
def _shapes() -> tuple[Array, Array]:
    return np.array([shape.memory for shape in filter_shapes()]), _log_gains(filter_shapes())


def _log_gains(correlations: list[Correlation]) -> Array:
    """Return the log of what `_variances` would find: (correlations, signals, 2 · strides)."""
    spectra = np.array([correlation.spectrum(_GRID)[1:] for correlation in correlations])
    responses, signals = _responses()
    noise = (spectra @ responses.T)[:, None]
    levels = spectra[:, (_GRID / _SIGNAL_PERIODS).astype(int)]
    added = (levels[:, None, :, None] * signals).reshape(len(spectra), -1, len(responses))
    return np.log(np.concatenate([noise, noise + added], axis=1), dtype=np.float32)


@cache
def _responses() -> tuple[Array, Array]:
    """Return each frequency's weight in `_variances`, and what each signal adds to them."""
    phases = STRIDES[:, None] * _FREQUENCIES
    detail = (
        np.abs(np.polyval(filters(DETAIL_WAVELET)[1], np.exp(1j * phases))) ** 2 / _FREQUENCIES.size
    )
    averaging = (np.sin(phases / 2) / np.sin(_FREQUENCIES / 2) / STRIDES[:, None]) ** 2
    responses = np.stack([detail, detail * averaging], axis=1).reshape(-1, _FREQUENCIES.size)
    ratios = _FREQUENCIES * _SIGNAL_PERIODS[:, None] / (2 * np.pi)
    laws = np.minimum([ratios**-exponent for exponent in _SIGNAL_EXPONENTS], 1e9)
    return responses, laws @ responses.T
