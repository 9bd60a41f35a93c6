"""Random choices that the population's parts share."""

from collections.abc import Mapping
from typing import TypeAlias, TypeVar

import numpy as np

Generator: TypeAlias = np.random.Generator
_Option = TypeVar("_Option")


def log_uniform(rng: Generator, low: float, high: float) -> float:
    """Draw a number whose logarithm is uniform; `low` if the range is empty."""
    return float(low * max(high / low, 1) ** rng.random())


def sign(rng: Generator) -> int:
    return 1 if rng.random() < 0.5 else -1


def pick(rng: Generator, weights: Mapping[_Option, float]) -> _Option:
    """Draw a key, with a chance in proportion to its weight."""
    left = rng.random() * sum(weights.values())
    for option, weight in weights.items():
        if (left := left - weight) < 0:
            return option
    return option
