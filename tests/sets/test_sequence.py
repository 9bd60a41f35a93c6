"""The sequence model: posteriors, balls and the way back to functions."""

import numpy as np
import pytest
from matplotlib.figure import Figure
from scipy import integrate, optimize, stats

import wavecred as wc
from wavecred.wavelets.series import series

KINDS = ("l2", "ellipsoid", "multiscale")
k = np.arange(1, 256)
Y = k**-1.5 * np.sin(k) + np.random.default_rng(1).standard_normal(k.size) / np.sqrt(1000)


def log_evidence(gamma):
    return stats.norm.logpdf(Y, scale=np.sqrt(k ** (-1.0 - 2 * gamma) + 1e-3)).sum()


@pytest.mark.parametrize("kappa", [np.ones(255), (-1.0) ** k / k, np.where(k > 9, 0, 1.0)])
def test_the_conjugate_formula(kappa):
    post = wc.fit_sequence(Y, n=1000, prior=wc.Gaussian(gamma=1.0), kappa=kappa)
    D = 1000 * kappa**2 + k**3
    np.testing.assert_allclose(post.mean, 1000 * kappa * Y / D)
    np.testing.assert_allclose(post.std, D**-0.5)


def test_empirical_bayes_maximises_the_marginal_likelihood():
    best = optimize.minimize_scalar(lambda g: -log_evidence(g), bounds=(0.01, 10)).x
    assert wc.fit_sequence(Y, 1000).gamma == pytest.approx(best, abs=1e-3)


def test_the_hierarchical_posterior_matches_quadrature():
    def moments(gamma):
        D = 1000 + k ** (1.0 + 2 * gamma)
        density = np.exp(log_evidence(gamma) - log_evidence(1) - gamma)
        return density * np.array([np.ones(k.size), 1000 * Y / D, (1000 * Y / D) ** 2 + 1 / D])

    total, first, second = integrate.quad_vec(moments, 0.01, 10, points=[1, 2])[0]
    post = wc.fit_sequence(Y, 1000, prior=wc.Gaussian(hierarchical=True))
    np.testing.assert_allclose(post.mean, first / total, rtol=1e-3)
    np.testing.assert_allclose(post.std**2, second / total - (first / total) ** 2, rtol=1e-3)


def test_spike_and_slab_follows_bayes_rule_and_selects_by_the_median():
    y = np.linspace(-0.25, 0.25, 255)
    post = wc.fit_sequence(y, 1000, prior=wc.SpikeSlab())
    prior = np.minimum(1, 2 ** (-1.6 * (np.floor(np.log2(k)) - 3)))
    slab = prior * stats.norm.pdf(y, scale=np.sqrt(1.001))
    spike = (1 - prior) * stats.norm.pdf(y, scale=np.sqrt(0.001))
    np.testing.assert_allclose(post.mean, slab / (slab + spike) * y / 1.001)
    clear = np.abs(post.law.inclusion - 0.5) > 0.05
    median = np.median(post.sample(4001, rng=0), axis=0)
    np.testing.assert_array_equal(post.law.selected[clear], median[clear] != 0)


@pytest.mark.parametrize(
    ("n", "radii"),
    [
        (1e3, (0.13696, 0.09443, 0.062071)),
        (1e5, (0.026577, 0.009548, 0.0062116)),
        (1e7, (0.0053967, 0.0009589, 0.00062116)),
    ],
)
def test_gaussian_radii_match_independently_computed_values(n, radii):
    index, l = np.arange(1, 4096), np.arange(12)
    post = wc.fit_sequence(np.zeros(4095), n, prior=wc.Gaussian(gamma=1.0))
    weights = (None, index * np.log(index + 1) ** 2, np.sqrt(l + 1) * np.log(l + np.e))
    for kind, w, radius in zip(KINDS, weights, radii, strict=True):
        ball = post.ball(kind, 0.95, weights=w)
        assert (ball.radius, ball.draws) == (pytest.approx(radius, rel=1e-4), 0)


def test_default_level_weights_share_the_error_out():
    ball = wc.fit_sequence(np.zeros(1023), 1e14, prior=wc.Gaussian(0.1)).ball("multiscale")
    spent = 2.0 ** np.arange(10) * 2 * stats.norm.sf(1e7 * ball.radius * ball.weights)
    assert spent.min() > 0.001
    assert spent.max() < 0.01


def test_limits_are_the_multiscale_ball_and_blow_up_scales_the_radius():
    post = wc.fit_sequence(Y, 1000)
    ball, draws = post.ball("multiscale", 0.5), post.sample(200, rng=0)
    lower, upper = ball.limits
    assert ball.contains(draws).tolist() == np.all((lower <= draws) & (draws <= upper), 1).tolist()
    assert ball.nonzero[:2].all()
    assert not ball.nonzero[100:].any()
    assert not hasattr(ball, "lower")
    marks = ball.plot(Figure().add_subplot()).collections[1:]
    assert sum(len(m.get_offsets()) for m in marks) == ball.nonzero.sum()
    assert post.ball("l2", blow_up=2).radius == 2 * post.ball("l2").radius


@pytest.mark.parametrize("points", [50, 300])
@pytest.mark.parametrize("basis", ["cosine", "sine"])
def test_waves_match_their_definition(basis, points):
    t = (np.arange(points) + 0.5) / points
    angle = np.pi * np.outer(k - 0.5 * (basis == "cosine"), t)
    e = np.sqrt(2) * (np.cos(angle) if basis == "cosine" else np.sin(angle))
    post = wc.fit_sequence(Y, 1000)
    np.testing.assert_allclose(post.to_curve(basis=basis, points=points), post.mean @ e, atol=1e-12)
    np.testing.assert_allclose(series(basis, 255, points).variance(1 / k), 1 / k @ e**2)
    np.testing.assert_allclose(series(basis, 255, points).envelope(1 / k), 1 / k @ np.abs(e))


@pytest.mark.parametrize("points", [None, 256, 1000])
@pytest.mark.parametrize("index", [1, 2, 63, 64, 127, 255])
def test_a_coefficient_is_drawn_on_its_own_level_and_at_its_own_place(index, points):
    post = wc.fit_sequence(Y, 1000, prior=wc.Gaussian(1))
    ball, f = post.ball("multiscale"), post.to_curve(k == index, basis="haar", points=points)
    level, t = ball.levels[index - 1], (np.arange(f.size) + 0.5) / f.size
    assert np.abs(f).max() == pytest.approx(2 ** (level / 2))
    assert t[np.abs(f) > 1e-9].mean() == pytest.approx(ball.positions[index - 1], abs=1 / f.size)


def test_the_bands_of_a_sequence_are_their_formulas():
    post = wc.fit_sequence(Y, 1000, prior=wc.SpikeSlab())
    ball, psi = post.ball("multiscale", centre="data"), post.to_curve(np.eye(255), basis="db2")
    ray, selected = post.ray_band(basis="db2"), post.law.selected
    np.testing.assert_allclose(ray.estimate, Y[selected] @ psi[selected], atol=1e-9)
    widest = ball.radius * ball.weights[ball.levels[selected].max()]
    reach = widest * np.abs(psi[selected]).sum(axis=0).max()
    np.testing.assert_allclose(ray.upper - ray.estimate, reach, rtol=0.06)  # other draws
    allowed = np.where(k > 1, 3 * 2.0 ** (-1.5 * ball.levels), np.inf)
    corners = np.clip(ball.limits, -allowed, allowed)[:, :, None] * psi
    holder = post.holder_band(1, 3, basis="db2")
    np.testing.assert_allclose(holder.upper, corners.max(axis=0).sum(axis=0))
    np.testing.assert_allclose(holder.lower, corners.min(axis=0).sum(axis=0))


def test_steep_weights_rise_against_the_root_of_the_level_from_the_start():
    post = wc.fit_sequence(np.zeros(2**15), 10, prior=wc.Gaussian(1))
    steep, default = (
        np.diff(post.ball("multiscale", weights=w).weights[1:] / np.sqrt(np.arange(1, 16)))
        for w in ("steep", None)
    )
    assert (steep > 0).all()
    assert (default > 0).tolist() == [False] * 11 + [True] * 3


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda post: wc.Gaussian(gamma=0), "gamma must be"),
        (lambda post: wc.Gaussian(gamma=np.nan), "gamma must be"),
        (lambda post: wc.Gaussian(1, hierarchical=True), "leave gamma out"),
        (lambda post: wc.SpikeSlab(decay=-1), "decay must be"),
        (lambda post: wc.fit_sequence(Y, 0), "n must be"),
        (lambda post: wc.fit_sequence([1, np.inf], 10), "finite"),
        (lambda post: wc.fit_sequence(np.ones((3, 3)), 10), "one-dimensional"),
        (lambda post: wc.fit_sequence(Y, 10, kappa=[1, 2]), "kappa has 2"),
        (lambda post: wc.fit_sequence(Y, 10, prior="gaussian"), "prior must be"),
        (lambda post: post.ball("sup"), "unknown ball"),
        (lambda post: post.ball("l2", 95), "probability"),
        (lambda post: post.ball("l2", weights=k), "no weights"),
        (lambda post: post.ball("l2", centre="data"), "cannot be centred"),
        (lambda post: wc.compare(post, draws=5), "at least 20"),
        (lambda post: wc.compare(post, draws=10**10), "at most 1,000,000"),
        (lambda post: wc.compare(post, candidate=Y[1:]), "expected 255"),
        (lambda post: post.ball("l2", small=True), "can be made small"),
        (lambda post: post.ball("ellipsoid", gamma=1), "small=True"),
        (lambda post: post.ray_band(basis="cosine"), "wavelet basis"),
        (lambda post: wc.compare(post, 1 - 1e-9), "too close to 1"),
        (lambda post: post.ball("ellipsoid", weights=k - 1), "above zero"),
        (lambda post: post.ball("ellipsoid", weights=k * np.nan), "finite"),
        (lambda post: post.ball("multiscale", weights=k), "needs 8 weights, one per level"),
        (lambda post: post.ball("l2").contains(Y[:5]), "expected 255"),
        (lambda post: post.to_curve(basis="fourier"), "unknown basis"),
        (lambda post: post.to_curve(basis="db2", points=64), "at least 255"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(ValueError, match=message):
        call(wc.fit_sequence(Y, 1000))
