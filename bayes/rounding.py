"""Rounded values and runs of one value, which would make the noise look smaller than it is."""

import numpy as np

from wavecred.wavelets.arrays import Array, Indices

_FEWEST_LIVE = 12


def live_points(y: Array) -> Indices:
    """Return the points that carry noise: none, or all but improbably long runs of one value."""
    lengths = np.diff(np.flatnonzero(np.concatenate([[True], y[1:] != y[:-1], [True]])))
    # Rounding makes runs too, of geometric lengths.
    repeats = (np.count_nonzero(lengths > 1) + 0.1) / (lengths.size + 0.1)
    dead = (lengths >= 4) & (repeats ** (lengths - 1.0) * lengths.size < 0.01)
    live = np.flatnonzero(~np.repeat(dead, lengths))
    if live.size < _FEWEST_LIVE or np.count_nonzero(lengths <= 3) < 0.2 * lengths.size:
        return live[:0]
    # Noise makes high differences zigzag. Those of an exact formula do so only as floats round.
    detail = np.diff(y[live] / np.abs(y).max(), 6)
    return live if np.mean(detail[1:] * detail[:-1] < -(2e-13**2)) > 0.05 else live[:0]


def dithered(y: Array) -> Array:
    """Spread coarsely rounded values over their rounding intervals, always in the same way."""
    steps = np.diff(y)
    if np.mean(steps == 0) < 0.2:
        return y
    moves = steps[steps != 0]
    # The sign follows the first move, so that negated data get negated dither.
    resolution = np.abs(moves).min() * np.sign(moves[0])
    return y + resolution * np.random.default_rng(0).uniform(-0.5, 0.5, y.size)


def lattice_step(y: Array) -> float:
    """Return the step between the values that `y` can take, as counts have one; 0 if none."""
    gaps = np.diff(np.unique(y[:: 1 + y.size // 4000]))
    gaps = gaps[gaps > 1e-9 * gaps.sum()]
    if gaps.size < 3:
        return 0.0
    multiples = gaps / gaps.min()
    return float(gaps.min()) if np.abs(multiples - multiples.round()).max() < 0.01 else 0.0
