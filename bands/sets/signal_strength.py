"""The block energies that the signal-strength conditions compare."""

import numpy as np
from scipy.special import chdtri

from wavecred.bayes.priors.coefficients import sequence_levels
from wavecred.wavelets.arrays import Array, Indices


def visible_energy(y: Array, n: float) -> Array:
    """Return unbiased estimates of θ_k², up to the last level that stands above the noise.

    A level does if its energy is at least twice the noise's, and beyond chance at 1% over all.
    """
    levels = sequence_levels(y.size)
    size, energy = np.bincount(levels), np.bincount(levels, n * y**2)
    above = energy > np.maximum(2 * size, chdtri(size, 0.01 / size.size))
    return (y**2 - 1 / n)[: int(np.max(np.cumsum(size)[above], initial=0))]


def tail_sums(energy: Array) -> Array:
    """Return Σ_{k>j} energy_k for j = 0, ..., K, added from the far end to keep small terms."""
    return np.append(np.cumsum(energy[::-1])[::-1], 0)


def block_energy(energy: Array, first: Indices, last: Indices) -> Array:
    """Return Σ energy_k over first ≤ k ≤ last, counting from 1."""
    tail = tail_sums(energy)
    return np.asarray(np.maximum(tail[first - 1] - tail[last], 0))


def relative_to_sobolev(block: Array, energy: Array, beta: float, N: Indices) -> Array:
    """Return block / (‖θ‖² N^(-2β)) in the norm of S^β; infinite for the zero sequence."""
    norm = energy @ (np.arange(1, energy.size + 1) / energy.size) ** (2 * beta)
    if norm <= 0:
        return np.full(N.size, np.inf)
    return np.asarray(block * (N / energy.size) ** (2 * beta) / norm)


def relative_to_block(tail: Array, block: Array) -> Array:
    """Return tail / block, which is 1 where the sequence has ended."""
    ratio = np.divide(tail, block, out=np.where(tail > 0, np.inf, 1), where=block > 0)
    return np.asarray(np.maximum(ratio, 1))
