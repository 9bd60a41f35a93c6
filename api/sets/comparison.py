"""The three balls and the band, side by side."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Unpack

import numpy as np
from numpy.typing import ArrayLike
lazy from matplotlib.axes import Axes

from wavecred.bands.critical.values import check_level
from wavecred.bands.sets.draws import draw_count, tally
from wavecred.bands.sets.metrics import KINDS
from wavecred.bands.sets.regions import band_diameters
from wavecred.plots.look import Look
from wavecred.results.band import Band
from wavecred.sets.balls import Ball
from wavecred.sets.building import make_balls
from wavecred.sets.sequence import space_of
from wavecred.sets.shown import PrintedResult, with_progress
from wavecred.wavelets.arrays import Array, Mask, Seed
lazy from wavecred.plots.sets import Clouds, plot_cloud, plot_clouds

SETS = (*KINDS, "band")


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Comparison(PrintedResult):
    """The result of `compare`. Arrays list the sets in the order of `names`.

    Attributes
    ----------
    balls : dict of Ball
    band : Band
        On the points where the sets are compared: for a fit, the observed ones.
    draws : int
        How many draws the masses and clouds rest on.
    parents : int or None
        How many independent draws these, and those behind the radii, were recombined from. If
        None, all are independent.
    overlap : (4, 4) array
        The share of the draws that lie in both of two sets.
    mass_in_all : float
        The share that lies in all four.
    cloud_lower, cloud_upper : (4, n) array
        The extent of the draws that each set keeps. It grows with `draws`, and is no band.
    examples : (m, n) array
        The first few draws; `examples_kept`, shape (4, m), says which sets keep them.
    candidate : (n,) array or None
        The model curve, on ``band.x``.
    candidate_ratio : (4,) array or None
        Its distance from each set's centre, as a share of the way to the boundary. For the band,
        that is at its worst point.
    """

    balls: Mapping[str, Ball]
    band: Band
    draws: int
    parents: int | None
    overlap: Array
    mass_in_all: float
    cloud_lower: Array
    cloud_upper: Array
    examples: Array
    examples_kept: Mask
    candidate: Array | None
    candidate_ratio: Array | None

    @property
    def names(self) -> tuple[str, ...]:
        return (*(ball.name for ball in self.balls.values()), "band")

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
    def l2_diameter(self) -> Array:
        """The largest root mean square difference between two curves of each set."""
        of_band = band_diameters(self.band.lower, self.band.upper)[0]
        return np.array([*(ball.l2_diameter for ball in self.balls.values()), of_band])

    @property
    def sup_diameter(self) -> Array:
        """The most that two curves of each set differ at one point."""
        of_band = band_diameters(self.band.lower, self.band.upper)[1]
        return np.array([*(ball.sup_diameter for ball in self.balls.values()), of_band])

    @property
    def cloud_width(self) -> Array:
        """The mean width of each cloud."""
        return np.asarray(np.mean(self.cloud_upper - self.cloud_lower, axis=1))

    @property
    def holds_candidate(self) -> Mask | None:
        """Whether each set holds the candidate, if one was given."""
        return None if self.candidate_ratio is None else self.candidate_ratio <= 1

    def table(self) -> dict[str, Any]:
        """Return the table by columns, as ``pandas.DataFrame`` takes it."""
        columns = {"set": list(self.names), "size": self.size, "cloud_width": self.cloud_width}
        columns |= {"mass": self.mass}
        columns |= {f"and_{name}": row for name, row in zip(SETS, self.overlap, strict=True)}
        columns |= {"l2_diameter": self.l2_diameter, "sup_diameter": self.sup_diameter}
        if self.candidate_ratio is None:
            return columns
        verdict = {"holds_candidate": self.holds_candidate, "candidate_ratio": self.candidate_ratio}
        return columns | verdict

    def plot(
        self,
        ax: Axes | None = None,
        *,
        only: str | None = None,
        truth: ArrayLike | None = None,
        **look: Unpack[Look],
    ) -> Any:
        """Draw the clouds of the draws that the sets keep, and any candidate.

        Parameters
        ----------
        ax : matplotlib Axes, optional
            By default each set has a panel of a new figure. On one Axes they are outlines.
        only : str, optional
            Draw this set's panel alone.
        truth : (n,) array, optional
            A curve on ``band.x``, to draw in black.
        **look
            As for any plot. `color` and `label` are the posterior mean's.

        Returns
        -------
        matplotlib Axes, or an array of them
        """
        if only is not None and only not in (*SETS, *self.names):
            raise ValueError(f"unknown set {only!r}: choose from {', '.join(SETS)}")
        curve = None if truth is None else np.asarray(truth, dtype=float)
        if curve is not None and curve.shape != self.band.x.shape:
            raise ValueError(f"truth must have {self.band.x.size} values, not shape {curve.shape}")
        if only is None:
            return plot_clouds(self.clouds(curve), ax, look)
        return plot_cloud(self.clouds(curve), SETS.index(only.removeprefix("small ")), ax, look)

    def clouds(self, truth: Array | None = None) -> Clouds:
        """Return what `plot` draws."""
        band = self.band
        seen = self.names, band.x, band.estimate, band.x_name, band.y_name, vars(self)
        return Clouds(*seen, (band.lower, band.upper), truth, self.candidate, self.holds_candidate)

    def _caption(self) -> str:
        level, space = self.band.level, self.balls["l2"].space
        error = np.sqrt(level * (1 - level) / self.draws)
        draws = f"{self.draws} fresh draws (masses ± {error:.3f})"
        if self.parents is not None:
            draws = f"{self.draws} draws, recombined from {self.parents}"
        return f"{100 * level:g}% credible sets{space.remark}, on {draws}"

    def __str__(self) -> str:
        pad = max(map(len, self.names))
        sizes = {"size": self.size, "l2 diam.": self.l2_diameter, "sup diam.": self.sup_diameter}
        sizes["cloud"] = self.cloud_width
        heads = "".join(f"{head:>10}" for head in sizes)
        lines = [self._caption(), f"{'set':<{pad}}{heads}   mass  and: {'  '.join(SETS)}"]
        for row, name in enumerate(self.names):
            cells = "".join(f"{values[row]:10.4g}" for values in sizes.values())
            shared = zip(SETS, self.overlap[row], strict=True)
            overlaps = "".join(f" {mass:{len(other) + 1}.3f}" for other, mass in shared)
            lines.append(f"{name:<{pad}}{cells}  {self.mass[row]:.3f}   {overlaps}")
        lines.append(f"Mass in all four: {self.mass_in_all:.3f}")
        lines.append("Size is a ball's radius in its own norm, or the band's mean half-width.")
        lines.append("The diameters, and the mean width of the cloud of draws, are on one scale.")
        if self.candidate_ratio is not None:
            lines.append("The candidate, where 0 is a set's centre and 1 its boundary:")
            for name, ratio in zip(self.names, self.candidate_ratio, strict=True):
                lines.append(f"{name:<{pad}}{ratio:10.4g}  {'inside' if ratio <= 1 else 'outside'}")
        return "\n".join(lines)


def compare(
    fit: object,
    level: float = 0.95,
    *,
    candidate: Any = None,
    small: bool = False,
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
        A fit of logs is compared in logs.
    level : float
    candidate : float, (n,) array, function of x, or Curve, optional
        A model curve, to ask each set about. For a sequence, its coefficients.
    small : bool
        Make the ellipsoid and the multiscale ball small in ℓ2, as in `SequencePosterior.ball`.
    weights : dict, optional
        Weights by kind of ball, such as ``{"ellipsoid": w}``.
    draws : int, optional
        Independent draws behind the masses and clouds, at most a million. By default there are
        2000, and fewer beyond 10,000 points; those of a long curve are recombined from a few.
    rng : int, Generator or None
    basis, points
        For a sequence, its way to a function, as in `SequencePosterior.to_curve`.

    Returns
    -------
    Comparison

    References
    ----------
    Section 2 and Figure 1 of R. Nickl's discussion, Ann. Statist. 2015, doi:10.1214/14-AOS1270.
    """
    if not isinstance(weights, Mapping | None):
        raise ValueError("weights must be a dict by kind of ball, such as {'ellipsoid': w}")
    space = space_of(fit, "compare takes the result of fit or of fit_sequence", basis, points)
    count = draw_count(max(space.mean.size, space.x.size), check_level(level), draws)
    theta, curve = (None, None) if candidate is None else space.candidate(candidate)
    generator, band = np.random.default_rng(rng), space.band(level)
    source = space.source(count, generator, independent=draws is not None)
    kinds = dict.fromkeys(KINDS) | dict(weights or {})
    balls = make_balls(space, kinds, level, small=small, draws=draws, rng=generator, source=source)
    ratios = None
    if theta is not None and curve is not None:
        in_band = np.max(np.abs(2 * curve - band.lower - band.upper) / (band.upper - band.lower))
        ratios = np.array([*(b.region.distance(theta) / b.radius for b in balls), in_band])
    batches, regions = with_progress(source, count, generator), [ball.region for ball in balls]
    return Comparison(
        balls=dict(zip(KINDS, balls, strict=True)),
        band=band,
        parents=source.parents,
        candidate=curve,
        candidate_ratio=ratios,
        **tally(batches, regions, band.estimate, (band.lower, band.upper)),
    )
