"""The noise of a mean of curves, from how the curves differ.

It is split in two. The *floor* is fine-grained noise, which the whole length measures well and a
prior can smooth away. The *shared* part is all the rest: offsets, gains, drift, subjects. It looks
like signal, and only the number of curves tells its size.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wavecred.bayes.noise.model import Noise
from wavecred.bayes.noise.pooling import ever_wider_means, local_variance, variance_score
from wavecred.wavelets.arrays import Array
from wavecred.wavelets.octaves import cosine_transform, octave_gains, octaves

_MOST_ROWS = 256
_MEASURED_DOF = 24.0  # an octave with fewer cannot be shown to hold the floor alone
_FLOOR_DOF = 60.0  # the floor's spectrum follows the octaves that have as many
_FLOOR_OCTAVES = 6
_FLOOR_LAGS = 512
_BINS_PER_OCTAVE = 3
_COLOURED = 2.5  # sds by which a spectrum must differ from a flat one


@dataclass(frozen=True, eq=False)
class Spread:
    """An estimate ``rows.T @ rows`` of a covariance, with `dof` degrees of freedom."""

    rows: Array
    dof: float

    @cached_property
    def variance(self) -> Array:
        return self.covariance(0)

    def covariance(self, lag: int) -> Array:
        """Return the covariance of each point with the one `lag` further on."""
        return np.einsum("kn,kn->n", self.rows[:, lag:], self.rows[:, : -lag or None])

    def compressed(self) -> Spread:
        """Return at most a few hundred random mixtures of the rows, with the same variances."""
        if len(self.rows) <= _MOST_ROWS:
            return self
        mixing = np.random.default_rng(0).standard_normal((len(self.rows), _MOST_ROWS))
        mixed = Spread(np.linalg.qr(mixing)[0].T @ self.rows, min(self.dof, _MOST_ROWS))
        mixed.rows[:] *= np.sqrt(self.variance / np.maximum(mixed.variance, 1e-300))
        return Spread(mixed.rows, mixed.dof)


def octave_dofs(points: int) -> Array:
    """Return the degrees of freedom in each octave's energy, for one curve of white noise."""
    squares = octave_gains(points) ** 2
    return np.asarray(squares.sum(axis=1) ** 2 / (squares**2).sum(axis=1))


def split(spread: Spread) -> tuple[Noise, Spread]:
    """Return the floor and the shared part."""
    points = spread.rows.shape[1]
    gains, dofs = octave_gains(points), spread.dof * octave_dofs(points)
    bands = list(octaves(spread.rows))
    energies = [Spread(band, spread.dof).variance + 1e-14 * spread.variance for band in bands]
    size, known = local_variance(energies[0], dofs[0] / points)
    relative = {
        level: local_variance(energies[level] / nearby, dofs[level] / points)[0]
        for level, nearby in zip(range(len(bands)), ever_wider_means(size), strict=False)
        if dofs[level] >= _MEASURED_DOF or level == 0
    }
    followed = 1
    while followed in relative and followed < _FLOOR_OCTAVES:
        if (
            spread.dof * min(pieces(bands[followed], spread.dof), dofs[followed] / spread.dof)
            < _FLOOR_DOF
        ):
            break
        followed += 1
    power = (cosine_transform(spread.rows / np.sqrt(size)) ** 2).sum(axis=0)
    spectrum = binned_spectrum(power, spread.dof, points >> followed)
    if np.ptp(spectrum):
        # What is loud in one stretch only is no floor.
        usual = [np.median(relative[level]) / relative[level].mean() for level in range(followed)]
        spectrum *= np.pad(np.minimum(usual, 1), (0, len(gains) - followed), "edge") @ gains

    # The prior allows for the floor in every octave, so only what exceeds it is shared.
    for level, band in enumerate(bands):
        ratio = relative.get(level, energies[level].mean() / size.mean())
        ratio = ratio / (gains[level] ** 2 @ spectrum / points)
        # Chance alone puts a whole octave a little over the floor.
        by_chance = level in relative and variance_score(np.median(ratio), dofs[level]) < 2
        if by_chance or level < followed:
            ratio /= max(np.median(ratio), 1)
        band *= np.sqrt(1 - 1 / np.maximum(ratio, 1))
    dof = min(1 / float(np.mean(1 / known)), dofs[followed - 1] if np.ptp(spectrum) else np.inf)
    return stationary_noise(np.sqrt(size), spectrum, dof), Spread(
        sum(bands[1:], bands[0]), spread.dof
    )


def pieces(band: Array, dof: float) -> float:
    """Estimate how many independent numbers one curve's band holds: tr(C)² / tr(C²)."""
    if dof < 1.5:
        return np.inf
    gram = band @ band.T
    trace, square = np.trace(gram) ** 2, np.sum(gram**2)
    # Both are unbiased for a Wishart matrix, but for a common factor.
    count = ((dof + 1) * trace - 2 * square) / max(dof * square - trace, 1e-9 * trace, 1e-300)
    return float(max(count, 1))


def binned_spectrum(power: Array, dof: float, lowest: int) -> Array:
    """Smooth the `power` at each cosine, which has `dof`. Below `lowest` the result stays level.

    It is flat if nothing speaks against that.
    """
    points, lowest, power = power.size, max(lowest, 1), power + 1e-20 * power.mean()
    count = _BINS_PER_OCTAVE * round(np.log2(points / lowest))
    edges = np.unique(np.geomspace(lowest, points, count + 1).round().astype(int))
    means = np.add.reduceat(power, edges[:-1]) / np.diff(edges)
    flat = float(power[lowest:].mean())
    scores = variance_score(means / flat, dof * np.diff(edges))
    if (
        means.size < 2
        or variance_score(scores @ scores / (means.size - 1), means.size - 1) < _COLOURED
    ):
        return np.full(points, flat)
    centres, logs = (edges[1:] + edges[:-1] - 1) / 2, np.log(means + 1e-10 * means.max())
    logs[0] = np.log(means[:2].mean() + 1e-10 * means.max()).clip(logs[0])
    return np.asarray(np.exp(np.interp(np.arange(points), centres, logs)))


def stationary_noise(sd: Array, spectrum: Array, dof: float, lags: int = _FLOOR_LAGS) -> Noise:
    """Return `sd` times noise with this power at each cosine."""
    if np.ptp(spectrum) == 0:
        return Noise(sd * np.sqrt(spectrum[0]), dof=dof)
    covariance = np.fft.irfft(np.append(spectrum, spectrum[-1]))[: min(lags, spectrum.size)]
    return Noise(sd * np.sqrt(covariance[0]), covariance / covariance[0], dof, "correlated")
