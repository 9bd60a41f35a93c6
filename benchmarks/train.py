"""Refit every number of the default prior, from simulations alone: ``python benchmarks/train.py``.

It needs the `train` extra, and takes about 100 minutes on one core. Each stage needs those before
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
from training.descent import descend, initial_weights

from wavecred.bayes.noise import reader
from wavecred.bayes.priors import shrinker


def fit_reader(folder: Path, share: float, rng: np.random.Generator) -> None:
    weights = initial_weights(reader.SHAPE, rng)
    batches = endless(reading.prepare, rng)
    descend(weights, partial(reading.loss, weights), batches, 17 * share, folder / "reader.npz")


def fit_shrinker(folder: Path, share: float, rng: np.random.Generator) -> None:
    weights = initial_weights(shrinker.SHAPE, rng)
    batches = endless(partial(shrinking.prepare, dict(np.load(folder / "reader.npz")), rng), rng)
    descend(weights, shrinking.Loss(weights), batches, 66 * share, folder / "shrinker.npz")


STAGES = {"reader": fit_reader, "shrinker": fit_shrinker}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stages", nargs="*", metavar="STAGE", help=", ".join(STAGES))
    parser.add_argument("--share", type=float, default=1.0, help="of the usual time")
    parser.add_argument("--out", type=Path, default=Path(__file__).parents[1] / "bayes/network")
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    for stage in arguments.stages or STAGES:
        print(stage, flush=True)
        seed = 1 + list(STAGES).index(stage)
        STAGES[stage](arguments.out, arguments.share, np.random.default_rng(seed))
