"""The noises of the default prior: a colour, a size along x, and tails."""

from collections.abc import Callable

import numpy as np
from scipy.special import expit

from wavecred.bayes.population.chance import Generator, log_uniform, pick
from wavecred.wavelets.arrays import Array

# From frequencies in cycles per point, and the curve's length, to power on any scale.
type Colour = Callable[[Array, int, Generator], Array]
# From the true curve to the noise's sd at each point.
type Size = Callable[[Array, Generator], Array]


def _relaxing(frequency: Array, phi: float) -> Array:
    return np.asarray((1 - phi**2) / (1 + phi**2 - 2 * phi * np.cos(2 * np.pi * frequency)))


def white(frequency: Array, points: int, rng: Generator) -> Array:
    return np.ones(frequency.size)


def autoregressive(frequency: Array, points: int, rng: Generator) -> Array:
    phi = rng.uniform(0.15, 0.92) if rng.random() < 0.9 else rng.uniform(-0.6, -0.15)
    return _relaxing(frequency, min(phi, max(1 - 10 / points, 0.2)))


def smoothed(frequency: Array, points: int, rng: Generator) -> Array:
    """White noise after an instrument's filter, over a trace of later noise."""
    width, kind = log_uniform(rng, 1.6, min(30, points / 9, points**0.5)), rng.integers(4)
    if kind == 0:
        power = (np.sinc(frequency * round(width)) / np.sinc(frequency)) ** rng.choice([2, 2, 4])
    elif kind == 1:
        power = np.exp(-2 * np.pi * (frequency * width) ** 2)
    elif kind == 2:
        power = 1 / (1 + (2 * frequency * width) ** rng.choice([2, 4, 4, 8, 16]))
    else:
        lags = np.arange(-int(width) - 1, int(width) + 2)
        parabola = 3 - 5 * (lags / (lags[-1] + 0.45)) ** 2
        power = np.abs(np.fft.rfft(parabola, 2 * frequency.size - 2)) ** 2
    return np.asarray(power / power.mean() + log_uniform(rng, 1e-7, 0.2))


def band_limited(frequency: Array, points: int, rng: Generator) -> Array:
    """Next to nothing above a cutoff, as after zero filling or a converter's steep filter."""
    factor = log_uniform(rng, 1.08, min(14, points / 20))
    factor = max(round(factor), 2) if rng.random() < 0.3 else factor
    ratio = 2 * frequency * factor
    taper = np.cos(np.minimum(ratio, 1) * rng.integers(2) * rng.uniform(0, 1.4)) ** 2
    power = taper * expit((1 - ratio) * log_uniform(rng, 25, 1000))
    return np.asarray(power / power.mean() + log_uniform(rng, 1e-10, 0.02))


def differenced(frequency: Array, points: int, rng: Generator) -> Array:
    """The noise of a first or second derivative, which most people smooth too."""
    power = pick(rng, {white: 1, smoothed: 4})(frequency, min(points // 3, 150), rng)
    power = power * np.sin(np.pi * frequency * rng.integers(1, 3)) ** rng.choice([2, 2, 4])
    return np.asarray(power / power.mean() + log_uniform(rng, 1e-6, 0.05))


def vibrating(frequency: Array, points: int, rng: Generator) -> Array:
    """Strong, fast resonances, each too broad to pass for a steady cycle."""
    power = np.zeros(frequency.size)
    middle = log_uniform(rng, min(max(0.06, 20 / points), 0.3), 0.45)
    for centre in np.minimum(middle * np.exp(rng.normal(0, 0.3, rng.integers(1, 5))), 0.5):
        width = centre * log_uniform(rng, 0.05, 0.45)
        line = (1 + ((frequency - centre) / width) ** 2) ** -log_uniform(rng, 1, 3)
        power += log_uniform(rng, 0.2, 1) * line / line.mean()
    return np.asarray(power / power.mean() + log_uniform(rng, 0.003, 0.7))


def slow(frequency: Array, points: int, rng: Generator) -> Array:
    """Flicker, or relaxation within a twentieth of the curve, over white noise."""
    power: Array
    if rng.random() < 0.5:
        power = np.maximum(frequency, 0.5 / points) ** -rng.uniform(0.6, 1.3)
        power *= frequency > 0.6 / points
    else:
        power = _relaxing(frequency, 1 - 1 / log_uniform(rng, 3, min(points / 25, 100)))
    share = rng.uniform(0.1, 0.85)
    return np.asarray(share * power / power.mean() + 1 - share)


def ringing(frequency: Array, points: int, rng: Generator) -> Array:
    """Another colour, with a faint hum or a resonance."""
    power = pick(rng, {white: 1, smoothed: 2, autoregressive: 1})(frequency, points, rng)
    centre = log_uniform(rng, 0.06, 0.5)
    line = 1 / (1 + ((frequency / centre - 1) / log_uniform(rng, 0.003, 0.3)) ** 2)
    return np.asarray(power / power.mean() + log_uniform(rng, 0.03, 0.5) * line / line.mean())


def with_drift(power: Array, frequency: Array, points: int, rng: Generator) -> Array:
    """Add a faint slow source to a colour, as most instruments have one beside their main noise."""
    drift = np.maximum(frequency, 1 / points) ** -rng.uniform(0.8, 2.2) * (frequency > 0.4 / points)
    return np.asarray(power / power.mean() + log_uniform(rng, 0.002, 0.12) * drift / drift.mean())


def constant(f: Array, rng: Generator) -> Array:
    return np.ones(f.size)


def drifting(f: Array, rng: Generator) -> Array:
    """A size that slopes, bends or steps along x, seldom over as many as six decades."""
    t, kind = np.linspace(0, 1, f.size), rng.random()
    shape: Array
    if kind < 0.25:
        shape = t
    elif kind < 0.55:
        shape = np.cos(np.pi * t[:, None] * np.arange(1, 4)) @ rng.standard_normal(3)
    else:
        start, end = np.sort(rng.uniform(0.1, 0.9, 2))
        # At once, where a detector or a range changes.
        sharpness = log_uniform(rng, 8, 100) if rng.random() < 0.6 else 30 * f.size
        shape = expit((t - start) * sharpness) - rng.random() * expit((t - end) * sharpness / 3)
    ratio = log_uniform(rng, 2, 30 if rng.random() < 0.85 else min(f.size**2, 2e6))
    shape = _from_0_to_1(shape)
    shape = 1 - shape if rng.random() < 0.5 else shape
    # A curve is as often scaled to its quiet part as to its loud one.
    return np.asarray(ratio ** (shape - rng.random() * min(1, 4 / np.log(ratio))))


def fading(f: Array, rng: Generator) -> Array:
    """A size that soars where a lamp gives out or a solvent absorbs: at the ends, or in a band."""
    t, logs = np.linspace(0, 1, f.size), np.zeros(f.size)
    for distance in rng.permutation([t, 1 - t, np.abs(t - rng.random())])[: rng.integers(1, 4)]:
        reach, rise = log_uniform(rng, max(0.02, 5 / f.size), 0.3), log_uniform(rng, 3, f.size)
        logs += np.log(rise) * np.exp(-((distance / reach) ** rng.uniform(0.7, 2)))
    return np.exp(logs)


def bursting(f: Array, rng: Generator) -> Array:
    """Short stretches of louder noise."""
    sd = np.ones(f.size)
    for _ in range(rng.integers(1, 4)):
        start, length = rng.integers(f.size), int(log_uniform(rng, 8, f.size / 6))
        sd[start : start + length] = log_uniform(rng, 2.5, 30)
    return sd


def counting(f: Array, rng: Generator) -> Array:
    """A variance that grows in step with the signal, as for counts, corrected or not."""
    return np.sqrt(1 + (f - f.min()) / log_uniform(rng, 1, 60))


def proportional(f: Array, rng: Generator) -> Array:
    """An sd that is a share of the signal."""
    return np.asarray(1 + (f - f.min()) * log_uniform(rng, 0.005, 0.15))


def _from_0_to_1(f: Array) -> Array:
    return np.asarray((f - f.min()) / (np.ptp(f) + 1e-9))


def assay(f: Array, rng: Generator) -> tuple[Array, Array]:
    """Return a positive curve of this shape or with it as its log, and an sd that follows it."""
    spread, height = log_uniform(rng, 3, 300), _from_0_to_1(f)
    level = spread**height if rng.random() < 0.35 else 1 + (spread - 1) * height
    power = 1 if rng.random() < 0.7 else rng.uniform(0.5, 1)
    variation = log_uniform(rng, *pick(rng, {(0.025, 0.35): 4, (0.002, 0.025): 1}))  # at the top
    return level / (variation * spread ** (1 - power)), level**power


def tally(f: Array, rng: Generator) -> tuple[Array, Array, Array]:
    """Return counts of this shape on a low floor, now and then overdispersed; their mean and sd."""
    mean = log_uniform(rng, 0.02, 6) + log_uniform(rng, 4, 250) * _from_0_to_1(f)
    variation = log_uniform(rng, 0.05, 0.4) if rng.random() < 0.3 else 1e-3
    counts = rng.poisson(mean * rng.gamma(variation**-2, variation**2, f.size))
    return counts.astype(float), mean, np.sqrt(mean + (variation * mean) ** 2 + 1 / 12)


def innovations(points: int, heavy: bool, rng: Generator) -> Array:
    """Draw independent values of variance 1: normal, or else Student's."""
    if not heavy:
        return rng.standard_normal(points)
    dof = log_uniform(rng, 2.8, 8)
    return np.asarray(rng.standard_t(dof, points) * np.sqrt(1 - 2 / dof))


def skewed(normal: Array, power: Array, rng: Generator) -> tuple[Array, Array]:
    """Return unit noise made log-normal, like speckle or smoothed low counts, and its new power."""
    spread = rng.uniform(0.25, 0.7) * pick(rng, {1: 4, -1: 1})
    variance = np.expm1(spread**2)
    power = np.fft.rfft(np.expm1(spread**2 * np.fft.irfft(power)) / variance).real
    return np.expm1(spread * normal - spread**2 / 2) / variance**0.5, power


def glitches(points: int, rng: Generator) -> Array:
    """Draw a few lone far-out values among zeros."""
    values = np.zeros(points)
    count = int(log_uniform(rng, 1, 2 + points / 80))
    sizes = 4 * pick(rng, {8: 0.7, 100: 0.15, 1e7: 0.15}) ** rng.random(count)
    places = rng.integers(points, size=count)
    places[0] = pick(rng, {int(places[0]): 0.9, 0: 0.05, -1: 0.05})
    values[places] = sizes * rng.choice([-1, 1, 1], count)
    return values
