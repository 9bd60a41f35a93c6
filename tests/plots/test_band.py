"""Colours, overlays, axes and panels of the band's plot."""

from dataclasses import replace

import matplotlib
import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.colors import to_hex
from numpy.testing import assert_allclose

import wavecred as wc
from wavecred.plots import style
from wavecred.plots.overlay import layers
from wavecred.plots.thinning import envelope

X = np.linspace(1, 10, 100)
NOISE = np.random.default_rng(0).normal(size=100)


@pytest.fixture(autouse=True)
def _no_display():
    matplotlib.use("agg")
    yield
    plt.close("all")


def band(f, x=X, **names):
    limits = {"estimate": f, "lower": f - 1, "upper": f + 1, "level": 0.95, "kind": "band"}
    order = np.argsort(x)
    return wc.Band(x=x[order], curve=wc.Curve(x, f + NOISE, **names), **limits, **names)


def legend(ax):
    return [text.get_text().strip() for text in ax.get_legend().get_texts()]


def colours(ax):
    return [to_hex(layer.line.get_color()) for layer in layers(ax)]


def test_two_curves_overlay_in_two_colours_under_one_legend():
    ax = band(np.sin(X), y_name="a").plot()
    assert legend(ax) == ["data", "estimate", "95% band"]
    band(np.cos(X), y_name="b").plot(ax)
    assert legend(ax) == ["a", "b", "95% band"]
    ax.set_ylim(-3, 3)
    band(X, y_name="b").plot(ax, color="red", label="_$c$")
    assert ax.get_ylim()[1] > 11
    assert legend(ax) == ["a", "b 2", "_$c$", "95% band"]
    assert len(set(colours(ax))) == 3
    assert colours(ax)[-1] == "#ff0000"
    ax.clear()
    assert colours(band(X).plot(ax)) == [to_hex(style.BLUE)]


@pytest.mark.parametrize(
    ("name", "x", "leftwards"),
    [
        ("ppm", X[::-1], True),
        ("Chemical shift (ppm)", X, True),
        ("Wavenumber", X, True),
        ("1/CM", X, True),
        ("Raman shift (cm-1)", X, False),
        ("ppm", X, False),
        ("time", X[::-1], False),
    ],
)
def test_spectra_read_leftwards(name, x, leftwards):
    spectrum = band(np.sin(X), x, x_name=name)
    assert spectrum.plot().xaxis_inverted() == leftwards
    assert spectrum.plot(reverse_x=not leftwards).xaxis_inverted() != leftwards


def test_a_thin_band_gets_a_panel_of_residuals():
    thin = band(100 * X)
    ax = thin.plot()
    (panel,) = set(ax.figure.axes) - {ax}
    assert plt.gca() is ax
    assert_allclose(layers(panel)[0].dots.get_ydata(), NOISE, atol=1e-9)
    band(90 * X).plot(ax)
    assert colours(panel) == colours(ax)
    for alone in (band(X).plot(), thin.plot(residuals=False), thin.plot(plt.subplots()[1])):
        assert alone.figure.axes == [alone]
    assert len(band(X).plot(plt.subplots()[1], residuals=True).figure.axes) == 2


def test_log_axes_keep_every_decade_of_a_long_curve():
    ax = band(X + 5).plot(logx=True, logy=True)
    assert (ax.get_xscale(), ax.get_yscale()) == ("log", "log")
    x = np.geomspace(1e-6, 1, 50_000)
    _, lower, upper = envelope(x, x, 1.1 * x, log=True)
    assert (upper / lower).max() < 1.11


def test_durations_share_one_unit():
    hours = np.arange(100).astype("m8[h]")
    ax = band(X, hours.astype("m8[ns]"), x_name="time").plot()
    band(X, hours[:50].repeat(2).astype("m8[s]"), x_name="time").plot(ax)
    assert ax.get_xlabel() == "time (d)"
    assert_allclose([layer.line.get_xdata()[-1] for layer in layers(ax)], [99 / 24, 49 / 24])


def test_long_labels_stay_on_the_page():
    name = "corrected absorbance of the second sample " * 6
    figure = band(X, x_name=name, y_name=name).plot(label=name).figure
    figure.canvas.draw()
    used = figure.get_tightbbox()
    assert (used.min >= 0).all()
    assert (used.max <= figure.get_size_inches()).all()


def test_replicates_are_drawn_in_place_of_the_dots():
    mean, rows = band(X), X + np.arange(3.0)[:, None]
    rows[0, 5] = np.nan
    ax = replace(mean, curve=replace(mean.curve, replicates=rows)).plot()
    assert legend(ax)[0] == "3 replicates"
    drawn = layers(ax)[0].dots.get_ydata()
    assert_allclose(drawn[~np.isnan(drawn)], rows[~np.isnan(rows)])


@pytest.mark.parametrize("look", [{"colour": "red"}, {"color": "reddish"}])
def test_a_bad_keyword_opens_no_figure(look):
    with pytest.raises(ValueError, match="color"):
        band(X).plot(**look)
    assert not plt.get_fignums()
