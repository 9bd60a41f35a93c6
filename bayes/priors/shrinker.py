"""The network that gives each wavelet coefficient its prior variance, and so its posterior.

Under the prior N(0, v) and noise N(0, 1), a coefficient z has the posterior mean z v / (1 + v).
The network only sets v, and never draws the curve itself. It also gives each coefficient's
posterior variance, which counts the doubt about v and about the noise.
"""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.special import ndtri

from wavecred.bayes.network.backend import NUMPY, Backend, Tensor, Weights
from wavecred.bayes.network.passes import Outputs, Shape, in_blocks, run
from wavecred.bayes.network.series import WAVELETS
from wavecred.bayes.network.tiers import Tiers
from wavecred.bayes.priors.standardised import Standardised
from wavecred.wavelets.arrays import Array
from wavecred.wavelets.frame import SHIFTS

_COEFFICIENTS = len(WAVELETS) * SHIFTS
SHAPE = Shape(
    state=40,
    products=24,
    node_inputs=(103, 67),
    tier_inputs=19,
    node_outputs=(_COEFFICIENTS + 14, _COEFFICIENTS + 2),
    tier_outputs=1,
    curve_outputs=2,
)
# In sds of the noise. No coefficient and no point ends up much further than this from the data,
# whatever the network says.
_GUARD = 8.0
# From this scale on, trouble at one place adds at most this share of the noise's variance a level,
# beyond twice the level's usual doubt. So a wild end cannot widen the band far from it.
_WIDE, _MOST_SPREAD = 16, 0.3
_FEWEST_DOF = 4.5
_MOST_GROWTH = 0.1  # in the noise's sd, as a share of a peak's height


@dataclass(frozen=True)
class Shrinkage:
    """A posterior for each curve of a `Series`, in its order and units.

    Attributes
    ----------
    removed : (batch, points)
        The data less the posterior mean.
    outline : (batch, points) or (batch, 1)
        A smooth outline of the noise's sd. Variances are in units of its square.
    level_variances : list of (batch, columns)
        Of the coefficients of each level, mirror images included, and of the scaling ones.
    point_variances : (batch, points)
        Of what each point has on its own.
    dof : (batch,)
        Of a common Student scale, which sets how the band grows with its level. The variances are
        those of a Gaussian with the same 95% band.
    """

    removed: Tensor
    outline: Array
    level_variances: list[Tensor]
    point_variances: Tensor
    dof: Tensor


def shrink(data: Standardised, weights: Weights, on: Backend = NUMPY) -> Shrinkage:
    """Return the posterior of each curve, given its noise."""
    series, tree = data.series, data.series.tree
    outputs = run(weights, tree, data.inputs(), on)
    base = 1 * outputs.nodes[0][..., _COEFFICIENTS + 3 :]  # a copy, so that the rest can go
    dropped, variances, kept_finest = _coefficients(data, outputs, on)
    dof = _FEWEST_DOF + on.xp.exp((2 * outputs.curve[:, 1] + 2).clip(-5, 7))
    each = on.linear_map(partial(_synthesised, tree), partial(_transposed, tree), dropped)
    del dropped

    smooth = tree.smoothly_by_point(on.xp.concatenate([base[..., :3], kept_finest], axis=2), on)
    mix = [on.xp.exp((2 * smooth[..., i]).clip(-20, 20)) for i in range(len(WAVELETS))]
    limit = on.constant(_GUARD * data.sd)
    removed: Tensor = sum(weight * each[i] for i, weight in enumerate(mix)) / sum(mix)

    own = on.xp.exp((3 * tree.by_point(base[..., 3:11]) - 7).clip(-18, 7))
    unsure = np.array([[noise.chance_changing > 0] for noise in data.noises])
    # A tall narrow peak cannot show whether the noise grows with it.
    hidden = np.minimum(_MOST_GROWTH * np.abs(series.height), series.loudest)
    growth = np.square(hidden * (unsure / data.outline)).clip(max=1e24)
    louder = np.square(data.sd / data.outline)
    points = own[..., 0] * on.constant(louder) + on.constant(growth) / (1 + 0.1 / own[..., 1])
    points = points + smooth[..., 3] ** 2 * on.constant(np.maximum(louder - 1, 0))
    return Shrinkage(removed.clip(-limit, limit), data.outline, variances, points, dof)


def count_exits(relative_steps: Tensor) -> Tensor:
    """Count a Gaussian draw's chances to leave its band, by Rice's formula.

    `relative_steps`, shape (batch, steps), is the variance of each step over that of its points.
    """
    relative_steps = relative_steps.clip(1e-10, None)
    return ((relative_steps / (np.pi**2 + 16 * relative_steps)) ** 0.5).sum(1) + 0.4


def log_critical_values(
    exits: Tensor, dof: Tensor, level: float, on: Backend = NUMPY
) -> tuple[Tensor, Tensor]:
    """Approximate, in closed form, the logs of the critical values at 0.5 and at a high `level`."""
    log = on.xp.log
    half, high = (log(2 * log(1 - exits / math.log(p))) / 2 for p in (0.5, level))
    score = float(ndtri(level))
    spread = score / (2 * dof) ** 0.5 + score**2 / (2.7 * dof)
    centre = half + 1 / (3 * dof)
    return centre, centre + ((high - half) ** 2 + spread**2) ** 0.5


def _coefficients(
    data: Standardised, outputs: Outputs, on: Backend
) -> tuple[list[Tensor], list[Tensor], Tensor]:
    """Return each tier's dropped parts, each level's variances, and the finest's kept share.

    The nodes' outputs are used up on the way, to spare memory.
    """
    tree, noise = data.series.tree, on.constant(data.gains[..., None])
    dropped, variances = [], []
    for tier in range(len(tree.sizes)):
        said = tree.with_images(outputs.nodes.pop(0)[..., : _COEFFICIENTS + 3], tier, on)
        parts, kept = _shrunk(data, tier, said, on)
        dropped.append(parts)
        shift = outputs.tiers[tier] + outputs.curve[:, :1, None] - (1.25 if tier < 2 else 0.75)
        doubt = _doubt(said[..., _COEFFICIENTS:] + shift, data, tier, on)
        by_column = _by_column(kept * kept + doubt[..., : kept.shape[2]], on)
        if tier == 0:
            kept_finest = kept[:, : tree.sizes[0], :1]
            variances.append(by_column[..., :2].reshape(len(kept), -1) * noise[:, 0])
        variances.append(by_column[..., -1] * noise[:, tier + 1])
    variances.append((0.5 + _by_column(doubt[..., 1], on)) * noise[:, -1])
    return dropped, variances, kept_finest


def _shrunk(data: Standardised, tier: int, said: Tensor, on: Backend) -> tuple[Tensor, Tensor]:
    """Return the dropped part of each coefficient, and the share that each column keeps."""
    details = data.series.details[tier]
    share = in_blocks(partial(_dropped_share, data, tier, said, on), details.shape[1], on)
    # What every wavelet keeps brings its noise along, so strange input falls back on the data.
    kept = 1 - on.largest(share @ on.constant(_POOLING[tier > 0]), len(WAVELETS))
    return share * on.constant(details), kept


def _doubt(log_sds: Tensor, data: Standardised, tier: int, on: Backend) -> Tensor:
    """Return the variance that a tier's coefficients have beyond that of the noise they keep."""
    logs = (2 * log_sds).clip(-16, 9)
    doubt, scale = on.xp.exp(logs), data.series.tree.frame.scales[tier + 1]
    if scale < _WIDE:
        return doubt
    room = on.constant(_MOST_SPREAD * scale / data.gains[:, tier + 1, None, None])
    return doubt / (1 + doubt / (2 * on.xp.exp(on.node_mean(logs)) + room))


def _dropped_share(data: Standardised, tier: int, said: Tensor, on: Backend, rows: slice) -> Tensor:
    """Return 1 / (1 + v), where v is the coefficients' own energy times the network's odds."""
    squares = data.z(tier, rows) ** 2
    guard = squares / np.float32(_GUARD**2)
    guard *= guard * guard
    guard *= guard
    guard += 1
    energy = squares @ _SMOOTHING[tier > 0]
    energy += np.float32(0.3)
    odds = on.xp.exp((-2 * said[:, rows, :_COEFFICIENTS] - 2.5).clip(-16, 12))
    return 1 / (on.constant(guard) + on.constant(energy) * odds)


def _by_column(by_node: Tensor, on: Backend) -> Tensor:
    return on.xp.concatenate([by_node[:, 1:], by_node[:, :1]], axis=1)


def _synthesised(tree: Tiers, packed: list[Array]) -> Array:
    curves = np.empty((len(WAVELETS), len(packed[0]), tree.points), np.float32)
    for place, wavelet in enumerate(WAVELETS):
        curves[place] = tree.frame.synthesise(tree.unpack(packed, place), wavelet)
    return curves


def _transposed(tree: Tiers, curves: Array) -> list[Array]:
    packed = tree.empty(curves.shape[1], len(WAVELETS))
    for place, wavelet in enumerate(WAVELETS):
        tree.pack(tree.frame.synthesis_adjoint(curves[place], wavelet), packed, place)
    return packed


def _for_each_wavelet(block: Array) -> Array:
    return np.kron(np.eye(len(WAVELETS)), block).astype(np.float32)


# For tier 0 and for the others: the mean over each column of a level, and half of it plus half of
# a coefficient's own value.
_COLUMNS = np.eye(3)[[0, 0, 1, 1, 2, 2, 2, 2]], np.ones((SHIFTS, 1))
_POOLING = [_for_each_wavelet(c / c.sum(axis=0)) for c in _COLUMNS]
_SMOOTHING = [_for_each_wavelet((np.eye(SHIFTS) + c / c.sum(axis=0) @ c.T) / 2) for c in _COLUMNS]
