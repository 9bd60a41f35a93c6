"""From a sequence θ_1, θ_2, ... to a function on the unit interval."""

from dataclasses import dataclass

import numpy as np

from wavecred.wavelets.arrays import Array, Indices
from wavecred.wavelets.basis import Basis, wavelet_basis

WAVES = ("cosine", "sine")


@dataclass(frozen=True, eq=False)
class Waves:
    """The basis √2 cos((k - ½)πt) or √2 sin(kπt), at the midpoints of `points` equal cells."""

    points: int
    sine: bool

    def synthesise(self, coefficients: Array) -> Array:
        """Return Σ θ_k e_k(t), for coefficients on the last axis."""
        waves = np.sqrt(2) * self._sum(coefficients, multiple=1)
        return np.asarray(waves.imag if self.sine else waves.real)

    def variance(self, variances: Array) -> Array:
        """Return Σ v_k e_k(t)², by the double-angle formula."""
        doubled = self._sum(variances, multiple=2).real
        total = variances.sum() + (-doubled if self.sine else doubled)
        return total.clip(0)

    def envelope(self, half_widths: Array) -> Array:
        """Return Σ h_k |e_k(t)|. On the grid, |e_k| repeats in k with twice the points' period."""
        folded = np.bincount(np.arange(half_widths.size) % (2 * self.points), half_widths)
        frequencies = np.pi * (np.arange(folded.size) + (1 if self.sine else 0.5))
        wave, t = np.sin if self.sine else np.cos, (np.arange(self.points) + 0.5) / self.points
        return np.sqrt(2) * np.array([np.abs(wave(frequencies * at)) @ folded for at in t])

    def step_variance(self, variances: Array) -> None:
        """Not offered: a band in this basis takes its critical value from draws."""

    def _sum(self, weights: Array, multiple: int) -> Array:
        """Return Σ weights_k exp(i * multiple * ω_k t), where ω_k is kπ or (k - ½)π."""
        period, size = 2 * self.points, weights.shape[-1]
        turn = 1j * np.pi * multiple / self.points
        terms = weights * np.exp(turn * np.arange(size) / 2)
        if size > period:  # frequencies beyond the grid's fold back onto it
            terms = _padded(terms, size + -size % period)
            terms = terms.reshape(*weights.shape[:-1], -1, period).sum(axis=-2)
        angles = (1 if self.sine else 0.5) * (np.arange(self.points) + 0.5)
        phases = np.exp(turn * angles)
        waves = np.fft.ifft(terms, period, norm="forward")[..., : multiple * self.points : multiple]
        return waves * phases


@dataclass(frozen=True, eq=False)
class DyadicWavelets:
    """The wavelets ψ_lj in the order k = 2^l + j, so that position k lies on level ⌊log2 k⌋.

    The constant function has no place in that order, and is left out. They are built on a dyadic
    grid, and read at its `cells`.
    """

    basis: Basis
    cells: Indices

    @property
    def points(self) -> int:
        return self.cells.size

    def synthesise(self, coefficients: Array) -> Array:
        return self.basis.synthesise(self._placed(coefficients))[..., self.cells]

    def variance(self, variances: Array) -> Array:
        return self.basis.variance(self._placed(variances))[self.cells]

    def envelope(self, half_widths: Array) -> Array:
        return self.basis.envelope(self._placed(half_widths))[self.cells]

    def step_variance(self, variances: Array) -> Array | None:
        whole = self.points == self.basis.points
        return self.basis.step_variance(self._placed(variances)) if whole else None

    def _placed(self, values: Array) -> Array:
        return np.roll(_padded(values, self.basis.points), 1, axis=-1)


def series(basis: str, size: int, points: int | None = None) -> Waves | DyadicWavelets:
    """Return "cosine", "sine" or a wavelet's basis, for sequences of length `size`."""
    if points is not None and not (isinstance(points, int | np.integer) and points >= 16):
        raise ValueError(f"points must be a whole number, 16 or more, not {points!r}")
    if basis in WAVES:
        return Waves(int(points or 512), sine=basis == "sine")
    if points is not None and points < size:
        raise ValueError(f"{size} wavelet coefficients need at least {size} points, not {points}")
    points = int(points or max(512, 1 << size.bit_length()))
    grid = 1 << max(points - 1, size).bit_length()
    grid *= 1 if grid == points else 4  # so that a cell lies close to each midpoint
    try:
        wavelets = wavelet_basis(grid, basis)
    except ValueError:
        raise ValueError(
            f"unknown basis {basis!r}: use 'cosine', 'sine' or an orthogonal wavelet such as 'db4'"
        ) from None
    return DyadicWavelets(wavelets, ((np.arange(points) + 0.5) * grid / points).astype(int))


def _padded(values: Array, size: int) -> Array:
    return np.pad(values, [(0, 0)] * (values.ndim - 1) + [(0, size - values.shape[-1])])
