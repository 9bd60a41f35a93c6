"""The numerics behind slopes, crossings and peak tables, against dense algebra and closed forms."""

from dataclasses import dataclass

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import linalg, stats

from wavecred.bands.features.crossing import first_crossing
from wavecred.bands.features.linear import Linearised, ratio_limits
from wavecred.bands.features.rates import Gradient, posterior_slopes
from wavecred.bands.features.window_slopes import SlopeWindows
from wavecred.bayes.noise.model import Noise
from wavecred.bayes.posterior import PosteriorDefaults
from wavecred.bayes.sampling.observations import Observations

N = 40
RNG = np.random.default_rng(0)
UNEVEN = np.cumsum(RNG.uniform(0.3, 2, N))
SD = RNG.uniform(1, 3, N)


def dense(noise):
    return np.outer(noise.sd, noise.sd) * linalg.toeplitz(np.pad(noise.correlation, (0, N))[:N])


def neighbours(covariance):
    sd = np.sqrt(np.diag(covariance))
    return np.diag(covariance, 1) / sd[1:] / sd[:-1]


@dataclass
class Normal(PosteriorDefaults):
    matrix: np.ndarray
    tells: bool
    mean = np.zeros(N)
    step_variance = None
    dof = np.inf

    @property
    def variance(self):
        return np.diag(self.matrix)

    def covariance(self, lag):
        return np.diag(self.matrix, lag) if self.tells else None

    def sample(self, count, rng):
        return rng.multivariate_normal(self.mean, self.matrix, count)


def test_gradient_is_numpys_but_passes_over_a_near_tie():
    months = np.cumsum(RNG.choice([28.0, 30, 31, 31, 31], N))
    assert_allclose(Gradient.on(months)(np.array([SD, SD**2]))[1], np.gradient(SD**2, months))
    tied = np.insert(months, 10, months[10] - 1e-6)
    assert np.abs(Gradient.on(tied).weights).max() < 1 / 25
    assert_allclose(Gradient.on(UNEVEN)(UNEVEN**2)[3:-3], 2 * UNEVEN[3:-3])


@pytest.mark.parametrize(("tells", "tolerance"), [(True, 1e-9), (False, 0.3)])
def test_posterior_slopes(tells, tolerance):
    matrix, taking = dense(Noise(SD, 0.8 ** np.arange(N))), Gradient.on(UNEVEN)(np.eye(N)).T
    slopes, expected = posterior_slopes(Normal(matrix, tells), UNEVEN), taking @ matrix @ taking.T
    assert_allclose(slopes.sd, np.sqrt(np.diag(expected)), rtol=tolerance)
    assert_allclose(slopes.correlations, neighbours(expected), atol=tolerance)


@pytest.mark.parametrize(
    ("x", "noise"),
    [(1e6 + UNEVEN, Noise(SD)), (np.arange(N) * 1.0, Noise(np.ones(N), 0.7 ** np.arange(25)))],
)
def test_window_slopes(x, noise):
    weights, y = noise.sd**-2, RNG.normal(size=N)
    taking = np.zeros((N, N))
    for row, centre in zip(taking, x, strict=True):
        near = np.abs(x - centre) <= 4
        row[near] = np.polyfit(x[near] - centre, np.eye(near.sum()), 1, w=weights[near] ** 0.5)[0]
    data = Observations(x, y, noise, noise.sd, np.zeros(0, int))
    slopes = SlopeWindows.around(x, x, 8, weights).law(data, 9)
    expected = taking @ dense(noise) @ taking.T
    assert_allclose(slopes.mean, taking @ y)
    assert_allclose(slopes.sd, np.sqrt(np.diag(expected)))
    assert_allclose(slopes.correlations[5:-5], neighbours(expected)[5:-5], atol=1e-9)


def test_noise_covariance_of_a_stretch():
    noise, weights = Noise(SD, 0.9 ** np.arange(30)), RNG.normal(size=(3, 12))
    expected = weights @ dense(noise)[7:19, 7:19] @ weights.T
    assert_allclose(noise.of_sums(weights, 7)[0], expected)


def test_ratio_limits_invert_students_test():
    noise = Noise(SD, 0.5 ** np.arange(9), dof=7)
    above, below = Linearised(30, 2, np.ones(10)), Linearised(80, 8, np.ones(6))
    for ratio in ratio_limits(above, below, noise, 0.9)[1:]:
        weights = np.zeros(N)
        weights[2:12] += 1
        weights[8:14] -= ratio
        score = abs(30 - 80 * ratio) / np.sqrt(weights @ dense(noise) @ weights)
        assert score == pytest.approx(stats.t.isf(0.05, 7))
    assert ratio_limits(above, Linearised(1, 8, np.ones(6)), noise, 0.9)[1:] == (-np.inf, np.inf)


def test_a_line_is_crossed_where_its_limits_are():
    assert_allclose(first_crossing(UNEVEN, 2 * (UNEVEN - 20), np.ones(N), 2, 3), (20, 19, 21))
    assert first_crossing(UNEVEN, np.minimum(UNEVEN - 20, 2.9), np.ones(N), 2, 3) is None


@pytest.mark.parametrize("at", np.linspace(17.05, 17.95, 7))
def test_crossings_between_samples_without_noise(at):
    x, sd = np.arange(N) * 1.0, np.full(N, 1e-9)
    _, lower, upper = first_crossing(x, np.tanh((x - at) / 4 + 0.5) - np.tanh(0.5), sd, 2, 3)
    assert at - 0.05 < lower < at < upper < at + 0.05
    assert_allclose(first_crossing(x, np.sign(x - at) + 0.6, sd, 2, 3)[1:], (17, 18), atol=0.02)
