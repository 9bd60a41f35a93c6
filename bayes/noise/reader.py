"""The network that reads a curve's noise: its size at each point, its spectrum, its glitches."""

from dataclasses import dataclass

import numpy as np

from wavecred.bayes.network.backend import NUMPY, Backend, Tensor, Weights
from wavecred.bayes.network.passes import Inputs, Outputs, Shape, run
from wavecred.bayes.network.series import WAVELETS, Series, median, some_of
from wavecred.bayes.network.tiers import Tiers
from wavecred.wavelets.arrays import Array
from wavecred.wavelets.frame import SHIFTS

SHAPE = Shape(
    state=32,
    products=20,
    node_inputs=(83, 51),
    tier_inputs=14,
    node_outputs=(11, 1),
    tier_outputs=12,
    curve_outputs=6,
)
_LARGEST = np.float32(1e5)
# Twice the mean of each level's coefficients, for tier 0 and for the others.
_HALVES = np.repeat(np.eye(2), 4, axis=0).astype(np.float32) / 2, np.full((8, 2), 0.25, np.float32)
_OWN_BANDS = [0, 1, 2, 3], [2, 3, 2, 3]  # among `_spectra`, likewise
_NEARBY = 15  # nodes, for a first guess at the local size


@dataclass(frozen=True)
class Reading:
    """The noise of each curve of a `Series`, in its order and units; sizes are logs.

    Attributes
    ----------
    constant, changing : (batch, 1) and (batch, points)
        The sd of the finest detail, over the relative sd, if it is constant and if it changes.
    growing : (batch, points)
        The part of `changing` that follows the signal's height from point to point.
    bands : (batch, bands)
        The power in each of `band_edges`' bands over the finest detail's, if it is correlated.
    changing_odds, correlated_odds : (batch,)
    glitch_odds : (batch, points)
    doubts : (batch, 3)
        The errors to expect in `constant`, in `changing` and in half of `bands`.
    """

    constant: Tensor
    changing: Tensor
    growing: Tensor
    bands: Tensor
    changing_odds: Tensor
    correlated_odds: Tensor
    glitch_odds: Tensor
    doubts: Tensor


def read(
    series: Series, relative_sd: Array | None, weights: Weights, on: Backend = NUMPY
) -> Reading:
    """Read the noise, whose sd is `relative_sd` (with a geometric mean of 1) times an unknown."""
    tree = series.tree
    details = [level[:, :size] for level, size in zip(series.details, tree.sizes, strict=True)]
    relative: Array = np.ones((len(series.y), 1))
    if relative_sd is not None:
        relative = series.turned(relative_sd)
        sds = series.coefficient_sds(relative)
        details = [
            level / np.tile(sd[:, : level.shape[1]], len(WAVELETS))
            for level, sd in zip(details, sds, strict=True)
        ]
    usual, nearby = _first_guess(details[0], series.step)
    guess = np.exp(usual + tree.smoothly_by_point(nearby, NUMPY)[..., 0]) * relative
    inputs, levels, local, spectra = [], [], nearby, _spectra(series, usual)
    for tier, level in enumerate(details):
        local = tree.mean_up(local, tier, NUMPY) if tier else local
        points = None if tier else series.point_inputs(guess, np.log(relative))
        given, typical = _inputs(series, tier, level, usual, local, points, spectra[:, tier])
        inputs.append(given)
        levels.append(typical)
    outputs = run(weights, tree, inputs, on)

    constant, changing = _sizes(tree, outputs, on.constant(nearby), on)
    of_points = tree.by_point(outputs.nodes[0][..., 3:])
    # Noise may grow with the signal faster than its detail can show, as on a narrow line.
    height, loudest = (
        on.constant(np.log(size / NUMPY.constant(relative) + 1e-30) - usual)
        for size in (np.abs(series.height), series.loudest)
    )
    growing = height + 2 * of_points[..., 0] - 5
    growth = on.xp.minimum(growing, loudest)
    # A band's power is mostly what the wavelets or the periodogram show, whichever is cleaner.
    bands = [
        3 * said[:, 0, :4]
        + said[:, 0, 4:8] * on.constant(2 * np.repeat(level, 2, axis=1))
        + said[:, 0, 8:] * on.constant(4 * spectra[:, tier, _OWN_BANDS[tier > 0]])
        for tier, (said, level) in enumerate(zip(outputs.tiers, levels, strict=True))
    ]
    return Reading(
        constant=on.constant(usual) + constant,
        changing=on.constant(usual) + _log_hypot(changing, growth, on),
        growing=on.constant(usual) + growing,
        bands=on.xp.concatenate([bands[0], *(band[:, :2] for band in bands[1:])], axis=1),
        changing_odds=3 * outputs.curve[:, 1],
        correlated_odds=3 * outputs.curve[:, 2],
        glitch_odds=4 * of_points[..., 1] - 7,
        doubts=outputs.curve[:, 3:] + float(np.log(1 / tree.points + 0.001) / 2 + 0.5),
    )


def _log_hypot(a: Tensor, b: Tensor, on: Backend) -> Tensor:
    """Add two sizes in quadrature, as logs; four times as fast as `logaddexp`."""
    return on.xp.maximum(a, b) + on.xp.log(1 + on.xp.exp(-2 * abs(a - b).clip(0, 20))) / 2


def _first_guess(finest: Array, step: Array) -> tuple[Array, Array]:
    """Return the log of the finest detail's usual size, and how far it plainly differs nearby."""
    energy = np.square(finest[..., -SHIFTS : -SHIFTS // 2], dtype=float) @ np.full(4, 0.25)
    sizes = np.log(energy + step**2 / 12 + 1e-26).astype(np.float32) / 2
    usual = median(sizes)
    if sizes.shape[1] <= _NEARBY:
        return usual, np.zeros((*sizes.shape, 1), np.float32)
    half = _NEARBY // 2
    padded = np.concatenate([sizes[:, half:0:-1], sizes, sizes[:, -2 : -half - 2 : -1]], axis=1)
    excess = np.sort(NUMPY.windows(padded, _NEARBY))[..., half] - usual
    return usual, (excess - excess.clip(-0.6, 0.6))[..., None]


def _spectra(series: Series, scale: Array) -> Array:
    """Return what the periodogram says of each tier's two bands and of the two finer ones."""
    level = np.array([one.level for one in series.periodograms]) / 2 - scale
    lines = np.array([one.lines for one in series.periodograms]) * np.exp(-2 * scale)
    level, lines = (values.reshape(len(level), -1, 2) for values in (level.clip(-6, 10), lines))
    cycles = np.log1p(lines.sum(axis=2, keepdims=True)).clip(0, 12) / 3
    return np.concatenate([level[:, :-1] / 2, level[:, 1:] / 2, cycles[:, :-1], cycles[:, 1:]], 2)


def _inputs(
    series: Series,
    tier: int,
    details: Array,
    scale: Array,
    nearby: Array,
    points: Array | None,
    spectrum: Array,
) -> tuple[Inputs, Array]:
    """Return a tier's inputs, and the log of each half's typical size, given a guess at `scale`."""
    inverse = np.exp(-scale[:, None] - nearby)
    some = some_of(details.shape[1])
    smoothest = (details[:, some, -SHIFTS:] * inverse[:, some]).clip(-_LARGEST, _LARGEST)
    halves = median(smoothest * smoothest)[:, 0] @ _HALVES[tier > 0] + np.float32(0.05)

    def of_nodes(rows: slice) -> list[Array]:
        z = (details[:, rows] * inverse[:, rows]).clip(-_LARGEST, _LARGEST)
        squares = z * z
        z /= np.sqrt(squares / 4 + halves[:, 1, None, None])
        energy = np.log(squares + np.float32(0.3), out=squares)
        energy /= 3
        parts = [z, energy, nearby[:, rows] / 2, series.edges(tier, rows)]
        return parts if points is None else [*parts, points[:, rows]]

    levels, rounding = np.log(halves) / 2, series.rounding(np.exp(scale))
    whole = series.tier_inputs(
        tier,
        levels / 2,
        2 * np.tanh(levels[:, 1:]),
        rounding,
        (rounding > 0) * (np.log(rounding + 1e-3) + 7) / 4,
        spectrum,
    )
    return Inputs(of_nodes, whole), levels


def _sizes(tree: Tiers, outputs: Outputs, nearby: Tensor, on: Backend) -> tuple[Tensor, Tensor]:
    """Pool the nodes' own readings by the trust in each: over the curve, and as far as needed."""
    own = nearby + outputs.nodes[0][..., 1:2]
    trust = on.xp.exp(outputs.nodes[0][..., 2:3].clip(-12, 4))
    sums = [on.xp.concatenate([trust * own, trust], axis=2)]
    for tier in range(1, len(tree.sizes)):
        sums.append(tree.mean_up(sums[-1], tier, on))
    total = on.node_mean(sums[0])
    size = pooled = total[..., :1] / total[..., 1:]
    for tier in reversed(range(len(sums))):
        size = size if size is pooled else tree.smoothly_down(size, tier, on)
        share = 1 / (1 + on.xp.exp(1 - 2 * outputs.nodes[tier][..., :1].clip(-9, 9)))
        size = size + share * (sums[tier][..., :1] / sums[tier][..., 1:] - size)
    return pooled[:, 0] + outputs.curve[:, :1] / 4, tree.smoothly_by_point(size, on)[..., 0]
