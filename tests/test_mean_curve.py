"""`fit_replicates`: its inputs, what it sets aside, and what it refuses."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

import wavecred as wc

X = np.linspace(0, 10, 120)
F = 5 * np.sin(X)


def scans(count=6, offset=1.0):
    rng = np.random.default_rng(0)
    return F + offset * np.linspace(-1, 1, count)[:, None] + 0.3 * rng.normal(size=(count, X.size))


@pytest.mark.parametrize(
    "call",
    [
        lambda y: wc.fit_replicates(y[::-1, ::-1], X[::-1]),
        lambda y: wc.fit_replicates(pd.DataFrame(y.T, index=X, columns=list("abcdef"))),
        lambda y: wc.fit_replicates(pd.DataFrame(y, columns=X)),
        lambda y: wc.fit_replicates(pd.DataFrame(dict(zip("tabcdef", [X, *y], strict=True))), "t"),
        lambda y: wc.fit_replicates({i: wc.Curve(X, row) for i, row in enumerate(y)}),
        lambda y: wc.fit_replicates([pd.Series(row, X) for row in y]),
    ],
)
def test_every_layout_gives_the_same_band(call):
    band = call(scans()).band()
    assert_array_equal(band.x, X)
    assert_allclose(band.upper, wc.fit_replicates(scans(), X).band().upper, atol=1e-3)


@pytest.mark.parametrize("unit", [1e-30, -3.0, 1e30])
def test_units_do_not_matter(unit):
    plain, scaled = (wc.fit_replicates(k * (scans() + 100), X) for k in (1, unit))
    assert_allclose(scaled.std, abs(unit) * plain.std, rtol=1e-2)


def test_offsets_alone_give_students_interval():
    offsets = np.array([-1.0, 0.3, 0.5, 2.0])
    band = wc.fit_replicates(F + offsets[:, None], X).band()
    assert_allclose(band.upper - F, stats.ttest_1samp(offsets, 0).confidence_interval()[1], 0.03)


def test_an_area_is_students_interval_of_the_curves_areas():
    area = wc.fit_replicates(scans(), X).area()
    expected = stats.ttest_1samp(np.trapezoid(scans(), X), 0).confidence_interval()
    assert_allclose([area.lower, area.upper], expected, rtol=2e-3)


@pytest.mark.parametrize("count", [2, 3, 8])
def test_a_ray_in_one_scan_is_set_aside_and_a_line_in_all_is_kept(count):
    y = scans(count)
    y[1, 30:32] += 100
    y[:, 80] += 100
    fit = wc.fit_replicates(y, X)
    assert abs(fit.mean[30] - F[30]) < 1.5
    assert abs(fit.mean[80] - F[80] - 100) < 1.5
    assert "in curve 2" in str(fit)
    assert wc.fit_replicates(y, X, outliers="keep").band().upper[30] > F[30] + 100 / count


def test_a_scan_unlike_the_rest_is_named():
    curves = dict(zip("abcdefgh", scans(8, 0.3), strict=True))
    assert "unlike" not in str(wc.fit_replicates(curves, X))
    curves["e"] = curves["e"] + 5 * (X > 7)
    assert "curve e: unlike" in str(wc.fit_replicates(curves, X))


def test_missing_values():
    y = scans(offset=5)
    y[0, 10], y[:3, 90:], y[1:, 115:] = np.nan, np.nan, np.nan
    fit = wc.fit_replicates(y, X)
    assert_array_equal(fit.x, X[:115])
    assert abs(fit.mean[10] - F[10]) < 0.6  # without the lowest curve it would be 1 too high
    assert fit.std[100] > fit.std[40]


def test_curves_on_their_own_dates():
    start, rng = np.datetime64("2020-01-01T00"), np.random.default_rng(0)
    hours = [np.sort(rng.choice(1000, 80, replace=False)) for _ in range(5)]
    rows = [5 * np.sin(h / 100) + rng.normal(0, 0.1, h.size) for h in hours]
    fit = wc.fit_replicates(
        [wc.Curve(start + h.astype("m8[h]"), y) for h, y in zip(hours, rows, strict=True)]
    )
    assert_allclose(fit.mean, 5 * np.sin((fit.x - start).astype(int) / 100), atol=0.5)


@pytest.mark.parametrize("shape", [(2, 6), (3, 7), (600, 6), (300, 40)])
def test_few_and_many(shape):
    y = np.random.default_rng(0).normal(size=shape)
    band = wc.fit_replicates(y).band()
    assert 1 < np.mean(band.upper - band.lower) * np.sqrt(shape[0]) < 200


def test_a_point_where_all_curves_agree():
    y = scans()
    fit = wc.fit_replicates(y - y[:, :1], X)
    assert fit.band().lower[0] <= 0 <= fit.band().upper[0]


@pytest.mark.parametrize(
    ("curves", "x", "message"),
    [
        (F, None, "for one curve, use fit"),
        (F[None], None, "2 or more curves"),
        (wc.Curve(X, F), None, "2 or more curves"),
        ([F, F * np.nan], None, "only 1 of the 2"),
        ([F, F], None, "identical"),
        ([wc.Curve(X, F), wc.Curve(X + 20, F)], None, "share no range"),
        (np.eye(5), None, "6 or more x"),
        (np.ones((X.size, 3)), X, "one curve per row"),
        ({"a": F, "b": F + np.inf}, None, "curve b: y is infinite"),
        (pd.DataFrame({"t": X, "a": F, "b": -F}), None, "give x='t'"),
    ],
)
def test_bad_input_is_refused(curves, x, message):
    with pytest.raises(ValueError, match=message):
        wc.fit_replicates(curves, x)
