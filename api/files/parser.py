"""A table's columns as arrays, and the curves that they make."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wavecred.curve import Curve
from wavecred.files.cells import CLOCK, DATE, NUMBER, WORD, quoted, spelled
from wavecred.files.dates import parse_clock, parse_dates, spell_compact_dates
from wavecred.files.labels import check_units, is_same_unit, unlabelled, with_unit
from wavecred.files.numbers import declared_codes, parse_numbers, sentinels
from wavecred.files.selection import Selection
from wavecred.files.table import Column, Table, counted
from wavecred.wavelets.arrays import Array, Indices, Mask


class Positions(NamedTuple):
    """A column read as x: floats or dates, with NaN or NaT where there is none."""

    values: NDArray[Any]
    notes: list[str]
    unit: str = ""  # of times without dates
    label: str = ""  # the word beside every number


class Parser:
    """Turns one table's columns into arrays, each of them once."""

    def __init__(self, table: Table, decimal: str | None, dates: str | None) -> None:
        self.table, self.decimal, self.dates = table, decimal, dates
        self._parsed: dict[Column | None, Positions] = {}
        self._numeric: dict[Column, tuple[Array, Mask] | None] = {}

    def positions(self, column: Column | None) -> Positions:
        """Read a column as x. None counts the rows."""
        if column not in self._parsed:
            self._parsed[column] = self._positions(column)
        return self._parsed[column]

    def floats(self, column: Column) -> Array:
        """Return positions as numbers, even if they are dates."""
        values = self.positions(column).values
        return values.view(np.int64) if values.dtype.kind == "M" else values

    def plain(self, column: Column) -> Array | None:
        """Return a column's numbers, codes for "missing" included; None if it has other cells."""
        parsed = self._whole(column)
        return parsed[0] if parsed else None

    def steps(self, column: Column) -> Array:
        """Return the differences between successive values; none if the column is unreadable."""
        try:
            values = self.positions(column).values
        except ValueError:
            if np.isin(column.kinds, (DATE, CLOCK)).any():
                raise  # dates are surely meant as x, so their fault is the one to report
            return np.zeros(0)
        return np.diff(values[~np.isnan(values)]).astype(float, copy=False)

    def curve(
        self,
        source: str,
        chosen: Selection,
        y: Column,
        rows: Indices,
        x: NDArray[Any],
        notes: list[str],
    ) -> Curve:
        """Return the given rows of `y`, whose positions are `x`."""
        _, x_notes, unit, x_label = self.positions(chosen.x)
        notes = [*self.table.notes, *x_notes, *notes]
        for column in filter(None, (chosen.x, y)):
            for beside in self.table.columns[column.number :][:1]:
                check_units(beside.take(rows))
        values, y_label = self._numbers(y, rows, notes)
        missing = np.isnan(values)
        if missing.all():
            raise NoNumbersError(f"{y.title} holds no numbers")
        if missing.any():
            notes.append(f"y is missing in {counted(y.lines[rows][missing], 'row')}")
        errors = None
        if chosen.error:
            errors, label = self._numbers(chosen.error, rows, notes, is_error=True)
            if label and not is_same_unit(label, y_label):
                raise chosen.error.fault(rows[0], "is not in the unit of y: use one throughout")
        roles = f"x is {chosen.x.title if chosen.x else 'the row number'}, y is {y.title}"
        roles += f", errors are {chosen.error.title}" if chosen.error else ""
        used = f"{rows.size - missing.sum()}" + f" of {rows.size}" * bool(missing.any())
        description = "\n  ".join([f"Read {used} rows from {source}: {roles}", *notes])
        x_name = chosen.labels.get(chosen.x, chosen.x.label) if chosen.x else "row"
        x_name = f"{x_name} ({unit})" if unit else with_unit(x_name, x_label)
        y_name = with_unit(chosen.labels.get(y, y.label), y_label)
        return Curve(x, values, errors, x_name, y_name, description)

    def _positions(self, column: Column | None) -> Positions:
        notes: list[str] = []
        if column is None:
            return Positions(np.arange(1.0, len(self.table) + 1), notes)
        kind = NUMBER + np.bincount(column.kinds, minlength=WORD)[NUMBER:WORD].argmax()
        if kind == DATE:
            return Positions(parse_dates(column, self.dates, notes), notes)
        if kind == CLOCK:
            values, unit = parse_clock(column, notes)
            return Positions(values, notes, unit)
        values, label = self._numbers(column, np.arange(len(self.table)), notes)
        if np.isnan(values).all():
            raise ValueError(f"{column.title} holds no numbers or dates; --x row counts the rows")
        is_bare = not (self.table.is_spectrum or label)
        if is_bare and (dated := spell_compact_dates(column, values)):
            notes.append(f"x holds dates, such as {spelled(column.cells[np.nanargmin(values)])}")
            return Positions(parse_dates(dated, None, notes), notes)
        if column.name.casefold() == "date" and np.nanmin(values) > 10_000:
            notes.append("x holds plain numbers, not dates; to get dates, save them as 2024-01-31")
        return Positions(values, notes, label=label)

    @cached_property
    def _declared(self) -> list[float]:
        return declared_codes(self.table.above(self.table.lines[0], 500))

    def _codes(self, values: Array) -> Mask:
        if self.table.is_spectrum:
            return np.zeros(values.size, dtype=bool)
        return sentinels(values, self._declared)

    def _whole(self, column: Column) -> tuple[Array, Mask] | None:
        if column not in self._numeric:
            try:
                values = parse_numbers(column, self.table, self.decimal)
                self._numeric[column] = values, self._codes(values)
            except ValueError:
                self._numeric[column] = None
        return self._numeric[column]

    def _numbers(
        self, column: Column, rows: Indices, notes: list[str], is_error: bool = False
    ) -> tuple[Array, str]:
        if parsed := self._whole(column):
            values, codes, label = parsed[0][rows], parsed[1][rows], ""
        else:  # the faulty cell may lie in other rows
            bare, label = unlabelled(column.take(rows))
            values = parse_numbers(bare, self.table, self.decimal, allow_infinite=is_error)
            codes = self._codes(values)
        for odd in (column.kinds[rows] == WORD, codes):
            if odd.any():
                where = counted(column.lines[rows][odd], "cell")
                example = quoted(column.cells[rows[odd.argmax()]])
                notes.append(f"{example} in {column.title} was taken as missing: {where}")
                values[odd] = np.nan
        return values, label


class NoNumbersError(ValueError):
    """A column, or a group's part of it, is empty."""
