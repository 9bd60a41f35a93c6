"""Refit every number of the default prior from simulations: ``python benchmarks/train.py``."""

import tables  # noqa: F401  # isort: skip  (it sets the threads before numpy loads)

import argparse
from functools import partial
from pathlib import Path

import numpy as np
import torch
from training import reading
from training.batches import endless
from training.descent import descend, initial_weights

from wavecred.bayes.noise import reader

torch.set_num_threads(1)
torch.set_flush_denormal(True)
import sys
rng=np.random.default_rng(1)
w=initial_weights(reader.SHAPE, rng)
descend(w, partial(reading.loss,w), endless(reading.prepare,rng), float(sys.argv[1]), Path(sys.argv[2]))
