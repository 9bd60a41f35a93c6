"""The sets side by side, in Python and in the two commands, and how they show themselves."""

import pickle

import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex
from matplotlib.figure import Figure

import wavecred as wc
from wavecred.bayes.population.shapes import shape
from wavecred.commands import main
from wavecred.studies.coverage import REGIONS

KINDS = ("l2", "ellipsoid", "multiscale")
X, F = np.arange(100.0), shape("heavisine", 100)
Y = F + np.random.default_rng(1).standard_normal(100)
QUICK = {"prior": wc.Gaussian(1), "outliers": "keep"}
FIT = wc.fit(Y, X, **QUICK)
POST = wc.fit_sequence(1 / np.arange(1, 32) ** 2, 500, prior=wc.Gaussian(1))


def axes():
    return Figure().add_subplot()


def test_the_comparison_counts_what_the_sets_contain():
    result = wc.compare(POST, 0.8, draws=1000, rng=3, points=64)
    draws = POST.sample(1000, rng=3)
    curves = POST.to_curve(draws, points=64)
    kept = [POST.ball(kind, 0.8).contains(draws) for kind in KINDS] + [result.band.contains(curves)]
    np.testing.assert_allclose(result.overlap, [[np.mean(a & b) for a in kept] for b in kept])
    np.testing.assert_allclose(result.cloud_upper, [curves[rows].max(axis=0) for rows in kept])
    np.testing.assert_allclose(result.cloud_lower, [curves[rows].min(axis=0) for rows in kept])
    assert result.mass_in_all == np.mean(np.all(kept, axis=0))
    assert f"{result.overlap[0, 3]:.3f}" in repr(result).splitlines()[2]
    assert len(result.plot(axes()).collections) == 4
    with pytest.raises(ValueError, match="unknown ball"):
        wc.compare(POST, weights={"band": [1]})


def test_sets_are_compared_at_the_observed_points_whatever_the_grid():
    fit = wc.fit(100 * F + Y - F, sigma=1, **QUICK)
    result, coarse = (wc.compare(f, candidate=np.sin, draws=200) for f in (fit, fit.at(20)))
    np.testing.assert_allclose(coarse.overlap, result.overlap)
    np.testing.assert_allclose(coarse.candidate_ratio, result.candidate_ratio)
    assert result.plot(axes(), only="l2").get_ylabel() == "y − posterior mean"


@pytest.mark.parametrize("small", [False, True])
def test_a_candidate_crosses_each_boundary_where_its_ratio_says(small):
    result = wc.compare(FIT, candidate=F, small=small, draws=50)
    sets = [*result.balls.values(), result.band]
    assert result.table()["holds_candidate"].tolist() == [s.contains(F) for s in sets]
    for region, ratio in zip(sets, result.candidate_ratio, strict=True):
        inside, outside = (FIT.mean + (F - FIT.mean) * step / ratio for step in (0.999, 1.001))
        assert region.contains(inside)
        assert not region.contains(outside)


def test_a_narrow_spike_leaves_the_band_and_a_shift_leaves_the_ellipsoid_first():
    fit = wc.fit(Y, sigma=1, **QUICK)
    spike = wc.compare(fit, candidate=fit.mean + 2.5 * (X == 40), draws=50)
    assert spike.holds_candidate.tolist()[:2] == [True, True]
    assert not spike.holds_candidate[3]
    assert wc.compare(fit, candidate=fit.mean + 1, draws=50).candidate_ratio.argmax() in (1, 2)


def test_a_candidate_may_be_a_number_a_function_a_series_or_a_curve():
    given = [2 + 0 * X, 2, lambda x: 2 + 0 * x, wc.Curve(np.array([-1.0, 200]), np.full(2, 2.0))]
    ratios = [wc.compare(FIT, candidate=f, draws=50).candidate_ratio for f in given]
    np.testing.assert_allclose(ratios[1:], [ratios[0]] * 3)
    backwards = wc.compare(wc.fit(Y, X + 5, **QUICK), candidate=pd.Series(F, X + 5).iloc[::-1])
    np.testing.assert_allclose(backwards.candidate, F)
    with pytest.raises(ValueError, match="no finite value at 49 of"):
        wc.compare(FIT, candidate=wc.Curve(X[:51], F[:51]))


def test_a_fit_of_logs_has_the_sets_of_the_logs():
    fit = wc.fit(np.exp(Y), X, log=True, **QUICK)
    mine, plain = wc.compare(fit, candidate=np.exp(F)), wc.compare(FIT, candidate=F)
    np.testing.assert_allclose(mine.candidate_ratio, plain.candidate_ratio, rtol=1e-5)
    np.testing.assert_allclose(np.log(fit.ray_band().upper), FIT.ray_band().upper, atol=1e-4)
    assert "in logs" in str(mine)


def test_rays_band_is_drawn_over_its_data_on_durations():
    ax = wc.fit(Y, X.astype("m8[s]"), **QUICK).ray_band().plot(axes())
    assert len({line.get_xdata().max() for line in ax.lines}) == 1


def test_balls_print_their_kind_and_plot_their_cloud():
    for kind in KINDS[:2]:
        ball = FIT.ball(kind)
        ax = ball.plot(axes())
        assert f"{kind} ball" in repr(ball)
        np.testing.assert_allclose(ax.lines[0].get_ydata(), FIT.mean)
        assert "draws kept" in ax.get_legend_handles_labels()[1]
    assert "small multiscale" in FIT.ball(small=True).plot(axes(), cloud=True).get_title()


@pytest.mark.parametrize(
    "make",
    [
        lambda: POST,
        lambda: POST.ball("l2"),
        lambda: FIT.ball("ellipsoid", small=True),
        lambda: wc.compare(FIT, candidate=F, draws=50),
        lambda: wc.honest_ball(FIT),
        lambda: wc.conditions.polished_tail(POST.mean),
    ],
)
def test_results_have_tables_take_a_look_and_survive_pickling(make):
    result = pickle.loads(pickle.dumps(make()))
    assert len(pd.DataFrame(result.table())) > 1
    assert f"<th>{next(iter(result.table()))}</th>" in result._repr_html_()
    ax = result.plot(axes(), color="#123456", label="mine")
    assert "#123456" in [to_hex(line.get_color()) for line in ax.lines]
    assert any("mine" in label for label in ax.get_legend_handles_labels()[1])


def test_several_regions_are_judged_on_the_same_data():
    options = {"repeats": 2, "points": 32, **QUICK}
    together = wc.coverage("smooth", region=list(REGIONS), **options)
    assert together.table()["region"] == list(REGIONS)
    assert np.isfinite([together.table()[f"{norm}_diameter"] for norm in ("l2", "sup")]).all()
    for name in ("band", "small-ellipsoid", "honest"):
        np.testing.assert_equal(
            vars(together[name]), vars(wc.coverage("smooth", region=name, **options))
        )
    own = wc.coverage("smooth", region={"mine": wc.Fit.ray_band}, **options)
    assert own["mine"].width == together["ray"].width


def test_the_compare_command(tmp_path, capsys):
    data, model, table, figure = (str(tmp_path / n) for n in ("a.csv", "m.csv", "t.csv", "f.svg"))
    np.savetxt(data, np.c_[X, Y, F + 9], delimiter=",", header="t,$a^$,model", comments="")
    np.savetxt(model, np.c_[X, F + 9], delimiter=",")
    command = ["compare", data, "--y", "2", "--draws", "50", "--out", table, "--candidate"]
    assert main([*command, "model", "--plot", figure]) == 0
    rows = pd.read_csv(table)
    assert rows["set"].tolist() == [*KINDS, "band"]
    assert not rows["holds_candidate"].any()
    assert "$a^$" in (tmp_path / "f.svg").read_text(encoding="utf-8")
    assert "outside" in capsys.readouterr().out
    assert main([*command, model]) == 0
    pd.testing.assert_frame_equal(pd.read_csv(table), rows)
    for bad in (["nothing"], [table], [model, "--draws", "3"], [model, "--draws", "2000000"]):
        assert main([*command, *bad]) == 2


def test_the_coverage_command_takes_several_regions(tmp_path):
    table = str(tmp_path / "t.csv")
    command = ["coverage", "smooth", "--points", "32", "--repeats", "1", "--out", table]
    assert main([*command, "--region", "l2,ray", "--region", "band"]) == 0
    assert pd.read_csv(table)["region"].tolist() == ["l2", "ray", "band"]
    assert main([*command, "--region", "all", "--prior", "gaussian"]) == 0
    assert pd.read_csv(table)["region"].tolist() == list(REGIONS)
    assert main([*command, "--region", "cube"]) == 2
