"""The conjugate Gaussian prior, with its smoothness fixed, estimated or mixed over."""

from collections.abc import Callable, Iterator
from dataclasses import KW_ONLY, dataclass
from functools import cached_property

import numpy as np

from wavecred.bayes.posterior import scale_draws
from wavecred.bayes.priors.coefficients import CoefficientPrior, NoisyCoefficients, positive_number
from wavecred.wavelets.arrays import Array

GAMMA_RANGE = (0.01, 10.0)
_MIXTURE_SIZE = 48
_PLAUSIBLE_DROP = 2.7  # in log likelihood: half the square of the normal 99% quantile
_LARGEST_EXPONENT = 700.0  # exp overflows just above it


@dataclass(frozen=True)
class Gaussian(CoefficientPrior):
    """Independent normal coefficients whose variances fall as those of a γ-smooth function.

    On a sequence, θ_k ~ N(0, k^(-1-2γ)). On a curve, θ_lk ~ N(0, τ² 2^(-l(1+2γ))) with a flat
    prior on level 0, and τ maximises the marginal likelihood. The prior is equally smooth
    everywhere, so its band misses jumps and narrow peaks.

    Parameters
    ----------
    gamma : float, optional
        The smoothness, above zero. By default it maximises the marginal likelihood between 0.01
        and 10 (empirical Bayes).
    hierarchical : bool
        Mix over γ in that range, under a standard exponential prior.

    References
    ----------
    Equation (4) of R. Nickl's discussion, Ann. Statist. 2015, doi:10.1214/14-AOS1270.
    """

    gamma: float | None = None
    _: KW_ONLY
    hierarchical: bool = False

    def __post_init__(self) -> None:
        if self.gamma is not None:
            positive_number("gamma", self.gamma)
            if self.hierarchical:
                raise ValueError("a hierarchical prior mixes over gamma: leave gamma out")

    def update(self, data: NoisyCoefficients) -> NormalMixture:
        evidence = _Evidence(data)
        gammas: Array
        weights: Array = np.ones(1)
        if self.gamma is not None:
            gammas, how = np.array([float(self.gamma)]), "given"
        elif self.hierarchical:
            gammas, weights = _quadrature(lambda grid: evidence.at(grid) - grid)
            how = "hierarchical, posterior mean"
        else:
            gammas, how = np.array([_maximise(evidence.at, *GAMMA_RANGE)]), "empirical Bayes"
        log_scales = np.array([evidence.log_scale(gamma) for gamma in gammas])
        description = f"Gaussian, γ = {weights @ gammas:.3g} ({how})"
        return NormalMixture(data, gammas, log_scales, weights, description)


def least_plausible_gamma(data: NoisyCoefficients) -> float:
    """Return the lower end of γ's likelihood interval, which errs about once in a hundred.

    With few coefficients above the noise, the best γ can lie far above the truth.
    """
    evidence = _Evidence(data)
    best = _maximise(evidence.at, *GAMMA_RANGE)
    enough = evidence.at(np.array([best]))[0] - _PLAUSIBLE_DROP
    low, high = GAMMA_RANGE[0], best
    for _ in range(12):
        middle = (low + high) / 2
        low, high = (low, middle) if evidence.at(np.array([middle]))[0] > enough else (middle, high)
    return low


@dataclass(frozen=True, eq=False)
class NormalMixture:
    """The posterior under Gaussian priors with these γ and log τ², mixed with these weights."""

    data: NoisyCoefficients
    gammas: Array
    log_scales: Array
    weights: Array
    description: str

    @property
    def gamma(self) -> float:
        return float(self.weights @ self.gammas)

    @property
    def is_normal(self) -> bool:
        return self.gammas.size == 1

    @property
    def dof(self) -> float:
        return self.data.dof

    @cached_property
    def mean(self) -> Array:
        return np.asarray(sum(w * self._moments(i)[0] for i, w in enumerate(self.weights)))

    @cached_property
    def variance(self) -> Array:
        independent, shared = self.covariance()
        return independent + sum(d**2 for d in shared)

    def covariance(self) -> tuple[Array, Iterator[Array]]:
        parts = list(enumerate(self.weights))
        within = np.asarray(sum(w * self._moments(i)[1] for i, w in parts))
        return within, (np.sqrt(w) * (self._moments(i)[0] - self.mean) for i, w in parts)

    def sample(self, count: int, rng: np.random.Generator) -> Array:
        draws = rng.standard_normal((count, self.mean.size))
        draws *= scale_draws(self.dof, count, rng)
        if self.is_normal:
            return self.mean + np.sqrt(self.variance) * draws
        chosen = rng.choice(self.weights.size, count, p=self.weights)
        for component in np.unique(chosen).tolist():
            mean, variance = self._moments(component)
            draws[chosen == component] = mean + np.sqrt(variance) * draws[chosen == component]
        return draws

    def _moments(self, component: int) -> tuple[Array, Array]:
        exponent = (1 + 2 * self.gammas[component]) * self.data.log_rank
        exponent -= self.log_scales[component]
        return self.data.posterior_moments(np.exp(np.minimum(exponent, _LARGEST_EXPONENT)))


class _Evidence:
    """The log marginal likelihood of γ, up to a constant, with τ at its best on a curve."""

    def __init__(self, data: NoisyCoefficients) -> None:
        used = ~data.flat & (data.precision > 0)
        self.from_curve = data.from_curve
        self.log_rank, self.log_precision = data.log_rank[used], np.log(data.precision[used])
        self.energy, self.count = data.z[used] ** 2, np.ones(used.sum())
        if data.from_curve:
            # Coefficients of one level with the same noise, to 2%, count as one term.
            noise_bin = np.rint(50 * (self.log_precision - self.log_precision.min())).astype(int)
            key = noise_bin * (data.levels.max() + 1) + data.levels[used]
            group = np.unique(key, return_inverse=True)[1]
            self.count = np.bincount(group).astype(float)
            self.energy = np.bincount(group, self.energy).astype(float)
            self.log_rank = np.bincount(group, self.log_rank) / self.count
            self.log_precision = np.bincount(group, self.log_precision) / self.count

    def at(self, gammas: Array) -> Array:
        return np.array([self._value(self._log_ratio(g) + self.log_scale(g)) for g in gammas])

    def log_scale(self, gamma: float) -> float:
        """Return log τ²."""
        if not self.from_curve:
            return 0.0
        log_ratio = self._log_ratio(gamma)
        # Level 1 keeps a prior as wide as its noise, or pure noise would give a straight line.
        lowest = -float(log_ratio.max())
        highest = float(np.max(np.log1p(self.energy / self.count) - log_ratio))
        return _maximise(lambda grid: self._value(log_ratio + grid[:, None]), lowest, highest)

    def _log_ratio(self, gamma: float) -> Array:
        """The logarithm of prior variance over noise variance, at τ = 1."""
        return np.asarray(self.log_precision - (1 + 2 * gamma) * self.log_rank)

    def _value(self, log_ratio: Array) -> Array:
        ratio = np.exp(np.minimum(log_ratio, _LARGEST_EXPONENT))
        return np.asarray(-0.5 * (np.log1p(ratio) @ self.count + (1 / (1 + ratio)) @ self.energy))


def _maximise(function: Callable[[Array], Array], low: float, high: float) -> float:
    """Zoom in on the best point of a grid. The first is dense, as there may be several peaks."""
    for size in (41, 11, 11, 11, 11, 11):
        grid = np.linspace(low, high, size)
        best = int(np.argmax(function(grid)))
        low, high = grid[max(best - 1, 0)], grid[min(best + 1, size - 1)]
    return float(grid[best])


def _quadrature(log_density: Callable[[Array], Array]) -> tuple[Array, Array]:
    """Return nodes and weights for a density of γ, zooming in until they resolve it."""
    low, high = GAMMA_RANGE
    while True:
        edges = np.linspace(low, high, _MIXTURE_SIZE + 1)
        nodes = (edges[:-1] + edges[1:]) / 2
        values = log_density(nodes)
        weights = np.exp(values - values.max())
        first, last = np.flatnonzero(weights > 1e-6)[[0, -1]]
        if last - first >= _MIXTURE_SIZE // 2 or high - low < 1e-6:
            kept = slice(first, last + 1)
            return nodes[kept], weights[kept] / weights[kept].sum()
        low, high = edges[max(first - 1, 0)], edges[min(last + 2, _MIXTURE_SIZE)]
