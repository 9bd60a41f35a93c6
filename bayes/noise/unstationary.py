"""A `Noise` for questions about a mean of curves, whose real noise is seldom stationary."""

from dataclasses import dataclass, field

import numpy as np

from wavecred.bayes.noise.model import Noise
from wavecred.bayes.noise.pooling import local_variance, student
from wavecred.bayes.noise.spread import Spread, octave_dofs, pieces, stationary_noise
from wavecred.wavelets.arrays import Array
from wavecred.wavelets.octaves import cosine_transform, octave_gains, octaves

SCANNED_DOF = 40.0  # what the cautious noise claims; octaves with fewer are raised to match
_SCANNED_LEVEL = 0.99  # at which they match: about what a scan asks of each of its lengths
_LOUD_POINTS = 98  # percent


@dataclass(frozen=True, eq=False)
class SpreadNoise(Noise):
    """Noise that also knows the curves' departures, in units of `sd`, and so any sum's variance."""

    departures: Spread = field(kw_only=True)

    def of_sums(self, weights: Array, start: int = 0) -> tuple[Array, float]:
        inside = slice(start, start + weights.shape[1])
        sums = (weights * self.sd[inside]) @ self.departures.rows[:, inside].T
        return sums @ sums.T, self.departures.dof


def scanned_doubt(dof: float) -> float:
    """Return the factor that makes a variance with `dof` as safe as one with `SCANNED_DOF`."""
    return max(student(dof, _SCANNED_LEVEL) / student(SCANNED_DOF, _SCANNED_LEVEL), 1) ** 2


def noises_of(spread: Spread, least: Array, description: str) -> tuple[Noise, Noise]:
    """Return the stationary noise nearest to a spread, and a cautious one for scans along x.

    In each octave the cautious one has the power of the place where that octave is loudest,
    raised for the doubt about it. `least` is the smallest variance that a point may have.
    """
    points = least.size
    gains = octave_gains(points)
    variance = local_variance(np.maximum(spread.variance, least), spread.dof)[0]
    unit = spread.rows / np.sqrt(variance)
    nearest, cautious = np.zeros(points), np.zeros(points)
    for gain, band, most in zip(gains, octaves(unit), octave_dofs(points), strict=True):
        dof = spread.dof * min(most, pieces(band, spread.dof))
        power = Spread(band, dof).variance / np.mean(gain**2) + 1e-12
        loudest = np.percentile(local_variance(power, spread.dof * most / points)[0], _LOUD_POINTS)
        doubt = scanned_doubt(dof)
        nearest += gain * power.mean()
        cautious += gain * max(loudest, power.mean()) * doubt
    # A stationary spectrum needs twice the power at zero that the first cosine shows.
    offset = 2 * np.sum(cosine_transform(unit)[:, 0] ** 2)
    nearest[0] = max(nearest[0], offset)
    cautious[0] = max(cautious[0], offset * doubt)

    def noise(spectrum: Array, dof: float, sd: Array | None = None) -> SpreadNoise:
        plain = stationary_noise(np.sqrt(variance), spectrum, dof, points)
        sd = plain.sd if sd is None else sd
        departures = Spread(spread.rows / sd, spread.dof)
        return SpreadNoise(sd, plain.correlation, dof, description, departures=departures)

    return noise(nearest, spread.dof, np.sqrt(variance)), noise(cautious, SCANNED_DOF)
