"""How large the noise is: the same everywhere, changing along x, or growing with the signal.

All three are judged on the curve's finest detail, by one heavy-tailed likelihood, so that the
few large values at jumps and peaks count for little.
"""

from dataclasses import dataclass

import numpy as np

from wavecred.bayes.noise import CHI2_MEDIAN, filtered_variance
from wavecred.bayes.windows import filtered, running_max, running_mean
from wavecred.wavelets.arrays import Array, Indices, Mask
from wavecred.wavelets.filters import filters

DOF_PER_POINT = 0.45  # the finest level holds half of the coefficients, and a few are left out
_TAILS = 7.0  # degrees of freedom of the likelihood's Student law
_STEP = 0.25  # between the log variances that are compared
_BLOCK, _MOST_BLOCKS = 12, 400
_DRIFTS = (0.15, 0.35, 0.9)  # sd of the change in log variance from block to block
_LEAP = 3e-3  # chance of an abrupt change
_REJECT_CONSTANT = 6.0  # log likelihood ratio
_STUDENT_TO_NORMAL = 1.26  # a normal law's variance over the squared scale that this one fits to it


@dataclass(frozen=True, eq=False)
class Detail:
    """The finest detail of a curve, squared, in units in which noise of sd 1 has mean 1."""

    squares: Array
    coarser: Array  # the local mean of the next level's squares
    usable: Mask  # false where its shape shows that it is signal


def finest_detail(y: Array, correlation: Array, relative_sd: Array) -> Detail:
    """Return the detail of `y`, whose noise has this correlation and is known up to a factor."""
    low, high = filters("db4" if y.size >= 48 else "db2")
    dilated = np.zeros(2 * high.size - 1)
    dilated[::2] = high
    squares = []
    for taps in (high, np.convolve(low, dilated)):
        gain = filtered_variance(correlation, taps)
        local = filtered(relative_sd**2, taps**2) if np.ptp(relative_sd) else relative_sd**2
        squares.append(filtered(y, taps) ** 2 / (gain * local))
    fine, coarser = (running_mean(square, 17) for square in squares)
    usable = (coarser <= 4.5 * fine) & ~_near_events(squares[0])
    return Detail(squares[0], coarser, usable | (usable.mean() < 0.3))


def _near_events(squares: Array) -> Mask:
    """Mark bursts of detail too short to be a change in the noise: jumps, cusps and glitches."""
    local = running_mean(squares, 9)
    padded = np.pad(local, 10, "reflect")
    return running_max(local > 6 * np.maximum(padded[:-20], padded[20:]), 7)


def constant_variance(detail: Detail) -> float:
    """Return the noise's variance from the stretches of detail that hold nothing else."""
    variance = np.median(detail.squares[:: 1 + detail.squares.size // 10_000]) / CHI2_MEDIAN
    loudest = running_max(running_mean(detail.squares, 7), 7)
    for _ in range(3):
        quiet = loudest < 4.5 * variance
        if not quiet.any():
            return float(detail.squares.mean())
        # Weak jumps hide in the finest detail but show in the next.
        quieter = quiet & (detail.coarser < 3 * variance)
        chosen = quieter if np.count_nonzero(quieter) > 0.4 * quiet.size else quiet
        variance = 1.016 * detail.squares[chosen].mean()  # restores pure noise's loud stretches
    return float(variance)


def find_variance(y: Array, detail: Detail, kind: str) -> tuple[Array | float, str]:
    """Return the noise's variance and its kind: "constant", "varying" or "counts".

    `kind` is one of these, or "auto" to stay constant unless the data reject that.
    """
    constant = constant_variance(detail)
    if kind == "constant" or (kind == "auto" and y.size < 4 * _BLOCK):
        return constant, "constant"
    table = _Table(detail, constant)
    found: dict[str, tuple[float, Array | float]] = {}
    if kind == "auto":
        found["constant"] = table.constant_score() + _REJECT_CONSTANT, 1.0
    if kind != "varying":
        found["counts"] = _growing_with_signal(y, table)
    if kind != "counts":
        found["varying"] = _changing_along_x(table, max([-np.inf] + [s for s, _ in found.values()]))
    best = max(found, key=lambda name: found[name][0])
    return constant * found[best][1], best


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
        self._weights = 0.5 * detail.usable
        squares = np.exp(smallest + _STEP * (np.arange(self._bins.max() + 1)[:, None] + 0.5))
        standard = _STUDENT_TO_NORMAL * squares / np.exp(self.log_variances)
        self._fits = -(_TAILS + 1) / 2 * np.log1p(standard / _TAILS) - self.log_variances / 2
        self.points = ratio.size

    def by_group(self, groups: Indices) -> Array:
        """Return an array (groups, variances)."""
        bins, count = len(self._fits), groups.max() + 1
        counts = np.bincount(groups * bins + self._bins, self._weights, count * bins)
        return counts.reshape(count, bins) @ self._fits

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
    log_variance += np.minimum(
        doubt / 2, 0.5
    )  # from the mean of the log towards that of the variance
    # A leap can lie anywhere in its block, so the louder side takes the whole of it.
    padded = np.pad(log_variance, 1, "edge")
    log_variance = np.maximum(log_variance, np.maximum(padded[:-2], padded[2:]) - 1)
    centres = (np.arange(blocks) + 0.5) * table.points / blocks - 0.5
    return scores[drift], np.exp(np.interp(np.arange(table.points), centres, log_variance))


def _growing_with_signal(y: Array, table: _Table) -> tuple[float, Array | float]:
    """Fit a·(1 + height / knee)^p for p of 1 (counts) and 2, with the height from either side."""
    smooth = running_mean(y, 3, passes=3)
    low, high = np.quantile(smooth[:: 1 + y.size // 20_000], [0.02, 0.98])
    span = max(high - low, np.ptp(smooth) * 1e-4)
    knees = np.geomspace(1e-3, 10, 14)[:, None]
    best: tuple[float, Array | float] = -np.inf, 1.0
    for height in (np.maximum(smooth - low, 0) / span, np.maximum(high - smooth, 0) / span):
        groups = (3 * np.log1p(height / 0.003)).astype(int)
        fits = table.by_group(groups)
        heights = 0.003 * np.expm1((np.arange(len(fits)) + 0.5) / 3)
        growth = np.log1p(heights / knees) * np.array([1, 2])[:, None, None]
        floors = np.arange(fits.shape[1])[:, None, None, None]
        places = np.minimum(floors + (growth / _STEP + 0.5).astype(int), fits.shape[1] - 1)
        scores = fits[np.arange(len(fits)), places].sum(axis=-1)
        floor, power, knee = np.unravel_index(scores.argmax(), scores.shape)
        if scores.max() - 2 > best[0]:  # 2 pays for the extra parameters
            variance = np.exp(table.log_variances[floor]) * (1 + height / knees[knee]) ** (
                power + 1
            )
            best = scores.max() - 2, variance
    return best
