"""Refit every number of the default prior, from simulations alone: ``python benchmarks/train.py``.

It needs the `train` extra, and takes under two hours on two cores. Each stage needs those before
it, writes its file as it goes, and can be named to run alone.
"""

import tables  # noqa: F401  # isort: skip  (it sets the threads before numpy loads)

import argparse
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from training import reading, shrinking
from training.batches import (
    FEW_LENGTHS,
    LENGTHS,
    LONG_LENGTHS,
    MIDDLE_LENGTHS,
    SHORT_LENGTHS,
    endless,
)
from training.calibration import calibrate
from training.descent import Clock, descend, initial_weights

from wavecred.bayes.noise import reader
from wavecred.bayes.priors import shrinker


class Training(NamedTuple):
    """A stage's processor time over all workers, its lengths, and the stages that it builds on."""

    minutes: float
    lengths: dict[tuple[int, int], int]
    start: str | None = None
    reader: str | None = None  # only a shrinker has one


TRAININGS = {
    "reader": Training(42, LENGTHS),
    "shrinker": Training(85, MIDDLE_LENGTHS, reader="reader"),
    "long_shrinker": Training(15, LONG_LENGTHS, "shrinker", "reader"),
    "short_shrinker": Training(30, SHORT_LENGTHS, "shrinker", "reader"),
    "few_reader": Training(6, FEW_LENGTHS, "reader"),
    "few_shrinker": Training(22, FEW_LENGTHS, "short_shrinker", "few_reader"),
}
STAGES = (*TRAININGS, "calibration")
_LATE_START = 0.5  # of the rate's decline, for a stage that starts from another's weights


def run_stage(stage: str, options: argparse.Namespace) -> None:
    rng, out = np.random.default_rng(STAGES.index(stage)), options.out / f"{stage}.npz"
    if stage == "calibration":
        calibrate(options.out, options.share, rng, options.workers)
        return
    training = TRAININGS[stage]
    shape = shrinker.SHAPE if training.reader else reader.SHAPE
    start, begun = (out.with_stem(training.start), _LATE_START) if training.start else (None, 0)
    weights = initial_weights(shape, rng, out if options.resume else start)
    seconds = 60 * training.minutes * options.share / (1 - begun)
    spent = torch.tensor([0.0] * options.workers + [(options.resume or begun) * seconds])
    task = stage, weights, seconds, spent, options
    if options.workers > 1:
        torch.multiprocessing.spawn(work, task, options.workers)  # it shares the tensors
    else:
        work(0, *task)


def average(stage: str, folders: list[Path], out: Path) -> None:
    """Write the mean of checkpoints that share a start. Its bands are narrower than theirs."""
    files = [np.load(folder / f"{stage}.npz") for folder in folders]
    means = {name: np.mean([file[name] for file in files], axis=0) for name in files[0]}
    np.savez(out / f"{stage}.npz", **means)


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
    training = TRAININGS[stage]
    if training.reader:
        reader_weights = dict(np.load(options.out / f"{training.reader}.npz"))
        prepare, twins = partial(shrinking.prepare, reader_weights, rng), shrinking.TWINS
        loss = shrinking.Loss(weights)
    else:
        prepare, twins, loss = reading.prepare, reading.TWINS, partial(reading.loss, weights)
    batches = endless(prepare, rng, twins, training.lengths)
    out = None if worker else options.out / f"{stage}.npz"
    descend(weights, loss, batches, Clock(seconds, spent, worker), out)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stages", nargs="*", metavar="STAGE", help=", ".join(STAGES))
    parser.add_argument("--share", type=float, default=1.0, help="of the usual time")
    parser.add_argument("--resume", type=float, default=0.0, help="the share last reported done")
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--out", type=Path, default=Path(__file__).parents[1] / "bayes/network")
    parser.add_argument("--mean", type=Path, nargs="+", help="average these folders' weights")
    arguments = parser.parse_args()
    if arguments.mean and not set(arguments.stages or STAGES) <= set(TRAININGS):
        parser.error("--mean needs the networks named")
    for name in arguments.stages or STAGES:
        print(name, flush=True)
        if arguments.mean:
            average(name, arguments.mean, arguments.out)
        else:
            run_stage(name, arguments)
