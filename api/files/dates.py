"""A column's dates and times."""

import re
from contextlib import suppress
from datetime import datetime
from typing import Any

import numpy as np
from numpy.typing import NDArray
lazy import pandas as pd

from wavecred.files.cells import CLOCK, DATE, DATE_PATTERN, MISSING, PLAIN, WORD
from wavecred.files.table import Column
from wavecred.wavelets.arrays import Array, Mask

# The spellings of a day in each order, once its separators are made spaces. "" is unambiguous.
_FORMATS = {
    "": (
        "%Y %m %d",
        "%Y%m%d",
        "%d %b %Y",
        "%b %d %Y",
        "%Y %b %d",
        "%Y %m",
        "%m %Y",
        "%b %Y",
        "%Y %b",
        "%G w%V %u",
    ),
    "dmy": ("%d %m %Y", "%d %m %y", "%d %b %y"),
    "mdy": ("%m %d %Y", "%m %d %y", "%b %d %y", "%b %y"),
    "ymd": ("%y %m %d",),
}
_ORDERS = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*")
_PERIOD = re.compile(r"(\d{4})[- ]?([qw])(\d+)", re.IGNORECASE)  # a quarter or an ISO week
_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d{1,6})?)?)?")
_COMPACT = re.compile(
    r"((?:1[6-9]|2[01])\d\d)(0[1-9]|1[0-2])(?:([0-3]\d)(?:(\d\d)(\d\d)(\d\d)?)?)?"
)


def parse_dates(column: Column, order: str | None, notes: list[str]) -> NDArray[np.datetime64]:
    """Return a column as datetime64, with NaT for empty cells and words. Offsets become UTC."""
    present = _present(column, DATE, "a date")
    cells = [cell.strip() for cell in column.cells[present]]
    dates = np.full(present.size, "NaT", dtype="datetime64[us]")
    if all(map(_ISO.fullmatch, cells)):
        with suppress(ValueError):  # below, the impossible date is named
            dates[present] = np.array(cells, dtype=dates.dtype)
            return dates
    rows = np.flatnonzero(present)
    matches = (DATE_PATTERN.fullmatch(cell.translate(PLAIN)) for cell in cells)
    days, times, zones = zip(*(m.group("day", "time", "zone") for m in matches if m), strict=True)
    dates[present] = _days(days, order, column, rows, notes)
    if any(times):
        dates[present] += _times_of_day(times, zones, column, rows, notes)
    return dates


def spell_compact_dates(column: Column, values: Array) -> Column | None:
    """Respell numbers such as 19580329, 195803, 1958.03 or 195803291200, if they are dates."""
    present = ~np.isnan(values)
    values = _without_points(values, values[present])
    numbers = values[present]
    if not numbers.size or not 1e5 < np.median(numbers) < 1e14 or (numbers % 1).any():
        return None
    probe = [_COMPACT.fullmatch(f"{number:.0f}") for number in numbers[:: numbers.size // 997 + 1]]
    # Plain numbers soon pass a 12th month or a 31st day; 200001 to 200012 prove nothing.
    if np.mean([bool(match) for match in probe]) < 0.95 or (
        numbers[0] < 1e6 and np.ptp(numbers) < 89
    ):
        return None
    cells = column.cells.astype(object)
    for row in np.flatnonzero(present):
        if not (match := _COMPACT.fullmatch(f"{values[row]:.0f}")):
            raise column.fault(row, "is not a date, though the rest of the column is")
        year, month, day, hour, minute, second = match.groups()
        time = f"T{hour}:{minute}:{second or '00'}" if hour else ""
        cells[row] = f"{year}-{month}-{day or '01'}{time}"
    kinds = np.where(present, DATE, MISSING).astype(np.uint8)
    return Column(column.number, column.name, cells, kinds, column.lines)


def _without_points(values: Array, numbers: Array) -> Array:
    """Turn months such as 1958.03 and quarters such as 1958.2 into 195803 and 195804."""
    for scale, in_a_year in ((100, 12), (10, 4)):
        if numbers.size > in_a_year and 1600 <= numbers.min() < numbers.max() - 0.5 < 2200:
            parts = np.unique(np.round(numbers % 1 * scale, 6))
            if np.array_equal(parts, 1 + np.arange(in_a_year)):
                return 100 * (values // 1) + 1 + np.round(values % 1 * scale - 1) * 12 / in_a_year
    return values


def parse_clock(column: Column, notes: list[str]) -> tuple[Array, str]:
    """Return times without dates as numbers, with their unit: minutes for h:mm, else seconds."""
    present = _present(column, CLOCK, "a time")
    fields = [_clock_fields(cell) for cell in column.cells[present]]
    depth = max(map(len, fields))
    if min(map(len, fields)) < depth:
        row = np.flatnonzero(present)[np.argmin(list(map(len, fields)))]
        raise column.fault(row, "may be h:mm or m:ss, as other times have three parts")
    times = np.array(fields) @ 60.0 ** np.arange(depth)[::-1]
    day = 24 * 60.0 ** (depth - 1)
    unwrapped = times + day * np.cumsum(np.diff(times, prepend=times[0]) < -day / 2)
    if times.max() < day and unwrapped[-1] > times[-1] and (np.diff(unwrapped) >= 0).all():
        notes.append("the times run on past midnight")
        times = unwrapped
    values = np.full(present.size, np.nan)
    values[present] = times
    return values, "s" if depth == 3 or (times % 1).any() else "min"


def _clock_fields(cell: str) -> list[float]:
    fields = [float(field) for field in re.findall(r"\d+(?:\.\d+)?", cell)]
    if "day" in cell.lower():  # a duration, as pandas and Python write it
        return [24 * fields[0] + fields[1], *fields[2:]]
    if half := re.search("[ap]", cell.lower()):
        fields[0] = fields[0] % 12 + 12 * (half[0] == "p")
    return fields


def _present(column: Column, kind: int, noun: str) -> Mask:
    present = column.kinds == kind
    wrong = ~present & (column.kinds > MISSING) & (column.kinds != WORD)
    if wrong.any():
        raise column.fault(wrong.argmax(), f"is not {noun}: correct it or empty the cell")
    return np.asarray(present)


def _days(
    days: tuple[str, ...], order: str | None, column: Column, rows: NDArray[Any], notes: list[str]
) -> NDArray[np.datetime64]:
    """Parse days in the one order that fits them all."""
    distinct = {day: _fields(day) for day in dict.fromkeys(days)}
    readings, failures = {}, []
    for name in [order] if order else _ORDERS:
        try:
            readings[name] = _read_days(distinct, _FORMATS[""] + _FORMATS[name])
        except LookupError as failure:
            failures.append(days.index(failure.args[0]))
    if not readings:
        raise column.fault(rows[max(failures)], "is not a date in the order of the others")
    short_years = not any(re.search(r"\d{4}", fields) for fields in distinct.values())
    if short_years and len(readings) > 1:
        # Nearly any two-digit field can be a year, but read so, a sorted file jumps about.
        readings = {k: v for k, v in readings.items() if _is_sorted(v)} or readings
    (name, parsed), *others = readings.items()
    for other, rival in others:
        if (rival != parsed).any():
            raise column.fault(
                rows[days.index(list(distinct)[np.argmax(rival != parsed)])],
                f"may have the {_ORDERS[name]} or the {_ORDERS[other]}: "
                f"give --dates {name} or --dates {other} (dates= in Python)",
            )
    if short_years or (not others and not order):
        notes.append(f"dates have the {_ORDERS[name]}: {days[0]} is {parsed[0]}")
    position = {day: index for index, day in enumerate(distinct)}
    return np.asarray(parsed[[position[day] for day in days]])


def _fields(day: str) -> str:
    if period := _PERIOD.fullmatch(re.sub(r"^([qQ]\d).(\d{4})$", r"\2\1", day)):
        year, kind, number = period[1], period[2].lower(), int(period[3])
        return f"{year} w{number} 1" if kind == "w" else f"{year} {3 * number - 2}"
    fields = re.findall(r"\d+|(?<![a-z])(?!st|nd|rd|th)[a-z]{3}", _WEEKDAY.sub("", day.lower()))
    return " ".join(fields)


def _read_days(days: dict[str, str], formats: tuple[str, ...]) -> NDArray[np.datetime64]:
    """Parse every day by one of the formats, or raise LookupError with the first that fails."""
    parsed, short = [], []
    recent = formats[0]
    for day, fields in days.items():
        for spelling in (recent, *formats):
            with suppress(ValueError):
                # Without its length, %Y%m%d would also take 200111.
                if spelling != "%Y%m%d" or len(fields) == 8:
                    parsed.append(datetime.strptime(fields, spelling))
                    recent = spelling
                    break
        else:
            raise LookupError(day)
        short.append("%y" in recent)
    # strptime puts 58 in 2058. Measurements are of the past, and a series has no century's gap.
    years = np.unique([date.year % 100 for date in parsed])
    gaps = np.diff(years, append=years[0] + 100)
    last = int(years[gaps.argmax()])
    last += 2000 if last < 50 else 1900
    dated = [
        date.replace(year=last - (last - date.year) % 100) if is_short else date
        for date, is_short in zip(parsed, short, strict=True)
    ]
    return np.array(dated, dtype="datetime64[D]")


def _is_sorted(days: NDArray[np.datetime64]) -> bool:
    steps = np.diff(days).astype(int)
    return bool((steps >= 0).all() or (steps <= 0).all())


def _times_of_day(
    times: tuple[str | None, ...],
    zones: tuple[str | None, ...],
    column: Column,
    rows: NDArray[Any],
    notes: list[str],
) -> NDArray[np.timedelta64]:
    used = {zone for zone, time in zip(zones, times, strict=True) if time}
    if len(used) == 1 and (used.pop() or "x").isalpha():
        zones = (None,) * len(zones)  # one named zone throughout: the times stay as written
    else:
        for row, time, zone in zip(rows, times, zones, strict=True):
            if time and not re.fullmatch(r"[-+][\d:]+|Z|UTC|GMT", zone or ""):
                raise column.fault(row, "needs an offset such as +01:00, as the time zone changes")
        notes.append("times were converted to UTC")
    base = "2000-01-01"
    stamps = [
        f"{base} {(time or '00:00').replace(',', '.')}{zone or ''}"
        for time, zone in zip(times, zones, strict=True)
    ]
    codes, distinct = pd.factorize(np.array(stamps, dtype=object))
    parsed = pd.to_datetime(distinct, format="mixed", utc=True, errors="coerce").tz_localize(None)
    offsets = (parsed.to_numpy().astype("datetime64[us]") - np.datetime64(base))[codes]
    if np.isnat(offsets).any():
        raise column.fault(rows[np.isnat(offsets).argmax()], "has an impossible time")
    return np.asarray(offsets)
