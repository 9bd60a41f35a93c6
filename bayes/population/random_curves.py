"""Random curves of the kinds that scientists measure, in units of the noise's sd."""

from collections.abc import Callable

import numpy as np

from wavecred.bayes.population.shapes import midpoints
from wavecred.wavelets.arrays import Array, Seed

type Generator = np.random.Generator


def _log_uniform(rng: Generator, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def _scaled(f: Array, rng: Generator, low: float = 2, high: float = 10) -> Array:
    return f * (_log_uniform(rng, low, high) / f.std())


def _baseline(t: Array, rng: Generator) -> Array:
    return np.asarray(np.polynomial.legendre.legval(2 * t - 1, rng.standard_normal(4)))


def _lines(t: Array, rng: Generator) -> Array:
    f = _baseline(t, rng)
    for _ in range(rng.integers(1, 13)):
        u = (t - rng.uniform()) / max(_log_uniform(rng, 0.002, 0.04), 1.5 / t.size)
        profile = np.exp(-(u**2) / 2) if rng.uniform() < 0.5 else 1 / (1 + u**2)
        f = f + _log_uniform(rng, 2, 40) * profile
    return f


def _steps(t: Array, rng: Generator) -> Array:
    f = _baseline(t, rng) * rng.integers(2)
    for _ in range(rng.integers(1, 11)):
        f = f + rng.choice([-1, 1]) * _log_uniform(rng, 1, 15) * (t > rng.uniform(0.02, 0.98))
    return f


def _transients(t: Array, rng: Generator) -> Array:
    f = np.zeros_like(t)
    for _ in range(rng.integers(1, 6)):
        age = t - rng.uniform(0, 0.95)
        life = max(_log_uniform(rng, 0.01, 0.15), 4 / t.size)
        ringing = np.cos(rng.integers(2) * min(rng.uniform(2, 12) / life, 0.8 * t.size) * age)
        f += _log_uniform(rng, 3, 25) * (age > 0) * np.exp(-np.abs(age) / life) * ringing
    return f


def _oscillations(t: Array, rng: Generator) -> Array:
    f = np.zeros_like(t)
    for _ in range(rng.integers(1, 4)):
        start = _log_uniform(rng, 2, np.clip(t.size / 10, 3, 150))
        end = start * (rng.uniform(0.2, 1.5) if rng.uniform() < 0.5 else 1)
        phase = start * t + (end - start) * t**2 / 2 + rng.uniform()
        envelope = np.exp(-rng.integers(2) * ((t - rng.uniform()) / rng.uniform(0.1, 0.5)) ** 2)
        f += rng.uniform(0.3, 1) * envelope * np.sin(2 * np.pi * phase)
    return _scaled(f, rng, 1, 8)


def _cusps(t: Array, rng: Generator) -> Array:
    f = np.zeros_like(t)
    for _ in range(rng.integers(1, 5)):
        f += rng.standard_normal() * np.abs(t - rng.uniform()) ** rng.uniform(0.3, 1)
    return _scaled(f, rng)


def _brownian(t: Array, rng: Generator) -> Array:
    return _scaled(np.cumsum(rng.standard_normal(t.size)), rng)


def _weak(t: Array, rng: Generator) -> Array:
    kinds = (_lines, _steps, _transients, _oscillations, _cusps, _brownian)
    return _scaled(kinds[rng.integers(len(kinds))](t, rng), rng, 0.2, 1)


KINDS: dict[str, Callable[[Array, Generator], Array]] = {
    "lines": _lines,
    "steps": _steps,
    "transients": _transients,
    "oscillations": _oscillations,
    "cusps": _cusps,
    "brownian": _brownian,
    "weak": _weak,
    "flat": lambda t, _: np.zeros_like(t),
}


def random_curve(kind: str, points: int = 1024, rng: Seed = None) -> Array:
    """Draw a curve of one of the `KINDS` on evenly spaced points."""
    if kind not in KINDS:
        raise ValueError(f"unknown kind of curve {kind!r}: choose from {', '.join(KINDS)}")
    return KINDS[kind](midpoints(points), np.random.default_rng(rng))
