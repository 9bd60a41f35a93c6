"""The user's x, which may be dates, as floats and as text."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wavecred.wavelets.arrays import Array

_TIME_UNITS: dict[str, Any] = {"d": "D", "h": "h", "min": "m", "s": "s"}
_TIME_UNITS |= {"ms": "ms", "µs": "us", "ns": "ns"}


@dataclass(frozen=True)
class Axis:
    """Turns x, which may be dates, into floats and back."""

    origin: np.datetime64 | np.timedelta64 | None = None

    @staticmethod
    def of(x: NDArray[Any]) -> Axis:
        return Axis(x.min() if x.dtype.kind in "mM" else None)

    def numbers(self, x: NDArray[Any]) -> Array:
        """Return dates as days since the origin, and numbers as they are."""
        if x.dtype.kind != ("f" if self.origin is None else self.origin.dtype.kind):
            kind = "numbers" if self.origin is None else "dates or times"
            raise ValueError(f"the curve's x are {kind}, so other positions must be {kind} too")
        return x if self.origin is None else (x - self.origin) / np.timedelta64(1, "D")

    def values(self, numbers: Array) -> NDArray[Any]:
        """Undo `numbers`, to the microsecond; within a second of a finer origin, the nanosecond."""
        if self.origin is None:
            return numbers
        fine = np.datetime_data(self.origin.dtype)[0] == "ns" and (abs(numbers) < 1 / 86_400).all()
        per_day, unit = (86_400e9, "m8[ns]") if fine else (86_400e6, "m8[us]")
        return np.asarray(self.origin + np.round(numbers * per_day).astype(unit))


def time_unit(x: NDArray[Any]) -> tuple[str, np.timedelta64]:
    """Return the name and the length of the unit in which these durations read best."""
    longest = np.abs(x[~np.isnat(x)] / np.timedelta64(1, "s")).max(initial=0)
    for name, code in _TIME_UNITS.items():
        if longest >= 3 * (np.timedelta64(1, code) / np.timedelta64(1, "s")):
            return name, np.timedelta64(1, code)
    return "s", np.timedelta64(1, "s")


def spell(x: NDArray[Any]) -> list[str]:
    """Return numbers or dates as short text."""
    if x.dtype.kind == "M":
        return [str(text) for text in np.datetime_as_string(x, unit="auto")]
    if x.dtype.kind == "m":
        name, unit = time_unit(x)
        return [f"{_spell_number(value)} {name}" for value in x / unit]
    return [_spell_number(value) if x.dtype.kind == "f" else str(value) for value in x]


def _spell_number(value: float) -> str:
    # Julian dates and Unix times say what matters in their last digits.
    whole_digits = len(f"{abs(value):.0f}") if abs(value) < 1e19 else 0
    return f"{value:.{min(max(8, whole_digits + 5), 15)}g}"
