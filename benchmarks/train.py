"""Refit every number of the default prior, from simulations alone: ``python benchmarks/train.py``.

It needs the `train` extra, and takes about 95 minutes on one core. Each stage needs those before
it, writes its file as it goes, and can be named to run alone.
"""

import tables  # noqa: F401  # isort: skip  (it sets the threads before numpy loads)

import argparse
from functools import partial
from pathlib import Path

import numpy as np
import torch
from training import reading, shrinking
from training.batches import endless
from training.calibration import calibrate
from training.descent import descend, initial_weights

from wavecred.bayes.noise import reader
from wavecred.bayes.priors import shrinker

STAGES = ("reader", "shrinker", "calibration")
MINUTES = {"reader": 17, "shrinker": 72}


def run_stage(stage: str, folder: Path, share: float, resume: bool) -> None:
    rng, out = np.random.default_rng([STAGES.index(stage), resume]), folder / f"{stage}.npz"
    if stage == "calibration":
        calibrate(folder, share, rng)
        return
    shape = reader.SHAPE if stage == "reader" else shrinker.SHAPE
    weights = initial_weights(shape, rng, out if resume else None)
    if stage == "reader":
        loss, prepare = partial(reading.loss, weights), reading.prepare
    else:
        loss = shrinking.Loss(weights)
        prepare = partial(shrinking.prepare, dict(np.load(folder / "reader.npz")), rng)
    descend(weights, loss, endless(prepare, rng), MINUTES[stage] * share, out)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stages", nargs="*", metavar="STAGE", help=", ".join(STAGES))
    parser.add_argument("--share", type=float, default=1.0, help="of the usual time")
    parser.add_argument("--resume", action="store_true", help="start from the saved weights")
    parser.add_argument("--out", type=Path, default=Path(__file__).parents[1] / "bayes/network")
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    for name in arguments.stages or STAGES:
        print(name, flush=True)
        run_stage(name, arguments.out, arguments.share, arguments.resume)
