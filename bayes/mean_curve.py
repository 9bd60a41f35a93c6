"""The mean curve of a population, or the difference of two, from curves drawn from them."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace

import numpy as np

from wavecred.bayes.inference import Inference
from wavecred.bayes.noise.model import Noise, power_spectrum
from wavecred.bayes.noise.pooling import USUAL_LEVEL, student
from wavecred.bayes.noise.spread import Spread, split
from wavecred.bayes.noise.unstationary import noises_of
from wavecred.bayes.pipeline import denoise
from wavecred.bayes.point_offsets import WithPointOffsets
from wavecred.bayes.posterior import FittedPosterior
from wavecred.bayes.sampling.alignment import bridged
from wavecred.bayes.sampling.observations import Observations
from wavecred.bayes.sampling.rounding import rounding_step
from wavecred.bayes.shared import Field, Unsmoothed, WithShared
from wavecred.wavelets.arrays import Array, Mask
from wavecred.wavelets.octaves import cosine_transform

_SPARSE_LEVEL = 0.98  # at which a stretch with fewer curves is made as safe as the rest
_UNSEEN_TEXTURE = 0.7  # standard errors, added to the estimate
_HANDICAP = 2.0
_WORTH_SMOOTHING = 0.02  # the floor's share of the variance


@dataclass(frozen=True, eq=False)
class MeanInference(Inference):
    """An `Inference` from several curves.

    Attributes
    ----------
    curves : (r, n) array
        On ``samples.x``, less their spikes; NaN where one has no value.
    keys : tuple or None
        Their names, if they have any.
    plain_noise : Noise
        The best description. That of the samples errs on the safe side, for questions.
    """

    plain_noise: Noise = field(kw_only=True)
    curves: Array = field(kw_only=True)
    keys: tuple[Hashable, ...] | None = None

    @property
    def noise(self) -> Noise:
        return self.plain_noise


@dataclass(frozen=True, eq=False)
class Average:
    """The mean of some curves and its noise; `filled` is what filling gaps hid of a point's own."""

    y: Array
    spread: Spread
    counts: Array
    filled: Array
    rounding: Array

    @staticmethod
    def of(x: Array, curves: Array, bias: Array | None = None) -> "Average":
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
        rows *= doubt / student(dof, _SPARSE_LEVEL) / np.sqrt(counts * (counts - 1.0))
        if bias is not None and bias.any():
            rows = np.vstack([rows, bias / student(dof)])
        spread = Spread(rows, dof).compressed()
        # Curves that agree to the last digit may all have been rounded the same way.
        rounding = np.where(spread.variance * counts < step**2 / 12, step**2 / 12, 0)
        return Average(y, spread, counts * 1.0, counts / measured, rounding)

    def __sub__(self, other: "Average") -> "Average":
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
    floor = replace(floor, sd=np.sqrt(floor.sd**2 * average.filled + least))
    share = float(np.mean(np.minimum(floor.sd**2 / (spread.variance + least), 1)))
    if share > _WORTH_SMOOTHING:
        smoothed = WithShared.of(_with_texture(denoise(x, y, floor), y, floor, spread.dof), shared)
        # The unsmoothed band looks narrowest just when the curves hide an offset by chance.
        if smoothed.breadth() < posterior.breadth() + share * _HANDICAP / spread.dof:
            posterior = smoothed

    slow = float(np.mean(shared.variance / (shared.variance + floor.sd**2)))
    words = f"from how the curves differ; {slow:.0%} of it is slow, as offsets and gains are"
    plain, cautious = noises_of(spread, least, words)
    samples = Observations(x, y, cautious, plain.sd * np.sqrt(average.counts), np.zeros(0, int))
    return MeanInference(samples, posterior, x, plain_noise=plain, curves=curves)


def _with_texture(
    posterior: FittedPosterior, y: Array, floor: Noise, dof: float
) -> FittedPosterior:
    """Allow for fine detail that every curve has, such as a detector's pattern or a hot pixel.

    Smoothing takes it away with the noise, so it shows as more taken than the noise explains.
    """
    taken, points = (y - posterior.mean) / floor.sd, y.size
    power = power_spectrum(floor.correlation, 2 * points)[:-1]
    # Where the noise has next to no power, a ratio to it says nothing.
    weights = np.minimum(power, 0.3).clip(0) * (np.arange(points) >= points // 8)
    ratio = weights @ (cosine_transform(taken) ** 2 / np.maximum(power, 1e-9)) / weights.sum()
    chance = np.sqrt(2 * (1 + 1 / dof) * (weights @ weights)) / weights.sum()
    texture = np.clip(ratio - 1 + _UNSEEN_TEXTURE * chance, 0, 1)
    # From 0 to 1 as a point comes to stand out further than any of the noise's would.
    lone = (np.abs(taken) - np.sqrt(2 * np.log(points)) + 0.7).clip(0, 1)
    variance = texture + lone * (1 + (taken / 4) ** 2)
    # These variances are known, so they must not bear the posterior's doubt about its scale.
    field = Field(points * np.pi / 2, points, posterior.dof)
    variance *= (field.normal_threshold(USUAL_LEVEL) / field.threshold(USUAL_LEVEL)) ** 2
    return WithPointOffsets(posterior, lone**2 * taken * floor.sd / 2, variance * floor.sd**2)
