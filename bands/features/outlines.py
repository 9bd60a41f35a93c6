"""Which turns of a curve are lines, how far each reaches, and where its baseline is read.

All lengths are in a line's own half widths, so none depends on the noise.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from wavecred.wavelets.arrays import Array, Indices, Mask

TOP = 2.5  # a Gaussian has fallen to 1.3% here; two that meet here have a resolution of 1.5
CORE = 3.5  # and here to 0.02%
FLANK = 4.5
_LEAST_FOOT = 0.5
_FARTHEST_FOOT = 12
_BACKGROUND = 4  # a neighbour this many times wider is part of the baseline
_ROUNDS = 6
_SETTLED = 0.03

_SURROUNDINGS = 4  # full widths on each side
_DIPS_NEED = 2  # times the peaks' sum of squares, so that a wave is listed by its peaks
_CLEAR_SHARE = 0.7  # of its departure, by which a lone line clears its surroundings
_GAP_SHARE = 0.4  # of a neighbour's departure, which the gap beside it stays under
_CONTRARY_SHARE = 0.15  # of the largest line, for one that points the other way

Stretch = tuple[float, float]


@dataclass(frozen=True)
class Outline:
    """A peak (`sign` 1) or a dip (-1), by the middle and the length of its chord at half height."""

    sign: int
    middle: float
    width: float

    def reach(self, side: int, half_widths: float) -> float:
        return self.middle + side * half_widths * self.width / 2


@dataclass(frozen=True)
class Setting:
    """A line's two feet, each from near to far, and the x at which it stops on each side.

    A side is `shared` if a neighbour stops it, and not the data's end. The line is `overlapping` if
    it, or that neighbour, has not come down by there.
    """

    feet: tuple[Stretch, Stretch]
    stops: tuple[float, float]
    shared: tuple[bool, bool]
    overlapping: bool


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
    lines = [line for line, keep in zip(found, kept, strict=True) if keep and line.width > 0]
    return _settled(x, f, lines)


def settings(x: Array, f: Array, lines: list[Outline]) -> list[Setting]:
    """Return each line's setting among the others."""
    borders = [x[0], *(_border(x, f, *pair) for pair in pairwise(lines)), x[-1]]
    unresolved = [
        left.reach(1, TOP) > border or right.reach(-1, TOP) < border
        for (left, right), border in zip(pairwise(lines), borders[1:], strict=False)
    ]
    found = []
    for place, line in enumerate(lines):
        feet = tuple(_foot(x, f, lines, borders, place, side) for side in (-1, 1))
        shared = (
            place > 0 and _meet(lines[place - 1], line),
            place + 1 < len(lines) and _meet(line, lines[place + 1]),
        )
        stops = borders[place] if shared[0] else x[0], borders[place + 1] if shared[1] else x[-1]
        overlapping = (shared[0] and unresolved[place - 1]) or (shared[1] and unresolved[place])
        found.append(Setting((feet[0], feet[1]), stops, shared, bool(overlapping)))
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
    return Outline(sign, (left + right) / 2, right - left)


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
    alone = clearances > _CLEAR_SHARE * np.maximum(departures, _CONTRARY_SHARE * prominences)
    contrary = ~usual & alone & (large | sharp)
    gaps = ~alone & (departures < _GAP_SHARE * _beside(departures * contrary))
    return np.asarray(contrary | (usual & ~(gaps & (_beside(1.0 * contrary) > 0))))


def _beside(values: Array) -> Array:
    padded = np.pad(values, 1)
    return np.maximum(padded[:-2], padded[2:])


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
    left, right = (between(x, *foot) for foot in setting.feet)
    span = between(
        x, max(setting.stops[0], x[left.start]), min(setting.stops[1], x[right.stop - 1])
    )
    near, run = x[span], _mean(x[right]) - _mean(x[left])
    if run <= 0:
        return line
    slope = (_mean(f[right]) - _mean(f[left])) / run
    net = line.sign * (f[span] - _mean(f[left]) - slope * (near - _mean(x[left])))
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
        return left.middle + (right.middle - left.middle) * left.width / (left.width + right.width)
    span = between(x, left.middle, right.middle)
    valley = x[span.start + (left.sign * f[span]).argmin()]
    return float(
        valley if left.middle < valley < right.middle else (left.middle + right.middle) / 2
    )


def _foot(
    x: Array, f: Array, lines: list[Outline], borders: list[float], place: int, side: int
) -> Stretch:
    """Return the nearest free stretch on one side, or failing that the lowest valley in reach."""
    line, end = lines[place], x[-1] if side > 0 else x[0]
    unit = line.width / 2

    def distance(where: float) -> float:
        return side * (where - line.middle) / unit

    start, stop, valleys = CORE, distance(end), []
    for other in range(place + side, len(lines) if side > 0 else -1, side):
        neighbour = lines[other]
        if start > _FARTHEST_FOOT or distance(neighbour.reach(-side, 2 * CORE)) > start + FLANK:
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
        return line.reach(side, start), line.reach(side, min(stop, start + FLANK))
    half = side * unit * _LEAST_FOOT / 2
    reachable = valleys[:1] + [v for v in valleys[1:] if distance(v) <= _FARTHEST_FOOT]
    feet = [(valley - half, valley + half) for valley in reachable]
    if not feet or distance(end) <= _FARTHEST_FOOT:
        feet.append((end - 2 * half, end))
    return min(feet, key=lambda foot: line.sign * _mean(f[between(x, *foot)]))


def _mean(values: Array) -> float:
    return float(values.sum()) / values.size  # thrice as quick as np.mean on a few values
