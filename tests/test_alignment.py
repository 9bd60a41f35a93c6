"""A reference meets the right rows, whichever way the file runs."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import wavecred as wc

X = np.linspace(9, 1, 120)


def model(x):
    return 10 * np.exp(-((x - 3) ** 2))


FRAME = pd.DataFrame({"ppm": X, "model": model(X)})
FRAME["y"] = FRAME.model + np.random.default_rng(0).normal(size=120)


@pytest.fixture(scope="module", params=["arrays", "columns", "index"])
def fit(request):
    if request.param == "index":
        return wc.fit(FRAME.set_index("ppm").y)
    return wc.fit(FRAME.y, FRAME.ppm) if request.param == "columns" else wc.fit(FRAME.y.values, X)


def test_a_series_is_aligned_by_its_index(fit):
    series = pd.Series(model(X), index=X)
    for reference in (series, series.sort_index(), series.sample(frac=1, random_state=0)):
        assert_allclose(fit.departures(reference).reference, model(fit.x))
    part = fit.departures(series.iloc[:60]).reference
    assert np.isnan(part[:60]).all()
    assert_allclose(part[60:], model(fit.x[60:]))


def test_a_column_of_the_same_table_is_aligned_to_its_rows():
    for frame in (FRAME, FRAME.iloc[5:], FRAME.sample(frac=1, random_state=0)):
        fit = wc.fit(frame.y, frame.ppm)
        assert_allclose(fit.departures(frame.model).reference, model(fit.x))
        assert_allclose(fit.departures(frame.model.sort_values()).reference, model(fit.x))
    fit = wc.fit(FRAME.y, FRAME.ppm)
    with pytest.raises(ValueError, match="its index is that of the rows"):
        fit.departures(pd.Series(model(fit.x)))


def test_an_array_in_the_rows_order_is_refused(fit):
    with pytest.raises(ValueError, match="order of the rows"):
        fit.departures(model(X) + 2)


def test_an_array_on_the_sorted_x_is_taken_even_if_it_is_far_off(fit):
    for reference in (model(fit.x), -model(fit.x), 0.01 * fit.x, np.zeros(120)):
        assert_allclose(fit.departures(reference).reference, reference)


def test_without_x_a_series_of_the_same_length_goes_by_position():
    reference = pd.Series(model(X), index=X)
    assert_allclose(wc.fit(FRAME.y.values).departures(reference).reference, model(X))
