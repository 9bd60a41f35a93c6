"""Rows of numbers that are not data: a header of bare numbers, markers and end marks."""

import re
from contextlib import suppress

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
    else:
        is_named = _is_under_names(table)
        stray = np.zeros(first.size, dtype=bool) if is_named else _markers(first)
        rows = np.flatnonzero(~stray)
        for order in (rows, rows[::-1]):
            end = order[: _MOST_ROWS + _BODY]
            stray[end[: _out_of_step(table.take(end), first[end], is_named)]] = True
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
    """Mark lone rows that break the order of x: from outside its range, or where it restarts."""
    steps = np.diff(x)
    lone = np.zeros(x.size, dtype=bool)
    if np.isnan(steps).all() or not (usual := np.nanmedian(steps)):
        return lone
    steps /= usual
    jumps = (steps < 0) | (steps > _FAR)
    lone[1:-1] = jumps[:-1] & jumps[1:] & (np.minimum(steps[:-1], steps[1:]) < 0)
    if not 0 < lone.sum() <= x.size / 10:
        return np.zeros(x.size, dtype=bool)
    inner = x[_MOST_ROWS:][~lone[_MOST_ROWS:]]
    margin = _FAR * _MOST_ROWS * abs(usual)
    outside = (x < np.nanmin(inner) - margin) | (x > np.nanmax(inner) + margin)
    restarts = np.r_[False, steps[:-1] + steps[1:] < -_FAR, False]
    return np.asarray(lone & (outside | restarts))


def _out_of_step(end: Table, x: Array, is_named: bool) -> int:
    """Count the rows at one end whose x does not lead into the rest, and that are unlike it."""
    for count in range(min(_MOST_ROWS, x.size - _BODY), 0, -1):
        steps, gap = np.diff(x[count:]), x[count] - x[count - 1]
        if not ((steps > 0).all() or (steps < 0).all()):
            continue
        far = abs(gap) > _FAR * np.abs(steps).max()
        backwards = gap * steps[0] <= 0
        leads_in = count > 1 and 0 < abs(x[count - 1] - x[count - 2]) <= np.abs(steps).max()
        if (far or backwards) and not leads_in:
            # A lone early point is far off too, so it takes a second sign; under names, a third.
            signs = _unlikeness(end, count) + (far and backwards and count == 1 and not is_named)
            if signs > is_named:
                return count
    return 0


def _unlikeness(end: Table, count: int) -> int:
    """Count two signs in the rows before `count`: other decimals, and a jump in another column."""
    is_restyled = jumps = False
    for column in end.columns[:20]:
        if (column.kinds != NUMBER).any():
            continue
        decimals = [len(re.sub(r"^[^.,]*", "", spelled(cell))) for cell in column.cells]
        is_restyled |= len(set(decimals[count:])) == 1 and decimals[count - 1] != decimals[count]
        with suppress(ValueError):
            values = parse_numbers(column, end, None)
            jump = np.abs(values[:count] - values[count]).max()
            jumps |= column.number > 1 and bool(jump > _FAR * np.ptp(values[count:]) > 0)
    return is_restyled + jumps


def _header_length(table: Table, values: Array) -> int:
    """Count the bare numbers of a header above a lone column; refuse if it has no clear end."""
    most = min(_MOST_VALUES, values.size // 4)
    head, body = values[:most], values[most:][~np.isnan(values[most:])]
    if body.size < _BODY:
        return 0
    whole = np.mean(body % 1 == 0)
    styled = (head % 1 > 0) if whole == 1 else (head % 1 == 0) & (whole < 0.05)
    far = np.maximum(body.min() - head, head - body.max()) > _FAR * np.ptp(body)
    sure = far | (styled & (whole == 1))
    for place in np.flatnonzero(head % 1 == 0):
        length = values.size - int(head[place])  # if this number counts the values
        if place < length <= most and (far | styled)[length - 1] and not sure[length:].any():
            return length
    odd = styled & sure & (head != 0)
    decays = far[:4].all() and (np.diff(np.abs(head[far] - body[0])) < 0).all()
    if odd[:3].any() and not decays:
        line = table.lines[np.flatnonzero(far | odd)[-1]]
        raise ValueError(
            f"the numbers up to line {line}, such as {quoted(table.columns[0].cells[odd.argmax()])}"
            f", are unlike the rest and may be a header: give --skip {line} or its true length, "
            "or --skip 0 if they are data (skip= in Python)"
        )
    return 0
