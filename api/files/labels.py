"""Numbers typed with a word beside them, as in "5 min" or "Day 5"."""

import re
from contextlib import suppress
from dataclasses import replace

import numpy as np

from wavecred.files.cells import NUMBER, PLAIN, TEXT, WORD, classify, fold, quoted
from wavecred.files.table import Column

_WORD = r"[^\W\d_]+"
_BASES = "[VAWJNMgmslLFΩ]|Hz|Pa|eV|mol|[Oo]hm|bar|(?:g|mol)/[mdµu]?[lL]"
_TIMES = {"ms", "s", "sec", "min", "h", "hr", "day", "days"}
_LABELLED = re.compile(
    rf"(?:(?P<before>{_WORD})[-_.]?? ?)?(?P<number>[-+]?[.,]?\d(?:[\d.,]*\d)?(?:[eE][-+]?\d+)?)"
    rf"(?(before)| ?(?P<after>[°℃‰]?(?:{_WORD}(?:[/·]{_WORD})*)?))"
)


def unlabelled(column: Column) -> tuple[Column, str]:
    """Return a column without the label that all its numbers carry, and that label, if any.

    Raises
    ------
    ValueError
        If the labels differ, as between "30 min" and "1 h".
    """
    rows = np.flatnonzero(column.kinds == TEXT)
    # A zero needs no unit.
    bare = (cell for cell in column.cells[column.kinds == NUMBER] if str(cell).strip(" 0.,"))
    if not rows.size or any(bare):
        return column, ""
    numbers, first = [], ""
    for row in rows:
        match = _LABELLED.fullmatch(column.cells[row].translate(PLAIN).strip())
        if not match or not (label := match["before"] or match["after"]):
            return column, ""
        if not is_same_unit(label, first := first or label):
            problem = f"is not in the unit of {quoted(column.cells[rows[0]])}: use one throughout"
            raise column.fault(row, problem)
        numbers.append(match["number"])
    if all(re.match(rf"\s*{_WORD}-", cell) for cell in column.cells[rows]):  # "Day-1": no minus
        numbers = [number.removeprefix("-") for number in numbers]
    cells, kinds = column.cells.copy(), column.kinds.copy()
    cells[rows], kinds[rows] = numbers, classify(numbers)
    return replace(column, cells=cells, kinds=kinds), first


def check_units(beside: Column) -> None:
    """Refuse a column of units that change, as from mV to V: its neighbour's numbers then jump."""
    rows = np.flatnonzero(beside.kinds == WORD)
    units = list(dict.fromkeys(cell.strip() for cell in beside.cells[rows]))
    if len(units) < 2 or 2 * rows.size < beside.cells.size:
        return
    bases = [re.fullmatch(f"[fpnuµμmckM]?({_BASES})", unit) for unit in units]
    if _TIMES.issuperset(units) or (all(bases) and len({b[1] for b in bases if b}) == 1):
        other = next(row for row in rows if beside.cells[row].strip() != units[0])
        raise beside.fault(other, f"is another unit than {quoted(units[0])}: use one throughout")


def has_unit(cell: str) -> bool:
    """Say whether a cell is like "5 min"."""
    return bool((match := _LABELLED.fullmatch(cell.strip())) and match["after"])


def is_numbered(column: Column) -> bool:
    """Say whether most cells are like "Day 5", and no other has digits."""
    if np.mean(column.kinds == TEXT) > 0.5:
        with suppress(ValueError):
            return bool(unlabelled(column)[1])
    return False


def with_unit(name: str, unit: str) -> str:
    """Return a column's name with its unit, unless it shows that already."""
    is_shown = any(is_same_unit(unit, word) for word in re.findall(r"[^\s()\[\],]+", name))
    return f"{name} ({unit})" if unit and not is_shown else name


def is_same_unit(one: str, other: str) -> bool:
    """Let "Day" equal "days", but not "mV" equal "MV"."""
    return one == other or _stem(one) == _stem(other)


def _stem(label: str) -> str:
    return fold(label).removesuffix("s") if re.fullmatch("[A-Za-z][a-z]{2,}", label) else label
