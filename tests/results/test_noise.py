"""A fit's noise and table, and where its band ends."""

import numpy as np
import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_allclose, assert_array_equal

import wavecred as wc

Y = np.random.default_rng(0).normal(size=100)


def test_stated_noise_is_printed_tabled_and_drawn():
    noise = wc.fit(2 * Y, sigma=2, noise="ar1:0.5").noise
    assert "lag-1 correlation 0.50; sd 2, as given" in " ".join(str(noise).split())
    assert_allclose(noise.correlation[:3], [1, 0.5, 0.25])
    assert_allclose(noise.table()["sd"], np.full(100, 2))
    size, correlation = noise.plot(Figure().add_subplot()).figure.axes
    assert_allclose(size.lines[-1].get_ydata(), 2)
    assert_allclose(correlation.lines[-1].get_ydata()[:2], [1, 0.5])


def test_a_fit_has_a_table_and_shows_its_summary_as_text():
    fit = wc.fit(wc.Curve(np.arange(100.0), Y, y_name="<b>"))
    assert list(fit.table()) == ["x", "estimate", "lower", "upper", "std"]
    assert_array_equal(fit.table(0.5)["upper"], fit.band(0.5).upper)
    assert "Fit of &lt;b&gt;" in fit._repr_html_()


def test_there_is_no_band_beyond_the_values():
    y = Y.copy()
    y[[0, 1, 50, 99]] = np.nan
    fit = wc.fit(y)
    assert_array_equal(fit.band().x, np.arange(2, 99))
    assert_array_equal(fit.at(2).x, [2, 98])
    with pytest.raises(ValueError, match="within the data's range"):
        fit.at([1, 5])
