"""The band for a curve's moving average."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wavecred.bands.critical.values import check_level
from wavecred.bands.curves.moving_average import Windows, moving_average_band
from wavecred.bands.curves.sample_means import local_dof, sample_means, sample_weights
from wavecred.bayes.sampling.observations import Observations
from wavecred.questions.arguments import (
    Values,
    Width,
    values_at,
    width_in_x,
)
from wavecred.results.band import Band
from wavecred.view import View
from wavecred.wavelets.arrays import Array


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class AveragedBand(Band):
    """A `Band` for ``smooth(f)``, the true curve's moving average, and not for the curve itself.

    Attributes
    ----------
    x : (m,) array
        The fit's x, less those with no observation within half a width.
    width : float
        In x's units; in days for dates.
    """

    width: float
    view: View
    windows: Windows
    samples: NDArray[Any]

    def smooth(self, f: Values) -> Array:
        """Return the average of a curve that the band covers, at `x`.

        `f` is a function of x, or the curve's values on the fit's x or the band's.
        """
        if callable(f):
            values = values_at(f, self.samples, "the curve")
        else:
            x = self.x if np.size(f) == self.x.size else self.view.x
            floats = self.view.axis.numbers
            values = np.interp(floats(self.samples), floats(x), values_at(f, x, "the curve"))
        if np.isnan(values).any():
            raise ValueError("the curve has missing values")
        return self.windows.average(values)


def averaged_band(view: View, data: Observations, width: Width, level: float) -> AveragedBand:
    """Return the band from `data`, which lie at samples of `view`; see `Fit.averaged_band`."""
    level, span = check_level(level), width_in_x(view, width)
    error_bars = view.inference.error_bars
    weights = sample_weights(data, error_bars)
    windows = Windows.around(view.axis.numbers(view.x), data.x, span, weights)
    if windows.used.size == 0:
        raise ValueError("no point of the grid has an observation within half of that width")
    means = sample_means(data, error_bars)
    mean, sd, q = moving_average_band(means, windows, local_dof(data, error_bars), level)
    return AveragedBand(
        x=view.x[windows.used],
        estimate=mean,
        lower=mean - q * sd,
        upper=mean + q * sd,
        level=level,
        kind=f"band for the average over {span:.4g}{' days' * (view.axis.origin is not None)}",
        critical_value=q,
        width=span,
        view=view,
        windows=windows,
        samples=view.sample_positions(data),
        **view.labels,
    )
