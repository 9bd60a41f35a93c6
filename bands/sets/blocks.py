"""The blocks of a sequence on which a condition is judged."""

import numpy as np
from numpy.typing import ArrayLike

from wavecred.bands.sets import signal_strength as strength
from wavecred.bayes.priors.coefficients import finite_vector, positive_number, whole_number
from wavecred.wavelets.arrays import Array, Indices


def energy_of(theta: ArrayLike, n: float | None) -> Array:
    values = finite_vector("theta", theta)
    return values**2 if n is None else strength.visible_energy(values, positive_number("n", n))


def fixed_ratio_blocks(
    energy: Array, rho: float, start: int, n: float | None
) -> tuple[Indices, Indices]:
    if positive_number("rho", rho) <= 1:
        raise ValueError(f"rho must be above 1, not {rho}")
    N = judged_range(start, int(energy.size / rho), n)
    return N, np.floor(rho * N + 1e-9).astype(int)


def judged_range(start: int, stop: int, n: float | None) -> Indices:
    if whole_number("start", start) > stop:
        where = "within the sequence" if n is None else "above the noise"
        raise ValueError(f"nothing to judge: no block from N = {start} on lies {where}")
    return np.arange(start, stop + 1)
