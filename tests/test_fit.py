"""What `fit` accepts, what it refuses, and what must not change its result."""

import pickle

import numpy as np
import pandas as pd
import pytest

import wavecred as wc
from wavecred.bayes.population.random_curves import KINDS, random_curve
from wavecred.bayes.population.shapes import shape

RNG = np.random.default_rng(0)
Y = shape("peaks", 200, 5) + RNG.normal(size=200)


def limits(fit):
    band = fit.band()
    return np.array([band.lower, band.estimate, band.upper])


def awkward_data(seed):
    """Return x and y with a random length, kind of curve, spacing and noise."""
    rng = np.random.default_rng(seed)
    n = int(rng.choice([6, 17, 50, 333, 1200]))
    noise = np.convolve(rng.normal(size=n + 4), [[0, 0, 1, 0, 0], [0.4] * 5][seed % 2], "valid")
    noise *= np.geomspace(1, [1, 1, 20][seed % 3], n)
    x = np.sort(rng.uniform(size=n)) if seed % 4 == 3 else np.arange(float(n))
    return x, random_curve(list(KINDS)[seed % len(KINDS)], n, rng) + noise


@pytest.mark.parametrize("seed", range(24))
def test_units_offsets_and_order_change_nothing(seed):
    x, y = awkward_data(seed)
    expected = limits(wc.fit(y, x=x))
    close = {"atol": 1e-4 * y.std(), "rtol": 0}
    np.testing.assert_array_equal(limits(wc.fit(y, x=x)), expected)
    scaled = limits(wc.fit(3e-9 * y + 1e-6, x=1e5 * x - 7))
    np.testing.assert_allclose((scaled - 1e-6) / 3e-9, expected, **close)
    np.testing.assert_allclose(-limits(wc.fit(-y, x=x))[::-1], expected, **close)
    np.testing.assert_allclose(limits(wc.fit(y, x=-x))[:, ::-1], expected, **close)
    order = np.random.default_rng(seed).permutation(y.size)
    np.testing.assert_array_equal(limits(wc.fit(y[order], x=x[order])), expected)


@pytest.mark.parametrize("gap", [3, 11, 12, 23])
def test_the_units_of_x_do_not_decide_what_counts_as_a_gap(gap):
    x, y = np.arange(200.0), Y.copy()
    y[90 : 90 + gap] = y[-2:] = np.nan
    for unit in (0.01, 0.3, 7.1):
        np.testing.assert_allclose(limits(wc.fit(y, x=unit * x + 5)), limits(wc.fit(y)), atol=1e-4)


def test_reversed_values_without_x_give_the_reversed_band():
    np.testing.assert_allclose(limits(wc.fit(Y[::-1]))[:, ::-1], limits(wc.fit(Y)), atol=1e-9)


def test_lists_integers_series_and_masks():
    whole = np.round(10 * Y).astype(int)
    expected = limits(wc.fit(whole.astype(float)))
    for given in (whole, whole.tolist(), pd.Series(whole), pd.Series(whole, dtype="Int64")):
        np.testing.assert_array_equal(limits(wc.fit(given)), expected)
    holed = np.where(np.arange(200) == 50, np.nan, whole)
    for given in (np.ma.array(whole, mask=np.isnan(holed)), pd.Series(holed).astype("Int64")):
        np.testing.assert_array_equal(limits(wc.fit(given)), limits(wc.fit(holed)))


def test_the_input_is_neither_changed_nor_shared():
    y = Y.copy()
    fit = wc.fit(y)
    np.testing.assert_array_equal(y, Y)
    y[:] = 0
    np.testing.assert_array_equal(fit.curve.y, Y)


def test_a_fit_survives_pickling():
    np.testing.assert_array_equal(limits(pickle.loads(pickle.dumps(wc.fit(Y)))), limits(wc.fit(Y)))


def test_bands_nest_and_draws_follow_the_seed():
    fit = wc.fit(Y)
    widths = [b.upper - b.lower for b in (fit.pointwise(0.95), fit.band(0.8), fit.band(0.99))]
    assert (np.diff(widths, axis=0) > 0).all()
    np.testing.assert_array_equal(fit.sample(3, rng=1), fit.sample(3, np.random.default_rng(1)))
    assert not np.array_equal(fit.sample(3, rng=1), fit.sample(3, rng=2))


def test_contains():
    band = wc.fit(Y).band()
    outside = band.estimate.copy()
    outside[-1] = band.upper[-1] + 1e-9
    assert band.contains(band.estimate) is True
    assert band.contains([band.lower, outside]).tolist() == [True, False]
    with pytest.raises(ValueError, match="3 values"):
        band.contains([1, 2, 3])


def test_the_summary_names_what_was_estimated_and_given():
    assert "white; sd 2, as given" in str(wc.fit(Y, sigma=2, noise="white"))
    text = str(wc.fit(pd.Series(Y, name="flux"), wavelet="db4"))
    assert all(part in text for part in ("flux", "estimated", "adaptive", "assumes"))


@pytest.mark.parametrize(
    ("y", "options", "message"),
    [
        (Y[:5], {}, "6 or more"),
        ([], {}, "6 or more"),
        (np.full(50, np.nan), {}, "6 or more"),
        (Y, {"x": np.arange(200) % 5}, "6 or more"),
        (np.append(Y, np.inf), {}, "infinite in row 201"),
        (Y, {"x": np.arange(199)}, "199 values"),
        (Y, {"x": np.append(np.arange(199), np.nan)}, "x is missing in row 200"),
        (Y[:, None], {}, "one-dimensional"),
        (Y + 1j, {}, "real"),
        (["a"] * 20, {}, "must be numbers"),
        ("nile.csv", {}, "wavecred.read"),
        (Y * 1e200, {}, "rescale"),
        (np.broadcast_to(1.0, 6_000_000), {}, "limit"),
        (np.ones(100), {}, "no noise"),
        (np.arange(100), {}, "no noise"),
        (0.1 * np.arange(100.0) ** 2, {}, "no noise"),
        (np.sin(np.linspace(0, 6, 500)), {}, "no noise"),
        (Y, {"wavelet": "bior2.2"}, "orthogonal"),
        (Y, {"wavelet": "dmey"}, "orthogonal"),
        (Y, {"sigma": 0}, "positive"),
        (Y, {"sigma": np.nan}, "positive"),
        (Y, {"sigma": np.where(np.isin(np.arange(200), [2, 6]), 0, 1)}, "rows 3, 7"),
        (Y, {"sigma": 1, "noise": "counts"}, "no sigma"),
        (Y, {"noise": "ar1:1.5"}, "unknown noise"),
        (Y, {"noise": "pink"}, "unknown noise"),
        (Y, {"outliers": True}, "span, drop, keep"),
        (Y, {"prior": "gaussian"}, "prior must be"),
    ],
)
def test_bad_input_gets_a_clear_error(y, options, message):
    with pytest.raises(ValueError, match=message):
        wc.fit(y, **options)


@pytest.mark.parametrize("level", [95, 0, 1, -0.5, np.nan, "0.95"])
def test_a_level_is_a_probability(level):
    with pytest.raises(ValueError, match="probability"):
        wc.fit(Y).band(level)


def test_noiseless_data_fit_when_sigma_is_given():
    assert wc.fit(np.ones(100), sigma=0.1).band().contains(1)


def test_std_is_that_of_the_draws_at_an_outlier():
    y = np.random.default_rng(0).normal(size=100)
    y[40] += 30
    fit = wc.fit(y)
    assert 40 in fit.outliers
    np.testing.assert_allclose(fit.sample(4000, rng=0).std(axis=0), fit.std, rtol=0.08)
