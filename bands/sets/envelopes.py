"""The two bands that come from a multiscale ball's limits on the coefficients."""

import numpy as np

from wavecred.bayes.priors.coefficients import Functions
from wavecred.wavelets.arrays import Array, Indices, Mask


def holder_constant(theta: Array, levels: Indices, gamma: float) -> float:
    """Return the least B with |θ_lk| ≤ B 2^(-l(γ+½)) on every level above 0."""
    used = (levels > 0) & (theta != 0)
    with np.errstate(over="ignore"):
        return float(np.max(np.abs(theta[used]) * 2.0 ** (levels[used] * (gamma + 0.5)), initial=0))


def holder_envelope(
    basis: Functions, levels: Indices, limits: tuple[Array, Array], gamma: float, bound: float
) -> tuple[Array, Array, Array]:
    """Return (estimate, lower, upper) of the curves within both `limits` and the Hölder bound.

    The intersection is a box, so its envelope is exact. Level 0 is left unbounded, so that an
    offset does not count as roughness.
    """
    least = holder_constant(np.clip(0, *limits), levels, gamma)
    if least > bound:
        raise ValueError(
            f"the data contradict the Hölder bound {bound:.4g} at gamma = {gamma:g}: no curve in "
            f"the multiscale ball has a bound below {least:.4g}; raise the bound or lower gamma"
        )
    allowed = np.where(levels > 0, bound * 2.0 ** (-levels * (gamma + 0.5)), np.inf)
    low, high = np.clip(limits, -allowed, allowed)
    middle, reach = basis.synthesise((low + high) / 2), basis.envelope((high - low) / 2)
    estimate = basis.synthesise(np.clip(np.mean(limits, axis=0), low, high))
    return estimate, middle - reach, middle + reach


def selection_envelope(
    basis: Functions, limits: tuple[Array, Array], selected: Mask
) -> tuple[Array, Array, Array]:
    """Return (estimate, lower, upper) of Ray's band, from a ball centred on the data.

    Its half-width is v_n √(log n / n) sup_x Σ_S |ψ_lk(x)|. The factor before the supremum is the
    widest limit in the selection S, so v_n is of the order of w_l/√l on the finest level in S.
    """
    estimate = basis.synthesise(np.where(selected, np.mean(limits, axis=0), 0))
    widest = np.max((limits[1] - limits[0])[selected]) / 2
    reach = widest * basis.envelope(selected.astype(float)).max()
    return estimate, estimate - reach, estimate + reach
