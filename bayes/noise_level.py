"""How large the noise is: the same everywhere, changing along x, or growing with the signal.

All three are judged on the curve's finest detail, by one heavy-tailed likelihood, so that the
few large values at jumps and peaks count for little.
"""

from collections.abc import Callable

import numpy as np

from wavecred.bayes.detail import Detail, constant_variance
from wavecred.bayes.windows import around, running_max, running_mean
from wavecred.wavelets.arrays import Array, Indices

_Law = Callable[[Array], Array]  # from the signal's height to the noise's variance

DOF_PER_POINT = 0.45  # the finest level holds half of the coefficients, and a few are left out
_TAILS = 7.0  # degrees of freedom of the likelihood's Student law
_STEP = 0.25  # between the log variances that are compared
_BLOCK, _MOST_BLOCKS = 12, 400
_DRIFTS = (0.15, 0.35, 0.9)  # sd of the change in log variance from block to block
_WILD = 9.0  # times the traced variance, from which zigzags overrule it
_BURST_REACH, _FEWEST_TURNS = 8, 3  # white noise turns at two points in three
_LEAP = 3e-3  # chance of an abrupt change
_REJECT_CONSTANT, _REJECT_POISSON, _POWER_LAW_COST = 3.0, 2.0, 1.0  # log likelihood ratios
_KNEES = np.geomspace(1e-3, 10, 14)  # heights are shares of the curve's range
_LEAST_HEIGHT = 0.003
_FEWEST_AT_TOP = 4  # independent details
_MOST_UNSEEN_SHARE = 0.08  # the noise's sd over the signal's height
_STUDENT_TO_NORMAL = 1.26  # a normal law's variance over the squared scale that this one fits to it


def find_variance(y: Array, detail: Detail, kind: str, step: float) -> tuple[Array | float, str]:
    """Return the noise's variance and its kind: "constant", "varying" or "counts".

    `kind` is one of these, or "auto" to stay constant unless the data reject that. `step` is
    that of the lattice on which `y` lies, as counts do, or 0.
    """
    constant = constant_variance(detail)
    if kind == "constant" or (kind == "auto" and y.size < 4 * _BLOCK):
        return constant, "constant"
    table = _Table(detail, constant)
    found: dict[str, tuple[float, Array | float]] = {}
    if kind == "auto":
        found["constant"] = table.constant_score() + _REJECT_CONSTANT, 1.0
    if kind != "varying":
        found["counts"] = _growing_with_signal(y, table, step)
    if kind != "counts":
        found["varying"] = _changing_along_x(table, max([-np.inf] + [s for s, _ in found.values()]))
    best = max(found, key=lambda name: found[name][0])
    variance = constant * found[best][1]
    if kind != "counts" and (wild := _wild_stretches(y, detail, variance)) is not None:
        return np.maximum(variance, wild), "varying"
    return variance, best


def _wild_stretches(y: Array, detail: Detail, usual: Array | float) -> Array | None:
    """Return the variance of short bursts of noise, whose points pass for peaks one by one.

    Unlike jumps and ringing they turn at point after point, and unlike a cluster of peaks they
    stray both ways.
    """
    steps = np.diff(y)
    turns = np.minimum(detail.steps[:-2], detail.steps[1:-1]) * (steps[:-1] * steps[1:] < 0)
    large = np.concatenate([[0], turns, [0]]) > _WILD * usual
    large[1:-1] &= large[:-2] | large[2:]
    nearby = np.convolve(large, np.ones(2 * _BURST_REACH + 1))[_BURST_REACH:-_BURST_REACH]
    points = np.flatnonzero((nearby >= _FEWEST_TURNS) & ~detail.usable)
    if points.size == 0:
        return None
    baseline = np.median(around(y, 5 * _BURST_REACH)[points], axis=1)
    down, up = np.sort(around(y, _BURST_REACH)[points])[:, [1, -2]].T - baseline
    least, most = np.sort([-down, up], axis=0)
    variance = np.zeros(y.size)
    variance[points] = (least > 0.15 * most) * (up - down) ** 2 / 4
    return running_max(variance, 2 * _BURST_REACH - 3) if variance.any() else None


class _Table:
    """Log likelihoods of groups of points on a grid of variances, relative to `constant`."""

    def __init__(self, detail: Detail, constant: float) -> None:
        ratio = detail.squares / constant
        local = running_mean(ratio, 2 * _BLOCK + 1)
        low, high = np.round(np.log(np.clip([local.min(), local.max()], 1e-12, 1e12)) / _STEP)
        self.log_variances = _STEP * np.arange(min(low, -3), max(high, 3) + 1)
        smallest = self.log_variances[0] - 3
        logs = np.clip(np.log(ratio + 1e-300), smallest, self.log_variances[-1] + 4)
        self._bins = ((logs - smallest) / _STEP).astype(int)
        # Neighbouring details are two views of the same noise.
        self.weights = 0.5 * detail.usable
        squares = np.exp(smallest + _STEP * (np.arange(self._bins.max() + 1)[:, None] + 0.5))
        standard = _STUDENT_TO_NORMAL * squares / np.exp(self.log_variances)
        self._fits = -(_TAILS + 1) / 2 * np.log1p(standard / _TAILS) - self.log_variances / 2
        self.points, self.constant = ratio.size, constant

    def by_group(self, groups: Indices) -> Array:
        """Return an array (groups, variances)."""
        bins, count = len(self._fits), groups.max() + 1
        counts = np.bincount(groups * bins + self._bins, self.weights, count * bins)
        return counts.reshape(count, bins) @ self._fits

    def along(self, fits: Array, log_variances: Array) -> Array:
        """Sum the groups' `fits`, each at its own log variance on the last axis."""
        places = ((log_variances - self.log_variances[0]) / _STEP + 0.5).astype(int)
        return fits[np.arange(len(fits)), np.minimum(places, fits.shape[1] - 1)].sum(axis=-1)

    def constant_score(self) -> float:
        return float(self.by_group(np.zeros(self.points, dtype=int)).max())


def _changing_along_x(table: _Table, to_beat: float) -> tuple[float, Array | float]:
    """Fit a random walk, with rare leaps, to the log variance of successive blocks."""
    blocks = int(np.clip(table.points // _BLOCK, 2, _MOST_BLOCKS))
    fits = table.by_group(np.arange(table.points) * blocks // table.points)
    peaks = fits.max(axis=1, keepdims=True)
    likelihoods = np.exp(fits - peaks) + 1e-100
    change = table.log_variances[:, None] - table.log_variances
    moves = np.exp(-((change / np.array(_DRIFTS)[:, None, None]) ** 2) / 2)
    moves = moves / moves.sum(axis=2, keepdims=True) * (1 - _LEAP) + _LEAP / len(change)

    forward = np.empty((blocks, len(_DRIFTS), 1, len(change)))
    totals = np.empty((blocks, len(_DRIFTS), 1, 1))
    ahead = np.full(forward.shape[1:], 1 / len(change))
    for block, likelihood in enumerate(likelihoods):
        joint = ahead * likelihood
        totals[block] = joint.sum(axis=2, keepdims=True)
        ahead = np.divide(joint, totals[block], out=forward[block]) @ moves
    scores = np.log(totals).sum(axis=0).ravel() + peaks.sum()
    drift = int(scores.argmax())
    if scores[drift] <= to_beat:
        return scores[drift], 1.0

    posterior = forward[:, drift, 0]
    for block in reversed(range(blocks - 1)):
        predicted = posterior[block] @ moves[drift]
        posterior[block] *= moves[drift] @ (posterior[block + 1] / predicted)
    log_variance = posterior @ table.log_variances
    doubt = posterior @ table.log_variances**2 - log_variance**2
    log_variance += np.minimum(doubt / 2, 0.5)  # from the log's mean towards the variance's
    # A leap can lie anywhere in its block, so the louder side takes the whole of it.
    padded = np.pad(log_variance, 1, "edge")
    log_variance = np.maximum(log_variance, np.maximum(padded[:-2], padded[2:]) - 1)
    centres = (np.arange(blocks) + 0.5) * table.points / blocks - 0.5
    return scores[drift], np.exp(np.interp(np.arange(table.points), centres, log_variance))


def _growing_with_signal(y: Array, table: _Table, step: float) -> tuple[float, Array | float]:
    """Fit the variance as a function of the height above either extreme of the curve."""
    smooth = running_mean(y, 3, passes=3)
    low, high = np.quantile(smooth[:: 1 + y.size // 20_000], [0.02, 0.98])
    span = float(max(high - low, np.ptp(smooth) * 1e-4))
    found = []
    for sign, base in ((1, low), (-1, high)):
        height, raw = np.maximum(sign * (smooth - base), 0) / span, sign * (y - base) / span
        groups = (3 * np.log1p(height / _LEAST_HEIGHT)).astype(int)
        fits = table.by_group(groups)
        heights = _LEAST_HEIGHT * np.expm1((np.arange(len(fits)) + 0.5) / 3)
        seen_above = np.cumsum(np.bincount(groups, table.weights)[::-1])[::-1]
        top = heights[max(int(np.count_nonzero(seen_above >= _FEWEST_AT_TOP)) - 1, 0)]
        found.append((*_power_law(table, fits, heights, top, span), height, raw))
        slope = step * span / table.constant
        # Only peaks can hide their noise, and they point one way. A wave has no such side.
        if slope * raw.max() > 2 and np.ptp(raw) > 2.5 * (np.median(raw) - raw.min()):
            found.append((*_poisson_law(table, fits, heights, slope), height, raw))
    score, law, height, raw = max(found, key=lambda entry: entry[0])
    # Smoothing flattens a narrow peak, whose own height sets its noise.
    return score, law(np.maximum(height, raw - 3 * np.sqrt(law(height) * table.constant) / span))


def _power_law(
    table: _Table, fits: Array, heights: Array, top: float, span: float
) -> tuple[float, _Law]:
    """Fit a·(1 + height / knee)^p for p of 1 and 2, from noise seen up to the height `top`."""
    growth = np.log1p(heights / _KNEES[:, None]) * np.array([1, 2])[:, None, None]
    scores = table.along(fits, table.log_variances[:, None, None, None] + growth)
    floor, power, knee = np.unravel_index(scores.argmax(), scores.shape)

    def law(height: Array) -> Array:
        linear = 1 + height / _KNEES[knee]
        variance = np.exp(table.log_variances[floor]) * linear
        if not power:
            return variance
        # Carried far past what was seen, a square law would take tall peaks for noise.
        modest = (_MOST_UNSEEN_SHARE * span * height) ** 2 / table.constant
        most = np.maximum(variance * (1 + top / _KNEES[knee]), modest)
        return np.minimum(variance * linear, most)

    return scores.max() - _POWER_LAW_COST, law


def _poisson_law(table: _Table, fits: Array, heights: Array, slope: float) -> tuple[float, _Law]:
    """Fit a + slope·height. Narrow peaks cannot show their noise, so this law wins ties."""
    floors = np.exp(table.log_variances)
    scores = table.along(fits, np.log(floors[:, None] + slope * heights))
    floor = floors[scores.argmax()]
    return scores.max() + _REJECT_CONSTANT + _REJECT_POISSON, lambda height: floor + slope * height
