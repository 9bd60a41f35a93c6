"""The difference between two fitted curves, or between the means of two groups."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property, reduce
from typing import Any, Unpack

import numpy as np
from numpy.typing import NDArray
lazy from matplotlib.axes import Axes
lazy from matplotlib.figure import Figure

from wavecred.axis import spell
from wavecred.bands.critical.values import standard_deviation
from wavecred.bands.curves.difference import DifferencePosterior, Part, subtracted
from wavecred.bayes.inference import Inference
from wavecred.bayes.noise.model import Noise
from wavecred.bayes.posterior import Posterior
from wavecred.bayes.sampling.observations import FEWEST_POINTS, Observations
from wavecred.curve import Curve
from wavecred.fitted import Fit
from wavecred.pairing import paired_difference, unpaired_difference
from wavecred.plots.look import Look
from wavecred.questions.arguments import Place, Width
from wavecred.questions.averaged import AveragedBand, averaged_band
from wavecred.questions.bands import simultaneous_band
from wavecred.questions.departures import Departures, departures
from wavecred.questions.features import Features, find_features
from wavecred.questions.quantities import Area, area
from wavecred.results.band import Band
from wavecred.results.base import Result
from wavecred.view import View, view_of
from wavecred.wavelets.arrays import Array, read_only
lazy from wavecred.plots import groups, style


def difference(
    a: Fit, b: Fit, *, paired: bool = False, names: tuple[str, str] | None = None
) -> Difference:
    """Return the posterior of a - b, on the range of x that two fits share.

    Unless they are paired, the two fits' noise must be independent. Their grids may differ: between
    its own samples, each curve is known as well as `Fit.at` knows it.

    Parameters
    ----------
    a, b : Fit
        From `fit` or `fit_replicates`. Groups may differ in size and in spread.
    paired : bool
        Whether each curve of one group has a partner in the other, such as the same subject. They
        pair by key or column name if both groups have those, and otherwise in order.
    names : (str, str), optional
        What to call the two in plots and in print.

    Returns
    -------
    Difference

    Examples
    --------
    >>> a, b = map(wc.fit, np.random.default_rng(0).normal(size=(2, 200)))
    >>> wc.difference(a, b).band(0.95).contains(0)
    True
    """
    usage = "difference takes two fits: call wavecred.fit or fit_replicates on each first"
    first, second = view_of(a, usage), view_of(b, usage)
    if not isinstance(paired, bool | np.bool_):
        raise ValueError(f"paired must be True or False, not {paired!r}")
    if names is not None and (not isinstance(names, tuple | list) or len(names) != 2):
        raise ValueError(f"names must be a pair of names, not {names!r}")
    if a.x.dtype.kind != b.x.dtype.kind:
        raise ValueError("the two curves must both have numbers for x, or both dates")
    # The samples count even if the fits are shown on other grids, which must not narrow the band.
    points = reduce(np.union1d, (a.x, b.x, a.curve.x, b.curve.x))
    points = points[(points >= max(a.x[0], b.x[0])) & (points <= min(a.x[-1], b.x[-1]))]
    if points.size < 2:
        ranges = " and ".join(" to ".join(spell(fit.x[[0, -1]])) for fit in (a, b))
        raise ValueError(f"the two curves share no range of x: they run from {ranges}")
    x = points[np.isin(points, np.union1d(a.x, b.x))]

    own = a.curve.y_name, b.curve.y_name
    labels = (str(names[0]), str(names[1])) if names else own if own[0] != own[1] else ("a", "b")
    y_name = f"the difference in {own[0]}" if own[0] == own[1] else " - ".join(labels)
    direct = (paired_difference if paired else unpaired_difference)(first, second, y_name)
    if direct is None:
        return Difference(a, b, labels, replace(_of_posteriors(first, second, points, y_name), x=x))
    shown = x[(x >= direct.x[0]) & (x <= direct.x[-1])]
    return Difference(a, b, labels, replace(direct, x=shown if shown.size else direct.x))


def _of_posteriors(a: View, b: View, points: NDArray[Any], y_name: str) -> View:
    """Return a view of the two posteriors' difference at `points`; its samples are stand-ins."""
    first, second = (Part.of(view.inference, view.axis.numbers(points)) for view in (a, b))
    posterior = DifferencePosterior(first, second)
    where, sd = a.axis.numbers(points), np.sqrt(posterior.variance)
    samples = Observations(where, posterior.mean, Noise(sd), sd, np.zeros(0, dtype=int))
    curve = Curve(points, np.full(points.size, np.nan), x_name=a.curve.x_name, y_name=y_name)
    return View(Inference(samples, posterior, where), curve, a.axis, points)


@dataclass(frozen=True, eq=False, repr=False)
class Difference(Result):
    """The posterior of a - b; `difference` makes it, and printing it lists where they differ.

    Attributes
    ----------
    x : (n,) array
        Every x of either fit, within the range that they share.
    mean, std : (n,) arrays
    a, b : Fit
    names : (str, str)
    """

    a: Fit
    b: Fit
    names: tuple[str, str]
    _whole: View

    @property
    def x(self) -> NDArray[Any]:
        return self._whole.x

    @property
    def mean(self) -> Array:
        return self._whole.mean

    @property
    def posterior(self) -> Posterior:
        """The law on `x` and on the samples."""
        return self._whole.reported[0]

    @cached_property
    def std(self) -> Array:
        return read_only(standard_deviation(self.posterior)[self._whole.reported[1]])

    def band(self, level: float = 0.95) -> Band:
        """Return the band that holds the whole difference with posterior probability `level`."""
        view, (posterior, shown) = self._whole, self._whole.reported
        if not isinstance(posterior, DifferencePosterior):
            return replace(simultaneous_band(view, level), curve=None)
        lower, upper, q = posterior.limits(level)
        return Band(
            x=self.x,
            estimate=self.mean,
            lower=lower[shown],
            upper=upper[shown],
            level=float(level),
            kind="simultaneous band",
            critical_value=q,
            x_name=view.curve.x_name,
            y_name=view.curve.y_name,
        )

    def table(self, level: float = 0.95) -> dict[str, NDArray[Any]]:
        """Return the band's columns, and `side`: 1 where a is above b, -1 where below, else 0."""
        found = self.departures(level)
        return found.band.table() | {"side": found.side}

    def averaged_band(self, width: Width, level: float = 0.95) -> AveragedBand:
        """Return `Fit.averaged_band` for a - b, from the x at which both curves were measured.

        What the curves have in common cancels, so it can show a difference that `band` cannot.
        """
        view = self._measured_for("an averaged difference")
        band = averaged_band(replace(view, x=self.x), view.inference.samples, width, level)
        return replace(band, curve=None, outliers=band.outliers[:0])

    def departures(self, level: float = 0.95, *, width: Width | None = None) -> Departures:
        """Return the stretches where the band excludes zero; "above" means that a is above b.

        With a `width`, the band is `averaged_band`.
        """
        band = self.band(level) if width is None else self.averaged_band(width, level)
        return departures(band, np.zeros(band.x.size), "zero")

    def features(self, level: float = 0.95) -> Features:
        """Return `Fit.features` for a - b, from the x at which both curves were measured."""
        return find_features(self._measured_for("a difference's features"), level)

    def area(self, start: Place = None, end: Place = None, level: float = 0.95) -> Area:
        """Return an interval for the signed area between the two curves; see `Fit.area`."""
        if self._measured is not None:
            return area(self._measured, start, end, level)
        found = area(self._whole, start, end, level)
        a, b = (fit.area(found.start, found.end, level) for fit in (self.a, self.b))
        centre = a.estimate - b.estimate
        lower = centre - float(np.hypot(a.estimate - a.lower, b.upper - b.estimate))
        upper = centre + float(np.hypot(a.upper - a.estimate, b.estimate - b.lower))
        return replace(found, estimate=centre, lower=lower, upper=upper)

    def plot(self, ax: Axes | None = None, *, level: float = 0.95, **look: Unpack[Look]) -> Axes:
        """Draw the band and the stretches where it excludes zero, and return their axes.

        Without `ax`, the two curves stand above it in two colours.
        """
        if ax is not None:
            return self.departures(level).plot(ax, **look)
        return self._panels(self.departures(level), None, look)

    def figure(
        self, level: float = 0.95, *, width: Width | None = None, **look: Unpack[Look]
    ) -> Figure:
        """Return both panels of `plot` as a figure to save, without pyplot or a display."""
        figure = style.new_figure(groups.SIZE)
        self._panels(self.departures(level, width=width), figure, look)
        return figure

    def __repr__(self) -> str:
        return repr(self.departures())

    def _panels(self, found: Departures, figure: Figure | None, look: Look) -> Axes:
        bands = [fit.band(found.band.level) for fit in (self.a, self.b)]
        return groups.plot_groups(bands, self.names, found.plot, figure, look)

    def _measured_for(self, question: str) -> View:
        if self._measured is None:
            raise ValueError(f"for {question}, the two curves must be measured at the same x")
        return self._measured

    @cached_property
    def _measured(self) -> View | None:
        """The view whose samples are the subtracted data, if most x of the two are the same."""
        whole = self._whole.inference.posterior
        if not isinstance(whole, DifferencePosterior):
            return self._whole
        first, second = view_of(self.a), view_of(self.b)
        a, b = first.inference.possibly_real, second.inference.possibly_real
        x = first.sample_positions(a), second.sample_positions(b)
        shared, in_a, in_b = np.intersect1d(*x, assume_unique=True, return_indices=True)
        if shared.size < max(FEWEST_POINTS, np.sum(whole.a.sampled | whole.b.sampled) / 2):
            return None
        view = _of_posteriors(first, second, shared, self._whole.curve.y_name)
        data, weighted = subtracted(a, in_a, b, in_b), first.inference.error_bars
        inference = replace(view.inference, samples=data, error_bars=weighted)
        return replace(view, inference=inference, curve=replace(view.curve, y=data.y))
