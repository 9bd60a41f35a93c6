"""Refit every number of the default prior, from simulations alone: ``python benchmarks/train.py``.

It needs the `train` extra, and takes under two hours on two cores. Each stage needs those before
it, writes its file as it goes, and can be named to run alone.
"""

import tables  # noqa: F401  # isort: skip  (it sets the threads before numpy loads)

import argparse
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from training import reading, shrinking
from training.batches import LENGTHS, SHORT_LENGTHS, endless
from training.calibration import calibrate
from training.descent import Clock, descend, initial_weights

from wavecred.bayes.noise import reader
from wavecred.bayes.priors import shrinker

STAGES = ("reader", "shrinker", "short", "calibration")
MINUTES = {"reader": 46, "shrinker": 136, "short": 40}  # of processor time, over all workers
_SHORT_START = 0.5  # of the rate's decline, since that stage starts from the shrinker's weights


def run_stage(stage: str, options: argparse.Namespace) -> None:
    rng, out = np.random.default_rng(STAGES.index(stage)), options.out / f"{stage}.npz"
    if stage == "calibration":
        calibrate(options.out, options.share, rng, options.workers)
        return
    shape = reader.SHAPE if stage == "reader" else shrinker.SHAPE
    start, begun = (out.with_stem("shrinker"), _SHORT_START) if stage == "short" else (None, 0)
    weights = initial_weights(shape, rng, out if options.resume else start)
    seconds = 60 * MINUTES[stage] * options.share / (1 - begun)
    spent = torch.tensor([0.0] * options.workers + [(options.resume or begun) * seconds])
    task = stage, weights, seconds, spent, options
    if options.workers > 1:
        torch.multiprocessing.spawn(work, task, options.workers)  # it shares the tensors
    else:
        work(0, *task)


def work(
    worker: int,
    stage: str,
    weights: dict[str, Tensor],
    seconds: float,
    spent: Tensor,
    options: argparse.Namespace,
) -> None:
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    rng = np.random.default_rng([STAGES.index(stage), 1 + worker, round(float(spent[-1]))])
    if stage == "reader":
        loss, batches = partial(reading.loss, weights), endless(reading.prepare, rng, reading.TWINS)
    else:
        prepare = partial(shrinking.prepare, dict(np.load(options.out / "reader.npz")), rng)
        lengths = SHORT_LENGTHS if stage == "short" else LENGTHS
        loss, batches = shrinking.Loss(weights), endless(prepare, rng, shrinking.TWINS, lengths)
    out = None if worker else options.out / f"{stage}.npz"
    descend(weights, loss, batches, Clock(seconds, spent, worker), out)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stages", nargs="*", metavar="STAGE", help=", ".join(STAGES))
    parser.add_argument("--share", type=float, default=1.0, help="of the usual time")
    parser.add_argument("--resume", type=float, default=0.0, help="the share last reported done")
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--out", type=Path, default=Path(__file__).parents[1] / "bayes/network")
    arguments = parser.parse_args()
    for name in arguments.stages or STAGES:
        print(name, flush=True)
        run_stage(name, arguments)
