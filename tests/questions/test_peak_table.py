"""The peak table, on lines so strong that their numbers are known."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import wavecred as wc
from wavecred.commands import main
from wavecred.plots.style import new_figure

X = np.arange(600.0)
MEASURES = "position", "height", "fwhm", "area"


def line(centre, sd, height, x=X):
    return height * np.exp(-(((x - centre) / sd) ** 2) / 2)


def table_of(f, x=X, level=0.9999, **options):
    y = f + np.random.default_rng(0).standard_normal(len(f))
    return wc.fit(y, x, **options).peak_table(level=level)


THREE = line(100.3, 4, 200) + line(300.6, 8, 500) + line(480.1, 3, 100) + X / 10 + 1000


@pytest.fixture(scope="module")
def three():
    return table_of(THREE)


def test_the_numbers_are_the_lines_own(three):
    truths = (100.3, 4, 200), (300.6, 8, 500), (480.1, 3, 100)
    for row, (centre, sd, height) in zip(three, truths, strict=True):
        wanted = centre, height, 2.35482 * sd, 2.50663 * sd * height
        assert all(getattr(row, m).contains(v) for m, v in zip(MEASURES, wanted, strict=True))
        assert 0 < row.position.upper - row.position.lower < 0.5
        assert not any([row.narrow, row.overlapping, row.cut_off])


def test_sorting_filtering_and_ratios(three):
    assert_allclose(three.by_height().table()["position"], [300.6, 100.3, 480.1], atol=0.3)
    assert len(three.above(150)) == len(three[1:]) == 2
    assert not three.above(1e4)
    assert three.above(1e4).table().keys() == three.table().keys()
    assert three.ratio(0, 1).contains(0.2)
    assert three.ratio(0, -1, of="height").contains(2)
    for ask in (
        lambda: three.ratio(0, 3),
        lambda: three.ratio(0, 1, "fwhm"),
        lambda: three.above(-1),
    ):
        with pytest.raises(ValueError, match=r"not|no 3"):
            ask()


def test_dips_mirror_peaks(three):
    dips = table_of(-THREE).table()
    assert_array_equal(dips["kind"], ["dip"] * 3)
    assert_allclose(dips["area"], -three.table()["area"], rtol=0.05)


def test_gaps_between_lines_are_not_listed_but_a_contrary_line_is():
    table = table_of(line(100, 5, 100) - line(250, 8, 150) + line(400, 6, 200) + line(500, 6, 90))
    assert [row.kind for row in table] == ["peak", "dip", "peak", "peak"]
    assert {row.kind for row in table_of(50 * np.sin(X / 10) + X / 5)} == {"peak"}


def test_a_lorentzian_loses_what_its_tails_lend_the_baseline():
    (row,) = table_of(2000 / (1 + ((X - 300) / 10) ** 2))
    reach = row.fwhm.estimate / 20 * np.array([3.5, 8])
    base = np.diff(np.arctan(reach))[0] / np.diff(reach)[0]
    assert row.height.estimate == pytest.approx(2000 * (1 - base), rel=3e-3)
    assert row.fwhm.estimate == pytest.approx(20 * np.sqrt((1 - base) / (1 + base)), rel=5e-3)
    area = 2000 * 20 * (np.arctan(reach[0]) - base * reach[0])
    assert row.area.estimate == pytest.approx(area, rel=3e-3)


def test_marks():
    f = line(8, 6, 200) + line(200, 6, 300) + line(221, 6, 300) + 80 * np.isin(X, (400, 401))
    end, left, right, spike = table = table_of(f)
    assert (end.cut_off, left.overlapping, right.overlapping, spike.narrow) == (True,) * 4
    assert not any([left.narrow, spike.overlapping])
    assert left.area.contains(300 * 6 * 2.50663)
    assert "too narrow to tell from a glitch" in repr(table).splitlines()[5]


def test_dates_uneven_x_and_logs():
    days = np.datetime64("2020-01-01T00") + (24 * X).astype("m8[h]")
    row = table_of(THREE, days)[1]
    assert row.position.contains(days[300] + np.timedelta64(864, "m"))
    assert row.fwhm.contains(8 * 2.35482)
    x = np.random.default_rng(1).uniform(0, 600, 600)
    assert table_of(line(300, 15, 100, x), x).by_height()[0].area.contains(1500 * 2.50663)
    y = (line(300, 15, 100) + 20) * np.exp(0.02 * np.random.default_rng(2).standard_normal(600))
    assert wc.fit(y, log=True).peak_table(level=0.9999).by_height()[0].height.contains(100)


def test_a_line_on_the_seam_of_a_folded_curve():
    x = np.random.default_rng(3).uniform(0, 50, 400)
    (row,) = table_of(-line(0.51, 0.04, 60, (x + 0.5) % 1), x, period=1)
    assert row.position.contains(0.01)
    assert row.height.contains(-60)


def test_a_long_table_prints_and_labels_its_largest():
    x, heights = np.arange(6000.0), np.linspace(60, 400, 150)
    f = sum(line(20 + 40 * k, 2, height, x) for k, height in enumerate(heights))
    table = table_of(f, x, sigma=1.0, noise="white")
    assert len(table) == 150
    assert int(repr(table).splitlines()[2].split()[0]) > 145
    assert "110 more" in repr(table)
    assert float(repr(wc.Fit(table.view).features()).splitlines()[2].split()[-1]) > 5800
    ax = table.plot(new_figure().add_subplot(), color="green", label="mine")
    ax.figure.draw_without_rendering()
    assert float(ax.texts[0].get_text()) > 5800
    boxes = [text.get_window_extent().padded(-1) for text in ax.texts]
    assert len(boxes) > 3
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))


def test_the_command(tmp_path, capsys):
    y = THREE + np.random.default_rng(0).standard_normal(600)
    pd.DataFrame({"x": X, "y": y}).to_csv(path := tmp_path / "in.csv", index=False)
    options = ["--sort", "height", "--min-height", "150", "--ratio", "1", "0"]
    outputs = ["--out", str(out := tmp_path / "out.csv"), "--plot", str(tmp_path / "out.png")]
    assert main(["peaks", str(path), *options, *outputs]) == 0
    assert_allclose(pd.read_csv(out)["height"], [500, 200], atol=4)
    assert "area at 100" in capsys.readouterr().out
    assert main(["peaks", str(path), "--ratio", "0", "9"]) == 2
