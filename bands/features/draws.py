"""Intervals from posterior draws."""

from collections.abc import Callable, Sequence
from numbers import Integral

import numpy as np

from wavecred.bayes.posterior import Posterior, stream
from wavecred.wavelets.arrays import Array

_USUAL_DRAWS, MOST_DRAWS = 2000, 10_000_000
_USUAL_VALUES = 5_000_000  # in all draws together
_DRAWS_OUTSIDE = 10  # by default, at least


def draws_for_interval(points: int, level: float, draws: int | None) -> int:
    """Return how many curves of `points` values to draw: `draws` if it will do, or a default."""
    fewest = round(2 / (1 - level))
    if draws is None:
        usual = min(_USUAL_DRAWS, _USUAL_VALUES // points)
        draws = min(max(usual, round(_DRAWS_OUTSIDE / (1 - level))), MOST_DRAWS)
    if not isinstance(draws, Integral) or not fewest <= draws <= MOST_DRAWS:
        raise ValueError(
            f"a level of {level} needs a whole number of draws of at least {fewest:,}, "
            f"and the limit is {MOST_DRAWS:,}; got {draws!r}"
        )
    return int(draws)


def central(values: Array, level: float) -> tuple[float, float]:
    """Return the central interval of draws."""
    # These plotting positions hold a share `level` of the law on average, however few the draws.
    lower, upper = np.quantile(values, [(1 - level) / 2, (1 + level) / 2], method="weibull")
    return float(lower), float(upper)


def variances_from_draws(
    posterior: Posterior,
    measure: Callable[[Array], Sequence[Array]],
    count: int,
    rng: np.random.Generator,
) -> list[Array]:
    """Return the variances of linear functions of the curve, at the noise's estimated scale.

    `measure` takes a batch of draws less the mean, and returns arrays with a row for each draw.
    """
    totals: list[Array] = []
    scale = 0.0
    for draws in stream(posterior, count, rng):
        draws = draws - posterior.mean
        # The known variances take out the scale's heavy tails, which few draws would misjudge.
        scale += float((draws**2 / posterior.variance).mean(axis=1).sum())
        squares = [(values**2).sum(axis=0) for values in measure(draws)]
        totals = [a + b for a, b in zip(totals, squares, strict=True)] if totals else squares
    return [total / scale for total in totals]
