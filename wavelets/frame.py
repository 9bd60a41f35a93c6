"""The wavelet transform of a curve in several shifted bases at once.

Shifted bases share their fine levels: the finest has two distinct versions, the next four. So a
level is an array (shifts, coefficients) whose rows double until there are `SHIFTS` of them, and
the whole transform costs four plain ones. Lists of levels run from fine to coarse.
"""

from functools import cache, cached_property, lru_cache

import numpy as np
import pywt

from wavecred.wavelets.arrays import Array, Indices
from wavecred.wavelets.filters import filters

SHIFTS = 8
# Short, so that a coefficient's variance stays near it, yet continuous, unlike haar.
SPREADING_WAVELET = "db2"


def _halves(level: Array, doubles: bool) -> tuple[Array, Array]:
    """Return the rows whose columns pair up from the first, and those that do from the second."""
    return (level, level) if doubles else (level[..., 0::2, :], level[..., 1::2, :])


def sibling_products(children: Array, shifts: int) -> Array:
    """Multiply each pair of siblings in (..., rows, k), for a parent level of `shifts` rows."""
    if shifts == 1:
        return children[..., 0::2] * children[..., 1::2]
    even, odd = _halves(children, children.shape[-2] < shifts)
    parents = np.empty((*children.shape[:-2], shifts, children.shape[-1] // 2), children.dtype)
    np.multiply(even[..., 0::2], even[..., 1::2], out=parents[..., : shifts // 2, :])
    np.multiply(odd[..., 1:-1:2], odd[..., 2::2], out=parents[..., shifts // 2 :, :-1])
    np.multiply(odd[..., -1], odd[..., 0], out=parents[..., shifts // 2 :, -1])
    return parents


def hand_down(parents: Array, shifts: int) -> Array:
    """Give each coefficient of the next finer level, of `shifts` rows, its parents' mean value."""
    rows = parents.shape[-2] // 2
    even, odd = parents[..., :rows, :], parents[..., rows:, :]
    children = np.empty((*parents.shape[:-2], shifts, 2 * parents.shape[-1]), parents.dtype)
    if shifts == rows:
        np.add(even, odd, out=children[..., 1::2])
        np.add(even[..., 1:], odd[..., :-1], out=children[..., 2::2])
        np.add(even[..., 0], odd[..., -1], out=children[..., 0])
        children *= 0.5
    else:
        first, second = _halves(children, doubles=False)
        first[..., 0::2] = first[..., 1::2] = even
        second[..., 1::2], second[..., 2::2], second[..., 0] = odd, odd[..., :-1], odd[..., -1]
    return children


def _branch(level: Array) -> Array:
    """Shift half of the rows by one column, doubling the rows until there are `SHIFTS`."""
    even, odd = _halves(level, len(level) < SHIFTS)
    return np.concatenate([even, np.concatenate([odd[:, 1:], odd[:, :1]], axis=1)])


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
        # The sample at which each row's first coefficient starts, scaling coefficients last.
        self._offsets = []
        offsets = np.zeros(1, dtype=int)
        for level in range(self.depth):
            even, odd = (offsets,) * 2 if offsets.size < SHIFTS else (offsets[::2], offsets[1::2])
            offsets = np.concatenate([even, odd + (1 << level)])
            self._offsets.append(offsets)
        self._offsets.append(offsets)
        self.scales = [2 << level for level in range(self.depth)] + [coarsest]

    def analyse(self, samples: Array, wavelet: str) -> list[Array]:
        """Return the details of each level, and then the scaling coefficients."""
        return self._cascade(samples, _bank(wavelet))

    def local_means(self, values: Array, wavelet: str) -> list[Array]:
        """Average `values` under each coefficient, with weights close to ψ²."""
        return self._cascade(values, _squared_bank(wavelet))

    def synthesise(self, levels: list[Array], wavelet: str) -> Array:
        """Invert `analyse` in every basis and average; leading axes are batches."""
        curve = levels[-1]
        for level in reversed(range(self.depth)):
            finer = pywt.idwt(curve, levels[level], _bank(wavelet), "periodization")
            curve = _unbranch(finer, min(1 << level, SHIFTS))
        return curve[..., 0, : self.points]

    def inside(self, level: int) -> int:
        """Return how many of a level's columns lie over the data; they come first."""
        return max(1, round(self.points / self.scales[level] - 0.5))

    @cached_property
    def ends(self) -> list[tuple[Indices, Array]]:
        """Per level, the columns near an end of the data, and their distances from it in scales."""
        found = []
        for scale, offsets in zip(self.scales, self._offsets, strict=True):
            around = np.arange(-4, 4)
            columns = np.union1d(around, around + self.points // scale) % (self.period // scale)
            columns = np.unique(columns)
            centres = (offsets[:, None] + (columns + 0.5) * scale) % self.period
            distance = np.minimum(np.abs(centres - self.points), self.period - centres)
            found.append((columns, np.minimum(distance, centres) / scale))
        return found

    def spread(self, variances: list[Array]) -> tuple[Array, Array]:
        """Return Var f[i] and Var(f[i + 1] - f[i]) for `deviations` with these variances."""
        total = np.zeros((2, self.period), variances[0].dtype)
        for level, scale, kernel in zip(variances, self.scales, self._kernels, strict=True):
            wrapped = np.concatenate([level[:, -2:], level, level[:, :1]], axis=1)
            columns = level.shape[1]
            lagged = np.concatenate([wrapped[:, lag : lag + columns] for lag in (3, 2, 1, 0)])
            total.reshape(2, columns, scale)[:] += lagged.T @ kernel.astype(total.dtype)
        variance, step_variance = total[:, : self.points].astype(float)
        return variance, step_variance[:-1]

    def deviations(self, sds: list[Array], count: int, rng: np.random.Generator) -> Array:
        """Draw curves whose coefficients are independent, with mean zero and these sds."""
        # Averaging over a level's rows divides the variance by their number.
        levels = [
            rng.standard_normal((count, *sd.shape), dtype=np.float32)
            * np.asarray(sd * np.sqrt(len(sd)), dtype=np.float32)
            for sd in sds
        ]
        return self.synthesise(levels, SPREADING_WAVELET)

    def _cascade(self, samples: Array, bank: pywt.Wavelet) -> list[Array]:
        smooth, levels = self._mirrored(samples)[None], []
        for _ in range(self.depth):
            smooth, detail = pywt.dwt(_branch(smooth), bank, "periodization")
            levels.append(detail)
        return [*levels, smooth]

    def _mirrored(self, samples: Array) -> Array:
        margin = self.period - self.points
        padded = np.pad(samples, margin, "symmetric")
        fade = np.sin(np.pi / 2 * np.clip(2 * (np.arange(margin) + 0.5) / margin - 0.5, 0, 1)) ** 2
        return np.concatenate([samples, (1 - fade) * padded[-margin:] + fade * padded[:margin]])

    @cached_property
    def _kernels(self) -> list[Array]:
        """Per level, ψ² and (Δψ)² of each row over the four blocks that it can touch."""
        kernels = []
        for level, (scale, offsets) in enumerate(zip(self.scales, self._offsets, strict=True)):
            unit, nothing = np.eye(4)[1], np.zeros(4)
            psi, detail = (unit, nothing) if level == self.depth else (nothing, unit)
            while psi.size < 4 * scale:
                psi, detail = pywt.idwt(psi, detail, SPREADING_WAVELET, "periodization"), None
            shifted = np.array([np.roll(psi, offset) for offset in offsets])
            squares = np.array([shifted, np.diff(shifted, append=0)]) ** 2 / offsets.size
            by_block = squares.reshape(2, offsets.size, 4, scale).swapaxes(1, 2)
            kernels.append(by_block.reshape(2, -1, scale))
        return kernels


@lru_cache(maxsize=8)
def frame(points: int) -> Frame:
    """Return the frame for a length, from a small cache."""
    return Frame(points)


def level_gains(correlation: Array, wavelet: str, depth: int) -> Array:
    """Return the variance of each level's coefficients under unit noise of this correlation."""
    if correlation.size == 1:
        return np.ones(depth + 1)
    low, high = (np.correlate(taps, taps, "full") for taps in filters(wavelet))
    smooth = np.concatenate([correlation[:0:-1], correlation])
    gains = []
    for _ in range(depth):
        detail, smooth = np.convolve(smooth, high), np.convolve(smooth, low)
        gains.append(detail[detail.size // 2])
        smooth = smooth[smooth.size // 2 % 2 :: 2]
    return np.maximum([*gains, smooth[smooth.size // 2]], 1e-9)


@cache
def _bank(wavelet: str) -> pywt.Wavelet:
    low, high = filters(wavelet)
    return pywt.Wavelet(filter_bank=(low[::-1], high[::-1], low, high))


@cache
def _squared_bank(wavelet: str) -> pywt.Wavelet:
    return pywt.Wavelet(filter_bank=np.square(_bank(wavelet).filter_bank).tolist())
