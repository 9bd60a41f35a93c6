"""Users' arrays, checked and turned into a `Curve`."""

from dataclasses import replace
from datetime import date
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wavecred.curve import MAX_POINTS, Curve
from wavecred.wavelets.arrays import Array, Mask

_LARGEST, _SMALLEST = 1e120, 1e-120  # variances must stay within floats


def columns(data: Any, *arguments: Any) -> list[Any]:
    """Return the arguments, with each name of a column of `data` replaced by that column."""
    if data is None:
        return list(arguments)
    return [data[value] if isinstance(value, str) else value for value in arguments]


def as_curve(y: Curve | ArrayLike, x: ArrayLike | None, sigma: ArrayLike | None) -> Curve:
    """Return the data as a checked `Curve`, whose `error` is `sigma` if that is one per point."""
    if isinstance(y, Curve):
        if x is not None:
            raise ValueError("a Curve has its own x, so give no other")
        curve = y
    else:
        curve = Curve(np.empty(0), np.empty(0), x_name=_name(x, "x"), y_name=_name(y, "y"))
    values = numbers(curve.y if curve is y else y, "y")
    given_x = curve.x if curve is y else x
    where = np.arange(float(values.size)) if given_x is None else positions(given_x)
    errors = curve.error if sigma is None else numbers(sigma, "sigma") if np.ndim(sigma) else None
    for name, other in (("x", where), ("sigma", errors)):
        if other is not None and len(other) != values.size:
            raise ValueError(f"{name} has {len(other)} values, but y has {values.size}")
    size = np.nanmax(np.abs(values), initial=0)
    if size > _LARGEST or 0 < size < _SMALLEST:
        raise ValueError(f"y reaches {size:.0e}: rescale it to between 1e-120 and 1e120")
    if errors is not None:
        errors = numbers(errors, "sigma")
        bad = ~(errors > 0) & ~np.isnan(values)
        _refuse(bad, "error bars must be positive, but are zero, negative or missing")
    return replace(curve, x=where, y=values, error=errors)


def single_sigma(sigma: Any) -> float | None:
    """Return `sigma` if it is one number, and otherwise None."""
    if sigma is None or np.ndim(sigma):
        return None
    value = float(numbers([sigma], "sigma")[0])
    if not _SMALLEST < value < _LARGEST:
        raise ValueError(f"sigma must be a positive standard deviation, not {sigma}")
    return value


def numbers(values: Any, name: str) -> Array:
    """Return a new one-dimensional float array, with NaN for what is missing or masked."""
    array = _vector(values, name)
    if array.dtype.kind in "cmM":
        raise ValueError(f"{name} must be real numbers, not {array.dtype}")
    try:
        if hasattr(values, "to_numpy") and array.dtype == object:  # pandas' NA is no float
            array = values.to_numpy(dtype=float, na_value=np.nan)
        floats: Array = array.astype(float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be numbers: {error}") from None
    if np.ma.isMaskedArray(values):
        floats[np.ma.getmaskarray(values)] = np.nan
    _refuse(np.isinf(floats), f"{name} is infinite")
    return floats


def positions(values: Any, name: str = "x") -> NDArray[Any]:
    """Return x as floats, or as datetime64 or timedelta64 with a unit of a day or less."""
    array = _vector(values, name)
    if array.dtype == object and array.size and isinstance(array[0], date):
        import pandas as pd

        array = pd.to_datetime(array, utc=True).tz_localize(None).to_numpy()
    if array.dtype.kind in "mM":
        # Months and years differ in length, so count them in days.
        array = array.astype(np.result_type(array.dtype, f"{array.dtype.kind}8[D]"))
    else:
        array = numbers(values, name)
    _refuse(np.isnan(array), f"{name} is missing")
    return array


def _vector(values: Any, name: str) -> NDArray[Any]:
    try:
        array = np.asarray(values)
    except ValueError:
        raise ValueError(f"{name} must be one-dimensional, not a ragged list") from None
    if array.ndim == 0 and isinstance(values, str):
        raise ValueError(f"{name} must be an array, not text; wavecred.read opens a file")
    if array.ndim != 1:
        hint = "; fit_many takes one curve per row" if name == "y" and array.ndim == 2 else ""
        raise ValueError(f"{name} must be one-dimensional, not of shape {array.shape}{hint}")
    if array.size > MAX_POINTS:
        raise ValueError(f"{name} has {array.size:,} values; the limit is {MAX_POINTS:,}")
    return array


def _refuse(bad: Mask, fault: str) -> None:
    if bad.any():
        rows = np.flatnonzero(bad) + 1
        more = f" and {rows.size - 8} more" if rows.size > 8 else ""
        listed = ", ".join(map(str, rows[:8]))
        raise ValueError(f"{fault} in row{'s' * (rows.size > 1)} {listed}{more} (counted from 1)")


def _name(values: object, default: str) -> str:
    name = getattr(values, "name", None)
    return default if name is None else str(name)
