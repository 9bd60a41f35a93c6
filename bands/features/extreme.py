"""The height and the place of a curve's highest or lowest point."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from wavecred.bands.critical.values import pointwise_critical_value
from wavecred.bands.curves.limits import limits
from wavecred.bands.features.draws import central
from wavecred.bayes.posterior import Posterior
from wavecred.wavelets.arrays import Array, Indices


@dataclass(frozen=True, eq=False)
class Extreme:
    """The best place and its limits, the height's limits, and each draw's place and height."""

    best: int
    first: int
    last: int
    lower: float
    upper: float
    places: Indices
    heights: Array


def extreme(
    posterior: Posterior,
    shown: Indices | slice,
    inside: Indices,
    dip: bool,
    level: float,
    over_draws: Callable[[Callable[[Array], Array]], Array],
) -> Extreme:
    """Return the extreme among the places `inside` of the posterior's points `shown`.

    `over_draws` applies a function to batches of draws on those points, and joins the results.
    """
    sign = -1 if dip else 1
    best = int(inside[np.argmax(sign * posterior.mean[shown][inside])])
    beats_best = np.zeros(inside.size)

    def measure(curves: Array) -> Array:
        lead = sign * (curves[:, inside] - curves[:, [best]])
        beats_best[:] += (lead >= 0).sum(axis=0)
        top = inside[lead.argmax(axis=1)]
        return np.column_stack([top, curves[np.arange(top.size), top], curves[:, best]])

    tops, heights, at_best = over_draws(measure).T
    # Draws peak where they are least certain, so also take every point that may be as high as the
    # best. The true peak lies between samples, up to a step further.
    places = np.append(central(tops, level), inside[beats_best >= (1 - level) * tops.size])
    first = max(int(places.min()) - 1, inside[0])
    last = min(int(np.ceil(places.max())) + 1, inside[-1])
    # Draws are rougher than the curve, so their maxima are too high. A draw's value at any one
    # point is at most its maximum, and is free of that bias: it sets the inner limit.
    ends = [*central(heights, level), *central(at_best, level)]
    # The prior blunts a sharp peak, so the outer limit reaches a band over its possible places.
    q = pointwise_critical_value(posterior, level ** (1 / (last + 1 - first)))
    lower, upper = (limit[shown][first : last + 1] for limit in limits(posterior, q))
    ends.append(lower.min() if dip else upper.max())
    return Extreme(best, first, last, float(min(ends)), float(max(ends)), tops.astype(int), heights)
