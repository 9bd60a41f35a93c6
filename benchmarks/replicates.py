"""Print the tables of docs/replicates.md and docs/groups.md.

    python benchmarks/replicates.py FOLDER [TABLE ...] [--share 0.2]

FOLDER/repeats holds sets of scans: .npz files with `Y`, one scan per row, and the CSV files in
`TABLES_OF_SCANS`. FOLDER/noise holds records of noise alone: .npz files with `y`.
"""

from tables import print_table  # isort: skip  (it sets the threads before numpy loads)

import argparse
import time
import tracemalloc
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import spm1d

import wavecred as wc
from wavecred.bayes.population.shapes import shape
from wavecred.wavelets.arrays import Array

Generator = np.random.Generator
TABLES_OF_SCANS: dict[str, Callable[[Any], Any]] = {
    "erp": lambda t: t[t.Condition == "Failure"].pivot_table("uV", "Subject", "ms"),
    "MultiMelt": lambda t: t.filter(like="HPRT").T,
    "DNase": lambda t: t.pivot_table("density", "Run", "conc"),
    "ChickWeight": lambda t: t.pivot_table("weight", "Chick", "Time").dropna(),
}


@dataclass(frozen=True)
class Scans:
    """A set's mean, each scan's departure from it, and their sd. Cosmic rays are in no average."""

    name: str
    mean: Array
    departures: Array
    sd: Array

    @staticmethod
    def of(name: str, scans: Array) -> Scans:
        middle = np.median(scans, axis=0)
        spread = np.median(np.abs(scans - middle), axis=0)
        calm = np.where(np.abs(scans - middle) > 15 * spread, middle, scans)
        return Scans(name, calm.mean(axis=0), scans - calm.mean(axis=0), calm.std(axis=0))

    def drawn(self, count: int, rng: Generator) -> Array:
        """Return different scans' departures, with random signs."""
        chosen = rng.choice(len(self.departures), count, replace=False)
        return np.asarray(self.departures[chosen] * rng.choice([-1, 1], (count, 1)))

    def truths(self, trials: int) -> Iterator[Array]:
        """Take turns with the set's own mean, a smooth curve and one with peaks."""
        size = 7 * float(self.sd.mean())
        known = [self.mean, *(shape(name, self.mean.size, size) for name in ("smooth", "peaks"))]
        return (known[trial % 3] for trial in range(trials))

    def trials(self, share: float) -> int:
        return max(round(share * (48 if self.mean.size > 400 else 96)), 3)

    def judged(self, f: Array, count: int, lower: Array, upper: Array) -> tuple[bool, float]:
        """Return whether the limits hold `f`, and their width in standard errors."""
        width = np.mean(upper - lower) / self.sd.mean() * np.sqrt(count)
        return bool(((lower <= f) & (f <= upper)).all()), float(width)


def sets_of_scans(folder: Path) -> Iterator[Scans]:
    for path in sorted((folder / "repeats").iterdir()):
        if path.suffix == ".npz":
            yield Scans.of(path.stem, np.load(path)["Y"].astype(float))
        elif path.stem in TABLES_OF_SCANS:
            yield Scans.of(path.stem, TABLES_OF_SCANS[path.stem](pd.read_csv(path)).to_numpy(float))


def ours(curves: Array) -> tuple[Array, Array]:
    band = wc.fit_replicates(curves).band()
    return band.lower, band.upper


def stacked(curves: Array) -> tuple[Array, Array]:
    order = np.random.default_rng(0).permutation(curves.size)
    band = wc.fit(curves.ravel()[order], order % curves.shape[1]).band()
    return band.lower, band.upper


def peers(curves: Array) -> tuple[Array, Array]:
    """Return spm1d's band. It refuses a point where all curves agree, so they are jittered."""
    jitter = 1e-6 * curves.std(axis=0).mean() * np.random.default_rng(0).normal(size=curves.shape)
    test = spm1d.stats.ttest(curves + jitter).inference(0.05, two_tailed=True)
    reach = test.zstar * curves.std(axis=0, ddof=1) / np.sqrt(len(curves))
    return curves.mean(axis=0) - reach, curves.mean(axis=0) + reach


def summary(title: str, header: list[str], rows: dict[str, list[float]]) -> None:
    """Print shares and widths, with their mean (geometric for widths) and their worst."""
    values, is_width = np.array(list(rows.values())), ["width" in name for name in header]
    mean = np.where(is_width, np.exp(np.nanmean(np.log(values + 1e-9), 0)), np.nanmean(values, 0))
    lowest = [
        not wide and "differ" not in name for wide, name in zip(is_width, header, strict=True)
    ]
    worst = np.where(lowest, np.nanmin(values, 0), np.nanmax(values, 0))
    cells = [
        [
            name,
            *("" if np.isnan(v) else f"{v:.{2 - w}f}" for v, w in zip(row, is_width, strict=True)),
        ]
        for name, row in (rows | {"mean": mean, "worst": worst}).items()
    ]
    print_table(title, ["set", *header], cells)


def bands(
    folder: Path, rng: Generator, share: float, count: int, methods: list[Callable[..., Any]]
) -> dict[str, list[float]]:
    rows = {}
    for scans in sets_of_scans(folder):
        if len(scans.departures) >= count:
            found = []
            for f in scans.truths(scans.trials(share)):
                curves = f + scans.drawn(count, rng)
                found.append([scans.judged(f, count, *method(curves)) for method in methods])
            rows[scans.name] = np.mean(found, axis=0).ravel().tolist()
    return rows


def means(folder: Path, rng: Generator, share: float) -> None:
    for count in (3, 8, 20):
        rows = bands(folder, rng, share, count, [ours, peers])
        rows = {name: [*row, 100 * row[1] / row[3]] for name, row in rows.items()}
        header = ["coverage", "width", "spm1d's coverage", "its width", "our width, % of its"]
        summary(f"The mean of {count} curves", header, rows)


def ties(folder: Path, rng: Generator, share: float) -> None:
    for count in (3, 8):
        rows = bands(folder, rng, share / 2, count, [stacked])
        summary(f"{count} curves as shuffled rows with tied x", ["coverage", "width"], rows)


def groups(folder: Path, rng: Generator, share: float) -> None:
    """Split a set at random; then add a bump of 5 standard errors, a tenth of the range long."""
    rows = {}
    for scans in sets_of_scans(folder):
        size, points, found = min(len(scans.departures) // 2, 8), scans.mean.size, []
        for _ in range(scans.trials(share / 3)):
            curves = scans.mean + rng.permutation(scans.departures)[: 2 * size]
            offset = (np.arange(points) - rng.integers(points)) / max(points / 10, 2)
            bump = np.cos(np.pi * offset.clip(-0.5, 0.5)) ** 2 * 5 * scans.sd * np.sqrt(2 / size)
            a, b = wc.fit_replicates(curves[:size]), wc.fit_replicates(curves[size:])
            raised = wc.difference(wc.fit_replicates(curves[:size] + bump), b).departures()
            peer = spm1d.stats.ttest2(curves[:size] + bump, curves[size:], equal_var=True)
            found.append(
                [
                    bool(wc.difference(a, b).departures()),
                    bool(wc.difference(a, b, paired=True).departures()),
                    bool((raised.side[np.abs(offset) < 0.5] > 0).any()),
                    bool(peer.z[np.abs(offset) < 0.5].max() > peer.inference(0.05).zstar),
                ]
            )
        rows[scans.name] = np.mean(found, axis=0).tolist()
    header = ["halves differ", "differ, paired", "bump found", "by spm1d"]
    summary("Two groups of up to 8 curves from one set", header, rows)


def blanks(folder: Path, rng: Generator, share: float) -> None:
    """Add a known curve to 500 points of noise, less their mean. The next 2000 are the blank."""
    rows, points = {}, 500
    for path in sorted((folder / "noise").glob("*.npz")):
        record, found = np.load(path)["y"].astype(float), []
        for trial in range(max(round(100 * share), 3)):
            start = rng.integers(record.size - 5 * points)
            stretch = record[start : start + 5 * points][:: rng.choice([-1, 1])]
            noise, blank = stretch[:points] - stretch[:points].mean(), stretch[points:]
            f = shape(("smooth", "peaks", "bumps")[trial % 3], points, 7 * blank.std())
            both = wc.fit(f + noise, blank=blank).band(), wc.fit(f + noise).band()
            found.append([(b.contains(f), np.mean(b.upper - b.lower) / blank.std()) for b in both])
        rows[path.stem] = np.mean(found, axis=0).ravel().tolist()
    header = ["coverage", "width", "coverage without", "width without"]
    summary("With a blank 4 times as long; widths in the noise's sd", header, rows)


def speed(folder: Path, rng: Generator, share: float) -> None:
    rows = []
    for count, points in ((3, 200), (40, 2000), (1000, 10_000)):
        curves = shape("peaks", points) + rng.normal(size=(count, points))
        curves += rng.normal(size=(count, 1))
        row = [f"{count} of {points}"]
        for method in (ours, peers):
            method(curves[:3, :100])
            start = time.process_time()
            method(curves)
            row.append(f"{time.process_time() - start:.3f}")
        tracemalloc.start()
        ours(curves)
        rows.append([*row, f"{tracemalloc.get_traced_memory()[1] / 1e6:.0f}"])
        tracemalloc.stop()
    print_table("A fit and its band", ["curves", "seconds", "spm1d's", "our MB"], rows)


TABLES = {table.__name__: table for table in (means, ties, groups, blanks, speed)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("tables", nargs="*", help=", ".join(TABLES))
    parser.add_argument("--share", type=float, default=1.0, help="of the usual number of trials")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    warnings.filterwarnings("ignore", module="spm1d|rft1d")
    for name in args.tables or TABLES:
        TABLES[name](args.folder, np.random.default_rng(args.seed), args.share)
