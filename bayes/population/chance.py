"""Random choices that the population's parts share."""

from collections.abc import Mapping

import numpy as np

type Generator = np.random.Generator


def log_uniform(rng: Generator, low: float, high: float) -> float:
    """Draw a number whose logarithm is uniform; `low` if the range is empty."""
    return float(low * max(high / low, 1) ** rng.random())


def sign(rng: Generator) -> int:
    return 1 if rng.random() < 0.5 else -1


def pick[Option](rng: Generator, weights: Mapping[Option, float]) -> Option:
    """Draw a key, with a chance in proportion to its weight."""
    left = rng.random() * sum(weights.values())
    for option, weight in weights.items():
        if (left := left - weight) < 0:
            return option
    return option
