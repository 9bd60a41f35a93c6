"""Rows of numbers that are not data: a header of bare numbers, markers and end marks."""

import re

import numpy as np

from wavecred.files.cells import NUMBER, quoted, spelled
from wavecred.files.numbers import parse_numbers
from wavecred.files.table import Table, counted
from wavecred.wavelets.arrays import Array, Mask

_BODY = 16  # rows that show what the data are like
_MOST_ROWS = 6  # of a header or a footer as wide as the table
_MOST_VALUES = 32  # of a header above a lone column
_FAR = 10  # in units of the data's own steps, or range


def without_strays(table: Table, first: Array) -> Table:
    """Leave out what is plainly not data. `first` holds the values of the first column."""
    if len(table) <= _BODY or table.is_spectrum or table.rows is None:
        return table
    if len(table.columns) == 1:
        stray = np.arange(len(table)) < _header_length(table, first)
    elif _is_under_names(table):
        return table
    else:
        stray = _markers(first)
        rows = np.flatnonzero(~stray)
        for order in (rows, rows[::-1]):
            end = order[: _MOST_ROWS + _BODY]
            stray[end[: _out_of_step(table.take(end), first[end])]] = True
        if stray.any() and not _is_mostly_in_order(first[~stray]):
            return table
    if not stray.any():
        return table
    lines = counted(table.lines[stray], "line")
    return table.take(~stray, f"skipped {lines}: numbers unlike the data (--skip 0 keeps them)")


def _is_mostly_in_order(x: Array) -> bool:
    steps = np.diff(x)
    return bool(np.mean(steps[1:] * steps[:-1] < 0) < 0.1)


def _is_under_names(table: Table) -> bool:
    """Say whether the row above the data names the columns, and so vouches for what follows."""
    above = "".join(table.above(table.lines[0], 3)[-1:])
    names = [name for column in table.columns for name in column.aliases if name]
    return any(name in above for name in names)


def _markers(x: Array) -> Mask:
    """Mark lone rows that interrupt an ordered column with a value outside all of its range."""
    steps = np.diff(x) * np.sign(np.nanmedian(np.diff(x)) if np.isfinite(np.diff(x)).any() else 0)
    lone = np.zeros(x.size, dtype=bool)
    lone[1:-1] = (steps[:-1] * steps[1:] < 0) & (steps[:-1] + steps[1:] >= 0)
    if not 0 < lone.sum() <= x.size / 10:
        return np.zeros(x.size, dtype=bool)
    inner = x[_MOST_ROWS:][~lone[_MOST_ROWS:]]
    margin = _FAR * np.nanmedian(steps) * _MOST_ROWS
    return np.asarray(lone & ((x < np.nanmin(inner) - margin) | (x > np.nanmax(inner) + margin)))


def _out_of_step(end: Table, x: Array) -> int:
    """Count the rows at one end whose x neither leads into the rest nor is a lone early point."""
    for count in range(min(_MOST_ROWS, x.size - _BODY), 0, -1):
        steps, gap = np.diff(x[count:]), x[count] - x[count - 1]
        if not ((steps > 0).all() or (steps < 0).all()):
            continue
        far = abs(gap) > _FAR * np.abs(steps).max()
        backwards = gap * steps[0] < 0
        leads_in = count > 1 and 0 < abs(x[count - 1] - x[count - 2]) <= np.abs(steps).max()
        if (far or backwards) and not leads_in and _is_unlike(end, count, far and backwards):
            return count
    return 0


def _is_unlike(end: Table, count: int, is_astray: bool) -> bool:
    """Say whether the rows before `count` are written otherwise, or jump in another column."""
    for column in end.columns[:20]:
        if (column.kinds != NUMBER).any():
            continue
        decimals = [len(re.sub(r"^[^.,]*", "", spelled(cell))) for cell in column.cells]
        if len(set(decimals[count:])) == 1 and decimals[count - 1] != decimals[count]:
            return True
        try:
            values = parse_numbers(column, end, None)
        except ValueError:
            continue
        jump = np.abs(values[:count] - values[count]).max()
        if column.number > 1 and jump > _FAR * np.ptp(values[count:]) > 0:
            return True
    return is_astray and count == 1


def _header_length(table: Table, values: Array) -> int:
    """Count the bare numbers of a header above a lone column; refuse if it has no clear end."""
    most = min(_MOST_VALUES, values.size // 4)
    head, body = values[:most], values[most:][~np.isnan(values[most:])]
    if body.size < _BODY:
        return 0
    whole = np.mean(body % 1 == 0)
    styled = (head % 1 > 0) if whole == 1 else (head % 1 == 0) & (whole < 0.05)
    far = np.maximum(body.min() - head, head - body.max()) > _FAR * np.ptp(body)
    for place in np.flatnonzero((far | styled) & (head % 1 == 0)):
        length = values.size - int(head[place])  # if this number counts the values
        if place < length <= most and (far | styled)[length - 1] and not far[length:].any():
            return length
    odd = styled & (head != 0) & (far | (whole == 1))
    if odd[:3].any():
        line = table.lines[np.flatnonzero(far | odd)[-1]]
        raise ValueError(
            f"the numbers up to line {line}, such as {quoted(table.columns[0].cells[odd.argmax()])}"
            f", are unlike the rest and may be a header: give --skip {line} or its true length, "
            "or --skip 0 if they are data (skip= in Python)"
        )
    return 0
