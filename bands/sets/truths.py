"""Sequences inside and outside the signal-strength classes."""

import numpy as np

from wavecred.bayes.priors.coefficients import positive_number, whole_number
from wavecred.wavelets.arrays import Array


def power_law(size: int, beta: float, *, damped: bool = False) -> Array:
    """Return θ_k = k^(-β-½), which has a polished tail; if `damped`, divided by log(k + 1).

    Its S^β norm grows without bound with `size`, so it is in the wide-window class only at a
    smoothness a little below β. The damped one has a finite norm, and is in that class at β.
    """
    k = np.arange(1.0, whole_number("size", size) + 1)
    theta = k ** -(positive_number("beta", beta) + 0.5)
    damping = np.log(k + 1) if damped else 1.0
    return np.asarray(theta / damping)


def with_gaps(size: int, beta: float, gap: float) -> Array:
    """Return θ_k = k^(-β) at k = 1, 2 and then each k^(1/(1-gap)), and zero between.

    The gaps outgrow any fixed ratio ρ, so it is neither self-similar nor polished. At a
    smoothness just below β, where its norm is finite, it is in the wide-window class for ε above
    `gap`, and outside it for ε below.
    """
    if not positive_number("gap", gap) < 1:
        raise ValueError(f"gap must be between 0 and 1, not {gap}")
    theta, beta = np.zeros(whole_number("size", size)), positive_number("beta", beta)
    k = 1
    while k <= size:
        theta[k - 1] = k**-beta
        k = max(k + 1, int(min(k, (size + 2) ** (1 - gap)) ** (1 / (1 - gap)) + 1e-9))
    return theta
