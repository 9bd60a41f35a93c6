"""Output grids as the command line spells them."""

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wavecred.curve import MAX_POINTS

_USAGE = "give a count, START:STOP:STEP, or dates such as 1960-01-01:2000-01-01:30d"
_UNITS = {"y": "Y", "mo": "M", "w": "W", "d": "D", "h": "h", "min": "m", "s": "s", "ms": "ms"}
_DATE = r"\d{4}-\d\d(?:-\d\d(?:T\d\d:\d\d(?::\d\d)?)?)?"
_DATES = re.compile(rf"({_DATE}):({_DATE}):(\d{{1,9}})({'|'.join(_UNITS)})")


def parse_grid(spec: str) -> int | NDArray[Any]:
    """Return a count, or the points from START to STOP inclusive, for `Fit.at`."""
    try:
        if spec.isdecimal():
            return _checked(int(spec))
        if match := _DATES.fullmatch(spec):
            return _dates(*match.groups())
        if spec.count(":") != 2 or re.search(r"[^-+.\deE:]", spec):
            raise ValueError(_USAGE)
        start, stop, step = map(float, spec.split(":"))
        if not (start < stop and step > 0):
            raise ValueError("START must be below STOP, and STEP above zero")
        count = _checked(np.floor((stop - start) / step + 1e-9) + 1)
        # Rounding far below the step turns 0.30000000000000004 back into 0.3.
        digits = 9 - int(np.floor(np.log10(step)))
        points = start + step * np.arange(count)
        return np.minimum(points.round(digits) if 0 <= digits <= 22 else points, stop)
    except ValueError as error:
        raise ValueError(f"--grid {spec}: {error}") from None


def _dates(first: str, last: str, count: str, unit: str) -> NDArray[Any]:
    start, stop = np.datetime64(first, "ms"), np.datetime64(last, "ms")
    step = np.timedelta64(int(count), _UNITS[unit])  # type: ignore[call-overload]
    if not (start < stop and int(count)):
        raise ValueError("START must be before STOP, and STEP above zero")
    if unit in ("y", "mo"):
        if start != start.astype("datetime64[M]"):
            raise ValueError("steps of months or years must start on the first of a month")
        start, stop = start.astype("datetime64[M]"), stop.astype("datetime64[M]")
    points = start + step * np.arange(_checked((stop - start) // step + 1))
    return np.asarray(points, dtype="datetime64[us]")


def _checked(count: float) -> int:
    if not 2 <= count <= MAX_POINTS:
        raise ValueError(f"a grid must have from 2 to {MAX_POINTS:,} points")
    return int(count)
