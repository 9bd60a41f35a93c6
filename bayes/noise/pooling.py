"""Variances along x from squares with few degrees of freedom each."""

from collections import deque
from collections.abc import Iterator
from itertools import islice

import numpy as np
from scipy.special import expit, stdtrit

from wavecred.wavelets.arrays import Array

USUAL_LEVEL = 0.95  # at which choices are made
MANY_DOF = 1e6
_CLEAR = 3.0  # sds by which a narrower window must differ to be believed
_FEWEST_DOF = 3.0  # in a window
_STEADY = 0.15  # of a variance that grows with the response: its part at zero, over its rise


def ever_wider_means(values: Array) -> Iterator[Array]:
    """Yield the values, and then their means under triangles that reach 1, 3, 7, ... points.

    The ends are mirrored. Nothing is subtracted, so a quiet stretch survives beside a loud one.
    """
    step = 1
    yield values
    while step < values.shape[-1]:
        ends = values[..., step - 1 :: -1], values[..., : -step - 1 : -1]
        padded = np.concatenate([ends[0], values, ends[1]], axis=-1)
        values = (padded[..., : -2 * step] + padded[..., 2 * step :]) / 4 + values / 2
        step *= 2
        yield values


def nearby_mean(values: Array, octave: int) -> Array:
    """Return the mean under a triangle that reaches 2**octave - 1 points."""
    return deque(islice(ever_wider_means(values), octave + 1), maxlen=1)[0]


def student(dof: float, level: float = USUAL_LEVEL) -> float:
    """Return the half-width of a pointwise interval, in scales."""
    return float(stdtrit(min(dof, MANY_DOF), (1 + level) / 2))


def variance_score(ratio: Array, dof: Array | float) -> Array:
    """Return the normal score of χ²_dof / dof, by Wilson and Hilferty's cube root."""
    return np.asarray((np.cbrt(ratio) - 1 + 2 / (9 * dof)) * np.sqrt(4.5 * dof))


def growing_variance(squares: Array, dofs: Array, y: Array) -> Array:
    """Return the variance if the sd grows with `y`, or as it falls, times the chance of that."""
    variance, total = np.zeros(y.size), dofs @ squares
    for zero in (y.min(), y.max()) if np.ptp(y) else ():
        shape = ((y - zero) / np.ptp(y)) ** 2
        fitted = (shape + _STEADY) * (dofs @ (squares / (shape + _STEADY)))
        if dofs @ shape:
            chance = expit(dofs @ np.log(total / fitted) / 2)
            variance = np.maximum(variance, chance * shape * total / (dofs @ shape))
    return variance


def local_variance(squares: Array, dof: Array | float) -> tuple[Array, Array]:
    """Return the variance behind `squares`, which have `dof` each, and the dof of that estimate.

    It starts from the mean of all. Ever narrower windows correct it where they clearly differ.
    """
    weights = np.broadcast_to(dof, squares.shape)
    if not squares.all() and squares.any():  # counts and rounded values agree exactly by chance
        squares = np.maximum(squares, squares[squares > 0].min())
    known = np.full(squares.size, float(weights.sum()))
    variance = np.full(squares.size, max(weights @ squares / known[0], 1e-300))
    if np.ndim(dof):
        pairs = ever_wider_means(np.stack([weights * squares, weights]))
        windows = [(sums / (own + 1e-9), own + 1e-9) for sums, own in pairs]
    else:
        windows = [(mean, dof) for mean in ever_wider_means(squares)]
    for octave, (nearby, own) in reversed(list(enumerate(windows))[:-1]):
        own = own * 3 * 8**octave / (2 * 4**octave + 1)  # 1 / Σ w² for the triangle
        if np.max(own) < _FEWEST_DOF:
            break
        ratio = np.maximum(nearby / variance, 1e-12)
        score = np.abs(variance_score(ratio, own)) * (own >= _FEWEST_DOF)
        if (clear := np.flatnonzero(score > _CLEAR)).size:
            trust = 1 - (_CLEAR / score[clear]) ** 4
            variance[clear] *= ratio[clear] ** trust
            own = own[clear] if np.ndim(own) else own
            known[clear] /= 1 + trust**2 * (known[clear] / own - 1)
    return variance, known
