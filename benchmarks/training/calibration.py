"""Split conformal calibration: the factor on the sds that makes the band hold its level."""

from itertools import chain
from pathlib import Path

import numpy as np
from joblib import Parallel, delayed

from wavecred.bands.critical.values import simultaneous_critical_value
from wavecred.bands.curves.limits import limits
from wavecred.bayes.network.backend import fitted
from wavecred.bayes.network.lengths import SETS
from wavecred.bayes.pipeline import infer
from wavecred.bayes.population.chance import Generator
from wavecred.bayes.population.draw import draw

# The number of curves at each length. Between lengths, the factor is interpolated.
_CURVES = {6: 4000, 10: 3000, 20: 3000, 36: 3000, 37: 3000, 80: 4000, 200: 4000, 450: 3000}
# A long curve's factor has a long tail.
_CURVES |= {451: 3000, 1000: 3000, 3000: 1500, 8000: 1200, 8001: 1200, 50_000: 2400}
_LEVEL = 0.95


def needed_factor(points: int, rng: Generator) -> float:
    """Fit a new curve from the prior, and return how much wider its band had to be to hold it."""
    while True:
        one = draw(points, rng)
        x = np.arange(float(points)) if one.x is None else one.x
        try:
            inference = infer(x, one.y, one.sd if np.ptp(one.relative_sd) else None)
        except ValueError:  # rounded until no noise shows, so it gets no band at all
            continue
        posterior = inference.at(x)[0]
        lower, upper = limits(posterior, simultaneous_critical_value(posterior, _LEVEL))
        error = one.f - posterior.mean
        return float(np.max(error / (np.where(error > 0, upper, lower) - posterior.mean)))


def calibrate(folder: Path, share: float, rng: Generator, workers: int) -> None:
    """Write the factors for the networks in `folder`."""
    tasks = list(zip(_CURVES, rng.spawn(len(_CURVES)), strict=True))[::-1]
    found = Parallel(workers)(delayed(_factor)(folder, share, *t) for t in tasks)
    np.savez(folder / "calibration.npz", points=list(_CURVES), factors=found[::-1])


def _factor(folder: Path, share: float, points: int, rng: Generator) -> float:
    for name in chain(*SETS.values()):
        fitted(name).update(np.load(folder / f"{name}.npz"))
    fitted("calibration")["factors"][:] = 1
    count = max(round(_CURVES[points] * share), 30)
    needed = np.sort([needed_factor(points, rng) for _ in range(count)])
    # What the network holds beyond its level stays, as a margin for curves unlike the prior's.
    rank = int(np.ceil(_LEVEL * (count + 1)))
    factor = max(float(needed[rank - 1]), 1.0)
    print(f"{points} points: held {np.mean(needed <= 1):.3f}, factor {factor:.3f}", flush=True)
    return factor
