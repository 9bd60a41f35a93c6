"""A series' coefficients in units of their noise, as the shrinker is shown them."""

from collections.abc import Iterator

import numpy as np

from wavecred.bayes.network.backend import NUMPY
from wavecred.bayes.network.passes import Inputs
from wavecred.bayes.network.series import WAVELETS, Series, median, some_of
from wavecred.bayes.noise.model import Noise
from wavecred.bayes.noise.spectrum import most_power
from wavecred.wavelets.arrays import Array
from wavecred.wavelets.frame import SHIFTS, SPREADING_WAVELET, level_gains

_LARGEST = np.float32(1e3)  # a coefficient of more sds is kept whole all the same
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
        self.series, self._noises, depth = series, noises, series.tree.frame.depth
        sd = np.array([noise.sd for noise in noises])
        self.sd = series.size(sd[:, :1] if (sd == sd[:, :1]).all() else sd)
        self.outline = _outline(self.sd)
        gains = np.array([[level_gains(n.correlation, w, depth) for w in WAVELETS] for n in noises])
        self.gains = gains[:, WAVELETS.index(SPREADING_WAVELET)]
        inverse = np.repeat(gains[..., 1:-1, None] ** -0.5, SHIFTS, axis=3)
        inverse[:, :, 0, : SHIFTS // 2] = gains[..., :1] ** -0.5
        inverse = inverse.transpose(2, 0, 1, 3).reshape(depth - 1, len(sd), 1, -1)
        self._local = series.coefficient_sds(self.sd) if self.sd.shape[1] > 1 else None
        self._inverse = NUMPY.constant(inverse if self._local else inverse / self.sd[:, None])

    def z(self, tier: int, rows: slice) -> Array:
        """Return the coefficients of some nodes, over their noise's sd."""
        z = self.series.details[tier][:, rows] * self._inverse[tier]
        if self._local:
            z /= np.concatenate([self._local[tier][:, rows]] * len(WAVELETS), axis=2)
        return np.asarray(z.clip(-_LARGEST, _LARGEST, out=z))

    def inputs(self) -> Iterator[Inputs]:
        """Yield the network's inputs for each tier."""
        series, logs = self.series, np.log(self.outline)
        known = np.array([[n.dof, n.chance_correlated, n.chance_changing] for n in self._noises])
        rounding = np.minimum(series.step / self.sd.min(axis=1, keepdims=True), 4)
        about_noise = 3 / np.sqrt(known[:, :1]), np.sign(known[:, 1:]), 2 * np.sqrt(known[:, 1:])
        colour = np.log(self.gains) / 2
        slopes = np.tanh([np.diff(colour), colour[:, -1:] - colour[:, 1:]])
        colours = np.stack([colour[:, 1:] / 2, *slopes], axis=2)
        lines = np.array([self._ruled_out(row) for row in range(len(colour))])
        for tier, size in enumerate(series.tree.sizes):
            points = []
            if tier == 0:
                slope = np.tanh(10 * np.diff(logs, append=logs[:, -1:]))
                points = [series.point_inputs(self.sd, np.log(self.sd) - logs, slope)]

            def of_nodes(
                rows: slice, tier: int = tier, points: list[Array] = points
            ) -> list[Array]:
                z = self.z(tier, rows)
                squares = z * z
                z /= np.sqrt(squares / 9 + 1)
                energy = np.log(squares + np.float32(0.5), out=squares)
                energy /= 2.5
                return [z, energy, series.edges(tier, rows), *(p[:, rows] for p in points)]

            squares = self.z(tier, some_of(size))[..., -SHIFTS:] ** 2
            excess = 2 * np.log(NUMPY.node_mean(np.minimum(squares, 9))[:, 0] @ _HALVES + 0.02)
            # The level's usual power over all of the noise's, which a hum in it cannot exceed.
            power = median(squares[..., -1]) * self.gains[:, tier + 1, None] / 2**tier
            cycle = np.log1p(power).clip(0, 5), lines[:, tier + 1, None] * (excess[:, 1:] > 1.5)
            whole = series.tier_inputs(
                tier, *about_noise, rounding, excess, colours[:, tier], *cycle
            )
            yield Inputs(of_nodes, whole)

    def _ruled_out(self, row: int) -> Array:
        """Score how far the periodogram rules out more correlated noise at each level.

        A cycle and smoothed noise look alike over a few periods, but only noise fills its band.
        """
        gains, series = self.gains[row, :-1], self.series
        if self._noises[row].is_white:
            return np.zeros(gains.size)
        unit = np.abs(series.unit[row]) * np.quantile(self.outline[row], 0.25)
        most = most_power(series.without_holes(row) / unit, 2 * gains.size).reshape(-1, 2).max(1)
        return np.asarray((3 - most + np.log(gains)).clip(0, 3))


def _outline(sd: Array) -> Array:
    logs, reach = np.log(sd), min(sd.shape[1] // 12, 4)
    for _ in range(2 if reach else 0):
        padded = np.concatenate([logs[:, reach::-1], logs[:, 1:], logs[:, -2 : -reach - 2 : -1]], 1)
        sums = np.cumsum(np.pad(padded, [(0, 0), (1, 0)]), axis=1)
        logs = (sums[:, 2 * reach + 1 :] - sums[:, : -2 * reach - 1]) / (2 * reach + 1)
    return np.exp(logs)
