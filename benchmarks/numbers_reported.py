"""Print the tables of docs/rates.md, peaks.md and questions.md.

``python benchmarks/numbers_reported.py [TABLE ...] [--share 0.2]``
"""

from tables import print_table, seconds  # isort: skip  (it sets the threads before numpy loads)

import argparse
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy.special import erfc

import wavecred as wc
from wavecred.bayes.noise.model import Noise
from wavecred.bayes.population.shapes import midpoints
from wavecred.wavelets.arrays import Array

Generator = np.random.Generator
Shape = Callable[[Array], Array]
MEASURES = "position", "height", "fwhm", "area"
FWHM_PER_SD = 2 * np.sqrt(2 * np.log(2))
FINE = np.linspace(0, 1, 20_001)


def logistic(t: Array) -> Array:
    return 1 / (1 + np.exp(-(t - 0.45) / 0.07))


def gaussian(u: Array) -> Array:
    return np.exp(-(u**2) / 2)


SMOOTH: dict[str, Shape] = {
    "sigmoid, 20σ": lambda t: 20 * logistic(t),
    "sigmoid, 100σ": lambda t: 100 * logistic(t),
    "decay": lambda t: 30 * np.exp(-t / 0.25),
    "bump": lambda t: 10 * gaussian((t - 0.55) / 0.08),
    "uptake": lambda t: 30 * (np.exp(-t / 0.35) - np.exp(-t / 0.08)),
    "wave": lambda t: 4 * np.sin(3 * np.pi * t),
}
LONG_FLATS: list[Shape] = [lambda t: 2 * t + 5 * (t > 0.3), lambda t: 30 * np.exp(12 * (t - 1))]
TRANSITIONS: dict[str, Shape] = {
    "logistic, 20σ": SMOOTH["sigmoid, 20σ"],
    "Gompertz, 100σ": lambda t: 100 * np.exp(-np.exp(-(t - 0.35) / 0.1)),
    "melting, 300σ": lambda t: 300 * (1 - 0.3 * t) / (1 + np.exp((t - 0.6) / 0.035)),
}
# Each is a function of x in sds of its Gaussian part, with its peaks' rough places.
LINES: dict[str, tuple[Shape, tuple[float, ...]]] = {
    "Lorentzian": (lambda u: 1 / (1 + (2 * u / FWHM_PER_SD) ** 2), (0,)),
    "tailing": (lambda u: np.exp(1 / 8 - u / 2) * erfc((0.5 - u) / np.sqrt(2)), (1,)),
    "overlapping": (lambda u: gaussian(u) + 0.6 * gaussian(u - 3.5), (0, 3.5)),
}


def cells(covered: Any, widths: Any, digits: str = ".1f") -> list[str]:
    """Spell each column's coverage and median width."""
    pairs = zip(np.mean(covered, axis=0), np.nanmedian(widths, axis=0), strict=True)
    return [f"{share:.2f}, {width:{digits}}" for share, width in pairs]


def slopes(rng: Generator, share: float) -> None:
    repeats, t, rows, means = round(150 * share), midpoints(100), [], []
    for name, f in SMOOTH.items():
        covered, widths = [], []
        for _ in range(repeats):
            fit = wc.fit(f(t) + rng.standard_normal(t.size), t)
            both = fit.derivative(), fit.derivative(0.2)
            bands = [slope.band() for slope in both]
            covered.append([b.contains(slope.of(f)) for b, slope in zip(bands, both, strict=True)])
            widths.append([np.mean(band.upper - band.lower) for band in bands])
        rows.append([name, *cells(covered, [np.mean(widths, axis=0)], ".0f")])
        means.append([*np.mean(covered, axis=0), *np.mean(widths, axis=0)])
    rows.append(["mean", *cells(np.array(means)[:, :2], [np.mean(means, axis=0)[2:]], ".0f")])
    title = f"Slope bands at 100 points: coverage, mean width in σ per unit of x; {repeats} repeats"
    print_table(title, ["curve", "default", "`width=0.2`"], rows)
    t, held = midpoints(2000), []
    for f in [*SMOOTH.values(), *TRANSITIONS.values(), *LONG_FLATS] * (repeats // 8):
        slope = wc.fit(f(t) + rng.standard_normal(t.size), t).derivative()
        held.append(slope.band().contains(slope.of(f)))
    print(f"At 2000 points, with long flats too: {np.mean(held):.3f} of {len(held)}")


def transitions(rng: Generator, share: float) -> None:
    repeats, rows = round(150 * share), []
    for name, f in TRANSITIONS.items():
        values, slope = f(FINE), np.gradient(f(FINE), FINE)
        top, heights = np.abs(slope).argmax(), np.array([0.2, 0.5]) * values.max()
        places = [FINE[np.abs(values - height).argmin()] for height in heights]
        for n in (30, 100):
            covered, widths = [], []
            for _ in range(repeats):
                t = (np.arange(n) + rng.random()) / n
                fit = wc.fit(f(t) + rng.standard_normal(n), t)
                steepest = fit.steepest()
                found = [*map(fit.crossing, heights), steepest.position, steepest.slope]
                truths = [*places, FINE[top], slope[top]]
                covered.append([i.contains(v) for i, v in zip(found, truths, strict=True)])
                units = 1, 1, 1, abs(slope[top])
                widths.append(100 * np.array([i.upper - i.lower for i in found]) / units)
            rows.append([name, f"{n}", *cells(covered, widths)])
    header = ["curve", "points", "crossing at 20%", "at 50%", "steepest: position", "slope"]
    title = f"Coverage, and width in % of the range or of the slope; {repeats} repeats"
    print_table(title, header, rows)


def by_definition(shape: Shape, places: tuple[float, ...]) -> Array:
    """Return the first line's four numbers as docs/peaks.md defines them, on a fine grid."""
    u = np.linspace(-40, 40, 80_001)
    f, found = shape(u), np.array([[place, place, 3.0] for place in places])
    between = (u > places[0]) & (u < places[-1])
    valley = u[between][f[between].argmin()] if between.any() else np.inf
    for _ in range(20):
        (apex, middle, width), (_, last, last_width) = found[0], found[-1]
        left, right, foot = middle - 1.75 * width, last + 1.75 * last_width, 2.25 * width
        feet = (u > left - foot) & (u < left), (u > right) & (u < right + foot)
        line = np.polyfit([u[foot].mean() for foot in feet], [f[foot].mean() for foot in feet], 1)
        net = f - np.polyval(line, u)
        for row, own in zip(found, (u <= valley, u > valley), strict=False):
            top = np.where(own & (u > left) & (u < right), net, -np.inf).argmax()
            half = u[own & (net >= net[top] / 2)]
            row[:] = u[top], half.mean(), np.ptp(half)
    area = np.trapezoid(net * ((u > left) & (u < min(valley, middle + 1.75 * width))), u)
    return np.array([apex, np.interp(apex, u, net), width, area])


def least_squares_widths(x: Array, centre: float, sd: float, height: float, noise: Noise) -> Array:
    """Return the widths of the intervals from a Gaussian and a line, with the noise known."""
    u = (x - centre) / sd
    g = gaussian(u)
    jacobian = np.column_stack([height * g * u / sd, g, height * g * u**2 / sd, x**0, x])
    lags = np.abs(np.subtract.outer(np.arange(x.size), np.arange(x.size)))
    covariance = np.pad(noise.correlation, (0, x.size))[lags]
    inverse = np.linalg.inv(jacobian.T @ np.linalg.solve(covariance, jacobian))[:3, :3]
    area = np.sqrt(2 * np.pi) * np.array([0, sd, height])
    gradients = np.vstack([np.diag([1, 1, FWHM_PER_SD]), area])
    return 2 * 1.96 * np.sqrt(np.diagonal(gradients @ inverse @ gradients.T))


def peak_trials(
    rng: Generator, repeats: int, shape: Shape, truth: Array, sd: float, height: float, noise: Noise
) -> list[str]:
    """Return the coverage and the width of each number; a line that is not listed is a miss."""
    x, covered, widths = np.arange(noise.sd.size, dtype=float), [], []
    for errors in noise.sample(repeats, rng):
        centre = x.size * rng.uniform(0.45, 0.55)
        table = wc.fit(height * shape((x - centre) / sd) + x / 30 + errors, x).peak_table().table()
        wanted = truth * (sd, height, sd, sd * height) + (centre, 0, 0, 0)
        if table["position"].size == 0:
            covered.append([False] * 4)
            continue
        row = np.abs(table["position"] - wanted[0]).argmin()
        lower, upper = (
            np.array([table[m + e][row] for m in MEASURES]) for e in ("_lower", "_upper")
        )
        covered.append((lower <= wanted) & (wanted <= upper))
        widths.append(upper - lower)
    best = least_squares_widths(x, x.size / 2, sd, height, noise)
    return cells(covered, np.array(widths) / best)


def peaks(rng: Generator, share: float) -> None:
    repeats, rows, white = round(200 * share), [], Noise(np.ones(300))
    exact = np.array([0, 1, FWHM_PER_SD, np.sqrt(2 * np.pi)])
    for sd, height in ((1.5, 10), (5, 10), (15, 10), (1.5, 1000), (5, 1000)):
        found = peak_trials(rng, repeats, gaussian, exact, sd, height, white)
        rows.append(["Gaussian", f"{height}", f"{FWHM_PER_SD * sd:.2g}", *found])
    correlated = Noise(np.ones(600), 0.6 ** np.arange(30))
    found = peak_trials(rng, repeats, gaussian, exact, 5, 20, correlated)
    rows.append(["Gaussian, AR(0.6) noise", "20", f"{FWHM_PER_SD * 5:.2g}", *found])
    for name, (shape, places) in LINES.items():
        truth = by_definition(shape, places)
        for height in (20, 300):
            found = peak_trials(rng, repeats, shape, truth, 5, height / truth[1], white)
            rows.append([name, f"{height}", f"{5 * truth[2]:.2g}", *found])
    title = f"Peak tables: coverage, width over least squares on a Gaussian; {repeats} repeats"
    print_table(title, ["line", "height, σ", "samples across", *MEASURES], rows)
    kept = by_definition(*LINES["Lorentzian"])[1:] / (1, FWHM_PER_SD, np.pi * FWHM_PER_SD / 2)
    print("\nOf a Lorentzian's height, width and area, the definitions keep", kept.round(2))


def quantities(rng: Generator, share: float) -> None:
    repeats, t, rows = round(100 * share), midpoints(200), []
    for name, sd, height in (
        ("broad, 5σ", 0.1, 5),
        ("weak, 2σ", 0.03, 2),
        ("narrow, 50σ", 0.01, 50),
    ):
        covered = []
        for _ in range(repeats):
            centre = rng.uniform(0.45, 0.55)
            fit = wc.fit(height * gaussian((t - centre) / sd) + rng.standard_normal(t.size), t)
            peak, area = fit.peak(), fit.area().contains(height * sd * np.sqrt(2 * np.pi))
            covered.append([area, peak.height.contains(height), peak.position.contains(centre)])
        rows.append([name, *(f"{share:.2f}" for share in np.mean(covered, axis=0))])
    title = f"Coverage of `area` and `peak` at 200 points; {repeats} repeats"
    print_table(title, ["Gaussian peak", "area", "height", "position"], rows)


def false_alarms(rng: Generator, share: float) -> None:
    repeats, t, rows = round(100 * share), midpoints(200), []
    for name, noise, x in (
        ("white", Noise(np.ones(t.size)), t),
        ("white, random x", Noise(np.ones(t.size)), rng.random(t.size)),
        ("sd changing 10-fold", Noise(10**t), t),
        ("AR(0.6)", Noise(np.ones(t.size), 0.6 ** np.arange(30)), t),
    ):
        wrong = [
            [
                bool(fit.features()),
                bool(fit.departures(0)),
                not fit.area(0.3, 0.6).contains(0),
                bool(fit.derivative().departures()),
                bool(fit.derivative(0.1).departures()),
            ]
            for fit in (wc.fit(y, x) for y in noise.sample(repeats, rng))
        ]
        rows.append([name, *(f"{share:.2f}" for share in np.mean(wrong, axis=0))])
    header = ["noise", "`features`", "`departures`", "`area`", "`derivative`", "with `width`"]
    print_table(f"Wrong answers on 200 points of pure noise; {repeats} repeats", header, rows)


def speed(rng: Generator, share: float) -> None:
    calls: dict[str, Callable[[wc.Fit], Any]] = {
        "`derivative`": lambda fit: fit.derivative().band(),
        "with `width`": lambda fit: fit.derivative(0.05).band(),
        "`steepest`": lambda fit: fit.steepest(),
        "`crossing`": lambda fit: fit.crossing(15),
        "`peak`": lambda fit: fit.peak(),
        "`peak_table`": lambda fit: fit.peak_table(),
    }
    rows = []
    for n, count, repeats in ((200, 3, 5), (5000, 20, 3), (5000, 100, 3), (200_000, 150, 1)):
        t = midpoints(n)
        y = 30 * gaussian(((t * count) % 1 - 0.5) / 0.04) + rng.standard_normal(n)
        fit, unit = wc.fit(y, t), seconds(partial(wc.fit, y, t), repeats)
        times = [seconds(partial(call, fit), repeats) / unit for call in calls.values()]
        rows.append([f"{n:,}", f"{count}", *(f"{ratio:.1f}" for ratio in times)])
    print_table("Time, in fits", ["points", "peaks", *calls], rows)


TABLES = {
    table.__name__: table for table in (slopes, transitions, peaks, quantities, false_alarms, speed)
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
