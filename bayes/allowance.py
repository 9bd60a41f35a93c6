"""The variance of the Gaussian that stands in for each coefficient's posterior.

The tree's own posterior is a mixture whose tails are heavy just where it is unsure whether detail
is signal. A simultaneous band lives in the far tails, so the stand-in is wider there, and narrower
where averaging over shifts has removed error. Variances are in units of the coefficient's noise.
The constants were fitted to simulations; docs/method.md says how.
"""

import numpy as np

from wavecred.bayes.noise.model import CHI2_MEDIAN
from wavecred.bayes.tree import Shrinkage
from wavecred.wavelets.arrays import Array
from wavecred.wavelets.frame import Frame, hand_down

_KEPT = 0.9
_BORDERLINE = 20.0
_DOUBT, _DOUBT_GROWTH = 1.4, -0.85
_INHERITED, _INHERITED_AGAIN = 0.56, 0.47
_BUSY_LEVEL, _BUSY_KNEE, _BUSY_MARGIN = 0.6, 0.12, 6.0
_UNSEEN, _UNSEEN_DECAY, _UNSEEN_GROWTH = 0.3, 1.35, -0.5
_WEAK = 7.4
_CEILING = 1.6
_END, _END_REACH = 0.2, 0.55


def allowance(
    frame: Frame, details: list[Array], shrinkages: list[Shrinkage], gains: Array
) -> list[Array]:
    """Return the variance that one wavelet's tree calls for, on each level of details."""
    levels: list[Array] = []
    inherited = np.zeros_like(details[-1])
    # A short curve has more features that span only a point or two.
    shortness = min(_independent_points(frame, gains) / 1000, 1) ** _DOUBT_GROWTH
    for level in reversed(range(frame.depth)):
        shrinkage, squares = shrinkages[level], details[level] ** 2
        doubt = shrinkage.variance * squares  # the variance of the conditional means
        doubt *= shortness * np.sqrt(doubt)
        own = _KEPT * (1 - shrinkage.dropped) + _BORDERLINE * shrinkage.borderline + _DOUBT * doubt
        levels.append(own + inherited + _busy(squares[:, : frame.inside(level)]))
        if level:
            passed = _INHERITED * doubt + _INHERITED_AGAIN * inherited
            inherited = hand_down(passed, len(details[level - 1]))
    return levels[::-1]


def coefficient_variances(
    frame: Frame, allowances: list[Array], gains: Array, strength: float, ambiguous: bool
) -> list[Array]:
    """Add what no tree can see, and return the variances of details and scaling coefficients.

    `gains` are the levels' noise variances, and `strength` is the curve's variance over the
    coarsest of them. If the noise is `ambiguous`, its correlated part may be signal.
    """
    independent_points = _independent_points(frame, gains)
    # A weak curve shows too few levels to prove that it is smooth.
    unseen = _UNSEEN * (independent_points / 1024) ** _UNSEEN_GROWTH * (1 + _WEAK / (1 + strength))
    variances = []
    for scale, own, gain in zip(frame.scales, allowances, gains, strict=False):
        odds = float(unseen * (scale / frame.points) ** _UNSEEN_DECAY)
        variance = np.maximum(own + odds / (1 + odds), ambiguous * float(1 - gains[0] / gain))
        variances.append(variance / np.sqrt(1 + (variance / _CEILING) ** 2))
    variances.append(np.ones_like(variances[-1]))  # the scaling coefficients' prior is flat
    # A mirrored end counts its points twice.
    for variance, (columns, distance) in zip(variances, frame.ends, strict=True):
        variance[:, columns] += _END * np.exp(-((distance / _END_REACH) ** 2))
    return variances


def _independent_points(frame: Frame, gains: Array) -> float:
    """Return the length of a curve in white noise that would show as much."""
    return frame.points / max(float(gains[-1]), 1)


def _busy(squares: Array) -> float:
    """Return the allowance for a level that holds signal all along, as under a hum."""
    sample = squares[:, :: 1 + squares.size // 20_000].ravel()
    median = np.partition(sample, sample.size // 2)[sample.size // 2]
    excess = max(float(median) / CHI2_MEDIAN - 1 - _BUSY_MARGIN / squares.shape[1] ** 0.5, 0)
    return _BUSY_LEVEL * excess / (_BUSY_KNEE + excess)
