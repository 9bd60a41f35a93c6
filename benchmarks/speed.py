"""Time every feature, and the band beside its peers: ``python benchmarks/speed.py [TABLE ...]``.

Times are CPU time on one thread, except in the table of workers.
"""

from tables import print_table, seconds, timed_rows  # isort: skip  (it sets threads before numpy)

import argparse
import compileall
import contextlib
import io
import pickle
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import speed_cases
from scipy.signal import lfilter
from scipy.stats import gmean

import wavecred as wc
from wavecred import bands, bayes, wavelets
from wavecred.bayes.population.shapes import SUITE, shape
from wavecred.commands import main
from wavecred.wavelets.arrays import Array

COMMAND = str(Path(sys.executable).with_name("wavecred"))
PEERS_PYTHON = Path(__file__).parents[1] / "build/peers/bin/python"
RNG = np.random.default_rng(2027)
LENGTHS = (30, 200, 5000, 200_000)
QUICK = 0.1  # seconds; a quicker call is timed again, as its first may have loaded something


def _wavecred(y: Array) -> tuple[Array, Array]:
    band = wc.fit(y).band(0.95)
    return band.estimate, (band.upper - band.lower) / 2


def _peer(program: str | Path, script: str, option: str, data: Array) -> Array:
    """Run a script that gives each curve a row: seconds, the estimate, then the half-width."""
    with tempfile.TemporaryDirectory() as folder:
        given, returned = Path(folder, "in"), Path(folder, "out")
        data.tofile(given)
        arguments = given, returned, str(data.shape[1]), option
        subprocess.run([program, Path(__file__).with_name(script), *arguments], check=True)
        return np.fromfile(returned).reshape(len(data), -1)


def _noise(size: tuple[int, ...], correlation: float) -> Array:
    """Return rows of stationary AR(1) noise with a standard deviation of 1."""
    shocks = RNG.standard_normal(size)
    shocks[:, 1:] *= np.sqrt(1 - correlation**2)
    return lfilter([1], [1, -correlation], shocks)


def peers() -> None:
    if not (shutil.which("Rscript") and PEERS_PYTHON.exists()):
        sys.exit("Install the peers first, as docs/benchmarks.md says.")
    mgcv = partial(_peer, "Rscript", "mgcv_band.R")
    in_python = partial(_peer, PEERS_PYTHON, "python_peers.py")
    methods = {
        "wavecred": partial(timed_rows, _wavecred),
        "mgcv, sup-t band": partial(mgcv, "white"),
        "pyGAM, pointwise interval": partial(in_python, "pygam"),
        "scikit-image, no band": partial(in_python, "skimage"),
    }
    for points, repeats, correlation in ((1000, 15, 0), (1000, 8, 0.6), (50_000, 2, 0)):
        truths = np.repeat([shape(name, points, sd) for name, sd in SUITE], repeats, axis=0)
        data = truths + _noise(truths.shape, correlation)
        results = {name: method(data) for name, method in methods.items()}
        if correlation:
            results["mgcv, told that the noise is AR(1)"] = mgcv("ar1", data)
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
        noise = f"AR(1) noise with φ = {correlation}" if correlation else "white noise"
        print_table(f"{points:,} points, {len(data)} curves, {noise}", header, rows)


_ONE_FIT = """
import sys, time, numpy as np, wavecred as wc
y, fit = np.load(sys.argv[1]), wc.fit
start = time.process_time()
fit(y).band(0.95)
status = open("/proc/self/status").read()
print(time.process_time() - start, status.split("VmHWM:")[1].split()[0])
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
    one, two = (seconds(partial(wc.fit_many, data, n_jobs=n), 1, time.perf_counter) for n in (1, 2))
    header = ["one worker, s", "two workers with start-up, s", "ratio"]
    print_table(
        "1000 curves of 1000 points", header, [[f"{one:.1f}", f"{two:.1f}", f"{one / two:.2f}"]]
    )


def _folders() -> Iterator[tuple[Path, int]]:
    """Work in a folder of files for each length in turn."""
    for points in LENGTHS:
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            speed_cases.write_files(Path(folder), points)
            yield Path(folder), points


def _warm(make: Callable[[], Callable[[], object]], points: int) -> float:
    """Return the time of a call that is made afresh, and whose modules are loaded."""
    first = seconds(make())
    return min(first, seconds(make())) if first < QUICK or points == LENGTHS[0] else first


def _ms(took: float) -> str:
    return f"{float(f'{1e3 * took:.2g}'):,g}"


def features() -> None:
    fits: dict[str, list[str]] = {}
    questions: dict[str, list[str]] = {}
    for folder, points in _folders():
        for name, call in speed_cases.fits(folder, points).items():
            fits.setdefault(name, [name]).append(_ms(_warm(partial(partial, call), points)))
        for name, (fit, ask) in speed_cases.questions(folder, points).items():
            # A copy has none of the answers that a fit keeps.
            took = _warm(lambda f=fit, a=ask: partial(a, pickle.loads(pickle.dumps(f))), points)
            questions.setdefault(name, [name]).append(_ms(took))
    header = [f"{points:,} points" for points in LENGTHS]
    print_table("From data to band in Python, ms", ["feature", *header], list(fits.values()))
    print_table("Given the fit, ms", ["question", *header], list(questions.values()))


def _process(line: str) -> float:
    def children() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    return seconds(partial(subprocess.check_output, [COMMAND, *line.split()]), 1, children)


def _run(line: str) -> None:
    with contextlib.redirect_stdout(io.StringIO()):
        if main(line.split()):
            sys.exit(f"wavecred {line} failed")


def command() -> None:
    for package in (wc, bands, bayes, wavelets):  # as an installer does
        compileall.compile_dir(package.__path__[0], quiet=1)
    rows = [["`--help`", _ms(_process("--help")), *[""] * len(LENGTHS)]]
    rows += [[f"`{line}`"] for line in speed_cases.COMMANDS]
    for _, points in _folders():
        for row, line in zip(rows[1:], speed_cases.COMMANDS, strict=True):
            work = _warm(partial(partial, _run, line), points)
            row += [_ms(_process(line) - work)] if points == LENGTHS[0] else []
            row.append(_ms(work))
    header = ["wavecred", "start-up", *(f"{points:,} points" for points in LENGTHS)]
    print_table("The command, ms: a whole process takes the start-up plus the work", header, rows)


TABLES = {table.__name__: table for table in (peers, scale, workers, command, features)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", metavar="TABLE", help=", ".join(TABLES))
    for chosen in parser.parse_args().tables or TABLES:
        TABLES[chosen]()
