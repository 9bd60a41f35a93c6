"""Reading curves from a file."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from wavecred.curve import Curve
from wavecred.files.cells import CLOCK, DATE, NUMBER, WORD, quoted
from wavecred.files.dates import parse_clock, parse_dates, spell_compact_dates
from wavecred.files.delimited import split_text
from wavecred.files.jcamp import is_jcamp, read_jcamp
from wavecred.files.numbers import parse_numbers, sentinels
from wavecred.files.selection import Key, select
from wavecred.files.source import decode, load
from wavecred.files.table import Column, Table, counted, find_table
from wavecred.files.workbook import is_workbook, read_workbook
from wavecred.wavelets.arrays import Array

_Positions: TypeAlias = tuple[NDArray[Any], str, list[str]]  # x, its label, and notes


def read(
    path: str | os.PathLike[str],
    x: Key | None = None,
    y: Key | None = None,
    error: Key | None = None,
    *,
    sheet: Key | None = None,
    decimal: str | None = None,
    dates: str | None = None,
) -> Curve:
    """Read a curve from delimited text, a workbook or JCAMP-DX.

    Parameters
    ----------
    path : str or path
        The file, or "-" for standard input. The format is told from the contents.
    x, y, error : str or int, optional
        Columns, by name in any letter case or by number from 1. One or two columns need no
        choice. ``x="row"`` counts the rows from 1. `error` holds standard deviations.
    sheet : str or int, optional
        The sheet of a workbook that holds several tables.
    decimal : {".", ","}, optional
        The decimal mark, where numbers such as 1,234 leave it open.
    dates : {"dmy", "mdy", "ymd"}, optional
        The order of dates, where ones such as 01/02/2024 leave it open.

    Returns
    -------
    Curve
        The rows in the file's order. Its ``description`` says what was read and skipped.

    Raises
    ------
    ValueError
        If the file is unreadable, too large or ambiguous. The message names the cause.
    """
    keys = [] if y is None else [y]
    curves = read_many(path, x, keys, error, sheet=sheet, decimal=decimal, dates=dates)
    if len(curves) > 1:
        raise ValueError(f"{path}: read returns one curve, so choose one column as y")
    (curve,) = curves
    if isinstance(curve, Unreadable):
        raise ValueError(curve.message)
    return curve


@dataclass(frozen=True)
class Unreadable:
    """A column of a wide file that could not be read."""

    y_name: str
    message: str


def read_many(
    path: str | os.PathLike[str],
    x: Key | None = None,
    y: Sequence[Key] | None = ("all",),
    error: Key | None = None,
    *,
    sheet: Key | None = None,
    decimal: str | None = None,
    dates: str | None = None,
) -> list[Curve | Unreadable]:
    """Read several columns against one x, as `read` does one. A bad column spoils no other."""
    if not isinstance(path, str | os.PathLike):
        raise ValueError(f"expected the path of a file, not {type(path).__name__}")
    if decimal not in (None, ".", ","):
        raise ValueError(f"decimal must be '.' or ',', not {decimal!r}")
    if dates not in (None, "dmy", "mdy", "ymd"):
        raise ValueError(f"dates must be 'dmy', 'mdy' or 'ymd', not {dates!r}")
    name = "standard input" if path == "-" else os.fspath(path)
    with _blaming(name):
        parser = _Parser(_table(os.fspath(path), sheet, decimal), decimal, dates)
        chosen = select(parser.table, x, y or [], error, parser.steps)
        if chosen.error and len(chosen.ys) > 1:
            raise ValueError("one column of error bars cannot serve several curves")
        parser.positions(chosen.x)  # a fault in x is the whole file's
    curves: list[Curve | Unreadable] = []
    for column in chosen.ys:
        try:
            curves.append(parser.curve(name, chosen.x, column, chosen.error))
        except ValueError as fault:
            curves.append(Unreadable(column.label, f"{name}: {fault}"))
    return curves


@contextmanager
def _blaming(name: str) -> Iterator[None]:
    try:
        yield
    except ValueError as fault:
        raise ValueError(f"{name}: {fault}") from None


def _table(path: str, sheet: Key | None, decimal: str | None) -> Table:
    data = load(path)
    if is_workbook(data):
        return read_workbook(data, sheet)
    if sheet is not None:
        raise ValueError("a sheet was chosen, but this is not a workbook")
    text = decode(data)
    return read_jcamp(text) if is_jcamp(text) else find_table(split_text(text, decimal))


class _Parser:
    """Turns one table's columns into arrays, each of them once."""

    def __init__(self, table: Table, decimal: str | None, dates: str | None) -> None:
        self.table, self.decimal, self.dates = table, decimal, dates
        self._parsed: dict[Column | None, _Positions] = {}

    def positions(self, column: Column | None) -> _Positions:
        if column not in self._parsed:
            self._parsed[column] = self._positions(column)
        return self._parsed[column]

    def curve(self, name: str, x: Column | None, y: Column, error: Column | None) -> Curve:
        positions, x_name, x_notes = self.positions(x)
        notes = [*self.table.notes, *x_notes]
        kept = ~np.isnan(positions)
        if not kept.all():
            notes.append(f"skipped {counted(y.lines[~kept], 'row')} with no x")
        values = self._numbers(y, notes)[kept]
        present = int(np.count_nonzero(~np.isnan(values)))
        if not present:
            raise ValueError(f"{y.title} holds no numbers")
        if present < values.size:
            notes.append(f"y is missing in {counted(y.lines[kept][np.isnan(values)], 'row')}")
        roles = f"x is {x.title if x else 'the row number'}, y is {y.title}"
        roles += f", errors are {error.title}" if error else ""
        used = f"{present}" + f" of {values.size}" * (present < values.size)
        errors = self._numbers(error, notes)[kept] if error else None
        description = "\n  ".join([f"Read {used} rows from {name}: {roles}", *notes])
        return Curve(positions[kept], values, errors, x_name, y.label, description)

    def steps(self, column: Column) -> Array:
        """Return the differences between successive values; none if the column is unreadable."""
        try:
            values = self.positions(column)[0]
        except ValueError:
            if np.isin(column.kinds, (DATE, CLOCK)).any():
                raise  # dates are surely meant as x, so their fault is the one to report
            return np.zeros(0)
        return np.asarray(np.diff(values[~np.isnan(values)]), dtype=float)

    def _positions(self, column: Column | None) -> _Positions:
        notes: list[str] = []
        if column is None:
            return np.arange(1.0, self.table.columns[0].cells.size + 1), "row", notes
        kind = NUMBER + np.bincount(column.kinds, minlength=WORD)[NUMBER:WORD].argmax()
        if kind == DATE:
            return parse_dates(column, self.dates, notes), column.label, notes
        if kind == CLOCK:
            times, unit = parse_clock(column, notes)
            return times, f"{column.label} ({unit})", notes
        values = self._numbers(column, notes)
        if np.isnan(values).all():
            raise ValueError(f"{column.title} holds no numbers or dates; --x row counts the rows")
        if spelled := spell_compact_dates(column, values):
            notes.append(f"x holds dates, such as {column.cells[np.nanargmin(values)].strip()}")
            return parse_dates(spelled, None, notes), column.label, notes
        if column.name.casefold() == "date" and np.nanmin(values) > 10_000:
            notes.append("x holds plain numbers, not dates; to get dates, save them as 2024-01-31")
        return values, column.label, notes

    def _numbers(self, column: Column, notes: list[str]) -> Array:
        values = parse_numbers(column, self.table, self.decimal)
        for odd in (column.kinds == WORD, sentinels(values)):
            if odd.any():
                where = counted(column.lines[odd], "cell")
                example = quoted(column.cells[odd.argmax()])
                notes.append(f"{example} in {column.title} was taken as missing: {where}")
                values[odd] = np.nan
        return values
