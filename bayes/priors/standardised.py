"""A series' coefficients in units of their noise, as the shrinker is shown them."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from scipy.ndimage import median_filter

from wavecred.bayes.network.backend import NUMPY
from wavecred.bayes.network.jumps import jump_scores
from wavecred.bayes.network.passes import Inputs
from wavecred.bayes.network.series import WAVELETS, Series, median, some_of
from wavecred.bayes.noise.model import Noise
from wavecred.wavelets.arrays import Array
from wavecred.wavelets.frame import SHIFTS, SPREADING_WAVELET, level_gains

_LARGEST = np.float32(1e3)  # a coefficient of more sds is kept whole all the same
_DEEPEST_PIT = 3  # the neighbours' sd over a point's
_HALVES = np.repeat(np.eye(2, dtype=np.float32), SHIFTS // 2, axis=0) / (SHIFTS // 2)


class Standardised:
    """Each curve of `series` with its noise, in the series' order and units.

    Attributes
    ----------
    sd, outline : (batch, points), or (batch, 1) if constant
        The noise's sd, and that smoothed over a few points.
    gains : (batch, levels)
        The variance of each level's coefficients under unit noise, in the spreading wavelet.
    """

    def __init__(self, series: Series, noises: list[Noise]) -> None:
        self.series, self.noises, depth = series, noises, series.tree.frame.depth
        sd = np.array([noise.sd for noise in noises])
        self.sd = series.size(sd[:, :1] if (sd == sd[:, :1]).all() else _without_pits(sd))
        self.outline = _outline(self.sd)
        gains = np.array([[level_gains(n.correlation, w, depth) for w in WAVELETS] for n in noises])
        self.gains = gains[:, WAVELETS.index(SPREADING_WAVELET)]
        inverse = np.repeat(gains[..., 1:-1, None] ** -0.5, SHIFTS, axis=3)
        inverse[:, :, 0, : SHIFTS // 2] = gains[..., :1] ** -0.5
        inverse = inverse.transpose(2, 0, 1, 3).reshape(depth - 1, len(sd), 1, -1)
        if all(noise.is_white for noise in noises):
            inverse = inverse[..., :1]  # one factor for a whole tier is far quicker
        self._local = series.coefficient_sds(self.sd) if self.sd.shape[1] > 1 else None
        self._inverse = NUMPY.constant(inverse if self._local else inverse / self.sd[:, None])

    def z(self, tier: int, rows: slice) -> Array:
        """Return the coefficients of some nodes, over their noise's sd."""
        return self._over_noise(self.series.details[tier][:, rows], tier, rows)

    def inputs(self) -> Iterator[Inputs]:
        """Yield the network's inputs for each tier."""
        series, logs = self.series, np.log(self.outline)
        known = np.array([[n.dof, n.chance_correlated, n.chance_changing] for n in self.noises])
        rounding = np.minimum(series.rounding(self.sd.min(axis=1, keepdims=True)), 4)
        about_noise = 3 / np.sqrt(known[:, :1]), np.sign(known[:, 1:]), 2 * np.sqrt(known[:, 1:])
        colour = np.log(self.gains) / 2
        slopes = np.tanh([np.diff(colour), colour[:, -1:] - colour[:, 1:]])
        colours = np.stack([colour[:, 1:] / 2, *slopes], axis=2)
        spectra = self._spectra()
        for tier, size in enumerate(series.tree.sizes):
            points = []
            if tier == 0:
                slope = np.tanh(10 * np.diff(logs, append=logs[:, -1:]))
                points = [series.point_inputs(self.sd, np.log(self.sd) - logs, slope)]
            squares = self.z(tier, some_of(size))[..., -SHIFTS:] ** 2
            excess = 2 * np.log(NUMPY.node_mean(np.minimum(squares, 9))[:, 0] @ _HALVES + 0.02)
            # The level's usual power over all of the noise's, which a hum in it cannot exceed.
            power = median(squares[..., -1]) * self.gains[:, tier + 1, None] / 2**tier
            cycle = np.log1p(power).clip(0, 5), spectra[:, tier + 1]
            whole = series.tier_inputs(
                tier, *about_noise, rounding, excess, colours[:, tier], *cycle
            )
            yield Inputs(partial(self._of_nodes, tier, [self._leak(tier), *points]), whole)

    def _leak(self, tier: int) -> Array:
        """Return how much louder each node's noise is than the quietest point that it moves."""
        tree = self.series.tree
        if not self._local:
            return np.zeros((len(self.sd), tree.sizes[tier], 1), np.float32)
        near = (np.arange(tree.sizes[tier])[:, None] + [-1, 0, 1]) * tree.frame.scales[tier + 1]
        quietest = self.outline[:, near.clip(0, tree.points - 1)].min(axis=2, keepdims=True)
        return NUMPY.constant(np.log(self._local[tier][:, : len(near), :1] / quietest).clip(0, 4))

    def _of_nodes(self, tier: int, more: list[Array], rows: slice) -> list[Array]:
        z = self.z(tier, rows)
        squares = z * z
        z /= np.sqrt(squares / 9 + 1)
        squares += 4
        energy = np.log(squares, out=squares)
        energy -= np.float32(1.6)
        jumps = self._over_noise(jump_scores(self.series.details[tier], tier, rows), tier, rows)
        sizes = np.abs(jumps)
        jumps *= sizes
        sizes *= sizes
        scale = 5 / (sizes + 12)
        edges = self.series.edges(tier, rows)
        return [z, energy, jumps * scale, sizes * scale, edges, *(p[:, rows] for p in more)]

    def _over_noise(self, details: Array, tier: int, rows: slice) -> Array:
        z = details * self._inverse[tier][..., : details.shape[2]]
        if self._local:
            z /= np.tile(self._local[tier][:, rows], details.shape[2] // SHIFTS)
        return np.asarray(z.clip(-_LARGEST, _LARGEST, out=z))

    def _spectra(self) -> Array:
        """Return what the periodogram says of each level: (batch, levels, channels).

        A cycle and smoothed noise look alike over a few periods, but only noise fills its band.
        """
        sizes = np.sort(self.outline[:, some_of(self.outline.shape[1])])
        variance = sizes[:, sizes.shape[1] // 4, None] ** 2  # of a quiet part
        level, most, lines = (
            np.array([[one.level, one.most_power, one.lines] for one in self.series.periodograms])
            .swapaxes(0, 1)
            .reshape(3, len(variance), -1, 2)
        )
        power, lines = variance * self.gains[:, :-1], lines.sum(axis=2)
        channels = [
            (3 - most.max(axis=2) + np.log(power)).clip(0, 3),
            (level.mean(axis=2) - np.log(power)).clip(-4, 12) / 3,
            np.log1p(lines / power * self.series.tree.points / 20).clip(0, 12) / 2,
            np.log1p(lines.sum(axis=1, keepdims=True) / variance).clip(0, 5),
        ]
        return np.stack(np.broadcast_arrays(*channels), axis=2)


def _without_pits(sd: Array) -> Array:
    """Raise the sd of a lone precise point, which would narrow the band at its neighbours too."""
    usual = np.array([median_filter(row, 5, mode="mirror") for row in sd])
    return np.maximum(sd, usual / _DEEPEST_PIT)


def _outline(sd: Array) -> Array:
    logs, reach = np.log(sd), min(sd.shape[1] // 12, 4)
    for _ in range(2 if reach else 0):
        padded = np.concatenate([logs[:, reach::-1], logs[:, 1:], logs[:, -2 : -reach - 2 : -1]], 1)
        sums = np.cumsum(np.pad(padded, [(0, 0), (1, 0)]), axis=1)
        logs = (sums[:, 2 * reach + 1 :] - sums[:, : -2 * reach - 1]) / (2 * reach + 1)
    return np.exp(logs)
