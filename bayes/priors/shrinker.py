"""The network that gives each wavelet coefficient its prior variance, and so its posterior.

Under the prior N(0, v) and noise N(0, 1), a coefficient z has the posterior mean z v / (1 + v).
The network only sets v, and never draws the curve itself. It also gives each coefficient's
posterior variance, which counts the doubt about v and about the noise.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.special import ndtri

from wavecred.bayes.network.backend import NUMPY, Backend, Tensor, Weights
from wavecred.bayes.network.passes import Shape, run
from wavecred.bayes.network.series import WAVELETS, Series
from wavecred.bayes.network.tiers import Tiers
from wavecred.bayes.noise.model import Noise
from wavecred.wavelets.arrays import Array
from wavecred.wavelets.frame import SHIFTS, SPREADING_WAVELET, level_gains

_COEFFICIENTS = len(WAVELETS) * SHIFTS
SHAPE = Shape(
    state=40,
    node_inputs=(86, 50),
    tier_inputs=14,
    node_outputs=(_COEFFICIENTS + 14, _COEFFICIENTS + 2),
    tier_outputs=1,
    curve_outputs=2,
)
# In sds of the noise. No coefficient and no point ends up much further than this from the data,
# whatever the network says.
_GUARD = 8.0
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
        Of a common Student scale.
    """

    removed: Tensor
    outline: Array
    level_variances: list[Tensor]
    point_variances: Tensor
    dof: Tensor


def shrink(series: Series, noises: list[Noise], weights: Weights, on: Backend = NUMPY) -> Shrinkage:
    """Return the posterior of each curve, given its noise."""
    tree, exp = series.tree, on.xp.exp
    sd = series.size(np.array([noise.sd for noise in noises]))
    sd = sd[:, :1] if (sd == sd[:, :1]).all() else sd
    outline = _outline(sd)
    gains = np.array(
        [
            [level_gains(noise.correlation, w, tree.frame.depth) for w in WAVELETS]
            for noise in noises
        ]
    )
    inverses = _inverse_sds(series, sd, gains)
    outputs = run(weights, tree, _inputs(series, noises, sd, outline, gains, inverses), on)

    dropped, variances, kept_finest = [], [], None
    noise = on.constant(gains[:, WAVELETS.index(SPREADING_WAVELET), :, None])
    shared = outputs.curve[:, :1, None]
    for tier, inverse in enumerate(inverses):
        said = tree.with_images(outputs.nodes[tier], tier, on)
        energy, guard = _evidence(series.details[tier] * inverse, tier, on)
        odds = on.xp.exp((-2 * said[..., :_COEFFICIENTS] - 2.5).clip(-16, 12))
        share = 1 / (guard + energy * odds)
        dropped.append(share * on.constant(series.details[tier]))
        # What every wavelet keeps brings its noise along, so strange input falls back on the data.
        kept = 1 - on.largest(share @ on.constant(_POOLING[tier > 0]), len(WAVELETS))
        said = said[..., _COEFFICIENTS : _COEFFICIENTS + 3] + outputs.tiers[tier] + shared
        doubt = exp((2 * said - (2.5 if tier < 2 else 1.5)).clip(-16, 9))
        relative = kept * kept + doubt[..., : kept.shape[2]]
        by_column = on.xp.concatenate([relative[:, 1:], relative[:, :1]], axis=1)
        if tier == 0:
            kept_finest = kept[:, : tree.sizes[0], :1]
            variances.append(by_column[..., :2].reshape(len(sd), -1) * noise[:, 0])
        variances.append(by_column[..., -1] * noise[:, tier + 1])
    scaling = 0.5 + on.xp.concatenate([doubt[:, 1:, 1], doubt[:, :1, 1]], axis=1)
    variances.append(scaling * noise[:, -1])

    base = outputs.nodes[0][..., _COEFFICIENTS + 3 :]
    each = on.linear_map(partial(_synthesised, tree), partial(_transposed, tree), dropped)
    smooth = tree.smoothly_by_point(on.xp.concatenate([base[..., :3], kept_finest], axis=2), on)
    mix, ones = exp((2 * smooth[..., :3]).clip(-20, 20)), on.constant(np.ones(3))
    limit = on.constant(_GUARD * sd)
    removed = (((mix * each) @ ones) / (mix @ ones)).clip(-limit, limit)

    own = exp((3 * tree.by_point(base[..., 3:11]) - 7).clip(-18, 7))
    unsure = np.array([[noise.chance_changing > 0] for noise in noises])
    # A tall narrow peak cannot show whether the noise grows with it.
    hidden = np.minimum(_MOST_GROWTH * np.abs(series.height), series.loudest)
    growth = np.minimum(np.square(unsure * hidden / outline), 1e24)
    louder = np.square(sd / outline)
    points = own[..., 0] * on.constant(louder) + on.constant(growth) / (1 + 0.1 / own[..., 1])
    points = points + smooth[..., 3] ** 2 * on.constant(np.maximum(louder - 1, 0))
    dof = _FEWEST_DOF + exp((2 * outputs.curve[:, 1] + 2).clip(-5, 7))
    return Shrinkage(removed, outline, variances, points, dof)


def log_critical_values(
    relative_steps: Tensor, dof: Tensor, level: float, on: Backend = NUMPY
) -> tuple[Tensor, Tensor]:
    """Approximate, in closed form, the logs of the critical values at 0.5 and at a high `level`.

    Rice's formula counts a Gaussian draw's exits from the variance of each step over that of its
    point, shape (batch, steps). The Student scale adds its own spread.
    """
    log, relative_steps = on.xp.log, relative_steps.clip(1e-10, None)
    exits = ((relative_steps / (np.pi**2 + 16 * relative_steps)) ** 0.5).sum(1) + 0.4
    half, high = (log(2 * log(1 - exits / math.log(p))) / 2 for p in (0.5, level))
    score = float(ndtri(level))
    spread = score / (2 * dof) ** 0.5 + score**2 / (2.7 * dof)
    centre = half + 1 / (3 * dof)
    return centre, centre + ((high - half) ** 2 + spread**2) ** 0.5


def _outline(sd: Array) -> Array:
    """Smooth the logs of the sd over a few points."""
    logs, reach = np.log(sd), min(sd.shape[1] // 12, 4)
    for _ in range(2 if reach else 0):
        padded = np.concatenate([logs[:, reach:0:-1], logs, logs[:, -2 : -reach - 2 : -1]], axis=1)
        logs = NUMPY.windows(padded, 2 * reach + 1) @ np.full(2 * reach + 1, 1 / (2 * reach + 1))
    return np.exp(logs)


def _inverse_sds(series: Series, sd: Array, gains: Array) -> list[Array]:
    """Return one over the noise's sd, for each tier's coefficients."""
    levels = np.repeat(gains[..., 1:-1, None] ** -0.5, SHIFTS, axis=3)
    levels[:, :, 0, : SHIFTS // 2] = gains[..., :1] ** -0.5
    by_tier = levels.transpose(2, 0, 1, 3).reshape(-1, len(sd), 1, _COEFFICIENTS)
    if sd.shape[1] == 1:
        return list((by_tier / sd[:, None]).astype(np.float32))
    sds = series.coefficient_sds(sd)
    return [
        tier / np.tile(local, len(WAVELETS))
        for tier, local in zip(by_tier.astype(np.float32), sds, strict=True)
    ]


def _inputs(
    series: Series,
    noises: list[Noise],
    sd: Array,
    outline: Array,
    gains: Array,
    inverses: list[Array],
) -> Iterator[tuple[list[Array], Array]]:
    tree, logs = series.tree, np.log(outline)
    slope = np.diff(logs, append=logs[:, -1:])
    points = series.point_inputs(sd, np.log(sd) - logs, np.tanh(10 * slope))
    known = np.array([[n.dof, n.chance_correlated, n.chance_changing] for n in noises])
    chances = known[:, 1:]
    about_noise = np.concatenate(
        [3 / np.sqrt(known[:, :1]), chances > 0, 2 * np.sqrt(chances)], axis=1
    ).T[..., None]
    rounding = np.minimum(series.step / sd.min(axis=1, keepdims=True), 4)
    colour = np.log(gains[:, WAVELETS.index(SPREADING_WAVELET)]).T[..., None] / 2
    for tier, (details, inverse) in enumerate(zip(series.details, inverses, strict=True)):
        size = tree.sizes[tier]
        z = (details[:, :size] * inverse[:, :size]).clip(-1e3, 1e3)
        squares = z * z
        excess = NUMPY.node_mean(np.minimum(squares[..., -SHIFTS:], 9))[:, 0]
        halves = np.log(excess.reshape(-1, 2, SHIFTS // 2).mean(axis=2) + 0.02) * 2
        z /= np.sqrt(squares / 9 + 1)
        energy = np.log(squares + np.float32(0.5), out=squares)
        energy /= 2.5
        edges = np.broadcast_to(tree.edges[tier], (len(z), size, 2))
        yield (
            [z, energy, edges, points] if tier == 0 else [z, energy, edges],
            series.tier_inputs(
                tier,
                *about_noise,
                rounding,
                halves[:, :1],
                halves[:, 1:],
                colour[tier + 1] / 2,
                np.tanh(colour[tier + 1] - colour[tier]),
                np.tanh(colour[-1] - colour[tier + 1]),
            ),
        )


def _evidence(z: Array, tier: int, on: Backend) -> tuple[Tensor, Tensor]:
    """Return what the network's odds multiply to give v, and 1 plus the least that v may be."""
    squares = np.square(z.clip(-1e3, 1e3, out=z), out=z)
    guard = squares / np.float32(_GUARD**2)
    guard *= guard * guard
    guard *= guard
    guard += 1
    energy = squares @ _SMOOTHING[tier > 0]
    energy += np.float32(0.3)
    return on.constant(energy), on.constant(guard)


def _synthesised(tree: Tiers, packed: list[Array]) -> Array:
    curves = [tree.frame.synthesise(tree.unpack(packed, i), w) for i, w in enumerate(WAVELETS)]
    return np.stack(curves, axis=2)


def _transposed(tree: Tiers, curves: Array) -> list[Array]:
    packed = tree.empty(len(curves), len(WAVELETS))
    for place, wavelet in enumerate(WAVELETS):
        tree.pack(tree.frame.synthesis_adjoint(curves[..., place], wavelet), packed, place)
    return packed


def _for_each_wavelet(block: Array) -> Array:
    return np.kron(np.eye(len(WAVELETS)), block).astype(np.float32)


# For tier 0 and for the others: the mean over each column of a level, and half of it plus half of
# a coefficient's own value.
_COLUMNS = np.eye(3)[[0, 0, 1, 1, 2, 2, 2, 2]], np.ones((SHIFTS, 1))
_POOLING = [_for_each_wavelet(c / c.sum(axis=0)) for c in _COLUMNS]
_SMOOTHING = [_for_each_wavelet((np.eye(SHIFTS) + c / c.sum(axis=0) @ c.T) / 2) for c in _COLUMNS]
