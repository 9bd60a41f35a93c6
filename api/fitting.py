"""The front door: `fit` and its result."""

from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Integral
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wavecred.bands.critical.values import (
    pointwise_critical_value,
    simultaneous_critical_value,
    standard_deviation,
)
from wavecred.bands.curves.limits import limits
from wavecred.bayes.adaptive import Adaptive
from wavecred.bayes.noise_estimation import NoiseSpec
from wavecred.bayes.posterior import FittedPosterior, Posterior, Prior, stream
from wavecred.bayes.sampling.interpolation import interpolate
from wavecred.bayes.sampling.observations import Observations, observe
from wavecred.bayes.sampling.spacing import condition_on_uneven
from wavecred.bayes.two_readings import TwoReadings
from wavecred.curve import Curve
from wavecred.fitted import Questions
from wavecred.inputs import MAX_POINTS, Axis, as_curve, numbers, positions, single_sigma
from wavecred.progress import waiting
from wavecred.results.band import Band
from wavecred.results.summary import summarise
from wavecred.wavelets.arrays import Array, Indices, Seed
from wavecred.wavelets.filters import filters

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from wavecred.sets.on_curves import CurveBall

_OUTLIER_CHOICES = ("span", "drop", "keep")
_MOST_DRAWN_VALUES = 500_000_000


def fit(
    y: Curve | ArrayLike,
    x: ArrayLike | None = None,
    *,
    sigma: ArrayLike | None = None,
    noise: str = "auto",
    outliers: str = "span",
    prior: Prior | None = None,
    wavelet: str | None = None,
) -> "Fit":
    """Estimate the curve behind noisy values.

    Parameters
    ----------
    y : (n,) array or Curve
        The values; NaN where one is missing.
    x : (n,) array, optional
        Numbers or dates, in any order and spacing, ties allowed. By default 0, 1, 2, ...
    sigma : float or (n,) array, optional
        The noise's standard deviation, or one for each point. By default a `Curve`'s error bars,
        or else an estimate.
    noise : str
        "auto" finds the kind of noise from the data. To state it: "white", "correlated",
        "ar1:PHI", "ma:WIDTH", "varying" (along x) or "counts" (growing with the signal).
    outliers : {"span", "drop", "keep"}
        A lone far-out point is left out of the estimate, and the band spans both readings there;
        or it is taken as missing; or as ordinary data.
    prior : Gaussian or SpikeSlab, optional
        A textbook prior in place of the locally adaptive default.
    wavelet : str, optional
        haar, dbN, symN or coifN. By default the prior chooses.

    Returns
    -------
    Fit

    Examples
    --------
    >>> band = fit(np.random.default_rng(0).normal(size=200)).band(0.95)
    >>> band.contains(0)
    True
    """
    spec = NoiseSpec.parse(noise)
    if outliers not in _OUTLIER_CHOICES:
        raise ValueError(f"outliers must be one of {', '.join(_OUTLIER_CHOICES)}, not {outliers!r}")
    if prior is not None and (isinstance(prior, type) or not hasattr(prior, "condition")):
        raise ValueError(f"prior must be one such as Gaussian() or SpikeSlab(), not {prior!r}")
    if wavelet is not None:
        filters(wavelet)
    curve = as_curve(y, x, sigma)
    seen = ~np.isnan(curve.y)
    stated = single_sigma(sigma) if curve.error is None else curve.error[seen]
    axis = Axis.of(curve.x) if seen.any() else Axis()
    where = axis.numbers(curve.x) if seen.any() else curve.y
    with waiting("fitting", seen.size):
        data = observe(where[seen], curve.y[seen], stated, spec, keep_outliers=outliers == "keep")
        clean = data.without_outliers()
        if prior is None:
            model = condition_on_uneven(Adaptive(), clean.x, clean.y, clean.noise, wavelet)
        else:
            model = prior.condition(clean.y, clean.noise, wavelet)
    return Fit(np.unique(curve.x), curve, data, model, clean.x, axis, wavelet, outliers == "span")


@dataclass(frozen=True, eq=False, repr=False)
class Fit(Questions):
    """The posterior of a curve; `fit` makes it, and printing it gives a summary.

    Attributes
    ----------
    x : (n,) array
        The sorted distinct x, those of rows without a y included.
    mean, std : (n,) arrays
        The estimate and its posterior standard deviation.
    sigma : (n,) array
        The noise's standard deviation for one row.
    outliers : int array
        Rows of `curve`, from 0, that are lone far-out points.
    curve : Curve
        The data as given.
    """

    x: NDArray[Any]
    curve: Curve
    data: Observations
    model: FittedPosterior
    model_x: Array
    axis: Axis
    wavelet: str | None
    spans_outliers: bool

    @cached_property
    def mean(self) -> Array:
        posterior, shown = self._reported
        return posterior.mean[shown]

    @cached_property
    def std(self) -> Array:
        posterior, shown = self._reported
        return standard_deviation(posterior)[shown]

    @cached_property
    def sigma(self) -> Array:
        return np.interp(self.axis.numbers(self.x), self.data.x, self.data.row_sd)

    @cached_property
    def outliers(self) -> Indices:
        at_outlier = np.isin(self.axis.numbers(self.curve.x), self.data.x[self.data.outliers])
        return np.flatnonzero(at_outlier & ~np.isnan(self.curve.y))

    def band(self, level: float = 0.95) -> Band:
        """Return the band that holds the whole curve at once with posterior probability `level`."""
        with waiting("calibrating", self.x.size):
            q = simultaneous_critical_value(self._reported[0], level)
        return self._band(level, q, "simultaneous band")

    def pointwise(self, level: float = 0.95) -> Band:
        """Return the narrower interval that holds the curve at any one x, not at all of them."""
        q = pointwise_critical_value(self._reported[0], level)
        return self._band(level, q, "pointwise interval")

    def sample(self, count: int = 1, rng: Seed = None) -> Array:
        """Draw curves from the posterior, shape (count, len(x))."""
        most = _MOST_DRAWN_VALUES // self.x.size
        if not isinstance(count, Integral) or not 1 <= count <= most:
            raise ValueError(f"count must be a whole number from 1 to {most:,}, not {count!r}")
        posterior, shown = self._reported
        draws, first = np.empty((count, self.x.size)), 0
        with waiting("drawing", draws.size // 1000):
            for batch in stream(posterior, count, np.random.default_rng(rng)):
                draws[first : (first := first + len(batch))] = batch[:, shown]
        return draws

    def at(self, grid: ArrayLike) -> "Fit":
        """Return this fit on other x within its range: an array, or a count of even steps."""
        low, high = self.curve.x.min(), self.curve.x.max()
        if isinstance(grid, Integral):
            if not 2 <= int(grid) <= MAX_POINTS:
                raise ValueError(f"a grid needs from 2 to {MAX_POINTS:,} points, not {grid}")
            ends = self.axis.numbers(np.array([low, high]))
            return replace(self, x=self.to_x(np.linspace(ends[0], ends[1], int(grid))))
        x = np.unique(positions(grid, "the grid"))
        where = self.axis.numbers(x)
        first, last = self.axis.numbers(np.array([low, high]))
        slack = 1e-9 * (last - first)
        if x.size == 0 or where[0] < first - slack or where[-1] > last + slack:
            raise ValueError(f"the grid must lie within the data's range, {low} to {high}")
        return replace(self, x=x)

    def plot(self, ax: "Axes | None" = None, *, level: float = 0.95) -> "Axes":
        """Draw the data, the estimate and the simultaneous band, and return the axes."""
        return self.band(level).plot(ax)

    def ball(self, kind: str = "multiscale", level: float = 0.95, **options: Any) -> "CurveBall":
        """Return an "l2", "ellipsoid" or "multiscale" credible ball; see `sets.curve_ball`."""
        from wavecred.sets.on_curves import curve_ball

        return curve_ball(self, kind, level, **options)

    def holder_band(self, gamma: float, bound: float, level: float = 0.95, **options: Any) -> Band:
        """Return Castillo and Nickl's band for a curve of known Hölder smoothness and bound."""
        from wavecred.sets.on_curves import holder_band

        return holder_band(self, gamma, bound, level, **options)

    def ray_band(self, level: float = 0.95, **options: Any) -> Band:
        """Return Ray's adaptive band."""
        from wavecred.sets.on_curves import ray_band

        return ray_band(self, level, **options)

    def posterior_at(self, where: Array) -> tuple[Posterior, Indices | slice]:
        """Return the posterior on the samples and the sorted floats `where`, and their place in it.

        A band is calibrated on all of these points, so a coarse grid does not narrow it.
        """
        same = np.array_equal(where, self.model_x)
        points = where if same else np.union1d(where, self.model_x)
        posterior = interpolate(self.model, self.model_x, points)
        spanned = self.data.outliers[np.isin(self.data.x[self.data.outliers], points)]
        if self.spans_outliers and spanned.size:
            at = np.searchsorted(points, self.data.x[spanned])
            posterior = TwoReadings(
                posterior, at, self.data.y[spanned], self.data.noise.sd[spanned]
            )
        return posterior, slice(None) if points.size == where.size else np.searchsorted(
            points, where
        )

    @cached_property
    def observed(self) -> Posterior:
        """The posterior on `data.x`."""
        return self.posterior_at(self.data.x)[0]

    def observed_values(self, f: ArrayLike) -> Array:
        """Return a curve that is given on `x` at the points of `data.x`."""
        values = numbers(f, "the curve")
        if values.size != self.x.size:
            raise ValueError(f"the curve has {values.size} values, but the fit has {self.x.size}")
        return np.interp(self.data.x, self.axis.numbers(self.x), values)

    def to_x(self, where: Array) -> NDArray[Any]:
        """Turn floats on the scale of `data.x` back into dates, if x was dates."""
        return self.axis.values(where)

    def __repr__(self) -> str:
        return summarise(self)

    @cached_property
    def _reported(self) -> tuple[Posterior, Indices | slice]:
        return self.posterior_at(self.axis.numbers(self.x))

    def _band(self, level: float, critical_value: float, kind: str) -> Band:
        posterior, shown = self._reported
        lower, upper = limits(posterior, critical_value)
        return Band(
            x=self.x,
            estimate=self.mean,
            lower=lower[shown],
            upper=upper[shown],
            level=float(level),
            kind=kind,
            critical_value=critical_value,
            curve=self.curve,
            outliers=self.outliers,
            x_name=self.curve.x_name,
            y_name=self.curve.y_name,
        )
