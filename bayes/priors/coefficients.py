"""The sequence model, and how a prior on coefficients becomes a posterior on a curve."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np

from wavecred.bayes.noise.model import Noise
from wavecred.bayes.posterior import CoefficientLaw, PosteriorDefaults
from wavecred.wavelets.arrays import Array, Indices, Mask
from wavecred.wavelets.basis import Basis, wavelet_basis


@dataclass(frozen=True, eq=False)
class NoisyCoefficients:
    """Independent observations z_k = √precision_k θ_k + g_k, with standard normal g_k.

    Attributes
    ----------
    z, precision : (K,) array
        In the model Y_k = κ_k θ_k + g_k/√n with κ_k ≥ 0, these are √n Y_k and nκ_k².
    levels : (K,) int array
    log_n : float
        On a curve n has units, so this is the logarithm of the number of points.
    from_curve : bool
        On a curve, units and offset must not matter. So priors are flat on level 0, and take
        their scale from the data.
    dof : float
        Degrees of freedom behind the noise's scale.
    """

    z: Array
    precision: Array
    levels: Indices
    log_n: float
    from_curve: bool = False
    dof: float = np.inf

    @classmethod
    def of_sequence(cls, y: Array, n: float, kappa: Array) -> NoisyCoefficients:
        z = np.sqrt(n) * y * np.copysign(1, kappa)
        return cls(z, n * kappa**2, sequence_levels(y.size), np.log(n))

    @classmethod
    def of_curve(cls, y: Array, noise: Noise, basis: Basis) -> NoisyCoefficients:
        """Each coefficient gets its own noise variance; their correlations are left out."""
        precision = 1 / basis.noise_variances(noise.sd, noise.correlation)
        z = basis.analyse(y) * np.sqrt(precision)
        return cls(z, precision, basis.levels, np.log(y.size), from_curve=True, dof=noise.dof)

    @property
    def estimates(self) -> Array:
        """The unbiased estimates Y_k/κ_k."""
        if not self.precision.all():
            raise ValueError("the data say nothing of a coefficient whose kappa is zero")
        return np.asarray(self.z / np.sqrt(self.precision))

    @cached_property
    def log_rank(self) -> Array:
        """log k on a sequence, and log 2^l on a curve."""
        rank = 2.0**self.levels if self.from_curve else np.arange(1.0, self.z.size + 1)
        return np.asarray(np.log(rank))

    @cached_property
    def flat(self) -> Mask:
        """The coefficients with a flat prior."""
        return np.asarray((self.levels == 0) & self.from_curve)

    def posterior_moments(self, prior_precision: Array) -> tuple[Array, Array]:
        """Return the posterior mean and variance under independent centred normal priors."""
        variance = 1 / (self.precision + np.where(self.flat, 0, prior_precision))
        return variance * np.sqrt(self.precision) * self.z, variance


class Functions(Protocol):
    """A basis, evaluated on a grid."""

    def synthesise(self, coefficients: Array, /) -> Array: ...

    def variance(self, variances: Array, /) -> Array: ...

    def envelope(self, half_widths: Array, /) -> Array: ...

    def step_variance(self, variances: Array, /) -> Array | None: ...


@dataclass(frozen=True, eq=False)
class BasisPosterior(PosteriorDefaults):
    """The posterior of the curve Σ θ_k e_k, given that of its coefficients."""

    law: CoefficientLaw
    basis: Functions
    description: str = ""
    assumption = "the curve is typical of the prior, or the band can miss"

    @property
    def coefficient_law(self) -> CoefficientLaw:
        return self.law

    @cached_property
    def mean(self) -> Array:
        return self.basis.synthesise(self.law.mean)

    @cached_property
    def variance(self) -> Array:
        independent, shared = self.law.covariance()
        return self.basis.variance(independent) + sum(self.basis.synthesise(d) ** 2 for d in shared)

    @cached_property
    def step_variance(self) -> Array | None:
        return self.basis.step_variance(self.law.variance) if self.law.is_normal else None

    @property
    def dof(self) -> float:
        return self.law.dof

    def sample(self, count: int, rng: np.random.Generator) -> Array:
        return self.basis.synthesise(self.law.sample(count, rng))


class CoefficientPrior(ABC):
    """A prior that serves both the sequence model and curves."""

    @abstractmethod
    def update(self, data: NoisyCoefficients) -> CoefficientLaw:
        """Return the posterior of the coefficients."""

    def condition(self, y: Array, noise: Noise, wavelet: str | None) -> BasisPosterior:
        """Return the posterior of the curve behind the samples `y`."""
        basis = wavelet_basis(y.size, wavelet)
        law = self.update(NoisyCoefficients.of_curve(y, noise, basis))
        return BasisPosterior(law, basis, f"{law.description}, on {basis.wavelet} wavelets")


def sequence_levels(size: int) -> Indices:
    """Return ⌊log2 k⌋ for k = 1, ..., size."""
    return np.asarray(np.frexp(np.arange(1, size + 1))[1] - 1)


def positive_number(name: str, value: object) -> float:
    """Return `value` as a float, or raise if it is not one finite number above zero."""
    number = np.asarray(value)
    if number.ndim or number.dtype.kind not in "iuf" or not 0 < number < np.inf:
        raise ValueError(f"{name} must be a finite number above zero, not {value!r}")
    return float(number)


def finite_vector(name: str, values: object) -> Array:
    """Return a float copy of `values`, or raise if they are not a row of finite real numbers."""
    array = np.asarray(values)
    if array.ndim != 1 or not array.size or array.dtype.kind not in "iuf":
        raise ValueError(f"{name} must be a one-dimensional array of real numbers")
    if not np.isfinite(array).all():
        raise ValueError(f"{name} must be finite, but holds NaN or infinity")
    return array.astype(float)


def whole_number(name: str, value: int) -> int:
    """Return `value` as an int, or raise if it is not a whole number from 1."""
    if not isinstance(value, int | np.integer) or value < 1:
        raise ValueError(f"{name} must be a whole number from 1, not {value!r}")
    return int(value)
