"""The band for a curve's moving average."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wavecred.bands.critical.values import check_level
from wavecred.bands.curves.moving_average import Windows, moving_average_band
from wavecred.bands.curves.sample_means import local_dof, sample_means, sample_weights
from wavecred.bayes.sampling.glitches import filled
from wavecred.bayes.sampling.observations import Observations
from wavecred.bayes.scale import Scale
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
        view = self.view
        if callable(f):
            values = values_at(f, self.samples, "the curve")
        else:
            x = self.x if np.size(f) == self.x.size else view.x
            given = values_at(f, x, "the curve", view.curve)
            values = np.interp(view.axis.numbers(self.samples), view.axis.numbers(x), given)
        if np.isnan(values).any():
            raise ValueError("the curve has missing values")
        values = np.resize(values, self.windows.weights.size)
        if not view.scale.log:
            return self.windows.average(values)
        # A geometric mean is 0 wherever one of its values is.
        positive = values > 0
        logs = self.windows.average(np.log(np.where(positive, values, 1)))
        return np.where(self.windows.average(1.0 * ~positive) > 1e-12, 0, np.exp(logs))


def averaged_band(
    view: View, data: Observations | None, width: Width, level: float
) -> AveragedBand:
    """See `Fit.averaged_band`. `data`, at samples of `view`, may stand in for its own."""
    level, span = check_level(level), width_in_x(view, width)
    if data is None:
        data = view.fitted.inference.possibly_real
    else:
        view = replace(view, scale=Scale(), logs=None)
    samples, error_bars = view.sample_positions(data), view.inference.error_bars
    glitch = data.y - filled(data.y, np.isin(np.arange(data.y.size), data.outliers))[0]
    if view.period is not None:
        data, span = _three_periods(data, view.period), min(span, view.period)
        glitch = np.tile(glitch, 3)
    weights = sample_weights(data, error_bars)
    windows = Windows.around(view.axis.numbers(view.x), data.x, span, weights)
    if windows.used.size == 0:
        raise ValueError("no point of the grid has an observation within half of that width")
    means, dof = sample_means(data, error_bars), local_dof(data, error_bars)
    sd, q = moving_average_band(means, data.noise.sd, windows, dof, level)
    mean, days = windows.average(data.y), " days" * (view.axis.origin is not None)
    # Each outlier may be real or not, so the limits take in both readings.
    down, up = (windows.average(np.maximum(s * glitch, 0)) if glitch.any() else 0 for s in (1, -1))
    return AveragedBand(
        x=view.x[windows.used],
        estimate=view.scale.back(mean),
        lower=view.scale.back(mean - down - q * sd),
        upper=view.scale.back(mean + up + q * sd),
        level=level,
        kind=f"band for the {'geometric ' * view.scale.log}average over {span:.4g}{days}",
        critical_value=q,
        width=span,
        view=view,
        windows=windows,
        samples=samples,
        **view.labels,
    )


def _three_periods(data: Observations, period: float) -> Observations:
    """Continue the samples both ways, so that a window can lie across the seam."""
    x = np.concatenate([data.x - period, data.x, data.x + period])
    noise = replace(data.noise, sd=np.tile(data.noise.sd, 3))
    return replace(data, x=x, y=np.tile(data.y, 3), noise=noise, row_sd=np.tile(data.row_sd, 3))
