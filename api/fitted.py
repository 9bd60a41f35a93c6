"""`Fit`: a curve's posterior as users hold it. Each method hands its question on."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from html import escape
from numbers import Integral
from typing import Any, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray
lazy from matplotlib.axes import Axes

from wavecred.bands.critical.values import sd_of_draws
from wavecred.curve import MAX_POINTS, Curve
from wavecred.cycles import opened
from wavecred.inputs import positions
from wavecred.plots.look import Look
from wavecred.progress import waiting
from wavecred.questions.arguments import Place, Values, Width
from wavecred.questions.averaged import AveragedBand, averaged_band
from wavecred.questions.bands import pointwise_band, simultaneous_band
from wavecred.questions.crossings import Crossing, crossing
from wavecred.questions.departures import Departures, fit_departures
from wavecred.questions.features import Features, find_features
from wavecred.questions.peaks import PeakTable, peak_table
from wavecred.questions.quantities import Area, Peak, area, interval, peak
from wavecred.questions.rates import Derivative, Steepest, derivative, steepest
from wavecred.results.band import Band
from wavecred.results.base import Result
from wavecred.results.interval import Interval
from wavecred.results.noise import FitNoise
from wavecred.results.summary import summarise
from wavecred.view import View
from wavecred.wavelets.arrays import Array, Indices, Seed, read_only
lazy from wavecred.sets.balls import Ball
lazy from wavecred.sets.on_curves import curve_ball, holder_band, ray_band

_MOST_DRAWN_VALUES = 500_000_000


@dataclass(frozen=True, eq=False, repr=False)
class Fit(Result):
    """The posterior of a curve; `fit` makes it, and printing it gives a summary.

    Attributes
    ----------
    x : (n,) array
        The sorted distinct x from the first value to the last, rows without a y included.
    mean, std : (n,) arrays
        The estimate, and the standard deviation of the draws, which is large at an outlier.
    noise : FitNoise
        It prints itself, and has `sd`, `correlation`, `table` and `plot`.
    sigma : (n,) array
        ``noise.sd``: the noise's standard deviation for one row.
    trend, cycle : Fit
        With ``season=``. The cycle stands on one period and averages 0; in logs it is a factor.
    outliers : int array
        Rows of `curve`, from 0, that are lone far-out points.
    curve : Curve
        The data as given.
    """

    _view: View

    @property
    def x(self) -> NDArray[Any]:
        return self._view.x

    @property
    def curve(self) -> Curve:
        return self._view.curve

    @property
    def mean(self) -> Array:
        return self._view.mean

    @cached_property
    def std(self) -> Array:
        posterior, shown = self._view.fitted.reported
        sd = sd_of_draws(posterior)[shown]
        return read_only(self._view.scale.sd_back(posterior.mean[shown], sd))

    @cached_property
    def noise(self) -> FitNoise:
        return FitNoise(self._view)

    @property
    def sigma(self) -> Array:
        return self.noise.sd

    @property
    def trend(self) -> Fit:
        return Fit(replace(self._parts[0], x=self.x))

    @property
    def cycle(self) -> Fit:
        return Fit(self._parts[1])

    @property
    def _parts(self) -> tuple[View, View]:
        if self._view.parts is None:
            raise AttributeError("only a fit with season= has a trend and a cycle")
        return self._view.parts

    @property
    def outliers(self) -> Indices:
        return self._view.outliers

    def band(self, level: float = 0.95) -> Band:
        """Return the band that holds the whole curve at once with posterior probability `level`."""
        return simultaneous_band(self._view, level)

    def pointwise(self, level: float = 0.95) -> Band:
        """Return the narrower interval that holds the curve at any one x, not at all of them."""
        return pointwise_band(self._view, level)

    def sample(self, count: int = 1, rng: Seed = None) -> Array:
        """Draw curves from the posterior, shape (count, len(x))."""
        most = _MOST_DRAWN_VALUES // self.x.size
        if not isinstance(count, Integral) or not 1 <= count <= most:
            raise ValueError(f"count must be a whole number from 1 to {most:,}, not {count!r}")
        with waiting("drawing", count * self.x.size // 1000):
            return self._view.sample(count, np.random.default_rng(rng))

    def at(self, grid: ArrayLike) -> Fit:
        """Return this fit on other x within its range: an array, or a count of even steps."""
        view, axis = self._view, self._view.axis
        low, high = view.extent
        if isinstance(grid, Integral):
            if not 2 <= int(grid) <= MAX_POINTS:
                raise ValueError(f"a grid needs from 2 to {MAX_POINTS:,} points, not {grid}")
            ends = axis.numbers(np.array([low, high]))
            return Fit(replace(view, x=axis.values(np.linspace(ends[0], ends[1], int(grid)))))
        x = np.unique(positions(grid, "the grid"))
        where = axis.numbers(x)
        first, last = axis.numbers(np.array([low, high]))
        slack = 1e-9 * (last - first)
        if x.size == 0 or where[0] < first - slack or where[-1] > last + slack:
            raise ValueError(f"the grid must lie within the data's range, {low} to {high}")
        return Fit(replace(view, x=x))

    def table(self, level: float = 0.95) -> dict[str, NDArray[Any]]:
        """Return the columns x, estimate, lower and upper of the simultaneous band, and std."""
        return self.band(level).table() | {"std": self.std}

    def plot(self, ax: Axes | None = None, *, level: float = 0.95, **look: Unpack[Look]) -> Axes:
        """Draw the data, the estimate and the simultaneous band, and return the axes."""
        return self.band(level).plot(ax, **look)

    def ball(self, kind: str = "multiscale", level: float = 0.95, **options: Any) -> Ball:
        """Return an "l2", "ellipsoid" or "multiscale" credible ball.

        The options are `weights`, `centre`, `blow_up`, `small`, `gamma`, `draws` and `rng`, as
        for a sequence. A fit of logs has its balls in logs. For this and the two bands that come
        from it, see section 2 of R. Nickl's discussion, doi:10.1214/14-AOS1270.
        """
        return curve_ball(self._view, kind, level, **options)

    def holder_band(self, gamma: float, bound: float, level: float = 0.95, **options: Any) -> Band:
        """Return Castillo and Nickl's band for a curve of known Hölder smoothness and bound."""
        return holder_band(self._view, gamma, bound, level, **options)

    def ray_band(self, level: float = 0.95, **options: Any) -> Band:
        """Return Ray's adaptive band."""
        return ray_band(self._view, level, **options)

    def averaged_band(self, width: Width, level: float = 0.95) -> AveragedBand:
        """Return a simultaneous band for the true curve's moving average, whatever the curve.

        It uses the observations and the noise model, and no prior. In logs it is geometric.

        Parameters
        ----------
        width : float, timedelta or str
            Of the window around each x, which near an end moves inwards to stay whole. Rows are
            weighted by their error bars, if any. For dates: days, a timedelta, or "30d" or "1y".
        level : float

        Returns
        -------
        AveragedBand
            Its ``smooth(f)`` is the average that it covers.
        """
        return averaged_band(self._view, None, width, level)

    def features(self, level: float = 0.95) -> Features:
        """Return the rises, falls, peaks and dips that the data establish, whatever the curve.

        Lone far-out points are left out, unless the fit was told to keep them.

        Parameters
        ----------
        level : float
            The least probability that everything listed is true.

        Returns
        -------
        Features
        """
        return find_features(self._view, level)

    def departures(
        self, reference: Values | Curve, level: float = 0.95, *, width: Width | None = None
    ) -> Departures:
        """Return the stretches where the simultaneous band leaves a threshold or a model curve.

        Parameters
        ----------
        reference : float, (n,) array, function of x, or Curve
            An array is on the sorted `x`. A `Curve` is interpolated linearly. Nothing is said
            where the reference is NaN, or beyond a `Curve`'s range.
        level : float
        width : float, timedelta or str, optional
            Compare moving averages, by `averaged_band`. That finds small, long departures.

        Returns
        -------
        Departures
        """
        return fit_departures(self._view, reference, level, width)

    def interval(
        self,
        function: Callable[[Array], Any],
        level: float = 0.95,
        *,
        draws: int | None = None,
        rng: Seed = 0,
    ) -> Interval:
        """Return the central credible interval of any function of the curve, from draws.

        For an area or a maximum, `area` and `peak` cover the truth more reliably.

        Parameters
        ----------
        function : callable
            From one curve's values on `x` to a number.
        level : float
        draws : int, optional
            By default 2000, falling to ``10 / (1 - level)`` for long curves.
        rng : int, Generator or None
            None gives fresh draws at each call.

        Returns
        -------
        Interval
        """
        return interval(self._view, function, level, draws, rng)

    def area(self, start: Place = None, end: Place = None, level: float = 0.95) -> Area:
        """Return an interval for the signed area between the curve and zero.

        Parameters
        ----------
        start, end : number or date, optional
            By default, the ends of the data. Dates count in days.
        level : float

        Returns
        -------
        Area
        """
        return area(self._view, start, end, level)

    def peak(
        self,
        start: Place = None,
        end: Place = None,
        level: float = 0.95,
        *,
        dip: bool = False,
        draws: int | None = None,
        rng: Seed = 0,
    ) -> Peak:
        """Return intervals for the height and the position of the curve's highest point.

        Parameters
        ----------
        start, end : number or date, optional
            Where to look. By default, everywhere.
        level : float
            Of each interval on its own.
        dip : bool
            Look for the lowest point.
        draws : int, optional
            Posterior draws behind the position's interval; 32 by default, and at least.
        rng : int, Generator or None

        Returns
        -------
        Peak
        """
        return peak(opened(self._view, start, end, dip), start, end, level, dip, draws, rng)

    def peak_table(
        self,
        start: Place = None,
        end: Place = None,
        level: float = 0.95,
        *,
        dip: bool | None = None,
    ) -> PeakTable:
        """Return the position, height, width and area of each established peak or dip.

        `start` and `end` limit the rows by position. ``dip=False`` lists peaks and ``dip=True``
        dips; by default, whichever stand out from the baseline. Each interval holds on its own.
        """
        return peak_table(opened(self._view, start, end, dip), start, end, level, dip)

    def derivative(self, width: Width | None = None, *, relative: bool = False) -> Derivative:
        """Return the slope, with `band` and `departures`. Against dates it is per day.

        With a `width` it is the least-squares slope over that window, which assumes nothing about
        the curve. `relative` gives the growth rate d ln y / dx of a fit with ``log=True``.
        """
        return derivative(self._view, width, relative)

    def steepest(
        self,
        start: Place = None,
        end: Place = None,
        level: float = 0.95,
        *,
        falling: bool | None = None,
        relative: bool = False,
    ) -> Steepest:
        """Return intervals for the greatest `slope` and its `position`.

        By default it is the steeper of the steepest rise and the steepest fall; `falling` chooses.
        `relative` is as for `derivative`.
        """
        view = opened(self._view, start, end, falling, slope=True)
        return steepest(view, start, end, level, falling, relative)

    def crossing(self, value: float, level: float = 0.95, *, last: bool = False) -> Crossing:
        """Return an interval for the first, or the `last`, x at which the curve equals `value`.

        If the band establishes no crossing, the result is false and its limits are NaN.
        """
        return crossing(self._view, value, level, last)

    def _repr_html_(self) -> str:
        return f'<pre class="tex2jax_ignore mathjax_ignore">{escape(repr(self))}</pre>'

    def __repr__(self) -> str:
        return summarise(self._view)
