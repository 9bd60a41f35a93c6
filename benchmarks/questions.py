"""Print the tables of docs/questions.md: ``python benchmarks/questions.py [TABLE ...]``."""

from tables import print_table  # isort: skip  (it sets the threads before numpy loads)

import argparse
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

import wavecred as wc
from wavecred.bayes.correlation import autoregressive, moving_average
from wavecred.bayes.noise.model import Noise
from wavecred.bayes.population.shapes import SHAPES, midpoints, shape
from wavecred.view import view_of
from wavecred.wavelets.arrays import Array

Generator = np.random.Generator
N = 1024
T = midpoints(N)
NILE = Path(__file__).parents[1] / "examples" / "data" / "nile.csv"


def shares(results: Any, digits: int = 2) -> list[str]:
    return [f"{share:.{digits}f}" for share in np.mean(results, axis=0)]


def white(f: Array, rng: Generator, x: Array | None = None) -> wc.Fit:
    """Fit `f` plus white noise of sd 1, with every default."""
    return wc.fit(f + rng.standard_normal(f.size), midpoints(f.size) if x is None else x)


def scaled(name: str, sd: float) -> Callable[[Array], Array]:
    """Return a shape of the suite as a function, the same on every grid."""
    factor = sd / SHAPES[name](T).std()
    return lambda t: factor * SHAPES[name](t)


def gaussian(centre: float, sd: float, height: float) -> Callable[[Array], Array]:
    return lambda t: height * np.exp(-(((t - centre) / sd) ** 2) / 2)


def known_noise(rng: Generator, share: float) -> None:
    """The band's error is the averaged noise whatever the curve, so one fit serves every trial."""
    repeats, widths, rows = round(2000 * share), (0.5 / N, 3 / N, 0.01, 0.1, 0.5, 1.0), []
    for name, level, x, sigma, noise in (
        *(("white", level, T, 1.0, "white") for level in (0.95, 0.8, 0.99)),
        ("AR(1), φ = 0.8", 0.95, T, 1.0, "ar1:0.8"),
        ("moving average of 11", 0.95, T, 1.0, "ma:11"),
        ("error bars spread 10-fold", 0.95, T, 10 ** rng.random(N), "white"),
        ("white, clustered x", 0.95, np.sort(rng.random(N)) ** 3, 1.0, "white"),
    ):
        fit = wc.fit(rng.standard_normal(N), x, sigma=sigma, noise=noise)
        bands = [fit.averaged_band(width, level) for width in widths]
        inside = [
            [band.contains(band.estimate + band.smooth(errors)) for band in bands]
            for errors in view_of(fit).inference.noise.sample(repeats, rng)
        ]
        rows.append([name, f"{level}", *shares(inside, 3)])
    header = ["noise", "level", "½ sample", "3 samples", "1%", "10%", "50%", "the whole range"]
    print_table(f"Averaged band, known noise, by width; {repeats} repeats", header, rows)


def flat_curve(kind: str, rng: Generator) -> wc.Fit:
    """Fit noise of one kind around zero, with every default."""
    n = 100 if "100 points" in kind else 200 if "200 points" in kind else N
    x, y, sigma = midpoints(n), rng.standard_normal(n), None
    if kind.startswith("AR"):
        y = Noise(np.ones(n), autoregressive(float(kind.split()[-1])).values).sample(1, rng)[0]
    elif kind.startswith("moving"):
        y = Noise(np.ones(n), moving_average(int(kind.split()[-1])).values).sample(1, rng)[0]
    elif kind.startswith("sd"):
        y *= 10**x
    elif kind.startswith("error"):
        y *= (sigma := 10 ** rng.random(n))
    elif kind.startswith("random"):
        x, y = rng.random(n), np.where(rng.random(n) < 0.1, np.nan, y)
    return wc.fit(y, x, sigma=sigma)


def estimated_noise(rng: Generator, share: float) -> None:
    repeats, rows = round(200 * share), []
    for kind in (
        "white",
        "white, 100 points",
        "AR(1), φ = 0.3",
        "AR(1), φ = 0.8",
        "AR(1), 200 points, φ = 0.6",
        "moving average of 5",
        "sd changing 10-fold",
        "error bars spread 10-fold",
        "random x, 10% missing",
    ):
        wrong = [
            [
                not fit.averaged_band(0.01).contains(0),
                not fit.averaged_band(0.2).contains(0),
                bool(fit.features()),
                bool(fit.departures(0)),
                bool(wc.difference(fit, previous).departures()),
                not fit.area(0.3, 0.6).contains(0),
            ]
            for previous, fit in pairwise(flat_curve(kind, rng) for _ in range(repeats + 1))
        ]
        rows.append([kind, *shares(wrong, 3)])
    header = ["noise", "average, 1%", "average, 20%", "features", "reference", "difference", "area"]
    print_table(f"Wrong answers on pure noise of unknown kind; {repeats} repeats", header, rows)


def detection(rng: Generator, share: float) -> None:
    repeats = round(200 * share)
    peaks, centres = shape("peaks", N, 7), (0.2, 0.26, 0.5, 0.71, 0.85)
    found = [white(peaks, rng).features().peaks for _ in range(repeats)]
    all_five = [
        len(these) == 5 and all(p.start < c < p.end for p, c in zip(these, centres, strict=True))
        for these in found
    ]
    spikes, covered = 3.0 * (np.arange(N) % 100 == 50), []
    for _ in range(repeats):
        fit = wc.fit(spikes + rng.standard_normal(N), sigma=1.0, noise="white")
        band = fit.averaged_band(10)
        covered.append([fit.band().contains(spikes), band.contains(band.smooth(spikes))])
    default, averaged = shares(covered)
    nile = [f"a {f.kind} in {f.start:g} to {f.end:g}" for f in wc.fit(wc.read(NILE)).features()]
    rows = [
        ["peaks at sd 7: exactly five, each in its interval", f"{np.mean(all_five):.2f}"],
        ["the Nile's features", ", ".join(nile)],
        ["ten one-point spikes of 3σ: the default band covers", default],
        ["the same: the band averaged over 10 points covers", averaged],
    ]
    print_table(f"Features and spikes; {repeats} repeats", ["case", "result"], rows)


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


def quantities(rng: Generator, share: float) -> None:
    repeats, rows = round(100 * share), []
    for name, f, start, end in (
        ("broad peak of 5σ", gaussian(0.5, 0.1, 5), 0.1, 0.9),
        ("weak peak of 2σ", gaussian(0.5, 0.03, 2), 0.3, 0.7),
        ("narrow peak of 10σ", gaussian(0.503, 0.01, 10), 0.4, 0.6),
        ("spike of 4σ", gaussian(0.503, 0.0015, 4), 0.4, 0.6),
        ("the least of peaks at sd 7", scaled("peaks", 7), 0.8, 0.9),
        ("rough at sd 3", scaled("rough", 3), 0.1, 0.9),
    ):
        fine = np.linspace(start, end, 20_001)
        truth = f(fine)
        for n in (N,) if name.startswith("spike") else (200, N):
            x, results = midpoints(n), []
            sampled, inside = f(x), (x >= start) & (x <= end)
            for _ in range(repeats):
                fit = white(sampled, rng)
                peak = fit.peak(start, end, draws=200)
                low, high = np.quantile(peak.height.draws, [0.025, 0.975])
                mean = fit.interval(partial(np.mean, where=inside), draws=200)
                results.append(
                    [
                        fit.area(start, end).contains(np.trapezoid(truth, fine)),
                        peak.height.contains(sampled[inside].max()),
                        peak.position.contains(fine[truth.argmax()]),
                        mean.contains(sampled[inside].mean()),
                        low <= sampled[inside].max() <= high,
                    ]
                )
            rows.append([name, f"{n}", *shares(results)])
    header = ["curve", "points", "area", "height", "position", "interval(mean)", "interval(max)"]
    print_table(f"Coverage of quantities; {repeats} repeats", header, rows)


TABLES = {
    table.__name__: table
    for table in (known_noise, estimated_noise, detection, two_curves, quantities)
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", metavar="TABLE", help=", ".join(TABLES))
    parser.add_argument("--share", type=float, default=1.0, help="of the usual repeats")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    if unknown := set(args.tables) - set(TABLES):
        parser.error(f"no such table: {', '.join(unknown)}")
    for place, (name, table) in enumerate(TABLES.items()):
        if name in (args.tables or TABLES):
            table(np.random.default_rng([args.seed, place]), args.share)
