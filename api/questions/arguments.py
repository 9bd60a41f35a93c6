"""What users state along a fit's x: widths, ranges and other curves."""

import re
from collections.abc import Callable
from datetime import date, timedelta
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wavecred.alignment import on_x
from wavecred.axis import Axis, spell
from wavecred.curve import Curve
from wavecred.inputs import positions
from wavecred.view import View
from wavecred.wavelets.arrays import Array

type Width = float | str | timedelta | np.timedelta64
type Place = float | str | date | timedelta | np.datetime64 | np.timedelta64 | None
type Values = ArrayLike | Callable[[NDArray[Any]], ArrayLike]

_DAYS = {"y": 365.2425, "mo": 365.2425 / 12, "w": 7, "d": 1, "h": 1 / 24}
_DAYS |= {"min": 1 / 1440, "s": 1 / 86_400, "ms": 1 / 86_400_000}
_DURATION = re.compile(rf"(\d+\.?\d*|\.\d+) ?({'|'.join(_DAYS)})")


def width_in_x(view: View, width: Width) -> float:
    """Return a positive width on the samples' scale, where dates count in days."""
    return length_in_x(view.axis, width)


def length_in_x(axis: Axis, width: Width, name: str = "width") -> float:
    """Return `width_in_x` for any length along `axis`, which messages call `name`."""
    days = _days(width)
    dated = axis.origin is not None
    if days is not None and not dated:
        raise ValueError(f"x is numbers, so the {name} must be a number, not {width!r}")
    value = _number(width) if days is None else days
    if not 0 < value < np.inf:
        durations = f" of days, or a duration such as 30d (in {', '.join(_DAYS)})" * dated
        raise ValueError(f"the {name} must be a positive number{durations}, not {width!r}")
    return value


def range_in_x(view: View, start: Place, end: Place) -> tuple[float, float]:
    """Return a range on the samples' scale, cut to the data; None is the data's end."""
    first, last = map(float, view.inference.samples.x[[0, -1]])
    low = first if start is None else _place(view, start)
    high = last if end is None else _place(view, end)
    if not max(low, first) < min(high, last):
        whole = " to ".join(spell(view.axis.values(view.inference.samples.x[[0, -1]])))
        given = " to ".join(spell(view.axis.values(np.array([low, high]))))
        raise ValueError(f"the range must ascend and lie within the data, {whole}, not {given}")
    return max(low, first), min(high, last)


def values_at(f: Values, x: NDArray[Any], name: str, curve: Curve | None = None) -> Array:
    """Return a number, an array or a function of x as one value for each of `x`; see `on_x`."""
    given = f(x) if callable(f) else f
    if np.ndim(given) == 0:
        if not np.isfinite(value := _number(given)):
            raise ValueError(f"{name} must be a number, an array or a function, not {given!r}")
        return np.full(x.size, value)
    return on_x(np.asanyarray(given), x, None, name) if callable(f) else on_x(f, x, curve, name)


def _number(value: Any) -> float:
    try:
        return np.nan if np.iscomplexobj(value) else float(value)
    except TypeError, ValueError:
        return np.nan


def _days(value: Any) -> float | None:
    if isinstance(value, timedelta):
        value = positions([value])[0]  # keeps pandas' nanoseconds
    if isinstance(value, np.timedelta64):
        if np.datetime_data(value.dtype)[0] in ("Y", "M"):
            value = value.astype("timedelta64[s]")
        return float(value / np.timedelta64(1, "D"))
    match = _DURATION.fullmatch(value) if isinstance(value, str) else None
    return float(match[1]) * _DAYS[match[2]] if match else None


def _place(view: View, value: Any) -> float:
    kind = view.x.dtype.kind
    try:
        if kind == "M":
            dates = positions([np.datetime64(value) if str(value).isdigit() else value])
            return float(view.axis.numbers(dates)[0])
        days = _days(value) if kind == "m" else None
        if days is not None:
            return days - float(view.axis.origin / np.timedelta64(1, "D"))  # type: ignore[operator]
        if kind == "f" and _days(value) is None and np.isfinite(_number(value)):
            return _number(value)
    except ValueError:
        pass
    wanted = {"f": "numbers", "M": "dates such as 1990-01-31", "m": "durations such as 30s"}[kind]
    raise ValueError(f"the range's ends must be {wanted}, not {value!r}")
