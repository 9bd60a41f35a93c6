"""Print how often two curves are told apart: ``python benchmarks/questions.py``."""

from tables import print_table  # isort: skip  (it sets the threads before numpy loads)

import argparse
from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np

import wavecred as wc
from wavecred.bayes.population.shapes import SHAPES, midpoints
from wavecred.wavelets.arrays import Array

Generator = np.random.Generator
N = 1024
T = midpoints(N)


def shares(results: Any, digits: int = 2) -> list[str]:
    return [f"{share:.{digits}f}" for share in np.mean(results, axis=0)]


def white(f: Array, rng: Generator, x: Array | None = None) -> wc.Fit:
    """Fit `f` plus white noise of sd 1, with every default."""
    return wc.fit(f + rng.standard_normal(f.size), midpoints(f.size) if x is None else x)


def scaled(name: str, sd: float) -> Callable[[Array], Array]:
    """Return a shape of the suite as a function, the same on every grid."""
    factor = sd / SHAPES[name](T).std()
    return lambda t: factor * SHAPES[name](t)


def two_curves(rng: Generator, share: float) -> None:
    repeats, rows = round(50 * share), []
    for name, n in (*((name, N) for name in SHAPES), ("smooth", 200), ("bumps", 200)):
        f, x, results = scaled(name, 7), midpoints(n), []
        for previous, fit in pairwise(white(f(x), rng) for _ in range(repeats + 1)):
            other_x, centre = np.sort(rng.random(n * 2 // 3)), rng.uniform(0.05, 0.95)
            inside = np.abs(x - centre) < 0.025
            equal = wc.difference(previous, fit)
            moved = wc.difference(white(f(other_x), rng, other_x), fit)
            box, arch = (
                wc.difference(white(f(x) + 4 * inside * profile, rng), fit)
                for profile in (1, np.cos(np.pi * (x - centre) / 0.05) ** 2)
            )
            alarms = equal.departures(), moved.departures(), equal.departures(width=0.03)
            found = box.departures(), arch.departures(), arch.departures(width=0.03)
            results.append([*map(bool, alarms), *((d.side[inside] > 0).any() for d in found)])
        rows.append([name, f"{n}", *shares(results)])
    header = ["shape at sd 7", "points", "equal", "equal, other x", "equal, averaged"]
    header += ["box", "cos²", "cos², averaged"]
    print_table(f"Two curves told apart; {repeats} repeats", header, rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--share", type=float, default=1.0, help="of the usual repeats")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    two_curves(np.random.default_rng(args.seed), args.share)
