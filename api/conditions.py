"""Signal-strength conditions, under which adaptive confidence sets exist, and truths to try.

Each check takes a known sequence, or with ``n=`` noisy data Y_k = θ_k + g_k/√n. Data are judged
only up to the last level that stands above the noise.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from wavecred.bands.sets import signal_strength as strength
from wavecred.bands.sets.blocks import energy_of, fixed_ratio_blocks, judged_range
from wavecred.bands.sets.truths import power_law, with_gaps
from wavecred.bayes.priors.coefficients import positive_number
from wavecred.results.base import Result
from wavecred.wavelets.arrays import Array, Indices, Mask

if TYPE_CHECKING:
    from matplotlib.axes import Axes

__all__ = ["Condition", "polished_tail", "power_law", "self_similarity", "wide_window", "with_gaps"]


@dataclass(frozen=True, eq=False, kw_only=True)
class Condition(Result):
    """How well a finite sequence meets a condition, block by block.

    Attributes
    ----------
    name, symbol : str
        The condition, and its constant.
    N, constants : (m,) array
        Each N judged, and the best constant that its block allows.
    blocks : (m, 2) int array
        The first and last k of each block.
    required : float
        The constant that `holds` and `holds_from` ask for.
    larger_is_better : bool
    noisy : bool
        Whether the constants are estimates from noisy data.
    """

    name: str
    symbol: str
    N: Indices = field(repr=False)
    constants: Array = field(repr=False)
    blocks: Indices = field(repr=False)
    required: float
    larger_is_better: bool
    noisy: bool

    @property
    def constant(self) -> float:
        """The best constant with which the condition holds on every block judged."""
        return float(self.constants[self._binding])

    @property
    def block(self) -> tuple[int, int]:
        """The first and last k of the block that binds."""
        first, last = self.blocks[self._binding]
        return int(first), int(last)

    @property
    def holds(self) -> bool:
        """Whether every block judged meets the required constant."""
        return bool(self._met.all())

    @property
    def holds_from(self) -> int | None:
        """The least N0 from which every block judged meets it; None if the last one does not."""
        onward = np.logical_and.accumulate(self._met[::-1])[::-1]
        return int(self.N[onward][0]) if onward.any() else None

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw each block's constant against N."""
        from wavecred.plots.sequences import plot_condition

        return plot_condition(self, ax)

    def __str__(self) -> str:
        start, end = self.holds_from, self.blocks[-1, 1]
        verdict = "fails on the last block" if start is None else f"holds from N0 = {start}"
        scope = "Estimated from the levels above the noise; no" if self.noisy else "No"
        return (
            f"{self.name}, N from {self.N[0]} to {self.N[-1]}: best {self.symbol} = "
            f"{self.constant:.4g}, set by k = {self.block[0]} to {self.block[1]}. "
            f"With {self.symbol} = {self.required:g} it {verdict}. "
            f"{scope} verdict beyond k = {end}."
        )

    @property
    def _binding(self) -> int:
        return int(self.constants.argmin() if self.larger_is_better else self.constants.argmax())

    @property
    def _met(self) -> Mask:
        if self.larger_is_better:
            return self.constants >= self.required
        return self.constants <= self.required


def self_similarity(
    theta: ArrayLike,
    beta: float,
    *,
    epsilon: float = 0.01,
    rho: float = 3.0,
    start: int = 1,
    n: float | None = None,
) -> Condition:
    """Check Σ_{N≤k≤ρN} θ_k² ≥ ε ‖θ‖² N^(-2β) for N ≥ `start`, in the Sobolev norm of S^β.

    That norm adds up every block, so the best ε falls as the sequence grows longer.
    """
    energy = energy_of(theta, n)
    N, last = fixed_ratio_blocks(energy, rho, start, n)
    block = strength.block_energy(energy, N, last)
    return Condition(
        name="Self-similarity",
        symbol="ε",
        N=N,
        constants=strength.relative_to_sobolev(block, energy, positive_number("beta", beta), N),
        blocks=np.column_stack([N, last]),
        required=positive_number("epsilon", epsilon),
        larger_is_better=True,
        noisy=n is not None,
    )


def polished_tail(
    theta: ArrayLike, *, L0: float = 10.0, rho: float = 3.0, start: int = 1, n: float | None = None
) -> Condition:
    """Check Σ_{N≤k≤ρN} θ_k² ≥ Σ_{k≥N} θ_k² / L0 for N ≥ `start`."""
    energy = energy_of(theta, n)
    N, last = fixed_ratio_blocks(energy, rho, start, n)
    tail = strength.block_energy(energy, N, np.full(N.size, energy.size))
    return Condition(
        name="Polished tail",
        symbol="L0",
        N=N,
        constants=strength.relative_to_block(tail, strength.block_energy(energy, N, last)),
        blocks=np.column_stack([N, last]),
        required=positive_number("L0", L0),
        larger_is_better=False,
        noisy=n is not None,
    )


def wide_window(
    theta: ArrayLike,
    beta: float,
    *,
    epsilon: float | None = None,
    c: float | None = None,
    start: int = 1,
    n: float | None = None,
) -> Condition:
    """Check Σ_{N^(1-ε)≤k≤N} θ_k² ≥ c ‖θ‖² N^(-2β) for N ≥ `start`, in the Sobolev norm of S^β.

    By default ε = β/(2β + ½), below which honest adaptive balls exist, and c = 16 * 2^(2β+1).
    The class is asymptotic, so look at ``holds_from`` rather than ``holds``.
    """
    beta = positive_number("beta", beta)
    epsilon = beta / (2 * beta + 0.5) if epsilon is None else positive_number("epsilon", epsilon)
    if epsilon > 1:
        raise ValueError(f"epsilon must be at most 1, not {epsilon:g}")
    energy = energy_of(theta, n)
    N = judged_range(start, energy.size, n)
    first = np.ceil(N ** (1 - epsilon) - 1e-9).astype(int)
    block = strength.block_energy(energy, first, N)
    return Condition(
        name="Wide window",
        symbol="c",
        N=N,
        constants=strength.relative_to_sobolev(block, energy, beta, N),
        blocks=np.column_stack([first, N]),
        required=16 * 2 ** (2 * beta + 1) if c is None else positive_number("c", c),
        larger_is_better=True,
        noisy=n is not None,
    )
