"""A first split of a series into a trend and a cycle, by robust least squares.

The trend is a cubic spline too stiff to follow the cycle, with any plain steps. The cycle is a
broken line round the circle, whose size and timing may drift. They are solved for together, so
neither takes from the other at the ends or beside gaps.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.linalg import cho_solve_banded, cholesky_banded, eigh

from wavecred.bayes.cycles.abrupt import first_trust, lone_steps
from wavecred.bayes.cycles.phases import rise_about
from wavecred.wavelets.arrays import Array, Indices, Mask

_KNOT_SPACING = 1.3  # periods; at exactly 1 the spline's own ripples would fold into a cycle
_ROWS_PER_KNOT = 6
_MOST_PHASES = 64
_MOST_DRIFT_TERMS = 6
_MOST_MODES = 4
_ROUNDS = 4
_SLOPE_REACH = 12  # a period over the reach of the cycle's slope
_FAR = 3.0  # times the usual residual: beyond it a row or a stretch counts for less
_GLITCH = 6.0


@dataclass(frozen=True, eq=False)
class Pilot:
    """The split at each row.

    Attributes
    ----------
    trend, cycle, gain, shifted : (n,) arrays
        The series is ``trend + gain * cycle + shifted``. The gain averages 1, and the last term
        comes from a drift in the cycle's timing.
    calm : (n,) bool array
        False at glitches, and where the trend is too abrupt for the spline.
    trend_modes, cycle_modes : (k, n) arrays
        One sd of each way in which the two can be mistaken for each other.
    drift_modes : (j, n) array
        One sd of each term of the two drifts; none if the cycle keeps its size and timing.
    parameters : int
        Those of the trend and the drifts.
    """

    trend: Array
    cycle: Array
    gain: Array
    shifted: Array
    calm: Mask
    trend_modes: Array
    cycle_modes: Array
    drift_modes: Array
    parameters: int


@dataclass(frozen=True, eq=False)
class _Basis:
    """Functions of which few are not zero at each row: their `values` and their `columns`."""

    values: Array
    columns: Indices
    size: int

    def expand(self, coefficients: Array) -> Array:
        return np.asarray((coefficients[..., self.columns] * self.values).sum(axis=-2))

    def sums(self, y: Array) -> Array:
        sums = np.bincount(self.columns.ravel(), (self.values * y).ravel(), self.size)
        return np.asarray(sums, dtype=float)

    def products(self, other: _Basis, weights: Array) -> Array:
        cells = self.columns[:, None] * other.size + other.columns
        terms = self.values[:, None] * (weights * other.values)
        flat = np.bincount(cells.ravel(), terms.ravel(), self.size * other.size)
        return np.asarray(flat, dtype=float).reshape(self.size, other.size)

    def banded_factor(self, weights: Array) -> tuple[Any, bool]:
        bands = np.zeros((len(self.values), self.size))
        for lag in range(len(bands)):
            terms = weights * self.values[: len(bands) - lag] * self.values[lag:]
            bands[lag] = np.bincount(self.columns[: len(terms)].ravel(), terms.ravel(), self.size)
        bands[0] *= 1 + 1e-12
        return cholesky_banded(bands, lower=True, check_finite=False), True


def pilot_split(x: Array, phase: Array, y: Array, sd: Array, period: float) -> Pilot:
    """Split rows that are sorted by x; `sd` need only be right up to a factor."""
    spline, (hats, corners) = _spline(x, period), _hats(phase, period)
    centre, unit = np.median(y), np.ptp(y) or 1.0
    y, sd = (y - centre) / unit, sd / np.median(sd)
    rounding = max(float(np.diff(np.unique(y)).min(initial=1.0)) / 2, 1e-12)
    terms = min(_MOST_DRIFT_TERMS, int(np.ptp(x) / period / 3))
    drifts = np.polynomial.legendre.legvander(2 * (x - x[0]) / np.ptp(x) - 1, terms).T[1:]
    drifts -= drifts.mean(axis=1, keepdims=True)
    gain: Array = np.ones(x.size)
    lead, slope, trust = 0 * gain, 0 * gain, first_trust(y, sd, rounding)
    steps = lone_steps(x, y, sd, period, rounding)
    level = steps.sum(axis=0)
    for _ in range(_ROUNDS):
        weights = trust / sd**2
        factor = spline.banded_factor(weights)
        trend, cycle, confusions = _joint(
            spline, factor, hats, gain, weights, y - level - lead * slope
        )
        slope = hats.expand(rise_about(corners, cycle, period, period / _SLOPE_REACH))
        cycle = hats.expand(cycle)
        rest = y - level - trend - gain * cycle - lead * slope
        dof = max(x.size - spline.size - hats.size + 1, 1)
        scatter = max(float(np.sqrt(weights @ rest**2 / dof)), 1e-12)
        found, before = [], np.array([gain, lead])
        for shape, old in ((cycle, gain - 1), (slope, lead)):
            new, moved, modes = _drift(spline, factor, drifts, shape, weights, rest + old * shape)
            trend, rest = trend + moved, rest - moved - (new - old) * shape
            found.append((new, modes))
        (gain, gain_modes), (lead, lead_modes) = (1 + found[0][0], found[0][1]), found[1]
        stepped = level
        if steps.size:
            level, moved, _ = _drift(spline, factor, steps, np.ones(x.size), weights, rest + level)
            trend, rest = trend + moved, rest - moved - level + stepped
        loudness, usual = _loudness(rest / sd, spline.columns[0], rounding)
        trusted = 1 / np.maximum(np.maximum(np.abs(rest / sd) / usual, loudness) / _FAR, 1) ** 2
        settled = np.abs(np.log(trusted / trust)).max() < 1
        trust = trusted
        if settled and not steps.size and np.abs(before - [gain, lead]).max() < 0.02:
            break
    return Pilot(
        trend=centre + unit * (trend + level),
        cycle=unit * cycle,
        gain=gain,
        shifted=unit * lead * slope,
        calm=(loudness < _FAR) & ~_glitches(rest / sd, phase, usual),
        trend_modes=unit * scatter * confusions[0],
        cycle_modes=unit * scatter * confusions[1],
        drift_modes=unit * np.vstack([gain_modes * cycle, lead_modes * slope]),
        parameters=spline.size + len(steps) + len(gain_modes) + len(lead_modes),
    )


def _spline(x: Array, period: float) -> _Basis:
    """Return cubic B-splines, by de Boor's recurrence."""
    distinct = np.unique(x)
    pieces = max(int(np.ptp(x) / (_KNOT_SPACING * period)), 1)
    piece = np.minimum((distinct - x[0]) / np.ptp(x) * pieces // 1, pieces - 1)
    starts = np.flatnonzero(np.diff(piece)) + 1
    starts = starts[np.diff(starts // _ROWS_PER_KNOT, prepend=0) > 0]
    inner = distinct[starts[starts <= distinct.size - _ROWS_PER_KNOT]]
    knots = np.concatenate([[x[0]] * 4, inner, [x[-1]] * 4])
    first = np.searchsorted(inner, x, "right")
    values = np.ones((1, x.size))
    for degree in (1, 2, 3):
        ends = first + 4 + np.arange(degree)[:, None]
        rising = values * (x - knots[ends - degree]) / (knots[ends] - knots[ends - degree])
        values = np.vstack([values - rising, np.zeros(x.size)])
        values[1:] += rising
    return _Basis(values, first + np.arange(4)[:, None], inner.size + 4)


def _hats(phase: Array, period: float) -> tuple[_Basis, Array]:
    """Return a broken line's basis and corners: every phase, if they are few and recur."""
    corners = np.unique(phase)
    if corners.size > min(phase.size // 2, _MOST_PHASES):
        count = int(np.clip(phase.size // _ROWS_PER_KNOT, 3, _MOST_PHASES))
        corners = np.unique(corners[np.arange(count) * corners.size // count])
    place = np.interp(phase, np.append(corners, corners[0] + period), np.arange(corners.size + 1))
    left, along = place.astype(int), place % 1
    columns = np.array([left, left + 1]) % corners.size
    return _Basis(np.array([1 - along, along]), columns, corners.size), corners


def _joint(
    spline: _Basis, factor: Any, hats: _Basis, gain: Array, weights: Array, y: Array
) -> tuple[Array, Array, tuple[Array, Array]]:
    """Return the trend, the centred cycle at its corners, and their confusions in unit noise."""
    centred = np.linalg.qr(hats.sums(np.ones(y.size))[:, None], "complete")[0][:, 1:]
    cross = spline.products(hats, weights * gain) @ centred
    own = centred.T @ hats.products(hats, weights * gain**2) @ centred
    own += 1e-12 * np.trace(own) * np.eye(len(own))
    taken = cho_solve_banded(factor, np.column_stack([spline.sums(weights * y), cross]))
    # Each direction of the cycle, and the share of it that the spline could take.
    shares, directions = eigh(cross.T @ taken[:, 1:], own)
    shares = shares.clip(0, 1 - 1e-9)
    left = centred.T @ hats.sums(weights * gain * y) - cross.T @ taken[:, 0]
    cycle = directions @ (directions.T @ left / (1 - shares))
    worst = (directions / np.sqrt(1 - shares)).T[-_MOST_MODES:]
    return (
        spline.expand(taken[:, 0] - taken[:, 1:] @ cycle),
        centred @ cycle,
        (
            spline.expand(worst @ taken[:, 1:].T),
            hats.expand(np.sqrt(shares[-_MOST_MODES:, None]) * worst @ centred.T),
        ),
    )


def _drift(
    spline: _Basis, factor: Any, drifts: Array, shape: Array, weights: Array, rest: Array
) -> tuple[Array, Array, Array]:
    """Return the multiple of `shape` in `rest`, from as many `drifts` as Schwarz's criterion keeps.

    Also return how that moves the trend, and the multiple's modes of error.
    """
    columns = np.vstack([drifts * shape, rest])
    sums = np.column_stack([spline.sums(weights * column) for column in columns])
    taken = cho_solve_banded(factor, sums)
    products = (weights * columns) @ columns.T - sums.T @ taken
    products += (1e-9 * np.trace(products) + 1e-30) * np.eye(len(products))
    root = np.linalg.cholesky(products)
    squares = np.cumsum(root[-1, ::-1] ** 2)[::-1]  # what 0, 1, ... terms leave
    dof = max(shape.size - spline.size, 1)
    count = int(np.argmin(dof * np.log(squares) + np.log(shape.size) * np.arange(squares.size)))
    inverse = np.linalg.inv(root[:count, :count])
    sizes = root[-1, :count] @ inverse
    moved = spline.expand(taken[:, -1] - taken[:, :count] @ sizes)
    return (
        sizes @ drifts[:count],
        moved,
        np.sqrt(squares[count] / dof) * inverse @ drifts[:count],
    )


def _loudness(scores: Array, stretch: Indices, rounding: float) -> tuple[Array, float]:
    """Return the residuals' sd in each row's stretch over the usual one, and the usual one."""
    # Clipped, so that one glitch does not make its whole stretch loud.
    sizes = np.abs(scores)
    sizes = sizes.clip(max=_GLITCH**2 * max(float(np.median(sizes)), rounding))
    sizes = (np.bincount(stretch, np.sqrt(sizes)) / np.bincount(stretch)) ** 2
    sizes /= 0.676  # that of standard normals
    usual = max(float(np.median(sizes)), rounding)
    return sizes[stretch] / usual, usual


def _glitches(scores: Array, phase: Array, usual: float) -> Mask:
    """Mark rows far from the others at their phase, where a mean would hide them."""
    _, group, counts = np.unique(phase, return_inverse=True, return_counts=True)
    others = np.maximum(counts[group] - 1, 1)
    mean = (np.bincount(group, scores)[group] - scores) / others
    variance = (np.bincount(group, scores**2)[group] - scores**2) / others - mean**2
    far = (scores - mean) ** 2 > _GLITCH**2 * np.maximum(variance, usual**2)
    return np.asarray(far & (others > 1))
