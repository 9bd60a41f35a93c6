"""Noise models against dense algebra, and what users state about noise."""

import numpy as np
import pytest
from scipy.linalg import toeplitz

import wavecred as wc
from wavecred.bayes.network.periodogram import band_edges
from wavecred.bayes.noise.model import Noise
from wavecred.bayes.noise.spectrum import correlation_of
from wavecred.bayes.population.draw import draw
from wavecred.bayes.population.shapes import shape

F = shape("smooth", 1000, 5)
WHITE = np.random.default_rng(0).normal(size=1000)


def test_noise_draws_have_the_stated_covariance():
    noise = Noise(np.linspace(1, 2, 6), np.array([1, 2 / 3, 1 / 3]))
    expected = np.outer(noise.sd, noise.sd) * toeplitz(np.pad(noise.correlation, (0, 3)))
    draws = noise.sample(50_000, np.random.default_rng(0))
    np.testing.assert_allclose(np.cov(draws.T), expected, atol=0.12)


def test_an_autoregressive_spectrum_gives_its_correlation_and_size():
    edges = band_edges(8)
    power = 1 / np.abs(1 - 0.6 * np.exp(2j * np.pi * np.sqrt(edges[1:] * edges[:-1]))) ** 2
    correlation, log_sd = correlation_of(np.log(power))
    np.testing.assert_allclose(correlation[:12], 0.6 ** np.arange(12), atol=0.02)
    assert np.exp(2 * log_sd) == pytest.approx(1 / (1 - 0.6**2), rel=0.03)


@pytest.mark.parametrize("seed", range(5))
def test_any_bands_give_a_valid_correlation(seed):
    correlation, _ = correlation_of(np.random.default_rng(seed).normal(0, 5, 12))
    assert np.linalg.eigvalsh(toeplitz(np.pad(correlation, (0, 50)))).min() > -1e-12


def test_the_prior_states_its_own_noise_rightly():
    rng, squares, products = np.random.default_rng(2), [], []
    for one in (draw(256, rng) for _ in range(400)):
        if not one.wild and one.noise != "rounded":
            unit = (one.y - one.f) / one.sd
            lag_one = 0 if one.power is None else np.fft.irfft(one.power)[1]
            squares.append(np.mean(unit**2))
            products.append(np.mean(unit[1:] * unit[:-1]) - lag_one)
    assert np.mean(squares) == pytest.approx(1, abs=0.04)
    assert np.mean(products) == pytest.approx(0, abs=0.04)


def test_error_bars_that_are_too_small_are_scaled_up_unless_the_noise_is_stated():
    y, bars = F + WHITE, np.full(1000, 0.3)
    fit = wc.fit(y, sigma=bars)
    assert "contradicts the error bars" in str(fit)
    assert fit.sigma[0] == pytest.approx(1, rel=0.2)
    assert wc.fit(y, sigma=bars, noise="white").sigma[0] == 0.3
    assert wc.fit(y, sigma=0.3).sigma[0] == 0.3
    assert "too wide" in str(wc.fit(y, sigma=4))


@pytest.mark.parametrize(
    ("stated", "white", "constant"),
    [("white", True, True), ("varying", True, False), ("correlated", False, True)],
)
def test_a_statement_overrules_the_data(stated, white, constant):
    noise = wc.fit(F + np.geomspace(0.3, 3, 1000) * WHITE, noise=stated).noise
    assert (noise.correlation.size == 1, np.ptp(noise.sd) == 0) == (white, constant)
