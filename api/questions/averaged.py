"""The band for a curve's moving average."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from wavecred.bands.critical.values import check_level
from wavecred.bands.curves.local_means import LocalMeans
from wavecred.bands.curves.moving_average import Windows, moving_average_band
from wavecred.bayes.sampling.observations import Observations
from wavecred.questions.arguments import (
    Values,
    Width,
    local_dof,
    sample_positions,
    sample_weights,
    values_at,
    width_in_x,
)
from wavecred.results.band import Band
from wavecred.wavelets.arrays import Array

if TYPE_CHECKING:
    from wavecred.fitting import Fit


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
    fit: "Fit"
    windows: Windows
    samples: NDArray[Any]

    def smooth(self, f: Values) -> Array:
        """Return the average of a curve that the band covers, at `x`.

        `f` is a function of x, or the curve's values on the fit's x or the band's.
        """
        if callable(f):
            values = values_at(f, self.samples, "the curve")
        else:
            x = self.x if np.size(f) == self.x.size else self.fit.x
            floats = self.fit.axis.numbers
            values = np.interp(floats(self.samples), floats(x), values_at(f, x, "the curve"))
        if np.isnan(values).any():
            raise ValueError("the curve has missing values")
        return self.windows.average(values)


def averaged_data(fit: "Fit") -> Observations:
    """Return what an average counts: far-out points too, as they may be real, unless dropped."""
    return fit.data if fit.spans_outliers else fit.data.without_outliers()


def averaged_band(fit: "Fit", data: Observations, width: Width, level: float) -> AveragedBand:
    """Return the band from `data`, which lie at samples of `fit`; see `Fit.averaged_band`."""
    level, span = check_level(level), width_in_x(fit, width)
    weights = sample_weights(fit, data)
    windows = Windows.around(fit.axis.numbers(fit.x), data.x, span, weights)
    if windows.used.size == 0:
        raise ValueError("no point of the grid has an observation within half of that width")
    means = LocalMeans(data.y, weights, data.noise.sd, data.noise.correlation)
    mean, sd, q = moving_average_band(means, windows, local_dof(fit, data), level)
    return AveragedBand(
        x=fit.x[windows.used],
        estimate=mean,
        lower=mean - q * sd,
        upper=mean + q * sd,
        level=level,
        kind=f"band for the average over {span:.4g}{' days' * (fit.axis.origin is not None)}",
        critical_value=q,
        curve=fit.curve,
        outliers=fit.outliers,
        x_name=fit.curve.x_name,
        y_name=fit.curve.y_name,
        width=span,
        fit=fit,
        windows=windows,
        samples=sample_positions(fit, data),
    )
