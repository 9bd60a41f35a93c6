"""A curve's finest detail, and which parts of it are noise alone."""

from dataclasses import dataclass

import numpy as np

from wavecred.bayes.correlation import WHITE, Correlation
from wavecred.bayes.noise.model import CHI2_MEDIAN, filtered_variance
from wavecred.bayes.windows import around, filtered, running_max, running_mean
from wavecred.wavelets.arrays import Array, Mask
from wavecred.wavelets.filters import filters

DETAIL_WAVELET, _SHARP_WAVELET = "db4", "db12"
STRIDES = np.array([1, 2, 3, 4, 6, 8, 12, 16, 24, 32])
_LEAST_GAIN = 0.025  # the share of smoothed noise's variance that must reach the detail
_DIFFERENCES = (np.array([1.0, -1.0]), np.array([1.0, -2.0, 1.0]))
_CHI2_TERCILE = 0.1855  # of a standard normal's square
_REACH, _SPACING = 12, 3  # of the windows that are searched for jumps and peaks
_LOUD, _SPARSE = 5.0, 12.0  # times the variance that the differences show
_ONE_SIDED = 0.5001  # of the strays' total size; whole numbers often give exactly a half
_FEWEST_CLEAR, _FEWEST_FOR_SHARP = 24, 256


@dataclass(frozen=True, eq=False)
class Detail:
    """The finest detail of a curve, squared, in units in which noise of sd 1 has mean 1."""

    squares: Array
    coarser: Array  # the local mean of the next level's squares
    usable: Mask  # false where its shape shows that it is signal
    clear: Mask  # false only where that is beyond doubt
    steps: Array  # the squared differences of neighbours, in the same units
    least_variance: float  # from the smaller differences of neighbours, which features spare


def finest_detail(
    y: Array, correlation: Array, relative_sd: Array, wavelet: str = DETAIL_WAVELET
) -> Detail:
    """Return the detail of `y`, whose noise has this correlation and is known up to a factor."""
    low, high = filters(wavelet if y.size >= 48 else "db2")
    dilated = np.zeros(2 * high.size - 1)
    dilated[::2] = high
    uneven = np.ptp(relative_sd) > 0

    def standard_squares(taps: Array) -> Array:
        shares = taps**2 / (taps @ taps)
        local = filtered(relative_sd**2, shares) if uneven else relative_sd[0] ** 2
        return filtered(y, taps) ** 2 / (filtered_variance(correlation, taps) * local)

    squares = standard_squares(high)
    coarser = running_mean(standard_squares(np.convolve(low, dilated)), 17)
    differences = [standard_squares(taps) for taps in _DIFFERENCES]
    least = min(float(_tercile_variance(d[:: 1 + y.size // 5000])) for d in differences)
    local = running_mean(squares, 9)
    clear = ~_jumps_and_peaks(y, local, differences, least)
    usable = (coarser <= 4.5 * running_mean(squares, 17)) & ~_brief_bursts(local)
    usable = clear & (usable | (usable.mean() < 0.3))
    return Detail(squares, coarser, usable, clear, differences[0], least)


def constant_variance(detail: Detail) -> float:
    """Return the noise's variance from the stretches of detail that hold nothing else."""
    clear = detail.squares[detail.clear]
    if clear.size < min(_FEWEST_CLEAR, detail.squares.size / 2):
        return detail.least_variance
    variance = np.median(clear[:: 1 + clear.size // 10_000]) / CHI2_MEDIAN
    loudest = running_max(running_mean(detail.squares, 7), 7)
    for _ in range(3):
        quiet = loudest < 4.5 * variance
        if not quiet.any():
            return float(clear.mean())
        # Weak jumps hide in the finest detail but show in the next.
        quieter = quiet & (detail.coarser < 3 * variance)
        chosen = quieter if np.count_nonzero(quieter) > 0.4 * quiet.size else quiet
        variance = 1.016 * detail.squares[chosen].mean()  # restores pure noise's loud stretches
    return float(variance)


def noise_detail(y: Array, correlation: Correlation, relative_sd: Array) -> tuple[Detail, slice]:
    """Return the detail that best shows the size of such noise, and the points that it is of."""
    apart = slice(None, None, _stride(correlation, y.size))
    wavelet = _SHARP_WAVELET if correlation is WHITE and _leaks(y) else DETAIL_WAVELET
    return finest_detail(y[apart], correlation.values[apart], relative_sd[apart], wavelet), apart


def noise_variance(y: Array, correlation: Correlation, relative_sd: Array) -> float:
    """Return the variance of such noise, as a multiple of `relative_sd` squared."""
    return constant_variance(noise_detail(y, correlation, relative_sd)[0])


def _stride(correlation: Correlation, points: int) -> int:
    """Return how far apart points must be for their detail to hold enough of the noise."""
    stride, high = 1, filters(DETAIL_WAVELET)[1]
    if correlation.family == "smoothed":
        for stride in STRIDES[points >= _FEWEST_CLEAR * STRIDES]:
            if filtered_variance(correlation.values[::stride], high) > _LEAST_GAIN:
                break
    return stride


def _leaks(y: Array) -> bool:
    """Say whether a strong, fast wave shows in the usual detail, but not in a longer wavelet's."""
    if y.size < _FEWEST_FOR_SHARP:
        return False
    usual, sharp = (
        _tercile_variance(np.convolve(y[:4096] - y[0], filters(name)[1], "valid") ** 2)
        for name in (DETAIL_WAVELET, _SHARP_WAVELET)
    )
    return bool(usual > 2 * sharp)


def _brief_bursts(local: Array) -> Mask:
    """Mark bursts of detail too short to be a change in the noise: jumps, cusps and glitches."""
    padded = np.pad(local, 10, "reflect")
    return running_max(local > 6 * np.maximum(padded[:-20], padded[20:]), 7)


def _jumps_and_peaks(y: Array, local: Array, differences: list[Array], least: float) -> Mask:
    """Mark loud detail that comes from a few large steps, or from strays to one side only.

    A wavelet smears crowded features into what looks like louder noise. Real noise would make most
    differences of neighbours large as well, and would stray both ways.
    """
    is_loud = (local > _LOUD * least) & (least > 0)
    loud = np.flatnonzero(is_loud)
    marked = np.zeros(y.size, dtype=bool)
    if loud.size == 0:
        return marked
    centres, nearest = np.unique(np.round(loud / _SPACING).astype(int), return_inverse=True)
    centres = np.minimum(_SPACING * centres, y.size - 1)

    typical = np.min([_tercile_variance(around(d, _REACH)[centres]) for d in differences], axis=0)
    near = np.flatnonzero(running_max(is_loud, 19))
    strays = np.zeros(y.size)
    strays[near] = y[near] - np.partition(around(y, 4)[near], 4)[:, 4]
    nearby = around(strays, 8)[centres]
    one_sided = np.abs(nearby.sum(axis=1)) > _ONE_SIDED * np.abs(nearby).sum(axis=1)
    marked[loud] = one_sided[nearest] | (
        local[loud] > _SPARSE * np.maximum(typical[nearest], least)
    )
    return running_max(marked, 3)


def _tercile_variance(squares: Array) -> Array:
    third = squares.shape[-1] // 3
    return np.partition(squares, third)[..., third] / _CHI2_TERCILE
