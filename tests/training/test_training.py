"""The training script, which needs the `train` extra."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from wavecred.bayes.network.backend import fitted
from wavecred.bayes.network.series import Series
from wavecred.bayes.noise.model import Noise
from wavecred.bayes.population.shapes import shape
from wavecred.bayes.priors.shrinker import shrink
from wavecred.bayes.priors.standardised import Standardised

torch = pytest.importorskip("torch")
BENCHMARKS = Path(__file__).parents[2] / "benchmarks"
STAGES = "reader", "shrinker", "long_shrinker", "short_shrinker", "few_reader", "few_shrinker"
STAGES += ("calibration",)


def test_training_runs_the_same_network_with_the_right_gradient(monkeypatch):
    monkeypatch.syspath_prepend(BENCHMARKS)
    from training.backend import TORCH

    rng, shipped = np.random.default_rng(0), fitted("shrinker")
    series, noises = Series(shape("peaks", 70) + rng.normal(size=(2, 70))), [Noise(np.ones(70))] * 2
    data = Standardised(series, noises)
    weights = {name: torch.tensor(value, requires_grad=True) for name, value in shipped.items()}
    removed = shrink(data, weights, TORCH).removed
    expected = shrink(data, shipped).removed
    np.testing.assert_allclose(removed.detach().numpy(), expected, atol=1e-4)

    (removed**2).sum().backward()
    name = "upper.node_out_offset"
    gradient = weights[name].grad.numpy()
    step = 0.02 * gradient / np.linalg.norm(gradient)
    up, down = (shrink(data, shipped | {name: shipped[name] + s}) for s in (step, -step))
    change = (up.removed**2).sum() - (down.removed**2).sum()
    assert change == pytest.approx(2 * (gradient * step).sum(), rel=0.05)


def test_a_few_steps_of_every_stage_write_every_fitted_number(tmp_path):
    command = [sys.executable, BENCHMARKS / "train.py", "--share", "0.0002", "--out", tmp_path]
    # Workers are slow to start, so only the later stages have two.
    for stages in ([*STAGES[:5], "--workers", "1"], STAGES[5:]):
        subprocess.run([*command, *stages], check=True, capture_output=True)
    for name in STAGES:
        with np.load(tmp_path / f"{name}.npz") as written:
            assert set(written) == set(fitted(name))
            assert all(np.isfinite(value).all() for value in written.values())


def test_checkpoints_are_averaged(monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(BENCHMARKS)
    from train import average

    for folder, weights in (("a", [1.0, 5]), ("b", [4.0, -1])):
        (tmp_path / folder).mkdir()
        np.savez(tmp_path / folder / "reader.npz", layer=np.float32(weights))
    average("reader", [tmp_path / name for name in "aab"], tmp_path)
    with np.load(tmp_path / "reader.npz") as written:
        np.testing.assert_array_equal(written["layer"], np.float32([2, 3]), strict=True)
