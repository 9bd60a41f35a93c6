"""Many curves and coverage studies, on any number of workers."""

import pickle
from types import SimpleNamespace

import joblib
import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster
from numpy.testing import assert_allclose, assert_array_equal

import wavecred as wc

X = np.linspace(0, 1, 64)
F = 3 * np.sin(6 * X)
Y = F + np.random.default_rng(0).normal(size=(4, 64))


def assert_same_as_single_fits(fits, **options):
    for fit, y in zip(fits, Y, strict=True):
        single = wc.fit(y, x=X, **options)
        assert_array_equal(fit.mean, single.mean)
        assert_array_equal(fit.band(0.95).upper, single.band(0.95).upper)


def study(**options):
    return vars(wc.coverage(F, repeats=4, **options)) | {"radius": None}


@pytest.mark.parametrize("n_jobs", [None, 2])
def test_workers_change_nothing(n_jobs):
    assert_same_as_single_fits(wc.fit_many(Y, x=X, n_jobs=n_jobs))
    assert study(n_jobs=n_jobs) == study() != study(rng=1)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_the_multiprocessing_backend_changes_nothing():
    with joblib.parallel_config(backend="multiprocessing", n_jobs=2):
        assert_same_as_single_fits(wc.fit_many(Y, x=X))


def test_a_dask_cluster_changes_nothing():
    cluster = LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        processes=False,
        protocol="tcp://",
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
    )
    with cluster, Client(cluster), joblib.parallel_config(backend="dask"):
        fits, result = wc.fit_many(Y, x=X), study()
        assert sum(worker.state.executed_count for worker in cluster.workers.values()) > 0
    assert_same_as_single_fits(fits)
    assert result == study()


def test_other_containers_and_options():
    assert_same_as_single_fits(wc.fit_many([wc.Curve(X, y) for y in Y]))
    assert_same_as_single_fits(wc.fit_many(pd.DataFrame(Y), X, wavelet="db2"), wavelet="db2")
    sigmas = np.array([[1.0], [2], [3], [4]])
    for fit, y, sigma in zip(wc.fit_many(Y, sigma=sigmas), Y, sigmas[:, 0], strict=True):
        assert_array_equal(fit.std, wc.fit(y, sigma=sigma).std)


def test_a_frame_with_named_columns_holds_a_curve_in_each():
    frame = pd.DataFrame(dict(zip("abcd", Y, strict=True)), index=X)
    assert_same_as_single_fits(fits := wc.fit_many(frame))
    assert [fit.curve.y_name for fit in fits] == list("abcd")
    assert_same_as_single_fits(wc.fit_many(frame.T))
    assert_same_as_single_fits(wc.fit_many(frame, sigma=0 * frame + 2), sigma=np.full(64, 2))
    table = frame.reset_index(names="t")
    assert_same_as_single_fits(wc.fit_many(table, x="t"))
    assert_same_as_single_fits(wc.fit_many(list("abcd"), x="t", data=table))
    named = wc.fit_many(dict(frame.items()))
    assert list(named) == list("abcd")
    assert_same_as_single_fits(named.values())


def test_a_frame_that_could_run_either_way_is_refused_unless_x_tells():
    frame = pd.DataFrame(np.tile(Y, (2, 1)), index=np.arange(1, 9), columns=X)
    with pytest.raises(ValueError, match="either could be x"):
        wc.fit_many(frame)
    assert_same_as_single_fits(wc.fit_many(frame, x=X)[:4])
    assert_same_as_single_fits(wc.fit_many(frame.T, x=X)[:4])


def test_masked_values_are_missing():
    holed = np.where(np.arange(64) % 7 == 3, -999, Y)
    for fit, y in zip(wc.fit_many(np.ma.masked_equal(holed, -999)), holed, strict=True):
        assert_array_equal(fit.mean, wc.fit(np.where(y == -999, np.nan, y)).mean)


def test_a_bad_curve_is_reported_and_loses_no_other(caplog):
    fits = wc.fit_many([Y[0], np.full(64, np.inf), *Y[1:]], x=X)
    assert_same_as_single_fits(filter(None, fits))
    failed = pickle.loads(pickle.dumps(fits[1]))
    assert failed.index == 1
    assert failed.reason in caplog.text
    with pytest.raises(AttributeError, match="curve 1 was not fitted"):
        failed.band(0.95)


@pytest.mark.parametrize(
    ("curves", "options", "message"),
    [
        (Y[0], {}, "2-D"),
        ([], {}, "2-D"),
        (Y, {"x": X[1:]}, "no curve could be fitted"),
        (Y, {"sigma": np.ones((3, 1))}, "3 rows"),
        (Y, {"n_jobs": 0}, "jobs"),
    ],
)
def test_bad_calls(curves, options, message):
    with pytest.raises(ValueError, match=message):
        wc.fit_many(curves, **options)


def test_coverage_recovers_a_known_rate():
    def data_within(fit):  # holds f in exactly half of all data sets
        y, half = fit.curve.y, 2 * 0.6745
        return SimpleNamespace(
            lower=y - half, upper=y + half, contains=lambda f: abs(f[0] - y[0]) <= half
        )

    result = wc.coverage(F[:32], sigma=2, repeats=80, region=data_within, noise="white")
    assert abs(result.coverage - 0.5) < 3 * result.error
    assert_allclose(result.error, 0.5 / 80**0.5, rtol=0.06)
    assert_allclose(result.width, 2 * 0.6745)


def test_coverage_measures_the_fit_on_sorted_x():
    order = np.random.default_rng(1).permutation(64)
    noise = Y[0] - F
    result = wc.coverage(F[order], 2, 1, x=X[order], draw_noise=lambda rng: noise[order])
    band = wc.fit(F + noise, x=X).band(0.95)  # not told that sigma is 2
    assert result.coverage == band.contains(F)
    assert_allclose(result.width, np.mean(band.upper - band.lower) / 2)
    assert_allclose(result.rmse, np.sqrt(np.mean((band.estimate - F) ** 2)) / 2)

    told = wc.coverage(F, 2, 1, x=X, draw_noise=lambda rng: noise, sigma_known=True)
    band = wc.fit(F + noise, x=X, sigma=2).band(0.95)
    assert_allclose(told.width, np.mean(band.upper - band.lower) / 2)


def test_coverage_of_other_regions():
    assert study(region="pointwise")["width"] < study()["width"]
    ball = wc.coverage(F, repeats=2, region="l2")
    assert ball.radius > 0
    assert np.isnan(ball.width)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"f": "wiggly"}, "unknown shape"),
        ({"f": Y}, "one-dimensional"),
        ({"sigma": 0}, "sigma"),
        ({"repeats": 2.5}, "repeats"),
        ({"level": 95}, "probability"),
        ({"region": "cube"}, "unknown region"),
        ({"x": X[1:]}, "63 points"),
        ({"x": X.round(1)}, "two values"),
        ({"draw_noise": lambda rng: 0.0}, "shape"),
    ],
)
def test_bad_studies(options, message):
    with pytest.raises(ValueError, match=message):
        wc.coverage(**{"f": F} | options)
