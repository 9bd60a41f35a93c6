"""Critical values, against closed forms and simulation."""

from types import SimpleNamespace

import numpy as np
import pytest
from scipy import integrate, signal, stats

from wavecred.bands.critical.values import simultaneous_critical_value


def crossing_threshold(variance, step_variance, dof, level):
    """Return the critical value in units of the sd at the estimated noise scale."""
    posterior = SimpleNamespace(
        variance=variance, step_variance=step_variance, dof=dof, largest_error=lambda level: None
    )
    return simultaneous_critical_value(posterior, level) / np.sqrt(1 - 2 / dof)


@pytest.mark.parametrize("level", [0.5, 0.8, 0.95, 0.999])
@pytest.mark.parametrize("points", [16, 1000, 100_000])
def test_independent_points_give_sidak(points, level):
    variance = np.random.default_rng(0).uniform(1, 5, points)
    q = crossing_threshold(variance, variance[1:] + variance[:-1], np.inf, level)
    assert q == pytest.approx(stats.norm.isf((1 - level ** (1 / points)) / 2), abs=0.003)


def test_one_common_factor_gives_the_pointwise_value():
    assert crossing_threshold(np.ones(500), np.zeros(499), np.inf, 0.95) == pytest.approx(
        1.96, 1e-3
    )


@pytest.mark.parametrize("dof", [7, 30, 400])
def test_an_uncertain_scale_gives_the_studentised_maximum(dof):
    q = crossing_threshold(np.ones(200), np.full(199, 2.0), dof, 0.95)
    mass = integrate.quad(
        lambda u: (1 - 2 * stats.norm.sf(q * np.sqrt(stats.chi2.ppf(u, dof) / dof))) ** 200, 0, 1
    )[0]
    assert mass == pytest.approx(0.95, abs=0.004)


def test_a_smooth_process_is_held_as_often_as_stated():
    kernel = signal.windows.gaussian(61, 6)
    kernel /= np.linalg.norm(kernel)
    noise = np.random.default_rng(1).normal(size=(6000, 560))
    draws = signal.fftconvolve(noise, kernel[None], "valid")
    step = np.full(499, np.sum(np.diff(kernel) ** 2))
    q = crossing_threshold(np.ones(500), step, np.inf, 0.9)
    assert np.mean(np.abs(draws).max(axis=1) < q) == pytest.approx(0.9, abs=0.012)
