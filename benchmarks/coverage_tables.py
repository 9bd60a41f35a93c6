"""Print the tables of docs/coverage.md: ``python benchmarks/coverage_tables.py [TABLE ...]``."""

from tables import print_table  # isort: skip  (it sets the threads before numpy loads)

import argparse
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

import numpy as np
from coverage_cases import (
    ASSAYS,
    ENDS,
    NOISES,
    OTHERS,
    RECORDED,
    SHORT,
    STRANGE,
    SUITE_CURVES,
    WHITE,
    Data,
    cusp_on_an_edge,
    lone_line,
)
from real_curves import real_curves
from scipy.stats import gmean

import wavecred as wc
from wavecred.bayes.population.draw import draw
from wavecred.bayes.population.random_curves import KINDS, random_curve
from wavecred.bayes.population.shapes import midpoints, shape
from wavecred.parallel import run_all
from wavecred.wavelets.arrays import Array

Generator = np.random.Generator
Scores = dict[str, float]
LEVELS = (0.5, 0.8, 0.95, 0.99)


def score(make: Callable[[Generator], Data], thorough: bool, rng: Generator) -> Scores:
    """Fit one data set, and judge the band where there are values."""
    data = make(rng)
    fit, seen = wc.fit(data.y.ravel(), **data.options), ~np.isnan(np.atleast_2d(data.y)[0])
    band, error = fit.band(), (fit.mean - data.f) / data.sd
    scores = {"width": ((band.upper - band.lower) / data.sd)[seen].mean()}
    scores["square"] = np.mean(error[seen] ** 2)
    for level in LEVELS if thorough else [0.95]:
        other = band if level == 0.95 else fit.band(level)
        scores[str(level)] = ((other.lower <= data.f) & (data.f <= other.upper))[seen].all()
    if thorough:
        draws = fit.sample(8, rng)
        scores["held"] = band.contains(draws).mean()
        scores["drawn slope"] = np.mean(np.gradient(draws - fit.mean, axis=1) ** 2)
        scores["slope"] = np.mean(np.gradient(error) ** 2)
    return scores


class Study:
    """Runs trials, each with seeds of its own."""

    def __init__(self, table: int, arguments: argparse.Namespace) -> None:
        self.seeds, self.arguments = np.random.SeedSequence([arguments.seed, table]), arguments

    def mean(self, trial: Callable[[Generator], Scores], repeats: int) -> Scores:
        seeds = self.seeds.spawn(max(2, round(repeats * self.arguments.share)))
        rngs = list(map(np.random.default_rng, seeds))
        scores = run_all(trial, rngs, self.arguments.jobs, "fits")
        return {key: float(np.mean([one[key] for one in scores])) for key in scores[0]}

    def cases(
        self, makers: Iterable[Callable[[Generator], Data]], repeats: int, thorough: bool = False
    ) -> dict[str, Array]:
        means = [self.mean(partial(score, make, thorough), repeats) for make in makers]
        return {key: np.array([one[key] for one in means]) for key in means[0]}


def _summary(results: dict[str, Array], names: Iterable[str]) -> list[str]:
    coverage = results["0.95"]
    worst = f"{coverage.min():.2f} ({list(names)[coverage.argmin()]})"
    return [f"{coverage.mean():.3f}", worst, f"{gmean(results['width']):.2f}"]


def _posterior_checks(results: dict[str, Array]) -> list[str]:
    slope = gmean(results["drawn slope"] / results["slope"]) ** 0.5
    rmse = gmean(results["square"]) ** 0.5
    return [f"{rmse:.3f}", f"{results['held'].mean():.3f}", f"{slope:.1f}"]


def _by_length(names: Iterable[str], results: list[dict[str, Array]]) -> list[list[str]]:
    """Return a row for each case, with its coverage and width at each length."""
    return [
        [name, *(f"{r['0.95'][i]:.2f} ({r['width'][i]:.1f})" for r in results)]
        for i, name in enumerate(names)
    ]


_HEADER = ["coverage", "worst case", "width"]
_CHECKS = ["RMSE", "draws held", "slope ratio"]


def short(study: Study) -> None:
    rows = []
    for n in (6, 10, 20, 40, 100, 250):
        results = study.cases([partial(WHITE, c, n) for c in SHORT.values()], 500, thorough=True)
        rows.append([str(n), *_summary(results, SHORT), *_posterior_checks(results)])
    print_table("Short curves", ["points", *_HEADER, *_CHECKS], rows)


def suite(study: Study) -> None:
    rows, lengths = (
        [],
        {100: 600, 256: 400, 512: 300, 1024: 200, 3000: 60, 20_000: 30, 100_000: 15},
    )
    for n, repeats in lengths.items():
        results = study.cases([partial(WHITE, c, n) for c in SUITE_CURVES.values()], repeats, True)
        rows.append([f"{n:,}", *_summary(results, SUITE_CURVES), *_posterior_checks(results)])
    print_table("The suite", ["points", *_HEADER, *_CHECKS], rows)


def _random(kind: str, points: int, rng: Generator) -> Data:
    return WHITE(lambda t: random_curve(kind, t.size, rng), points, rng)


def curves(study: Study) -> None:
    lengths = {100: 1000, 300: 1000, 1000: 1000, 10_000: 100}
    results = [
        study.cases([partial(_random, kind, n) for kind in KINDS], repeats, thorough=True)
        for n, repeats in lengths.items()
    ]
    rows = _by_length(KINDS, results)
    rows += [
        [f"all, at {level:g}", *(f"{r[str(level)].mean():.3f}" for r in results)]
        for level in LEVELS
    ]
    print_table("Random curves: coverage (width)", ["kind", *(f"{n:,}" for n in lengths)], rows)


def _from_prior(points: int, rng: Generator) -> Data:
    one = draw(points, rng)
    while np.unique(one.y).size < 3:  # rounded until no noise shows
        one = draw(points, rng)
    return Data(
        one.y, one.f, one.sd, {"x": one.x, "sigma": one.sd if np.ptp(one.relative_sd) else None}
    )


def prior(study: Study) -> None:
    lengths = (15, 50, 150, 500, 2000)
    results = study.cases([partial(_from_prior, n) for n in lengths], 600, thorough=True)
    row = [f"{results[str(level)].mean():.3f}" for level in LEVELS]
    print_table("Fresh draws from the prior", [f"at {level:g}" for level in LEVELS], [row])


def others(study: Study) -> None:
    named = {name: (curve, 1000) for name, curve in (OTHERS | STRANGE).items()}
    named["a cusp on a steep edge, 20,000 points"] = cusp_on_an_edge, 20_000
    named["a 7σ line 3 samples wide, 20,000 points"] = lone_line, 20_000
    results = study.cases([partial(WHITE, *case) for case in named.values()], 200)
    cells = zip(named, results["0.95"], results["width"], strict=True)
    rows = [[name, f"{coverage:.2f}", f"{width:.3g}"] for name, coverage, width in cells]
    print_table("Other curves", ["curve", "coverage", "width"], rows)


def noise(study: Study) -> None:
    rows = []
    for name, kind in NOISES.items():
        if study.arguments.only not in name:
            continue
        few, some, many = (
            study.cases([partial(kind, c, n) for c in SUITE_CURVES.values()], repeats)
            for n, repeats in ((100, 20), (200, 20), (1000, 50))
        )
        means = [f"{results['0.95'].mean():.2f}" for results in (few, some)]
        rows.append([name, *means, *_summary(many, SUITE_CURVES)])
    print_table("The suite in other noise", ["noise", "100", "200", "1000", *_HEADER[1:]], rows)


def recorded(study: Study) -> None:
    lengths, rows = (30, 100, 1000), []
    shapes = [c for name, c in SHORT.items() if name != "flat"]  # rounded, that shows no noise
    for name, kind in RECORDED.items():
        results = [study.cases([partial(kind, c, n) for c in shapes], 40) for n in lengths]
        rows.append([name, *(f"{r['0.95'].mean():.2f}" for r in results)])
    print_table("The short curves, as recorded", ["values", *map(str, lengths)], rows)


def _at_lengths(
    study: Study, title: str, makers: dict[str, Callable[[int, Generator], Data]], *lengths: int
) -> None:
    results = [study.cases([partial(make, n) for make in makers.values()], 400) for n in lengths]
    header = ["curve, noise", *map(str, lengths)]
    print_table(f"{title}: coverage (width)", header, _by_length(makers, results))


def assays(study: Study) -> None:
    _at_lengths(study, "Assays", ASSAYS, 8, 12, 20, 36, 60)


def ends(study: Study) -> None:
    _at_lengths(study, "Ends", ENDS, 24, 100, 250, 1000)


def _in_record(record: Array, curve: Callable[[Array], Array], n: int, rng: Generator) -> Data:
    start, f = rng.integers(record.size - n), curve(midpoints(n))
    stretch = record[start : start + n]
    return Data(f + (stretch - stretch.mean()) / stretch.std(), f)


def records(study: Study) -> None:
    """Add the short curves to real noise: each `y` in the folder's noise/*.npz."""
    rows = []
    for path in sorted((study.arguments.data / "noise").glob("*.npz")):
        record, cells = np.load(path)["y"].astype(float), []
        for n in (120, 400):
            results = study.cases([partial(_in_record, record, c, n) for c in SHORT.values()], 60)
            cells.append(f"{results['0.95'].mean():.2f} ({gmean(results['width']):.1f})")
        rows.append([path.stem, *cells])
    print_table("Real noise: coverage (width)", ["record", "120 points", "400 points"], rows)


def cropping(study: Study) -> None:
    """Crop each real curve by up to 5%, and compare the widths over what all crops share."""
    rows = []
    for name, curve in real_curves(study.arguments.data).items():
        rng, widths = np.random.default_rng(study.seeds), []
        order, most = np.argsort(curve.x, kind="stable"), curve.x.size // 40
        shared = curve.x[order][most + 5 : -most - 5]
        for first, last in rng.integers(0, most + 1, (20, 2)):
            kept = order[first : order.size - last]
            sigma = None if curve.error is None else curve.error[kept]
            band = wc.fit(curve.y[kept], x=curve.x[kept], sigma=sigma).band()
            width = (band.upper - band.lower)[np.isin(band.x, shared)]
            widths.append([width.mean(), np.median(width)])
        rows.append([name, *(f"{ratio:.2f}" for ratio in np.max(widths, 0) / np.min(widths, 0))])
    print_table("Cropping: widest over narrowest", ["curve", "mean width", "median width"], rows)


def _between(design: str, name: str, rng: Generator) -> Scores:
    x = np.sort(rng.random(1000)) if design == "random x" else midpoints(1000)
    if design == "a 10% gap":
        start = rng.uniform(0.1, 0.8)
        x = x[(x < start) | (x > start + 0.1)]
    grid = np.union1d(x, np.linspace(x[0], x[-1], 3001))
    f = shape(name, grid, 7)
    y = f[np.searchsorted(grid, x)] + rng.standard_normal(x.size)
    return {"held": wc.fit(y, x=x).at(grid).band().contains(f)}


def between(study: Study) -> None:
    names = ("smooth", "peaks", "heavisine", "doppler", "blocks", "bumps")
    rows = [
        [design, *(f"{study.mean(partial(_between, design, n), 100)['held']:.2f}" for n in names)]
        for design in ("even x", "random x", "a 10% gap")
    ]
    print_table("Between the samples", ["design", *names], rows)


# A table's place sets its seeds, so new ones go last.
_ALL = [short, suite, curves, prior, others, noise, between, cropping, records, recorded]
_ALL += [assays, ends]
TABLES = {table.__name__: table for table in _ALL}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", metavar="TABLE", help=", ".join(TABLES))
    parser.add_argument("--data", type=Path, help="a folder of real curves, and noise/*.npz")
    parser.add_argument("--only", default="", help="the noises whose name has this text")
    parser.add_argument("--share", type=float, default=1.0, help="of the usual repeats")
    parser.add_argument("--seed", type=int, default=2027)
    parser.add_argument("--jobs", type=int, default=-1)
    arguments = parser.parse_args()
    for chosen in arguments.tables or [t for t in TABLES if arguments.data or t != "records"]:
        TABLES[chosen](Study(list(TABLES).index(chosen), arguments))
