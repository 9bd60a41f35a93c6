"""The benchmark suite: seven shapes on the unit interval."""

from collections.abc import Callable

import numpy as np

from wavecred.wavelets.arrays import Array

# Blocks, bumps, heavisine and doppler are Donoho and Johnstone's test functions.
_CENTRES = (0.1, 0.13, 0.15, 0.23, 0.25, 0.40, 0.44, 0.65, 0.76, 0.78, 0.81)


def _smooth(t: Array) -> Array:
    return np.sin(2 * np.pi * t) + 0.6 * np.cos(5 * np.pi * t) + 2 * t


def _rough(t: Array) -> Array:
    # cos((k - 1/2)πt) is the real part of z^(k-1) √z with z = exp(iπt), so this is a polynomial.
    k = np.arange(4000, 0, -1)
    series = np.polyval(k**-1.5 * np.sin(k), np.exp(1j * np.pi * t))
    return np.asarray((series * np.exp(0.5j * np.pi * t)).real)


def _peaks(t: Array) -> Array:
    heights = (1, 0.6, 0.3, 0.8, 0.15)
    centres = (0.2, 0.26, 0.5, 0.71, 0.85)
    widths = (0.01, 0.006, 0.03, 0.004, 0.008)
    lines = zip(heights, centres, widths, strict=True)
    return 0.3 * t + sum(h / (1 + ((t - c) / w) ** 2) for h, c, w in lines)


def _heavisine(t: Array) -> Array:
    return 4 * np.sin(4 * np.pi * t) - np.sign(t - 0.3) - np.sign(0.72 - t)


def _doppler(t: Array) -> Array:
    return np.sqrt(t * (1 - t)) * np.sin(2.1 * np.pi / (t + 0.05))


def _blocks(t: Array) -> Array:
    heights = (0, 4, -5, 3, -4, 5, -4.2, 2.1, 4.3, -3.1, 2.1, -4.2)
    return np.cumsum(heights)[np.searchsorted(_CENTRES, t)]


def _bumps(t: Array) -> Array:
    heights = (4, 5, 3, 4, 5, 4.2, 2.1, 4.3, 3.1, 5.1, 4.2)
    widths = np.array((5, 5, 6, 10, 10, 30, 10, 10, 5, 8, 5)) / 1000
    bumps = zip(heights, _CENTRES, widths, strict=True)
    return np.asarray(sum(h * (1 + np.abs(t - c) / w) ** -4 for h, c, w in bumps))


SHAPES: dict[str, Callable[[Array], Array]] = {
    "smooth": _smooth,
    "rough": _rough,
    "peaks": _peaks,
    "heavisine": _heavisine,
    "doppler": _doppler,
    "blocks": _blocks,
    "bumps": _bumps,
}
SUITE = tuple((name, sd) for name in SHAPES for sd in (3.0, 7.0))


def midpoints(points: int) -> Array:
    """Return t_i = (i + 1/2) / points."""
    return (np.arange(points) + 0.5) / points


def shape(name: str, points: int | Array = 1024, sd: float = 3.0) -> Array:
    """Return a shape of the suite, scaled to standard deviation `sd`.

    `points` is a number of evenly spaced points, or the positions themselves in [0, 1].
    """
    if name not in SHAPES:
        raise ValueError(f"unknown shape {name!r}: choose from {', '.join(SHAPES)}")
    values = SHAPES[name](midpoints(points) if isinstance(points, int | np.integer) else points)
    return values * (sd / values.std())
