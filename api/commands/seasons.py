"""The table and the figure of a fit with --season."""

from dataclasses import dataclass

import numpy as np

from wavecred.files.band_table import Table
from wavecred.fitted import Fit
from wavecred.results.band import Band
from wavecred.view import view_of
from wavecred.wavelets.arrays import Indices


@dataclass(frozen=True)
class Seasons:
    """The bands of a trend and a cycle, and each x of the trend's place in the cycle."""

    trend: Band
    cycle: Band
    places: Indices

    @classmethod
    def of(cls, fit: Fit, level: float) -> Seasons:
        whole, cycle = view_of(fit), view_of(fit.cycle)
        assert cycle.period is not None
        seen = ~np.isnan(whole.curve.y)
        rows, first = np.unique(whole.axis.numbers(whole.curve.x[seen]), return_index=True)
        known, x = cycle.axis.numbers(cycle.curve.x[seen][first]), whole.axis.numbers(fit.x)
        # Calendar months are uneven, so an x between rows goes by the row before it.
        before = np.maximum(np.searchsorted(rows, x, "right") - 1, 0)
        phases = cycle.axis.values(np.mod(known[before] + (x - rows[before]), cycle.period))
        band = fit.cycle.at(np.union1d(phases, cycle.x)).band(level)
        return cls(fit.trend.band(level), band, np.searchsorted(band.x, phases))

    def table(self) -> Table:
        """Return the columns that go beside those of the whole curve."""
        trend, cycle = self.trend, self.cycle
        return {
            "trend": trend.estimate,
            "trend_lower": trend.lower,
            "trend_upper": trend.upper,
            "phase": cycle.x[self.places],
            "cycle": cycle.estimate[self.places],
            "cycle_lower": cycle.lower[self.places],
            "cycle_upper": cycle.upper[self.places],
        }
