"""What all results share."""

import inspect
import pickle

import numpy as np
import pandas as pd
import pytest

import wavecred as wc
from wavecred.bayes.inference import Inference
from wavecred.bayes.noise.model import Noise
from wavecred.bayes.sampling.observations import Observations
from wavecred.commands import main
from wavecred.view import View

X = np.arange(64.0)
Y = 5 * np.sin(X / 9) + np.random.default_rng(0).normal(size=64)


@pytest.mark.parametrize("pickled", [False, True])
def test_results_refuse_writing(pickled):
    fit = wc.fit(Y)
    results = fit, fit.band(), fit.peak(), fit.ball(), wc.difference(fit, fit), fit.departures(0)
    fit, band, peak, ball, difference, departures = (
        pickle.loads(pickle.dumps(results, protocol=4)) if pickled else results
    )
    arrays = [fit.x, fit.mean, fit.std, fit.sigma, fit.curve.y, band.estimate, band.lower]
    arrays += [peak.height.draws, ball.centre, difference.mean, departures.side]
    assert not any(array.flags.writeable for array in arrays)
    assert Y.flags.writeable


def test_read_only_results_serve_as_input():
    fit = wc.fit(Y, prior=wc.Gaussian())
    ball = fit.ball("l2")
    assert ball.contains(fit.mean)
    np.testing.assert_allclose(ball.basis.analyse(fit.mean), ball.centre, atol=1e-9)
    np.testing.assert_allclose(ball.basis.synthesise(ball.centre), fit.mean, atol=1e-9)
    np.testing.assert_array_equal(wc.fit(fit.curve, prior=wc.Gaussian()).mean, fit.mean)


def test_a_notebook_shows_the_table_and_names_stay_text():
    band = wc.fit(pd.Series(Y, name="<script>")).band()
    assert list(band.table()) == ["x", "estimate", "lower", "upper"]
    html = band._repr_html_()
    assert "&lt;script&gt;" in html
    assert "<script>" not in html
    assert "and 44 more rows" in html


def test_a_fit_can_be_built_from_any_posterior():
    noise = Noise(np.ones(64))
    samples = Observations(X, Y, noise, noise.sd, np.zeros(0, dtype=int))
    inference = Inference(samples, wc.Gaussian().condition(Y, noise, None), X)
    built = wc.Fit(View.of(inference, wc.Curve(X, Y)))
    usual = wc.fit(Y, sigma=1, noise="white", outliers="keep", prior=wc.Gaussian())
    np.testing.assert_allclose(built.band().upper, usual.band().upper)
    assert built.area().upper == pytest.approx(usual.area().upper)


def test_help_opens_with_a_short_signature():
    assert len(str(inspect.signature(wc.fit))) < 400


@pytest.mark.parametrize("command", ["fit", "compare", "features"])
def test_sigma_and_error_exclude_each_other(command, tmp_path, capsys):
    pd.DataFrame({"x": X, "y": Y, "sd": 1.0}).to_csv(path := tmp_path / "a.csv", index=False)
    assert main([command, str(path), "--sigma", "1", "--error", "sd"]) == 2
    assert "not both" in capsys.readouterr().err
