"""The check of the residuals for lines and ripples that the network overlooked."""

import numpy as np
import pytest
from rates import assert_rate

from wavecred.bayes.network.backend import NUMPY
from wavecred.bayes.network.tiers import tiers
from wavecred.bayes.priors.leftovers import overlooked_lines, overlooked_ripples

INDEX = np.arange(20_000)


def ripple_covariance(residuals, lag=0):
    tree = tiers(residuals.size)
    levels = [level[None] for level in overlooked_ripples(residuals, np.ones(1))]
    return tree.covariances(levels, tree.frame.kernels(lag), NUMPY)[0]


@pytest.mark.parametrize("width", [0.7, 3, 20])
@pytest.mark.parametrize("profile", [lambda u: np.exp(-(u**2) / 2), lambda u: 1 / (1 + u**2)])
def test_a_line_in_the_residuals_is_allowed_for(width, profile):
    rng, held = np.random.default_rng(0), []
    for at in rng.uniform(0, INDEX.size, 60):
        line = profile((INDEX - at) / width)
        line *= 9 / np.linalg.norm(line)
        sd = np.sqrt(overlooked_lines(line + rng.normal(size=INDEX.size)))
        held.append((line < 4 * sd + 0.05).all())
    assert_rate(held, at_least=0.95)


@pytest.mark.parametrize("smoothing", [1, 9])
def test_noise_alone_seldom_adds_anything(smoothing):
    noise = np.random.default_rng(1).normal(size=(100, 3000))
    added = [overlooked_lines(np.convolve(row, np.ones(smoothing))).any() for row in noise]
    assert_rate(added, at_most=0.35)


@pytest.mark.parametrize("width", [30, 300, 3000])
def test_a_ripple_in_the_residuals_is_allowed_for(width):
    rng, held = np.random.default_rng(2), []
    for at, frequency in rng.uniform([0, 0.03], [INDEX.size, 0.5], (40, 2)):
        ripple = np.exp(-(((INDEX - at) / width) ** 2)) * np.cos(2 * np.pi * frequency * INDEX)
        ripple *= 12 / np.linalg.norm(ripple)
        sd = np.sqrt(ripple_covariance(ripple + rng.normal(size=INDEX.size)))
        held.append((np.abs(ripple) < 4 * sd + 0.05).all())
    assert_rate(held, at_least=0.9)


@pytest.mark.parametrize("period", [5, 50, 700])
def test_the_allowance_for_a_ripple_is_about_as_steep_as_the_ripple(period):
    residuals = np.random.default_rng(4).normal(size=INDEX.size)
    residuals += 0.3 * np.sin(2 * np.pi * INDEX / period)
    variance, lagged = (ripple_covariance(residuals, lag).mean() for lag in (0, 1))
    assert 0.5 < np.arccos(lagged / variance) / (2 * np.pi / period) < 2


@pytest.mark.parametrize("points", [60, 3000])
@pytest.mark.parametrize("smoothing", [1, 9])
def test_noise_of_the_stated_colour_seldom_passes_for_a_ripple(points, smoothing):
    white = np.random.default_rng(3).normal(size=(150, points + smoothing - 1))
    noise = [np.convolve(row, np.ones(smoothing) / smoothing**0.5, "valid") for row in white]
    correlation = 1 - np.arange(smoothing) / smoothing
    added = [np.concatenate(overlooked_ripples(row, correlation)).any() for row in noise]
    assert_rate(added, at_most=0.02)
