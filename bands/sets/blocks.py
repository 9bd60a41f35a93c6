"""The blocks of a sequence on which a condition is judged."""

import numpy as np

from wavecred.bayes.priors.coefficients import positive_number, whole_number
from wavecred.wavelets.arrays import Array, Indices


def fixed_ratio_blocks(
    energy: Array, rho: float, start: int, noisy: bool
) -> tuple[Indices, Indices]:
    if positive_number("rho", rho) <= 1:
        raise ValueError(f"rho must be above 1, not {rho}")
    N = judged_range(start, int(energy.size / rho), noisy)
    return N, np.floor(rho * N + 1e-9).astype(int)


def judged_range(start: int, stop: int, noisy: bool) -> Indices:
    if whole_number("start", start) > stop:
        where = "above the noise" if noisy else "within the sequence"
        raise ValueError(f"nothing to judge: no block from N = {start} on lies {where}")
    return np.arange(start, stop + 1)
