"""The questions that a fit answers. Each answer's code loads when it is first asked for."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, cast

from wavecred.wavelets.arrays import Array, Seed

if TYPE_CHECKING:
    from wavecred.curve import Curve
    from wavecred.fitting import Fit
    from wavecred.questions.arguments import Place, Values, Width
    from wavecred.questions.averaged import AveragedBand
    from wavecred.questions.departures import Departures
    from wavecred.questions.features import Features
    from wavecred.questions.quantities import Area, Interval, Peak


class Questions:
    """Methods of `Fit` that turn its posterior and noise model into decisions."""

    def averaged_band(self, width: "Width", level: float = 0.95) -> "AveragedBand":
        """Return a simultaneous band for the true curve's moving average, whatever the curve.

        It uses the observations and the noise model, and no prior.

        Parameters
        ----------
        width : float, timedelta or str
            The average at x is over the rows within ``width / 2`` of it, weighted by their error
            bars if they have any. For dates: days, a timedelta, or text such as "30d" or "1y".
        level : float

        Returns
        -------
        AveragedBand
            Its ``smooth(f)`` is the average that it covers.
        """
        from wavecred.questions.averaged import averaged_band, averaged_data

        fit = cast("Fit", self)
        return averaged_band(fit, averaged_data(fit), width, level)

    def features(self, level: float = 0.95) -> "Features":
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
        from wavecred.questions.features import find_features

        return find_features(cast("Fit", self), level)

    def departures(
        self, reference: "Values | Curve", level: float = 0.95, *, width: "Width | None" = None
    ) -> "Departures":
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
        from wavecred.questions.departures import fit_departures

        return fit_departures(cast("Fit", self), reference, level, width)

    def interval(
        self,
        function: Callable[[Array], Any],
        level: float = 0.95,
        *,
        draws: int | None = None,
        rng: Seed = 0,
    ) -> "Interval":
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
        from wavecred.questions.quantities import interval

        return interval(cast("Fit", self), function, level, draws, rng)

    def area(self, start: "Place" = None, end: "Place" = None, level: float = 0.95) -> "Area":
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
        from wavecred.questions.quantities import area

        return area(cast("Fit", self), start, end, level)

    def peak(
        self,
        start: "Place" = None,
        end: "Place" = None,
        level: float = 0.95,
        *,
        dip: bool = False,
        draws: int | None = None,
        rng: Seed = 0,
    ) -> "Peak":
        """Return intervals for the height and the position of the curve's highest point.

        Parameters
        ----------
        start, end : number or date, optional
            Where to look. By default, everywhere.
        level : float
            Of each interval on its own.
        dip : bool
            Look for the lowest point.
        draws, rng
            As for `interval`.

        Returns
        -------
        Peak
        """
        from wavecred.questions.quantities import peak

        return peak(cast("Fit", self), start, end, level, dip, draws, rng)
