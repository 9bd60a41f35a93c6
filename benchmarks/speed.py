"""Time the default band beside its peers: ``python benchmarks/speed.py [TABLE ...]``."""

from tables import print_table  # isort: skip  (it sets the threads before numpy loads)

import argparse
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from scipy.stats import gmean

import wavecred as wc
from wavecred.bayes.population.shapes import SUITE, midpoints, shape
from wavecred.wavelets.arrays import Array

COMMAND = str(Path(sys.executable).with_name("wavecred"))
RNG = np.random.default_rng(2027)


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def _wavecred(y: Array) -> tuple[Array, Array]:
    band = wc.fit(y).band(0.95)
    return band.estimate, (band.upper - band.lower) / 2


def _pygam(y: Array) -> tuple[Array, Array]:
    from pygam import LinearGAM, s

    x = midpoints(y.size)
    lower, upper = LinearGAM(s(0, n_splines=100)).fit(x, y).confidence_intervals(x, 0.95).T
    return (lower + upper) / 2, (upper - lower) / 2


def _skimage(y: Array) -> tuple[Array, Array]:
    from skimage.restoration import denoise_wavelet

    return denoise_wavelet(y, wavelet="sym8"), np.full(y.size, np.nan)


def _in_python(method: Callable[[Array], tuple[Array, Array]], data: Array) -> Array:
    """Return a row for each curve: seconds, then the estimate, then the half-width."""
    method(data[0])
    rows = []
    for y in data:
        start = time.perf_counter()
        result = method(y)
        rows.append(np.concatenate([[time.perf_counter() - start], *result]))
    return np.array(rows)


def _mgcv(data: Array) -> Array:
    with tempfile.TemporaryDirectory() as folder:
        given, returned = Path(folder, "in"), Path(folder, "out")
        data.tofile(given)
        script = Path(__file__).with_name("mgcv_band.R")
        subprocess.run(["Rscript", script, given, returned, str(data.shape[1])], check=True)
        return np.fromfile(returned).reshape(len(data), -1)


def peers() -> None:
    if not shutil.which("Rscript"):
        sys.exit("The peers need R and mgcv: apt-get install r-cran-mgcv")
    methods = {
        "wavecred": partial(_in_python, _wavecred),
        "mgcv, sup-t band": _mgcv,
        "pyGAM, pointwise interval": partial(_in_python, _pygam),
        "scikit-image, no band": partial(_in_python, _skimage),
    }
    for points, repeats in ((1000, 15), (50_000, 2)):
        truths = np.repeat([shape(name, points, sd) for name, sd in SUITE], repeats, axis=0)
        data = truths + RNG.standard_normal(truths.shape)
        results = {name: method(data) for name, method in methods.items()}
        rows = []
        for name, result in results.items():
            error, reach = result[:, 1 : points + 1] - truths, result[:, points + 1 :]
            took, ours = result[:, 0].mean(), results["wavecred"][:, 0].mean()
            width = gmean(2 * reach.reshape(len(SUITE), -1).mean(axis=1))
            rmse = gmean(np.sqrt((error**2).reshape(len(SUITE), -1).mean(axis=1)))
            band = [f"{(np.abs(error) <= reach).all(axis=1).mean():.2f}", f"{width:.2f}"]
            band = band if np.isfinite(width) else ["", ""]
            rows.append([name, f"{1e3 * took:.3g}", f"{took / ours:.2f}", *band, f"{rmse:.3f}"])
        header = ["method", "ms", "time / ours", "coverage", "width", "RMSE"]
        print_table(f"{points:,} points, {len(data)} curves", header, rows)


_ONE_FIT = """
import sys, time, numpy as np, wavecred as wc
y, fit = np.load(sys.argv[1]), wc.fit
start = time.perf_counter()
fit(y).band(0.95)
status = open("/proc/self/status").read()
print(time.perf_counter() - start, status.split("VmHWM:")[1].split()[0])
"""


def scale() -> None:
    rows = []
    for name in ("doppler", "blocks", "bumps"):
        cells = []
        for points in (100_000, 1_000_000):
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder, "y.npy")
                np.save(path, shape(name, points, 7) + RNG.standard_normal(points))
                runs = [
                    subprocess.check_output([sys.executable, "-c", _ONE_FIT, path]) for _ in "123"
                ]
            cells.append(np.median([list(map(float, run.split())) for run in runs], axis=0))
        (short, _), (long, memory) = cells
        rows.append(
            [name, f"{short:.2f}", f"{long:.2f}", f"{long / short:.1f}", f"{memory / 1e6:.2f}"]
        )
    header = ["shape", "100,000 points, s", "1,000,000 points, s", "ratio", "peak memory, GB"]
    print_table("Long curves, each in a new process", header, rows)


def workers() -> None:
    data = shape("peaks", 1000, 5) + RNG.standard_normal((1000, 1000))
    one, two = (seconds(partial(wc.fit_many, data, n_jobs=jobs)) for jobs in (1, 2))
    header = ["one worker, s", "two workers with start-up, s", "ratio"]
    print_table(
        "1000 curves of 1000 points", header, [[f"{one:.1f}", f"{two:.1f}", f"{one / two:.2f}"]]
    )


def command() -> None:
    with tempfile.TemporaryDirectory() as folder:
        columns = np.c_[midpoints(2000), shape("peaks", 2000, 5) + RNG.standard_normal(2000)]
        np.savetxt(Path(folder, "in.csv"), columns, "%.6g", ",", header="x,y", comments="")
        rows = []
        for line in ("--help", "fit in.csv --out b.csv", "fit in.csv --out b.csv --plot b.png"):
            run = partial(subprocess.check_output, [COMMAND, *line.split()], cwd=folder)
            rows.append(
                [f"`wavecred {line}`", f"{np.median([seconds(run) for _ in range(5)]):.2f}"]
            )
    print_table("The command on 2000 rows, whole process", ["command", "s"], rows)


def _feature_file(folder: str, points: int) -> dict[str, Array]:
    """Write a file with a column for each kind of noise, and return its columns."""
    f, noise = shape("peaks", points, 5), RNG.standard_normal((2, points))
    bars, uneven = 10 ** RNG.uniform(-0.5, 0.5, points), np.sort(RNG.random(points))
    columns = {
        "x": midpoints(points),
        "y": f + noise[0],
        "other": f + noise[1],
        "smoothed": f + np.convolve(noise[0], np.full(5, 5**-0.5), "same"),
        "varying": f + noise[0] * np.geomspace(0.3, 3, points),
        "counts": RNG.poisson(10 + 20 * (f - f.min())).astype(float),
        "barred": f + bars * noise[0],
        "bars": bars,
        "uneven": uneven,
        "at_uneven": shape("peaks", uneven, 5) + noise[0],
    }
    table, header = np.array(list(columns.values())).T, ",".join(columns)
    np.savetxt(Path(folder, "in.csv"), table, "%.8g", ",", header=header, comments="")
    return columns


def _features(folder: str, c: dict[str, Array]) -> dict[str, tuple[Any, str]]:
    """Return each feature as a call, fit included, and as a command."""

    def fit(y: str = "y", x: str = "x", **options: Any) -> wc.Fit:
        return wc.fit(c[y], c[x], **options)

    def plot() -> None:
        fit().band().plot(Figure().subplots()).figure.savefig(Path(folder, "p.png"))

    gaussian, slab = wc.Gaussian(), wc.SpikeSlab()
    return {
        "reading": (lambda: wc.read(Path(folder, "in.csv"), x="x", y="y"), ""),
        "band": (lambda: fit().band(), "fit --y y"),
        "band, table written": (None, "fit --y y --out b.csv"),
        "band, plotted": (plot, "fit --y y --plot p.png"),
        "correlated noise": (lambda: fit("smoothed").band(), "fit --y smoothed"),
        "varying noise": (lambda: fit("varying").band(), "fit --y varying"),
        "counts": (lambda: fit("counts").band(), "fit --y counts"),
        "error bars": (
            lambda: fit("barred", sigma=c["bars"]).band(),
            "fit --y barred --error bars",
        ),
        "uneven x": (lambda: fit("at_uneven", "uneven").band(), "fit --x uneven --y at_uneven"),
        "a grid of 100,000": (lambda: fit().at(100_000).band(), "fit --y y --grid 100000"),
        "100 draws": (lambda: fit().sample(100), ""),
        "Gaussian prior": (lambda: fit(prior=gaussian).band(), "fit --y y --prior gaussian"),
        "spike and slab": (lambda: fit(prior=slab).band(), "fit --y y --prior spike-slab"),
        "ℓ2 ball, Gaussian prior": (lambda: fit(prior=gaussian).ball("l2"), ""),
        "ellipsoid, Gaussian prior": (lambda: fit(prior=gaussian).ball("ellipsoid"), ""),
        "multiscale ball, default prior": (lambda: fit().ball("multiscale"), ""),
        "Hölder band": (lambda: fit(prior=gaussian).holder_band(0.5, 100), ""),
        "Ray's band": (lambda: fit().ray_band(), ""),
        "compare": (lambda: wc.compare(fit()), "compare --y y"),
        "averaged band": (lambda: fit().averaged_band(0.05), "average --y y --width 0.05"),
        "features": (lambda: fit().features(), "features --y y"),
        "difference": (lambda: wc.difference(fit(), fit("other")).band(), "diff --y y --y other"),
        "reference": (lambda: fit().departures(2), "reference --y y --value 2"),
        "area": (lambda: fit().area(0.1, 0.3), "quantity --y y --area 0.1 0.3"),
        "peak": (lambda: fit().peak(0.1, 0.23), "quantity --y y --peak 0.1 0.23"),
    }


def features() -> None:
    rows: dict[str, list[str]] = {}
    for points in (200, 5000, 200_000):
        with tempfile.TemporaryDirectory() as folder:
            for name, (call, line) in _features(folder, _feature_file(folder, points)).items():
                cells = ["–", "–"]
                if call:
                    cells[0] = f"{min(seconds(call) for _ in range(1 + (points < 10_000))):.2g}"
                if line:
                    verb, *options = line.split()
                    words = [COMMAND, verb, "in.csv", "--x", "x", *options]
                    cells[1] = f"{seconds(partial(subprocess.check_output, words, cwd=folder)):.2g}"
                rows.setdefault(name, [name]).append(" / ".join(cells))
    header = ["feature", "200 points", "5000 points", "200,000 points"]
    print_table("Seconds in Python / from the command", header, list(rows.values()))


TABLES = {table.__name__: table for table in (peers, scale, workers, command, features)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", metavar="TABLE", help=", ".join(TABLES))
    for chosen in parser.parse_args().tables or TABLES:
        TABLES[chosen]()
