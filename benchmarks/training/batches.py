"""Batches of equally long data sets from the prior, prepared as a fit prepares them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from wavecred.bayes.network.series import Series
from wavecred.bayes.population.chance import Generator, log_uniform, pick
from wavecred.bayes.population.draw import Draw, draw
from wavecred.bayes.sampling.rounding import rounding_step
from wavecred.bayes.sampling.spacing import slides
from wavecred.wavelets.arrays import Array

LENGTHS = {
    (6, 16): 6,
    (16, 64): 18,
    (64, 300): 35,
    (300, 1500): 32,
    (1500, 6000): 12,
    (6000, 40_000): 9,
}
# The shortest teach the same cells, at less cost for each curve.
MIDDLE_LENGTHS = {(64, 400): 14, (400, 1500): 56, (1500, 8000): 30}
LONG_LENGTHS = {(8001, 16_000): 50, (16_000, 40_000): 40, (40_000, 120_000): 10}
SHORT_LENGTHS = {(28, 64): 18, (64, 140): 28, (140, 520): 54}
FEW_LENGTHS = {(6, 16): 45, (16, 42): 55}
_POINTS, _MOST_CURVES = 12_000, 72  # in a batch
_CROPPED = 30  # a twin is shifted by one point in so many, at most
_USES, _WAITING = 4, 300  # of each batch; batches that wait for their next use


@dataclass(frozen=True, eq=False)
class Batch:
    """With a `shift`, each odd data set is the one before it, seen that many points further on."""

    draws: list[Draw]
    shift: int
    x: Array
    slid: Array
    step: Array

    def stacked(self, name: str) -> Array:
        return np.array([getattr(one, name) for one in self.draws])

    def series(self) -> Series:
        return Series(self.stacked("y") - self.slid, self.x, self.slid, self.step)


def simulate(points: int, count: int, shift: int, rng: Generator) -> Batch:
    """Draw `count` data sets; one whose values are all equal cannot be fitted."""
    draws: list[Draw] = []
    while len(draws) < count:
        whole = draw(points + shift, rng)
        views = [_cropped(whole, slice(start, start + points)) for start in sorted({0, shift})]
        draws += views if all(np.ptp(one.y) > 0 for one in views) else []
    x = np.array([np.arange(float(points)) if one.x is None else one.x for one in draws])
    offsets = np.array([slides(own, one.y).offsets for own, one in zip(x, draws, strict=True)])
    return Batch(draws, shift, x, offsets, np.array([[rounding_step(one.y)] for one in draws]))


def _cropped(one: Draw, kept: slice) -> Draw:
    along_x = {name: getattr(one, name) for name in ("x", "y", "f", "sd", "relative_sd")}
    return replace(one, **{name: v[kept] for name, v in along_x.items() if v is not None})


def endless[Prepared](
    prepare: Callable[[Batch], Prepared],
    rng: Generator,
    twins: float,
    lengths: dict[tuple[int, int], int],
) -> Iterator[tuple[Prepared, float]]:
    """Yield batches with their weights, each a few times: to make one costs as much as a step.

    A share `twins` of those that are long enough to crop hold two crops of each data set.
    """
    waiting: list[tuple[Prepared, float]] = []
    while True:
        points = round(log_uniform(rng, *pick(rng, lengths)))
        count = int(np.clip(_POINTS // points, 1, _MOST_CURVES))
        most = points // _CROPPED
        shift = int(rng.integers(1, most + 1)) if most and rng.random() < twins else 0
        # At full weight, the noisy gradients of a few long curves would drown the others.
        batch = prepare(simulate(points, count, shift, rng)), (count / _MOST_CURVES) ** (1 / 3)
        yield batch
        waiting += [batch] * (_USES - 1)
        while len(waiting) > _WAITING:
            yield waiting.pop(rng.integers(_WAITING * 3 // 4))
