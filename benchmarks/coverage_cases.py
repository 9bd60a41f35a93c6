"""The curves and noises on which the default band is measured. None is used in training."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any

import numpy as np
from scipy.signal import butter, ellip, lfilter, resample, savgol_coeffs, sawtooth
from scipy.special import airy, expit, gammainc, j0, ndtri

from wavecred.bayes.population.shapes import SUITE, midpoints, shape
from wavecred.wavelets.arrays import Array

Generator = np.random.Generator
Curves = dict[str, Callable[[Array], Array]]


@cache
def _even_shape(name: str, points: int, sd: float) -> Array:
    return shape(name, points, sd)


def _suite_curve(name: str, sd: float, t: Array) -> Array:
    even = np.array_equal(t, midpoints(t.size))
    return _even_shape(name, t.size, sd) if even else shape(name, t, sd)


SUITE_CURVES = {f"{name}, sd {sd:g}": partial(_suite_curve, name, sd) for name, sd in SUITE}


SHORT: Curves = {
    "flat": lambda t: 0 * t,
    "line": lambda t: 10 * t,
    "growth, 20σ": lambda t: 20 * expit((t - 0.45) / 0.07),
    "growth, 100σ": lambda t: 100 * expit((t - 0.45) / 0.07),
    "decay": lambda t: 30 * np.exp(-t / 0.25),
    "hump": lambda t: 10 * np.exp(-(((t - 0.55) / 0.08) ** 2) / 2),
    "rise and fall": lambda t: 30 * (np.exp(-t / 0.35) - np.exp(-t / 0.08)),
    "sine": lambda t: 4 * np.sin(3 * np.pi * t),
    "step": lambda t: 4.0 * (t > 0.3),
}

OTHERS: Curves = {
    "steep ramp, 1000σ": lambda t: 1000 * t,
    "exponential decay, 200σ": lambda t: 200 * np.exp(-12 * t),
    "sigmoid": lambda t: 8 / (1 + np.exp(-(t - 0.4) / 0.015)),
    "sawtooth": lambda t: 4 * sawtooth(2 * np.pi * 6.3 * t),
    "square wave, 3σ steps": lambda t: 1.5 * np.sign(np.sin(2 * np.pi * 4.4 * t + 1)),
    "sinc": lambda t: 12 * np.sinc(60 * (t - 0.45)),
    "hum of 0.8σ, 8 points a period": lambda t: 3 * t + 0.8 * np.sin(np.pi / 4 * t * t.size),
    "hum of 0.8σ, 2.7 points a period": lambda t: 3 * t + 0.8 * np.sin(2.3 * t * t.size),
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

# No family of the prior holds these.
STRANGE: Curves = {
    "Fano resonance": lambda t: 5 * (1.5 + (u := (t - 0.4) / 0.01)) ** 2 / (1 + u**2),
    "Airy function": lambda t: 15 * airy(8 - 45 * t)[0],
    "Bessel rings on a log scale": lambda t: 6 * np.log(j0(40 * t) ** 2 + 0.002),
    "resonance with a pole": lambda t: np.clip(0.3 / (t - 0.6003), -200, 200),
    "Weierstrass function": lambda t: 5 * sum(0.6**k * np.cos(3**k * 4 * t) for k in range(7)),
    "devil's staircase": lambda t: 30 * sum((t * 3**k % 3 > 1.5) * 0.3**k for k in range(1, 5)),
    "smooth, 1e9σ": lambda t: shape("smooth", t, 1e9),
    "blocks, 1e9σ": lambda t: shape("blocks", t, 1e9),
    "doppler, 1e9σ": lambda t: shape("doppler", t, 1e9),
}


def cusp_on_an_edge(t: Array) -> Array:
    return 20 * np.sqrt(np.abs(t - 0.4)) + 20 * expit((t - 0.4) / 0.02)


def lone_line(t: Array) -> Array:
    return 3 * t + 7 * np.exp(-0.5 * ((t - 0.37) * t.size / 1.3) ** 2)


@dataclass(frozen=True)
class Data:
    """Values around the truth `f`, the noise's sd, and the options that go with them.

    Tied values are the rows of `y`.
    """

    y: Array
    f: Array
    sd: Array | float = 1.0
    options: dict[str, Any] = field(default_factory=dict)


# From a function of t, and a number of points.
Noise = Callable[[Callable[[Array], Array], int, Generator], Data]


def _filtered(taps: Array, poles: tuple[float, ...] = (1,), white: float = 0) -> Noise:
    """Return filtered noise, of which a share of the variance is replaced by white."""
    gain = np.linalg.norm(lfilter(taps, poles, np.eye(300)[0]))

    def noise(curve: Callable[[Array], Array], n: int, rng: Generator) -> Data:
        coloured = lfilter(taps, poles, rng.standard_normal(n + 300))[300:] / gain
        f = curve(midpoints(n))
        return Data(f + (1 - white) ** 0.5 * coloured + white**0.5 * rng.standard_normal(n), f)

    return noise


def _sized(size: Callable[[Array, Generator], Array], stated: bool = False) -> Noise:
    def noise(curve: Callable[[Array], Array], n: int, rng: Generator) -> Data:
        f, sd = curve(midpoints(n)), size(midpoints(n), rng)
        return Data(f + sd * rng.standard_normal(n), f, sd, {"sigma": sd} if stated else {})

    return noise


def _added(values: Callable[[int, Generator], Array]) -> Noise:
    def noise(curve: Callable[[Array], Array], n: int, rng: Generator) -> Data:
        f = curve(midpoints(n))
        return Data(f + values(n, rng), f)

    return noise


def _counts(curve: Callable[[Array], Array], n: int, rng: Generator) -> Data:
    f = curve(midpoints(n))
    f = 10 + 990 * (f - f.min()) / np.ptp(f)
    return Data(rng.poisson(f).astype(float), f, np.sqrt(f))


def _from_duplicates(curve: Callable[[Array], Array], n: int, rng: Generator) -> Data:
    f, (error, spread) = curve(midpoints(n)), rng.standard_normal((2, n))
    return Data(f + error, f, options={"sigma": np.abs(spread)})


def _lost_as_zero(curve: Callable[[Array], Array], n: int, rng: Generator) -> Data:
    f = 100 + curve(midpoints(n))
    return Data((f + rng.standard_normal(n)) * (rng.random(n) > 0.04), f)


def _random_x(curve: Callable[[Array], Array], n: int, rng: Generator) -> Data:
    f = curve(x := np.sort(rng.random(n)))
    return Data(f + rng.standard_normal(n), f, options={"x": x})


def _missing(n: int, rng: Generator) -> Array:
    return np.where(rng.random(n) < 0.1 * (np.arange(n) % (n - 1) > 0), np.nan, rng.normal(size=n))


def _outliers(n: int, rng: Generator) -> Array:
    wild = (rng.permutation(n) < 4) * rng.choice([-1, 1], n) * rng.uniform(8, 30, n)
    return rng.standard_normal(n) + wild


def _flicker(n: int, rng: Generator) -> Array:
    size = np.append(0, np.arange(1, n // 2 + 1) ** -0.5)
    slow = np.fft.irfft(np.fft.rfft(rng.standard_normal(n)) * size, n)
    return (slow / slow.std() + rng.standard_normal(n)) / 2**0.5


def _upsampled(n: int, rng: Generator) -> Array:
    return np.interp(np.arange(n) / 4.5, np.arange(n), rng.standard_normal(n))


def _filled_gap(curve: Callable[[Array], Array], n: int, rng: Generator) -> Data:
    f = curve(midpoints(n))
    y, start = f + rng.standard_normal(n), rng.integers(n // 10, 9 * n // 10 - 31)
    y[start : start + 31] = np.linspace(y[start], y[start + 30], 31)
    return Data(y, f)


def _tall_line(n: int, rng: Generator) -> Array:
    u = (np.arange(n) - n * rng.uniform(0.2, 0.8)) / rng.uniform(1.5, 4)
    return 50 + 15_000 * np.exp(-(u**2) / 2)


def _corrected_counts(_: object, n: int, rng: Generator) -> Data:
    f, field = _tall_line(n, rng), rng.normal(1, 0.03, n)
    return Data(rng.poisson(f * field) / field - 40, f - 40, np.sqrt(f))


def _proportional(_: object, n: int, rng: Generator) -> Data:
    f = _tall_line(n, rng)
    return Data(f * rng.normal(1, 0.04, n), f, 0.04 * f)


WHITE = _added(lambda n, rng: rng.standard_normal(n))
NOISES: dict[str, Noise] = {
    "AR(1), φ = 0.3": _filtered(np.ones(1), (1, -0.3)),
    "AR(1), φ = 0.6": _filtered(np.ones(1), (1, -0.6)),
    "AR(1), φ = 0.8": _filtered(np.ones(1), (1, -0.8)),
    "moving average of 5": _filtered(np.ones(5)),
    "moving average of 11": _filtered(np.ones(11)),
    "Gaussian smoothing, sd 2 points": _filtered(np.exp(-((np.arange(-8, 9) / 2) ** 2) / 2)),
    "Savitzky–Golay, 11 points": _filtered(savgol_coeffs(11, 3)),
    "Butterworth, fourth order": _filtered(*butter(4, 0.25)),
    "AR(0.9) plus as much white": _filtered(np.ones(1), (1, -0.9), white=0.5),
    "1/f plus as much white": _added(_flicker),
    "each value held for two samples": _added(lambda n, rng: rng.normal(size=n).repeat(2)[:n]),
    "upsampled 4.5-fold": _added(_upsampled),
    "sd rising 10-fold along x": _sized(lambda t, _: 10 ** (t - 0.5)),
    "sd rising a millionfold": _sized(lambda t, _: 1e6 ** (t - 0.5)),
    "a 5-fold burst of 16 points": _sized(lambda t, _: 1 + 4 * (np.abs(t - 0.55) * t.size < 8)),
    "Poisson counts, 10 to 1000": _counts,
    "corrected counts, a line 300 times its baseline": _corrected_counts,
    "4% noise on that line": _proportional,
    "Student t, 3 degrees of freedom": _added(lambda n, rng: rng.standard_t(3, n) / 3**0.5),
    "4 outliers of 8σ to 30σ": _added(_outliers),
    "error bars spread 10-fold": _sized(lambda t, rng: 10 ** rng.uniform(-0.5, 0.5, t.size), True),
    "error bars from duplicates": _from_duplicates,
    "4% of readings lost as 0": _lost_as_zero,
    "10% missing": _added(_missing),
    "random x": _random_x,
    "30 points filled by a line": _filled_gap,
    "zero filled twofold": _added(lambda n, rng: resample(rng.normal(size=n), 2 * n)[:n]),
    "an elliptic filter": _filtered(*ellip(6, 1, 60, 0.6)),
    "a Savitzky–Golay second derivative": _filtered(savgol_coeffs(11, 2, 2)),
    "vibration, 5 to 13 points a period": _filtered(*butter(2, [0.15, 0.4], "bandpass")),
}


def _with_share(t: Array, f: Array, share: float, rng: Generator) -> Data:
    skewed = np.exp(share * rng.standard_normal(f.size) - share**2 / 2)
    return Data(f * skewed, f, share * f, {"x": t})


def _two_phase_decay(n: int, rng: Generator) -> Data:
    t = np.linspace(0, 1, n)
    return _with_share(t, np.exp(-t * rng.uniform(5, 12)) + 0.2 * np.exp(-2 * t), 0.1, rng)


def _saturating_dose(n: int, rng: Generator) -> Data:
    dose = np.geomspace(0.01, 100, n)
    return _with_share(dose, 0.03 + 1 / (1 + (rng.uniform(0.3, 5) / dose) ** 1.3), 0.08, rng)


def _power_law(n: int, rng: Generator) -> Data:
    size = np.sort(rng.uniform(1, 30, n))
    return _with_share(size, size ** rng.uniform(0.7, 2), 0.15, rng)


def _fading_signal(n: int, rng: Generator) -> Data:
    t = np.linspace(0, 1, n)
    return _with_share(t, 0.02 + np.exp(-((t / rng.uniform(0.3, 0.6)) ** 2)), 0.05, rng)


def _outbreak(n: int, rng: Generator) -> Data:
    f = 3 + 200 / np.cosh(np.linspace(-3, 4, n)) ** 2
    return Data(rng.poisson(f * rng.gamma(10, 0.1, n)).astype(float), f, np.sqrt(f + f**2 / 10))


def _histogram(n: int, rng: Generator) -> Data:
    """Bin 60 waiting times, on a range that leaves most bins empty."""
    f = 60 * np.diff(gammainc(6, np.linspace(0, 40, n + 1)))
    return Data(rng.multinomial(60, f / f.sum()).astype(float), f, np.sqrt(f + 1 / 12))


def _standards(n: int, rng: Generator) -> Data:
    x = np.cumsum(rng.choice([1, 1, 2, 5], n))
    f = 100 * x / x[-1]
    sd = np.hypot(0.2, 0.01 * f)
    return Data(rng.normal(f, sd), f, sd, {"x": x})


def _triplicates(n: int, rng: Generator) -> Data:
    f = 3 + 100 * expit((midpoints(n) - 0.55) / 0.1)
    rows = f * rng.normal(1, 0.08, (3, n))
    return Data(rows, f, 0.08 * f / np.sqrt(3), {"x": np.tile(np.arange(n), 3)})


# From a number of points. Noise grows with the value.
ASSAYS: dict[str, Callable[[int, Generator], Data]] = {
    "two-phase decay, 10%": _two_phase_decay,
    "dose and response, 8%": _saturating_dose,
    "power law, 15%": _power_law,
    "fading signal, 5%": _fading_signal,
    "overdispersed counts, 32%": _outbreak,
    "a histogram of 60 values": _histogram,
    "a line on uneven standards, 1%": _standards,
    "doses in triplicate, 8%; σ of their mean": _triplicates,
}


def _late_reading(n: int, rng: Generator) -> Data:
    x = np.append(midpoints(n - 1), 1.3)
    f = 30 * x / (x + 0.5)
    return Data(f + rng.standard_normal(n), f, options={"x": x})


ENDS: dict[str, Callable[[int, Generator], Data]] = {
    "a line rising 300σ": partial(WHITE, lambda t: 300 * t),
    "a square root, 40σ": partial(WHITE, lambda t: 40 * np.sqrt(t)),
    "normal quantiles, sd 2.5σ": partial(WHITE, lambda t: 2.5 * ndtri(t)),
    "a warm-up of 4σ, over two points": partial(
        WHITE, lambda t: 10 * np.sin(3 * t) + 4 * np.exp((0.5 - t * t.size) / 1.5)
    ),
    "a last reading beyond a gap": _late_reading,
    "error bars 10 times larger on the last fifth": partial(
        _sized(lambda t, _: 1 + 9 * (t > 0.8), True), SHORT["growth, 20σ"]
    ),
}


def _recorded(record: Callable[[Array, Generator], Array], gain: float = 1) -> Noise:
    """Return white noise, after which the values themselves are altered."""

    def noise(curve: Callable[[Array], Array], n: int, rng: Generator) -> Data:
        f = gain * curve(midpoints(n)) + rng.random()
        return Data(record(f + rng.standard_normal(n), rng), f)

    return noise


def _forward_filled(y: Array, rng: Generator) -> Array:
    measured = np.append(True, rng.random(y.size - 1) > 0.3)
    return y[measured][np.cumsum(measured) - 1]


def _on_a_finer_grid(y: Array, _: Generator) -> Array:
    knots = np.linspace(0, y.size - 1, y.size // 3).round().astype(int)
    return np.interp(np.arange(y.size), knots, y[knots])


def _with_dropout(y: Array, rng: Generator) -> Array:
    return np.where(np.abs(np.arange(y.size) - rng.integers(y.size)) < 2, -999, y)


RECORDED: dict[str, Noise] = {
    "held for 3 rows": _recorded(lambda y, _: y[::3].repeat(3)[: y.size]),
    "30% forward filled": _recorded(_forward_filled),
    "interpolated threefold": _recorded(_on_a_finer_grid),
    "steps of 4.07σ, printed to 0.1σ": _recorded(
        lambda y, _: ((y / 4.07).round() * 4.07).round(1), 4
    ),
    "two significant digits": _recorded(lambda y, _: np.array([float(f"{v:.2g}") for v in y]), 10),
    "three readings lost as -999": _recorded(_with_dropout),
}
