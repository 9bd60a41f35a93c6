"""The wavelet transform of a curve in several shifted bases at once.

Shifted bases share their fine levels: the finest has two distinct versions, the next four. So a
level is an array (shifts, coefficients) whose rows double until there are `SHIFTS` of them, and
the whole transform costs four plain ones. Lists of levels run from fine to coarse, and leading
axes are batches.
"""

from collections.abc import Iterable, Iterator
from functools import cache, cached_property, lru_cache

import numpy as np
import pywt

from wavecred.wavelets.arrays import Array, Indices
from wavecred.wavelets.filters import filters

SHIFTS = 8
# Short, so that a coefficient's variance stays near it, yet smooth enough to have a slope.
SPREADING_WAVELET = "sym4"
_BLOCKS_BEFORE, _BLOCKS = 4, 10  # a spreading wavelet of any shift lies within these columns


def _halves(level: Array, doubles: bool) -> tuple[Array, Array]:
    """Return the rows whose columns pair up from the first, and those that do from the second."""
    return (level, level) if doubles else (level[..., 0::2, :], level[..., 1::2, :])


def _branch(level: Array) -> Array:
    """Shift half of the rows by one column, doubling the rows until there are `SHIFTS`."""
    even, odd = _halves(level, level.shape[-2] < SHIFTS)
    rows = even.shape[-2]
    branched = np.empty((*level.shape[:-2], 2 * rows, level.shape[-1]), level.dtype)
    branched[..., :rows, :] = even
    branched[..., rows:, :-1], branched[..., rows:, -1] = odd[..., 1:], odd[..., 0]
    return branched


def _unbranch(branched: Array, shifts: int) -> Array:
    """Undo `_branch` for a level of `shifts` rows, averaging the rows that it doubled."""
    rows = branched.shape[-2] // 2
    level = np.empty((*branched.shape[:-2], shifts, branched.shape[-1]), branched.dtype)
    even, odd = _halves(level, shifts == rows)
    odd[..., 1:], odd[..., 0] = branched[..., rows:, :-1], branched[..., rows:, -1]
    if shifts == rows:
        level += branched[..., :rows, :]
        level *= 0.5
    else:
        even[:] = branched[..., :rows, :]
    return level


class Frame:
    """The shifted bases for curves of `points` samples; get one from `frame`.

    The samples are mirrored at both ends onto a circle of `period` points. The two mirror images
    fade into each other far from the data, so neither end meets the other.
    """

    def __init__(self, points: int) -> None:
        self.points = points
        # A long curve stops short of full depth, which keeps its mirror images short.
        self.depth = round(np.log2(min(points / 2, 16 * np.sqrt(points))))
        coarsest = 1 << self.depth
        self.period = round((points + min(points, 4 * coarsest)) / coarsest) * coarsest
        self.scales = [2 << level for level in range(self.depth)] + [coarsest]

    def analyse(self, samples: Array, wavelet: str) -> Iterator[Array]:
        """Yield the details of each level, and then the scaling coefficients."""
        return self._cascade(self._mirrored(samples), _bank(wavelet))

    def local_means(self, values: Array) -> Iterator[Array]:
        """Average `values` under each coefficient, with weights close to ψ²."""
        return self._cascade(self._mirrored(values), _squared_bank(SPREADING_WAVELET))

    def synthesise(self, coarsest_first: Iterable[Array], wavelet: str) -> Array:
        """Invert `analyse` in every basis, and average. It takes the levels one at a time."""
        levels = iter(coarsest_first)
        curve = next(levels)
        for level in reversed(range(self.depth)):
            curve = pywt.idwt(curve, next(levels), _bank(wavelet), "periodization")
            curve = _unbranch(curve, min(1 << level, SHIFTS))
        return curve[..., 0, : self.points]

    def synthesis_adjoint(self, samples: Array, wavelet: str) -> Iterator[Array]:
        """Apply the transpose of `synthesise`, which carries a gradient back through it."""
        margin = np.zeros((*samples.shape[:-1], self.period - self.points), samples.dtype)
        levels = self._cascade(np.concatenate([samples, margin], axis=-1), _bank(wavelet))
        return (level / level.shape[-2] for level in levels)

    def deviations(self, sds: list[Array], count: int, rng: np.random.Generator) -> Array:
        """Draw curves whose coefficients are independent, with mean 0 and one sd for a column."""
        # Averaging over a level's rows divides the variance by their number.
        levels = [
            rng.standard_normal((count, min(scale, SHIFTS), sd.size), dtype=np.float32)
            * np.asarray(sd * np.sqrt(min(scale, SHIFTS)), dtype=np.float32)
            for sd, scale in zip(sds, self.scales, strict=True)
        ]
        return self.synthesise(reversed(levels), SPREADING_WAVELET)

    def level_of(self, frequencies: Array) -> Indices:
        """Return the level whose octave holds each frequency, in cycles per point."""
        return np.minimum(np.log2(0.5 / frequencies).astype(int), self.depth)

    def centres(self, level: int) -> Array:
        """Return each column's middle, in samples; below 0 for the first end's mirror image."""
        centres = (np.arange(self.period // self.scales[level]) + 0.5) * self.scales[level]
        return np.asarray(centres - self.period * (2 * centres > self.points + self.period))

    def reach(self, level: int) -> Indices:
        """Return the columns that touch the data, in the order that `kernels` slides over."""
        columns = self.period // self.scales[level]
        blocks, over_data = min(_BLOCKS, columns), -(-self.points // self.scales[level])
        return (np.arange(over_data + blocks - 1) + _BLOCKS_BEFORE + 1 - blocks) % columns

    def kernels(self, lag: int) -> list[Array]:
        """Return what turns variances into Cov(f[i], f[i + lag]) for `deviations`.

        Each level has an array (blocks, scale). The variances of `blocks` successive columns of
        `reach`, times that array, give one column's stretch of the covariance.
        """
        return [
            _kernel(scale, min(_BLOCKS, self.period // scale), level == self.depth, lag)
            for level, scale in enumerate(self.scales)
        ]

    def _cascade(self, circle: Array, bank: pywt.Wavelet) -> Iterator[Array]:
        smooth = circle[..., None, :]
        for _ in range(self.depth):
            smooth, detail = pywt.dwt(_branch(smooth), bank, "periodization")
            yield detail
        yield smooth

    def _mirrored(self, samples: Array) -> Array:
        after, before, fade = self._margin
        images = (1 - fade) * samples[..., after] + fade * samples[..., before]
        return np.concatenate([samples, images], axis=-1)

    @cached_property
    def _margin(self) -> tuple[Indices, Indices, Array]:
        """The samples that each mirror image takes, and the second image's weight."""
        margin = self.period - self.points
        padded = np.pad(np.arange(self.points), margin, "symmetric")
        fade = np.sin(np.pi / 2 * np.clip(2 * (np.arange(margin) + 0.5) / margin - 0.5, 0, 1)) ** 2
        return padded[-margin:].copy(), padded[:margin].copy(), fade


@lru_cache(maxsize=8)
def frame(points: int) -> Frame:
    """Return the frame for a length, from a small cache."""
    return Frame(points)


def level_gains(correlation: Array, wavelet: str, depth: int) -> Array:
    """Return the variance of each level's coefficients under unit noise of this correlation."""
    if correlation.size == 1:
        return np.ones(depth + 1)
    low, high = _autocorrelations(wavelet)
    smooth = np.concatenate([correlation[:0:-1], correlation])
    gains = []
    for _ in range(depth):
        detail, smooth = np.convolve(smooth, high), np.convolve(smooth, low)
        gains.append(detail[detail.size // 2])
        smooth = smooth[smooth.size // 2 % 2 :: 2]
    return np.maximum([*gains, smooth[smooth.size // 2]], 1e-9)


@cache
def _offsets(scale: int) -> Indices:
    """Return the sample at which each row's first coefficient starts."""
    if scale == 1:
        return np.zeros(1, dtype=int)
    finer = _offsets(scale // 2)
    even, odd = (finer, finer) if finer.size < SHIFTS else (finer[::2], finer[1::2])
    return np.concatenate([even, odd + scale // 2])


@lru_cache(maxsize=256)
def _kernel(scale: int, blocks: int, scaling: bool, lag: int) -> Array:
    unit, nothing = np.eye(blocks)[_BLOCKS_BEFORE % blocks], np.zeros(blocks)
    detail: Array | None
    psi, detail = (unit, nothing) if scaling else (nothing, unit)
    while psi.size < blocks * scale:
        psi, detail = pywt.idwt(psi, detail, SPREADING_WAVELET, "periodization"), None
    # Fewer blocks are the whole circle, and the wavelet wraps around it.
    padded = psi if blocks < _BLOCKS else np.append(psi, np.zeros(lag))
    product = psi * np.roll(padded, -lag)[: psi.size]
    mean = np.mean([np.roll(product, offset) for offset in _offsets(scale)], axis=0)
    return np.ascontiguousarray(mean.reshape(blocks, scale)[::-1])


@cache
def _autocorrelations(wavelet: str) -> list[Array]:
    return [np.correlate(taps, taps, "full") for taps in filters(wavelet)]


@cache
def _bank(wavelet: str) -> pywt.Wavelet:
    low, high = filters(wavelet)
    return pywt.Wavelet(filter_bank=(low[::-1], high[::-1], low, high))


@cache
def _squared_bank(wavelet: str) -> pywt.Wavelet:
    return pywt.Wavelet(filter_bank=np.square(_bank(wavelet).filter_bank).tolist())
