"""The double-indexed orthonormal basis ψ_lk of N samples, for any N."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.polynomial.legendre import legvander
from numpy.typing import ArrayLike

from wavecred.wavelets.arrays import Array, Indices
from wavecred.wavelets.steps import FilterStep, Rows, filter_steps, polynomial_steps

DEFAULT_WAVELET = "sym4"
_FEWEST_POINTS = 4


@dataclass(frozen=True, eq=False)
class _Shifts:
    """`count` basis functions of one shape, the first at sample `start`, `stride` apart."""

    shape: Array
    start: int
    count: int = 1
    stride: int = 1

    def add_to(self, total: Array, weights: Array, shape: Array) -> None:
        """Add Σ_k weights[k] * (`shape` at the k-th position) to `total`."""
        if self.count == 1:
            values = weights * shape
        else:
            blocks = np.pad(shape, (0, -shape.size % self.stride)).reshape(-1, self.stride)
            lagged = sliding_window_view(np.pad(weights, len(blocks) - 1), len(blocks))
            values = (lagged @ blocks[::-1]).ravel()[: total.size - self.start]
        total[self.start : self.start + values.size] += values

    def averages(self, values: Array) -> Array:
        """Return the mean of `values` under each function's square."""
        windows = sliding_window_view(values[self.start :], self.shape.size)[:: self.stride]
        windows, squares = windows[: self.count], self.shape**2
        return np.einsum("kt,t->k", windows, squares)

    def correlation_gain(self, sd: Array, correlation: Array) -> float:
        """Return the factor by which the correlation changes a coefficient's noise variance."""
        size = self.shape.size
        shape = self.shape * (sd[self.start : self.start + size] if self.count == 1 else 1)
        lags = min(size, correlation.size)
        spectrum = np.fft.rfft(shape, 1 << (size + lags).bit_length())
        overlap = np.fft.irfft(np.abs(spectrum) ** 2)[:lags]
        # A correlation that was cut off at some lag can imply a spectrum just below zero.
        return max(float(2 * overlap @ correlation[:lags] / overlap[0] - 1), 1e-6)


class Basis:
    """Wavelets on `points` samples, adapted to the two ends; get one from `wavelet_basis`.

    The functions are orthonormal under the mean over the samples, so coefficients are in the
    samples' units, θ = DWT(y)/√N, and √Σθ² is a root mean square. They run from coarse to fine
    and from left to right. Level 0 holds the two or three scaling coefficients, the first of
    which is the mean; level l ≥ 1 holds from 2^l to 2^(l+1) wavelets.

    Attributes
    ----------
    points : int
    wavelet : str
    levels : (points,) int array
        Each coefficient's level.
    """

    def __init__(self, points: int, wavelet: str) -> None:
        if points < _FEWEST_POINTS:
            raise ValueError(f"a wavelet basis needs {_FEWEST_POINTS} points or more, not {points}")
        self.points, self.wavelet = points, wavelet
        self._steps: list[FilterStep | Rows] = [*filter_steps(points, wavelet)]
        degrees = max(3, points >> (len(self._steps) + 1))
        polynomials: Array = legvander(np.linspace(-1, 1, points), degrees - 1).T
        for step in self._steps:
            polynomials = step.split(polynomials)[0]
        self._steps += polynomial_steps(polynomials)
        # Level l ends where the l-th coarsest step's input does.
        self._ends = [points >> depth for depth in reversed(range(len(self._steps)))]
        self.levels: Indices = np.searchsorted(self._ends, np.arange(points), side="right")

    def analyse(self, samples: ArrayLike) -> Array:
        """Return the coefficients of samples on the last axis."""
        values = self._checked(samples)
        # Taking the mean out first keeps a large offset from leaking through rounded filters.
        mean = values.mean(axis=-1, keepdims=True)
        values = values - mean
        details = []
        for step in self._steps:
            values, detail = step.split(values)
            details.append(detail)
        coefficients = np.concatenate(details[::-1], axis=-1)
        coefficients /= np.sqrt(self.points)
        coefficients[..., :1] += mean
        return np.asarray(coefficients)

    def synthesise(self, coefficients: ArrayLike) -> Array:
        """Return Σ θ_lk ψ_lk at the samples, for coefficients on the last axis."""
        given = self._checked(coefficients)
        scaled = given * np.sqrt(self.points)
        scaled[..., 0] = 0
        values = scaled[..., :0]
        for step, end in zip(reversed(self._steps), self._ends, strict=True):
            values = step.merge(values, scaled[..., values.shape[-1] : end])
        return np.asarray(values + given[..., :1])

    def variance(self, variances: Array) -> Array:
        """Return Σ v_lk ψ_lk(x)², the variance of a curve with independent coefficients."""
        return self._superpose(variances, np.square)[:-1]

    def step_variance(self, variances: Array) -> Array:
        """Return that curve's Var(f[i + 1] - f[i]), shape (points - 1,)."""
        squared_steps = self._superpose(variances, lambda f: np.diff(f, prepend=0, append=0) ** 2)
        return squared_steps[1:-1]

    def envelope(self, half_widths: Array) -> Array:
        """Return Σ h_lk |ψ_lk(x)|, the most that coefficients within ±h can add at x."""
        return self._superpose(half_widths, np.abs)[:-1]

    def averages(self, values: Array) -> Array:
        """Return, for each coefficient, the mean of `values` weighted by ψ_lk²."""
        sums = np.concatenate([shifts.averages(values) for shifts in self._functions])
        return np.asarray(sums / self.points)

    @cached_property
    def positions(self) -> Array:
        """The centre of each function's square, counted in samples from 0."""
        return self.averages(np.arange(float(self.points)))

    def noise_variances(self, sd: Array, correlation: Array) -> Array:
        """Return each coefficient's variance under noise with this sd and autocorrelation.

        It is exact if the noise is white or `sd` is constant. Otherwise it takes `sd` to change
        little across each interior wavelet.
        """
        variances = self.averages(sd**2) / self.points
        if correlation.size == 1:
            return variances
        gains = [shifts.correlation_gain(sd, correlation) for shifts in self._functions]
        return np.asarray(variances * np.repeat(gains, [f.count for f in self._functions]))

    def _checked(self, values: ArrayLike) -> Array:
        array = np.asarray(values, dtype=float)
        if array.shape[-1:] != (self.points,):
            raise ValueError(f"expected {self.points} values on the last axis, got {array.shape}")
        return array

    def _superpose(self, weights: Array, transform: Callable[[Array], Array]) -> Array:
        """Return Σ weights_lk * transform(ψ_lk), with one spare sample on the right."""
        weights = self._checked(weights)
        total = np.zeros(self.points + 1)
        first = 0
        for shifts in self._functions:
            shifts.add_to(total, weights[first : first + shifts.count], transform(shifts.shape))
            first += shifts.count
        return total

    @cached_property
    def _functions(self) -> list[_Shifts]:
        """Every basis function, in the coefficients' order, in O(points) memory."""
        return [f for depth in reversed(range(len(self._steps))) for f in self._level(depth)]

    def _level(self, depth: int) -> Iterator[_Shifts]:
        # The interior wavelets of a level are shifts of one another. So all but one are cut out,
        # and what is left is synthesised on the shortened interval.
        step, stride = self._steps[depth], 2 << depth
        cut = max(step.interior - 1, 0) if isinstance(step, FilterStep) else 0
        repeated = len(step.left.detail) if isinstance(step, FilterStep) else -1
        size = self.points >> depth
        kept = size // 2 if depth + 1 < len(self._steps) else 0
        for index, unit in enumerate(np.eye(size - kept - cut)):
            values = step.merge(np.zeros(kept - cut), unit * np.sqrt(self.points))
            for finer in reversed(range(depth)):
                odd = (self.points >> finer) % 2
                values = self._steps[finer].merge(values, np.zeros(values.size + odd))
            first, last = np.flatnonzero(values)[[0, -1]]
            shape = values[first : last + 1].copy()
            if index == repeated:
                yield _Shifts(shape, int(first), cut + 1, stride)
            else:
                yield _Shifts(shape, int(first) + (cut * stride if index > repeated else 0))


def wavelet_basis(points: int, wavelet: str | None = None) -> Basis:
    """Return the basis of `points` samples for an orthogonal wavelet, by default sym4."""
    return _cached_basis(points, DEFAULT_WAVELET if wavelet is None else str(wavelet).lower())


_cached_basis = lru_cache(maxsize=4)(Basis)
