"""The rises, falls, peaks and dips that the data establish."""

from dataclasses import dataclass
from typing import Unpack

import numpy as np
lazy from matplotlib.axes import Axes

from wavecred.bands.critical.values import check_level
from wavecred.bands.features.established import established_features
from wavecred.bayes.noise.model import SHORT_CURVE
from wavecred.plots.look import Look
from wavecred.questions.bands import simultaneous_band
from wavecred.results.findings import Finding, Findings
from wavecred.view import View
from wavecred.wavelets.arrays import Array
lazy from wavecred.plots.questions import plot_features


@dataclass(frozen=True, eq=False, repr=False)
class Features(Findings):
    """A sequence of `Finding`, which are all true at once with probability `level`.

    A rise or a fall says that the curve goes up or down somewhere from `start` to `end`. A peak
    or a dip says that it has a local maximum or minimum between them.
    """

    level: float
    view: View

    @property
    def rises(self) -> tuple[Finding, ...]:
        return self._of_kind("rise")

    @property
    def falls(self) -> tuple[Finding, ...]:
        return self._of_kind("fall")

    @property
    def peaks(self) -> tuple[Finding, ...]:
        return self._of_kind("peak")

    @property
    def dips(self) -> tuple[Finding, ...]:
        return self._of_kind("dip")

    def plot(self, ax: Axes | None = None, **look: Unpack[Look]) -> Axes:
        """Draw the fit with each feature's interval, and return the axes."""
        return plot_features(simultaneous_band(self.view, self.level), self.found, ax, **look)

    def _sizes(self) -> Array:
        """Return how far each turn is from the curve's median, and each rise or fall goes."""
        view, table = self.view, self.table()
        start, end, position = (
            np.interp(view.axis.numbers(table[name]), view.axis.numbers(view.x), view.mean)
            for name in ("start", "end", "position")
        )
        turns = np.isin(table["kind"], ("peak", "dip"))
        return np.abs(np.where(turns, position - np.median(view.mean), end - start))

    def __repr__(self) -> str:
        title = f"Features of {self.view.curve.y_name}, all at once at {100 * self.level:g}%"
        lines, data = [title, self._listing()], self.view.inference.samples
        if data.outliers.size:
            lines.append(
                '  Lone far-out points are left out; set outliers to "keep" to count them.'
            )
        if self.found and data.noise.is_white and data.x.size < SHORT_CURVE:
            lines.append(
                "  This takes the noise as uncorrelated, which so few points cannot confirm."
            )
        return "\n".join(lines)


def find_features(view: View, level: float) -> Features:
    """See `Fit.features`."""
    level = check_level(level)
    data, rows = established_features(view.fitted.inference, level)
    x = view.sample_positions(data)
    return Features(tuple(Finding(kind, *x[places]) for kind, *places in rows), level, view)
