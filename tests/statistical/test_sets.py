"""The sets hold their share of the posterior, and the honest ones their share of data sets."""

from dataclasses import dataclass, replace

import numpy as np
import pytest
from rates import assert_rate

import wavecred as wc
from wavecred.bands.sets.honest import split
from wavecred.bayes.inference import Inference
from wavecred.bayes.noise.model import Noise
from wavecred.bayes.population.shapes import shape
from wavecred.bayes.posterior import PosteriorDefaults, scale_draws
from wavecred.view import View, view_of

KINDS = ("l2", "ellipsoid", "multiscale")
PRIORS = [wc.Gaussian(1.0), wc.Gaussian(hierarchical=True), wc.SpikeSlab()]
RISK = 1e-5  # there are many assertions
k = np.arange(1, 128)


def assert_mass(inside, level, error):
    """`error` allows for a radius that was itself taken from draws."""
    assert_rate(inside, at_least=level - error, at_most=level + error, risk=RISK)


@pytest.mark.parametrize("prior", PRIORS)
@pytest.mark.parametrize("kappa", [None, 1 / k])
def test_the_sets_of_a_sequence_hold_their_level_of_fresh_draws(prior, kappa):
    y = k**-1.5 * np.sin(k) + np.random.default_rng(1).standard_normal(k.size) / 30
    post = wc.fit_sequence(y, 900, prior=prior, kappa=kappa)
    draws = post.sample(3000, rng=5)
    balls = [post.ball(kind, 0.9) for kind in KINDS]
    balls += [post.ball(kind, 0.9, centre="data", small=True) for kind in KINDS[1:]]
    for ball in balls:
        assert_mass(ball.contains(draws), 0.9, 0.02 * bool(ball.draws))
    assert_mass(post.band(0.9, points=128).contains(post.to_curve(draws, points=128)), 0.9, 0.03)


@pytest.mark.parametrize("prior", PRIORS)
def test_the_variance_of_the_curve_is_that_of_its_draws(prior):
    y = shape("heavisine", 100) + np.random.default_rng(1).standard_normal(100)
    posterior = prior.condition(y, Noise(np.linspace(0.5, 2, 100)), "db2")
    squares = (posterior.sample(8000, np.random.default_rng(0)) - posterior.mean) ** 2
    errors = (squares.mean(axis=0) - posterior.variance) / squares.std(axis=0) * np.sqrt(8000)
    assert np.abs(errors).max() < 6


@dataclass(frozen=True)
class Moving(PosteriorDefaults):
    """A law that no prior gives: a moving average of white noise, and one shared offset."""

    mean: np.ndarray
    dof: float
    description = assumption = "a test's"

    @property
    def variance(self):
        return np.full(self.mean.size, 2.01)

    @property
    def step_variance(self):
        return np.full(self.mean.size - 1, 2.0)

    def sample(self, count, rng):
        white = rng.standard_normal((count, self.mean.size + 2))
        noise = white[:, 2:] + white[:, 1:-1] + 0.1 * white[:, :1]
        return self.mean + noise * scale_draws(self.dof, count, rng)


def fit_with(points, dof, outlier=0.0):
    y = np.sin(np.arange(points) / 50) + outlier * (np.arange(points) == 3)
    view = view_of(wc.fit(y, sigma=1, noise="white", outliers="keep", prior=wc.Gaussian(1)))
    outliers = np.flatnonzero(y > 9)
    samples = replace(view.inference.samples, outliers=outliers)
    seen = np.delete(samples.x, outliers)
    return wc.Fit(View.of(Inference(samples, Moving(np.sin(seen / 50), dof), seen), view.curve))


@pytest.mark.parametrize(
    ("points", "dof", "outlier"), [(6, 5, 0), (2000, 5, 0), (2000, np.inf, 0), (2000, 30, 40)]
)
def test_the_sets_of_any_posterior_hold_their_level_of_independent_draws(points, dof, outlier):
    fit = fit_with(points, dof, outlier)
    result, draws = wc.compare(fit, 0.9), fit.sample(1000, rng=7)
    assert (result.parents is not None, fit.outliers.size) == (points > 6, bool(outlier))
    for ball in result.balls.values():
        assert_mass(ball.contains(draws), 0.9, 0.03)
    assert_mass(result.band.contains(draws), result.mass[3], 0.03)
    assert_mass(fit.ball(level=0.9, centre="data", small=True).contains(draws), 0.9, 0.03)


@pytest.mark.parametrize("n", [10, 1e4])
@pytest.mark.parametrize("offset", [0, 1])
def test_the_window_ball_covers_one_spike_on_the_sobolev_sphere(n, offset):
    # The worst places: the last coordinate tested, and the first that is not.
    place = wc.honest_ball(np.zeros(100), n, beta=1, bound=1).tested + offset
    theta = np.eye(100)[place - 1] / place
    data = theta + np.random.default_rng(0).standard_normal((300, 100)) / np.sqrt(n)
    covered = [wc.honest_ball(y, n, beta=1, bound=1).contains(theta) for y in data]
    assert_rate(covered, at_least=0.95, risk=RISK)


@pytest.mark.parametrize("noise", ["white", "ar1:0.6", "uneven"])
def test_the_honest_ball_of_a_fit_covers_a_curve_as_rough_as_the_noise(noise):
    rng, sd = (
        np.random.default_rng(0),
        np.linspace(0.3, 2, 64) if noise == "uneven" else np.ones(64),
    )
    law = Noise(sd, 0.6 ** np.arange(30 if noise == "ar1:0.6" else 1))
    f, covered = 1.5 * sd * rng.standard_normal(64), []
    options = {"noise": noise.replace("uneven", "white"), "outliers": "keep"}
    for errors in law.sample(120, rng):
        fit = wc.fit(f + errors, sigma=sd, prior=wc.SpikeSlab(), **options)
        covered.append(wc.honest_ball(fit, level=0.8).contains(f))
    assert_rate(covered, at_least=0.8, risk=RISK)


@pytest.mark.parametrize("height", [0, 30])
def test_the_honest_ball_counts_the_doubt_about_an_estimated_noise(height):
    rng, levels, covered = np.random.default_rng(0), np.repeat([0, 1, 2], [2, 2, 4]), []
    for sd in np.sqrt(rng.chisquare(4, 300) / 4):
        theta, noise, extra = rng.standard_normal((3, 8)) * [[height], [1], [sd]]
        copies = split(theta + noise, extra, np.full(8, sd**2), 4, levels)
        centre, _ = copies.centre(8)
        covered.append(np.linalg.norm(theta - centre) <= copies.radius(centre, 8, 0.95, 0))
    assert_rate(covered, at_least=0.94, risk=RISK)


def test_the_balls_of_replicates_hold_their_level_though_two_scales_mix():
    rng = np.random.default_rng(0)
    fit = wc.fit_replicates(rng.standard_normal((5, 400)) + rng.standard_normal((5, 1)))
    ball = fit.ball("l2", 0.8)
    assert_mass(ball.contains(fit.sample(3000, rng=1)), 0.8, 0.025)
