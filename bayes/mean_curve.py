"""The mean curve of a population, or the difference of two, from curves drawn from them."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace

import numpy as np

from wavecred.bayes.inference import Cautious
from wavecred.bayes.noise.model import Noise, power_spectrum
from wavecred.bayes.noise.pooling import nearby_mean, student
from wavecred.bayes.noise.spread import Spread, split
from wavecred.bayes.noise.unstationary import noises_of
from wavecred.bayes.pipeline import denoise
from wavecred.bayes.sampling.alignment import bridged
from wavecred.bayes.sampling.observations import Observations
from wavecred.bayes.sampling.rounding import rounding_step
from wavecred.bayes.shared import Unsmoothed, WithShared, with_texture
from wavecred.wavelets.arrays import Array, Mask
from wavecred.wavelets.octaves import filtered

_SPARSE_LEVEL = 0.98  # at which a stretch with fewer curves is made as safe as the rest
_UNSEEN_TEXTURE = 0.7  # standard errors, added to the estimate
_FAINT = 0.1  # of the noise's variance
_UNUSUAL = 4.0  # times the median energy, or a part of it
_AUDIBLE = 0.3  # of white noise's power
_HANDICAP = 2.0  # in `breadth`, for two curves of pure floor
_WORTH_SMOOTHING = 0.02  # the floor's share of the variance


@dataclass(frozen=True, eq=False)
class MeanInference(Cautious):
    """An `Inference` from several curves.

    Attributes
    ----------
    curves : (r, n) array
        On ``samples.x``, less their spikes; NaN where one has no value.
    keys : tuple or None
        Their names, if they have any.
    """

    curves: Array = field(kw_only=True)
    keys: tuple[Hashable, ...] | None = None


@dataclass(frozen=True, eq=False)
class Average:
    """The mean of some curves and its noise; `filled` is what filling gaps hid of a point's own."""

    y: Array
    spread: Spread
    counts: Array
    filled: Array
    rounding: Array

    @staticmethod
    def of(x: Array, curves: Array, bias: Array | None = None) -> Average:
        """Average a table with two or more values a column; all may be off by about `bias`."""
        measured = np.isfinite(curves).sum(axis=0)
        step = rounding_step(curves[:8][np.isfinite(curves[:8])])
        curves = bridged(x, curves)
        counts = np.isfinite(curves).sum(axis=0)
        y = np.nansum(curves, axis=0) / counts
        rows = np.nan_to_num(curves - y, copy=False)
        # Where fewer curves have a value, their spread is less sure.
        dof = float(np.quantile(counts, 0.5, method="lower") - 1)
        sizes, place = np.unique(np.minimum(counts - 1, dof), return_inverse=True)
        doubt = np.array([student(size, _SPARSE_LEVEL) for size in sizes])[place]
        divisor = np.sqrt(counts * (counts - 1.0))
        rows *= doubt / student(dof, _SPARSE_LEVEL) / divisor
        if bias is not None and bias.any():
            rows = np.vstack([rows, bias / student(dof)])
        spread = Spread(rows, dof).compressed()
        # Curves that agree to the last digit may all have been rounded the same way.
        rounding = np.where(spread.variance * counts < step**2 / 12, step**2 / 12, 0)
        return Average(y, spread, counts * 1.0, counts / measured, rounding)

    def __sub__(self, other: Average) -> Average:
        """Return the difference from an independent mean, with Welch's degrees of freedom."""
        few, many = sorted((self, other), key=lambda average: average.spread.dof)
        total = few.spread.variance + many.spread.variance
        share = float(np.mean(few.spread.variance / (total + 1e-12 * total.mean() + 1e-300)))
        if few.spread.dof < many.spread.dof:
            # A small group often looks tighter than it is, which must not raise the dof.
            share = max(share, float(np.mean(many.counts / (few.counts + many.counts))))
        dof = 1 / (share**2 / few.spread.dof + (1 - share) ** 2 / many.spread.dof)
        return Average(
            self.y - other.y,
            Spread(np.concatenate([few.spread.rows, many.spread.rows]), dof),
            1 / (1 / self.counts + 1 / other.counts),
            np.maximum(self.filled, other.filled),
            self.rounding + other.rounding,
        )


def twice_measured(curves: Array) -> Mask:
    """Mark the columns where the curves' spread can be seen."""
    return np.asarray(np.isfinite(curves).sum(axis=0) >= 2)


def infer_mean(x: Array, average: Average, curves: Array) -> MeanInference:
    """Return the posterior of a mean: smoothed if that narrows its band, and otherwise as it is."""
    y, spread = average.y, average.spread
    if spread.variance.max() <= (1e-14 * np.abs(y).max()) ** 2:
        raise ValueError("the curves are identical, so they show no noise; fit one of them")
    least = np.maximum(average.rounding, 1e-14 * spread.variance.mean())
    posterior = WithShared.of(Unsmoothed(y, least), spread)
    floor, shared = split(spread)
    # Counts agree most where they are low by chance, and such weights would lift the curve.
    floor = replace(floor, sd=np.sqrt(floor.sd**2 * average.filled + nearby_mean(least, 3)))
    share = float(np.mean(np.minimum(floor.sd**2 / (spread.variance + least), 1)))
    if share > _WORTH_SMOOTHING:
        inner = denoise(x, y, floor)
        texture = _texture(y, inner.mean, floor, spread)
        smoothed = WithShared.of(with_texture(inner, y, floor.sd, texture), shared)
        # The unsmoothed band looks narrowest just when the curves hide an offset by chance.
        if smoothed.breadth() < posterior.breadth() + share * _HANDICAP / spread.dof:
            posterior = smoothed

    slow = float(np.mean(shared.variance / (shared.variance + floor.sd**2)))
    words = f"from how the curves differ; {slow:.0%} of it is slow, as offsets and gains are"
    plain, cautious = noises_of(spread, least, words)
    samples = Observations(x, y, cautious, plain.sd * np.sqrt(average.counts), np.zeros(0, int))
    return MeanInference(samples, posterior, x, plain_noise=plain, curves=curves)


def _texture(y: Array, smooth: Array, floor: Noise, spread: Spread) -> Array:
    """Return the variance by which the fine detail of `y` may exceed its noise."""
    power = power_spectrum(floor.correlation, 2 * y.size)[:-1]
    # Where the noise has next to no power, a ratio to it says nothing.
    weights = power.clip(0, _AUDIBLE) * (np.arange(y.size) >= y.size // 8)
    weights /= weights.mean()
    gain = np.sqrt(weights / np.maximum(power, 1e-9))
    # Smoothing leaves a little of all detail. Where it leaves much, that is the curve's shape.
    left = (smooth - nearby_mean(smooth, 3)) / floor.sd
    left *= nearby_mean(left**2, 3) < _FAINT
    detail = (
        filtered(np.vstack([(y - smooth) / floor.sd + left, spread.rows / floor.sd]), gain) ** 2
    )
    taken, own = detail[0], detail[1:].sum(axis=0)
    # Where the curve is sharp, smoothing takes nothing, so only the other points can tell.
    nearby = nearby_mean(np.stack([(y - smooth) ** 2 / floor.sd**2, own]), 3)
    usual = np.median(nearby, axis=1)
    told = (nearby[0] >= usual[0] / _UNUSUAL) & (nearby[1] <= usual[1] * _UNUSUAL)
    excess = taken @ told / max(own @ told, told.sum() / 2, 1) - 1
    error = np.sqrt(2 * (1 + 1 / spread.dof) * (weights @ weights)) / y.size
    # Real texture is uneven, so what is clearly there counts half as much again.
    allowed = excess + _UNSEEN_TEXTURE * error + max(excess - error, 0) / 2
    return np.asarray(np.clip(allowed, 0, 1) * floor.sd**2)
