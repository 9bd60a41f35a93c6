"""Where in its period each x falls."""

from dataclasses import dataclass

import numpy as np

from wavecred.wavelets.arrays import Array

_CALENDAR = 0.1  # of a step: months and leap years move a date's phase by less
_ROUNDING = 1e-6  # of a step


@dataclass(frozen=True, eq=False)
class Folding:
    """The `phases`, from 0 up to `period`, of the sorted distinct `x`."""

    period: float
    x: Array
    phases: Array

    @staticmethod
    def of(x: Array, period: float, zero: float = 0.0) -> Folding:
        """Return ``(x - zero) % period``, with phases that all but recur made equal."""
        x = np.unique(x)
        if x.size < 2:
            raise ValueError(f"a cycle needs values at several x, not {x.size}")
        precision = 8 * float(np.spacing(np.abs(x).max()))
        if period < 100 * precision:
            raise ValueError(f"a period of {period:g} is below the precision of x")
        phases = (x - zero) % period
        step = min(float(np.median(np.diff(x))), period / 12)
        rounding = _ROUNDING * step + precision
        for tolerance, most in ((_CALENDAR * step, x.size // 2), (rounding, x.size)):
            if (merged := _merged(phases, period, tolerance, most)) is not None:
                return Folding(period, x, merged)
        return Folding(period, x, phases % period)

    @property
    def periods(self) -> float:
        """How many periods the x span, where the last stands for a step."""
        return float(np.ptp(self.x) / self.period * self.x.size / (self.x.size - 1))

    def require_cycle(self) -> None:
        """Refuse x that all fall at one phase."""
        if np.ptp(self.phases) == 0:
            raise ValueError(
                f"a period of {self.period:g} puts every x at the same place in the cycle; "
                "give it in the units of x, not as a number of points"
            )

    def at(self, where: Array) -> Array:
        """Return the phases of any x; between two of `x` they run evenly."""
        turns = np.round((np.diff(self.x) - np.diff(self.phases)) / self.period)
        rates = np.append((np.diff(self.phases) + turns * self.period) / np.diff(self.x), 1)
        left = np.maximum(np.searchsorted(self.x, where, "right") - 1, 0)
        return np.asarray((self.phases[left] + rates[left] * (where - self.x[left])) % self.period)


def rise_about(phases: Array, values: Array, period: float, reach: float) -> Array:
    """Return a periodic curve's rise from `reach` before each phase to as far after."""
    after, before = np.interp([phases + reach, phases - reach], phases, values, period=period)
    return np.asarray(after - before)


def _merged(phases: Array, period: float, tolerance: float, most: int) -> Array | None:
    """Return one phase for each cluster, if there are at most `most` and all are that tight."""
    shifted = np.where(phases > period - tolerance, phases - period, phases)
    ordered = np.sort(shifted)
    first = np.flatnonzero(np.diff(ordered, prepend=-np.inf) > tolerance)
    last = np.append(first[1:], ordered.size) - 1
    spans = ordered[last] - ordered[first]
    if first.size > most or spans.max() > tolerance or np.ptp(ordered) > period - tolerance:
        return None
    centres = ordered[(first + last) // 2]
    if centres[0] <= spans[0]:
        centres[0] = 0
    return np.asarray(centres[np.searchsorted(ordered[first], shifted, "right") - 1])
