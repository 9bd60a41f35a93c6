"""Intervals from posterior draws."""

from numbers import Integral

import numpy as np

from wavecred.wavelets.arrays import Array

_USUAL_DRAWS, _MOST_DRAWS = 2000, 10_000_000
_USUAL_VALUES = 5_000_000  # in all draws together
_DRAWS_OUTSIDE = 10  # by default, at least


def draws_for_interval(points: int, level: float, draws: int | None) -> int:
    """Return how many curves of `points` values to draw: `draws` if it will do, or a default."""
    fewest = round(2 / (1 - level))
    if draws is None:
        usual = min(_USUAL_DRAWS, _USUAL_VALUES // points)
        draws = min(max(usual, round(_DRAWS_OUTSIDE / (1 - level))), _MOST_DRAWS)
    if not isinstance(draws, Integral) or not fewest <= draws <= _MOST_DRAWS:
        raise ValueError(
            f"a level of {level} needs a whole number of draws of at least {fewest:,}, "
            f"and the limit is {_MOST_DRAWS:,}; got {draws!r}"
        )
    return int(draws)


def central(values: Array, level: float) -> tuple[float, float]:
    """Return the central interval of draws."""
    # These plotting positions hold a share `level` of the law on average, however few the draws.
    lower, upper = np.quantile(values, [(1 - level) / 2, (1 + level) / 2], method="weibull")
    return float(lower), float(upper)
