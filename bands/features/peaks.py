"""The position, height, width and area of each line, from the samples and the noise model.

The posterior only says where to look. Each number is a smooth function of weighted sums of the
samples, so its interval follows from the noise's covariance, the baseline's error included.
"""

from dataclasses import dataclass

import numpy as np

from wavecred.bands.features.area import trapezoid_weights
from wavecred.bands.features.linear import Limits, Linearised, sum_reach
from wavecred.bands.features.outlines import (
    CORE,
    FLANK,
    TOP,
    Outline,
    Setting,
    between,
    half_crossings,
)
from wavecred.bands.features.profiles import FWHM_PER_SD, GRID, Terms, apex_limits, fit_series
from wavecred.bayes.sampling.observations import Observations
from wavecred.wavelets.arrays import Array

NARROW = 2.5  # samples across at half height; cosmic rays and bit errors take one or two
_MOST_OVERSHOOT = 1.3  # of the highest sample; a Gaussian two samples wide has 1.19
_LEAST_TOP = 2.5  # samples on each side, which leave five to fit


@dataclass(frozen=True, eq=False)
class Line:
    """One row of a peak table. Heights and areas of dips are negative.

    `ends` are the x between which the area is taken, and `base` is the baseline there.
    """

    sign: int
    position: Limits
    height: Limits
    fwhm: Limits
    area: Limits
    ends: tuple[float, float]
    base: tuple[float, float]
    narrow: bool
    overlapping: bool
    cut_off: bool
    sums: dict[str, Linearised]


@dataclass(frozen=True, eq=False)
class _Window:
    """The samples from one foot to the other, less the baseline, with the line pointing up."""

    data: Observations
    start: int
    x: Array
    net: Array
    feet: Array  # (2, m) weights that give each foot's mean
    shares: Array  # (m, 2) of each foot in the baseline

    @staticmethod
    def of(data: Observations, sign: int, setting: Setting, least: slice) -> _Window:
        whole = between(data.x, setting.feet[0][1], setting.feet[1][1])
        start = max(min(whole.start - 1, least.start), 0)
        span = slice(start, max(whole.stop + 1, least.stop))
        x, y = data.x[span], sign * data.y[span]
        feet = np.array([trapezoid_weights(x, min(foot), max(foot)) for foot in setting.feet])
        feet /= feet.sum(axis=1, keepdims=True)
        left, right = feet @ x
        along = (x - left) / (right - left)
        shares = np.column_stack([1 - along, along])
        return _Window(data, start, x, y - shares @ (feet @ y), feet, shares)

    def on_samples(self, weights: Array, first: int = 0) -> Array:
        """Turn rows of weights on ``net[first:]`` into weights on the samples."""
        span = slice(first, first + weights.shape[1])
        whole = -(weights @ self.shares[span]) @ self.feet
        whole[:, span] += weights
        return np.asarray(whole)


@dataclass(frozen=True, eq=False)
class _Top:
    """What the upper part of a line gives. Each array holds weights on the window's samples."""

    position: Limits
    height: float
    height_weights: Array
    crossings: tuple[float, float]
    crossing_weights: Array


def measure(
    data: Observations, f: Array, outline: Outline, setting: Setting, dof: float, level: float
) -> Line:
    """Return a line's numbers, with their limits; `f` estimates the curve at the samples."""
    x, (low, high) = data.x, setting.stops
    at = min(max(int(x.searchsorted(outline.middle)), 1), x.size - 1)
    around = x[max(at - 2, 0) : at + 2]
    step = float(around[-1] - around[0]) / (around.size - 1)
    least = outline.middle - _LEAST_TOP * step, outline.middle + _LEAST_TOP * step
    top_span = between(
        x,
        max(min(outline.reach(-1, TOP), least[0]), low),
        min(max(outline.reach(1, TOP), least[1]), high),
    )
    needed = between(x, outline.reach(-1, CORE) - step, outline.reach(1, CORE) + step)
    needed = slice(min(needed.start, top_span.start), max(needed.stop, top_span.stop))
    window = _Window.of(data, outline.sign, setting, needed)
    span = slice(top_span.start - window.start, top_span.stop - window.start)
    top = _fitted_top(window, span, outline, dof, level) or _sampled_top(window, span, step)

    ends, end_weights = np.zeros(2), np.zeros((2, window.x.size))
    crossings, crossing_weights = np.array(top.crossings), top.crossing_weights.copy()
    stopped = [False, False]
    for place, side in enumerate((-1, 1)):
        stop, core = setting.stops[place], outline.reach(side, CORE)
        ends[place] = core if side * (stop - core) > 0 else stop
        stopped[place] = side * (stop - outline.reach(side, TOP)) < 0
        if stopped[place] and setting.shared[place]:
            ends[place], end_weights[place] = _valley(window, stop, outline, side, step)
            if not crossing_weights[place].any():  # the valley is above half height
                crossings[place], crossing_weights[place] = ends[place], end_weights[place]

    summed = trapezoid_weights(window.x, *ends)
    at_ends = np.interp(ends, window.x, window.net) * (-1, 1)
    area_weights = window.on_samples(summed[None])[0] + at_ends @ end_weights
    sign, width = outline.sign, float(crossings[1] - crossings[0])
    width_weights, area = crossing_weights[1] - crossing_weights[0], float(summed @ window.net)
    if not any(stopped) and not any(setting.shared):
        growth = _area_per_width(window, sign * f[window.start :][: window.x.size], outline)
        area += growth * min(max(width - outline.width, -width / 4), width / 4)
        area_weights += growth * width_weights
    weights = np.array([top.height_weights, width_weights, area_weights])
    reach = [sum_reach(row, data.noise, window.start, dof, level) for row in weights]
    height, area = sign * top.height, sign * area
    # A side that never falls to half height, and ends at no clear valley, is known only roughly.
    reach[1] += max(step, width / 4) * np.count_nonzero(~crossing_weights.any(axis=1))
    factor = np.exp(min(reach[1] / width, np.log((x[-1] - x[0]) / width)))
    narrow = width < NARROW * step
    base = np.interp(ends, window.x, data.y[window.start :][: window.x.size] - sign * window.net)
    return Line(
        sign,
        top.position,
        (height, height - reach[0], height + reach[0]),
        (width, 0.0 if narrow else width / factor, width * factor),
        (area, area - reach[2], area + reach[2]),
        (ends[0], ends[1]),
        (base[0], base[1]),
        narrow=narrow,
        overlapping=setting.overlapping,
        cut_off=any(s and not shared for s, shared in zip(stopped, setting.shared, strict=True)),
        sums={
            "height": Linearised(height, window.start, weights[0]),
            "area": Linearised(area, window.start, weights[2]),
        },
    )


def _area_per_width(window: _Window, f: Array, outline: Outline) -> float:
    """Return how the area grows with the width, which moves its ends and feet along any tails."""
    net = f - window.shares @ (window.feet @ f)
    near, far = (
        np.interp([outline.reach(-1, reach), outline.reach(1, reach)], window.x, net).mean()
        for reach in (CORE, CORE + FLANK)
    )
    return float(CORE * (CORE + FLANK) / FLANK * (near - far))


def _fitted_top(
    window: _Window, span: slice, outline: Outline, dof: float, level: float
) -> _Top | None:
    """Read the top from a fitted series; None if too few samples lie on the line for that."""
    x, net = window.x[span], window.net[span]
    if x.size < 5 or np.count_nonzero(net > net.max() / 4) < 3:
        return None
    grid = x[0] + (x[-1] - x[0]) * GRID
    summit = between(grid, outline.reach(-1, 1), outline.reach(1, 1))
    centre, width = outline.middle, outline.width
    for _ in range(2):  # the second time, about the Gaussian that the first has found
        terms = Terms(x[0], x[-1], centre, width / FWHM_PER_SD)
        solve, misfit = fit_series(terms, x, net, window.data.noise, window.start + span.start)
        basis = terms(grid, len(solve))
        coefficients = solve @ net
        g = basis @ coefficients
        best = summit.start + int(g[summit].argmax())
        if not 0 < best < grid.size - 1 or not 0 < g[best] < _MOST_OVERSHOOT * net.max():
            return None
        left, right = half_crossings(grid, g, best)
        moved = max(abs((left + right) / 2 - centre), abs(right - left - width)) / width
        centre, width = (left + right) / 2, right - left
        if not 0.1 < moved < 0.5:
            break
    weights = misfit * window.on_samples(solve, span.start)
    law = window.data.noise, window.start, dof, level
    position = apex_limits(grid, basis, coefficients, best, weights, *law)
    rows = terms(np.array([position[0], left, right]), len(solve))
    slope, moves = (g[2:] - g[:-2]) / (grid[2] - grid[0]), np.zeros((2, len(solve)))
    for move, row, crossing in zip(moves, rows[1:], (left, right), strict=True):
        if grid[0] < crossing < grid[-1]:
            move[:] = (rows[0] / 2 - row) / np.interp(crossing, grid[1:-1], slope)
    return _Top(
        position, float(rows[0] @ coefficients), rows[0] @ weights, (left, right), moves @ weights
    )


def _sampled_top(window: _Window, span: slice, step: float) -> _Top:
    """Read the top from the broken line through the samples."""
    x, net = window.x, window.net
    best = span.start + int(net[span].argmax())
    near = slice(max(span.start - 1, 0), span.stop + 1)
    left, right = half_crossings(x[near], net[near], best - near.start)
    rows = np.zeros((3, x.size))
    rows[0, best] = 1
    for row, crossing in zip(rows[1:], (left, right), strict=True):
        if x[near][0] < crossing < x[near][-1]:
            i = int(x.searchsorted(crossing))
            share = (crossing - x[i - 1]) / (x[i] - x[i - 1])
            row[i - 1 : i + 1] = share - 1, -share
            row[best] += 0.5
            row *= (x[i] - x[i - 1]) / (net[i] - net[i - 1])
    weights = window.on_samples(rows)
    position = (left + right) / 2, min(left, x[best] - step / 2), max(right, x[best] + step / 2)
    return _Top(position, float(net[best]), weights[0], (left, right), weights[1:])


def _valley(
    window: _Window, guess: float, outline: Outline, side: int, step: float
) -> tuple[float, Array]:
    """Return the lowest x near `guess`, between samples, and the weights of its error."""
    half = max(min(outline.width / 2, 0.8 * abs(guess - outline.middle)), _LEAST_TOP * step)
    span = between(window.x, guess - half, guess + half)
    x, weights = window.x[span], np.zeros(window.x.size)
    if x.size < 4:
        return guess, weights
    y = outline.sign * window.data.y[window.start :][span]
    terms, y = Terms(x[0], x[-1], guess, np.inf), y - y.min()
    solve, misfit = fit_series(terms, x, y, window.data.noise, window.start + span.start)
    grid = x[0] + (x[-1] - x[0]) * GRID
    basis = terms(grid, len(solve))
    g = basis @ (solve @ y)
    middle = between(grid[1:-1], guess - half / 2, guess + half / 2)
    best = 1 + middle.start + int(g[1:-1][middle].argmin())
    bend = g[best - 1] - 2 * g[best] + g[best + 1]
    if bend <= 0 or side * (grid[best] - outline.middle) <= 0:
        return guess, weights
    weights[span] = (basis[best - 1] - basis[best + 1]) @ solve * (grid[1] - grid[0]) / (2 * bend)
    return float(grid[best] + np.clip(weights[span] @ y, -step, step)), misfit * weights
