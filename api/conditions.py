"""Signal-strength conditions, under which adaptive confidence sets exist, and truths to try.

Each check takes a known sequence; with ``n=``, noisy data Y_k = θ_k + g_k/√n; or a posterior, whose
data and noise it uses. A fit's sequence is its wavelet coefficients from coarse to fine, without
the mean. Data are judged only up to the last level that stands above the noise.

Numbers in brackets are equations of R. Nickl's discussion, Ann. Statist. 2015,
doi:10.1214/14-AOS1270.
"""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from wavecred.bands.sets import signal_strength as strength
from wavecred.bands.sets.blocks import fixed_ratio_blocks, judged_range
from wavecred.bands.sets.envelopes import holder_constant
from wavecred.bands.sets.truths import power_law, with_gaps
from wavecred.bayes.priors.coefficients import Functions, positive_number, sequence_levels
from wavecred.sets.condition import Condition
from wavecred.sets.sequence import observed_sequence
from wavecred.wavelets.arrays import Array
from wavecred.wavelets.basis import DEFAULT_WAVELET
from wavecred.wavelets.series import WAVES, series

__all__ = [
    "Condition",
    "polished_tail",
    "power_law",
    "self_similarity",
    "sup_self_similarity",
    "wide_window",
    "with_gaps",
]

_UNSETTLED = 1 / 3  # a norm that grows as log k has half of its square on the finer levels


def self_similarity(
    theta: Any,
    beta: float,
    *,
    epsilon: float = 0.01,
    rho: float = 3.0,
    start: int = 1,
    n: float | None = None,
) -> Condition:
    """Check (11): Σ_{N≤k≤ρN} θ_k² ≥ ε ‖θ‖² N^(-2β) for N ≥ `start`, in the Sobolev norm of S^β.

    That norm adds up every block, so the best ε falls as the sequence grows longer.
    """
    (energy, noisy), beta = _energy(theta, n), positive_number("beta", beta)
    N, last = fixed_ratio_blocks(energy, rho, start, noisy)
    block = strength.block_energy(energy, N, last)
    return Condition(
        name="Self-similarity",
        symbol="ε",
        N=N,
        constants=strength.relative_to_sobolev(block, energy, beta, N),
        blocks=np.column_stack([N, last]),
        required=positive_number("epsilon", epsilon),
        larger_is_better=True,
        noisy=noisy,
        remarks=_on_rho(rho) + _on_norm(energy, beta),
    )


def polished_tail(
    theta: Any, *, L0: float = 10.0, rho: float = 3.0, start: int = 1, n: float | None = None
) -> Condition:
    """Check (13): Σ_{N≤k≤ρN} θ_k² ≥ Σ_{k≥N} θ_k² / L0 for N ≥ `start`."""
    energy, noisy = _energy(theta, n)
    N, last = fixed_ratio_blocks(energy, rho, start, noisy)
    tail = strength.block_energy(energy, N, np.full(N.size, energy.size))
    return Condition(
        name="Polished tail",
        symbol="L0",
        N=N,
        constants=strength.relative_to_block(tail, strength.block_energy(energy, N, last)),
        blocks=np.column_stack([N, last]),
        required=positive_number("L0", L0),
        larger_is_better=False,
        noisy=noisy,
        remarks=_on_rho(rho),
    )


def wide_window(
    theta: Any,
    beta: float,
    *,
    epsilon: float | None = None,
    c: float | None = None,
    start: int = 1,
    n: float | None = None,
) -> Condition:
    """Check (14): Σ_{N^(1-ε)≤k≤N} θ_k² ≥ c ‖θ‖² N^(-2β) for N ≥ `start`, in the norm of S^β.

    Honest adaptive balls exist for ε < β/(2β + ½), and not for ε ≥ ½. By default ε is 95% of the
    first bound, and c = 16 * 2^(2β+1). The class is asymptotic, so look at ``holds_from`` rather
    than ``holds``. Being in it is not enough: ``promises_honest_ball`` checks ε and c too.
    """
    beta = positive_number("beta", beta)
    enough, c_beta = beta / (2 * beta + 0.5), 16 * 2 ** (2 * min(beta, 500) + 1)
    epsilon = 0.95 * enough if epsilon is None else positive_number("epsilon", epsilon)
    if epsilon > 1:
        raise ValueError(f"epsilon must be at most 1, not {epsilon:g}")
    energy, noisy = _energy(theta, n)
    N = judged_range(start, energy.size, noisy)
    first = np.ceil(N ** (1 - epsilon) - 1e-9).astype(int)
    block = strength.block_energy(energy, first, N)
    found = Condition(
        name="Wide window",
        symbol="c",
        N=N,
        constants=strength.relative_to_sobolev(block, energy, beta, N),
        blocks=np.column_stack([first, N]),
        required=c_beta if c is None else positive_number("c", c),
        larger_is_better=True,
        noisy=noisy,
        remarks=_on_norm(energy, beta),
    )
    obstacles = {
        f"none exists on a class with ε = {epsilon:.3g}, which is not below ½": epsilon >= 0.5,
        f"ε = {epsilon:.3g} is not below β/(2β + ½) = {enough:.3g}": epsilon >= enough,
        f"c is below the class's {c_beta:.4g}": found.required < c_beta,
        "noisy data cannot show that the condition goes on": noisy,
        "the condition fails": found.holds_from is None,
        "the norm may be infinite": bool(found.remarks),
    }
    why = next((reason for reason, applies in obstacles.items() if applies), None)
    promise = f"No honest ball is promised: {why}."
    if why is None:
        promise = "An honest ball is promised as n grows, if the sequence goes on so."
    return replace(found, promises_honest_ball=why is None, remarks=(*found.remarks, promise))


def sup_self_similarity(
    theta: Any,
    beta: float,
    *,
    epsilon: float = 0.1,
    start: int = 1,
    n: float | None = None,
    basis: str = DEFAULT_WAVELET,
) -> Condition:
    """Check ‖f - K_j f‖_∞ ≥ ε B 2^(-jβ) on every level j ≥ 1 that starts at an N ≥ `start`.

    This is the self-similarity that Ray's band assumes. K_j f is the part of f on the levels below
    j, and B the Hölder norm max |θ_lk| 2^(l(β+½)) above level 0. A sequence becomes a function in
    the wavelet `basis`; a fit has its own. Of noisy data, only the coefficients that stand out from
    the noise count.

    References
    ----------
    Section 3 of the discussion credits it to Giné and Nickl. The constants are this package's own.
    """
    beta = positive_number("beta", beta)
    y, variance, space = observed_sequence(theta, n, "theta")
    if space is None and basis in WAVES:
        raise ValueError(f"this condition needs a wavelet basis, such as 'sym4', not {basis!r}")
    functions: Functions = series(basis, y.size) if space is None else space.functions
    levels = sequence_levels(y.size) if space is None else space.data.levels
    dof = np.inf if space is None else space.data.dof
    seen = y if variance is None else strength.visible_coefficients(y, variance, levels, dof)
    # A fit's mean comes before k = 1.
    k = np.arange(y.size) + (space is None)
    j = np.unique(levels[: seen.size])[1:]
    N = k[np.searchsorted(levels, j)]
    judged = judged_range(start, int(N.max(initial=0)), variance is not None)[0] <= N
    values = np.pad(seen, (0, y.size - seen.size))
    heights = np.array([np.abs(functions.synthesise(values * (levels >= l))).max() for l in j])
    norm = holder_constant(values, levels, beta)
    constants = heights * 2.0 ** (j * beta) / norm if norm else np.full(j.size, np.inf)
    return Condition(
        name="Sup-norm self-similarity",
        symbol="ε",
        N=N[judged],
        constants=constants[judged],
        blocks=np.column_stack([N, np.full(N.size, k[seen.size - 1])])[judged],
        required=positive_number("epsilon", epsilon),
        larger_is_better=True,
        noisy=variance is not None,
        remarks=(f"The Hölder norm is {norm:.4g}.",),
    )


def _energy(theta: Any, n: float | None) -> tuple[Array, bool]:
    """Return θ_k², as far as it can be judged, and whether it is an estimate."""
    y, variance, space = observed_sequence(theta, n, "theta")
    if variance is None:
        return y**2, False
    if space is None:
        return strength.visible_energy(y, variance, sequence_levels(y.size)), True
    return strength.visible_energy(y[1:], variance[1:], space.data.levels[1:]), True


def _on_rho(rho: float) -> tuple[str, ...]:
    remark = (
        f"The condition asks for ρ > 2: a pass at ρ = {rho:g} carries over, a failure does not."
    )
    return (remark,) if rho <= 2 else ()


def _on_norm(energy: Array, beta: float) -> tuple[str, ...]:
    share = strength.late_share(energy, beta)
    remark = (
        f"The S^{beta:g} norm has not settled: the finer half of the levels gives "
        f"{min(share, 1):.0%} of its square, so try a smaller β."
    )
    return (remark,) if share > _UNSETTLED else ()
