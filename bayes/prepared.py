"""Samples made ready for the networks: those that were measured, as if evenly spaced."""

from dataclasses import dataclass, replace

import numpy as np

from wavecred.bayes.network.series import Series
from wavecred.bayes.noise.consensus import read_crops
from wavecred.bayes.noise.found import Found, find_noise
from wavecred.bayes.noise.model import Noise
from wavecred.bayes.noise.statement import Statement
from wavecred.bayes.point_offsets import WithPointOffsets
from wavecred.bayes.posterior import FittedPosterior, Prior
from wavecred.bayes.priors.adaptive import Adaptive
from wavecred.bayes.sampling.gaps import across_gaps, gap_steps
from wavecred.bayes.sampling.glitches import dropouts, filled, off_scale, with_copies
from wavecred.bayes.sampling.observations import FEWEST_POINTS
from wavecred.bayes.sampling.rounding import rounding_step
from wavecred.bayes.sampling.spacing import Slides, slides
from wavecred.bayes.sampling.ties import Means, average_ties
from wavecred.wavelets.arrays import Array, Mask

_BLINDING = 100  # sds; a glitch so far out makes the noise around it seem louder


@dataclass(frozen=True, eq=False)
class Prepared:
    """Means, and their `series`, from which `slid` was taken to make up for uneven x.

    `step` is what the rows were rounded to, and `sized` whether the means' sds are the noise's.
    """

    means: Means
    series: Series
    slid: Slides
    step: float
    sized: bool

    @staticmethod
    def of(means: Means, step: float, sized: bool, slid: Slides | None = None) -> Prepared:
        slid = slid or slides(means.x, means.y)
        least = float(means.sd.min() if sized else np.sqrt(means.scatter.mean())) / 1000
        # The mean of several rounded rows is finer than their step.
        finer = step / float(means.counts.mean())
        offsets = slid.offsets[None]
        series = Series(means.y - offsets, means.x[None], offsets, finer, least=least)
        return Prepared(means, series, slid, step, sized)

    def noise(self, statement: Statement, dead: Mask) -> Found:
        """Read the noise without the lost readings; again, if it shows further or blinding ones."""
        lost = self._lost(dropouts(self.means.y, self.step) | off_scale(self.means.y), dead)
        found = self._live_noise(statement, dead | lost)
        distance = np.abs(self.means.y - filled(self.means.y, found.glitches | lost)[0])
        read_well = found.glitches & (distance < _BLINDING * found.noise.sd)
        if (more := self._lost(found.glitches | lost, dead))[~read_well & ~lost].any():
            lost, found = more, self._live_noise(statement, dead | more)
        return replace(found, glitches=found.glitches | lost)

    def _lost(self, known: Mask, dead: Mask) -> Mask:
        """Add their copies to lost readings. Mark none if too little of the curve would be left."""
        if not known.any():
            return known
        lost = known | (with_copies(self.means.y, known) & ~dead)
        rest = self.means.y[~lost & ~dead]
        return lost & bool(rest.size >= FEWEST_POINTS and np.ptp(rest))

    def _live_noise(self, statement: Statement, dead: Mask) -> Found:
        """Read the noise where there is any, and carry its size across dead stretches."""
        live = self
        if dead.any():
            self.series.forget_details()
            live = Prepared.of(self.means.where(~dead), self.step, self.sized)
        (found,) = find_noise(live.series, live.means.sd[None], [statement], read_crops)
        if live is self:
            return found
        sd = self.means.sd * np.interp(self.means.x, live.means.x, found.noise.sd / live.means.sd)
        glitches = np.zeros_like(dead)
        glitches[~dead] = found.glitches
        return replace(found, noise=replace(found.noise, sd=sd), glitches=glitches)

    def posterior(
        self, noise: Noise, glitches: Mask, prior: Prior | None = None, wavelet: str | None = None
    ) -> FittedPosterior:
        """Return the posterior, corrected for the glitches, the slides and the gaps."""
        calm = self._slid_without(glitches)
        even, doubt = filled(calm.series.y[0], glitches)
        if prior is None:
            prior = Adaptive(calm.series.with_values(even[None], glitches[None]))
        posterior = prior.condition(even, noise, wavelet)
        if calm.slid.offsets.any() or doubt.any():
            variance = doubt**2 + calm.slid.doubt(noise.sd) ** 2
            posterior = WithPointOffsets(posterior, calm.slid.offsets, variance)
        calm.series.forget_details()
        x, y, slid = self.means.x, self.means.y, calm.slid.offsets
        if not (gaps := gap_steps(x)).size:
            return posterior
        found = across_gaps(gaps, x, y, posterior.mean, posterior.variance, slid, noise, ~glitches)
        return WithPointOffsets(posterior, *found)

    def _slid_without(self, glitches: Mask) -> Prepared:
        """Slide the values afresh, since a glitch tilts the slopes around it."""
        if not glitches.any():
            return self
        x, y = self.means.x, self.means.y
        slid = slides(x, np.interp(x, x[~glitches], y[~glitches]))
        if np.array_equal(slid.offsets, self.slid.offsets):
            return self
        self.series.forget_details()
        return Prepared.of(self.means, self.step, self.sized, slid)


def without_glitches(record: Array) -> Array:
    """Fill in the points of an evenly sampled record that would be a curve's outliers."""
    means = average_ties(np.arange(float(record.size)), record, np.ones(record.size))
    samples = Prepared.of(means, rounding_step(record), sized=False)
    calm = filled(record, samples.noise(Statement(), np.zeros(record.size, bool)).glitches)[0]
    return calm if np.ptp(calm) else record
