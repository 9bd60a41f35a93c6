"""Finding the block of data among titles, metadata, comments and footers."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wavecred.files.cells import COMMENT, EMPTY, MISSING, WORD, Rows, is_value, quoted
from wavecred.wavelets.arrays import Indices, Mask

TABLE_ROWS = 8  # fewer rows of numbers than this may be metadata
_QUALIFIED = re.compile(r"(?:[a-z.]+ |[<>~] ?)-?\d+(?:[.,]\d+)?")  # "about 12.5"
_TOTAL = re.compile(
    r"(?:grand |sub-? ?)?(?:totals?|sum|summe|gesamt|mean|average|avg|median|min|max|std|sd)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True, eq=False)
class Layout:
    """What each row of a file looks like, judged by the columns that mostly hold values."""

    rows: Rows

    @cached_property
    def comment(self) -> Mask:
        first = self.rows.starts[:-1]
        marked = self.rows.kinds[first] >= WORD
        marked[marked] = [bool(COMMENT.match(cell)) for cell in self.rows.cells[first[marked]]]
        return marked

    @cached_property
    def main(self) -> Indices:
        """The columns that hold a value in at least half of the rows of data."""
        value = is_value(self.rows.kinds)
        values = np.where(self.comment, 0, self.rows.count(value))
        if not values.any():
            last = len(self.rows) - 1
            raise ValueError(
                f"found no rows of numbers, up to line {self.rows.lines[last]} "
                f"({quoted(self.rows.text(last))})"
            )
        # Lines such as "Points, 2048" have one value, and may outnumber a short table's rows.
        least = 2 if np.sum(values > 1) >= min(2 * TABLE_ROWS, np.sum(values > 0) / 10) else 1
        counted = value & (values >= least).repeat(self.rows.widths)
        counts = np.bincount(self.rows.column_of_cell[counted])
        return np.flatnonzero(2 * counts >= counts.max())

    @cached_property
    def _in_main(self) -> Mask:
        return np.isin(self.rows.column_of_cell, self.main)

    @cached_property
    def values(self) -> Indices:
        """How many of each row's main cells hold a value."""
        return self.rows.count(is_value(self.rows.kinds) & self._in_main)

    @cached_property
    def texts(self) -> Indices:
        """How many of each row's main cells hold text."""
        return self.rows.count((self.rows.kinds >= WORD) & self._in_main)

    @cached_property
    def first_kind(self) -> Indices:
        """The kind of each row's first main cell."""
        return self.rows.column(self.main[0], np.arange(len(self.rows)))[1]

    @cached_property
    def blank(self) -> Mask:
        return np.asarray(self.rows.count(self.rows.kinds != EMPTY) == 0)

    @cached_property
    def prose(self) -> Mask:
        """Rows with text and no value."""
        return np.asarray((self.values == 0) & (self.rows.count(self.rows.kinds >= WORD) > 0))

    @cached_property
    def solid(self) -> Mask:
        """Rows that are data beyond doubt, if they lie in the block."""
        enough = self.values >= min(2, self.main.size)
        return np.asarray(enough & (self.first_kind < WORD) & ~self.comment)

    @cached_property
    def _first_seen(self) -> dict[tuple[str, ...], int]:
        return {tuple(self.rows.row(i)): i for i in np.flatnonzero(self.prose)[::-1]}

    def is_repeat(self, index: int) -> bool:
        """Say whether a row of text, such as a header, has appeared before."""
        return self._first_seen.get(tuple(self.rows.row(index)), index) < index

    @cached_property
    def width(self) -> int:
        """The usual number of cells in a row of data."""
        return int(np.bincount(self.rows.widths[self.solid]).argmax())


def find_block(layout: Layout) -> range:
    """Return the rows from the first row of data to the last."""
    solid = np.flatnonzero(layout.solid)
    if not solid.size:
        raise ValueError("found no rows of numbers")
    breaks = (layout.prose | (layout.first_kind >= WORD)) & ~layout.comment
    # Text that has been seen before, such as "error" or the header, starts nothing new.
    breaks[breaks] = [not layout.is_repeat(index) for index in np.flatnonzero(breaks).tolist()]
    runs = np.split(solid, np.flatnonzero(np.diff(np.cumsum(breaks)[solid])) + 1)
    core = int(np.argmax([run.size for run in runs]))
    shapes = _shapes(layout, runs[core][:: runs[core].size // 200 + 1])
    shapes |= _shapes(layout, np.concatenate([runs[core][:20], runs[core][-20:]]))
    top = bottom = core
    for run in reversed(runs[:core]):
        if not _joins(layout, run, runs[top], run, shapes):
            break
        top -= 1
    for run in runs[core + 1 :]:
        if not _joins(layout, runs[bottom], run, run, shapes):
            break
        bottom += 1
    for outside in (runs[:top], runs[bottom + 1 :]):
        alike = [run for run in outside if _is_alike(layout, run, shapes)]
        if sum(run.size for run in alike) >= 2 * TABLE_ROWS:
            raise _two_tables(layout, np.concatenate(alike), np.concatenate(runs[top : bottom + 1]))
    first, last = int(runs[top][0]), int(runs[bottom][-1])
    while last > first and is_total(layout.rows, last) and not is_total(layout.rows, first):
        last -= 1
    return range(_extend(layout, first, -1), _extend(layout, last, 1) + 1)


def is_total(rows: Rows, index: int) -> bool:
    """Say whether a row is labelled as a total or a similar summary."""
    return any(map(_TOTAL.match, rows.row(index)))


def _joins(
    layout: Layout, upper: Indices, lower: Indices, outer: Indices, shapes: set[tuple[int, str]]
) -> bool:
    """Say whether two runs of numbers with text between them are one table.

    `outer` is the one farther from the longest run, whose cells have the given `shapes`.
    """
    rows = layout.rows
    if not _is_alike(layout, outer, shapes):
        return False
    between = [i for i in range(upper[-1] + 1, lower[0]) if not layout.comment[i]]
    headings = [
        i
        for i in between
        if layout.texts[i] == layout.main.size > 1
        and rows.widths[i] == layout.width
        and len(set(rows.row(i))) > 1
    ]
    if not headings:
        return outer.size > 2 or sum(not layout.blank[i] for i in between) <= 1
    if layout.is_repeat(headings[-1]):
        return True
    if outer.size > 2:
        raise _two_tables(layout, upper, lower)
    return False


def _is_alike(layout: Layout, run: Indices, shapes: set[tuple[int, str]]) -> bool:
    """Tell a run of data from a few numbers in a header."""
    return run.size >= TABLE_ROWS or any(
        layout.rows.widths[index] == layout.width
        and 2 * len(_shapes(layout, [index]) & shapes) >= layout.main.size
        for index in run
    )


def _two_tables(layout: Layout, *runs: Indices) -> ValueError:
    spans = sorted(tuple(layout.rows.lines[run[[0, -1]]]) for run in runs)
    where = " and ".join(f"{first}-{last}" for first, last in spans)
    return ValueError(f"lines {where} are separate tables, with text between: keep one in the file")


def _shapes(layout: Layout, indices: Indices | list[int]) -> set[tuple[int, str]]:
    """Return how the main cells are written: "-12.345" and "67.8" have the same shape."""
    return {
        (int(column), re.sub(r"\d", "0", re.sub(r"(?<=[.,])\d+|[-+ ]", "", cell)))
        for column in layout.main
        for cell in layout.rows.column(column, np.asarray(indices))[0]
    }


def _is_mistyped(layout: Layout, index: int, edge: int) -> bool:
    """Say whether a row with text, next to the block's `edge`, is data all the same."""
    rows = layout.rows
    under_header = 0 < index < edge and layout.texts[index - 1] == layout.main.size
    if layout.main.size == 1:
        return under_header and index == 1 and bool(_QUALIFIED.fullmatch(rows.text(index).strip()))
    if not layout.values[index] or rows.widths[index] != layout.width or is_total(rows, index):
        return False
    if under_header:
        return bool(layout.first_kind[index] != WORD)
    adjacent = rows.lines[index] - rows.lines[edge] == 1
    return bool(adjacent and min(_shapes(layout, [index])) == min(_shapes(layout, [edge])))


def _extend(layout: Layout, edge: int, step: int) -> int:
    """Move an end of the block outwards over rows with missing or mistyped values."""
    rows, alone = layout.rows, layout.main.size == 1
    index = edge + step
    while 0 <= index < len(rows) and not layout.comment[index]:
        partial = layout.values[index] > 0 and rows.widths[index] > 1
        if layout.blank[index]:
            pass
        elif not layout.texts[index] and not layout.prose[index] and not is_total(rows, index):
            ruled = step < 0 and rows.text(index).strip().endswith("-")
            if not (partial or (alone and layout.first_kind[index] == MISSING and not ruled)):
                break
            edge = index
        elif _is_mistyped(layout, index, edge):
            edge = index
        else:
            break
        index += step
    return edge
