"""The curves of the default prior: functions of sorted t in [0, 1], in units of the noise."""

from collections.abc import Callable

import numpy as np
from scipy.special import expit

from wavecred.bayes.population.chance import Generator, log_uniform, pick, sign
from wavecred.wavelets.arrays import Array

type Family = Callable[[Array, Generator], Array]


def _height(rng: Generator, low: float, high: float) -> float:
    """Draw a size, mostly from the usual range and now and then far above it."""
    top = pick(rng, {1: 0.84, 30: 0.12, 10_000: 0.03, 10**8: 0.01})
    return log_uniform(rng, low, high) if top == 1 else log_uniform(rng, high, top * high)


def _scaled(f: Array, sd: float) -> Array:
    return f * (sd / (f.std() + 1e-9))


def _count(t: Array, rng: Generator, points_each: int, most: int) -> int:
    return int(log_uniform(rng, 1, 2 + min(t.size / points_each, most)))


def _baseline(t: Array, rng: Generator) -> Array:
    if rng.random() < 0.3:
        return np.zeros(t.size)
    a, b, c = rng.standard_normal(3) * log_uniform(rng, 0.1, 8)
    u = 2 * t - 1
    return np.asarray(u * (a + u * (b + u * c)))


def _random_process(t: Array, rng: Generator, power: Callable[[Array], Array]) -> Array:
    """Draw a Gaussian process whose spectrum is `power` of the cycles per unit of t."""
    size = 2 << t.size.bit_length()
    cycles = np.maximum(np.arange(size // 2 + 1), 1) / 2
    real, imaginary = rng.standard_normal((2, cycles.size)) * np.sqrt(power(cycles))
    even = np.fft.irfft(real + 1j * imaginary) * size
    return np.interp(t * size / 2, np.arange(size), even)


def _profile(squares: Array, pointed: float) -> Array:
    """Return a line that is Lorentzian by the share `pointed`, and otherwise Gaussian."""
    return pointed / (1 + squares) + (1 - pointed) * np.exp(-np.minimum(squares, 100) / 2)


def flat(t: Array, rng: Generator) -> Array:
    """Nothing, or a straight line."""
    return t * _height(rng, 0.5, 50) * (rng.random() < 0.5)


def simple(t: Array, rng: Generator) -> Array:
    """Growth, decay, a dose's rise and fall, a hump, saturation or a low polynomial."""
    step, kind = 1 / t.size, rng.integers(7)
    if kind <= 1:
        u = (t - rng.uniform(0.1, 0.9)) / log_uniform(rng, max(0.012, 0.6 * step), 0.2)
        f = expit(u) if rng.random() < 0.7 else np.exp(-np.exp(np.minimum(-u, 30)))
    elif kind == 2:
        f = np.exp(-t / log_uniform(rng, max(0.03, 1.5 * step), 1))
    elif kind == 3:
        slow = log_uniform(rng, 0.15, 1)
        f = np.exp(-t / slow) - np.exp(-t / max(slow * rng.uniform(0.1, 0.6), step))
    elif kind == 4:
        u = (t - rng.uniform(0.1, 0.9)) / log_uniform(rng, max(0.03, 1.2 * step), 0.3)
        f = np.exp(-(u**2) / 2)
    elif kind == 5:
        f = np.cos(np.arccos(2 * t - 1)[:, None] * np.arange(1, 5)) @ (
            rng.standard_normal(4) * (np.arange(4) <= rng.integers(4))
        )
    else:
        f = (t + log_uniform(rng, max(0.02, step), 1)) ** rng.uniform(-2, 0.7)
    return _scaled(f, _height(rng, 0.7, 40))


def powers(t: Array, rng: Generator) -> Array:
    """A steep line, or a power law that starts at an end or just beyond it, as a root does."""
    power = pick(rng, {1: 3, rng.uniform(0.2, 0.85): 4, rng.uniform(-0.8, 0.2): 2, 2: 1})
    lead = 0 if power > 0.2 and rng.random() < 0.4 else log_uniform(rng, 0.3, 5) / t.size
    f = (t - t[0] + lead) ** power
    return _scaled(f, _height(rng, 2, 30 if power < 1 else 300)) + _baseline(t, rng) * (power < 0.5)


def sigmoids(t: Array, rng: Generator) -> Array:
    """Amplification or growth far above the noise: lopsided, slow to level off, on a slope."""
    u = (t - rng.uniform(0.25, 0.75)) / log_uniform(rng, max(0.012, 0.9 / t.size), 0.1)
    late = expit((u - rng.uniform(0, 4)) / rng.uniform(1, 3))
    f = expit(u) ** log_uniform(rng, 0.5, 2) * (1 + rng.uniform(-0.3, 1.5) * late)
    return log_uniform(rng, 30, 3000) * (f + rng.normal(0, 0.02) * t) + _baseline(t, rng)


def calibration(t: Array, rng: Generator) -> Array:
    """A line from 0 towards 1, which may begin to saturate."""
    return t / (1 + t * log_uniform(rng, 0.01, 0.6) * rng.integers(2))


def hump(t: Array, rng: Generator) -> Array:
    """A peak of height 1 on nothing, perhaps lopsided, and as narrow as a histogram's can be."""
    u = (t - rng.uniform(0.1, 0.9)) / log_uniform(rng, 0.5 / t.size, 0.2)
    u = u / np.where(u > 0, log_uniform(rng, 1, 3), 1)
    return np.exp(-(u**2) / 2) if rng.random() < 0.75 else 1 / (1 + u**2)


def smooth(t: Array, rng: Generator) -> Array:
    """A few sines, or a Gaussian process with one derivative or more."""
    cycles = log_uniform(rng, 0.7, min(t.size / 12, 12))
    f: Array
    if rng.random() < 0.6:
        rates, phases = cycles * rng.uniform(0.3, 1.5, 4), rng.random(4)
        sizes = rng.standard_normal(4) * (np.arange(4) <= rng.integers(4))
        f = np.sin(2 * np.pi * (t[:, None] * rates + phases)) @ sizes
        return _scaled(f, _height(rng, 1, 12)) + _baseline(t, rng) / 2
    order = rng.uniform(1.5, 4)
    f = _random_process(t, rng, lambda k: (1 + (1.5 * k / cycles) ** 2) ** -order)
    return _scaled(f, log_uniform(rng, 1, 25))


def lines(t: Array, rng: Generator) -> Array:
    """Spectral lines: Gaussian, Lorentzian, pointed or tailing, on a baseline."""
    f, tallest, profile = _baseline(t, rng), _height(rng, 4, 50), rng.random()
    usual = log_uniform(rng, max(0.7 / t.size, min(0.002, 3 / t.size)), max(0.04, 2 / t.size))
    tallest *= max(1, np.sqrt(2 / (usual * t.size)))  # so that at least one line shows
    for number in range(_count(t, rng, 8, 40)):
        u = (t - rng.random()) / max(usual * log_uniform(rng, 0.5, 2.5), 0.5 / t.size)
        if profile < 0.7:
            line = _profile(u * u, pointed=profile >= 0.4)
        elif profile < 0.9:
            line = 1 / np.square(np.square(1 + np.abs(u) / 3))
        else:
            line = expit(4 * u) * np.exp(-np.clip(u, 0, 100) / 2)
        f += tallest * (log_uniform(rng, 0.1, 1) if number else 1) * line
    return f


def multiplets(t: Array, rng: Generator) -> Array:
    """Crowds of overlapping lines, far above the noise, with quiet stretches between them."""
    f, tallest, pointed = _baseline(t, rng), log_uniform(rng, 20, 1e5), rng.random()
    usual = log_uniform(rng, 1.2, min(8, t.size / 40)) / t.size
    for number in range(_count(t, rng, 100, 12)):
        centre, width = rng.uniform(0.05, 0.95), usual * log_uniform(rng, 0.8, 2.5)
        size, count = tallest * (log_uniform(rng, 0.01, 1) if number else 1), rng.integers(1, 9)
        places = centre + width * np.cumsum(rng.uniform(0.5, 5, count))
        squares = np.square((t[:, None] - places) / width)
        f += _profile(squares, pointed) @ (size * rng.uniform(0.2, 1, count))
    return f


def absorbances(t: Array, rng: Generator) -> Array:
    """Broad bands and their shoulders all along a clean spectrum, so that no stretch is quiet."""
    f, pointed, spread = np.zeros(t.size), rng.random() ** 2, rng.uniform(0.5, 1.5)
    finest = log_uniform(rng, max(1.2, t.size / 600), min(t.size / 30, 8))  # points
    ratio, power = log_uniform(rng, 2, min(t.size / finest / 8, 20)), rng.uniform(0.5, 2.5)
    centres = np.sort(rng.random(3 + int(t.size / finest * log_uniform(rng, 0.05, 0.4))))
    regions = _scaled(_random_process(centres, rng, lambda k: (1 + k) ** -3), 1.5 * rng.random())
    for centre, log_size in zip(centres, rng.normal(regions, spread), strict=True):
        width = finest / rng.uniform(1 / ratio, 1)  # so the narrow ones are many
        squares = np.square((t - centre) * (t.size / width))
        f += width**power * np.exp(log_size) * _profile(squares, pointed)
    return _scaled(f, log_uniform(rng, 30, 30_000))


def spires(t: Array, rng: Generator) -> Array:
    """A few tall lines, each only some points wide, on a baseline."""
    f, tallest = _baseline(t, rng), log_uniform(rng, 30, 30_000)
    for number in range(_count(t, rng, 50, 3)):
        u = (t - rng.uniform(0.05, 0.95)) * t.size / log_uniform(rng, 1, min(8, t.size / 10))
        line = _profile(u * u, pointed=rng.random() >= 0.7)
        f += tallest * (log_uniform(rng, 0.03, 1) if number else 1) * line
    return f


def blows(t: Array, rng: Generator) -> Array:
    """A pulse or two, briefer than a step of t, that a sharp filter has left ringing."""
    f, cutoff = _baseline(t, rng) / 2, min(rng.uniform(0.6, 1.3), 1)
    for _ in range(rng.integers(1, 3)):
        f += log_uniform(rng, 15, 3000) * np.sinc((t - rng.uniform(0.1, 0.9)) * t.size * cutoff)
    return f


def steps(t: Array, rng: Generator) -> Array:
    """Jumps, some of them blurred, on a flat line or a baseline."""
    f, tallest = _baseline(t, rng) * (rng.random() < 0.6), _height(rng, 3, 25)
    places = np.sort(rng.uniform(0.02, 0.98, _count(t, rng, 12, 25)))
    spread = min(tallest / 1.2, rng.uniform(3, 12))
    rises = rng.choice([-1, 1], places.size) * tallest * spread ** -rng.random(places.size)
    if rng.random() < 0.15:
        return f + expit((t[:, None] - places) * t.size / log_uniform(rng, 0.2, 4)) @ rises
    return f + np.append(0, np.cumsum(rises))[np.searchsorted(places, t)]


def flawed(t: Array, rng: Generator) -> Array:
    """A smooth curve with small jumps, kinks or lines: the easiest things to smooth away."""
    f = pick(rng, {smooth: 4.5, simple: 0.5, flat: 0.2})(t, rng)
    size = (200 / max(t.size, 200)) ** (0.4 * rng.random())
    for _ in range(_count(t, rng, 30, 3)):
        u, kind = t - rng.uniform(0.05, 0.95), rng.random()
        if kind < 0.75:
            f += sign(rng) * size * log_uniform(rng, 1.8, 7) * (u > 0)
        elif kind < 0.9:
            f += sign(rng) * size * log_uniform(rng, 5, 60) * np.abs(u)
        else:
            width = log_uniform(rng, 1.5 / t.size, 0.02)
            f += sign(rng) * log_uniform(rng, 2.5, 6) / (1 + (u / width) ** 2)
    return f


def settling(t: Array, rng: Generator) -> Array:
    """A plain curve that veers off at an end or both, as in a warm-up, a run-down or a quantile."""
    f = pick(rng, {simple: 3, smooth: 1, flat: 1.5})(t, rng)
    for distance in (t - t[0], t[-1] - t)[: 1 + (rng.random() < 0.3)]:
        u = distance * t.size / log_uniform(rng, 0.6, max(t.size / 40, 2))
        shape = np.exp(-u) if rng.random() < 0.6 else (1 + 2 * u) ** -rng.uniform(0.3, 1.2)
        f = f + sign(rng) * log_uniform(rng, 2, 20) * shape
    return f


def transients(t: Array, rng: Generator) -> Array:
    """Sudden starts that die away, with or without ringing."""
    f, tallest = _baseline(t, rng) / 2, _height(rng, 5, 25)
    for _ in range(_count(t, rng, 30, 6)):
        age = t - rng.uniform(-0.05, 0.95)
        life = log_uniform(rng, 3 / min(t.size, 1000), 0.25)
        rate = min(rng.uniform(2, 25) / life, rng.uniform(0.5, 1.6) * t.size) * rng.integers(2)
        wave = np.cos(rate * age + rng.integers(2) * (rate > 0) * np.pi / 2)
        f += tallest * rng.uniform(0.2, 1) * (age > 0) * np.exp(-np.abs(age) / life) * wave
    return f


def waves(t: Array, rng: Generator) -> Array:
    """Steady or gliding oscillations, throughout or in packets."""
    f = np.zeros(t.size)
    for _ in range(rng.integers(1, 4)):
        rate = log_uniform(rng, 1.5, min(t.size / 6, 400))
        phase = rate * t * (1 + rng.integers(2) * rng.uniform(-0.4, 0.25) * t) + rng.random()
        u = rng.integers(2) * (t - rng.random()) / log_uniform(rng, max(0.5 / rate, 0.03), 0.6)
        f += rng.uniform(0.3, 1) * np.sin(2 * np.pi * phase) / (1 + u * u) ** rng.uniform(0.5, 3)
    return _scaled(f, _height(rng, 0.8, 12)) + _baseline(t, rng) / 2


def chirps(t: Array, rng: Generator) -> Array:
    """An oscillation that speeds up and fades towards one end, even past what t resolves."""
    nearness, top = log_uniform(rng, 0.02, 0.2), min(t.size * rng.uniform(0.1, 2), 900)
    phase = top * nearness**2 / (t + nearness) + rng.random()
    f = (t * (1 - t)) ** rng.uniform(0.25, 0.8) * np.sin(2 * np.pi * phase)
    return _scaled(f, _height(rng, 2, 12))


def cusps(t: Array, rng: Generator) -> Array:
    """Kinks, cusps and edges with an infinite slope."""
    f: Array = np.zeros(t.size)
    for _ in range(rng.integers(1, 6)):
        u = t - rng.random()
        other_side = pick(rng, {1: 3, 0: 1, -1: 0.5})
        power = min(rng.uniform(0.25, 1.2), 1)
        f += rng.standard_normal() * np.abs(u) ** power * np.where(u > 0, 1, other_side)
    f = _scaled(f, _height(rng, 2, 15))
    return f + simple(t, rng) if rng.random() < 0.3 else f


def rough(t: Array, rng: Generator) -> Array:
    """Brownian motion and its smoother relatives."""
    power = max(rng.uniform(1.6, 3.3), 2)
    return _scaled(_random_process(t, rng, lambda k: k**-power), log_uniform(rng, 1.5, 15))


def intricate(t: Array, rng: Generator) -> Array:
    """Bends upon bends, like an outline or a crowded spectrum: clean down to a few points."""
    knee, power = log_uniform(rng, 1, min(t.size**0.5 / 2.2, t.size / 25)), rng.uniform(2.8, 5.5)
    sinking = t.size * log_uniform(rng, 0.1, 0.6)  # the cycles at which noise is as strong
    f = _random_process(t, rng, lambda k: (np.hypot(k, knee) / sinking) ** -power)
    swell = _scaled(_random_process(t, rng, lambda k: (1 + k) ** -3), max(rng.uniform(-0.5, 1), 0))
    return f * np.exp(swell - swell.mean()) / t.size**0.5


def cycles(t: Array, rng: Generator) -> Array:
    """A repeating pattern, such as a season, pulses or teeth, on a trend."""
    count = log_uniform(rng, 2.5, min(t.size / 6, 120))
    phase, kind = (count * t + rng.random()) % 1, rng.random()
    if kind < 0.5:
        orders = np.arange(1, min(t.size / count / 2, 6) + 1)
        sizes = rng.standard_normal(orders.size) * orders ** -rng.uniform(0.8, 2.2)
        f = np.cos(2 * np.pi * (phase[:, None] * orders + rng.random(orders.size))) @ sizes
    elif kind < 0.6:
        f = np.exp(-(np.abs((phase - 0.5) / log_uniform(rng, 0.03, 0.3)) ** rng.uniform(1, 2)))
    elif kind < 0.75:  # a sharp beat between two gentler ones
        widths = np.maximum(
            np.array([0.008, 0.03, 0.05]) * log_uniform(rng, 0.5, 3), count / t.size
        )
        u = (phase[:, None] - rng.uniform([0.35, 0.15, 0.55], [0.45, 0.25, 0.8])) / widths
        f = np.exp(-np.minimum(u * u, 100) / 2) @ np.append(1, rng.normal(0.1, 0.15, 2))
    else:
        f = (phase > rng.uniform(0.2, 0.8)) * 1.0 if kind < 0.88 else phase ** rng.uniform(0.5, 2)
    f = _scaled(f * np.exp(rng.normal(0, 0.6) * t), _height(rng, 1.2, 15))
    return f + _baseline(t, rng) * log_uniform(rng, 1, 20)


def weak(t: Array, rng: Generator) -> Array:
    """Any shape, at about the noise's size or below it."""
    family = pick(rng, dict.fromkeys((simple, lines, steps, transients, waves, cusps, rough), 1))
    return _scaled(family(t, rng), log_uniform(rng, 0.2, 1.2))


def humming(t: Array, rng: Generator) -> Array:
    """A faint, fast and steady oscillation on a gentle curve."""
    phase = t * t.size / log_uniform(rng, 4, 40) + rng.random()
    size = log_uniform(rng, 0.5, 2) * max(1, 300 / t.size) ** 0.4
    return size * np.sin(2 * np.pi * phase) + pick(rng, {flat: 1, simple: 1})(t, rng)


def rippled(t: Array, rng: Generator) -> Array:
    """A plain curve with faint ripples, which fade along it or away from a point."""
    f = pick(rng, {steps: 2, simple: 1, lines: 1})(t, rng)
    rate, u = log_uniform(rng, 3, min(t.size / 12, 50)), t - rng.uniform(0, 0.7)
    fading = 1 / (1 + np.abs(u) * log_uniform(rng, 0.3, 30))
    wave = np.sin(2 * np.pi * (rate * t + rng.random())) * fading * (u > -rng.integers(2))
    return f + _scaled(wave, log_uniform(rng, 6, 25) * rate**0.15 / np.sqrt(max(t.size, 100)))


def echoes(t: Array, rng: Generator) -> Array:
    """One shape over and over: lobes that fall away from a peak, or arches with kinks between."""
    if rng.random() < 0.7:
        rate = log_uniform(rng, np.clip(t.size / 100, 3, 12), min(t.size / 10, 80))
        phase = rate * (t - rng.uniform(0.1, 0.9))
        lobes = np.cos(2 * np.pi * (phase + rng.random())) / np.hypot(1, phase * rng.uniform(2, 8))
        return _height(rng, 5, 30) * lobes + _baseline(t, rng) * rng.integers(2) / 2
    phase = log_uniform(rng, 2, min(t.size / 10, 25)) * t + rng.random()
    return _scaled(np.abs(np.sin(np.pi * phase)) ** rng.uniform(0.7, 1.2), _height(rng, 1.5, 10))


def specks(points: int, power: Array | None, rng: Generator) -> Array:
    """Lone narrow lines, each just plain to see in unit noise of this `power`, for any family."""
    f, index = np.zeros(points), np.arange(points)
    for _ in range(rng.integers(1, 3 + points // 4000)):
        width = log_uniform(rng, 0.7, 3 if rng.random() < 0.4 else 25)
        u = (index - rng.uniform(0, points)) / width
        line = _profile(u * u, pointed=rng.random() >= 0.7)
        gain = 1 if power is None else power[: int(power.size / (3 * width)) + 1].mean()
        f += sign(rng) * log_uniform(rng, 8, 25) * line * np.sqrt(gain / (line @ line))
    return f


def mixed(t: Array, rng: Generator) -> Array:
    """Two families at once, everywhere or each on its own stretch."""
    first, second = (pick(rng, {**_PLAIN, rough: 2})(t, rng) for _ in range(2))
    return first + second * (t > rng.uniform(-1, 0.8))


def clean(t: Array, rng: Generator) -> Array:
    """A shape with finer structure on it, both so far above the noise that they could hide some."""
    coarse = pick(rng, {simple: 3, lines: 2, steps: 1.5, cusps: 1, transients: 1})(t, rng)
    fine = pick(rng, {waves: 3, echoes: 2, chirps: 1, transients: 1, cycles: 1})(t, rng)
    f = _scaled(coarse, 1) + _scaled(fine, log_uniform(rng, 0.03, 3))
    return _scaled(f, log_uniform(rng, 25, 5000))


_PLAIN: dict[Family, float] = {
    simple: 6.5,
    smooth: 2.5,
    lines: 3.5,
    steps: 2.3,
    transients: 1.7,
    waves: 1.2,
    chirps: 0.6,
    cusps: 1.6,
    cycles: 4.5,
}
FAMILIES: dict[Family, float] = {
    **_PLAIN,
    flat: 2,
    powers: 2.2,
    sigmoids: 1.6,
    settling: 1.8,
    flawed: 3.5,
    multiplets: 1.2,
    absorbances: 3.5,
    spires: 0.7,
    blows: 0.3,
    rippled: 1.8,
    echoes: 2,
    rough: 0.9,
    intricate: 3,
    weak: 1.8,
    humming: 0.3,
    mixed: 1.3,
    clean: 2.5,
}
