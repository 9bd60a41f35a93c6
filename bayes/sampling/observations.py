"""The samples of a curve, with their noise and their outliers."""

from dataclasses import dataclass, replace

import numpy as np

from wavecred.bayes.noise.model import Noise
from wavecred.wavelets.arrays import Array, Indices

FEWEST_POINTS = 6


@dataclass(frozen=True, eq=False)
class Observations:
    """One value at each sorted distinct x that has any.

    Attributes
    ----------
    x, y : (n,) arrays
    noise : Noise
        That of `y`, so smaller where tied rows were averaged.
    row_sd : (n,) array
        The noise's sd for a single row.
    outliers : int array
        Positions in `x` of lone far-out points.
    scatter_ratio : float or None
        The scatter over the stated sd, if they disagree.
    rescaled : bool
        Whether the stated sds were multiplied by that ratio.
    """

    x: Array
    y: Array
    noise: Noise
    row_sd: Array
    outliers: Indices
    scatter_ratio: float | None = None
    rescaled: bool = False

    def without_outliers(self) -> Observations:
        """Return the other samples."""
        if self.outliers.size == 0:
            return self
        x, y, sd, row_sd = (
            np.delete(values, self.outliers)
            for values in (self.x, self.y, self.noise.sd, self.row_sd)
        )
        return Observations(x, y, replace(self.noise, sd=sd), row_sd, self.outliers[:0])
