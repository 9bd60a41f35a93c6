"""The block energies that the signal-strength conditions compare."""

from math import isqrt

import numpy as np
from scipy.special import chdtri, stdtrit

from wavecred.wavelets.arrays import Array, Indices

_CHANCE = 0.01


def visible_energy(y: Array, variance: Array, levels: Indices) -> Array:
    """Return unbiased estimates of θ_k², up to the last level that stands above the noise.

    A level does if its energy is at least twice the noise's, and beyond chance at 1% over all.
    """
    size, energy = np.bincount(levels), np.bincount(levels, y**2 / variance)
    above = energy > np.maximum(2 * size, chdtri(size, _CHANCE / size.size))
    return (y**2 - variance)[: int(np.max(np.cumsum(size)[above], initial=0))]


def visible_coefficients(y: Array, variance: Array, levels: Indices, dof: float) -> Array:
    """Return those beyond chance at 1% over all, and zeros, up to the last level that has one."""
    clear = np.abs(y) > -stdtrit(dof, _CHANCE / 2 / y.size) * np.sqrt(variance)
    return np.where(clear, y, 0)[levels <= np.max(levels[clear], initial=-1)]


def late_share(energy: Array, beta: float) -> float:
    """Return the share of the squared S^β norm that the finer half of the levels gives."""
    weighted = energy * (np.arange(1, energy.size + 1) / energy.size) ** (2 * beta)
    return float(weighted[isqrt(energy.size) :].sum() / weighted.sum()) if weighted.any() else 0.0


def tail_sums(energy: Array) -> Array:
    """Return Σ_{k>j} energy_k for j = 0, ..., K, added from the far end to keep small terms."""
    return np.append(np.cumsum(energy[::-1])[::-1], 0)


def block_energy(energy: Array, first: Indices, last: Indices) -> Array:
    """Return Σ energy_k over first ≤ k ≤ last, counting from 1."""
    tail = tail_sums(energy)
    return (tail[first - 1] - tail[last]).clip(0)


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
