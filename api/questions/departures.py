"""Where a band leaves a reference."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Unpack

import numpy as np
lazy from matplotlib.axes import Axes

from wavecred.alignment import interpolated
from wavecred.curve import Curve
from wavecred.inputs import as_curve
from wavecred.plots.look import Look
from wavecred.questions.arguments import Values, Width, values_at
from wavecred.questions.averaged import averaged_band
from wavecred.questions.bands import simultaneous_band
from wavecred.results.band import Band
from wavecred.results.findings import Finding, Findings
from wavecred.view import View
from wavecred.wavelets.arrays import Array, Indices
lazy from wavecred.plots.questions import plot_departures


@dataclass(frozen=True, eq=False, repr=False)
class Departures(Findings):
    """A sequence of `Finding`: the stretches where the whole band is "above" or "below".

    A stretch's position is where the band clears the reference by most.

    Attributes
    ----------
    band : Band
    reference : (n,) array
        On ``band.x``; NaN where there is none.
    side : (n,) int array
        1 where the band is above it, -1 where below, and otherwise 0.
    reference_name : str
    """

    band: Band
    reference: Array
    side: Indices
    reference_name: str

    def plot(self, ax: Axes | None = None, **look: Unpack[Look]) -> Axes:
        """Draw the band, the reference and the stretches, and return the axes."""
        return plot_departures(self, ax, **look)

    def __repr__(self) -> str:
        title = f"Stretches where {self.band.y_name} leaves {self.reference_name}"
        return f"{title}, by its {100 * self.band.level:g}% {self.band.kind}\n{self._listing()}"


def departures(band: Band, reference: Array, name: str) -> Departures:
    """Return the stretches where `band` excludes `reference`, which is given on its x."""
    clearance = np.maximum(band.lower - reference, reference - band.upper)
    side = (band.lower > reference).astype(int) - (band.upper < reference)
    edges = np.flatnonzero(np.diff(side, prepend=0, append=0))
    found = tuple(
        Finding(
            "above" if side[first] > 0 else "below",
            *band.x[[first, stop - 1, first + clearance[first:stop].argmax()]],
        )
        for first, stop in pairwise(edges)
        if side[first]
    )
    return Departures(found, band, reference, side, name)


def fit_departures(
    view: View, reference: Values | Curve, level: float, width: Width | None
) -> Departures:
    """See `Fit.departures`."""
    values = reference_values(view, reference, "the reference")
    if np.isnan(values).all():
        raise ValueError("the reference has no value within the curve's range of x")
    name = f"{values[0]:g}" if (values == values[0]).all() else "the reference"
    if width is None:
        return departures(simultaneous_band(view, level), values, name)
    band = averaged_band(view, view.inference.possibly_real, width, level)
    missing = np.isnan(values)
    averaged = np.where(band.smooth(missing) > 0, np.nan, band.smooth(np.where(missing, 0, values)))
    return departures(band, averaged, name)


def reference_values(view: View, reference: Values | Curve, name: str) -> Array:
    """Return a number, array, Series, function or `Curve` on ``view.x``; NaN where it has none."""
    if not isinstance(reference, Curve):
        return values_at(reference, view.x, name, view.curve)
    curve = as_curve(reference, None, 1.0)
    if curve.x.dtype.kind != view.x.dtype.kind:
        raise ValueError(f"the curve and {name} must both have numbers for x, or both dates")
    return interpolated(curve.x, curve.y, view.x, bridge_gaps=True)
