"""The laws of the Euclidean and the maximum norm of independent normals, without simulation.

Both take the vector shift + s * sd * g, with standard normal g and s = √(dof / χ²_dof).
"""

from abc import ABC, abstractmethod

import numpy as np
from scipy.optimize import brentq
from scipy.special import betainc, ndtr

from wavecred.bayes.posterior import scale_nodes
from wavecred.wavelets.arrays import Array

_DAMPING = 18.4  # the inversion's aliasing error is exp(-_DAMPING), about 1e-8


class NormLaw(ABC):
    typical: float  # a value in the bulk of the law

    @abstractmethod
    def cdf(self, radius: float) -> float:
        """Return the probability that the norm is at most `radius`."""

    def quantile(self, level: float) -> float:
        low, high = self.typical / 1.2, self.typical * 1.2
        # Closer to 0 or 1, the cdf's own error would keep the search from ending.
        level = min(max(level, 1e-7), 1 - 1e-7)
        while self.cdf(high) < level:
            low, high = high, high * 1.5
        while self.cdf(low) > level:
            low, high = low / 1.5, low
        return float(brentq(lambda r: self.cdf(r) - level, low, high, xtol=1e-9 * low))


class EuclideanLaw(NormLaw):
    """The square is a weighted sum of χ² variables, whose Laplace transform is inverted."""

    def __init__(self, sd: Array, shift: Array, dof: float = np.inf) -> None:
        unit = max(sd.max(), np.abs(shift).max())
        variance, offset = (sd / unit) ** 2, (shift / unit) ** 2
        mean_square = (variance + offset).sum()
        self.typical = float(unit * np.sqrt(mean_square))
        variance, offset = np.maximum(variance / mean_square, 1e-30), offset / mean_square
        self._spread = float(np.sqrt(2 * variance @ variance + 4 * variance @ offset))

        # Variances within 10% of each other merge into one χ² with their mean and variance.
        key = np.rint(10 * np.log(np.maximum(variance / variance.max(), 1e-12))).astype(int)
        key -= key.min()
        total, squares, offsets = (np.bincount(key, v) for v in (variance, variance**2, offset))
        used = total > 0
        total, squares, self._offsets = total[used], squares[used], offsets[used]
        self._weights, self._counts = squares / total, total**2 / squares
        weighted = np.bincount(key, variance * offset)[used]
        self._offset_weights = weighted / np.maximum(self._offsets, 1e-300)
        self._scales, self._chances = scale_nodes(dof, self._spread / 2)

    def cdf(self, radius: float) -> float:
        # The trapezoid rule on the Bromwich line gives an alternating series. Euler's summation
        # tapers its second half.
        x = (radius / self.typical) ** 2
        if x <= 0:
            return 0.0
        half = min(24 + int(2 * x / self._spread), 4000)
        k = np.arange(2 * half + 1)
        s = (_DAMPING + 2j * np.pi * k) / (2 * x)
        taper = np.concatenate([np.ones(half + 1), betainc(k[1 : half + 1], k[half:0:-1], 0.5)])
        taper[0] = 0.5
        transform = sum(
            chance * self._transform(s, scale**2)
            for scale, chance in zip(self._scales, self._chances, strict=True)
        )
        series = (transform / s).real @ (taper * (-1.0) ** k)
        return float(np.clip(np.exp(_DAMPING / 2) / x * series, 0, 1))

    def _transform(self, s: Array, factor: float) -> Array:
        twice = 2 * factor * s[:, None]
        central = np.log(1 + twice * self._weights) @ self._counts / 2
        shifted = s * (1 / (1 + twice * self._offset_weights) @ self._offsets)
        return np.asarray(np.exp(-central - shifted))


class MaximumLaw(NormLaw):
    """The cdf is a product over the coordinates."""

    def __init__(self, sd: Array, shift: Array, dof: float = np.inf) -> None:
        self.typical = float(np.max(np.abs(shift) + 2 * sd))
        # Coordinates that agree to single precision, as those of one level do, count as one.
        pairs = ((np.abs(shift) + 1j * sd) / self.typical).astype(np.complex64)
        pairs, self._counts = np.unique(pairs, return_counts=True)
        self._shift, self._sd = pairs.real.astype(float), np.maximum(pairs.imag, 1e-30, dtype=float)
        self._scales, self._chances = scale_nodes(dof, 0.04)

    def cdf(self, radius: float) -> float:
        r = radius / self.typical
        near, far = (self._shift - r) / self._sd, (-self._shift - r) / self._sd
        total = 0.0
        for scale, chance in zip(self._scales, self._chances, strict=True):
            live = near > -8 * scale
            inside = 1 - ndtr(near[live] / scale) - ndtr(far[live] / scale)
            total += chance * np.exp(np.log(np.maximum(inside, 1e-300)) @ self._counts[live])
        return float(total)
