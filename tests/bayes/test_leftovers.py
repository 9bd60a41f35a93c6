"""The check of the residuals for lines that the network overlooked."""

import numpy as np
import pytest
from rates import assert_rate

from wavecred.bayes.priors.leftovers import overlooked_variance

INDEX = np.arange(20_000)


@pytest.mark.parametrize("width", [0.7, 3, 20])
@pytest.mark.parametrize("profile", [lambda u: np.exp(-(u**2) / 2), lambda u: 1 / (1 + u**2)])
def test_a_line_in_the_residuals_is_allowed_for(width, profile):
    rng, held = np.random.default_rng(0), []
    for at in rng.uniform(0, INDEX.size, 60):
        line = profile((INDEX - at) / width)
        line *= 9 / np.linalg.norm(line)
        sd = np.sqrt(overlooked_variance(line + rng.normal(size=INDEX.size)))
        held.append((line < 4 * sd + 0.05).all())
    assert_rate(held, at_least=0.95)


@pytest.mark.parametrize("smoothing", [1, 9])
def test_noise_alone_seldom_adds_anything(smoothing):
    noise = np.random.default_rng(1).normal(size=(100, 3000))
    added = [overlooked_variance(np.convolve(row, np.ones(smoothing))).any() for row in noise]
    assert_rate(added, at_most=0.35)
