"""Honest adaptive ℓ2 confidence balls, which bound the loss on an independent copy of Y."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import brentq
from scipy.special import chdtri, chndtr

from wavecred.bands.sets.signal_strength import tail_sums
from wavecred.bayes.posterior import scale_nodes
from wavecred.wavelets.arrays import Array, Indices


@dataclass(frozen=True, eq=False)
class Copies:
    """Two independent copies of noisy coefficients: one for the centre, and one to judge it.

    On a curve, `levels` are given, and `dof` stand behind the noise's scale.
    """

    first: Array
    second: Array
    variance: Array
    dof: float = np.inf
    levels: Indices | None = None

    def centre(self, tested: int) -> tuple[Array, int]:
        """Return the first copy up to Lepski's cut-off, and that cut-off.

        On a curve the cut-off ends a level, and later coefficients are kept if they stand out.
        """
        z = self.first[:tested] / np.sqrt(self.variance[:tested])
        kept = np.zeros(self.first.size, dtype=bool)
        if self.levels is None:
            cutoff = lepski_cutoff(z, 1.0)
        else:
            kept[:tested] = z**2 > 2 * np.log(self.first.size)
            level = self.levels[lepski_cutoff(np.where(kept[:tested], 1, z), 1.0) - 1]
            cutoff = min(int(np.sum(self.levels <= level)), tested)
        kept[:cutoff] = True
        return np.where(kept, self.first, 0), cutoff

    def radius(self, centre: Array, tested: int, level: float, tail: float) -> float:
        """Return the bound on the loss, with `tail` for the coordinates that are not tested."""
        loss = loss_bound((self.second - centre)[:tested], self.variance[:tested], level, self.dof)
        # By chance the bound can be zero, but the centre always carries its own noise.
        own = float(self.variance[centre != 0].sum())
        if np.isfinite(self.dof):
            # Noise beyond its estimate is in both copies alike, so their difference hides it.
            tail += own * max(self.dof / chdtri(self.dof, level) - 1, 0) / 2
        return float(np.sqrt(max(loss, own) + tail))


def split(
    y: Array, extra: Array, variance: Array, dof: float = np.inf, levels: Indices | None = None
) -> Copies:
    """Return Y ± `extra`, which are independent if `extra` is a fresh draw of Y's own noise."""
    return Copies(y + extra, y - extra, 2 * variance, dof, levels)


def lepski_cutoff(y: Array, variance: float) -> int:
    """Return the least j whose estimate is within the noise of every longer one.

    That is, Σ_{j<k≤l} Y_k² ≤ (1.5 l + 4) * variance for all l > j.
    """
    beyond = tail_sums(y**2 / variance)
    allowed = beyond + 1.5 * np.arange(y.size + 1) + 4
    return max(int(np.argmax(beyond <= np.minimum.accumulate(allowed[::-1])[::-1])), 1)


def loss_bound(residual: Array, variance: Array, level: float, dof: float = np.inf) -> float:
    """Return an upper confidence bound for ‖E residual‖², by inverting the non-central χ².

    It is exact for equal, known variances. Unequal ones give a shifted χ² with the sum's mean, and
    with its variance when the loss lies where the noise is largest.
    """
    unit = variance.max()
    relative, statistic = variance / unit, residual @ residual / unit
    count = relative @ relative
    scales, chances = scale_nodes(dof, 1 / np.sqrt(2 * count))
    factors = (1 + scales**2) / 2  # the noise that split the data is known, whatever their own
    excesses = np.maximum(statistic / factors - (relative.sum() - count), 0)

    def surplus(loss: float) -> float:
        return float(chances @ chndtr(excesses, count, loss / factors) - (1 - level))

    if surplus(0) <= 0:
        return 0.0
    return float(unit * brentq(surplus, 0, (np.sqrt(statistic) + 10 * scales.max()) ** 2))


def window_test(copies: Copies, beta: float, bound: float) -> tuple[int, float]:
    """Return how many coordinates to test, and the most that S^beta(bound) holds beyond them."""
    log_signal = np.log(2 / np.median(copies.variance)) + 2 * np.log(bound)
    fewest = 1 if copies.levels is None else np.sum(copies.levels == 0)
    tested = int(np.clip(np.ceil(np.exp(log_signal / (2 * beta + 0.5))), fewest, copies.first.size))
    ended = copies.levels is not None and tested == copies.first.size
    return tested, 0.0 if ended else bound**2 * (tested + 1.0) ** (-2 * beta)


def wide_window_test(copies: Copies) -> tuple[int, float]:
    """Return the same for the wide-window class, in the limit."""
    tested = min(max(copies.centre(copies.first.size)[1], 8) ** 2, copies.first.size)
    # On that class, the tail is of smaller order than the loss that the test can resolve.
    return tested, float(np.linalg.norm(copies.variance[:tested]))
