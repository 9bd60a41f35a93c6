"""A curve's periodogram in half-octave bands, which tells steady cycles from broad noise."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from wavecred.wavelets.arrays import Array, Indices

_LINE = 12  # times its band's power, which noise alone next to never reaches
_FEWEST_ORDINATES = 8  # in a band, for their median to be a limit
_APART = 1000  # more than any two logs of powers differ, so that one sort orders every band
_SLACK = 2.5  # over √ordinates: a little more than one standard error of that median's log


@dataclass(frozen=True)
class Periodogram:
    """Arrays with one entry for each of `band_edges`' bands.

    Attributes
    ----------
    level : array
        The log of the power that the median ordinate stands for. A few lines leave it alone.
    lines : array
        The variance of the steady cycles that give such lines.
    ordinates : array
    """

    level: Array
    lines: Array
    ordinates: Array

    @staticmethod
    def of(y: Array, depth: int) -> Periodogram:
        taper, gain, band, starts, counts = _layout(y.size, depth)
        # Of the steps, since a steep trend would leak into the slow bands.
        steps = np.diff(y)
        transform = np.fft.rfft((steps - steps @ taper / taper.sum()) * taper, y.size)
        power = (transform.real**2 + transform.imag**2)[starts[-1] :][: band.size] / gain
        logs = np.log(power + 1e-30)
        middles = np.sort(logs - _APART * band) + _APART * band
        first = np.minimum(starts - starts[-1], band.size - 1)
        level = np.where(counts, middles[first + counts // 2], logs[first]) - np.log(np.log(2))
        excess = np.maximum(power - _LINE * np.exp(level)[band], 0)
        lines = 2 * np.bincount(band, excess, level.size) / y.size
        return Periodogram(level, lines, np.maximum(counts, 1.0))

    @property
    def most_power(self) -> Array:
        """The log of the most power that noise can have, since a signal only adds to it."""
        limits = self.level + _SLACK / np.sqrt(self.ordinates) + 0.2
        return np.where(self.ordinates >= _FEWEST_ORDINATES, limits, np.inf)


def band_edges(depth: int) -> Array:
    """Return falling frequencies, in cycles per point, half an octave apart."""
    return np.asarray(0.5 * 2 ** (-np.arange(2 * depth + 1) / 2))


@lru_cache(maxsize=8)
def _layout(points: int, depth: int) -> tuple[Array, Array, Indices, Indices, Indices]:
    """Return a Hann taper of unit energy, each ordinate's gain and band, and the bands' extents."""
    taper = np.hanning(points + 1)[1:-1]
    edges = np.ceil(band_edges(depth) * points).astype(int).clip(1, points // 2 + 1)
    gain = 4 * np.sin(np.pi / points * np.arange(edges[-1], edges[0])) ** 2
    counts = -np.diff(edges)
    band = np.repeat(np.arange(counts.size), counts)[::-1]
    return taper / np.linalg.norm(taper), gain, band, edges[1:], counts
