"""Which turns of a curve are lines, how far each reaches, and where its baseline is read.

All lengths are in a line's own half widths, one for each side, so none depends on the noise.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from wavecred.wavelets.arrays import Array, Indices, Mask

TOP = 2.5  # a Gaussian has fallen to 1.3% here; two that meet here have a resolution of 1.5
CORE = 3.5  # and here to 0.02%
_FLANK = 4.5
_LEAST_FOOT = 0.5
_FARTHEST_FOOT = 12
_BACKGROUND = 4  # a neighbour this many times wider is part of the baseline
_ROUNDS = 6
_SETTLED = 0.03

_SURROUNDINGS = 4  # full widths on each side
_DIPS_NEED = 2  # times the peaks' sum of squares, so that a wave is listed by its peaks
_CLEAR_SHARE = 0.7  # of its prominence, by which a lone line clears its surroundings
_GAP_SHARE = 0.4  # of a neighbour's departure, which the gap beside it stays under
_CONTRARY_SHARE = 0.15  # of the largest line, for one that points the other way


@dataclass(frozen=True)
class Outline:
    """A peak (`sign` 1) or a dip (-1): its apex, and how far off it is at half height."""

    sign: int
    apex: float
    before: float
    after: float

    @property
    def width(self) -> float:
        return self.before + self.after

    @property
    def is_open(self) -> bool:
        return self.before > 0 and self.after > 0

    def half_width(self, side: int) -> float:
        return self.after if side > 0 else self.before

    def reach(self, side: int, half_widths: float) -> float:
        return self.apex + side * half_widths * self.half_width(side)


@dataclass(frozen=True)
class Setting:
    """The samples of a line's two feet, and the x at which a neighbour or the data's end stops it.

    A side that a neighbour stops is `shared`.
    """

    feet: tuple[slice, slice]
    stops: tuple[float, float]
    shared: tuple[bool, bool]

    def baseline(self, x: Array, y: Array, at: Array) -> Array:
        """Return the line through the means of the two feet."""
        (x0, y0), (x1, y1) = ((_mean(x[foot]), _mean(y[foot])) for foot in self.feet)
        return y0 + (y1 - y0) / (x1 - x0) * (at - x0)


def find_lines(
    x: Array, f: Array, turns: Indices, signs: Indices, dip: bool | None
) -> list[Outline]:
    """Return the outlines of the peaks, the dips, or with None those that leave the baseline.

    `turns` are the places of alternating maxima and minima of `f`.
    """
    edges, found, heights = [0, *turns, x.size - 1], [], []
    for first, at, last, sign in zip(edges, turns, edges[2:], signs.tolist(), strict=False):
        g, top = sign * f[first : last + 1], at - first
        prominence = g[top] - max(g[: top + 1].min(), g[top:].min())
        line = _at_half(x[first : last + 1], g - g[top] + prominence, top, sign)
        left, right = (g[top] - _surroundings(x, f, line, side) for side in (-1, 1))
        heights.append([prominence, (left[0] + right[0]) / 2, min(left[1], right[1])])
        found.append(line)
    if dip is None and found:
        kept = _stand_out(signs, np.array([line.width for line in found]), *np.transpose(heights))
    else:
        kept = signs == (-1 if dip else 1)
    lines = [line for line, keep in zip(found, kept, strict=True) if keep and line.is_open]
    return _settled(x, f, lines)


def settings(x: Array, f: Array, lines: list[Outline]) -> list[Setting]:
    """Return each line's setting among the others."""
    borders = [x[0], *(_border(x, f, *pair) for pair in pairwise(lines)), x[-1]]
    found = []
    for place, line in enumerate(lines):
        feet = tuple(_foot(x, f, lines, borders, place, side) for side in (-1, 1))
        shared = (
            place > 0 and _meet(lines[place - 1], line),
            place + 1 < len(lines) and _meet(line, lines[place + 1]),
        )
        stops = borders[place] if shared[0] else x[0], borders[place + 1] if shared[1] else x[-1]
        found.append(Setting((feet[0], feet[1]), stops, shared))
    return found


def between(x: Array, a: float, b: float) -> slice:
    """Return the samples from `a` to `b`, or if there are none the first one past `b`."""
    start, stop = int(x.searchsorted(min(a, b))), int(x.searchsorted(max(a, b), "right"))
    if stop > start:
        return slice(start, stop)
    start = min(max(start - (b < a), 0), x.size - 1)
    return slice(start, start + 1)


def half_crossings(x: Array, net: Array, top: int) -> tuple[float, float]:
    """Return where a broken line first falls to half of ``net[top]`` on each side, or it ends."""
    found, half = [], net[top] / 2
    for along, values in ((x[top::-1], net[top::-1]), (x[top:], net[top:])):
        under = int((values < half).argmax())
        if under == 0:
            found.append(float(along[-1]))
            continue
        share = (values[under - 1] - half) / (values[under - 1] - values[under])
        found.append(float(along[under - 1] + share * (along[under] - along[under - 1])))
    return found[0], found[1]


def _at_half(x: Array, net: Array, top: int, sign: int) -> Outline:
    left, right = half_crossings(x, net, top)
    # The middle of the three is steadier than the highest sample.
    apex = (left + 2 * x[top] + right) / 4
    return Outline(sign, float(apex), float(apex - left), float(right - apex))


def _surroundings(x: Array, f: Array, line: Outline, side: int) -> Array:
    """Return the median and the upper quartile of the curve beside a line that points up."""
    edge = line.reach(side, 1)
    values = line.sign * f[between(x, edge, edge + side * _SURROUNDINGS * line.width)]
    ranks = [values.size // 2, 3 * values.size // 4]
    return np.partition(values, ranks)[ranks]


def _stand_out(
    signs: Indices, widths: Array, prominences: Array, departures: Array, clearances: Array
) -> Mask:
    """Tell lines from the gaps between lines, which are turns too.

    A turn's departure is from the median around it, and its clearance from the higher quartile.
    Most curves have lines of one sign, and one of the other sign counts only if it stands alone.
    """
    power = [np.sum(np.maximum(departures[signs == sign], 0) ** 2) for sign in (1, -1)]
    usual = signs == (-1 if power[1] > _DIPS_NEED * power[0] else 1)
    large = departures > _CONTRARY_SHARE * departures.max()
    sharp = (signs > 0) & (_BACKGROUND * widths < _beside(widths))
    alone = clearances > _CLEAR_SHARE * prominences
    contrary = ~usual & alone & (large | sharp)
    gaps = ~alone & (departures < _GAP_SHARE * _beside(departures * contrary))
    return np.asarray(contrary | (usual & ~(gaps & (_beside(1.0 * contrary) > 0))))


def _beside(values: Array) -> Array:
    return np.maximum(np.r_[0, values[:-1]], np.r_[values[1:], 0])


def _settled(x: Array, f: Array, lines: list[Outline]) -> list[Outline]:
    """Take widths above the baselines, and baselines beyond the widths, until they agree."""
    moving = [True] * len(lines)
    for _ in range(_ROUNDS):
        if not any(moving):
            break
        for place, setting in enumerate(settings(x, f, lines)):
            if moving[place]:
                old = lines[place]
                lines[place] = new = _above_baseline(x, f, old, setting)
                moving[place] = abs(new.width - old.width) > _SETTLED * old.width
    return lines


def _above_baseline(x: Array, f: Array, line: Outline, setting: Setting) -> Outline:
    low = max(setting.stops[0], x[setting.feet[0].start])
    span = between(x, low, min(setting.stops[1], x[setting.feet[1].stop - 1]))
    near = x[span]
    net = line.sign * (f[span] - setting.baseline(x, f, near))
    summit = between(near, line.reach(-1, 1), line.reach(1, 1))
    top = summit.start + int(net[summit].argmax())
    if net[top] <= 0 or top in (0, near.size - 1):
        return line
    return _at_half(near, net, top, line.sign)


def _meet(left: Outline, right: Outline) -> bool:
    return left.reach(1, CORE) > right.reach(-1, CORE)


def _border(x: Array, f: Array, left: Outline, right: Outline) -> float:
    """Return the valley between two like lines, or where a peak gives way to a dip."""
    if left.sign != right.sign:
        return left.apex + (right.apex - left.apex) * left.after / (left.after + right.before)
    span = between(x, left.apex, right.apex)
    valley = x[span.start + (left.sign * f[span]).argmin()]
    return float(valley if left.apex < valley < right.apex else (left.apex + right.apex) / 2)


def _foot(
    x: Array, f: Array, lines: list[Outline], borders: list[float], place: int, side: int
) -> slice:
    """Return the nearest free stretch on one side, or failing that the lowest valley in reach."""
    line, end = lines[place], x[-1] if side > 0 else x[0]
    unit = line.half_width(side)

    def distance(where: float) -> float:
        return side * (where - line.apex) / unit

    start, stop, valleys = CORE, distance(end), []
    for other in range(place + side, len(lines) if side > 0 else -1, side):
        neighbour = lines[other]
        if start > _FARTHEST_FOOT or distance(neighbour.reach(-side, 2 * CORE)) > start + _FLANK:
            break
        if neighbour.width > _BACKGROUND * line.width:
            continue
        near = distance(neighbour.reach(-side, CORE))
        if near > start + _LEAST_FOOT:
            stop = min(stop, near)
            break
        valleys.append(borders[other + (side < 0)])
        start = max(start, distance(neighbour.reach(side, CORE)))
    if start <= min(_FARTHEST_FOOT, stop - _LEAST_FOOT):
        return between(x, line.reach(side, start), line.reach(side, min(stop, start + _FLANK)))
    half = side * unit * _LEAST_FOOT / 2
    reachable = valleys[:1] + [v for v in valleys[1:] if distance(v) <= _FARTHEST_FOOT]
    feet = [between(x, valley - half, valley + half) for valley in reachable]
    if not feet or distance(end) <= _FARTHEST_FOOT:
        feet.append(between(x, end - 2 * half, end))
    return min(feet, key=lambda foot: line.sign * _mean(f[foot]))


def _mean(values: Array) -> float:
    return float(values.sum()) / values.size  # thrice as quick as np.mean on a few values
