"""The verdict of a signal-strength check."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Unpack

import numpy as np
lazy from matplotlib.axes import Axes

from wavecred.plots.look import Look
from wavecred.sets.shown import PrintedResult
from wavecred.wavelets.arrays import Array, Indices, Mask
lazy from wavecred.plots.sequences import plot_condition


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Condition(PrintedResult):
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
    promises_honest_ball : bool or None
        For the wide window: whether `honest_ball` will cover as n grows, should the sequence go on
        as it ends. None for the other conditions.
    remarks : tuple of str
        What else the verdict must be read with.
    """

    name: str
    symbol: str
    N: Indices
    constants: Array
    blocks: Indices
    required: float
    larger_is_better: bool
    noisy: bool
    promises_honest_ball: bool | None = None
    remarks: tuple[str, ...] = ()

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

    def table(self) -> dict[str, Any]:
        """Return a row for each N: its block, its constant, and whether that is enough."""
        block = {"N": self.N, "first": self.blocks[:, 0], "last": self.blocks[:, 1]}
        return block | {"constant": self.constants, "met": self._met}

    def plot(self, ax: Axes | None = None, **look: Unpack[Look]) -> Axes:
        """Draw each block's constant against N."""
        return plot_condition(self, ax, look)

    def __str__(self) -> str:
        start, end = self.holds_from, self.blocks[-1, 1]
        verdict = "fails on the last block" if start is None else f"holds from N0 = {start}"
        scope = "Estimated from the levels above the noise; no" if self.noisy else "No"
        return (
            f"{self.name}, N from {self.N[0]} to {self.N[-1]}: best {self.symbol} = "
            f"{self.constant:.4g}, set by k = {self.block[0]} to {self.block[1]}. "
            f"With {self.symbol} = {self.required:.4g} it {verdict}. "
            f"{scope} verdict beyond k = {end}."
        ) + "".join(f" {remark}" for remark in self.remarks)

    @property
    def _binding(self) -> int:
        return int(self.constants.argmin() if self.larger_is_better else self.constants.argmax())

    @property
    def _met(self) -> Mask:
        if self.larger_is_better:
            return self.constants >= self.required
        return self.constants <= self.required
