"""The size and the place of the highest point of a curve, or of its slope."""

from dataclasses import dataclass

import numpy as np

from wavecred.bands.critical.scan import COUNT_EVERY_EXIT, neighbour_correlations, scan_threshold
from wavecred.bands.features.draws import variances_from_draws
from wavecred.bands.features.linear import Limits
from wavecred.bands.features.rates import Gradient
from wavecred.bayes.noise.pooling import student
from wavecred.bayes.posterior import Posterior
from wavecred.wavelets.arrays import Array, Indices

USUAL_DRAWS = 32


@dataclass(frozen=True, eq=False)
class Extreme:
    """Limits for the size and the position, and each draw's own."""

    size: Limits
    position: Limits
    sizes: Array
    positions: Array


def extreme(
    posterior: Posterior,
    x: Array,
    inside: slice,
    sign: int,
    level: float,
    draws: int,
    rng: np.random.Generator,
    *,
    of_slope: bool = False,
) -> Extreme:
    """Return the highest point, or for a `sign` of -1 the lowest, among the points `inside`.

    Draws are rougher than the curve, so their own maxima are too high and lie where they are least
    certain. They only give variances here: the position may be wherever the curve is not shown to
    be lower than at its best, and the size lies in a simultaneous band over that stretch.
    """
    gradient = Gradient.on(x) if of_slope else None

    def read(curves: Array) -> Array:
        return sign * (gradient(curves) if gradient else curves)[..., inside]

    along, mean = x[inside], read(posterior.mean)
    best = int(mean.argmax())
    middle = min(max(best, 1), along.size - 2)
    three = slice(middle - 1, middle + 2)
    parabola = _parabola(along[three], along[best])
    tops: list[Array] = []

    def measure(deviations: Array) -> tuple[Array, ...]:
        values = read(deviations)
        whole = values + mean
        tops.append(np.column_stack([whole.max(axis=1), along[whole.argmax(axis=1)]]))
        return values, np.diff(values), values - values[:, [best]], values[:, three] @ parabola[0]

    variance, steps, lead, tilt = variances_from_draws(posterior.first_reading, measure, draws, rng)
    correlations, dof = neighbour_correlations(variance, steps), 1 / (1 / posterior.dof + 1 / draws)
    # Only a lead in one direction rules a place out.
    margin = student(dof, max(2 * level - 1, level / 2)) * np.sqrt(lead) + mean - mean[best]
    first, last = np.flatnonzero(margin >= 0)[[0, -1]]
    reach = student(dof, level) * float(np.sqrt(tilt))
    apex, low, high, gain = _between_samples(along, mean, best, parabola @ mean[three], reach)
    if first < best:
        low = min(low, _edge(along, margin, first, -1))
    if last > best:
        high = max(high, _edge(along, margin, last, 1))

    near = slice(max(first - 1, 0), last + 2)
    sd = np.sqrt(variance if of_slope else posterior.variance[inside])
    pairs = correlations[near.start : last + 1]
    q = scan_threshold(pairs, COUNT_EVERY_EXIT, dof if of_slope else posterior.dof, level)
    lower, upper = float((mean - q * sd)[near].max()), float((mean + q * sd)[near].max() + 2 * gain)
    if of_slope:
        # A central difference blunts the top by a sixth of the slopes' second difference.
        upper += max(-float(np.diff(mean[three], 2)[0]), 0) / 3
    else:
        real = posterior.second_readings
        highest = sign * real.values + q * real.sd
        rivals = (highest > lower) & (real.points >= inside.start) & (real.points < inside.stop)
        upper = float(highest[rivals].max(initial=upper))
        low, high = _with_cells(along, real.points[rivals] - inside.start, low, high)
    lower, upper = sorted((float(sign * lower), float(sign * upper)))
    sizes, positions = np.concatenate(tops).T
    return Extreme(
        (sign * (mean[best] + gain), lower, upper), (apex, low, high), sign * sizes, positions
    )


def _parabola(x: Array, at: float) -> Array:
    """Return the weights that give the slope at `at`, and the bend, of three points' parabola."""
    unit = x[2] - x[0]
    inverse = np.linalg.inv(np.vander((x - at) / unit, increasing=True))
    return np.asarray(inverse[1:] * [[1 / unit], [2 / unit**2]])


def _between_samples(
    x: Array, f: Array, best: int, parabola: Array, slope_reach: float
) -> tuple[float, float, float, float]:
    """Return the top's x and its limits, at most a step from `best`, and its gain in height."""
    (slope, bend), before, after = parabola, x[max(best - 1, 0)], x[min(best + 1, x.size - 1)]
    if best in (0, x.size - 1) or bend >= 0:
        return x[best], (before + x[best]) / 2, (after + x[best]) / 2, 0.0
    apex = x[best] - slope / bend
    # The cubic term, which a parabola leaves out, moves the top by less than this.
    skew = np.abs(np.diff(f[max(best - 2, 0) : best + 3], 3)).max(initial=0)
    reach = (slope_reach + skew / (after - before)) / -bend
    return apex, max(apex - reach, before), min(apex + reach, after), slope**2 / (2 * -bend)


def _edge(x: Array, margin: Array, last: int, side: int) -> float:
    """Return where `margin` reaches zero beyond its `last` point at or above it."""
    beyond = last + side
    if not 0 <= beyond < x.size:
        return float(x[last])
    return float(x[last] + (x[beyond] - x[last]) * margin[last] / (margin[last] - margin[beyond]))


def _with_cells(x: Array, points: Indices, low: float, high: float) -> tuple[float, float]:
    """Stretch an interval to the neighbours of these points."""
    ends = x[np.clip([points - 1, points + 1], 0, x.size - 1)]
    return float(ends.min(initial=low)), float(ends.max(initial=high))
