"""Curves as the networks take them: turned one way round, scaled, and transformed."""

import math
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from wavecred.bayes.network.backend import NUMPY
from wavecred.bayes.network.periodogram import Periodogram
from wavecred.bayes.network.tiers import tiers
from wavecred.wavelets.arrays import Array, Mask
from wavecred.wavelets.frame import SHIFTS

# For jumps, for peaks and kinks, and for smooth stretches.
WAVELETS = ("haar", "sym4", "sym8")
_EVEN = 1e-6  # steps that differ by a smaller share are equal
_COARSE = 0.3  # sds; the finest rounding in the prior, but for that of counts
_FEW_HOLES = 1.15  # the grid's points over the curve's
_LONG = 2048  # points; longer curves are too dear to train on much, so they all count as this long
_ROOM = 6  # times the mean size of the few details nearby, which may be small by chance


class Series:
    """Ordered values (batch, points), with what the sampling did to them.

    The networks are not symmetric, so each curve is first given a set direction, sign, offset and
    scale. Results are then exactly independent of all four.

    Parameters
    ----------
    y : array
    x : array, optional
        Positions, if they are uneven.
    slid : array, optional
        What was taken from `y` to make up for uneven x.
    step : (batch, 1) array or float
        The step that `y` was rounded to, or 0.
    filled : array, optional
        1 where a far-out value was replaced.
    least : float
        A size that stands in for the curve's, should that be flat.
    """

    def __init__(
        self,
        y: Array,
        x: Array | None = None,
        slid: Array | None = None,
        step: Array | float = 0.0,
        filled: Mask | None = None,
        least: float = 0.0,
    ) -> None:
        self.y, self.tree = y, tiers(y.shape[1])
        if x is not None and np.abs(np.diff(x, 2)).max() <= _EVEN * np.diff(x).min():
            x = None
        self._x, self._slid, self._step, self._filled, self._least = x, slid, step, filled, least
        values = y - y.mean(axis=1, keepdims=True)
        size = np.abs(np.diff(values)).mean(axis=1, keepdims=True) + step + least
        values /= size
        self.backwards = np.abs(values) @ np.linspace(-1, 1, y.shape[1]) > 0
        upwards = np.where((values * values * values).sum(axis=1, keepdims=True) < 0, -1, 1)
        self.unit, self.step = size * upwards, step / size
        self.values = self.turned(values * upwards)

    def with_values(self, y: Array, filled: Mask | None = None) -> Series:
        """Return other values at the same samples; this series itself if they are the same."""
        if np.array_equal(y, self.y):
            return self
        filled = self._filled if filled is None else filled
        self.forget_details()
        return Series(y, self._x, self._slid, self._step, filled, self._least_for(y))

    def forget_details(self) -> None:
        """Free the largest array, before another series takes this one's place."""
        vars(self).pop("details", None)

    def crops(self, count: int, stride: int) -> Series:
        """Return equally long runs of this one curve that start `stride` apart, as a batch."""
        length = self.tree.points - (count - 1) * stride
        x, slid = (
            None if given is None else sliding_window_view(given[0], length)[::stride]
            for given in (self._x, self._slid)
        )
        y = sliding_window_view(self.y[0], length)[::stride]
        return Series(y, x, slid, self._step, least=self._least_for(y))

    def turned(self, values: NDArray[Any]) -> NDArray[Any]:
        """Reverse the curves that are read backwards; doing it twice changes nothing."""
        if self.backwards.all():
            return values[:, ::-1]
        mixed = self.backwards.any()
        return np.where(self.backwards[:, None], values[:, ::-1], values) if mixed else values

    def size(self, sd: Array) -> Array:
        """Return sizes in y's units, one for each point, in the units and order of `values`."""
        return self.turned(sd / np.abs(self.unit))

    def rounding(self, sd: Array) -> Array:
        """Return the rounding step in units of `sd`, or 0 if it is too fine to matter.

        Nearly every file is rounded a little, which must not pass for a sign of counts.
        """
        return np.where(self.step > _COARSE * sd, self.step / sd, 0)

    @cached_property
    def details(self) -> list[Array]:
        """Each tier's coefficients in all the `WAVELETS`."""
        packed = self.tree.empty(len(self.y), len(WAVELETS))
        for place, wavelet in enumerate(WAVELETS):
            last = wavelet == WAVELETS[-1]
            values = _with_level_ends(self.values) if last else self.values
            self.tree.pack(self.tree.frame.analyse(values, wavelet), packed, place)
        return packed

    @cached_property
    def periodograms(self) -> list[Periodogram]:
        """Each curve's, in the units of `values`."""
        depth, curves = self.tree.frame.depth, zip(self._without_holes(), self.unit, strict=True)
        return [Periodogram.of(y / unit, depth) for y, unit in curves]

    @cached_property
    def height(self) -> Array:
        """The distance above the curve's median."""
        return (self.values - median(self.values)).astype(np.float32)

    @cached_property
    def loudest(self) -> Array:
        """The largest sd that the finest detail around each point leaves room for."""
        finest = self.details[0][:, : self.tree.sizes[0], -SHIFTS : -SHIFTS // 2]
        sizes = np.abs(finest) @ np.full((SHIFTS // 2, 1), _ROOM / (SHIFTS // 2), np.float32)
        return self.tree.smoothly_by_point(sizes, NUMPY)[..., 0]

    def point_inputs(self, sd: Array, *more: Array) -> Array:
        """Return what each point shows beside noise of size `sd`, as channels of tier 0."""
        inverse = (1 / sd).astype(np.float32)
        nothing = np.zeros((len(self.y), 1))
        return self.tree.by_node(
            [
                *(_compressed(bend * inverse) for bend in self._bends),
                _compressed(self.height * inverse / 4) / 2,
                2 * self.height / (np.abs(self.height).max(axis=1, keepdims=True) + 1e-20),
                nothing if self._slid_values is None else _compressed(self._slid_values * inverse),
                self._stretch,
                nothing if self._filled is None else 2.0 * self.turned(self._filled),
                *more,
            ]
        )

    def coefficient_sds(self, sd: Array) -> list[Array]:
        """Return the sd that independent noise gives each coefficient of one wavelet."""
        levels = self.tree.frame.local_means((sd / sd.max(axis=1, keepdims=True)) ** 2)
        packed = self.tree.pack(map(np.sqrt, levels), self.tree.empty(len(sd), 1))
        return [tier * NUMPY.constant(sd.max(axis=1))[:, None, None] for tier in packed]

    def edges(self, tier: int, rows: slice) -> Array:
        """Return how near some nodes are to each end."""
        return self.tree.edges[tier][None, rows].repeat(len(self.y), axis=0)

    def tier_inputs(self, tier: int, *more: Array) -> Array:
        """Return a tier's place in the tree, followed by further arrays (batch, channels)."""
        length = (math.log2(min(self.tree.points, _LONG)) - 8) / 3
        place = [[length, 2.0**-tier, 2 / math.sqrt(self.tree.sizes[tier])]] * len(self.y)
        return np.concatenate([place, *more], axis=1, dtype=np.float32)[:, None]

    def _least_for(self, y: Array) -> float:
        """Return `least` for other values, which may be flat where these were not."""
        return self._least or float(np.abs(self.unit).min() * (not np.ptp(y, axis=1).all()))

    def _without_holes(self) -> list[Array]:
        """Return each curve with lines across its missing samples, if they are few."""
        curves, points = list(self.y), self.tree.points
        if self._x is not None:
            steps = np.diff(self._x)
            # In whole steps, since to move the samples that are there would smooth their noise.
            places = np.cumsum(np.round(steps / median(steps)).clip(1), axis=1)
            last = places[:, -1]
            for row in np.flatnonzero((points <= last) & (last < _FEW_HOLES * points - 1)):
                y = self.y[row] + (0 if self._slid is None else self._slid[row])
                curves[row] = np.interp(np.arange(last[row] + 1), np.append(0, places[row]), y)
        return curves

    @cached_property
    def _slid_values(self) -> Array | None:
        if self._x is None or self._slid is None:
            return None
        return NUMPY.constant(self.turned(self._slid / self.unit))

    @cached_property
    def _bends(self) -> tuple[Array, Array]:
        """Each point's distance from the line and from the cubic through its neighbours."""
        before, after = self.values[:, 2:0:-1], self.values[:, -2:-4:-1]
        padded = np.concatenate([before, self.values, after], axis=1)
        second = np.diff(padded, 2)
        return second[:, 1:-1].astype(np.float32) / 2, np.diff(second, 2).astype(np.float32) / 6

    @cached_property
    def _stretch(self) -> Array:
        """The step after each point over those around it, on a log scale."""
        if self._x is None:
            return np.zeros((len(self.y), 1))
        steps = np.log(np.abs(np.diff(self.turned(self._x))))
        padded = np.concatenate([steps[:, 2::-1], steps, steps[:, :-4:-1]], axis=1)
        around = np.cumsum(np.pad(padded, [(0, 0), (1, 0)]), axis=1)
        stretch = np.clip(steps - (around[:, 7:] - around[:, :-7]) / 7, -4, 6)
        return np.concatenate([stretch, 0 * stretch[:, :1]], axis=1, dtype=np.float32)


def some_of(count: int) -> slice:
    """Return a thousand or two evenly spread entries. An odd stride meets every phase."""
    return slice(0, count, 1 + count // 2001 * 2)


def median(values: Array) -> Array:
    """Return the median along axis 1, of `some_of` the entries, and keep that axis."""
    ordered = np.sort(values[:, some_of(values.shape[1])], axis=1)
    count = ordered.shape[1]
    return (ordered[:, (count - 1) // 2, None] + ordered[:, count // 2, None]) / 2


def _compressed(values: Array) -> Array:
    return np.copysign(np.log(1 + np.minimum(np.abs(values), 1e4)), values)


def _with_level_ends(values: Array) -> Array:
    """Take away the parabola that has the curve's slope at both ends.

    A mirror makes a kink of a sloping end. Without it, a smooth curve stays smooth.
    """
    slope, left, right = _end_slopes(values.shape[1])
    first, last = values[:, : slope.size] @ slope, values[:, ::-1][:, : slope.size] @ slope
    return values - first[:, None] * left - last[:, None] * right


@lru_cache(maxsize=8)
def _end_slopes(points: int) -> tuple[Array, Array, Array]:
    """Return weights for the slope at an end, and a parabola of slope 1 at each end."""
    near = np.arange(min(points, round(2 * points**0.55))) + 0.5
    slope = np.linalg.pinv(np.vander(near / near.size, 3))[1] / near.size
    t = np.arange(points) + 0.5
    left = t - t**2 / (2 * points)
    return slope, left, left[::-1]
