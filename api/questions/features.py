"""The rises, falls, peaks and dips that the data establish."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from wavecred.bands.critical.values import check_level
from wavecred.bands.curves.local_means import LocalMeans
from wavecred.bands.features.slopes import find_changes, stretches, turns
from wavecred.bayes.noise.model import SHORT_CURVE
from wavecred.questions.arguments import local_dof, sample_positions, sample_weights
from wavecred.results.findings import Finding, Findings

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from wavecred.fitting import Fit


@dataclass(frozen=True, eq=False, repr=False)
class Features(Findings):
    """A sequence of `Finding`, which are all true at once with probability `level`.

    A rise or a fall says that the curve goes up or down somewhere from `start` to `end`. A peak
    or a dip says that it has a local maximum or minimum between them.
    """

    level: float
    fit: "Fit"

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

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the fit with each feature's interval, and return the axes."""
        from wavecred.plots.questions import plot_features

        return plot_features(self, ax)

    def __repr__(self) -> str:
        title = f"Features of {self.fit.curve.y_name}, all at once at {100 * self.level:g}%"
        lines, data = [title, self._listing()], self.fit.data
        if data.outliers.size:
            lines.append(
                '  Lone far-out points are left out; set outliers to "keep" to count them.'
            )
        if self.found and data.noise.is_white and data.x.size < SHORT_CURVE:
            lines.append(
                "  This takes the noise as uncorrelated, which so few points cannot confirm."
            )
        return "\n".join(lines)


def find_features(fit: "Fit", level: float) -> Features:
    """See `Fit.features`."""
    level = check_level(level)
    # What the other points show is true whether a far-out point is a glitch or a real spike.
    data = fit.data.without_outliers()
    means = LocalMeans(data.y, sample_weights(fit, data), data.noise.sd, data.noise.correlation)
    rises, falls = find_changes(means, local_dof(fit, data), level)
    rows = [("rise", *group) for group in stretches(rises)]
    rows += [("fall", *group) for group in stretches(falls)]
    extreme = 0
    for is_peak, first, last in turns(rises, falls):
        # Neighbouring intervals overlap, and their positions must keep their order.
        earliest = min(max(first, extreme) + 1, last - 1)
        inside = fit.model.mean[earliest:last]
        extreme = earliest + int(inside.argmax() if is_peak else inside.argmin())
        rows.append(("peak" if is_peak else "dip", first, last, extreme))
    # A split is named by the point after it, so a rise comes before its peak and a fall after.
    rows.sort(key=lambda row: (row[3], row[0] in ("peak", "dip")))
    x = sample_positions(fit, data)
    return Features(tuple(Finding(kind, *x[places]) for kind, *places in rows), level, fit)
