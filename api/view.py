"""An inference as the user sees it: on their own x, under their own names."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wavecred.alignment import on_x
from wavecred.axis import Axis
from wavecred.bayes.inference import Inference
from wavecred.bayes.posterior import Posterior, stream
from wavecred.bayes.sampling.observations import Observations
from wavecred.bayes.sampling.ties import nearly_tied
from wavecred.bayes.scale import Scale, exponentiated
from wavecred.curve import Curve
from wavecred.wavelets.arrays import Array, Immutable, Indices, read_only, with_read_only_arrays

_PLAIN = Scale()


@dataclass(frozen=True, eq=False, repr=False)
class View(Immutable):
    """What a question takes: an `Inference`, and the labels for its answer.

    Attributes
    ----------
    inference : Inference
        In y's own units, and not clipped to any bounds.
    curve : Curve
        The rows and their names. Its x include those of all the samples.
    axis : Axis
        Goes between the user's x and the inference's floats.
    x : (n,) array
        Where answers are reported; sorted and distinct.
    scale : Scale
    logs : Inference or None
        The fit itself, if it was of logs; see `fitted`.
    period : float or None
        That by which x was folded.
    parts : (trend, cycle) or None
        The views of a series with a season.
    notes : pairs of label and text
        For the summary.
    """

    inference: Inference
    curve: Curve
    axis: Axis
    x: NDArray[Any]
    scale: Scale = _PLAIN
    logs: Inference | None = None
    period: float | None = None
    parts: tuple[View, View] | None = None
    notes: tuple[tuple[str, str], ...] = ()

    @staticmethod
    def of(
        inference: Inference, curve: Curve, scale: Scale = _PLAIN, axis: Axis | None = None
    ) -> View:
        """Return the view on the curve's own x, from the first sample to the last.

        The inference is of ``scale.forward(curve.y)`` against x on `axis`, by default the curve's.
        """
        rising = (curve.x[1:] > curve.x[:-1]).all()
        axis, x = axis or Axis.of(curve.x), curve.x if rising else np.unique(curve.x)
        where, (first, last) = axis.numbers(x), inference.samples.x[[0, -1]]
        x = x[(where >= first) & (where <= last)]
        if scale.log:
            return View(exponentiated(inference), curve, axis, x, scale, inference)
        return View(inference, curve, axis, x, scale)

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state | {"curve": with_read_only_arrays(state["curve"])})

    @property
    def fitted(self) -> View:
        """This view on the scale of the fit, where the law is symmetric; `scale.back` returns."""
        # A view that cached itself would hold its arrays until the next garbage collection.
        return self._unscaled if self.logs or self.scale.is_bounded else self

    @cached_property
    def _unscaled(self) -> View:
        if self.logs is None:
            return replace(self, scale=_PLAIN)
        curve = self.curve
        error = None if curve.error is None else curve.error / curve.y
        logs = replace(curve, y=np.log(curve.y), error=error, y_name=f"log {curve.y_name}")
        return replace(self, inference=self.logs, curve=logs, scale=_PLAIN, logs=None)

    @cached_property
    def reported(self) -> tuple[Posterior, Indices | slice]:
        """The posterior on `x` and the samples, and the place of `x` in it."""
        return self.inference.at(self.axis.numbers(self.x))

    @cached_property
    def mean(self) -> Array:
        """The estimate on `x`, within the bounds."""
        posterior, shown = self.fitted.reported
        return read_only(self.scale.back(posterior.mean[shown]))

    @cached_property
    def outliers(self) -> Indices:
        """The rows of `curve` that are lone far-out points."""
        data, rows = self.inference.samples, np.flatnonzero(~np.isnan(self.curve.y))
        if not data.outliers.size:
            return read_only(rows[:0])
        return read_only(rows[np.isin(self.fitted_x(), data.x[data.outliers])])

    def fitted_x(self) -> Array:
        """Return the x of each row that has a y, as the fit took it."""
        x = self.axis.numbers(self.curve.x)[~np.isnan(self.curve.y)]
        return nearly_tied(x) if self.period is None else x

    @property
    def extent(self) -> NDArray[Any]:
        """The least and the greatest x at which the curve is known, in the user's terms."""
        if self.period is not None:
            return self.axis.values(np.array([0, self.period]))
        return self.sample_positions(self.inference.samples)[[0, -1]]

    @property
    def remarks(self) -> dict[str, str]:
        """Lines for the summary about the scale and the cycle, by their labels."""
        lower, values = self.scale.lower, self.inference.samples.y
        if lower == 0 and values.min() > 2 * np.ptp(values):  # out of any band's reach
            lower = -np.inf
        limits = (("least", lower), ("most", self.scale.upper))
        words = ["fitted in logs, and reported in the data's units"] * self.scale.log
        if bounds := [f"at {side} {value:g}" for side, value in limits if np.isfinite(value)]:
            words.append(f"the curve is {' and '.join(bounds)}")
        return ({"scale": "; ".join(words)} if words else {}) | dict(self.notes)

    @property
    def labels(self) -> dict[str, Any]:
        """The keywords that give a `Band` its data and its names."""
        names = {"x_name": self.curve.x_name, "y_name": self.curve.y_name}
        return {"curve": self.curve, "outliers": self.outliers, **names}

    def sample(self, count: int, rng: np.random.Generator) -> Array:
        """Draw curves on `x`, within the bounds."""
        posterior, shown = self.fitted.reported
        draws, first = np.empty((count, self.x.size)), 0
        for batch in stream(posterior, count, rng):
            draws[first : (first := first + len(batch))] = self.scale.back(batch[:, shown])
        return draws

    def sample_positions(self, data: Observations) -> NDArray[Any]:
        """Return ``data.x`` as the user gave it; a round trip through floats could round a date."""
        given = np.unique(self.curve.x)
        return np.asarray(given[np.searchsorted(self.axis.numbers(given), data.x)])

    def observed_values(self, f: ArrayLike) -> Array:
        """Return a curve that is given on `x` at the samples."""
        values = on_x(f, self.x, self.curve, "the curve")
        return np.interp(self.inference.samples.x, self.axis.numbers(self.x), values)


def view_of(fit: object, otherwise: str = "expected the result of wavecred.fit") -> View:
    """Return the view behind a `Fit`, for a function that users hand one; or raise `otherwise`."""
    view = getattr(fit, "_view", None)
    if not isinstance(view, View):
        raise ValueError(otherwise)
    return view
