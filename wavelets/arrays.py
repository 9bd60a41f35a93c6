"""The array types that every layer shares."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[np.floating[Any]]
Indices: TypeAlias = NDArray[np.integer[Any]]
Mask: TypeAlias = NDArray[np.bool_]
Seed: TypeAlias = int | np.random.Generator | np.random.SeedSequence | None


def reads_backwards(y: Array) -> bool:
    """Say yes to exactly one of a curve and its reverse, whatever its units.

    Wavelets and blocks are not symmetric. Turning every curve the same way round first makes
    results independent of the order of the rows.
    """
    deviations = np.abs(y - y.mean())
    return bool(np.linspace(-1, 1, y.size) @ deviations > 0)
