"""Posterior draws as the sets use them: how many, how far from a centre, and which are kept."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from wavecred.bands.sets.metrics import Metric
from wavecred.bands.sets.regions import Region
from wavecred.bayes.posterior import CoefficientLaw, Posterior, batch_sizes
from wavecred.bayes.priors.coefficients import Functions
from wavecred.wavelets.arrays import Array
from wavecred.wavelets.basis import Basis

USUAL_DRAWS = 2000
_MOST_DRAWS = 1_000_000
_MOST_VALUES = 1_000_000_000
_EXAMPLES = 20


class Batch(Protocol):
    """Some draws."""

    @property
    def count(self) -> int: ...

    def distances(self, metric: Metric) -> Array: ...

    def deviations(self) -> Array:
        """Return their curves, less the posterior mean's."""


class Source(Protocol):
    @property
    def parents(self) -> int | None:
        """How many independent draws all are made of; None if each is independent."""

    def batches(self, count: int, rng: np.random.Generator) -> Iterator[Batch]:
        """Yield `count` draws in bounded memory."""


@dataclass(frozen=True, eq=False)
class _Coefficients:
    theta: Array
    mean: Array
    functions: Functions
    known_deviations: Array | None = None

    @property
    def count(self) -> int:
        return len(self.theta)

    def distances(self, metric: Metric) -> Array:
        return metric.distance(self.theta)

    def deviations(self) -> Array:
        if self.known_deviations is not None:
            return self.known_deviations
        return self.functions.synthesise(self.theta - self.mean)


@dataclass(frozen=True, eq=False)
class CoefficientDraws:
    """Independent draws from a law of the coefficients, whose curves have `points` values."""

    law: CoefficientLaw
    functions: Functions
    points: int
    parents = None

    def batches(self, count: int, rng: np.random.Generator) -> Iterator[Batch]:
        for size in batch_sizes(count, max(self.law.mean.size, self.points)):
            yield _Coefficients(self.law.sample(size, rng), self.law.mean, self.functions)


@dataclass(frozen=True, eq=False)
class CurveDraws:
    """Independent draws of a curve, projected on a basis."""

    posterior: Posterior
    basis: Basis
    parents = None

    def batches(self, count: int, rng: np.random.Generator) -> Iterator[Batch]:
        mean = self.basis.analyse(self.posterior.mean)
        for size in batch_sizes(count, mean.size):
            curves = self.posterior.sample(size, rng)
            theta = self.basis.analyse(curves)
            yield _Coefficients(theta, mean, self.basis, curves - self.posterior.mean)


def draw_count(size: int, level: float, draws: int | None) -> int:
    """Return how many draws of `size` values a radius is taken from."""
    most = min(_MOST_DRAWS, max(_MOST_VALUES // size, USUAL_DRAWS))
    if draws is None:
        if 10 / (1 - level) > most + 1:
            raise ValueError(f"a level of {level} is too close to 1 to be taken from draws")
        return max(min(USUAL_DRAWS, 20_000_000 // size), round(10 / (1 - level)))
    if not isinstance(draws, int | np.integer) or (draws + 1) * (1 - level) < 1 or draws > most:
        raise ValueError(
            f"draws must be a whole number, at least {1 / (1 - level):.0f} at this level and at "
            f"most {most:,} at this length, not {draws!r}"
        )
    return int(draws)


def sampled_radii(metrics: Sequence[Metric], batches: Iterable[Batch], level: float) -> list[float]:
    """Return the order statistics of the draws' distances that hold `level` on average."""
    distances = np.hstack([[batch.distances(m) for m in metrics] for batch in batches])
    count = distances.shape[1]
    rank = min(int(np.ceil(level * (count + 1))), count)
    return [float(radius) for radius in np.sort(distances)[:, rank - 1]]


def tally(
    batches: Iterable[Batch],
    regions: Sequence[Region],
    mean: Array,
    band: tuple[Array, Array] | None = None,
) -> dict[str, Any]:
    """Sort draws into the regions, and then the band, and find the extent of what each keeps."""
    lower, upper = np.full((2, len(regions) + (band is not None), mean.size), np.nan)
    memberships, examples = [], list[Array]()
    for batch in batches:
        curves = batch.deviations()
        inside = [
            r.combined([batch.distances(m) for m in r.metrics]) <= r.radii[0] for r in regions
        ]
        if band is not None:
            low, high = ((limit - mean).astype(curves.dtype) for limit in band)
            inside.append(np.asarray(((low <= curves) & (curves <= high)).all(axis=1)))
        # Most draws lie in every set, and are scanned once for all of them.
        in_all = np.all(inside, axis=0)
        groups = [(slice(i, i + 1), rows & ~in_all) for i, rows in enumerate(inside)]
        for sets, rows in [(slice(None), in_all), *groups]:
            if rows.any():
                kept = curves[rows]
                np.fmin(lower[sets], kept.min(axis=0), out=lower[sets])
                np.fmax(upper[sets], kept.max(axis=0), out=upper[sets])
        memberships.append(inside)
        examples.extend(mean + curves[: _EXAMPLES - len(examples)])
    member = np.hstack(memberships)
    return {
        "draws": member.shape[1],
        "overlap": member.astype(float) @ member.T / member.shape[1],
        "mass_in_all": float(member.all(axis=0).mean()),
        "cloud_lower": mean + lower,
        "cloud_upper": mean + upper,
        "examples": np.array(examples),
        "examples_kept": member[:, : len(examples)],
    }
