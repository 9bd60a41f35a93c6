"""Which columns are x, y and the error bars."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from wavecred.bayes.sampling.observations import FEWEST_POINTS
from wavecred.files.cells import (
    CLOCK,
    DATE,
    EMPTY,
    MISSING,
    TEXT,
    WORD,
    classify,
    fold,
    is_value,
    quoted,
    spelled,
)
from wavecred.files.header import is_unit
from wavecred.files.labels import is_numbered
from wavecred.files.table import Column, Table
from wavecred.wavelets.arrays import Array

type Key = str | int
type Steps = Callable[[Column], Array]

_FEWEST_STEPS = 8  # fewer may be even by chance, as in a table of limits


@dataclass(frozen=True)
class Selection:
    """The chosen columns. An x of None counts the rows."""

    x: Column | None
    ys: list[Column]
    error: Column | None
    by: list[Column]
    labels: dict[Column, str]  # where a column was asked for by another row of the header


@dataclass(frozen=True)
class Wanted:
    """The columns that a user named. A `ys` of None takes as many as there are."""

    x: Key | None = None
    ys: Sequence[Key] | None = ()
    error: Key | None = None
    by: Sequence[Key] = ()
    where: Sequence[Key] = ()

    def is_in(self, table: Table, by_start: bool) -> bool:
        """Say whether a table has every column that is wanted by name."""
        keys = [self.x, *(self.ys or ()), self.error, *self.by, *self.where]
        names = [str(key).strip() for key in keys if key is not None]
        return all(
            name.isdecimal()
            or fold(name) in ("row", "all")
            or _named(table.columns, name, by_start)
            for name in names
        )


def select(table: Table, wanted: Wanted, steps: Steps) -> Selection:
    """Resolve the user's choices, and make the rest only where the table leaves no doubt.

    `steps` gives the differences between a column's successive values.
    """
    x, ys, error = wanted.x, wanted.ys or (), wanted.error
    columns = _with_timestamps(table.columns)
    every = _is_keyword(columns, ys[0], "all") if len(ys) == 1 else False
    by_row = x is not None and _is_keyword(columns, x, "row")
    x_column = None if x is None or by_row else find(columns, x)
    y_columns = [] if every else [find(columns, key) for key in ys]
    error_column = None if error is None else find(columns, error)
    chosen = [column for column in (x_column, *y_columns, error_column) if column]
    by = [find(columns, key) for key in wanted.by]
    if len({*chosen, *by}) < len(chosen) + len(by):
        raise ValueError("the same column was chosen twice")
    taken = {*chosen, *by, *(find(columns, key) for key in wanted.where)}
    free = [column for column in _candidates(columns, steps) if column not in taken]
    every |= wanted.ys is None and not table.is_spectrum and len(free) > 1 + (x is None)
    asked = [(x_column, x), *zip(y_columns, ys, strict=False)]
    labels = {column: _label(column, str(key)) for column, key in asked if column}

    if table.is_spectrum:
        x_column = x_column or (None if by_row else columns[0])
        free = [column for column in free if column is not x_column][: None if every else 1]
    elif x is None and len(free) > (not y_columns):
        x_column = _implied_x(columns, free, steps, y_known=every or bool(y_columns))
        free.remove(x_column)
        if not chosen and not every and not by:
            _check_not_grouped(columns, x_column, steps)
    if not y_columns:
        if not free or (len(free) > 1 and not every):
            raise _ask(columns, "--y")
        y_columns = free
        if x is None and x_column is None:
            _check_alone(columns, free[0], steps)
    if x is None and x_column is None:
        x_column = _numbered_x([column for column in columns if column not in taken], steps)
    return Selection(x_column, y_columns, error_column, by, labels)


def _with_timestamps(columns: list[Column]) -> list[Column]:
    """Give a column of days the times of day that stand beside it."""
    merged = list(columns)
    for index, (days, times) in enumerate(pairwise(columns)):
        if _is_day_and_time(days, times) and not any(":" in str(cell) for cell in days.cells[:20]):
            halves = [
                c
                for c in columns[index + 2 : index + 3]
                if fold(spelled(c.cells[0])) in ("am", "pm")
            ]
            parts = zip(*(column.cells for column in (days, times, *halves)), strict=True)
            cells = [" ".join(map(spelled, part)) for part in parts]
            kinds = np.where(days.kinds == DATE, classify(cells), days.kinds)
            merged[index] = replace(days, cells=np.array(cells, dtype=object), kinds=kinds)
    return merged


def _is_day_and_time(days: Column, times: Column) -> bool:
    return bool(np.mean((days.kinds == DATE) & (times.kinds == CLOCK)) > 0.5)


def _candidates(columns: list[Column], steps: Steps) -> list[Column]:
    """Return the columns that could be meant: not remarks, padding or an unnamed row index."""
    found = []
    for before, column in zip([None, *columns], columns, strict=False):
        if before and _is_day_and_time(before, column):
            continue
        # "12 kg" is a measurement, though not one that can be read.
        spoilt = sum(
            bool(re.match(r"\s*[-<>~]?\d", c)) for c in column.cells[column.kinds == TEXT][:50]
        )
        values = np.count_nonzero(is_value(column.kinds))
        lost = column.name and (column.kinds <= MISSING).all() and column is not columns[-1]
        if (
            values > np.count_nonzero(column.kinds >= WORD)
            or spoilt > min(25, column.cells.size / 2)
            or lost
        ):
            found.append(column)
    if len(found) > 2 and not found[0].name and found[1].name:
        index_steps = steps(found[0])
        if (index_steps % 1 == 0).all() and _is_monotone(steps(found[1]), strict=False):
            return found[1:]
    return found


def _implied_x(columns: list[Column], free: list[Column], steps: Steps, y_known: bool) -> Column:
    if y_known:
        if len(free) == 1 or _is_monotone(steps(free[0])):
            return free[0]
        raise _ask(columns, "--x")
    if len(free) > 2:
        raise _ask(columns, "--x and --y")
    first, second = free
    if np.isin(first.kinds, (DATE, CLOCK)).any():
        return first
    if np.isin(second.kinds, (DATE, CLOCK)).any() or (fold(first.name), fold(second.name)) == (
        "y",
        "x",
    ):
        return second
    own, rises = steps(first), steps(second)
    if fold(first.name) == "x" or not own.size:  # if it is unreadable, that is the fault to report
        return first
    if not _is_monotone(rises, strict=False) or np.mean(rises != 0) < 0.5:
        return first
    # An evenly spaced column has no noise, so it can hardly be y.
    if _is_monotone(own, strict=False):
        if _is_even(rises) and rises.size >= _FEWEST_STEPS and not _is_swept(own):
            why = "only the second column is evenly spaced, so it may be x; "
            raise _ask(columns, "--x and --y", why)
        return first
    if _is_even(rises):
        return second
    raise _ask(columns, "--x and --y", "only the second column is in order, so it may be x; ")


def _numbered_x(columns: list[Column], steps: Steps) -> Column | None:
    """Return a first column such as "Day 0", "Day 3", "Day 7", unless it names rows in no order."""
    for first in filter(is_numbered, columns[:1]):
        if _is_monotone(steps(first), strict=False):
            if (words := first.kinds == WORD).any():
                raise first.fault(words.argmax(), "has no number: give it one, or give --x row")
            return first
    return None


def _is_even(steps: Array) -> bool:
    return bool(np.allclose(steps, steps[0], rtol=1e-3, atol=0))


def _check_not_grouped(columns: list[Column], x: Column, steps: Steps) -> None:
    """Ask if x repeats beside a column of labels: they may be months, or name several curves."""
    for column in columns:
        if (column.kinds >= WORD).all() and len(set(column.cells)) > 1:
            offsets = np.cumsum(steps(x))
            if np.unique(offsets).size < 0.75 * offsets.size:
                why = (
                    f"x repeats, so {column.title} may tell its rows apart: give --by COL or "
                    "--where COL=VALUE (read_many or where= in Python); to pool them, "
                )
                raise _ask(columns, "--x and --y", why)


def _check_alone(columns: list[Column], only: Column, steps: Steps) -> None:
    """Refuse to take x for a lone y when the real y column is empty or unreadable."""
    others = [c for c in columns if c is not only and (c.name or (c.kinds != EMPTY).any())]
    if others and (_is_monotone(steps(only)) or _is_swept(steps(only))):
        raise ValueError(
            f"{others[-1].title} holds no numbers; "
            f"to fit {only.title} alone, give --y {only.number}"
        )


def _is_swept(steps: Array) -> bool:
    """Say whether nearly all steps have one size, whatever their direction."""
    sizes = np.abs(steps)
    return bool(
        sizes.any() and np.mean(np.abs(sizes - np.median(sizes)) < np.median(sizes) / 10) > 0.9
    )


def _is_monotone(steps: Array, strict: bool = True) -> bool:
    moves = steps if strict else steps[steps != 0]
    return bool(moves.size and ((moves > 0).all() or (moves < 0).all()))


def _is_keyword(columns: list[Column], key: Key, keyword: str) -> bool:
    return fold(str(key)) == keyword and not any(fold(c.name) == keyword for c in columns)


def find(columns: list[Column], key: Key) -> Column:
    """Find a column by number, or by name: in any case, without its unit, or by its start."""
    text = str(key).strip()
    if text.isdecimal() and 1 <= int(text) <= len(columns):
        return columns[int(text) - 1]
    found = _named(columns, text, by_start=True)
    if len(found) > 1:
        numbers = " and ".join(str(column.number) for column in found[:4])
        raise ValueError(f"columns {numbers} all answer to {text!r}: choose by number")
    if not found:
        raise ValueError(f"there is no column {key!r}; the columns are {_choices(columns)}")
    return found[0]


def _named(columns: list[Column], text: str, by_start: bool) -> list[Column]:
    """Return the columns that match a name most closely."""
    start = re.escape(fold(text))
    patterns = [start + "$", start + r" ?[(\[].*[)\]]$"]
    if by_start and re.search(r"[^\W\d]", text):
        patterns += [start + r"(?![^\W_])", start + r"(?!(?<=\d)\d)"]  # CH1 is not CH10
    found = [c for c in columns if text and text in (c.name, *c.aliases)]
    for pattern in patterns if text else ():
        found = found or [
            c for c in columns if any(re.match(pattern, fold(n)) for n in (c.name, *c.aliases))
        ]
    return found


def _label(column: Column, key: str) -> str:
    """Return the name by which a column was asked for, with its unit."""
    names = [name for name in (column.name, *column.aliases) if fold(name).startswith(fold(key))]
    if key.strip().isdecimal() or not names or fold(key) in fold(column.name):
        return column.label
    has_unit = column.name and is_unit(column.name)
    return f"{names[0]} ({column.name.strip('()[]')})" if has_unit else names[0]


def _ask(columns: list[Column], options: str, why: str = "") -> ValueError:
    keywords = re.sub(r"--(\w)", r"\1=", options)
    return ValueError(
        f"{why}choose with {options} ({keywords} in Python) from the columns {_choices(columns)}"
    )


def _choices(columns: list[Column]) -> str:
    """List the columns; only a few if they start with a column of names, as rows of curves do."""
    if len(columns) > FEWEST_POINTS and (columns[0].kinds >= WORD).mean() > 0.5:
        hint = "if each row is a curve, give --transpose (transpose=True in Python)"
        return f"{_listing(columns, 12)}; {hint}"
    return _listing(columns, 30)


def _listing(columns: list[Column], most: int) -> str:
    shown = [
        f"{c.number} {quoted(c.name)}" if c.name else f"{c.number} (starts {quoted(c.cells[0])})"
        for c in columns[:most]
    ]
    return ", ".join(shown) + f" and {len(columns) - most} more" * (len(columns) > most)
