"""The sizes of balls and of their intersections, against linear programmes and brute force."""

import itertools

import numpy as np
import pytest
from scipy import optimize, stats

import wavecred as wc
from wavecred.bayes.priors.gaussian import least_plausible_gamma

k = np.arange(1, 64)


def posterior(seed, **options):
    y = k**-1.5 + np.random.default_rng(seed).standard_normal(63) / 100
    return wc.fit_sequence(y, 1e4, **options)


def axes(ball):
    return [r * m.scale for m, r in zip(ball.region.metrics, ball.region.radii, strict=True)]


@pytest.mark.parametrize("kind", ["l2", "ellipsoid", "multiscale"])
def test_diameters_are_reached_by_members_and_passed_by_none(kind):
    fit = wc.fit(np.random.default_rng(0).standard_normal(16), prior=wc.Gaussian(1))
    ball = fit.ball(kind)
    stretch = ball.basis.synthesise(np.diag(axes(ball)[0]))
    if kind == "multiscale":
        rim = np.array(list(itertools.product([-1, 1], repeat=16))) @ stretch
    else:
        directions = np.vstack([stretch.T, np.linalg.svd(stretch)[0].T])
        rim = directions / np.linalg.norm(directions, axis=1, keepdims=True) @ stretch
    np.testing.assert_allclose(ball.distance(fit.mean + rim[:40]), ball.radius)
    assert ball.l2_diameter == pytest.approx(2 * np.sqrt(np.mean(rim**2, axis=1)).max())
    assert ball.sup_diameter == pytest.approx(2 * rim.max())


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("kind", ["ellipsoid", "multiscale"])
def test_the_diameter_of_a_small_ball_solves_its_linear_programme(kind, seed):
    post = posterior(seed)
    ball, whole = post.ball(kind, small=True), post.ball(kind)
    weak, smooth = axes(ball)
    rows = np.vstack([np.diag(weak**-2) if kind == "multiscale" else weak**-2, smooth**-2])
    best = optimize.linprog(-np.ones(63), rows, np.ones(len(rows)))
    assert ball.l2_diameter == pytest.approx(2 * np.sqrt(-best.fun), rel=1e-5)
    assert ball.distance(post.mean + np.sqrt(np.abs(best.x))) == pytest.approx(
        ball.radius, rel=1e-5
    )
    assert ball.radius == whole.radius
    assert ball.l2_diameter < whole.l2_diameter


@pytest.mark.parametrize(("kind", "slack"), [("ellipsoid", 1.02), ("multiscale", 1.4)])
def test_the_sup_diameter_of_a_small_ball_is_a_close_upper_bound(kind, slack):
    post = posterior(0, prior=wc.Gaussian(1))
    ball, e = post.ball(kind, small=True), post.to_curve(np.eye(63))[:, 0]  # all peak at t = 0
    weak, smooth = axes(ball)
    balls = [smooth] if kind == "multiscale" else [weak, smooth]
    inside = {"type": "ineq", "fun": lambda u: [1 - np.sum((u * weak / a) ** 2) for a in balls]}
    best = optimize.minimize(
        lambda u: -u @ (weak * e), np.zeros(63), bounds=[(-1, 1)] * 63, constraints=inside
    )
    assert 0.999 <= ball.sup_diameter / (-2 * best.fun) <= slack


def test_an_unknown_smoothness_is_the_lower_end_of_its_likelihood_interval():
    post = posterior(0)

    def evidence(gamma):
        return stats.norm.logpdf(post.data.z, scale=np.sqrt(1e4 * k ** (-1 - 2 * gamma) + 1)).sum()

    gamma = least_plausible_gamma(post.data)
    assert gamma < post.gamma
    assert evidence(post.gamma) - evidence(gamma) == pytest.approx(2.7, abs=0.05)
    assert post.ball("ellipsoid", small=True).gamma == gamma
    assert post.ball("ellipsoid", small=True, gamma=0.8).gamma == 0.8
    assert posterior(0, prior=wc.Gaussian(2)).ball("multiscale", small=True).gamma == 2
