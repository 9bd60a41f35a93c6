"""A second test for correlated noise, for curves with few calm stretches.

The tree prior expects jumps and peaks to be sparse, so it can judge the noise among them. It judges
only the finest levels, given the rest: on coarser ones any strong signal would favour correlation.
"""

import numpy as np

from wavecred.bayes.correlation import WHITE, Correlation, autoregressive, smoothed_by_boxcar
from wavecred.bayes.detail import noise_variance
from wavecred.bayes.tree import EVIDENCE_WEIGHT, REGIMES, Tree
from wavecred.wavelets.arrays import Array
from wavecred.wavelets.frame import Frame, frame, level_gains

_WAVELET = "db2"
_FINE_LEVELS = 3
_MOST_POINTS = 1024
_LEAST_RISE = 1.35  # of the typical detail, from the finest level to the next
_LEAST_NEXT_RISE = 0.8
_REJECT_WHITE = 4.0  # log likelihood ratio
# The band for white noise already covers under weaker correlation.
_CANDIDATES = (*map(autoregressive, (0.45, 0.6, 0.7, 0.8)), *map(smoothed_by_boxcar, (3, 5, 9)))


def correlation_among_features(y: Array) -> Correlation:
    """Return the correlation under which the fine detail is likeliest, or white if it will do."""
    start = max(y.size - _MOST_POINTS, 0) // 2
    y = y[start : start + _MOST_POINTS] - y[start]
    bases = frame(y.size)
    details = bases.analyse(y, _WAVELET)[:-1]
    white, *others = (_evidence(y, bases, details, c) for c in (WHITE, *_CANDIDATES))
    return _CANDIDATES[np.argmax(others)] if max(others) > white + _REJECT_WHITE else WHITE


def rises_with_scale(y: Array) -> bool:
    """Say whether the typical detail grows with scale. White noise's is level; a hum's peaks."""
    y = y[:_MOST_POINTS] - y[0]
    bases = frame(y.size)
    levels = bases.analyse(y, "sym8")  # its long filter keeps smooth signal out of them
    finest, second, third = (np.median(np.abs(levels[l][:, : bases.inside(l)])) for l in range(3))
    return bool(second > _LEAST_RISE * finest > 0 and third > _LEAST_NEXT_RISE * second)


def _evidence(y: Array, bases: Frame, details: list[Array], correlation: Correlation) -> float:
    """Return the log density of the fine levels given the coarse ones."""
    variance = noise_variance(y, correlation, np.ones(y.size))
    gains = variance * level_gains(correlation.values, _WAVELET, bases.depth)
    standard = [level / np.sqrt(gain) for level, gain in zip(details, gains, strict=False)]
    inside = [bases.inside(level) for level in range(bases.depth)]
    whole, coarse = (
        Tree(standard[first:], inside[first:], gains[first:], REGIMES).log_evidence
        for first in (0, _FINE_LEVELS)
    )
    return (whole - coarse) / EVIDENCE_WEIGHT
