"""A posterior that is a sum of independent parts."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wavecred.bayes.derived import lagged_covariance
from wavecred.bayes.inference import Inference
from wavecred.bayes.posterior import Posterior, PosteriorDefaults, scale_draws
from wavecred.wavelets.arrays import Array, Indices

_FURTHEST_LAG = 8
_FAR_APART = 1 / 16  # of a term's points: from there its errors are taken as independent


@dataclass(frozen=True, eq=False)
class Term:
    """A posterior's values at `places`; `weight` scales its mean, and `spread` its deviations."""

    posterior: Posterior
    places: Indices
    weight: Array
    spread: Array

    @staticmethod
    def of(
        inference: Inference, where: Array, weight: Array | float, spread: Array | float
    ) -> Term:
        """Return the term at `where`, which may have any order and ties."""
        distinct, back = np.unique(where, return_inverse=True)
        posterior, shown = inference.at(distinct)
        places = np.arange(posterior.mean.size)[shown][back]
        ones = np.ones(where.size)
        return Term(posterior.first_reading, places, weight * ones, spread * ones)

    def covariance(self, lag: int) -> tuple[Array, bool]:
        """Return the covariance at this lag, with 0 where it is unknown, and whether none is."""
        size = self.places.size - lag
        first, second = self.places[:size], self.places[lag:]
        factor = self.spread[:size] * self.spread[lag:]
        apart = np.where(factor == 0, -1, np.abs(second - first))
        result, known = np.zeros(size), apart < 0
        for steps in np.unique(apart[~known & (apart <= max(lag, _FURTHEST_LAG))]):
            if (covariance := lagged_covariance(self.posterior, int(steps))) is not None:
                pairs = apart == steps
                earlier = np.minimum(first, second)
                result[pairs] = covariance[earlier[pairs]]
                known |= pairs
        known |= apart > _FAR_APART * self.posterior.mean.size
        return factor * result, bool(known.all())


@dataclass(frozen=True, eq=False)
class Combined(PosteriorDefaults):
    """The sum of the `terms`, of `offset`, and of each row of `modes` times a standard normal.

    `information` is the share of the terms' degrees of freedom that is real.
    """

    terms: tuple[Term, ...]
    modes: Array
    description: str
    assumption: str
    offset: Array | float = 0.0
    information: float = 1.0

    @cached_property
    def mean(self) -> Array:
        parts = [term.weight * term.posterior.mean[term.places] for term in self.terms]
        return np.asarray(sum(parts) + self.offset)

    @cached_property
    def variance(self) -> Array:
        return self._covariance(0)[0]

    @cached_property
    def step_variance(self) -> Array:
        # A covariance that is unknown counts as 0, which can only widen a band.
        steps = self.variance[1:] + self.variance[:-1] - 2 * self._covariance(1)[0]
        return np.maximum(steps, 0)

    @cached_property
    def dof(self) -> float:
        return 2 + (self._pooled_dof - 2) * self.information

    @cached_property
    def _pooled_dof(self) -> float:
        """Welch and Satterthwaite's, at the point where they are fewest."""
        dofs = np.array([term.posterior.dof for term in self.terms])
        parts = np.array([term.covariance(0)[0] for term in self.terms])
        inverse = float(np.max((1 / dofs) @ (parts / parts.sum(axis=0)) ** 2))
        return 1 / inverse if inverse else np.inf

    def covariance(self, lag: int) -> Array | None:
        covariance, known = self._covariance(lag)
        return covariance if known else None

    def sample(self, count: int, rng: np.random.Generator) -> Array:
        normals = rng.standard_normal((count, len(self.modes))) * scale_draws(self.dof, count, rng)
        draws = self.mean + normals @ self.modes
        factor = np.sqrt((1 - 2 / self._pooled_dof) / (1 - 2 / self.dof))
        for term in self.terms:
            deviations = term.posterior.sample(count, rng) - term.posterior.mean
            draws += factor * term.spread * deviations[:, term.places]
        return np.asarray(draws)

    def _covariance(self, lag: int) -> tuple[Array, bool]:
        size = self.modes.shape[1] - lag
        parts, known = zip(*(term.covariance(lag) for term in self.terms), strict=True)
        shared = np.einsum("ij,ij->j", self.modes[:, :size], self.modes[:, lag:])
        # The terms' variances leave out the doubt about their scales, each by its own factor.
        own = [(1 - 2 / self._pooled_dof) / (1 - 2 / term.posterior.dof) for term in self.terms]
        return shared + np.dot(own, parts), all(known)
