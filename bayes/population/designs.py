"""Where the default prior's curves are sampled, and how precise each sample is said to be."""

import numpy as np

from wavecred.bayes.population.chance import Generator, log_uniform
from wavecred.wavelets.arrays import Array


def uneven_positions(points: int, rng: Generator) -> Array:
    """Draw sorted x from 0 to 1: random, jittered, a grid with holes, or ever wider steps."""
    kind = rng.random()
    if kind < 0.35:
        steps = rng.gamma(log_uniform(rng, 0.5, 3), size=points - 1) + 1e-4
    elif kind < 0.5:
        steps = np.exp(rng.normal(0, log_uniform(rng, 0.1, 1.5), points - 1))
    elif kind < 0.75:
        steps = rng.geometric(1 - log_uniform(rng, 0.01, 0.4), points - 1).astype(float)
    elif kind < 0.87:
        steps = np.geomspace(1, log_uniform(rng, 2, 100), points - 1)
    else:
        steps = np.ones(points - 1)
    if kind > 0.87 or rng.random() < 0.25:
        count = int(log_uniform(rng, 1, 1 + min(points / 15, 20)))
        length = log_uniform(rng, 3, points / 4 / np.sqrt(count))
        steps[rng.integers(points - 1, size=count)] += length * steps.mean()
    x = np.append(0, np.cumsum(steps))
    return np.asarray(x / x[-1])


def relative_errors(points: int, rng: Generator) -> Array:
    """Draw sds that differ between neighbours: error bars, or means of unequally many rows."""
    if rng.random() < 0.35:
        return np.asarray(rng.geometric(rng.uniform(0.3, 0.9), points) ** -0.5)
    return np.asarray(log_uniform(rng, 1.3, 12) ** rng.uniform(-0.5, 0.5, points))
