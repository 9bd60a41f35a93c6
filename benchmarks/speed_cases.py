"""What speed.py times: every feature, as a call in Python and as a command, on any length."""

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

import wavecred as wc
from wavecred.bayes.population.shapes import midpoints, shape
from wavecred.wavelets.arrays import Array

REPLICATES = 3


@cache
def tables(points: int) -> dict[str, dict[str, Array]]:
    """Return the columns of each file, by its name."""
    rng, x, f = np.random.default_rng(points), midpoints(points), shape("peaks", points, 5)
    noise, scans = rng.standard_normal(points), rng.standard_normal((2, REPLICATES, points))
    bars, uneven = 10 ** rng.uniform(-0.5, 0.5, points), np.sort(rng.random(points))
    a, b = f + scans + rng.standard_normal((REPLICATES, 1))
    month = np.arange(points, dtype=float)
    curves = {
        "plain": f + noise,
        "other": f + rng.standard_normal(points),
        "smoothed": f + np.convolve(noise, np.full(5, 5**-0.5), "same"),
        "varying": f + noise * np.geomspace(0.3, 3, points),
        "counts": rng.poisson(10 + 20 * (f - f.min())).astype(float),
        "positive": np.exp(0.1 * (f + noise)),
    }
    return {name: {"x": x, "y": y} for name, y in curves.items()} | {
        "barred": {"x": x, "y": f + bars * noise, "bars": bars},
        "uneven": {"x": uneven, "y": shape("peaks", uneven, 5) + noise},
        "monthly": {"x": month, "y": 8 * np.sin(np.pi * month / 6) + 5 * x + noise},
        "blank": {"y": rng.standard_normal(max(2 * points, 120))},
        "wide": {"x": x} | {f"scan{number}": y for number, y in enumerate(a)},
        "tied": {"x": np.tile(x, REPLICATES), "y": a.ravel(), "scan": _labels(points)},
        "second": {"x": np.tile(x, REPLICATES), "y": b.ravel(), "scan": _labels(points)},
    }


def _labels(points: int) -> Array:
    return np.arange(REPLICATES, dtype=float).repeat(points)


def write_files(folder: Path, points: int) -> None:
    for name, columns in tables(points).items():
        row = ",".join(["%.8g"] * len(columns)) + "\n"
        values = np.column_stack(list(columns.values()))
        text = (row * len(values)) % tuple(values.ravel().tolist())
        (folder / f"{name}.csv").write_text(",".join(columns) + "\n" + text)


def fits(folder: Path, points: int) -> dict[str, Callable[[], object]]:
    """Return the calls that start from data. Each fit includes its band."""
    data = tables(points)

    def fit(name: str = "plain", **options: Any) -> Callable[[], object]:
        return lambda: wc.fit("y", "x", data=data[name], **options).band()

    def mean(name: str) -> wc.Fit:
        return wc.fit_replicates(data[name]["y"].reshape(REPLICATES, -1), data["plain"]["x"])

    def season() -> object:
        made = wc.fit("y", "x", data=data["monthly"], season=12)
        return made.trend.band(), made.cycle.band()

    def groups(paired: bool) -> object:
        return wc.difference(mean("tied"), mean("second"), paired=paired).band()

    return {
        "reading a file": partial(wc.read, folder / "plain.csv"),
        f"reading {REPLICATES} curves": partial(wc.read_many, folder / "tied.csv", by="scan"),
        "fit and band": fit(),
        "correlated noise": fit("smoothed"),
        "varying noise": fit("varying"),
        "counts": fit("counts"),
        "error bars": fit("barred", sigma="bars"),
        "uneven x": fit("uneven"),
        f"{REPLICATES} rows at each x": fit("tied"),
        "log": fit("positive", log=True),
        "bounds": fit("positive", bounds=(0, None)),
        "period": fit("monthly", period=12),
        "season": season,
        "blank": fit(blank=data["blank"]["y"]),
        f"{REPLICATES} replicates": lambda: mean("tied").band(),
        "two groups": partial(groups, False),
        "two paired groups": partial(groups, True),
        "Gaussian prior": fit(prior=wc.Gaussian()),
        "spike and slab": fit(prior=wc.SpikeSlab()),
    }


def questions(folder: Path, points: int) -> dict[str, tuple[Any, Callable[[Any], object]]]:
    """Return the calls that start from a fit, each with its fit, of which nothing was asked."""
    data = tables(points)
    plain, other = (wc.fit("y", "x", data=data[name]) for name in ("plain", "other"))
    gaussian = wc.fit("y", "x", data=data["plain"], prior=wc.Gaussian())
    value = float(np.mean(np.quantile(data["plain"]["y"], [0.5, 1])))

    def plot(fit: wc.Fit) -> None:
        fit.plot(Figure().subplots()).figure.savefig(folder / "plot.png")

    asked: dict[str, Callable[[wc.Fit], object]] = {
        "plot": plot,
        "a grid twice as fine": lambda fit: fit.at(2 * points).band(),
        "100 draws": lambda fit: fit.sample(100, 0),
        "averaged band": lambda fit: fit.averaged_band(0.1),
        "features": lambda fit: fit.features(),
        "reference": lambda fit: fit.departures(2),
        "area": lambda fit: fit.area(0.1, 0.3),
        "peak": lambda fit: fit.peak(0.1, 0.3),
        "interval of a function": lambda fit: fit.interval(np.ptp),
        "peak table": lambda fit: fit.peak_table(),
        "slope": lambda fit: fit.derivative().band(),
        "slope over a window": lambda fit: fit.derivative(0.1).band(),
        "steepest": lambda fit: fit.steepest(),
        "crossing": lambda fit: fit.crossing(value),
        "multiscale ball": lambda fit: fit.ball("multiscale"),
        "Ray's band": lambda fit: fit.ray_band(),
        "honest ball": wc.honest_ball,
        "compare": wc.compare,
    }
    return {name: (plain, call) for name, call in asked.items()} | {
        "difference": ((plain, other), lambda pair: wc.difference(*pair).band()),
        "ℓ2 ball, Gaussian prior": (gaussian, lambda fit: fit.ball("l2")),
        "ellipsoid, Gaussian prior": (gaussian, lambda fit: fit.ball("ellipsoid")),
        "Hölder band, Gaussian prior": (gaussian, lambda fit: fit.holder_band(0.5, 100)),
    }


COMMANDS = [
    "fit plain.csv",
    "fit plain.csv --out b.csv",
    "fit plain.csv --plot b.png",
    "fit plain.csv --grid 10000",
    "fit plain.csv --prior gaussian",
    "fit plain.csv --prior spike-slab",
    "fit smoothed.csv",
    "fit counts.csv",
    "fit uneven.csv",
    "fit barred.csv --error bars",
    "fit positive.csv --log",
    "fit positive.csv --bounds 0 none",
    "fit monthly.csv --period 12",
    "fit monthly.csv --season 12",
    "fit plain.csv --blank blank.csv",
    "fit tied.csv --replicate scan",
    "fit wide.csv --pool",
    "diff plain.csv other.csv",
    "diff tied.csv second.csv --replicate scan --paired",
    "average plain.csv --width 0.1",
    "features plain.csv",
    "reference plain.csv --value 2",
    "quantity plain.csv",
    "peaks plain.csv",
    "slope plain.csv --crossing 8",
    "compare plain.csv",
    "coverage plain.csv --sigma 1 --repeats 2",
]
