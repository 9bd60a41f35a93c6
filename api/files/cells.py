"""What kind of thing a cell holds, and rows of such cells."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wavecred.files.source import MAX_CELLS, check_size
from wavecred.wavelets.arrays import Indices, Mask

# A WORD has no digits, so it cannot be a mistyped number. TEXT has some.
EMPTY, MISSING, NUMBER, DATE, CLOCK, WORD, TEXT = range(7)

PLAIN = str.maketrans(
    "−–—‐‑－＋．，’\u00a0\u202f\u2009０１２３４５６７８９", "------+.,'   0123456789"
)
CLOCK_PATTERN = r"\d+:\d\d(?::\d\d)?(?:\.\d+)?(?: ?[ap]\.?m\.?)?"
COMMENT = re.compile(r"\s*(?:[#%!;]+|//)\s*")

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY = (
    rf"\d{{1,4}}(?P<mark>[-/.])\d\d?(?P=mark)\d{{1,4}}|\d{{4}}[-/]\d\d?|\d\d?/\d{{4}}"
    rf"|(?:[a-z]{{3,9}},? )?(?:\d{{1,4}}(?:st|nd|rd|th)?[-/. ]*)?{_MONTH}(?:[-/ ]*|, )"
    rf"\d{{1,4}}(?:(?:st|nd|rd|th)?[-/, ]+\d{{2,4}})?|\d{{4}}[-/ ]{_MONTH}"
    r"|\d{8}(?=[T_ ])|\d{4}[- ]?(?:q\d|[mw]\d\d)|q\d[- /]\d{4}|\d{4}年\d\d?月(?:\d\d?日)?"
)
DATE_PATTERN = re.compile(
    rf"(?P<day>{_DAY})(?:(?:[T_]|,? +)"
    r"(?P<time>\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]m)?|\d{6})"
    r" ?(?P<zone>[-+]\d\d(?::?\d\d)?|[a-z]{1,5})?)?",
    re.IGNORECASE,
)
_DIGITS = r"(?:(?:\d{1,3}(?:[,.' ]\d{3})+|\d+)(?:\.\d*|,\d+)?|[.,]\d+)(?:[ed][-+]?\d+)?"
_AMOUNT = rf"[$€£]? ?{_DIGITS} ?[%€]?"
_PATTERNS = {
    EMPTY: "",
    MISSING: r"[-+]?nan|#?n[/.]?a\.?|<na>|n\.?d\.?|nat|null|none|nil|missing|\\n|[-*?._]+"
    r"|#[a-z/0]+[!?]|[-+]?\d\.#(?:ind|[qs]nan)0*",
    NUMBER: rf"[$€£]?[-+]?{_AMOUNT}|\({_AMOUNT}\)|{_AMOUNT}-|[-+]?inf(?:inity)?",
    DATE: DATE_PATTERN.pattern,
    CLOCK: rf"(?:\d+ days?,? )?{CLOCK_PATTERN}",
    WORD: r"\D*",
}
_ZEROS = bytes.maketrans(b"123456789", b"0" * 9)
_CHUNK = 200_000


def classify(cells: Sequence[str]) -> NDArray[np.uint8]:
    """Return each cell's kind."""
    # With every digit made 0, a million cells have only a few distinct shapes to examine.
    kinds = bytearray()
    for start in range(0, len(cells), _CHUNK):
        shapes = "\0".join(cells[start : start + _CHUNK]).encode().translate(_ZEROS)
        kinds.extend(map(_kind, shapes.split(b"\0")))
    return np.frombuffer(kinds, dtype=np.uint8)


@lru_cache(maxsize=4096)
def _kind(shape: bytes) -> int:
    text = shape.decode().translate(PLAIN).strip()
    for kind, pattern in _PATTERNS.items():
        if re.fullmatch(pattern, text, re.IGNORECASE):
            return kind
    return TEXT


def is_value(kinds: NDArray[np.uint8]) -> Mask:
    """Mark the numbers, dates and times."""
    return (kinds >= NUMBER) & (kinds <= CLOCK)


def spelled(cell: str | float) -> str:
    """Return a cell as it reads. A workbook's or an array's numbers are floats, not text."""
    return cell.strip() if isinstance(cell, str) else repr(float(cell)).removesuffix(".0")


def fold(name: str) -> str:
    """Return text in the form in which names are compared."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def quoted(cell: str | float, most: int = 40) -> str:
    """Return a piece of the file as it should appear in a message."""
    text = spelled(cell)
    return repr(text if len(text) <= most else text[: most - 3] + "...")


@dataclass(frozen=True, eq=False)
class Rows:
    """Ragged rows, stored end to end: row i is ``cells[starts[i]:starts[i + 1]]``."""

    cells: NDArray[Any]
    kinds: NDArray[np.uint8]
    starts: Indices
    lines: Indices  # each row's line number in the file
    separator: str  # " " for any run of white space, "" in a workbook
    source: Sequence[str] = ()  # the lines of a text file

    @classmethod
    def gather(
        cls,
        numbered: Iterable[tuple[int, Sequence[Any]]],
        separator: str = "",
        source: Sequence[str] = (),
    ) -> Rows:
        """Collect (line number, cells) pairs. Without a separator, cells may be floats."""
        cells: list[Any] = []
        starts, lines = [0], []
        for line, row in numbered:
            cells += row
            starts.append(len(cells))
            lines.append(line)
            check_size(len(cells), MAX_CELLS, "cells")
        flat = np.array(cells, dtype=object)
        kinds = classify(cells if separator else [c if type(c) is str else "0" for c in cells])
        return cls(flat, kinds, np.array(starts), np.array(lines, dtype=int), separator, source)

    def part(self, start: int, stop: int) -> Rows:
        """Return the rows from `start` up to `stop`."""
        cells = slice(self.starts[start], self.starts[stop])
        return replace(
            self,
            cells=self.cells[cells],
            kinds=self.kinds[cells],
            starts=self.starts[start : stop + 1] - cells.start,
            lines=self.lines[start:stop],
        )

    def __len__(self) -> int:
        return self.lines.size

    @cached_property
    def widths(self) -> Indices:
        return np.diff(self.starts)

    @cached_property
    def column_of_cell(self) -> Indices:
        return np.arange(self.cells.size) - self.starts[:-1].repeat(self.widths)

    def row(self, index: int) -> list[str]:
        """Return a row's cells, stripped."""
        start, stop = self.starts.item(index), self.starts.item(index + 1)
        return [spelled(cell) for cell in self.cells[start:stop]]

    def text(self, index: int) -> str:
        """Return a row as it was typed."""
        if self.source:
            return self.source[int(self.lines[index]) - 1]
        return ", ".join(filter(None, self.row(index)))

    def column(self, index: int, rows: Indices) -> tuple[NDArray[Any], NDArray[np.uint8]]:
        """Return a column's cells and kinds in the given rows; short rows give empty cells."""
        present = self.widths[rows] > index
        at = np.where(present, self.starts[rows] + index, 0)
        return np.where(present, self.cells[at], ""), np.where(present, self.kinds[at], EMPTY)

    def count(self, cells: Mask) -> Indices:
        """Count the marked cells of each row."""
        return np.add.reduceat(cells, self.starts[:-1], dtype=int)
