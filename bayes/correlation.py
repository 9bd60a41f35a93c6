"""Correlations that noise may have, and the candidates that the data choose among."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from wavecred.bayes.noise.model import power_spectrum
from wavecred.wavelets.arrays import Array


@dataclass(frozen=True, eq=False)
class Correlation:
    """An autocorrelation at lags 0, 1, ..., and its name."""

    values: Array
    name: str
    family: str = "smoothed"
    floor: float = 0.0  # the share of white noise that was mixed in

    @property
    def memory(self) -> float:
        """The number of points that are worth one independent point, in a long average."""
        return max(2 * float(self.values.sum()) - 1, 1)

    def spectrum(self, length: int) -> Array:
        """Return the `power_spectrum`, kept above zero so that it can divide."""
        return np.maximum(power_spectrum(self.values, length), 1e-9)


WHITE = Correlation(np.ones(1), "white", "white")


def autoregressive(phi: float) -> Correlation:
    """Return the correlation φ^lag."""
    if phi == 0:
        return WHITE
    lags = np.arange(int(np.log(1e-6) / np.log(abs(phi))) + 2)
    return Correlation(phi**lags, f"autoregressive with φ = {phi:.3g}", "autoregressive")


def moving_average(width: int) -> Correlation:
    """Return the correlation of white noise averaged over `width` points."""
    if width == 1:
        return WHITE
    return Correlation(1 - np.arange(width) / width, f"a moving average of {width} points")


def smoothed_by_boxcar(width: int) -> Correlation:
    """Return a moving average as an instrument leaves it, with a trace of white noise."""
    return _with_floor(moving_average(width), 0.002)


@cache
def candidates() -> list[Correlation]:
    """Return white first, then autoregressive, smoothed and mixed noise."""
    usual = np.round(np.tanh(np.arange(0.14, 1.3, 0.06)), 2)
    phis = (-0.6, -0.45, -0.3, *usual, 0.88, 0.91, 0.94, 0.96, 0.975, 0.985)
    found = [WHITE, *map(autoregressive, phis)]
    for width in (*range(2, 13), 13, 15, 17, 19, 21, 25, 31):
        found.append(smoothed_by_boxcar(width))
    for width in (3, 5, 7, 9, 11, 15):
        found.append(_with_floor(moving_average(width), 0.05))
    for sd in (0.55, 0.7, 0.85, 1.0, 1.25, 1.6, 2.0, 2.6, 3.4, 4.5):
        values = np.exp(-((np.arange(int(8 * sd) + 2) / (2 * sd)) ** 2))
        smoothed = Correlation(values, f"smoothed over about {3.545 * sd:.2g} points")
        found += [_with_floor(smoothed, floor) for floor in (1e-5, 0.003)]
    for phi in (0.7, 0.82, 0.9, 0.95):
        slow = autoregressive(phi)
        slow = Correlation(slow.values, f"{slow.name}, plus white", "mixed")
        found += [_with_floor(slow, floor) for floor in (0.15, 0.3, 0.5, 0.7)]
    return found


@cache
def filter_shapes() -> list[Correlation]:
    """Return noise smoothed by the usual filters, from 2 to about 35 points wide."""
    found = []
    for width in np.geomspace(1.6, 28, 19):
        t = np.arange(-int(4 * width), int(4 * width) + 1) / width
        for weights in (
            np.exp(-np.pi * t**2),
            np.maximum(1 - np.abs(t), 0),
            (np.abs(t) < 1.125) * (3 - 5 * (t / 1.125) ** 2),  # Savitzky and Golay's parabola
            np.sinc(t) * np.cos(np.pi * t / 8) ** 2,  # a sharp cut-off
            (t + 4) * np.exp(-4 * (t + 4)),  # two stages of an amplifier
        ):
            taps = np.trim_zeros(weights) / np.linalg.norm(weights)
            if (memory := taps.sum() ** 2) > 1.8:
                values = np.correlate(taps, taps, "full")[taps.size - 1 :]
                shape = Correlation(values, f"smoothed over about {memory:.2g} points")
                found += [_with_floor(shape, floor) for floor in np.geomspace(1e-6, 0.1, 11)]
    return found


def _with_floor(correlation: Correlation, floor: float) -> Correlation:
    """Mix in a share of white noise, as rounding or a later stage of the instrument adds it."""
    values = correlation.values * (1 - floor)
    values[0] = 1
    return replace(correlation, values=values, floor=floor)
