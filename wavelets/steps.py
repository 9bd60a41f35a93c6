"""One level of the orthonormal transform on an interval, with no wrap-around.

Away from the ends a step applies the wavelet's own filters. At each end, the directions that those
rows leave out are split in two: the part that the polynomials reach goes to the scaling
coefficients, and the rest become boundary wavelets.
"""

from dataclasses import dataclass

import numpy as np
import pywt
from numpy.polynomial.legendre import legvander

from wavecred.wavelets.arrays import Array
from wavecred.wavelets.filters import filters

# Following higher degrees from level to level loses every digit.
_TRACKED_DEGREES = 8


@dataclass(frozen=True, eq=False)
class Rows:
    """Orthonormal scaling and wavelet rows, applied as matrices to a short run of values."""

    scaling: Array
    detail: Array

    @property
    def width(self) -> int:
        return int(self.detail.shape[1])

    def split(self, values: Array) -> tuple[Array, Array]:
        return values @ self.scaling.T, values @ self.detail.T

    def merge(self, scaling: Array, detail: Array) -> Array:
        return scaling @ self.scaling + detail @ self.detail


@dataclass(frozen=True, eq=False)
class FilterStep:
    """`interior` shifts of the wavelet's filters, between the rows of the two ends."""

    bank: pywt.Wavelet
    left: Rows
    right: Rows
    interior: int

    def split(self, values: Array) -> tuple[Array, Array]:
        half = len(self.left.scaling)
        left = self.left.split(values[..., : self.left.width])
        right = self.right.split(values[..., -self.right.width :])
        # The first interior row starts at half + 1, which the slice puts at an even position.
        middle = pywt.dwt(values[..., half - 1 :], self.bank, mode="zero")
        scaling, detail = (
            np.concatenate([a, b[..., half : half + self.interior], c], axis=-1)
            for a, b, c in zip(left, middle, right, strict=True)
        )
        return scaling, detail

    def merge(self, scaling: Array, detail: Array) -> Array:
        """Invert `split`. The interior may be shortened: its length is read from the input."""
        half = len(self.left.scaling)
        stop = scaling.shape[-1] - half
        values = np.zeros((*scaling.shape[:-1], scaling.shape[-1] + detail.shape[-1]))
        if stop > half:
            padded = np.zeros((2, *scaling.shape[:-1], stop + half - 2))
            padded[0, ..., half - 1 : stop - 1] = scaling[..., half:stop]
            padded[1, ..., half - 1 : stop - 1] = detail[..., half:stop]
            middle = pywt.idwt(padded[0], padded[1], self.bank, mode="zero")
            values[..., half + 1 : half + 1 + middle.shape[-1]] = middle
        values[..., : self.left.width] += self.left.merge(scaling[..., :half], detail[..., :half])
        values[..., -self.right.width :] += self.right.merge(
            scaling[..., stop:], detail[..., stop:]
        )
        return values


def filter_steps(points: int, wavelet: str) -> list[FilterStep]:
    """Return the steps, finest first, for as long as the two ends' rows stay apart."""
    low, high = filters(wavelet)
    bank = pywt.Wavelet(filter_bank=(low[::-1], high[::-1], low, high))
    half = low.size // 2
    left, right = _End(low, high), _End(low[::-1], high[::-1])
    steps = []
    while points >= 6 * half - 2:
        first = left.next_rows(margin=half + 1)
        mirrored = right.next_rows(margin=half + 1 + points % 2)
        last = Rows(mirrored.scaling[::-1, ::-1].copy(), _upright(mirrored.detail[::-1, ::-1]))
        points //= 2
        steps.append(FilterStep(bank, first, last, interior=points - 2 * half))
    return steps


def polynomial_steps(polynomials: Array) -> list[Rows]:
    """Return the coarsest steps, where the filters no longer fit, ending with level 0.

    `polynomials` holds, by rising degree, polynomials in the coordinates that the filter steps
    leave. Each step keeps the lower half of the degrees; level 0 is the last two or three.
    """
    steps = []
    while (size := polynomials.shape[1]) >= 4:
        steps.append(_separate(np.eye(size), polynomials[: size // 2]))
        polynomials = steps[-1].split(polynomials)[0]
    rotation, triangle = np.linalg.qr(polynomials[:size].T)
    return [*steps, Rows(np.empty((0, size)), (rotation * np.sign(np.diag(triangle))).T)]


class _End:
    """The left end, followed from fine to coarse; the right end is its mirror image."""

    def __init__(self, low: Array, high: Array) -> None:
        self.low, self.high = low, high
        self.half = low.size // 2
        # A polynomial stays one from level to level, except in its first `half` coefficients.
        self.head = self._polynomials(np.arange(float(self.half)))[:, :_TRACKED_DEGREES]

    def next_rows(self, margin: int) -> Rows:
        """Return the rows that complete interior filters which start `margin` values in."""
        width = margin + self.low.size - 2
        interior = np.zeros((self.half - 1, 2, width + self.low.size))
        for shift, pair in enumerate(interior):
            start = margin + 2 * shift
            pair[:, start : start + self.low.size] = self.low, self.high
        overlap = interior[..., :width].reshape(-1, width)
        left_out = np.linalg.eigh(overlap.T @ overlap)[1][:, : margin + self.half - 1].T

        degrees = self.head.shape[1]
        polynomials = self._polynomials(np.arange(float(width)))
        polynomials[: self.half, :degrees] = self.head
        rows = _separate(left_out, polynomials.T)
        self.head = rows.scaling @ polynomials[:, :degrees] @ self._undo_filter(margin, degrees)
        return rows

    def _polynomials(self, index: Array) -> Array:
        return np.asarray(legvander(index / (1.5 * self.half) - 1, self.half - 1))

    def _undo_filter(self, margin: int, degrees: int) -> Array:
        """The matrix that turns the filtered polynomials back into `_polynomials`."""
        nodes = np.linspace(0, 3 * self.half, degrees)
        taps = margin + 2 * (nodes[:, None] - self.half) + np.arange(self.low.size)
        filtered = self.low @ self._polynomials(taps)[..., :degrees]
        return np.triu(np.linalg.solve(filtered, self._polynomials(nodes)[:, :degrees]))


def _separate(space: Array, polynomials: Array) -> Rows:
    """Split the span of the rows of `space` into the polynomials' projection and the rest."""
    rotated = np.linalg.qr(space @ polynomials.T, mode="complete")[0].T @ space
    count = len(polynomials)
    return Rows(_localise(rotated[:count]), _localise(rotated[count:]))


def _localise(rows: Array) -> Array:
    """Rotate orthonormal rows so that each is as narrow as can be, ordered left to right."""
    rotation = np.linalg.eigh((rows * np.arange(rows.shape[1])) @ rows.T)[1]
    return _upright(rotation.T @ rows)


def _upright(rows: Array) -> Array:
    """Fix the signs, which the linear algebra leaves open: each row's first peak points up."""
    size = np.abs(rows)
    peak = np.argmax(size > 0.99 * size.max(axis=1, keepdims=True), axis=1)
    return np.asarray(rows * np.sign(rows[np.arange(len(rows)), peak])[:, None])
