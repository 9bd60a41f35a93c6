"""A column's numbers: decimal and thousands marks, signs, and codes for missing values."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wavecred.files.cells import MISSING, NUMBER, PLAIN, WORD
from wavecred.files.table import Column, Table
from wavecred.inputs import overflow_codes
from wavecred.wavelets.arrays import Array, Mask

_OTHER = {".": ",", ",": "."}
_NINES = re.compile(r"-9{2,}\.(?:9+|0)|9{3,}\.(?:9+|0)|99\.9+|-9\.9{2,}|-999\.25|-32768\.0")
_DECLARED = re.compile(
    r"(?i)(?<![a-z])(?:null|missing|no.?data|fill)[ _]?(?:values?|data|code|flag)?[\s.:=,;\"]+"
    r"(-?\d+(?:\.\d*)?(?:e[-+]?\d+)?)"
)


def _proof(mark: str) -> re.Pattern[str]:
    """Match where `mark` must be the decimal mark: it groups no digits, or the other one does."""
    this, other = re.escape(mark), re.escape(_OTHER[mark])
    return re.compile(
        rf"{this}(?:(?!\d{{3}}(?![\deEdD]))|(?<!\d{this})|(?<=\d{{4}}{this})|(?<=(?<!\d)0{this})"
        rf"|(?<=\d[{other} ']\d{{3}}{this}))|{other}\d{{3}}{other}"
    )


_PROOFS = {mark: _proof(mark) for mark in _OTHER}


def parse_numbers(
    column: Column, table: Table, decimal: str | None, *, allow_infinite: bool = False
) -> Array:
    """Return a column as floats, with NaN for empty cells, marks such as NA, and words."""
    numeric = column.kinds == NUMBER
    wrong = ~numeric & (column.kinds > MISSING) & (column.kinds != WORD)
    if wrong.any():
        raise column.fault(wrong.argmax(), "is not a number: correct it or empty the cell")
    values = np.full(numeric.size, np.nan)
    typed = _typed(column, table)
    values[numeric & ~typed] = column.cells[numeric & ~typed]
    if typed.any():
        values[typed] = _from_text(column.take(typed), table, decimal)
    if not allow_infinite and np.isinf(values).any():
        raise column.fault(np.isinf(values).argmax(), "is infinite: correct it or write NA")
    return values


def _typed(column: Column, table: Table) -> Mask:
    """Mark the numbers that are text. In a workbook, some may be."""
    typed = (column.kinds == NUMBER) & (column.cells.dtype == object)
    if not table.separator:
        typed[typed] = [isinstance(cell, str) for cell in column.cells[typed]]
    return np.asarray(typed)


def _from_text(column: Column, table: Table, decimal: str | None) -> Array:
    text = _joined(column.cells)
    marks = _proven(text)
    if len(marks) == 2:
        return _floats(_each_by_its_own_mark(text, column))
    return _floats(_with_point(text, marks[0] if marks else decimal or _infer(text, column, table)))


def declared_codes(header: Iterable[str]) -> list[float]:
    """Return the codes for "missing" that a header states, as in "NULL. -1234.5"."""
    found = (float(match[1]) for line in header if (match := _DECLARED.search(line)))
    return [code for code in found if code < 0 or code >= 99]  # "missing: 3" is a count


def sentinels(values: Array, declared: Sequence[float] = ()) -> Mask:
    """Mark codes for "missing", such as -99.99, 9999 or 1e36, that lie far outside the data."""
    overflowed = overflow_codes(values)
    distinct = np.unique(values[np.isfinite(values) & ~overflowed])
    ends = np.union1d(distinct[:3], distinct[-3:])
    codes = [value for value in ends if _NINES.fullmatch(str(value))]
    rest = np.setdiff1d(distinct, codes, assume_unique=True)
    far = [code for code in declared if code in ends]
    if not codes or rest.size < 2:
        return overflowed | np.isin(values, far)
    low, high = rest[0], rest[-1]
    for code in codes:
        gap = max(low - code, code - high)
        if code > 0 and np.count_nonzero(values == code) == 1 and high > code / 10 > low:
            is_far = False  # the tallest of several peaks, scaled to 999
        else:
            # Tall peaks widen the range, but data that stay near or above zero never reach -999.
            is_far = gap > max(high - low, abs(code) / 20) or (code <= -99 and gap > -code / 2)
        far += [code] * int(is_far)
    return overflowed | np.isin(values, far)


def _joined(cells: NDArray[Any]) -> str:
    """Return the numeric cells as one text, a line each, which is quick to search and rewrite."""
    text = "\n".join(map(str.strip, cells))
    return text if text.isascii() else text.translate(PLAIN)


def _proven(text: str) -> list[str]:
    present = any(mark in text for mark in _OTHER)
    if "," not in text and not re.search(r"\.\d{3}\.", text):
        return ["."] if present and _PROOFS["."].search(text) else []
    return [mark for mark, proof in _PROOFS.items() if proof.search(text)]


def _infer(text: str, column: Column, table: Table) -> str:
    """Find the decimal mark of a column whose only marks could be either, as in 1,234."""
    present = [mark for mark in _OTHER if mark in text]
    if not present:
        return "."
    mark = present[-1]
    if len(present) == 1:
        texts = (_joined(other.cells[_typed(other, table)]) for other in table.columns[:20])
        others = {found for other in texts for found in _proven(other)}
        if len(others) == 1:
            return others.pop()
        cells = text.split("\n")
        whole = _sizes(cell for cell in cells if mark not in cell)
        marked = _sizes(cell.replace(",", ".") for cell in cells if mark in cell)
        # In 963, 1.120, 813 the point must group thousands.
        if np.unique(whole).size >= 3 and np.median(whole) > 10 * np.median(marked):
            return _OTHER[mark]
        usual = "," if table.separator == ";" else "."
        if (mark == usual == ".") or (mark in (usual, ".") and not whole.any()):
            return mark
    row = next(i for i, cell in enumerate(column.cells) if mark in cell.translate(PLAIN))
    raise column.fault(
        row, "may have a decimal or a thousands mark: give --decimal . or , (decimal= in Python)"
    )


def _sizes(cells: Iterable[str]) -> Array:
    text = "\n".join(cells)
    return np.abs(_floats(text)) if text else np.zeros(0)


def _with_point(text: str, decimal: str) -> str:
    return text.replace(_OTHER[decimal], "").replace(decimal, ".")


def _each_by_its_own_mark(text: str, column: Column) -> str:
    cells = []
    for row, cell in enumerate(text.split("\n")):
        marks = _proven(cell)
        if len(marks) != 1 and ("," in cell or "." in cell):
            raise column.fault(row, "is unclear, as the column mixes decimal points and commas")
        cells.append(_with_point(cell, marks[0]) if marks else cell)
    return "\n".join(cells)


def _floats(text: str) -> Array:
    with suppress(ValueError):
        return np.array(text.split("\n"), dtype=float)
    text = re.sub(r"[ '$€£%]", "", text).replace("D", "e").replace("d", "e")
    text = re.sub(r"(?m)^\((.*)\)$|^(.*)-$", r"-\1\2", text)  # negatives as accountants write them
    return np.array(text.split("\n"), dtype=float)
