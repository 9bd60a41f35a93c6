"""A curve's periodogram in half-octave bands, which tells steady cycles from broad noise."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np

from wavecred.wavelets.arrays import Array

_LINE = 12  # times its band's power, which noise alone next to never reaches
_FEWEST_ORDINATES = 8  # in a band, for their median to be a limit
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
    def of(y: Array, depth: int) -> "Periodogram":
        taper, edges = _layout(y.size, depth)
        transform = np.fft.rfft((y - y.mean()) * taper)
        power = transform.real**2 + transform.imag**2
        level, lines = np.empty(2 * depth), np.zeros(2 * depth)
        for band, (stop, start) in enumerate(pairwise(edges)):
            ordinates = np.sort(power[start : max(stop, start + 1)])
            level[band] = ordinates[ordinates.size // 2] / np.log(2)
            if ordinates[-1] > _LINE * level[band]:
                lines[band] = 2 * np.maximum(ordinates - _LINE * level[band], 0).sum() / y.size
        return Periodogram(np.log(level + 1e-30), lines, np.maximum(-np.diff(edges), 1.0))

    @property
    def most_power(self) -> Array:
        """The log of the most power that noise can have, since a signal only adds to it."""
        limits = self.level + _SLACK / np.sqrt(self.ordinates) + 0.2
        return np.where(self.ordinates >= _FEWEST_ORDINATES, limits, np.inf)


def band_edges(depth: int) -> Array:
    """Return falling frequencies, in cycles per point, half an octave apart."""
    return np.asarray(0.5 * 2 ** (-np.arange(2 * depth + 1) / 2))


@lru_cache(maxsize=8)
def _layout(points: int, depth: int) -> tuple[Array, list[int]]:
    """Return a Hann taper of unit energy, and the ordinates at the bands' edges."""
    taper = np.hanning(points + 2)[1:-1]
    edges = np.ceil(band_edges(depth) * points).astype(int).clip(1, points // 2 + 1)
    return taper / np.linalg.norm(taper), edges.tolist()
