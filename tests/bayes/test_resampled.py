"""Held and interpolated rows are found, and their look-alikes are left alone."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.signal import lfilter

import wavecred as wc
from wavecred.bayes.sampling.glitches import dropouts
from wavecred.bayes.sampling.resampled import held, interpolated
from wavecred.bayes.sampling.rounding import rounding_step

N = 240
X = np.arange(N, dtype=float)
F = 12 * np.sin(X / 30)
NOISE = np.random.default_rng(0).normal(size=N)
Y = F + NOISE
MEASURED = (np.random.default_rng(1).random(N) > 0.3) | np.isin(X, [0, N - 2, N - 1])


def test_forward_filled_rows_are_found():
    assert_array_equal(held(Y[MEASURED][np.cumsum(MEASURED) - 1], 0), ~MEASURED)


@pytest.mark.parametrize("x", [X, np.cumsum(np.random.default_rng(2).uniform(0.5, 2, N))])
def test_interpolated_rows_are_found_and_count_as_missing(x):
    y = np.interp(x, x[MEASURED], 100 + Y[MEASURED])
    assert np.mean(interpolated(x, y, 0) == ~MEASURED) > 0.99
    ours, missing = wc.fit(y, x).band(), wc.fit(np.where(MEASURED, y, np.nan), x).band()
    assert_allclose(ours.upper, missing.upper, atol=0.3)


def test_a_new_grid_keeps_the_row_nearest_to_each_measurement():
    knots = np.linspace(0, N - 1, 52)
    y = np.interp(X, knots, NOISE[:52])
    kept = X[~interpolated(X, y, 0)]
    assert np.isin(kept, knots.round()).all()
    assert kept.size >= 50


LOOK_ALIKES = {
    "rounded": Y.round(),
    "finely rounded": Y.round(2),
    "smoothed and rounded": (F + lfilter([0.3], [1, -0.9], NOISE)).round(1),
    "clipped both ways": (20 * np.sin(X / 5) + NOISE).clip(-15, 15),
    "sparse counts": np.random.default_rng(3).poisson(np.exp(F / 5)) * 1.0,
    "logs of counts": np.log1p(np.random.default_rng(3).poisson(F + 14)),
    "noise alone resampled": 30 * np.exp(-X / 30) + np.interp(X / 4.5, X, NOISE),
    "tall steps": 1e9 * (X // 20 % 3) + NOISE,
}


@pytest.mark.parametrize("name", LOOK_ALIKES)
def test_values_that_repeat_for_other_reasons_stay(name):
    y = LOOK_ALIKES[name]
    assert not held(y, rounding_step(y)).any()
    assert not interpolated(X, y, rounding_step(y)).any()


def test_the_summary_counts_held_rows_and_the_band_reaches_the_last():
    fit = wc.fit(Y[::4].repeat(4))
    assert "180 points that only repeat" in str(fit)
    assert_array_equal(fit.x, X)
    assert np.median(fit.sigma) == pytest.approx(1, rel=0.3)


def test_a_stated_noise_keeps_every_row():
    assert "left out" not in str(wc.fit(Y[::4].repeat(4), noise="ma:4"))


def test_a_models_noise_free_steps_keep_their_rows():
    assert "repeat" not in str(wc.fit(Y[:8].repeat([9, 40, 17, 25, 60, 12, 31, 46]), sigma=0.1))


def test_too_few_measured_values_are_refused():
    with pytest.raises(ValueError, match="all but 5 values are held or interpolated"):
        wc.fit(NOISE[:5].repeat(20))


def test_a_converters_step_shows_through_printed_decimals():
    assert rounding_step((0.0305176 * Y.round()).round(3)) == pytest.approx(0.0305, rel=0.01)
    assert rounding_step(((Y.round() - 32) / 1.8).round(1)) == pytest.approx(1 / 1.8, rel=0.03)


def test_a_brief_dropout_is_marked_but_a_saturated_peak_is_not():
    lost = (X >= 50) & (X < 53) | (X >= N - 2)
    assert_array_equal(dropouts(np.where(lost, -999, Y), 0), lost)
    assert not dropouts((Y + 900 * np.exp(-(((X - 99) / 2) ** 2))).clip(max=500), 0).any()


@pytest.mark.parametrize("peak", [[0, 12, 23, 4, 1], [9, 19, 10, 1, 1]])
def test_empty_bins_around_a_narrow_peak_are_not_interpolated(peak):
    counts = np.pad(np.array(peak, dtype=float), (3, 4))
    assert not interpolated(np.arange(12.0), counts, 1.0).any()
