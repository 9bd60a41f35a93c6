"""Print the tables of docs/coverage.md: ``python benchmarks/coverage_tables.py [TABLE ...]``."""

from tables import print_table  # isort: skip  (it sets the threads before numpy loads)

import argparse
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy.signal import butter, lfilter, savgol_coeffs, sawtooth
from scipy.stats import gmean

import wavecred as wc
from wavecred.bayes.population.random_curves import KINDS, random_curve
from wavecred.bayes.population.shapes import SUITE, midpoints, shape
from wavecred.parallel import run_all
from wavecred.view import view_of
from wavecred.wavelets.arrays import Array

LEVELS = (0.8, 0.9, 0.95, 0.99)
LENGTHS = (100, 300, 1000, 3000, 10_000)
Generator = np.random.Generator
Trial = Callable[[Generator], list[float]]

# Curves of other families than those that the prior's constants were fitted on.
OTHERS: dict[str, Callable[[Array], Array]] = {
    "steep ramp, 1000σ": lambda t: 1000 * t,
    "exponential decay, 200σ": lambda t: 200 * np.exp(-12 * t),
    "sigmoid": lambda t: 8 / (1 + np.exp(-(t - 0.4) / 0.015)),
    "sawtooth": lambda t: 4 * sawtooth(2 * np.pi * 6.3 * t),
    "square wave, 3σ steps": lambda t: 1.5 * np.sign(np.sin(2 * np.pi * 4.4 * t + 1)),
    "sinc": lambda t: 12 * np.sinc(60 * (t - 0.45)),
    "hum of 0.8σ, 8 points a period": lambda t: 3 * t + 0.8 * np.sin(np.pi / 4 * t * t.size),
    "comb of 25 lines": lambda t: 10 * np.exp(20 * (np.cos(2 * np.pi * 25 * t) - 1)),
    "semicircle": lambda t: 20 * np.sqrt(np.maximum(0.09 - (t - 0.5) ** 2, 0)),
    "rectified sine": lambda t: 9 * np.abs(np.sin(2 * np.pi * 3.7 * t)),
    "absorption edge with ripples": lambda t: (t > 0.3) * (12 + 2 * np.sin(40 * t) / (1 + 5 * t)),
    "staircase of 30 steps of 4σ": lambda t: 4 * np.floor(30 * t),
    "bumps at sd 300": lambda t: shape("bumps", t, 300),
    "blocks at sd 1": lambda t: shape("blocks", t, 1),
    "bumps at sd 1": lambda t: shape("bumps", t, 1),
    "a one-point spike of 3σ": lambda t: 3.0 * (np.arange(t.size) == 400),
}

# Smoothing that `noise=` cannot state, so there is no band to compare with.
FILTERS = {
    "gaussian": np.exp(-((np.arange(-8, 9) / 2) ** 2) / 2),
    "savgol": savgol_coeffs(11, 3),
    "butterworth": lfilter(*butter(4, 0.25), np.eye(80)[0]),
}


def average(trial: Trial, repeats: int, args: argparse.Namespace) -> Array:
    """Return a trial's mean results. Each call has seeds of its own."""
    seeds = args.seeds.spawn(max(2, round(repeats * args.share)))
    return np.mean(run_all(trial, list(map(np.random.default_rng, seeds)), args.jobs, "fits"), 0)


def measure(fit: wc.Fit, f: Array, sd: Array | float = 1.0) -> list[float]:
    """Return width and squared error in units of `sd`, then coverage at each level."""
    seen = np.isin(fit.x, view_of(fit).inference.samples.x)
    bands = {level: fit.band(level) for level in LEVELS}
    covered = [((b.lower <= f) & (f <= b.upper))[seen].all() for b in bands.values()]
    width = (bands[0.95].upper - bands[0.95].lower) / sd
    return [width[seen].mean(), (((fit.mean - f) / sd)[seen] ** 2).mean(), *covered]


def white(f: Array, rng: Generator, draws: int = 0) -> list[float]:
    fit = wc.fit(f + rng.standard_normal(f.size))
    held = fit.band().contains(fit.sample(draws, rng)).mean() if draws else np.nan
    return [*measure(fit, f), held]


def suite(args: argparse.Namespace) -> None:
    results = np.array(
        [average(partial(white, shape(n, 1024, s), draws=25), 400, args) for n, s in SUITE]
    )
    width, rmse, coverage, mass = results[:, 0], results[:, 1] ** 0.5, results[:, 4], results[:, 6]
    rows = [
        [name, f"{sd:g}", f"{c:.3f}", f"{w:.2f}", f"{r:.3f}", f"{m:.3f}"]
        for (name, sd), c, w, r, m in zip(SUITE, coverage, width, rmse, mass, strict=True)
    ]
    means = f"{coverage.mean():.3f}", f"{gmean(width):.2f}", f"{gmean(rmse):.3f}"
    rows.append(["**mean**", "", *(f"**{text}**" for text in means), f"**{mass.mean():.3f}**"])
    print_table("The suite", ["shape", "sd", "coverage", "width", "RMSE", "draws held"], rows)


def _random(kind: str, points: int, rng: Generator) -> list[float]:
    return white(random_curve(kind, points, rng), rng)


def curves(args: argparse.Namespace) -> None:
    results = np.array(
        [[average(partial(_random, k, n), 300, args) for n in LENGTHS] for k in KINDS]
    )
    header = [f"{n:,} points" for n in LENGTHS]
    rows = [
        [kind, *(f"{cell[4]:.2f} ({cell[0]:.1f})" for cell in row)]
        for kind, row in zip(KINDS, results, strict=True)
    ]
    print_table("Random curves: coverage (width) at 95%", ["kind", *header], rows)
    rows = [
        [f"{level:g}", *(f"{c.mean():.3f}, {c.min():.2f}" for c in results[..., 2 + i].T)]
        for i, level in enumerate(LEVELS)
    ]
    print_table("Random curves: mean and worst coverage by level", ["level", *header], rows)


def lengths(args: argparse.Namespace) -> None:
    rows = []
    for points in (100, 150, 256, 512, 3000, 10_000):
        results = np.array(
            [average(partial(white, shape(n, points, s)), 100, args) for n, s in SUITE]
        )
        rows.append([f"{points:,}", *_summary(results)])
    print_table("The suite at other lengths", ["points", "coverage", "worst case", "width"], rows)


def _summary(results: Array) -> list[str]:
    name, sd = SUITE[results[:, 4].argmin()]
    worst = f"{results[:, 4].min():.2f} ({name}, sd {sd:g})"
    return [f"{results[:, 4].mean():.3f}", worst, f"{gmean(results[:, 0]):.2f}"]


def others(args: argparse.Namespace) -> None:
    rows = []
    for name, curve in OTHERS.items():
        result = average(partial(white, curve(midpoints(1000))), 200, args)
        rows.append([name, f"{result[4]:.2f}", f"{result[0]:.2f}"])
    print_table("Other curves, 1000 points", ["curve", "coverage", "width"], rows)


def _real(case: str, f: Array, name: str, sd: float, rng: Generator) -> list[float]:
    """Return the default band's results, then the width of the band that it is compared with."""
    n, kind, number = f.size, *case.partition(":")[::2]
    white_noise, scale = rng.standard_normal(n + 200), np.ones(n)
    noise, options = white_noise[:n], {}
    rival: dict[str, Any] | None = {"sigma": 1.0, "noise": case}
    if kind == "ar1":
        noise = lfilter([np.sqrt(1 - float(number) ** 2)], [1, -float(number)], white_noise)[200:]
    elif kind == "ma":
        noise = np.convolve(white_noise, np.full(int(number), int(number) ** -0.5))[100 : 100 + n]
    elif kind in FILTERS:
        taps = FILTERS[kind] / np.linalg.norm(FILTERS[kind])
        noise, rival = np.convolve(white_noise, taps)[100 : 100 + n], None
    elif kind == "varying":
        scale = np.geomspace(10**-0.5, 10**0.5, n)
        rival = {"sigma": scale, "noise": "white"}
    elif kind == "counts":
        f = 10 + 990 * (f - f.min()) / np.ptp(f)
        scale, noise = np.sqrt(f), (rng.poisson(f) - f) / np.sqrt(f)
        rival = {"sigma": scale, "noise": "white"}
    elif kind == "bars":
        scale = 10 ** rng.uniform(-0.5, 0.5, n)
        options, rival = {"sigma": scale}, {}
    elif kind == "missing":
        noise, rival = np.where(rng.random(n) < 0.1, np.nan, noise), None
    elif kind == "random":
        x = np.sort(rng.random(n))
        f, options, rival = shape(name, x, sd), {"x": x}, None
    elif kind == "outliers":
        glitches = (rng.permutation(n) < 4) * rng.choice([-1, 1], n) * rng.uniform(8, 30, n)
        noise, rival = noise + glitches, None
    y = f + scale * noise
    rival_width = np.nan if rival is None else measure(wc.fit(y, **rival), f, scale)[0]
    return [*measure(wc.fit(y, **options), f, scale), rival_width]


NOISES = {
    "ar1:0.3": "AR(1), φ = 0.3",
    "ar1:0.6": "AR(1), φ = 0.6",
    "ar1:0.8": "AR(1), φ = 0.8",
    "ma:5": "moving average of 5",
    "ma:11": "moving average of 11",
    "gaussian": "Gaussian smoothing, sd 2 points",
    "savgol": "Savitzky–Golay, 11 points",
    "butterworth": "Butterworth, fourth order",
    "varying": "sd rising 10-fold along x",
    "counts": "Poisson counts, 10 to 1000",
    "bars": "error bars spread 10-fold",
    "missing": "10% missing",
    "random": "random x",
    "outliers": "4 outliers of 8σ to 30σ",
}


def noise(args: argparse.Namespace) -> None:
    rows = []
    for case in args.cases or NOISES:
        trials = [partial(_real, case, shape(name, 2000, sd), name, sd) for name, sd in SUITE]
        results = np.array([average(trial, 200, args) for trial in trials])
        ratio = results[:, 0] / results[:, 6]
        compared = "" if np.isnan(ratio[0]) else f"{gmean(ratio):.2f}, {ratio.max():.2f}"
        rows.append([NOISES[case], *_summary(results), compared])
    header = ["case", "coverage", "worst case", "width", "width ratio: mean, worst"]
    print_table("Real noise and spacing", header, rows)


def short(args: argparse.Namespace) -> None:
    rows, sizes = [], (100, 200, 500, 1000)
    for case in ("ar1:0.3", "ar1:0.6", "ar1:0.8", "ma:5", "gaussian", "varying", "counts"):
        cells = []
        for n in sizes:
            trials = [partial(_real, case, shape(name, n, sd), name, sd) for name, sd in SUITE]
            cells.append(f"{np.mean([average(trial, 30, args)[4] for trial in trials]):.2f}")
        rows.append([NOISES[case], *cells])
    header = ["noise", *(f"{n} points" for n in sizes)]
    print_table("Real noise on short curves: mean coverage of the suite", header, rows)


def _between(design: str, name: str, rng: Generator) -> list[float]:
    x = midpoints(1000) if design != "random" else np.sort(rng.random(1000))
    if design == "gap":
        start = rng.uniform(0.1, 0.8)
        x = x[(x < start) | (x > start + 0.1)]
    elif design == "clusters":
        x = np.sort(rng.choice(midpoints(20), 1000) + rng.uniform(-0.002, 0.002, 1000))
    grid = np.union1d(x, np.linspace(x[0], x[-1], 3001))
    f = shape(name, grid, 7)
    y = f[np.searchsorted(grid, x)] + rng.standard_normal(x.size)
    return [wc.fit(y, x=x).at(grid).band().contains(f)]


def between(args: argparse.Namespace) -> None:
    designs = {
        "even": "even x",
        "random": "random x",
        "gap": "a 10% gap",
        "clusters": "20 clusters",
    }
    rows = [
        [name, *(f"{average(partial(_between, d, name), 100, args)[0]:.2f}" for d in designs)]
        for name in ("smooth", "peaks", "heavisine", "doppler", "blocks", "bumps")
    ]
    print_table("Between the samples", ["shape", *designs.values()], rows)


TABLES = {
    table.__name__: table for table in (suite, lengths, curves, others, noise, short, between)
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", metavar="TABLE", help=", ".join(TABLES))
    parser.add_argument("--cases", nargs="+", choices=NOISES, help="rows of the noise table")
    parser.add_argument("--share", type=float, default=1.0, help="of the usual repeats")
    parser.add_argument("--seed", type=int, default=2027)
    parser.add_argument("--jobs", type=int, default=-1)
    arguments = parser.parse_args()
    for chosen in arguments.tables or TABLES:
        arguments.seeds = np.random.SeedSequence([arguments.seed, list(TABLES).index(chosen)])
        TABLES[chosen](arguments)
