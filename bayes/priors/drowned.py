"""An allowance for loud stretches: peaks like those of a far quieter one may be drowned there."""

import numpy as np
from scipy.ndimage import median_filter

from wavecred.wavelets.arrays import Array

_OCTAVES = 4  # of the noise's sd; over fewer, the network carries what it sees by itself
_NARROW = 31  # points; a wider peak shows through noise of its own height
_PLAIN = 2.0  # in sds of the noise; a narrow peak that is taller shows too
_SHARE = 0.25  # the sd that is allowed, as a share of a peak's height


def drowned_peaks(mean: Array, sd: Array) -> Array | float:
    """Return a variance for each point, in units of the noise's `sd` there."""
    octaves = np.log2(sd / sd.min())
    if octaves.max() < _OCTAVES - 1:
        return 0.0
    tallest = np.zeros(int(octaves.max()) + 1)
    heights = np.abs(mean - median_filter(mean, _NARROW, mode="nearest"))
    np.maximum.at(tallest, octaves.astype(int), heights)
    seen = np.append(0, np.maximum.accumulate(tallest))
    hidden = np.interp(octaves - _OCTAVES + 1, np.arange(seen.size), seen) / sd
    return np.square(_SHARE * np.minimum(hidden, _PLAIN), dtype=np.float32)
