"""Text to rows of cells: which separator a file uses."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from wavecred.files.cells import COMMENT, NUMBER, Rows, classify, is_value, quoted
from wavecred.files.decorations import undecorated
from wavecred.files.labels import has_unit
from wavecred.files.layout import TABLE_ROWS
from wavecred.files.source import MAX_CELLS, check_size
from wavecred.progress import progress

_SEPARATORS = ("\t", ";", "|", " ", ",")  # of two that do equally well, the first wins
_SAMPLE = 200  # lines from the top, and as many again spread over the file
_LINES_PER_UPDATE = 50_000
_STARTS_WITH_NUMBER = re.compile(r'[\s",;|]*[-+−]?[.,]?\d')
_DATA = re.compile(r'\s*"?[-+]?\.?\d[-\d.:/T]*"?(?:$|[,;|\t]| +[-+.\d])|.*[,;|\t] *-?[\d.]+$')


def split_text(text: str, decimal: str | None, skip: int = 0) -> Rows:
    """Split text at the separator under which most of its digits lie in numbers and dates."""
    if skip:
        *skipped, text = (text + "\n").split("\n", min(skip, len(text)))
        if not text.strip():
            raise ValueError(f"nothing is left after skipping {skip} lines")
        text = "\n" * len(skipped) + text  # the lines keep their numbers
    text = undecorated(text)
    lines = text.split("\n")
    filled = list(filter(str.strip, lines))
    sample = filled[:_SAMPLE] + filled[_SAMPLE :: len(filled) // _SAMPLE + 1]
    sample = [line[:2000] for line in sample]
    if not sample:
        raise ValueError("the file is empty")
    separator = _best_separator(sample)
    if separator in " ,":
        separator = _comma_or_decimal(sample, decimal) or separator
    if separator != " ":
        check_size(text.count(separator), MAX_CELLS, "cells")
    return Rows.gather(_records(lines, separator), separator, lines)


def _reader(lines: list[str], separator: str) -> Any:
    spaced = (line.replace("\t", " ").strip(" ") for line in lines)
    return csv.reader(
        spaced if separator == " " else lines, delimiter=separator, skipinitialspace=True
    )


def _records(lines: list[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    reader = _reader(lines, separator)
    line = 1
    with progress(len(lines), "lines") as bar:
        try:
            for row in reader:
                # A quoted cell may span lines, but must not swallow rows of data.
                if reader.line_num > line and any(map(_DATA.match, lines[line : reader.line_num])):
                    raise ValueError(f"line {line} opens a quotation mark and does not close it")
                if len(row) > 1 or lines[line - 1].strip():
                    yield line, row
                line = reader.line_num + 1
                if line % _LINES_PER_UPDATE == 0:
                    bar.update(_LINES_PER_UPDATE)
        except csv.Error as error:
            raise ValueError(
                f"line {line} has an unclosed quotation mark or a huge cell"
            ) from error


def _best_separator(sample: list[str]) -> str:
    numeric = list(filter(_STARTS_WITH_NUMBER.match, sample))
    data = numeric if len(numeric) >= TABLE_ROWS else sample
    scores = {separator: _score(data, separator) for separator in _SEPARATORS}
    scores = {key: score for key, score in scores.items() if score.width > 1 or key == " "}
    # A margin keeps a few lines of metadata from tipping the balance.
    most = max(score.digits for score in scores.values())
    scores = {key: score for key, score in scores.items() if score.digits >= 0.9 * most}
    most = max(score.regular for score in scores.values())
    best = [key for key, score in scores.items() if score.regular >= 0.9 * most]
    if best == [" ", ","]:  # "1871,1 120" splits either way, so the header decides
        above = sample[max(sample.index(data[0]) - 1, 0)]
        return "," if above.count(",") + 1 == scores[","].width else " "
    return best[0]


class _Score(NamedTuple):
    digits: int  # inside cells that are numbers, perhaps with a unit, or dates
    width: int  # the usual number of cells
    regular: int  # lines of that width


def _score(lines: list[str], separator: str) -> _Score:
    rows = [next(_reader([line], separator)) for line in lines]
    kinds = iter(is_value(classify([cell for row in rows for cell in row])))
    values = [[cell for cell in row if next(kinds) or has_unit(cell)] for row in rows]
    widths = Counter(len(row) for row, found in zip(rows, values, strict=True) if found)
    digits = len(re.findall(r"\d", "".join(cell for found in values for cell in found)))
    return _Score(digits, *(widths.most_common(1)[0] if widths else (1, 0)))


def _comma_or_decimal(sample: list[str], decimal: str | None) -> str | None:
    """If the lines are like ``12,5``, decide whether each is one number (" ") or two (",")."""
    lone = [line.strip() for line in sample]
    numeric = np.flatnonzero((classify(lone) == NUMBER) & [" " not in line for line in lone])
    pairs = [lone[i].split(",") for i in numeric if re.fullmatch(r"-?\d+,[\d.,]+", lone[i])]
    if 2 * numeric.size < np.count_nonzero([bool(re.match(r"-?\d", line)) for line in lone]):
        return None
    if not pairs:
        return None
    header = lone[numeric[0] - 1] if numeric[0] else ""
    steps = np.diff([float(pair[0]) for pair in pairs])
    padded = any(re.match(r"0\d", pair[1]) for pair in pairs)
    if "," in header and (not padded or "." in lone[numeric[0]]):
        return ","
    if decimal:
        return " " if decimal == "," else ","
    if (steps > 0).all() or (steps < 0).all():
        return ","
    named = header and not COMMENT.match(header) and (steps < 0).any()
    if padded or named or len(pairs) < 0.9 * numeric.size:
        return " "
    raise ValueError(
        f"{quoted(','.join(pairs[0]))} may be one number with a decimal comma, or two columns: "
        "give --decimal , for one or --decimal . for two (decimal= in Python)"
    )
