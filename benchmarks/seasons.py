"""The figures in docs/seasons.md and docs/scales.md: ``python benchmarks/seasons.py [SHARE]``.

SHARE scales the number of repeats.
"""

from tables import print_table, seconds  # isort: skip  (it sets the threads before numpy loads)

import sys
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy.signal import lfilter

import wavecred as wc
from wavecred.view import view_of
from wavecred.wavelets.arrays import Array

Shape = Callable[[Array], Array]


def wave(turns: Array) -> Array:
    return 8 * np.sin(2 * np.pi * turns + 1)


def eclipse(turns: Array) -> Array:
    return -10 * np.exp(30 * (np.cos(2 * np.pi * turns) - 1))


def sawtooth(turns: Array) -> Array:
    return 10 * ((turns + 0.3001) % 1 - 0.5)


def bend(t: Array) -> Array:
    return 10 * t + 2 * np.sin(2 * np.pi * t)


def noise(size: int, phi: float, rng: Generator) -> Array:
    """Draw autoregressive noise with an sd of 1."""
    return lfilter([np.sqrt(1 - phi**2)], [1, -phi], rng.standard_normal(size + 200))[200:]


def scores(band: wc.Band, truth: Array) -> list[float]:
    return [band.contains(truth), np.mean(band.upper - band.lower)]


def cells(trials: list[list[float]]) -> list[str]:
    """Return the mean coverage and width of each band."""
    return [f"{share:.2f}, {width:.2f}" for share, width in np.mean(trials, axis=0).reshape(-1, 2)]


def seasons(rng: Generator, repeats: int) -> None:
    rows = []
    for name, trend, periods, length, growth, phi in (
        ("a line; 25 periods of 12", lambda t: 10 * t, 25, 12, 0, 0),
        ("a bend", bend, 25, 12, 0, 0),
        ("a step of 8σ", lambda t: 8.0 * (t > 0.45), 25, 12, 0, 0),
        ("a bend; the cycle triples", bend, 25, 12, 1, 0),
        ("a bend; AR(1) noise, φ = 0.5", bend, 25, 12, 0, 0.5),
        ("a bend; 3 periods of 12", bend, 3, 12, 0, 0),
        ("a bend; 10 periods of 52.18", bend, 10, 52.18, 0, 0),
        ("the same; AR(1) noise, φ = 0.8", bend, 10, 52.18, 0, 0.8),
        ("a step of 40σ; 3 periods of 12", lambda t: 40.0 * (t > 0.45), 3, 12, 0, 0),
    ):
        x = np.arange(float(round(periods * length)))
        t, trials = x / x[-1], []
        f = trend(t) + (1 + growth * (t - 0.5)) * wave(x / length)
        for _ in range(repeats):
            fit = wc.fit(f + noise(x.size, phi, rng), season=length)
            parts = (fit.trend, trend(t)), (fit.cycle, wave(fit.cycle.x / length)), (fit, f)
            trials.append([score for part, truth in parts for score in scores(part.band(), truth)])
        rows.append([name, *cells(trials)])
    title = f"season=, a wave of amplitude 8σ: coverage, width; {repeats} repeats"
    print_table(title, ["trend", "its band", "the cycle's", "their sum's"], rows)


def periods(rng: Generator, repeats: int) -> None:
    rows = []
    for name, design, period, phi in (
        ("300 at random", lambda: rng.uniform(0, 50, 300), 0.73, 0),
        ("24 in one period", lambda: np.arange(24.0), 24, 0),
        ("20 periods of 24", lambda: np.arange(480.0), 24, 0),
        ("the same; AR(1) noise, φ = 0.8", lambda: np.arange(480.0), 24, 0.8),
        ("10 periods of 52.18; φ = 0.95", lambda: np.arange(522.0), 52.18, 0.95),
        ("5 periods of 365.25; φ = 0.8", lambda: np.arange(1826.0), 365.25, 0.8),
    ):
        trials: list[list[float]] = [[] for _ in range(repeats)]
        for shape in (wave, eclipse, sawtooth):
            for trial in trials:
                x = design()
                fit = wc.fit(shape(x / period) + noise(x.size, phi, rng), x, period=period)
                trial += scores(fit.band(), shape(fit.x / period))
        rows.append([name, *cells(trials)])
    header = ["points", "wave", "eclipse on the seam", "sawtooth"]
    print_table(f"period=: coverage, width; {repeats} repeats", header, rows)


def averages(rng: Generator, repeats: int) -> None:
    """The band's error is the averaged noise whatever the curve, so one fit serves every trial."""
    size, rows = 1024, []
    even = np.arange(size) / size
    for name, x, sigma, kind in (
        ("white", even, 1.0, "white"),
        ("AR(1), φ = 0.8", even, 1.0, "ar1:0.8"),
        ("moving average of 11", even, 1.0, "ma:11"),
        ("error bars spread 10-fold", even, 10 ** rng.random(size), "white"),
        ("white, clustered x", np.sort(rng.random(size)) ** 3, 1.0, "white"),
    ):
        fit = wc.fit(rng.standard_normal(size), x, sigma=sigma, noise=kind)
        bands = [fit.averaged_band(width) for width in (0.5 / size, 4 / size, 0.01, 0.1, 0.5, 1)]
        inside = [
            [band.contains(band.estimate + band.windows.average(errors)) for band in bands]
            for errors in view_of(fit).inference.noise.sample(repeats, rng)
        ]
        shares = np.mean(inside, axis=0)
        rows.append([name, f"{shares.min():.3f}", f"{shares.max():.3f}"])
    title = f"Averaged band, known noise: coverage over six widths; {repeats} repeats"
    print_table(title, ["noise", "least", "most"], rows)


def scales(rng: Generator, repeats: int) -> None:
    t, rows = np.linspace(0, 1, 100), []
    growth, line = 1 / (0.001 + np.exp(-12 * t)), 0.3 + 20 * np.exp(-(((t - 0.5) / 0.08) ** 2))
    share = 1 / (1 + np.exp((0.5 - t) / 0.05))
    normal = partial(rng.standard_normal, t.size)
    cases: tuple[tuple[str, Array, Callable[[], Array], dict[str, Any]], ...] = (
        (
            "1000-fold growth, 10% noise; `log=True`",
            growth,
            lambda: growth * np.exp(0.1 * normal()),
            {"log": True},
        ),
        (
            "a share, sd 0.05; `bounds=(0, 1)`",
            share,
            lambda: share + 0.05 * normal(),
            {"bounds": (0, 1)},
        ),
        ("counts, a peak of 20 on 0.3", line, lambda: rng.poisson(line), {}),
    )
    for name, f, draw, options in cases:
        trials = []
        for _ in range(repeats):
            y = draw()
            fit, plain = wc.fit(y, t, **options), wc.fit(y, t, bounds=(None, None))
            covered, width = scores(fit.band(), f)
            area = fit.area().contains(np.trapezoid(f, t))
            trials.append([covered, area, width / scores(plain.band(), f)[1]])
        rows.append([name, *(f"{value:.2f}" for value in np.mean(trials, axis=0))])
    header = ["100 points", "band covers", "area covers", "width over a plain fit's"]
    print_table(f"Scales; {repeats} repeats", header, rows)


def speed(rng: Generator) -> None:
    columns = []
    for size, repeats in ((200, 9), (5000, 3), (200_000, 1)):
        y = 50 + wave(np.arange(size) / 12) + rng.standard_normal(size)
        fit = wc.fit(y)
        calls = {
            f"{name}={value}": partial(wc.fit, y, **{name: value})
            for name, value in (
                ("log", True),
                ("bounds", (0, 99)),
                ("period", 12),
                ("period", 4 * np.pi),
                ("season", 12),
                ("season", 4 * np.pi),
            )
        } | {"averaged_band": partial(fit.averaged_band, 12)}
        one = seconds(partial(wc.fit, y), repeats)
        columns.append([f"{seconds(call, repeats) / one:.1f}" for call in calls.values()])
    rows = [list(row) for row in zip(calls, *columns, strict=True)]
    print_table("Time, in plain fits", ["call", "200 points", "5000", "200,000"], rows)


if __name__ == "__main__":
    generator, scale = np.random.default_rng(2024), float(sys.argv[1]) if sys.argv[1:] else 1
    seasons(generator, round(100 * scale))
    periods(generator, round(100 * scale))
    averages(generator, round(2000 * scale))
    scales(generator, round(200 * scale))
    speed(generator)
