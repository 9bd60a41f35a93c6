"""The difference between two fitted curves."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property, reduce
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from wavecred.axis import spell
from wavecred.bands.critical.values import standard_deviation
from wavecred.bands.curves.difference import DifferencePosterior, Part, subtracted
from wavecred.fitted import Fit
from wavecred.questions.arguments import Width
from wavecred.questions.averaged import AveragedBand, averaged_band
from wavecred.questions.departures import Departures, departures
from wavecred.results.band import Band
from wavecred.results.base import Result
from wavecred.view import view_of
from wavecred.wavelets.arrays import Array, Indices, read_only

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def difference(a: Fit, b: Fit) -> Difference:
    """Return the posterior of a - b, on the range of x that two fits share.

    The two curves' noise must be independent. Their grids may differ: between its own samples,
    each curve is known as well as `Fit.at` knows it.

    Parameters
    ----------
    a, b : Fit

    Returns
    -------
    Difference

    Examples
    --------
    >>> import wavecred as wc
    >>> a, b = map(wc.fit, np.random.default_rng(0).normal(size=(2, 200)))
    >>> wc.difference(a, b).band(0.95).contains(0)
    True
    """
    usage = "difference takes two fits: call wavecred.fit on each curve first"
    views = view_of(a, usage), view_of(b, usage)
    if a.x.dtype.kind != b.x.dtype.kind:
        raise ValueError("the two curves must both have numbers for x, or both dates")
    # The samples count even if the fits are shown on other grids, which must not narrow the band.
    points = reduce(np.union1d, (a.x, b.x, a.curve.x, b.curve.x))
    points = points[(points >= max(a.x[0], b.x[0])) & (points <= min(a.x[-1], b.x[-1]))]
    if points.size < 2:
        ranges = " and ".join(" to ".join(spell(fit.x[[0, -1]])) for fit in (a, b))
        raise ValueError(f"the two curves share no range of x: they run from {ranges}")
    shown = np.flatnonzero(np.isin(points, np.union1d(a.x, b.x)))
    posterior = DifferencePosterior(*(Part.of(v.inference, v.axis.numbers(points)) for v in views))
    return Difference(points[shown], a, b, posterior, shown)


@dataclass(frozen=True, eq=False, repr=False)
class Difference(Result):
    """The posterior of a - b; `difference` makes it, and printing it lists where they differ.

    Attributes
    ----------
    x : (n,) array
        Every x of either fit, within the range that they share.
    mean, std : (n,) arrays
    a, b : Fit
    """

    x: NDArray[Any]
    a: Fit
    b: Fit
    posterior: DifferencePosterior
    shown: Indices

    @cached_property
    def mean(self) -> Array:
        return read_only(self.posterior.mean[self.shown])

    @cached_property
    def std(self) -> Array:
        return read_only(standard_deviation(self.posterior)[self.shown])

    def band(self, level: float = 0.95) -> Band:
        """Return the band that holds the whole difference with posterior probability `level`."""
        lower, upper, q = self.posterior.limits(level)
        return Band(
            x=self.x,
            estimate=self.mean,
            lower=lower[self.shown],
            upper=upper[self.shown],
            level=float(level),
            kind="simultaneous band",
            critical_value=q,
            x_name=self.a.curve.x_name,
            y_name=self._name,
        )

    def averaged_band(self, width: Width, level: float = 0.95) -> AveragedBand:
        """Return `Fit.averaged_band` for a - b, from the x at which both curves were measured.

        What the curves have in common cancels, so it can show a difference that `band` cannot.
        """
        first, second = view_of(self.a), view_of(self.b)
        a, b = first.inference.possibly_real, second.inference.possibly_real
        x = first.sample_positions(a), second.sample_positions(b)
        shared, in_a, in_b = np.intersect1d(*x, assume_unique=True, return_indices=True)
        if 2 * shared.size < np.count_nonzero(self.posterior.a.sampled | self.posterior.b.sampled):
            raise ValueError("an averaged difference needs two curves measured at the same x")
        data = subtracted(a, in_a, b, in_b)
        band = averaged_band(replace(first, x=self.x), data, width, level)
        return replace(band, curve=None, outliers=band.outliers[:0], y_name=self._name)

    def departures(self, level: float = 0.95, *, width: Width | None = None) -> Departures:
        """Return the stretches where the band excludes zero; "above" means that a is above b.

        With a `width`, the band is `averaged_band`.
        """
        band = self.band(level) if width is None else self.averaged_band(width, level)
        return departures(band, np.zeros(band.x.size), "zero")

    def plot(self, ax: Axes | None = None, *, level: float = 0.95) -> Axes:
        """Draw the band and the stretches where it excludes zero, and return the axes."""
        return self.departures(level).plot(ax)

    def __repr__(self) -> str:
        return repr(self.departures())

    @property
    def _name(self) -> str:
        first, second = self.a.curve.y_name, self.b.curve.y_name
        return f"the difference in {first}" if first == second else f"{first} - {second}"
