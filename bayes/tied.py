"""What tied rows share, from their scatter beside the noise that the curve of their means shows.

If the two agree, the rows are independent, and their scatter adds degrees of freedom. If the
scatter is smaller, the rows are near copies, or have fine detail in common. If it is larger, they
differ in ways that are smooth along x, as subjects do, which no smoothing takes from their mean.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import fdtr, ndtri, polygamma

from wavecred.bayes.noise.doses import dose_variances
from wavecred.bayes.noise.model import Noise
from wavecred.bayes.noise.pooling import growing_variance, local_variance, nearby_mean
from wavecred.bayes.noise.spread import Spread
from wavecred.bayes.noise.unstationary import SCANNED_DOF, scanned_doubt
from wavecred.bayes.posterior import FittedPosterior
from wavecred.bayes.sampling.chords import Chords
from wavecred.bayes.sampling.ties import Means
from wavecred.bayes.shared import Field, WithShared, best_window
from wavecred.wavelets.arrays import Array, Mask

_READABLE = 10  # with fewer distinct x, roughness cannot be told from shape
_MOST_DOSES = 16  # on more, smoothing seldom costs width, and the estimate gains much
_READING_DOF = 1000.0  # the most that a reading of roughness is trusted: about 2% in sd
# Normal scores of the scatter. Each verdict fades in over the next one, so that no band jumps.
_COPIES, _SHARING = -2.0, 1.25
_SPARSE_TIES = 2.0  # a further score is asked of rows that do not look like stacked curves
_STACKED = 0.8  # the share of x that are tied, if the rows are curves stacked
_TURNOVERS = 0.35, 0.6  # about the share of the subjects that is missing at random
_NEAR_COPIES = 0.05  # scatter over roughness; rows that agree better have no noise of their own
_COPYABLE = 16  # distinct x, from which on roughness is sooner noise than shape
_PLAIN_BEND, _SHAPE_TURNS = 2.5**2, 2  # in variances; a peak or a dip bends back twice
_MISREAD = 0.1  # of the variance, at any one place
_UNEVEN_TEXTURE = 2.0  # as a shared offset hides some of it, and a few pixels hold most
_WILD = 10.0  # times the usual scatter: one row is out, and not all of them
_FEWEST_TURNS = 2.0  # radians: offsets, gains and tilts, which ties cannot tell apart
_MEDIAN_SQUARE = 0.4  # over the mean square, of a difference of two logs of χ²
_WAVES = 12


@dataclass(frozen=True, eq=False)
class Sharing:
    """The part of the means' error that is smooth along x."""

    variance: Array
    field: Field
    alike: tuple[Array, Array]

    def widen(self, posterior: FittedPosterior) -> WithShared:
        """Add this error to a posterior that took it for signal."""
        _, variance, field = best_window(self.variance, self.field, self.alike, posterior.variance)
        rates = ndtri(0.5 + (np.arange(_WAVES) + 0.5) / _WAVES / 2) * self._rate
        phases = np.outer(rates, np.arange(variance.size))
        waves = np.concatenate([np.cos(phases), np.sin(phases)]) * np.sqrt(variance / _WAVES)
        return WithShared(posterior, Spread(waves, field.dof), field)

    def with_own(self, own: Noise) -> tuple[Noise, Noise]:
        """Return all of the means' noise: its best description, and a cautious one for scans."""
        total = own.sd**2 + self.variance
        shares, lags = self.variance / total, np.arange(total.size)
        fine = np.pad(own.correlation, (0, lags.size))[: lags.size]
        smooth = np.exp(-((self._rate * lags) ** 2) / 2)
        share, most = shares.mean(), shares.max() * scanned_doubt(self.field.dof)
        words = f"{own.description}, and {share:.0%} that tied rows share along x"
        plain = Noise(np.sqrt(total), (1 - share) * fine + share * smooth, self.field.dof, words)
        # Ties cannot show how much of it is one offset, so a scan allows for all of it being that.
        cautious = (1 - shares.min()) * fine + most * (1 + smooth)
        return plain, Noise(
            np.sqrt(total * cautious[0]), cautious / cautious[0], SCANNED_DOF, words
        )

    @property
    def _rate(self) -> float:
        return self.field.length / self.field.points


@dataclass(frozen=True, eq=False)
class Verdict:
    """What tied rows say of their means' noise.

    Attributes
    ----------
    noise : Noise
        What a prior may smooth away.
    glitches : mask
        The far-out means whose rows do not bear them out.
    texture : (n,) array or None
        The variance of fine detail that the rows have in common, which may be signal or noise.
    sharing : Sharing or None
    unsmoothed : bool
        Whether the x are so few that the means are best left as they are.
    doses : Noise or None
        The noise with which to leave them so all the same, should that narrow the band.
    """

    noise: Noise
    glitches: Mask
    texture: Array | None = None
    sharing: Sharing | None = None
    unsmoothed: bool = False
    doses: Noise | None = None


def weigh_ties(
    noise: Noise, means: Means, glitches: Mask, *, sized: bool, may_share: bool
) -> Verdict:
    """Judge the ties beside the means' `noise`: as stated if `sized`, or else from roughness."""
    dofs = np.where(glitches, 0, means.counts - 1)
    if not (dofs * means.scatter).any():
        return Verdict(noise, glitches)
    dof, points, read = float(dofs.sum()), dofs.size, noise.sd**2
    zigzags = may_share and _zigzags(means, dofs)
    if points < _READABLE and dof >= noise.dof and not sized and not zigzags:
        return Verdict(_of_doses(means), np.zeros_like(glitches), unsmoothed=True)
    stacked = np.mean(means.counts > 1) >= _STACKED
    shape = means.sd**2 if stacked else read
    local, known = local_variance(means.scatter / shape, dofs)
    seen = local * shape

    # A reading's dof is that of its sd at one point. Its level as a whole is better known.
    sure = min(max(noise.dof, (points - 2 * _READABLE) / 2), _READING_DOF)
    ratios = means.scatter / read
    ratio, score = float(dofs @ ratios / dof), _score(ratios, dofs, sure)
    # A gain shows only where the curve is high, and common detail elsewhere can hide it.
    quarters = zip(np.array_split(ratios, 4), np.array_split(dofs, 4), strict=True)
    somewhere = max(score, *(_score(*quarter, sure / 4) - 1.5 for quarter in quarters))
    # The fewer the rows, the more a wrong verdict costs.
    asked = _SHARING + np.count_nonzero(dofs) / dof + _SPARSE_TIES * (not stacked)
    shares = float(np.clip(somewhere - asked, 0, 1)) * may_share * _same_subjects(means.counts)
    copies = float(np.clip(_COPIES - score, 0, 1) * np.clip(points / _COPYABLE - 1, 0, 1))
    copies = max(copies, zigzags) * (1 - shares)

    own, texture = noise, None
    if not sized:
        weight = dof / (dof + noise.dof * (not stacked))
        apart = seen**weight * read ** (1 - weight)
        variance = apart ** (1 - shares - copies) * np.minimum(read, seen) ** shares
        variance *= np.maximum(read, seen) ** copies
        if stacked:  # a narrow peak's few rows cannot show how loud it is
            growing = growing_variance(means.scatter / shape, dofs, means.y)
            variance = np.maximum(variance, (1 - shares) * shape * growing)
        measured = (1 - shares - copies) * weight
        own = replace(
            noise,
            sd=np.sqrt(variance),
            dof=noise.dof + measured * float(1 / np.mean(1 / known)),
            chance_changing=noise.chance_changing * (copies > 0 or not stacked),
            from_ties=bool(stacked and not shares and not copies),
        )
        common = np.maximum(1 - seen / read - _MISREAD, (1 - ratio) * np.clip(-score - 1, 0, 1))
        if stacked and ratio > _NEAR_COPIES and (shares or score < -1):
            texture = _UNEVEN_TEXTURE * read * common.clip(0) * min(ratio / _NEAR_COPIES - 1, 1)
    if stacked and (sized or copies < 1):
        glitches = glitches & ~borne_out(means, seen)
    if not shares:
        few = own.from_ties and points <= _MOST_DOSES and not glitches.any()
        return Verdict(own, glitches, texture, doses=_of_doses(means) if few else None)
    floor = np.minimum(read, seen)
    excess = np.maximum(seen - floor, np.median(1 - floor / seen).clip(0.01) * seen / 2)
    # Where little of it is independent, neighbours are no guide to a narrow peak's scatter.
    unguided = (dofs > 0) & (floor < _MISREAD * seen)
    excess = np.maximum(excess, means.scatter * unguided)
    field, alike = _likeness(means, dofs, seen, float(np.average(excess / seen, weights=excess)))
    return Verdict(own, glitches, texture, Sharing(shares * excess, field, alike))


def borne_out(means: Means, usual: Array) -> Mask:
    """Mark the means whose rows agree with their `usual` scatter, but do not all hold one code."""
    return np.asarray((means.scatter > 0) & (means.scatter <= _WILD * usual))


def _same_subjects(counts: Array) -> float:
    """Return 1 if neighbouring x can hold the same subjects, and 0 if their counts vary by chance.

    In a scatter plot with rounded x, each count is Poisson's, and nothing is shared along x.
    """
    turnover = np.mean(np.diff(counts) ** 2) / 2 / np.mean(counts - 0.5)
    return float(np.interp(turnover, _TURNOVERS, [1, 0]))


def _score(ratios: Array, dofs: Array, sure: float) -> float:
    """Return the normal score of the F test that the scatter is as large as the reading."""
    if not dofs.any():
        return 0.0
    chance = fdtr(dofs.sum(), sure, dofs @ ratios / dofs.sum())
    return float(ndtri(np.clip(chance, 1e-12, 1 - 1e-12)))


def _zigzags(means: Means, dofs: Array) -> bool:
    """Say whether a few means bend to and fro, beyond their ties' scatter, as no shape would."""
    if dofs.size >= 2 * _COPYABLE:
        return False
    pooled = dofs @ (means.scatter / means.sd**2) / dofs.sum()
    variance = np.maximum(pooled * means.sd**2, nearby_mean(means.scatter, 1))
    turns = []
    for x in (means.x, np.arange(dofs.size)):  # doses are often smooth on a log scale
        chords = Chords(x.astype(float))
        bends, chance = chords.distances(means.y), chords.variances(variance)
        plain = bends**2 > _PLAIN_BEND * chance
        signs = np.sign(bends[plain])
        turns.append(np.count_nonzero(np.diff(signs)))
    return bool(min(turns) >= max(_SHAPE_TURNS + 1, dofs.size / 4))


def _of_doses(means: Means) -> Noise:
    """Take the noise from the ties alone."""
    dofs = means.counts - 1
    variance = dose_variances(means.scatter / means.sd**2, dofs, means.y)
    return Noise(means.sd * np.sqrt(variance), dof=float(dofs.sum()))


def _likeness(
    means: Means, dofs: Array, usual: Array, share: float
) -> tuple[Field, tuple[Array, Array]]:
    """Read the shared part's correlation from the scatter, whose own correlation is its square."""
    tied, points = np.flatnonzero(dofs), dofs.size
    logs = np.log(np.maximum(means.scatter, usual / 50) * means.counts)[tied]
    lags = np.unique(np.geomspace(1, max(tied.size // 2, 1), 12).astype(int))
    lags = lags[lags < tied.size]
    if_independent = 2 * np.mean(polygamma(1, dofs[tied] / 2))
    # Medians, since the spread may also change for good along x, as under a gain.
    changes = [np.median((logs[lag:] - logs[:-lag]) ** 2) for lag in lags]
    unlike = np.array(changes) / (_MEDIAN_SQUARE * if_independent)
    # Independent noise hides a weak shared part's correlation, which is then taken as complete.
    alike = ((1 - unlike).clip(0) / share**2 + (1 - share) ** 2).clip(0, 1)
    lags, alike = np.append(0, lags * points / tied.size), np.append(1, alike)
    length = points * np.max(np.arccos(np.sqrt(alike[1:])) / lags[1:], initial=0)
    dof = float(np.quantile(dofs[tied], 0.5, method="lower"))
    return Field(length + _FEWEST_TURNS, points, dof, pooled=False), (lags, alike)
