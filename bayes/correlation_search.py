"""Which correlation the noise has, judged jointly with the signal.

The curve is cut into overlapping windows, which share the noise's spectrum while each has a
signal of its own. So jumps and peaks do not pass for correlation, and quiet windows speak loudest.
"""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from wavecred.bayes.correlation import WHITE, Correlation, candidates
from wavecred.bayes.correlation_evidence import correlation_among_features, rises_with_scale
from wavecred.bayes.detail import noise_variance
from wavecred.bayes.noise.model import CHI2_MEDIAN, SHORT_CURVE, filtered_variance
from wavecred.bayes.outliers import find_outliers
from wavecred.bayes.smoothing import better_smoothing, over_white_noise
from wavecred.bayes.window_spectra import window_spectra
from wavecred.wavelets.arrays import Array, Mask

_FEWEST_POINTS = 64
_MOST_WINDOWS = 96
_AMPLE_CALM = 1500  # points in calm windows, which overlap by half
_SPIKE = 5.0  # robust sds of a window's first or second differences
_CONTRAST_WIDTHS = (1, 2, 4, 8)
_WIDEST_OVER_WHITE = 17  # points; anything slower is taken for signal
# The rest are differences of log likelihood.
_REJECT_WHITE = 4.0
_LEAST_MARGIN = 2.5
_PLAUSIBLE = 0.4
_MIXTURE_COST = 2.0
_ROUGHNESS_COST = 0.004  # for each point of a window that is read as rough signal
_LEAST_ROUGHNESS_COST = 5.0  # for a whole short curve


def find_correlation(y: Array, *, insist: bool = False) -> tuple[Correlation, bool]:
    """Return the noise's correlation, and whether a rough signal would explain the data as well.

    It is white unless the data reject that, or `insist` is set. Of the candidates that fit about
    equally well, it is the one that gives the widest band.
    """
    if y.size < _FEWEST_POINTS:
        return WHITE, False
    length = int(np.clip(y.size // 128 * 16, 32, 128))
    windows = _calm_windows(y, length)
    power = np.abs((windows - windows[:, :1]) @ window_spectra(length).transform) ** 2
    power /= power.mean(axis=1, keepdims=True)
    flat = len(windows) < 3 or (not insist and _looks_flat(power))
    correlation, alike = (WHITE, False) if flat else _from_windows(y, power, length, insist)
    if correlation is WHITE:
        if (flat and windows.size >= _AMPLE_CALM) or not rises_with_scale(y):
            return WHITE, False
        if windows.size < _AMPLE_CALM:
            correlation, alike = correlation_among_features(y), True
    readings = list(filter(None, (better_smoothing(y, correlation), (correlation, alike))))
    slow = readings[0][0].memory > _WIDEST_OVER_WHITE
    for found, unsure in readings:
        over_white = over_white_noise(found)
        if insist or not (found is WHITE or (slow and over_white) or _has_holes(y, found)):
            return found, unsure or over_white
    return WHITE, False


def _from_windows(y: Array, power: Array, length: int, insist: bool) -> tuple[Correlation, bool]:
    model = window_spectra(length)
    fits = model.log_likelihoods(power, ~_tones(power))
    # A rough path in white noise mimics autoregressive noise. This cost breaks the tie safely.
    costs = model.rough * np.float32(max(_ROUGHNESS_COST, _LEAST_ROUGHNESS_COST / y.size) * length)
    scores, unaided = _mixture_scores(fits - costs), _mixture_scores(fits)
    scores, margins = scores - scores[0], unaided - unaided[0]
    families = np.array([candidate.family for candidate in candidates()])
    scores[families == "mixed"] -= _MIXTURE_COST
    # The other families can imitate too many signals to win by the cost alone.
    scores[(families != "autoregressive") & (margins < _LEAST_MARGIN)] -= 1e3
    scores[_too_loud(y)] -= 1e3
    scores[0] = -np.inf
    if scores.max() < _REJECT_WHITE and not insist:
        return WHITE, False
    plausible = np.flatnonzero(scores >= scores.max() - _PLAUSIBLE)
    chosen = plausible[np.argmax(model.coarse_to_fine[plausible])]
    alike = bool(margins[chosen] < _REJECT_WHITE)
    if alike and not insist and y.size < SHORT_CURVE and _patchy(y):
        return WHITE, False
    return candidates()[chosen], alike


def _has_holes(y: Array, correlation: Correlation) -> bool:
    """Say whether many frequencies lack the power that such noise promises, as between waves."""
    y = y[:20_000] - y[0]
    length = min(y.size, int(64 * correlation.memory))
    blocks = sliding_window_view(y, length)[:: length // 2]
    taper = np.hanning(length + 2)[1:-1]
    power = np.abs(np.fft.rfft((blocks - blocks.mean(axis=1, keepdims=True)) * taper)) ** 2
    promised = correlation.spectrum(length) * (taper @ taper)
    band = promised > 0.1 * promised.max()
    quartiles = np.quantile(power[:, band] / promised[band], 0.25, axis=1) / -np.log(0.75)
    return bool(np.median(quartiles) < 0.25 * noise_variance(y, correlation, np.ones(y.size)))


def _patchy(y: Array) -> bool:
    """Say whether the curve bends far more in a few places than Gaussian noise would."""
    low, high = np.quantile(
        np.abs(np.convolve(y - y[0], [1, 1, -2, -2, 1, 1], "valid")), [0.4, 0.95]
    )
    return bool(high > 6 * low)  # 3.7 times, for noise


def _looks_flat(power: Array) -> bool:
    """Say whether middling and high frequencies have equal power, which settles most curves."""
    bins = power.shape[1]
    middling, high = power[:, bins // 10 : 2 * bins // 5], power[:, 11 * bins // 20 :]
    tilt = np.median(np.log(middling.mean(axis=1) / high.mean(axis=1)))
    return bool(abs(tilt) < 6 / np.sqrt(power.size))


def _too_loud(y: Array) -> Mask:
    """Mark the candidates that promise more scatter than the curve's quieter stretches have.

    Many narrow peaks have the spectrum of smoothed noise, but unlike it they leave gaps.
    """
    y = y[:100_000] - y[0]
    widths = np.array([width for width in _CONTRAST_WIDTHS if 24 * width <= y.size])
    contrasts = (np.convolve(y, np.repeat([1, -1], width), "valid") for width in widths)
    seen = np.array([np.quantile(contrast**2, 0.3) for contrast in contrasts]) + 1e-300
    promised = _contrast_variances()[:, : widths.size]
    excess = np.log(promised / promised[:, :1]) - np.log(seen) + np.log(seen[0])
    memory = np.array([candidate.memory for candidate in candidates()])
    return (5 * memory > y.size) | (excess > 0.25 + 8 * np.sqrt(widths / y.size)).any(axis=1)


@cache
def _contrast_variances() -> Array:
    """Return the variance of the difference of adjacent sums, by candidate and width."""
    taps = [np.repeat([1.0, -1.0], width) for width in _CONTRAST_WIDTHS]
    return np.array([[filtered_variance(c.values, t) for t in taps] for c in candidates()])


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
    windows[1:] += np.cumsum(windows[:-1, -1] - windows[1:, 0])[:, None]  # so that no seam jumps
    joined = windows.ravel()
    glitches = find_outliers(joined, np.repeat(sd / np.sqrt(6), length))
    glitches = glitches[(glitches > 0) & (glitches < joined.size - 1)]
    joined[glitches] = (joined[glitches - 1] + joined[glitches + 1]) / 2
    steps = np.diff(windows)
    steps = np.abs(steps - np.median(steps, axis=1, keepdims=True))
    calm = steps.max(axis=1) < _SPIKE * np.median(steps, axis=1) / CHI2_MEDIAN**0.5
    return windows[calm & (np.abs(np.diff(windows, 2)).max(axis=1) < _SPIKE * sd)]


def _mixture_scores(fits: Array) -> Array:
    """Return each candidate's log likelihood, with the shares of the signal shapes fitted by EM.

    `fits` has shape (candidates, shapes, windows).
    """
    peak = fits.max(axis=1, keepdims=True)
    likelihood = np.exp(np.maximum(fits - peak, -40))
    count, shapes, windows = fits.shape
    shares = np.full((count, shapes, 1), 1 / shapes, dtype=np.float32)
    for _ in range(10):
        shares *= likelihood @ (1 / (shares.swapaxes(1, 2) @ likelihood)).swapaxes(1, 2)
        shares = (shares + 0.01) / (windows + 0.01 * shapes)
    each = np.log(shares.swapaxes(1, 2) @ likelihood) + peak
    return np.asarray(each.sum(axis=(1, 2), dtype=float))
