"""The peak table."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from numbers import Integral, Real
from typing import Any, Unpack, overload

import numpy as np
from numpy.typing import NDArray
lazy from matplotlib.axes import Axes

from wavecred.axis import spell
from wavecred.bands.critical.values import check_level
from wavecred.bands.features.established import established_lines
from wavecred.bands.features.linear import ratio_limits
from wavecred.bands.features.peaks import Line
from wavecred.bayes.noise.model import Noise
from wavecred.plots.look import Look
from wavecred.questions.arguments import Place, range_in_x
from wavecred.questions.bands import simultaneous_band
from wavecred.results.base import Result
from wavecred.results.interval import SUFFIXES, Interval
from wavecred.results.listings import listing, listing_as_html, plus_minus, rounded, shown_rows
from wavecred.view import View
from wavecred.wavelets.arrays import Array
lazy from wavecred.plots.peaks import plot_peaks

_MEASURES = "position", "height", "fwhm", "area"
_NOTES = {
    "narrow": "too narrow to tell from a glitch",
    "overlapping": "overlaps its neighbour",
    "cut_off": "cut off by the data's end",
}


@dataclass(frozen=True, repr=False)
class PeakRow:
    """One "peak" or "dip": an `Interval` for each number, and its marks."""

    kind: str
    position: Interval
    height: Interval
    fwhm: Interval
    area: Interval
    narrow: bool
    overlapping: bool
    cut_off: bool

    def __repr__(self) -> str:
        title = ", ".join(filter(None, [self.kind, _note(self)]))
        return "\n  ".join([title, *(repr(getattr(self, name)) for name in _MEASURES)])


@dataclass(frozen=True, eq=False, repr=False)
class PeakTable(Result):
    """A sequence of `PeakRow`, at first in the order of x. It is false if it is empty.

    Heights and areas are above the local baseline, and negative for dips. Each interval holds on
    its own with probability `level`. For dates, widths and areas count in days.
    """

    level: float
    view: View
    _lines: tuple[Line, ...]
    _noise: Noise

    def __len__(self) -> int:
        return len(self._lines)

    def __iter__(self) -> Iterator[PeakRow]:
        return (self[row] for row in range(len(self)))

    @overload
    def __getitem__(self, index: int) -> PeakRow: ...
    @overload
    def __getitem__(self, index: slice) -> PeakTable: ...
    def __getitem__(self, index: int | slice) -> PeakRow | PeakTable:
        if isinstance(index, slice):
            return self._with(self._lines[index])
        line = self._lines[index]
        limits = self._with([line])._limits
        parts: dict[str, Any] = {n: Interval.of(n, limits(n)[0], self.level) for n in _MEASURES}
        return PeakRow(_kind(line), **parts, **{mark: getattr(line, mark) for mark in _NOTES})

    def by_height(self) -> PeakTable:
        """Return the table with the highest peaks, or deepest dips, first."""
        return self._with(sorted(self._lines, key=lambda line: -line.sign * line.height[0]))

    def above(self, height: float) -> PeakTable:
        """Return the rows whose height, or depth, is at least this."""
        if not isinstance(height, Real) or not 0 <= height < np.inf:
            raise ValueError(f"the least height must be a number of 0 or more, not {height!r}")
        return self._with(line for line in self._lines if line.sign * line.height[0] >= height)

    def ratio(self, first: int, second: int, of: str = "area") -> Interval:
        """Return an interval for the "area" or the "height" of one row over that of another.

        Rows count from 0. The limits are infinite if the second may be zero.
        """
        if of not in ("area", "height"):
            raise ValueError(f'a ratio is of "area" or "height", not {of!r}')
        for row in (first, second):
            if not isinstance(row, Integral) or not -len(self) <= row < len(self):
                raise ValueError(f"the table has {len(self)} rows, counted from 0, and no {row!r}")
        pair = self._with([self._lines[first], self._lines[second]])
        above, below = (line.sums[of] for line in pair._lines)
        limits = np.array(ratio_limits(above, below, self._noise, self.level))
        name = "{} at {} over that at {}".format(of, *pair._labels())
        remark = "; ".join(dict.fromkeys(f"one: {_note(p)}" for p in pair._lines if _note(p)))
        return Interval.of(name, limits, self.level, remark=remark)

    def table(self) -> dict[str, NDArray[Any]]:
        """Return the columns, as ``pandas.DataFrame`` takes them.

        They are kind; position, height, fwhm and area, each also as NAME_lower and NAME_upper;
        and the marks narrow, overlapping and cut_off.
        """
        columns = {"kind": np.array([_kind(line) for line in self._lines], dtype=str)}
        for name in _MEASURES:
            columns |= zip((name + end for end in SUFFIXES), self._limits(name).T, strict=True)
        for mark in _NOTES:
            columns[mark] = np.array([getattr(line, mark) for line in self._lines], dtype=bool)
        return columns

    def plot(self, ax: Axes | None = None, **look: Unpack[Look]) -> Axes:
        """Draw the fit with each baseline, label the largest peaks, and return the axes."""
        ends = np.array([line.ends for line in self._lines]).reshape(-1, 2)
        base = np.array([line.base for line in self._lines]).reshape(-1, 2)
        band, baselines = (
            simultaneous_band(self.view, self.level),
            (self.view.axis.values(ends), base),
        )
        return plot_peaks(band, self.table(), baselines, self._labels(), ax, **look)

    def _with(self, lines: Iterable[Line]) -> PeakTable:
        return replace(self, _lines=tuple(lines))

    def _limits(self, name: str) -> NDArray[Any]:
        values = np.array([getattr(line, name) for line in self._lines]).reshape(-1, 3)
        return self.view.axis.values(values) if name == "position" else values

    def _labels(self) -> list[str]:
        """Return the positions, to no more digits than tell a line's top from its sides."""
        labels = []
        for line in self._lines:
            at, lower, upper = line.position
            x = self.view.axis.values(np.array([at, at + max(upper - lower, line.fwhm[0] / 10)]))
            labels += spell(rounded(x[:1], x[1] - x[0], 2))
        return labels

    def _sizes(self) -> Array:
        return np.abs(self._limits("height")[:, 0])

    def _repr_html_(self) -> str:
        return listing_as_html(self._caption(), self.table(), self._sizes)

    def __repr__(self) -> str:
        kinds = {_kind(line) for line in self._lines}
        what = " and ".join(f"{kind}s" for kind in sorted(kinds or {"peak"}, reverse=True))
        title = f"{what.capitalize()} of {self.view.curve.y_name} against the local baseline"
        rows = shown_rows(len(self), self._sizes)
        shown = self._with(self._lines[row] for row in rows)
        columns = {"row": [str(row) for row in rows]}
        if len(kinds) > 1:
            columns["kind"] = [_kind(line) for line in shown._lines]
        columns |= {name: [plus_minus(row) for row in shown._limits(name)] for name in _MEASURES}
        columns[""] = [_note(line) for line in shown._lines]
        lines = [f"{title}, each number at {100 * self.level:g}%", listing(columns, len(self))]
        if self and self.view.axis.origin is not None:
            lines.append("  Widths and areas count in days.")
        if self.view.inference.samples.outliers.size:
            lines.append("  Lone far-out points, too narrow to tell from glitches, are left out.")
        return "\n".join(lines)


def peak_table(view: View, start: Place, end: Place, level: float, dip: bool | None) -> PeakTable:
    """See `Fit.peak_table`."""
    level, (low, high) = check_level(level), range_in_x(view, start, end)
    data, lines = established_lines(view.inference, level, dip, view.period)
    if view.period is not None:
        low, high = (0 if start is None else low), (view.period if end is None else high)
    kept = tuple(line for line in lines if low <= line.position[0] < high)
    return PeakTable(level, view, kept, data.noise)


def _kind(line: Line) -> str:
    return "peak" if line.sign > 0 else "dip"


def _note(line: Line | PeakRow) -> str:
    return ", ".join(note for mark, note in _NOTES.items() if getattr(line, mark))
