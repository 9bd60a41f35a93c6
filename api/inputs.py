"""Users' arrays, checked and turned into a `Curve`."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
lazy import pandas as pd

from wavecred.curve import MAX_POINTS, Curve
from wavecred.wavelets.arrays import Array, Mask

_LARGEST, _SMALLEST = 1e120, 1e-120  # variances must stay within floats
_LEAST_CODE, _CODE_RATIO, _MOST_CODES = 1e18, 1e9, 3  # 1e18 takes in the 64-bit limits
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_LIKE_A_DATE = re.compile(
    rf"\s*(\d+[-/. ](\d\d?|{_MONTH})[-/. ]\d|{_MONTH}[-. ]+\d|\d\d?[-/]\d{{4}}$|\d{{4}} ?Q\d)", re.I
)
_ISO_DURATION = re.compile(r"PT?\d.*[WDHMS]$|\d+:\d\d:\d\d(\.\d+)?$")
_BAD_ERRORS = "error bars must be positive, but are zero, negative or missing"
_LEAVING_OUT = '; to leave such rows out, make their error inf, or read with --where "COLUMN>0"'


def columns(data: Any, *arguments: Any) -> list[Any]:
    """Return the arguments, with each name of a column of `data` replaced by that column."""
    if data is None:
        return list(arguments)
    return [_column(data, value) if isinstance(value, str) else value for value in arguments]


def as_curve(y: Curve | ArrayLike, x: ArrayLike | None, sigma: ArrayLike | None) -> Curve:
    """Return the data as a checked `Curve`, whose `error` is `sigma` if that is one per point.

    A row with an overflow code, or an infinite or masked error bar, has no value. One with a masked
    x is left out.
    """
    given_x: Any = x
    if isinstance(y, Curve):
        if x is not None:
            raise ValueError("a Curve has its own x, so give no other")
        curve, values, given_x = y, numbers(y.y, "y"), y.x
    else:
        values, index = numbers(y, "y"), index_of(y)
        _check_row_order(index, x=x, sigma=sigma)
        if x is None and index is not None:
            given_x = index_positions(index, refuse_doubt=True)
        x_name = _name(index if x is None and given_x is not None else x, "x")
        curve = Curve(np.empty(0), np.empty(0), x_name=x_name, y_name=_name(y, "y"), index=index)
    kept: Any = slice(None)
    if given_x is None:
        given_x = np.arange(float(values.size))
    elif np.ma.is_masked(given_x) and np.shape(given_x) == values.shape:
        kept = ~np.ma.getmaskarray(given_x)
        given_x = given_x.filled(given_x[kept][0] if kept.any() else 0)
    where = positions(given_x)
    errors = curve.error if sigma is None else sigma if np.ndim(sigma) else None
    if errors is not None:
        errors = np.where(np.ma.getmask(errors), np.inf, _floats(errors, "sigma"))
    for name, other in (("x", where), ("sigma", errors)):
        if other is not None and len(other) != values.size:
            raise ValueError(f"{name} has {len(other)} values, but y has {values.size}")
    if not isinstance(kept, slice):
        values[~kept] = np.nan
    if errors is not None:
        values[errors == np.inf] = np.nan
        _refuse(~(errors > 0) & ~np.isnan(values), _BAD_ERRORS, _LEAVING_OUT)
    values[overflow_codes(values)] = np.nan
    size = np.nanmax(np.abs(values), initial=0)
    if size > _LARGEST or 0 < size < _SMALLEST:
        raise ValueError(f"y reaches {size:.0e}: rescale it to between 1e-120 and 1e120")
    return replace(
        curve,
        x=where[kept],
        y=values[kept],
        error=None if errors is None else errors[kept],
        index=None if curve.index is None else curve.index[kept],
    )


def _check_row_order(index: Any, **others: Any) -> None:
    """Refuse a Series that has y's labels in another order: label and place pair it differently."""
    for name, other in others.items():
        if index is None or (labels := index_of(other)) is None or labels.equals(index):
            continue
        if len(labels) == len(index) and set(labels) == set(index):
            raise ValueError(
                f"{name} has the labels of y in another order; give {name}.reindex(y.index) to "
                f"pair them by label, or {name}.to_numpy() to pair them by place"
            )


def overflow_codes(values: Array) -> Mask:
    """Mark a few distinct huge values, such as 9.9e37, beside which all others would vanish."""
    sizes = np.abs(values)
    if not (sizes >= _LEAST_CODE).any():
        return np.zeros(values.size, dtype=bool)
    top = np.unique(sizes[(sizes > 0) & np.isfinite(sizes)])[-_MOST_CODES - 1 :]
    apart = (top[1:] >= _LEAST_CODE) & (top[1:] / _CODE_RATIO > top[:-1])
    return np.asarray(np.isfinite(sizes) & (sizes >= top[1:].min(where=apart, initial=np.inf)))


def index_of(values: Any) -> Any:
    """Return the index of a Series or a one-dimensional DataArray, and otherwise None."""
    if hasattr(values, "dims") and hasattr(values, "indexes"):
        return values.indexes.get(values.dims[0])
    return values.index if hasattr(values, "iloc") else None


def index_positions(index: Any, *, refuse_doubt: bool = False) -> NDArray[Any] | None:
    """Return an index as `positions` if it holds numbers or dates, and None if it holds names."""
    if index.nlevels > 1 or index.inferred_type in ("boolean", "empty"):
        return None
    try:
        return positions(index, "the index")
    except ValueError:
        if refuse_doubt and (index.dtype.kind in "fmM" or _LIKE_A_DATE.match(str(index[0]))):
            raise
        return None


def counts_rows(labels: Any) -> bool:
    """Say whether these are 0, 1, 2, ..., as pandas numbers what has no labels."""
    unnamed = getattr(labels, "name", None) is None
    numeric = labels.dtype.kind in ("f" if isinstance(labels, np.ndarray) else "iu")
    return unnamed and numeric and np.array_equal(labels, np.arange(len(labels)))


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
    floats = _floats(values, name)
    _refuse(np.isinf(floats), f"{name} is infinite")
    return floats


def _floats(values: Any, name: str) -> Array:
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
    return floats


def positions(values: Any, name: str = "x") -> NDArray[Any]:
    """Return x as floats, or as datetime64 or timedelta64 with a unit of a day or less."""
    values = _unboxed(values)
    array = _vector(values, name)
    if array.dtype.kind in "OSUT":
        array = _times(array, name)
    if array.dtype.kind in "mM":
        # Months and years differ in length, so count them in days.
        array = array.astype(np.result_type(array.dtype, f"{array.dtype.kind}8[D]"))
    else:
        array = numbers(values, name)
    _refuse(np.isnan(array) | np.ma.getmask(values), f"{name} is missing")
    return array


def _unboxed(values: Any) -> Any:
    """Return pandas' periods, zoned times and bins in a form that numpy takes without objects."""
    column: Any = getattr(values, "array", values)
    kind = type(getattr(column, "dtype", None)).__name__
    if (
        kind == "CategoricalDtype"
        and getattr(column.dtype.categories, "inferred_type", "") == "interval"
    ):
        return pd.IntervalIndex(column).mid  # as from pandas.cut
    if kind == "PeriodDtype":
        return column.to_timestamp()
    if kind == "DatetimeTZDtype":
        return column.tz_convert(None)
    return column.mid if kind == "IntervalDtype" else values


def _times(array: NDArray[Any], name: str) -> NDArray[Any]:
    """Return dates, periods, durations and ISO text as numpy's times, and all else as it is."""
    objects = (array.astype(str) if array.dtype.kind == "S" else array).astype(object)
    kind = pd.api.types.infer_dtype(objects)
    if kind == "period":
        return pd.PeriodIndex(objects).to_timestamp().to_numpy()
    if kind in ("timedelta", "timedelta64"):
        return pd.to_timedelta(objects).to_numpy()
    if kind == "time":
        return pd.to_timedelta(objects.astype(str)).to_numpy()
    if kind == "string":
        with suppress(TypeError, ValueError):
            return objects.astype(float)
        if all(map(_ISO_DURATION.match, map(str, objects))):
            return pd.to_timedelta(objects).to_numpy()
    elif kind not in ("date", "datetime", "datetime64"):
        return array
    dates = pd.to_datetime(objects, utc=True, format="ISO8601", errors="coerce")
    unread = objects[dates.isna() & ~pd.isna(objects) & (objects != "")]
    if unread.size:
        raise ValueError(
            f"{name} must be numbers, or dates such as 1990-01-31, not {unread[0]!r}; "
            "pandas.to_datetime reads other spellings"
        )
    return dates.tz_localize(None).to_numpy()


def _column(data: Any, name: str) -> Any:
    index = getattr(data, "index", None)
    try:
        column = data[name]
    except Exception:  # each kind of table has its own error
        if name in getattr(index, "names", ()):
            return data.index.get_level_values(name)
        fields = data.dtype.names if isinstance(data, np.ndarray) else None
        names = fields or getattr(data, "columns", data)
        if not isinstance(data, Mapping) and names is data:
            raise ValueError("data must be a table of named columns, such as a DataFrame") from None
        listed = ", ".join(map(str, islice(names, 20)))
        raise ValueError(f"data has no column {name!r}; it has {listed}") from None
    return column if hasattr(column, "name") else _named(column, name)


def _named(column: Any, name: str) -> Any:
    """Return a bare array or list with a name for the axis, and with its mask."""
    named: Any = np.ma.asarray(column).view()
    named.name = name
    return named


def _vector(values: Any, name: str) -> NDArray[Any]:
    try:
        array = np.asarray(values)
    except ValueError:
        raise ValueError(f"{name} must be one-dimensional, not a ragged list") from None
    if array.ndim == 0 and isinstance(values, str):
        hint = "data= takes a table that has this column, and wavecred.read opens a file"
        raise ValueError(f"{name} must be an array, not text; {hint}")
    if array.ndim != 1:
        hint = "; fit_many takes many curves" if name == "y" and array.ndim == 2 else ""
        raise ValueError(f"{name} must be one-dimensional, not of shape {array.shape}{hint}")
    if array.size > MAX_POINTS:
        raise ValueError(f"{name} has {array.size:,} values; the limit is {MAX_POINTS:,}")
    return array


def _refuse(bad: Mask, fault: str, remedy: str = "") -> None:
    if bad.any():
        rows = np.flatnonzero(bad) + 1
        more = f" and {rows.size - 8} more" if rows.size > 8 else ""
        listed = ", ".join(map(str, rows[:8]))
        where = f"row{'s' * (rows.size > 1)} {listed}{more} (counted from 1)"
        raise ValueError(f"{fault} in {where}{remedy}")


def _name(values: object, default: str) -> str:
    name = getattr(values, "name", None)
    return default if name is None else str(name)
