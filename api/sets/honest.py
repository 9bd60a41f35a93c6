"""Frequentist ℓ2 confidence balls whose radius adapts to the smoothness."""

from __future__ import annotations

import zlib
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from wavecred.bands.critical.values import check_level
from wavecred.bands.sets.honest import split, wide_window_ball, window_ball
from wavecred.bayes.priors.coefficients import finite_vector, positive_number
from wavecred.results.base import Result
from wavecred.wavelets.arrays import Array, Seed

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, eq=False, kw_only=True)
class HonestBall(Result):
    """The result of `honest_ball`.

    Attributes
    ----------
    centre : (K,) array
        Zero beyond `cutoff`.
    radius, level : float
    cutoff : int
        Where Lepski's method cut the sequence off.
    tested : int
        How many coordinates the loss was bounded on. The rest have an allowance.
    guarantee : str
    """

    centre: Array = field(repr=False)
    radius: float
    level: float
    cutoff: int
    tested: int
    guarantee: str

    def distance(self, theta: ArrayLike) -> float:
        """Return the ℓ2 distance from the centre. `theta` may go on beyond the data."""
        values = finite_vector("theta", theta)
        if values.size < self.centre.size:
            raise ValueError(f"expected {self.centre.size} coefficients or more, not {values.size}")
        values[: self.centre.size] -= self.centre
        return float(np.linalg.norm(values))

    def contains(self, theta: ArrayLike) -> bool:
        """Return whether `theta` lies in the ball."""
        return self.distance(theta) <= self.radius

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw the sizes of the centre's coefficients beside the radius."""
        from wavecred.plots.sequences import plot_honest_ball

        return plot_honest_ball(self, ax)

    def __str__(self) -> str:
        return (
            f"{100 * self.level:g}% confidence ball in l2: radius {self.radius:.4g}, cut-off "
            f"{self.cutoff}, loss tested on {self.tested} coordinates. {self.guarantee}"
        )


def honest_ball(
    Y: ArrayLike,
    n: float,
    level: float = 0.95,
    *,
    beta: float | None = None,
    bound: float | None = None,
    rng: Seed = None,
) -> HonestBall:
    """Return an adaptive ℓ2 confidence ball in the model Y_k = θ_k + g_k/√n.

    With `beta` and `bound`, it covers every θ with Σ θ_k² k^(2 beta) ≤ bound² at every n, and its
    radius adapts to any smoothness from beta to 2 beta. Without them it adapts to any smoothness,
    but covers only asymptotically, on the class of `wavecred.conditions.wide_window`.

    Parameters
    ----------
    Y : (K,) array
    n : float
        The noise's precision.
    level : float
    beta, bound : float, optional
        The least smoothness, and the Sobolev radius there. Give both or neither.
    rng : int or Generator, optional
        Source of the noise that splits Y in two. By default it is seeded from Y, so that the same
        data give the same ball, and other data another split.

    Returns
    -------
    HonestBall
    """
    y, n = finite_vector("Y", Y), positive_number("n", n)
    check_level(level)
    if (beta is None) != (bound is None):
        raise ValueError("give both beta and bound, or neither")
    # A child stream cannot repeat the noise of data that were simulated from the same seed.
    source = np.random.default_rng(zlib.crc32(y.tobytes()) if rng is None else rng).spawn(1)[0]
    copies = split(y, n, source)
    if beta is None:
        centre, tested, radius = wide_window_ball(copies, n, level)
        guarantee = "Its coverage is asymptotic, and assumes the wide-window condition."
    else:
        beta, bound = positive_number("beta", beta), positive_number("bound", bound)
        centre, tested, radius = window_ball(copies, n, level, beta, bound)
        guarantee = f"It covers at every n, if the S^{beta:g} norm is at most {bound:g}."
    return HonestBall(
        centre=np.pad(centre, (0, y.size - centre.size)),
        radius=radius,
        level=level,
        cutoff=centre.size,
        tested=tested,
        guarantee=guarantee,
    )
