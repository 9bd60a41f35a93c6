"""The honest balls' parts. Their coverage is in tests/statistical/."""

import numpy as np
import pytest
from matplotlib.figure import Figure
from scipy import integrate, stats

import wavecred as wc
from wavecred import conditions
from wavecred.bands.sets.honest import lepski_cutoff, loss_bound

Y = np.random.default_rng(0).standard_normal(500)


@pytest.mark.parametrize("seed", range(5))
def test_the_cutoff_is_the_first_that_agrees_with_all_longer_ones(seed):
    y = 60 * conditions.power_law(80, 0.7) + np.random.default_rng(seed).standard_normal(80)
    agrees = [all(y[j:l] @ y[j:l] <= 1.5 * l + 4 for l in range(j, 81)) for j in range(81)]
    assert lepski_cutoff(y, 1.0) == agrees.index(True)


def test_the_loss_bound_inverts_the_noncentral_chi_square():
    variance = np.full(40, 0.5)
    assert stats.ncx2.cdf(80, 40, loss_bound(np.ones(40), variance, 0.9) / 0.5) == pytest.approx(
        0.1
    )
    assert loss_bound(np.zeros(40), variance, 0.9) == 0


def test_the_loss_bound_averages_over_an_estimated_noise():
    bound = loss_bound(np.ones(40), np.full(40, 0.5), 0.9, dof=12)

    def chance(chi2):
        variance = 0.25 * (1 + 12 / chi2)
        return stats.chi2.pdf(chi2, 12) * stats.ncx2.cdf(40 / variance, 40, bound / variance)

    assert integrate.quad(chance, 0, 100)[0] == pytest.approx(0.1, abs=1e-3)


@pytest.mark.parametrize("rng", [None, 3, np.random.SeedSequence(3)])
def test_the_same_seed_gives_the_same_ball(rng):
    assert len({wc.honest_ball(Y + 3, 1, rng=rng).radius for _ in range(3)}) == 1


def test_the_split_does_not_reuse_the_noise_of_the_data():
    ball = wc.honest_ball(Y, 1, rng=0)
    assert ball.cutoff < 100  # the same noise would double Y, and nothing would be cut
    assert ball.plot(Figure().add_subplot()).lines[1].get_ydata()[0] == ball.radius


def test_a_posterior_gives_the_ball_of_its_data():
    direct = wc.honest_ball(Y, 4, rng=1)
    assert wc.honest_ball(wc.fit_sequence(Y, 4), rng=1).radius == pytest.approx(direct.radius)


def test_the_ball_of_a_fit_is_a_root_mean_square_in_the_units_of_the_data():
    f = 5 * np.sin(np.arange(500) / 40)
    ball, other = (
        wc.honest_ball(wc.fit(y, prior=wc.Gaussian(1))) for y in (f + Y, 9 * (f + Y) - 4)
    )
    assert other.radius == pytest.approx(9 * ball.radius, rel=1e-4)
    assert ball.distance(f) == pytest.approx(np.sqrt(np.mean((ball.table()["centre"] - f) ** 2)))
    assert ball.tested == 500


def test_data_quieter_than_their_noise_do_not_give_a_ball_of_no_size():
    fit = wc.fit(np.ones(400), sigma=1, noise="white", prior=wc.Gaussian(1))
    assert wc.honest_ball(fit).radius >= np.sqrt(2 * 2 / 400)  # of the mean and the slope


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: wc.honest_ball([1.0, 2.0], 10, beta=1), "both beta and bound"),
        (lambda: wc.honest_ball([1.0, 2.0], 10, beta=0, bound=1), "beta must be"),
        (lambda: wc.honest_ball([1.0, 2.0]), "give n"),
        (lambda: wc.honest_ball(wc.fit_sequence(Y, 1), 0.9), "level="),
        (lambda: wc.honest_ball(wc.fit_sequence(Y, 1, kappa=np.arange(1, 501))), "inverse"),
        (lambda: wc.honest_ball(wc.fit_sequence(Y, 1).band()), "result of fit"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(ValueError, match=message):
        call()
