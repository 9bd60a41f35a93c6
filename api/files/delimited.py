"""Text to rows of cells: which separator a file uses."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np

from wavecred.files.cells import NUMBER, Rows, classify, is_value, quoted
from wavecred.files.source import MAX_CELLS, check_size
from wavecred.progress import progress

_SEPARATORS = ("\t", ";", "|", " ", ",")  # of two that do equally well, the first wins
_SAMPLE = 200  # lines from the top, and as many again spread over the file
_LINES_PER_UPDATE = 50_000
_DATA = re.compile(r'\s*"?[-+]?\.?\d[-\d.:/T]*"?(?:$|[,;|\t]| +[-+.\d])|.*[,;|\t] *-?[\d.]+$')


def split_text(text: str, decimal: str | None) -> Rows:
    """Split text at the separator under which most of its digits lie in numbers and dates."""
    if "#" in text:
        text = re.sub(r"[ \t](?<=\d[ \t])[ \t]*# .*", "", text)  # a comment after the numbers
    lines = text.split("\n")
    sample = lines[:_SAMPLE] + lines[_SAMPLE :: len(lines) // _SAMPLE + 1]
    sample = [line[:2000] for line in sample if line.strip()]
    scores = {separator: _score(sample, separator) for separator in _SEPARATORS}
    separator = max(scores, key=scores.__getitem__)
    if scores[","][0] >= scores[separator][0] > 0 and separator in " ,":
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


def _score(sample: list[str], separator: str) -> tuple[int, int, bool]:
    """Return (digits inside values, lines of the usual width, whether a header has that width)."""
    rows = [next(_reader([line], separator)) for line in sample]
    kinds = iter(is_value(classify([cell for row in rows for cell in row])))
    values = [[cell for cell in row if next(kinds)] for row in rows]
    widths = Counter(len(row) for row, found in zip(rows, values, strict=True) if found)
    width, count = widths.most_common(1)[0] if widths else (1, 0)
    if width == 1 and separator != " ":
        return (-1, 0, False)
    digits = len(re.findall(r"\d", "".join(cell for found in values for cell in found)))
    has_header = any(len(r) == width and not found for r, found in zip(rows, values, strict=True))
    return digits, count, has_header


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
    if "," in header and not padded:
        return ","
    if decimal:
        return " " if decimal == "," else ","
    if (steps > 0).all() or (steps < 0).all():
        return ","
    if padded or header or len(pairs) < 0.9 * numeric.size:
        return " "
    raise ValueError(
        f"{quoted(','.join(pairs[0]))} may be one number with a decimal comma, or two columns: "
        "give --decimal , for one or --decimal . for two (decimal= in Python)"
    )
