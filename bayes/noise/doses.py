"""The variance at each of a few doses, from their tied rows, by a small hierarchical model.

A dose's variance is a common scale, times a shape that may follow the response, times an inverse
χ² of its own. The posterior is summed over a grid of scales, shapes and degrees of freedom.
"""

import numpy as np
from scipy.special import gammaln, ndtr, softmax

from wavecred.bayes.noise.pooling import USUAL_LEVEL, student
from wavecred.wavelets.arrays import Array

# The dof of a dose's own factor, with their prior probabilities.
_OWN_DOFS, _OWN_CHANCES = np.array([2.0, 6, 50]), np.array([0.2, 0.35, 0.45])
# Prior probabilities of an sd that is constant, grows with the response, falls, or peaks halfway.
_CONSTANT, _TRENDS = 0.45, np.array([0.2, 0.2, 0.15])
_FLOORS = np.array([0.01, 0.04, 0.16, 0.64])  # what is added to a height from 0 to 1
_POWERS = np.array([1, 2])  # of that sum, as for counts and for a constant share
_SCORES = np.linspace(-4.5, 3.5, 17)  # of the log scales that are tried
_NEGLIGIBLE = 1e-6
_MULTIPLES = np.geomspace(1 / 30, 30, 25)  # of the mean scale, among which a band's reach is sought


def dose_variances(squares: Array, dofs: Array, y: Array) -> Array:
    """Return variances that give the posterior's 95% band under a Student law with all the `dofs`.

    Each of `squares` estimates its dose's variance, and `y` is the response there.
    """
    unit, level = dofs @ squares / dofs.sum(), USUAL_LEVEL ** (1 / y.size)
    weights, variances, known = _posterior(squares / unit, dofs, y)
    reaches = _MULTIPLES[:, None] * 3 * (weights @ np.sqrt(variances))
    tails = weights @ _student_tails(reaches[:, None] ** 2 / variances, known)
    needed = [
        np.interp(-np.log(1 - level), -np.log(tail + 1e-300), reach**2)
        for tail, reach in zip(tails.T, reaches.T, strict=True)
    ]
    return unit * np.array(needed) / student(float(dofs.sum()), level) ** 2


def _posterior(squares: Array, dofs: Array, y: Array) -> tuple[Array, Array, Array]:
    """Return the weights of a mixture, and each part's variance and dof at each dose."""
    shapes, chances = _shapes(y)
    pooled = (squares / shapes) @ dofs / dofs.sum()
    scales = pooled[:, None] * np.exp(_SCORES * np.sqrt(2 / dofs.sum() + 0.15))
    own = _OWN_DOFS[:, None, None, None]
    prior_sums = own * scales[..., None] * shapes[:, None]  # (own dofs, shapes, scales, doses)
    sums, known = prior_sums + dofs * squares, own + dofs
    logs = (own * np.log(prior_sums) - known * np.log(sums)) / 2
    logs += gammaln(known / 2) - gammaln(own / 2)
    weights = softmax(logs.sum(axis=3) + np.log(np.outer(_OWN_CHANCES, chances))[..., None])
    kept = weights > _NEGLIGIBLE
    return weights[kept], (sums / known)[kept], np.broadcast_to(known, sums.shape)[kept]


def _shapes(y: Array) -> tuple[Array, Array]:
    """Return the ways in which the variance may change, as rows, and their prior probabilities."""
    height = (y - y.min()) / (np.ptp(y) or 1)
    trends = np.array([height, 1 - height, 4 * height * (1 - height)])
    shapes = (trends[:, None, None] + _FLOORS[:, None, None]) ** _POWERS[:, None]
    each = _FLOORS.size * _POWERS.size
    chances = np.append(_CONSTANT, np.repeat(_TRENDS / each, each))
    return np.vstack([np.ones(y.size), shapes.reshape(-1, y.size)]), chances


def _student_tails(squares: Array, dofs: Array) -> Array:
    """Return P(T² > squares) by a normal score, which is far quicker than the exact law."""
    return 2 * ndtr(-(8 * dofs + 1) / (8 * dofs + 3) * np.sqrt(dofs * np.log1p(squares / dofs)))
