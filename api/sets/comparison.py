"""The three balls and the band, side by side."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from wavecred.bands.sets.metrics import KINDS, draw_count
from wavecred.questions.bands import simultaneous_band
from wavecred.results.band import Band
from wavecred.results.base import Result
from wavecred.sets.balls import Ball, BallMaker, with_progress
from wavecred.sets.on_curves import ball_maker
from wavecred.sets.sequence import SequencePosterior
from wavecred.view import view_of
from wavecred.wavelets.arrays import Array, Mask, Seed
from wavecred.wavelets.basis import wavelet_basis

if TYPE_CHECKING:
    from matplotlib.axes import Axes

SETS = (*KINDS, "band")
_EXAMPLES = 20


@dataclass(frozen=True, eq=False, kw_only=True)
class Comparison(Result):
    """The result of `compare`. Arrays list the sets in the order of `names`.

    Attributes
    ----------
    balls : dict of Ball
    band : Band
        On the points where the sets are compared: for a fit, the observed ones.
    draws : int
        How many draws the masses and clouds rest on. None of them was used to set a radius.
    overlap : (4, 4) array
        The share of the draws that lie in both of two sets.
    mass_in_all : float
        The share that lies in all four.
    cloud_lower, cloud_upper : (4, n) array
        The extent of the draws that each set keeps. It grows with `draws`, and is no band.
    examples : (m, n) array
        The first few draws; `examples_kept`, shape (4, m), says which sets keep them.
    """

    balls: Mapping[str, Ball]
    band: Band = field(repr=False)
    draws: int
    overlap: Array
    mass_in_all: float
    cloud_lower: Array = field(repr=False)
    cloud_upper: Array = field(repr=False)
    examples: Array = field(repr=False)
    examples_kept: Mask = field(repr=False)
    names = SETS

    @property
    def mass(self) -> Array:
        """The share of the draws in each set."""
        return np.diag(self.overlap)

    @property
    def size(self) -> Array:
        """Each ball's radius in its own norm, and the band's mean half-width."""
        half_width = np.mean(self.band.upper - self.band.lower) / 2
        return np.array([*(ball.radius for ball in self.balls.values()), half_width])

    @property
    def cloud_width(self) -> Array:
        """The mean width of each cloud: unlike `size`, on one scale for all the sets."""
        return np.asarray(np.mean(self.cloud_upper - self.cloud_lower, axis=1))

    def table(self) -> dict[str, Any]:
        """Return the table by columns, as ``pandas.DataFrame`` takes it."""
        columns = {"set": list(SETS), "size": self.size, "cloud_width": self.cloud_width}
        overlaps = {f"and_{name}": row for name, row in zip(SETS, self.overlap, strict=True)}
        return columns | {"mass": self.mass} | overlaps

    def plot(
        self, ax: Axes | None = None, *, only: str | None = None, truth: ArrayLike | None = None
    ) -> Any:
        """Draw the clouds of the draws that the sets keep.

        Parameters
        ----------
        ax : matplotlib Axes, optional
            By default each set has a panel of a new figure. On one Axes they are outlines.
        only : str, optional
            Draw this set's panel alone.
        truth : (n,) array, optional
            A curve on ``band.x``, to draw in black.

        Returns
        -------
        matplotlib Axes, or an array of them
        """
        from wavecred.plots.sets import plot_comparison

        if only is not None and only not in SETS:
            raise ValueError(f"unknown set {only!r}: choose from {', '.join(SETS)}")
        curve = None if truth is None else np.asarray(truth, dtype=float)
        if curve is not None and curve.shape != self.band.x.shape:
            raise ValueError(f"truth must have {self.band.x.size} values, not shape {curve.shape}")
        return plot_comparison(self, ax, only, curve)

    def __str__(self) -> str:
        level = self.band.level
        error = np.sqrt(level * (1 - level) / self.draws)
        lines = [
            f"{100 * level:g}% credible sets, on {self.draws} fresh draws (masses ± {error:.3f})",
            f"{'set':<10} {'size':>10} {'cloud width':>12} {'mass':>6}   shared with:"
            + "".join(f"  {name:>5}" for name in SETS),
        ]
        for name, size, width, mass, shared in zip(
            SETS, self.size, self.cloud_width, self.mass, self.overlap, strict=True
        ):
            cells = "".join(f"  {m:{len(n)}.3f}" for n, m in zip(SETS, shared, strict=True))
            lines.append(f"{name:<10} {size:10.4g} {width:12.4g} {mass:6.3f}{'':15}{cells}")
        lines.append(f"Mass in all four: {self.mass_in_all:.3f}")
        lines.append("Size is a ball's radius in its own norm, or the band's mean half-width.")
        return "\n".join(lines)


def compare(
    fit: object,
    level: float = 0.95,
    *,
    weights: Mapping[str, ArrayLike] | None = None,
    draws: int | None = None,
    rng: Seed = 0,
    basis: str = "cosine",
    points: int | None = None,
) -> Comparison:
    """Compare the l2 ball, the ellipsoid, the multiscale ball and the band of one posterior.

    Parameters
    ----------
    fit : Fit or SequencePosterior
    level : float
    weights : dict, optional
        Weights by kind of ball, such as ``{"ellipsoid": w}``.
    draws : int, optional
        Draws behind the masses and clouds: by default 2000, and fewer beyond 10,000 points.
        They stream in bounded memory.
    rng : int, Generator or None
    basis, points
        For a sequence, its way to a function, as in `SequencePosterior.to_curve`.

    Returns
    -------
    Comparison
    """
    if not isinstance(weights, Mapping | None):
        raise ValueError("weights must be a dict by kind of ball, such as {'ellipsoid': w}")
    generator = np.random.default_rng(rng)
    curves: Callable[[Array], Array]
    if isinstance(fit, SequencePosterior):
        maker = BallMaker.of_law(fit.data, fit.law)
        band = fit.band(level, basis=basis, points=points)
        curves = partial(fit.to_curve, basis=basis, points=points)
    else:
        view = view_of(fit, "compare takes the result of fit or of fit_sequence")
        observed = replace(view, x=view.axis.values(view.inference.samples.x))
        maker, band = ball_maker(view), simultaneous_band(observed, level)
        curves = wavelet_basis(band.x.size, view.inference.wavelet).synthesise

    count = draw_count(maker.mean.size, level, draws)
    kinds = dict.fromkeys(KINDS) | dict(weights or {})
    balls = maker.balls(kinds, level, draws=draws, rng=generator)
    batches = with_progress(maker.sample, count, max(maker.mean.size, band.x.size), generator)
    return Comparison(
        balls=dict(zip(KINDS, balls, strict=True)),
        band=band,
        draws=count,
        **_tally(((theta, curves(theta)) for theta in batches), balls, band),
    )


def _tally(batches: Iterable[tuple[Array, Array]], balls: list[Ball], band: Band) -> dict[str, Any]:
    """Sort draws, each as coefficients and as a curve, into the sets."""
    lower, upper = np.full((2, len(SETS), band.x.size), np.nan)
    memberships, examples = [], list[Array]()
    for theta, curves in batches:
        inside = [ball.metric.distance(theta) <= ball.radius for ball in balls]
        inside.append(band.contains(curves))
        for low, high, rows in zip(lower, upper, inside, strict=True):
            if rows.any():
                kept = curves[rows]
                np.fmin(low, kept.min(axis=0), out=low)
                np.fmax(high, kept.max(axis=0), out=high)
        memberships.append(inside)
        examples.extend(curves[: _EXAMPLES - len(examples)].copy())
    member = np.hstack(memberships)
    return {
        "overlap": member.astype(float) @ member.T / member.shape[1],
        "mass_in_all": float(member.all(axis=0).mean()),
        "cloud_lower": lower,
        "cloud_upper": upper,
        "examples": np.array(examples),
        "examples_kept": member[:, : len(examples)],
    }
