"""Signal-strength conditions."""

import numpy as np
import pytest
from matplotlib.figure import Figure

import wavecred as wc
from wavecred import conditions
from wavecred.wavelets.basis import wavelet_basis


@pytest.mark.parametrize("seed", range(5))
def test_constants_and_binding_blocks_match_the_definitions(seed):
    rng = np.random.default_rng(seed)
    k, beta = np.arange(1, 91), rng.uniform(0.3, 2)
    theta = rng.standard_normal(90) / k**beta
    norm = theta**2 @ k ** (2 * beta)

    def energy(first, last):
        return np.sum(theta[(first <= k) & (k <= last)] ** 2)

    similar = {N: energy(N, 2.5 * N) * N ** (2 * beta) / norm for N in range(2, 37)}
    polished = {N: energy(N, 90) / energy(N, 2.5 * N) for N in range(2, 37)}
    wide = {N: energy(N**0.7, N) * N ** (2 * beta) / norm for N in range(2, 91)}
    for result, expected, worst, end in [
        (conditions.self_similarity(theta, beta, rho=2.5, start=2), similar, min, 0),
        (conditions.polished_tail(theta, rho=2.5, start=2), polished, max, 0),
        (conditions.wide_window(theta, beta, epsilon=0.3, start=2), wide, min, 1),
    ]:
        np.testing.assert_allclose(result.constants, list(expected.values()), rtol=1e-8)
        assert result.constant == pytest.approx(worst(expected.values()))
        assert result.block[end] == worst(expected, key=expected.get)


def test_a_power_law_is_promised_a_ball_only_where_its_norm_is_finite():
    plain, damped = (conditions.power_law(100_000, 2, damped=d) for d in (False, True))
    assert conditions.polished_tail(plain).holds
    for result in (conditions.wide_window(plain, 2), conditions.self_similarity(plain, 2)):
        assert "has not settled" in str(result)
        assert not result.promises_honest_ball
    assert conditions.wide_window(plain, 1.8).promises_honest_ball
    assert conditions.wide_window(damped, 2).promises_honest_ball
    assert "An honest ball is promised" in repr(conditions.wide_window(damped, 2))


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"epsilon": 0.8}, "not below ½"),
        ({"epsilon": 2 / 4.5}, "is not below β/(2β + ½)"),
        ({"c": 1}, "c is below"),
    ],
)
def test_a_wide_window_can_hold_without_a_promise(options, reason):
    result = conditions.wide_window(conditions.power_law(100_000, 2, damped=True), 2, **options)
    assert result.holds_from is not None
    assert result.promises_honest_ball is False
    assert reason in str(result)


def test_a_narrow_ratio_is_said_to_differ_and_carries_over():
    theta = conditions.power_law(500, 1)
    narrow, wide = (conditions.polished_tail(theta, rho=rho) for rho in (2, 2.01))
    assert "asks for ρ > 2" in str(narrow)
    assert not wide.remarks
    assert (wide.constants <= narrow.constants[: wide.N.size]).all()


def haar(k, t):
    level = int(np.log2(k))
    u = t * 2**level - (k - 2**level)
    return 2 ** (level / 2) * ((u > 0) * 1.0 - 2 * (u > 0.5) + (u > 1))


def test_sup_norm_self_similarity_matches_haar_functions_written_out():
    k, t = np.arange(1, 64), (np.arange(64) + 0.5) / 64
    theta = np.random.default_rng(0).standard_normal(63) / k
    terms = np.array([value * haar(index, t) for index, value in zip(k, theta, strict=True)])
    norm = np.max((np.abs(theta) * 2 ** (1.2 * np.floor(np.log2(k))))[1:])
    heights = [np.abs(terms[2**j - 1 :].sum(axis=0)).max() * 2 ** (0.7 * j) for j in range(1, 6)]
    result = conditions.sup_self_similarity(theta, 0.7, basis="haar")
    np.testing.assert_allclose(result.constants, heights / norm)
    assert result.table()["N"].tolist() == [2, 4, 8, 16, 32]
    assert conditions.sup_self_similarity(theta, 0.7, start=5).N[0] == 8


def test_a_cusp_is_self_similar_at_its_own_smoothness_alone():
    cusp = wavelet_basis(4096).analyse(np.abs(np.linspace(0, 1, 4096) - 0.37) ** 0.5)[1:]
    assert conditions.sup_self_similarity(cusp, 0.5).holds
    assert not conditions.sup_self_similarity(cusp, 0.02).holds
    assert not conditions.sup_self_similarity(cusp * (np.arange(4095) < 100), 0.5).holds


@pytest.mark.parametrize(
    "check",
    [
        conditions.polished_tail,
        lambda theta: conditions.self_similarity(theta, 1),
        lambda theta: conditions.wide_window(theta, 1),
        lambda theta: conditions.sup_self_similarity(theta, 1),
    ],
)
def test_a_fit_is_judged_as_its_coefficients_are(check):
    theta = 1e6 * conditions.power_law(255, 1)
    f = 7 + wavelet_basis(256).synthesise(np.append(0, theta))
    y = f + np.random.default_rng(0).standard_normal(256)
    result = check(wc.fit(y, sigma=1, noise="white", outliers="keep", prior=wc.Gaussian(1)))
    assert result.noisy
    assert not result.promises_honest_ball
    np.testing.assert_array_equal(result.blocks, check(theta).blocks)
    # A sequence's functions are drawn on a finer grid, which moves their peaks a little.
    rtol = 0.3 if "Sup" in result.name else 0.01
    np.testing.assert_allclose(result.constants, check(theta).constants, rtol=rtol)


def test_gaps_leave_the_narrow_classes_and_the_wide_one_once_they_outgrow_its_window():
    theta = conditions.with_gaps(100_000, 1, gap=0.2)
    assert conditions.polished_tail(theta).constant == np.inf
    assert conditions.self_similarity(theta, 1).constant == 0
    assert conditions.wide_window(theta, 1, epsilon=0.4, c=1, start=100).holds
    assert not conditions.wide_window(theta, 1, epsilon=0.1, c=1e-9, start=100).holds
    ax = conditions.polished_tail(theta).plot(Figure().add_subplot())
    assert "empty block" in ax.get_legend_handles_labels()[1]


def test_noisy_data_get_no_verdict_below_the_noise():
    # Data whose squares are exactly their expectations.
    theta = conditions.power_law(4095, 1)
    result = conditions.polished_tail(np.sqrt(theta**2 + 1e-6), n=1e6)
    assert result.blocks.max() == 126  # θ_k meets the noise at k = 100
    assert result.constant == pytest.approx(conditions.polished_tail(theta).constant, rel=0.02)
    assert "above the noise; no verdict beyond" in str(result)
    with pytest.raises(ValueError, match="nothing to judge"):
        conditions.polished_tail(np.ones(4095), n=1)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: conditions.sup_self_similarity([1.0], 1), "nothing to judge"),
        (lambda: conditions.sup_self_similarity([1.0] * 9, 1, basis="sine"), "wavelet basis"),
        (lambda: conditions.polished_tail(np.ones(9), rho=1), "rho must be"),
        (lambda: conditions.polished_tail(np.ones(9), start=4), "nothing to judge"),
        (lambda: conditions.wide_window(np.ones(9), 1, epsilon=2), "at most 1"),
        (lambda: conditions.with_gaps(10, 1, gap=1), "between 0 and 1"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(ValueError, match=message):
        call()
