"""Frequentist ℓ2 confidence balls whose radius adapts to the smoothness."""

from __future__ import annotations

import zlib
from dataclasses import dataclass
from typing import Any, Unpack

import numpy as np
from numpy.typing import ArrayLike
lazy from matplotlib.axes import Axes

from wavecred.bands.critical.values import check_level
from wavecred.bands.sets.honest import Copies, split, wide_window_test, window_test
from wavecred.bayes.priors.coefficients import finite_vector, positive_number
from wavecred.plots.look import Look
from wavecred.sets.sequence import observed_sequence
from wavecred.sets.shown import PrintedResult
from wavecred.sets.spaces import CurveSpace
from wavecred.wavelets.arrays import Array, Seed
lazy from wavecred.plots.sequences import plot_honest_ball


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class HonestBall(PrintedResult):
    """The result of `honest_ball`.

    Attributes
    ----------
    centre : (K,) array
        Coefficients. On a sequence they are zero beyond `cutoff`.
    radius, level : float
        On a fit, the radius is a root mean square over the observed points.
    cutoff : int
        Where Lepski's method cut the sequence off.
    tested : int
        How many coordinates the loss was bounded on. The rest have an allowance.
    guarantee : str
    """

    centre: Array
    radius: float
    level: float
    cutoff: int
    tested: int
    guarantee: str
    space: CurveSpace | None

    @property
    def l2_diameter(self) -> float:
        return 2 * self.radius

    @property
    def sup_diameter(self) -> float:
        """On a fit, the whole distance may lie at one point; a sequence has no such bound."""
        return np.inf if self.space is None else self.l2_diameter * float(np.sqrt(self.centre.size))

    def distance(self, theta: ArrayLike) -> float:
        """Return the ℓ2 distance from the centre.

        For a fit, `theta` is a curve on its x. A sequence may go on beyond the data.
        """
        values = finite_vector("theta", theta)
        if self.space is not None:
            values = self.space.coefficients(theta)
        if values.size < self.centre.size:
            raise ValueError(f"expected {self.centre.size} coefficients or more, not {values.size}")
        values[: self.centre.size] -= self.centre
        return float(np.linalg.norm(values))

    def contains(self, theta: ArrayLike) -> bool:
        """Return whether `theta` lies in the ball."""
        return self.distance(theta) <= self.radius

    def table(self) -> dict[str, Any]:
        """Return the centre: its coefficients, or for a fit its curve."""
        if self.space is None:
            return {"k": np.arange(1, self.centre.size + 1), "centre": self.centre}
        curve = self.space.view.scale.back(self.space.functions.synthesise(self.centre))
        return {"x": self.space.x, "centre": curve}

    def plot(self, ax: Axes | None = None, **look: Unpack[Look]) -> Axes:
        """Draw the sizes of the centre's coefficients beside the radius."""
        return plot_honest_ball(self, ax, look)

    def __str__(self) -> str:
        remark = "" if self.space is None else self.space.remark
        return (
            f"{100 * self.level:g}% confidence ball in l2: radius {self.radius:.4g}, cut-off "
            f"{self.cutoff}, loss tested on {self.tested} coordinates{remark}. {self.guarantee}"
        )


def honest_ball(
    Y: Any,
    n: float | None = None,
    level: float = 0.95,
    *,
    beta: float | None = None,
    bound: float | None = None,
    rng: Seed = None,
) -> HonestBall:
    """Return an adaptive ℓ2 confidence ball for a fit, or in the model Y_k = θ_k + g_k/√n.

    With `beta` and `bound`, it covers every θ with Σ θ_k² k^(2 beta) ≤ bound² at every n, and its
    radius adapts to any smoothness from beta to 2 beta. Without them, a sequence's ball adapts to
    any smoothness, but covers only asymptotically, where `wavecred.conditions.wide_window`
    promises it. A fit has finitely many coefficients, so all are tested, and any curve is covered.

    Parameters
    ----------
    Y : (K,) array, Fit or SequencePosterior
        Of a posterior, only the data and the noise are used.
    n : float
        The noise's precision, for an array.
    level : float
    beta, bound : float, optional
        The least smoothness, and the Sobolev radius there. Give both or neither.
    rng : int, Generator or SeedSequence, optional
        Source of the noise that splits Y in two. By default it is seeded from Y, so that the same
        data give the same ball, and other data another split.

    Returns
    -------
    HonestBall

    References
    ----------
    Section 3 of R. Nickl's discussion, Ann. Statist. 2015, doi:10.1214/14-AOS1270, says when such
    balls exist. The construction's constants are this package's own.
    """
    check_level(level)
    if (beta is None) != (bound is None):
        raise ValueError("give both beta and bound, or neither")
    y, variance, space = observed_sequence(Y, n, "Y")
    if variance is None:
        raise ValueError("give n, the noise's precision, with an array Y")
    if space is None:
        if np.ptp(variance) > 0:
            raise ValueError("there is no honest ball here for an inverse problem")
        copies = split(y, _source(rng, y).standard_normal(y.size) * np.sqrt(variance), variance)
    else:
        copies = _copies_of_curve(space, variance, rng)

    if beta is not None:
        beta, bound = positive_number("beta", beta), positive_number("bound", bound)
        tested, tail = window_test(copies, beta, bound)
        guarantee = f"It covers at every n, if the S^{beta:g} norm is at most {bound:g}."
    elif space is None:
        tested, tail = wide_window_test(copies)
        guarantee = "Its coverage is asymptotic, and assumes the wide-window condition."
    else:
        tested, tail, guarantee = y.size, 0.0, "It assumes nothing of the curve."
    centre, cutoff = copies.centre(y.size if beta is None else tested)
    radius = copies.radius(centre, tested, level, tail)
    if space is not None:
        guarantee += " That is exact in known white noise, and otherwise approximate."
        # Outliers that may be real lie this far from the curve that was judged.
        radius += float(np.linalg.norm(y - space.functions.analyse(space.cleaned)))
    return HonestBall(
        centre=centre,
        radius=radius,
        level=level,
        cutoff=cutoff,
        tested=tested,
        guarantee=guarantee,
        space=space,
    )


def _copies_of_curve(space: CurveSpace, variance: Array, rng: Seed) -> Copies:
    basis, noise = space.functions, space.inference.noise
    # Rounded, and without the mean, the seed is the same in any units.
    source = _source(rng, np.rint(4 * space.data.z[1:][-256:]) + 0.0)
    extra = basis.analyse(noise.sample(1, source)[0])
    return split(basis.analyse(space.cleaned), extra, variance, noise.dof, basis.levels)


def _source(rng: Seed, data: Array) -> np.random.Generator:
    """Return a stream that cannot repeat the noise of data simulated from the same seed."""
    parent = np.random.default_rng(zlib.crc32(data.tobytes()) if rng is None else rng)
    return np.random.default_rng(parent.integers(2**63, size=2))
