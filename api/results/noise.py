"""The noise of a fit as users hold it."""

from __future__ import annotations

import textwrap
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Unpack

import numpy as np
from numpy.typing import NDArray
lazy from matplotlib.axes import Axes

from wavecred.plots.look import Look
from wavecred.results.base import Result
from wavecred.view import View
from wavecred.wavelets.arrays import Array, read_only
lazy from wavecred.plots.noise import plot_noise


@dataclass(frozen=True, eq=False, repr=False)
class FitNoise(Result):
    """The noise that a fit found, or was given. Printing it describes it in words.

    Attributes
    ----------
    x : (n,) array
    sd : (n,) array
        The standard deviation of one row, in y's units.
    correlation : (lags,) array
        Between points that are 0, 1, 2, ... apart, and zero beyond; ``[1]`` for white noise.
    """

    _view: View

    @property
    def x(self) -> NDArray[Any]:
        return self._view.x

    @cached_property
    def sd(self) -> Array:
        samples = self._view.inference.samples
        return read_only(np.interp(self._view.axis.numbers(self.x), samples.x, samples.row_sd))

    @property
    def correlation(self) -> Array:
        return read_only(self._view.fitted.inference.noise.correlation)

    def table(self) -> dict[str, NDArray[Any]]:
        """Return the columns x and sd."""
        return {"x": self.x, "sd": self.sd}

    def plot(self, ax: Axes | None = None, **look: Unpack[Look]) -> Axes:
        """Draw the sd along x over the residuals' sizes, with the correlation beside it."""
        view = self._view
        data, fitted = view.inference.samples, view.fitted.inference
        residuals = (fitted.samples.y - fitted.observed.mean) * data.row_sd / fitted.noise.sd
        names = view.curve.x_name, view.curve.y_name
        x = view.sample_positions(data)
        return plot_noise(x, data.row_sd, residuals, self.correlation, names, ax, look)

    def _caption(self) -> str:
        return f"Noise of {self._view.curve.y_name}: {describe(self._view)}"

    def __repr__(self) -> str:
        return textwrap.fill(self._caption(), 100, subsequent_indent="  ")


def describe(view: View) -> str:
    """Return the noise in words: its kind, its size and where that came from."""
    data = view.fitted.inference.samples
    noise, low, high = view.fitted.inference.noise, data.row_sd.min(), data.row_sd.max()
    spelt = (lambda sd: f"{100 * sd:.3g}%") if view.scale.log else "{:.3g}".format
    size = spelt(low) if high < 1.001 * low else f"from {spelt(low)} to {spelt(high)}"
    size += " of the curve" * view.scale.log
    if data.rescaled:
        origin = "the error bars, scaled up"
    else:
        origin = "as given" if np.isinf(noise.dof) else "estimated"
    parts = [noise.description + " (in logs)" * view.scale.log, f"sd {size}, {origin}"]
    if not noise.is_white:
        parts.insert(1, f"lag-1 correlation {noise.correlation[1]:.2f}")
    return "; ".join(parts)
