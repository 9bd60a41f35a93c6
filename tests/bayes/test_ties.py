"""Rows with tied x, and blanks."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import wavecred as wc
from wavecred.bayes.noise import doses
from wavecred.bayes.noise.blank import noise_of_blank
from wavecred.bayes.noise.doses import dose_variances
from wavecred.bayes.noise.pooling import local_variance
from wavecred.wavelets.octaves import octaves

X = np.linspace(0, 1, 80)


def stacked(rows):
    return wc.fit(rows.ravel(), np.tile(np.linspace(0, 1, rows.shape[1]), len(rows)))


def test_independent_ties_give_the_noise_of_a_row():
    fit = stacked(5 * np.sin(5 * X) + np.random.default_rng(0).normal(size=(25, X.size)))
    assert_allclose(np.median(fit.sigma), 1, rtol=0.2)


def test_subjects_set_the_width_in_any_order():
    rng = np.random.default_rng(0)
    offsets = np.linspace(-5, 5, 8)
    rows = 30 * np.sin(5 * X) + offsets[:, None] + rng.normal(0, 0.2, (8, X.size))
    band, order = stacked(rows).band(), rng.permutation(rows.size)
    reach = stats.ttest_1samp(offsets, 0).confidence_interval()[1]
    assert 1 < np.median(band.upper - band.estimate) / reach < 2.5  # 12 standard errors wide
    shuffled = wc.fit(rows.ravel()[order], np.tile(X, 8)[order]).band()
    assert_allclose(shuffled.upper, band.upper)


def test_noise_that_is_loud_on_one_narrow_peak():
    f = 50 + 20_000 * np.exp(-(((X - 0.5) / 0.015) ** 2))
    rows = f + (1 + 0.05 * (f - 50)) * np.random.default_rng(0).normal(size=(12, X.size))
    band = stacked(rows).band()
    assert 2 < (band.upper - band.estimate)[40] / stats.sem(rows[:, 40]) < 25


def test_six_doses_get_the_interval_of_their_ties():
    rows = np.array([0, 1, 10, 60, 95, 100]) + np.array([[-1.0], [0], [1]])
    band = stacked(rows).band()
    sidak = stats.t.isf((1 - 0.95 ** (1 / 6)) / 2, 12) / np.sqrt(3)
    ratios = (band.upper - rows.mean(axis=0)) / sidak
    assert 1 < ratios.min() <= ratios.max() < 1.3  # three rows cannot prove the variances equal


def test_many_rows_give_each_dose_its_own_variance():
    squares = np.array([1, 30, 2, 0.2, 9, 4])
    assert_allclose(dose_variances(squares, np.full(6, 400), np.arange(6.0)), squares, rtol=0.1)


def test_dose_variances_against_the_exact_law_of_one_shape(monkeypatch):
    """With equal variances and a flat prior on their log, the posterior is the pooled Student's."""
    monkeypatch.setattr(doses, "_OWN_DOFS", np.full(3, 1e5))
    monkeypatch.setattr(doses, "_TRENDS", np.full(3, 1e-30))
    squares, dofs = np.array([1, 3, 2, 0.2, 5, 4, 0]), np.array([2, 2, 3, 2, 4, 2, 0])
    pooled = np.average(squares, weights=dofs)
    assert_allclose(dose_variances(squares, dofs, np.arange(7.0)), pooled, rtol=0.06)


def test_octaves_add_up_to_the_curve():
    curves = np.random.default_rng(0).normal(size=(2, 37))
    assert_allclose(sum(octaves(curves)), curves, atol=1e-12)


def test_local_variance_follows_six_decades():
    truth = np.repeat([1e12, 1.0], 500)
    found = local_variance(truth * np.random.default_rng(0).chisquare(8, 1000) / 8, 8.0)[0]
    assert_allclose(found[[200, 800]], truth[[200, 800]], rtol=0.5)


def test_a_blank_shows_its_hum():
    record = np.random.default_rng(0).normal(size=4000) + 2 * np.sin(np.arange(4000) * np.pi / 10)
    noise = noise_of_blank(record, 1000)
    assert_allclose(noise.sd, np.sqrt(3), rtol=0.1)
    assert_allclose(noise.correlation[[10, 20, 100]], [-2 / 3, 2 / 3, 2 / 3], atol=0.15)


@pytest.mark.parametrize(("factor", "words"), [(3, "scaled up"), (0.3, "may be too wide")])
def test_a_curve_that_contradicts_its_blank(factor, words):
    noise = np.random.default_rng(0).normal(size=1500)
    fit = wc.fit(factor * noise[:300], blank=noise[300:])
    assert words in " ".join(str(fit).split())
    assert_allclose(np.median(fit.sigma), max(factor, 1), rtol=0.25)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"blank": np.arange(20.0)}, "too short"),
        ({"blank": np.ones(400)}, "constant"),
        ({"blank": wc.Curve(np.arange(400) / 5, np.sin(np.arange(400)))}, "one rate"),
        ({"blank": np.sin(np.arange(400)), "sigma": 1.0}, "give no sigma"),
        ({"blank": np.ones((2, 400))}, "the blank: "),
    ],
)
def test_bad_blanks_are_refused(options, message):
    with pytest.raises(ValueError, match=message):
        wc.fit(np.random.default_rng(0).normal(size=X.size), X, **options)
