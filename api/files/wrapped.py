"""One series that is written several values to a line."""

import re

import numpy as np

from wavecred.files.cells import EMPTY, NUMBER, TEXT, Rows
from wavecred.files.layout import TABLE_ROWS
from wavecred.files.numbers import parse_numbers
from wavecred.files.table import Column, Table
from wavecred.wavelets.arrays import Array

_SAMPLE = 2000  # lines that are examined


def unwrapped(rows: Rows, block: range) -> Table | None:
    """Return unnamed rows as one column, or as x and y, if they run on from line to line."""
    stop = block.stop
    if stop < len(rows) and rows.lines[stop] == rows.lines[stop - 1] + 1:
        first, *rest = rows.part(stop, stop + 1).kinds
        stop += bool(
            first == NUMBER and all(kind == EMPTY for kind in rest[:-1])
        )  # one value, left over
    part = rows.part(block.start, stop)
    numeric = part.kinds == NUMBER
    counts = part.count(numeric)
    width = int(counts[0])
    if len(part) < TABLE_ROWS or width < 2 or (counts[:-1] != width).any() or counts[-1] > width:
        return None
    if (~numeric & (part.kinds != EMPTY))[:-1].any():  # the very last cell may be an end mark
        return None
    head = part.part(0, min(len(part) - 1, _SAMPLE))
    sample = Table([_flattened(head)], rows=rows)
    try:
        grid = parse_numbers(sample.columns[0], sample, None).reshape(-1, width)
    except ValueError:
        return None
    total = int(counts.sum())
    if width > 2 and width % 2 == total % 2 == 0 and _are_pairs(grid):
        step = 2
    elif _is_one_series(grid, _is_stated(sample, total), is_cut_short=counts[-1] < width):
        step = 1
    else:
        return None
    flat = _flattened(part)
    columns = [
        Column(i + 1, "", flat.cells[i::step], flat.kinds[i::step], flat.lines[i::step])
        for i in range(step)
    ]
    return Table(columns, [f"the values run on from line to line, {width} to a line"], rows)


def _flattened(rows: Rows) -> Column:
    cells = Column(1, "", rows.cells, rows.kinds, rows.lines.repeat(rows.widths))
    return cells.take((rows.kinds == NUMBER) | (rows.kinds == TEXT))  # text fails later, by name


def _is_stated(table: Table, count: int) -> bool:
    header = "\n".join(table.above(table.lines[0], 500))
    return bool(re.search(rf"(?<![\w.:/-]){count}(?:\.0*)?(?![\w.:/-])", header))


def _in_order(values: Array) -> bool:
    steps = np.diff(values)
    return bool((steps >= 0).all() or (steps <= 0).all())


def _are_pairs(grid: Array) -> bool:
    """Recognise x, y, x, y: every other value continues one evenly spaced sequence."""
    steps = np.diff(grid[:, ::2].ravel())
    return bool(steps[0] and np.allclose(steps, np.median(steps), rtol=0.2, atol=0))


def _is_one_series(grid: Array, is_counted: bool, is_cut_short: bool) -> bool:
    """Tell one series from columns: these would differ in level, or one of them would be x."""
    lower, upper = np.quantile(grid, [0.1, 0.9])
    if np.ptp(np.median(grid, axis=0)) > (upper - lower) / 2 or _in_order(grid[:, 0]):
        return False
    if is_counted or grid.shape[1] == 2:
        return is_counted
    # The end of a line is nearer to the start of the next than either is to its own line's start.
    onward = np.abs(grid[1:, 0] - grid[:-1, -1]).mean()
    across, down = np.abs(grid[:, -1] - grid[:, 0]).mean(), np.abs(np.diff(grid[:, 0])).mean()
    return is_cut_short or bool(onward < 0.6 * min(across, down))
