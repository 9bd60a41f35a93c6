"""JCAMP-DX's ``(X++(Y..Y))`` tables: plain, packed, squeezed, differenced and repeated.

Each line opens with its x. After a line that ends in a difference, the next repeats its last y.
"""

import re
from typing import NamedTuple

import numpy as np

from wavecred.files.cells import quoted
from wavecred.wavelets.arrays import Array, Indices

_VALUE, _DIFFERENCE, _REPEAT = range(3)
# A letter stands for what a number is, and for its sign and first digit.
_LETTERS = {
    letter: (role, f"{sign}{digit}")
    for role, sign, letters in [
        (_VALUE, "", "@ABCDEFGHI"),
        (_VALUE, "-", " abcdefghi"),
        (_DIFFERENCE, "", "%JKLMNOPQR"),
        (_DIFFERENCE, "-", " jklmnopqr"),
        (_REPEAT, "", " STUVWXYZs"),
    ]
    for digit, letter in enumerate(letters)
} | {"?": (_VALUE, "nan")}
_DIGITS = r"[-+]?(?:\d+\.?\d*|\.\d+)"
_PLAIN = re.compile(rf"{_DIGITS}(?:[Ee][-+]?\d+)?|\?")
# Among letters, E is an exponent only before a sign, and after a decimal point.
_COMPRESSED = re.compile(rf"[-+]?\d*\.\d+[Ee][-+]\d+|{_DIGITS}|[S-Zs]\d*|[@%A-Ra-r]\d*\.?\d*|\?")
_FOREIGN = re.compile(r"[^-+.,;?@%\sA-Za-s0-9]")
_LINES_TO_TRUST = 4  # so many lines that are evenly spaced show that none is lost or misplaced


class _Line(NamedTuple):
    text: str
    x: str
    values: list[float]
    is_checked: bool  # by the next line's first value


def unpack(body: str, x: Array, x_factor: float) -> Array:
    """Return the ordinates at the header's positions `x`, if they pass the format's checks."""
    lines = _lines(body, x.size)
    # Some writers end with a check value of zero, and some write no check values at all.
    if len(lines) > 1 and lines[-1].values == [0] and lines[-2].is_checked:
        has_no_checks = sum(len(line.values) for line in lines) == x.size
        lines = lines if has_no_checks else lines[:-1]
    has_checks = sum(len(line.values) for line in lines) != x.size
    values: list[float] = []
    places = []
    for before, line in zip([None, *lines], lines, strict=False):
        repeats = bool(has_checks and before and before.is_checked)
        if repeats and abs(line.values[0] - values[-1]) > 1e-6 * max(abs(values[-1]), 1) ** 0.5:
            raise ValueError(
                f"the JCAMP-DX table fails its Y check: the line {quoted(line.text)} starts at "
                f"{line.values[0]:.12g}, but the one before it ends at {values[-1]:.12g}"
            )
        places.append(len(values) - repeats)
        values += line.values[repeats:]
    if len(values) != x.size:
        raise miscounted(x.size, len(values))
    _check_abscissas(lines, np.array(places), x, x_factor)
    return np.array(values)


def miscounted(promised: int, found: int | str) -> ValueError:
    return ValueError(
        f"the JCAMP-DX header promises {promised} points, but the table holds {found}"
    )


def _lines(body: str, points: int) -> list[_Line]:
    if foreign := _FOREIGN.search(body):
        raise ValueError(f"the JCAMP-DX table holds {quoted(body[foreign.start() :][:20])}")
    texts = list(filter(str.strip, body.split("\n")))
    is_plain = not re.search(r"[@%A-DF-Za-df-s]|(?<![\d.])[Ee]|[Ee](?![-+]?\d)|[Ee]\d+[Ee]", body)
    is_plain = is_plain and not re.search(r"(?m)^\s*-?\d+[Ee]\d+\s*$", body)
    lines: list[_Line] = []
    room = points + len(texts)  # repeats are expanded in memory, so a damaged count must not be
    for text in texts:
        tokens = (_PLAIN if is_plain else _COMPRESSED).findall(text)
        if not tokens or tokens[0][0] in _LETTERS:
            raise ValueError(f"the JCAMP-DX line {quoted(text)} does not start with its x")
        if len(tokens) > 1:
            values, is_checked = _expand(tokens[1:], room, text)
            room -= len(values)
            if room < 0:
                raise miscounted(points, "more")
            lines.append(_Line(text, tokens[0], values, is_checked))
    return lines


def _expand(tokens: list[str], room: int, text: str) -> tuple[list[float], bool]:
    """Return a line's values, and whether the last came from a difference."""
    values: list[float] = []
    step = None
    for token in tokens:
        role, digit = _LETTERS.get(token[0], (_VALUE, token[0]))
        number = float(digit + token[1:])
        if role == _VALUE:
            values.append(number)
            step = None
        elif not values:
            raise ValueError(f"the JCAMP-DX line {quoted(text)} has no first value")
        elif role == _DIFFERENCE:
            values.append(values[-1] + number)
            step = number
        else:
            last, count = values[-1], int(min(number, room - len(values) + 2))
            values += [last + i * (step or 0) for i in range(1, count)]
    return values, step is not None


def _check_abscissas(lines: list[_Line], places: Indices, x: Array, factor: float) -> None:
    """Refuse lines that are out of place. Writers round x, and some are one point off."""
    if x.size < 2:
        return
    written = np.array([float(line.x) for line in lines])
    decimals = max(len(line.x.lower().partition("e")[0].partition(".")[2]) for line in lines)
    rounding = 10.0**-decimals + 1e-5 * np.abs(written).max()
    step = (x[-1] - x[0]) / (x.size - 1)
    off = np.abs(written * factor - x[places]) > abs(step) * 1.01 + rounding * abs(factor) * 0.51
    if off.any() and len(lines) >= _LINES_TO_TRUST and places[-1] > places[0]:
        # The lines may count in other units than the header, or with a rounded step.
        slope = (written[-1] - written[0]) / (places[-1] - places[0])
        if slope * step * factor > 0:
            even = written[0] + slope * (places - places[0])
            off = np.abs(written - even) > 2 * abs(slope) + rounding
    if off.any():
        line, place = lines[off.argmax()], places[off.argmax()]
        raise ValueError(
            f"the JCAMP-DX table fails its X check: the line {quoted(line.text)} starts at "
            f"{float(line.x) * factor:.8g}, where the header puts {x[place]:.8g}"
        )
