"""Computed laws of norms against closed forms and simulation."""

import numpy as np
import pytest
from scipy import stats

from wavecred.bands.critical.norm_laws import EuclideanLaw, MaximumLaw


@pytest.mark.parametrize("level", [0.01, 0.5, 0.95, 0.9999])
@pytest.mark.parametrize("size", [1, 2, 30, 100_000])
def test_equal_variances_give_the_chi_square_family(size, level):
    sd, zero = np.full(size, 3.0), np.zeros(size)
    expected = {
        EuclideanLaw(sd, zero): stats.chi2.ppf(level, size),
        EuclideanLaw(sd, zero + 6): stats.ncx2.ppf(level, size, 4 * size),
        EuclideanLaw(sd, zero, dof=size + 8): size * stats.f.ppf(level, size, size + 8),
    }
    for law, square in expected.items():
        assert law.quantile(level) == pytest.approx(3 * np.sqrt(square), rel=2e-4)


def test_one_normal_beside_a_constant():
    # The law starts with a singularity far from zero, which is the inversion's hardest case.
    law = EuclideanLaw(np.array([1, 1e-9]), np.array([0.0, 5.0]))
    assert law.quantile(0.95) == pytest.approx(np.hypot(5, stats.norm.ppf(0.975)), rel=3e-4)


def test_the_maximum_gives_sidak_and_student():
    sidak = stats.norm.ppf((1 + 0.95 ** (1 / 500)) / 2)
    assert MaximumLaw(np.ones(500), np.zeros(500)).quantile(0.95) == pytest.approx(sidak)
    student = MaximumLaw(np.ones(1), np.zeros(1), dof=5).quantile(0.95)
    assert student == pytest.approx(stats.t.ppf(0.975, 5))


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize(("family", "order"), [(EuclideanLaw, 2), (MaximumLaw, np.inf)])
def test_random_laws_hold_their_share_of_draws(family, order, seed):
    rng = np.random.default_rng(seed)
    size, level = rng.integers(1, 60), rng.uniform(0.5, 0.99)
    sd = 10.0 ** rng.integers(-30, 30) * rng.lognormal(0, 2, size)
    shift = (seed % 2) * np.median(sd) * rng.normal(0, 4, size)
    dof = 12 if seed % 4 > 1 else np.inf
    scale = np.sqrt(12 / rng.chisquare(12, (40_000, 1))) if dof == 12 else 1
    norms = np.linalg.norm(shift + scale * sd * rng.standard_normal((40_000, size)), order, axis=1)
    radius = family(sd, shift, dof).quantile(level)
    assert np.mean(norms <= radius) == pytest.approx(level, abs=0.008)
