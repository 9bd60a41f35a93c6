"""The difference between two fitted curves."""

from dataclasses import dataclass
from functools import cached_property, reduce
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from wavecred.bands.critical import standard_deviation
from wavecred.bands.difference import DifferencePosterior, Part
from wavecred.departures import Departures, departures
from wavecred.fitting import Fit
from wavecred.results import Band
from wavecred.summary import spell
from wavecred.wavelets.arrays import Array, Indices

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def difference(a: Fit, b: Fit) -> "Difference":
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
    if not (isinstance(a, Fit) and isinstance(b, Fit)):
        raise ValueError("difference takes two fits: call wavecred.fit on each curve first")
    if a.x.dtype.kind != b.x.dtype.kind:
        raise ValueError("the two curves must both have numbers for x, or both dates")
    # The samples count even if the fits are shown on other grids, which must not narrow the band.
    points = reduce(np.union1d, (a.x, b.x, a.curve.x, b.curve.x))
    points = points[(points >= max(a.x[0], b.x[0])) & (points <= min(a.x[-1], b.x[-1]))]
    if points.size < 2:
        ranges = " and ".join(" to ".join(spell(fit.x[[0, -1]])) for fit in (a, b))
        raise ValueError(f"the two curves share no range of x: they run from {ranges}")
    shown = np.flatnonzero(np.isin(points, np.union1d(a.x, b.x)))
    posterior = DifferencePosterior(_part(a, points), _part(b, points))
    return Difference(points[shown], a, b, posterior, shown)


@dataclass(frozen=True, eq=False, repr=False)
class Difference:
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
        return self.posterior.mean[self.shown]

    @cached_property
    def std(self) -> Array:
        return standard_deviation(self.posterior)[self.shown]

    def band(self, level: float = 0.95) -> Band:
        """Return the band that holds the whole difference with posterior probability `level`."""
        lower, upper, q = self.posterior.limits(level)
        first, second = self.a.curve.y_name, self.b.curve.y_name
        return Band(
            x=self.x,
            estimate=self.mean,
            lower=lower[self.shown],
            upper=upper[self.shown],
            level=float(level),
            kind="simultaneous band",
            critical_value=q,
            x_name=self.a.curve.x_name,
            y_name=f"the difference in {first}" if first == second else f"{first} - {second}",
        )

    def departures(self, level: float = 0.95) -> Departures:
        """Return the stretches where the band excludes zero; "above" means that a is above b."""
        return departures(self.band(level), np.zeros(self.x.size), "zero")

    def plot(self, ax: "Axes | None" = None, *, level: float = 0.95) -> "Axes":
        """Draw the band and the stretches where it excludes zero, and return the axes."""
        return self.departures(level).plot(ax)

    def __repr__(self) -> str:
        return repr(self.departures())


def _part(fit: Fit, points: NDArray[Any]) -> Part:
    where = fit.axis.numbers(points)
    posterior, at = fit.posterior_at(where)
    # Two grids that differ only by rounding are the same grid.
    rank = np.interp(where, fit.data.x, np.arange(fit.data.x.size))
    sampled = np.abs(rank - rank.round()) < 1e-6
    return Part(posterior, np.arange(posterior.mean.size)[at], sampled)
