"""The mean of several readings of one curve's noise, each from a slightly different crop.

A reading depends a little on where the points fall among the wavelets, and a band can depend much
on the reading. The crops go through the network as one batch, which costs little on a short curve.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.special import expit

from wavecred.bayes.network.lengths import shipped
from wavecred.bayes.network.series import Series
from wavecred.bayes.network.tiers import POINTS_PER_NODE
from wavecred.bayes.noise.reader import Reading, read
from wavecred.wavelets.arrays import Array, from_an_end

_POINTS_PER_CROP = 10  # so that a crop never lacks a tenth of the curve
# In all crops together. Long curves are read steadily anyway, unless a stretch is very loud or
# correlation is in doubt. Those get more crops, further apart.
_MOST_POINTS, _MOST_IF_UNSTEADY = 1600, 24_000
_MOST_CROPS, _POINTS_PER_STRIDE = 8, 240
_LOUD, _STRETCH = 20, 50  # times the usual detail, on one point in so many
_DOUBTFUL = 0.25, 0.8  # chances of correlation; a reading just past the blend may belong in it


def read_crops(series: Series, relative_sd: Array | None) -> Reading:
    """Return the shipped network's reading of a series of one curve, averaged over its crops."""
    points = series.tree.points
    usual = min(_MOST_POINTS // points, POINTS_PER_NODE, 1 + points // _POINTS_PER_CROP)
    more = min(_MOST_IF_UNSTEADY // points, _MOST_CROPS)
    if _MOST_POINTS // points >= POINTS_PER_NODE or more < 2:
        return _mean_reading(series, relative_sd, usual, 1)
    if not _has_a_loud_stretch(series):
        reading = _mean_reading(series, relative_sd, usual, 1)
        if not _DOUBTFUL[0] < expit(reading.correlated_odds[0]) < _DOUBTFUL[1]:
            return reading
    # An odd stride meets every phase of the finest wavelets too.
    return _mean_reading(series, relative_sd, more, points // _POINTS_PER_STRIDE | 1)


def _mean_reading(series: Series, relative_sd: Array | None, count: int, stride: int) -> Reading:
    weights = shipped("reader", series.tree.points)
    if count < 2:
        return read(series, relative_sd, weights)
    crops = series.crops(count, stride)
    length = crops.tree.points
    if relative_sd is not None:
        relative_sd = sliding_window_view(relative_sd[0], length)[::stride]
    said, rescaling = read(crops, relative_sd, weights), np.log(np.abs(crops.unit / series.unit))
    places = (stride * np.arange(count)[:, None] + np.arange(length)).ravel()
    # An end is read worst, so the crop that reaches furthest past a point counts most.
    trust = np.tile((1.0 + np.minimum(from_an_end(length), 4 * (stride - 1))) ** 3, count)

    def by_point(values: Array) -> Array:
        sums = np.bincount(places, trust * crops.turned(values).ravel())
        return series.turned((sums / np.bincount(places, trust))[None])

    def mean(values: Array) -> Array:
        return np.asarray(values.mean(axis=0, dtype=float, keepdims=True), np.float32)

    # The whole curve may reach an octave further down than its crops.
    more = 2 * (series.tree.frame.depth - crops.tree.frame.depth)
    return Reading(
        constant=mean(said.constant + rescaling),
        changing=by_point(said.changing + rescaling),
        growing=by_point(said.growing + rescaling),
        bands=np.pad(mean(said.bands), [(0, 0), (0, more)], "edge"),
        changing_odds=mean(said.changing_odds),
        correlated_odds=mean(said.correlated_odds),
        glitch_odds=by_point(said.glitch_odds),
        doubts=mean(said.doubts),
    )


def _has_a_loud_stretch(series: Series) -> bool:
    sizes = np.sort(series.loudest[0])
    return bool(sizes[-1 - sizes.size // _STRETCH] > _LOUD * sizes[sizes.size // 2])
