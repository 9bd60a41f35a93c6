"""What a prior and a posterior on a curve must offer."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from scipy.special import gammainccinv, ndtr

from wavecred.bayes.noise.model import Noise
from wavecred.wavelets.arrays import Array, Indices

_VALUES_PER_BATCH = 1 << 19


class CoefficientLaw(Protocol):
    """A posterior on K coefficients. Its moments hold the noise's scale at its estimate."""

    @property
    def mean(self) -> Array:
        """Shape (K,)."""

    @property
    def variance(self) -> Array:
        """Shape (K,)."""

    @property
    def dof(self) -> float:
        """As in `Posterior`."""

    @property
    def description(self) -> str:
        """The prior and what was estimated for it, in one line."""

    @property
    def is_normal(self) -> bool:
        """Whether the coefficients are independent normals, given the noise's scale."""

    def covariance(self) -> tuple[Array, Iterator[Array]]:
        """Return v and vectors d such that the covariance is diag(v) + Σ d dᵀ."""

    def sample(self, count: int, rng: np.random.Generator) -> Array:
        """Draw coefficients, shape (count, K)."""


@dataclass(frozen=True, eq=False)
class SecondReadings:
    """The outliers' places, their observed values and those values' sds, should they be real."""

    points: Indices
    values: Array
    sd: Array


class Posterior(Protocol):
    """A law for a curve's values at n ordered points, in the data's units."""

    @property
    def mean(self) -> Array:
        """Shape (n,)."""

    @property
    def variance(self) -> Array:
        """Shape (n,), with the noise's scale held at its estimate."""

    @property
    def step_variance(self) -> Array | None:
        """Var(f[i + 1] - f[i]), shape (n - 1,), if the law is Gaussian; otherwise None.

        With it a band's critical value is computed; without it, it is taken from draws.
        """

    @property
    def dof(self) -> float:
        """Draws deviate from the mean by a common factor sqrt(dof / χ²_dof); may be infinite."""

    @property
    def second_readings(self) -> SecondReadings:
        """Where half the draws take an outlier as real. The moments above leave that out."""

    @property
    def first_reading(self) -> Posterior:
        """The law in which every outlier is a glitch."""

    @property
    def coefficient_law(self) -> CoefficientLaw | None:
        """The law of the coefficients in one orthonormal basis, if it is known."""

    def covariance(self, lag: int) -> Array | None:
        """Return Cov(f[i], f[i + lag]) as `variance` has it, shape (n - lag,), if it is known."""

    def largest_error(self, level: float) -> float | None:
        """Return the `level` quantile of max |f - mean| / sqrt(variance), where a scan cannot."""

    def sample(self, count: int, rng: np.random.Generator) -> Array:
        """Draw curves, shape (count, n)."""


class PosteriorDefaults:
    """A base for a `Posterior` with no outliers and no known law of its coefficients."""

    @property
    def second_readings(self) -> SecondReadings:
        return SecondReadings(np.zeros(0, dtype=int), np.zeros(0), np.zeros(0))

    @property
    def first_reading(self) -> Any:
        return self

    @property
    def coefficient_law(self) -> CoefficientLaw | None:
        return None

    def covariance(self, lag: int) -> Array | None:
        return None

    def largest_error(self, level: float) -> float | None:
        return None


class FittedPosterior(Posterior, Protocol):
    """A posterior as a prior returns it."""

    @property
    def description(self) -> str:
        """The prior and what was estimated for it, in one line."""

    @property
    def assumption(self) -> str:
        """What the band assumes of the curve, in one clause."""


class Prior(Protocol):
    def condition(self, y: Array, noise: Noise, wavelet: str | None) -> FittedPosterior:
        """Return the posterior of the curve behind the finite, ordered samples `y`."""


def scale_draws(dof: float, count: int, rng: np.random.Generator) -> Array:
    """Draw the ratio of the true noise scale to its estimate, shape (count, 1)."""
    if np.isinf(dof):
        return np.ones((count, 1))
    return np.sqrt(dof / rng.chisquare(dof, (count, 1)))


def scale_nodes(dof: float, relative_spread: float) -> tuple[Array, Array]:
    """Return quadrature nodes and weights for that ratio, fine enough for a law of that spread."""
    if np.isinf(dof):
        return np.ones(1), np.ones(1)
    spacing = np.clip(1.2 * relative_spread * np.sqrt(2 * dof), 0.05, 0.75)
    score = np.linspace(-6, 6, int(12 / spacing) + 1)
    weights = np.exp(-(score**2) / 2)
    return np.sqrt(dof / (2 * gammainccinv(dof / 2, ndtr(score)))), weights / weights.sum()


def batch_sizes(count: int, points: int) -> Iterator[int]:
    """Split `count` draws of `points` values each into batches of bounded memory."""
    size = max(1, _VALUES_PER_BATCH // points)
    for start in range(0, count, size):
        yield min(size, count - start)


def stream(posterior: Posterior, count: int, rng: np.random.Generator) -> Iterator[Array]:
    """Yield `count` draws in batches of bounded memory."""
    for size in batch_sizes(count, posterior.mean.size):
        yield posterior.sample(size, rng)
