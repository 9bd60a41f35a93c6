"""Series, tables, masks, dates and durations, as Python's users hold them."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import wavecred as wc
from wavecred.axis import spell
from wavecred.inputs import as_curve, columns, positions

X = np.linspace(400, 700, 80)
F = np.linspace(0, 20, 80)
Y = F + np.random.default_rng(0).normal(size=80)
DAYS = pd.date_range("2020-01-01", periods=80, name="day")


@pytest.mark.parametrize(
    "index",
    [X, np.arange(1940, 2020), DAYS, DAYS.to_period(), DAYS - DAYS[0], DAYS.strftime("%Y-%m-%d")],
    ids=["floats", "years", "dates", "periods", "durations", "text"],
)
def test_a_rising_series_stored_newest_first_rises(index):
    fit = wc.fit(pd.Series(Y, index=index).iloc[::-1])
    assert_array_equal(fit.x, positions(index))
    assert_allclose(fit.mean, wc.fit(Y).mean, atol=1e-6)


def test_an_index_of_names_is_not_x_and_a_given_x_wins():
    for index in ([f"well {i}" for i in range(80)], pd.MultiIndex.from_arrays([X, X])):
        assert_array_equal(as_curve(pd.Series(Y, index=index), None, None).x, np.arange(80))
    assert_array_equal(as_curve(pd.Series(Y, index=DAYS), X, None).x, X)
    assert as_curve(pd.Series(Y, index=DAYS), None, None).x_name == "day"


@pytest.mark.parametrize("spelling", ["%d/%m/%Y", "%d %b %Y", "%b %d, %Y", "%m/%Y"])
def test_dates_in_a_doubtful_spelling_are_refused(spelling):
    for y, x in ((pd.Series(Y, index=DAYS.strftime(spelling)), None), (Y, DAYS.strftime(spelling))):
        with pytest.raises(ValueError, match="to_datetime"):
            wc.fit(y, x)


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        (["2020-01-01", "2020-01-02T06:00"], np.array(["2020-01-01", "2020-01-02T06"], "M8[h]")),
        (["2020-01-01T12:00+02:00", "2020-01-01T12:00Z"], np.array([10, 12], "m8[h]") + DAYS[0]),
        (pd.period_range("2020Q1", periods=2, freq="Q"), np.array(["2020-01", "2020-04"], "M8[M]")),
        (list(pd.to_timedelta([1, 2], unit="h").to_pytimedelta()), np.array([1, 2], "m8[h]")),
        (["PT1H", "25:00:00"], np.array([1, 25], "m8[h]")),
        (pd.Index(["10:00:00", "11:00:00"], dtype="M8[s]").time, np.array([10, 11], "m8[h]")),
        (pd.interval_range(0, 2), [0.5, 1.5]),
        (["1990", "1991.5"], [1990, 1991.5]),
    ],
)
def test_positions(given, expected):
    assert_array_equal(positions(given), expected)


@pytest.mark.parametrize("x", [["2020-01-01", None], ["2020-01-01", ""], [pd.NaT, DAYS[0]]])
def test_a_missing_date_is_named(x):
    with pytest.raises(ValueError, match="x is missing in row"):
        positions(x)


def test_columns_by_name():
    frame = pd.DataFrame({"nm": X, "od": Y, "sd": 1.0})
    arrays = {name: column.to_numpy() for name, column in frame.items()}
    for data in (frame, frame.set_index("nm"), arrays, frame.to_records()):
        curve = as_curve(*columns(data, "od", "nm", "sd"))
        assert (curve.x_name, curve.y_name) == ("nm", "od")
        assert_array_equal([curve.x, curve.y, curve.error], [X, Y, np.ones(80)])
        with pytest.raises(ValueError, match=r"no column 'OD'; it has .*od, sd"):
            columns(data, "OD")
    with pytest.raises(ValueError, match="data="):
        wc.fit("od")


@pytest.mark.parametrize("x", [X, DAYS.to_numpy()])
def test_a_masked_x_leaves_its_row_out(x):
    bad = np.arange(80) % 9 == 4
    curve = as_curve(Y, np.ma.array(x, mask=bad), np.where(bad, 0, 1.0))
    assert_array_equal(curve.x, x[~bad])
    assert_array_equal(curve.y, Y[~bad])


def test_an_infinite_error_is_a_missing_row_and_zero_is_refused():
    bad = np.arange(80) % 9 == 4
    missing = wc.fit(np.where(bad, np.nan, Y), X, sigma=np.ones(80)).band()
    for sigma in (np.where(bad, np.inf, 1), np.ma.array(np.where(bad, -999, 1), mask=bad)):
        assert_array_equal(
            wc.fit(np.where(bad, 1e3, Y), X, sigma=sigma).band().upper, missing.upper
        )
    with pytest.raises(ValueError, match=r"rows 5, 14.*--where"):
        wc.fit(Y, X, sigma=np.where(bad, 0, 1))


def test_nanoseconds_survive():
    x = pd.to_timedelta(10 * np.arange(80), unit="ns")
    fit = wc.fit(Y, x)
    assert_array_equal(fit.at(80).x, x)
    assert "from 30 ns to 400 ns" in str(fit.area(x[3], x[40]))


def test_positions_keep_the_digits_that_matter():
    x = np.array([2459000.12345, 1700000000.25, 0.1 + 0.2, 1e-9, 2.5e30, np.nan])
    assert spell(x) == ["2459000.12345", "1700000000.25", "0.3", "1e-09", "2.5e+30", "nan"]
    assert spell(np.array([90, 360], "m8[m]")) == ["1.5 h", "6 h"]


@pytest.mark.parametrize("code", [9.9e37, -1e20, 2.0**63, np.finfo(float).max])
@pytest.mark.parametrize("lost", [slice(5, 6), slice(20, 70)])
def test_an_overflow_code_is_a_missing_value(code, lost):
    coded, empty = Y.copy(), Y.copy()
    coded[lost], empty[lost] = code, np.nan
    assert_array_equal(as_curve(coded, X, None).y, empty)


@pytest.mark.parametrize(
    "y",
    [1e30 * Y, np.append(1e25 * Y, [0, -999]), 1e22 * (F > 9), 10 ** (2 * F), np.append(Y, 1e15)],
    ids=["large units", "with small codes", "a step from zero", "growth", "a needle"],
)
def test_large_measurements_are_no_codes(y):
    assert_array_equal(as_curve(y, None, None).y, y)


def test_bins_from_cut_stand_at_their_middles():
    rng, edges = np.random.default_rng(0), np.array([0, 1, 2, 4, 6, 10, 14, 20, 30])
    ages = pd.Series(rng.uniform(0, 30, 500))
    means = (ages + rng.normal(size=500)).groupby(pd.cut(ages, edges)).mean()
    np.testing.assert_array_equal(wc.fit(means).x, (edges[1:] + edges[:-1]) / 2)


@pytest.mark.parametrize("name", ["x", "sigma"])
def test_series_with_their_labels_in_different_orders_are_refused(name):
    y, other = pd.Series(np.random.default_rng(0).normal(size=20)), pd.Series(np.arange(1.0, 21))
    with pytest.raises(ValueError, match=f"{name} has the labels of y in another order"):
        wc.fit(y.sort_values(), **{name: other})
    assert wc.fit(y[::-1], **{name: other[::-1]}).x.size == 20
