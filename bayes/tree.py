"""Exact inference on a Markov tree of hidden scales.

Given its hidden whole number s, a coefficient is N(0, 4^s) in units of its noise, so its posterior
is conjugate. A child's s is its parent's plus a random step, whose law depends on a hidden
regime: where the curve is smooth s falls fast, and where it is rough s falls slowly, on into
detail that the data cannot show. That keeps the band open at jumps and peaks.
"""

from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np

from wavecred.wavelets.arrays import Array
from wavecred.wavelets.frame import hand_down, sibling_products

_LOWEST = -4  # this state stands for an exact zero
_SURPRISE = 1.7e-5  # the chance of a child at the noise level under any parent whatever
EVIDENCE_WEIGHT = 1.12  # averaging over shifts blurs each tree's verdict; this restores it
_LOG_FLOOR = -50.0  # keeps products of likelihoods and messages within float32


@dataclass(frozen=True)
class Regime:
    """A two-sided exponential law for a child's step, and the chance that the regime goes on."""

    mode: float
    down: float
    up: float
    persistence: float


Regimes = tuple[Regime, Regime]  # smooth, then rough
REGIMES = (Regime(-3.3, 0.8, 0.05, 0.999), Regime(-0.27, 0.38, 0.3, 0.475))
HAAR_REGIMES = (Regime(-8.7, 0.8, 0.05, 1.0), Regime(0.02, 0.38, 0.3, 0.3))


@dataclass(frozen=True, eq=False)
class Shrinkage:
    """Posterior summaries for one level, each of shape (shifts, k).

    Given its prior variance v, a coefficient loses the share 1 / (1 + v) of its observed value.
    """

    dropped: Array  # the mean of that share; unlike 1 minus it, it is precise for huge values
    variance: Array  # and its variance
    borderline: Array  # the chance of being rough, and once or twice the noise in size


class Tree:
    """The upward pass over standardised details, given from fine to coarse.

    Parameters
    ----------
    details : list of (shifts, k) arrays
        Coefficients divided by their noise's sd.
    inside : list of int
        How many of each level's columns lie over the data, and so count as evidence.
    gains : array
        Each level's noise variance, up to a common factor.
    """

    def __init__(
        self, details: list[Array], inside: list[int], gains: Array, regimes: Regimes
    ) -> None:
        self._shapes = [level.shape for level in details]
        squares = [np.square(level, dtype=np.float32) for level in details]
        # Each level keeps only the states that its largest coefficient can need.
        states = [int(np.log2(max(level.max(), 4)) / 2 + 2 - _LOWEST) for level in squares]
        rises = np.round(np.diff(np.log2(gains[: len(details)])) / 2, 2)
        self._steps = [
            _transitions(regimes, parents, children, rise)
            for parents, children, rise in zip(states[1:], states, rises, strict=False)
        ]
        self._beliefs: list[Array] = []
        self._messages: list[Array] = []
        self.log_evidence = 0.0
        for level, (square, count) in enumerate(zip(squares, states, strict=True)):
            variances = _state_variances(count)
            log_marginal = self._absorb(level, square.ravel(), variances).reshape(square.shape)
            per_basis = log_marginal[:, : inside[level]].sum(dtype=float) / len(square)
            self.log_evidence += (
                per_basis - EVIDENCE_WEIGHT * inside[level] * np.log(gains[level]) / 2
            )

    def shrinkage(self) -> list[Shrinkage]:
        """Run the downward pass. It uses up the upward one, so call it once."""
        levels = []
        posterior = self._beliefs.pop()
        for level in reversed(range(len(self._shapes))):
            shape = self._shapes[level]
            if level < len(self._steps):
                parents = posterior.reshape(-1, *self._shapes[level + 1])
                from_above = hand_down(parents, shape[0]).reshape(len(parents), -1)
                from_above /= self._messages.pop()
                posterior = self._steps[level].T @ from_above
                posterior *= self._beliefs.pop()
            moments = _state_functions(len(posterior) // 2) @ posterior
            dropped, dropped_squared, borderline = moments.reshape(3, *shape)
            levels.append(Shrinkage(dropped, np.abs(dropped_squared - dropped**2), borderline))
        return levels[::-1]

    def _absorb(self, level: int, squares: Array, variances: Array) -> Array:
        """Weigh a level's states by its data and children; return log marginal likelihoods."""
        features = np.ones((3, squares.size), dtype=np.float32)
        features[0] = squares
        features[2] = -EVIDENCE_WEIGHT / 2 * np.log1p(squares)  # near the largest log-likelihood
        weights = np.full((variances.size, 3), -1, dtype=np.float32)
        weights[:, 0] = -EVIDENCE_WEIGHT / 2 / (1 + variances)
        weights[:, 1] = -EVIDENCE_WEIGHT / 2 * np.log1p(variances)
        likelihood = weights @ features
        np.exp(np.maximum(likelihood, _LOG_FLOOR, out=likelihood), out=likelihood)
        if level:
            children = self._messages[-1].reshape(-1, *self._shapes[level - 1])
            belief = sibling_products(children, self._shapes[level][0]).reshape(-1, squares.size)
            belief.reshape(2, -1, squares.size)[:] *= likelihood
        else:
            belief = np.concatenate([likelihood, likelihood])
        total = np.ones(len(belief), dtype=np.float32) @ belief
        belief *= 1 / total
        self._beliefs.append(belief)
        if level < len(self._steps):
            self._messages.append(self._steps[level] @ belief)
        return np.asarray(np.log(total) + features[2])


def _state_variances(count: int) -> Array:
    variances = 4.0 ** np.arange(_LOWEST, _LOWEST + count)
    variances[0] = 0
    return variances


@cache
def _state_functions(count: int) -> Array:
    dropped = np.tile(1 / (1 + _state_variances(count)), 2)
    borderline = np.isin(np.arange(2 * count) - count + _LOWEST, (0, 1))
    return np.array([dropped, dropped**2, borderline], dtype=np.float32)


@lru_cache(maxsize=1024)
def _transitions(regimes: Regimes, parents: int, children: int, rise: float) -> Array:
    """Return P(child | parent) over (regime, state), if the noise is 2^rise times the child's."""
    below = 14
    targets = np.arange(-below, max(parents, children) + 8)
    # States past either end fold into the last one. One above the top fits the data half as well.
    fold = np.eye(children)[np.clip(targets, 0, children - 1)]
    fold *= 2.0 ** -np.maximum(targets - children + 1, 0)[:, None]
    scales = np.arange(children) + _LOWEST
    surprise = _SURPRISE * (scales >= 0) * 2 ** (-np.maximum(scales, 0) / 2) + 1e-9
    laws = []
    for regime in regimes:
        step = targets - np.arange(parents)[:, None] - regime.mode - rise
        law = np.exp(np.minimum(-step / regime.up, step / regime.down))
        laws.append(law / law.sum(axis=1, keepdims=True) @ fold)
    smooth, rough = (regime.persistence for regime in regimes)
    blocks = [[smooth * laws[0], (1 - smooth) * laws[1]], [(1 - rough) * laws[0], rough * laws[1]]]
    return np.asarray(np.block(blocks) + np.tile(surprise, 2), dtype=np.float32)
