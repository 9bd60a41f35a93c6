"""Signal-strength conditions and the honest balls."""

import numpy as np
import pytest
from matplotlib.figure import Figure
from scipy import stats

import wavecred as wc
from wavecred import conditions
from wavecred.bands.sets.honest import lepski_cutoff, loss_bound, split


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


@pytest.mark.parametrize(("beta", "entry"), [(1, 3e4), (2, 335)])
def test_power_laws_are_inside_but_enter_the_wide_class_late(beta, entry):
    theta = conditions.power_law(1_000_000, beta)
    assert conditions.polished_tail(theta).holds
    assert conditions.self_similarity(theta, beta).holds
    assert conditions.wide_window(theta, beta).holds_from == pytest.approx(entry, rel=0.15)


def test_gaps_leave_the_narrow_classes_and_the_wide_one_once_they_outgrow_its_window():
    theta = conditions.with_gaps(100_000, 1, gap=0.2)
    assert conditions.polished_tail(theta).constant == np.inf
    assert conditions.self_similarity(theta, 1).constant == 0
    assert conditions.wide_window(theta, 1, epsilon=0.4, c=1, start=100).holds
    assert not conditions.wide_window(theta, 1, epsilon=0.1, c=1e-9, start=100).holds
    ax = conditions.polished_tail(theta).plot(Figure().add_subplot())
    assert "empty block" in ax.get_legend_handles_labels()[1]


def test_noisy_data_get_no_verdict_below_the_noise():
    theta, noise = conditions.power_law(4095, 1), np.random.default_rng(0).standard_normal(4095)
    result = conditions.polished_tail(theta + noise / 1000, n=1e6)
    assert 50 < result.blocks.max() < 200  # θ_k meets the noise at k = 100
    assert result.constant == pytest.approx(conditions.polished_tail(theta).constant, rel=0.1)
    assert "above the noise; no verdict beyond" in str(result)
    with pytest.raises(ValueError, match="nothing to judge"):
        conditions.polished_tail(noise, n=1)


def test_the_split_gives_independent_copies():
    rng = np.random.default_rng(0)
    copies = split(rng.standard_normal(50_000) / 2, 4, rng)
    np.testing.assert_allclose(np.cov(copies), np.eye(2) / 2, atol=0.015)


@pytest.mark.parametrize("seed", range(5))
def test_the_cutoff_is_the_first_that_agrees_with_all_longer_ones(seed):
    y = 60 * conditions.power_law(80, 0.7) + np.random.default_rng(seed).standard_normal(80)
    agrees = [all(y[j:l] @ y[j:l] <= 1.5 * l + 4 for l in range(j, 81)) for j in range(81)]
    assert lepski_cutoff(y, 1.0) == agrees.index(True)


def test_the_loss_bound_inverts_the_noncentral_chi_square():
    bound = loss_bound(np.full(40, 1.0), 0.5, 0.9)
    assert stats.ncx2.cdf(80, 40, bound / 0.5) == pytest.approx(0.1)
    assert loss_bound(np.zeros(40), 0.5, 0.9) == 0


@pytest.mark.parametrize("n", [10, 1e3, 1e5])
@pytest.mark.parametrize("offset", [0, 1])
def test_the_window_ball_covers_one_spike_on_the_sobolev_sphere(n, offset):
    # The worst places: the last coordinate tested, and the first that is not.
    place = wc.honest_ball(np.zeros(400), n, beta=1, bound=1).tested + offset
    theta = np.eye(400)[place - 1] / place
    data = theta + np.random.default_rng(0).standard_normal((500, 400)) / np.sqrt(n)
    covered = [wc.honest_ball(y, n, beta=1, bound=1).contains(theta) for y in data]
    assert np.mean(covered) > 0.95 - 0.02  # two standard errors


def test_honest_balls_repeat_and_do_not_reuse_the_noise_of_the_data():
    y = np.random.default_rng(0).standard_normal(500)
    assert wc.honest_ball(y + 3, 1).radius == wc.honest_ball(y + 3, 1).radius
    ball = wc.honest_ball(y, 1, rng=0)
    assert ball.cutoff < 20  # splitting with the same noise would double it
    assert ball.plot(Figure().add_subplot()).lines[1].get_ydata()[0] == ball.radius


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: wc.honest_ball([1.0, 2.0], 10, beta=1), "both beta and bound"),
        (lambda: wc.honest_ball([1.0, 2.0], 10, beta=0, bound=1), "beta must be"),
        (lambda: conditions.polished_tail(np.ones(9), rho=1), "rho must be"),
        (lambda: conditions.polished_tail(np.ones(9), start=4), "nothing to judge"),
        (lambda: conditions.wide_window(np.ones(9), 1, epsilon=2), "at most 1"),
        (lambda: conditions.with_gaps(10, 1, gap=1), "between 0 and 1"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(ValueError, match=message):
        call()
