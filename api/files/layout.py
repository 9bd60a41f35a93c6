"""What each row of a file looks like: data, a comment, a heading or a note."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wavecred.files.cells import COMMENT, EMPTY, WORD, Rows, is_value, quoted
from wavecred.wavelets.arrays import Indices, Mask

TABLE_ROWS = 8  # fewer rows of numbers than this may be metadata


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
        filled = int(np.count_nonzero(values))
        enough = min(max(filled / 10, 2), filled, 2 * TABLE_ROWS)
        least = 2 if np.sum(values > 1) >= enough else 1
        counted = value & (values >= least).repeat(self.rows.widths)
        counts = np.bincount(self.rows.column_of_cell[counted])
        main = np.flatnonzero(2 * counts >= counts.max())
        return main if values.max() > 1 else main[:1]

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
    def filled(self) -> Indices:
        """How many of each row's cells hold anything."""
        return self.rows.count(self.rows.kinds != EMPTY)

    @cached_property
    def blank(self) -> Mask:
        return np.asarray(self.filled == 0)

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
        return {tuple(self.rows.row(i)): i for i in np.flatnonzero(self.prose)[::-1].tolist()}

    def is_repeat(self, index: int) -> bool:
        """Say whether a row of text, such as a header, has appeared before."""
        return self._first_seen.get(tuple(self.rows.row(index)), index) < index

    @cached_property
    def width(self) -> int:
        """The usual number of cells in a row of data."""
        return int(np.bincount(self.rows.widths[self.solid]).argmax())
