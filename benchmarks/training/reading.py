"""What the network that reads the noise is trained to get right."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as log_loss

from training.backend import TORCH
from training.batches import Batch
from wavecred.bayes.network.periodogram import band_edges
from wavecred.bayes.network.series import WAVELETS, Series
from wavecred.bayes.noise.reader import Reading, read
from wavecred.bayes.population.draw import GROWING
from wavecred.wavelets.arrays import Array
from wavecred.wavelets.frame import level_gains

TWINS = 0.7  # the share of batches on which two crops of a curve must be read alike
_FAR_OUT = 4.5  # sds


@dataclass(frozen=True, eq=False)
class Truth:
    """The right `Reading` of a series."""

    series: Series
    relative_sd: Array
    sizes: Tensor
    bands: Tensor
    changing: Tensor
    correlated: Tensor
    glitches: Tensor
    on_peaks: Tensor
    shift: int


def prepare(batch: Batch) -> Truth:
    series, sd, relative = batch.series(), batch.stacked("sd"), batch.stacked("relative_sd")
    relative = relative / np.exp(np.log(relative).mean(axis=1, keepdims=True))
    edges = band_edges(series.tree.frame.depth)
    finest, bands = np.ones((len(sd), 1)), np.zeros((len(sd), edges.size - 1))
    for i, one in enumerate(batch.draws):
        if one.power is not None:
            finest[i] = level_gains(np.fft.irfft(one.power)[:17], WAVELETS[-1], 1)[0]
            below = np.append(0, np.cumsum(one.power[::-1]))
            places = (1 - 2 * edges) * one.power.size
            power = np.diff(np.interp(places, np.arange(below.size), below)) / np.diff(places)
            bands[i] = np.log(power / finest[i] + 0.02)
    sizes = np.log(series.size(sd / relative * np.sqrt(finest)))
    far = np.abs(batch.stacked("y") - batch.stacked("f")) > _FAR_OUT * sd
    far &= batch.stacked("wild")[:, None]
    correlated = np.array([one.power is not None for one in batch.draws])
    grows = np.array([[one.noise in GROWING] for one in batch.draws])
    on_peaks = grows & (sizes > np.median(sizes, axis=1, keepdims=True) + 1) & (series.height > 0)
    changing = np.ptp(sizes, axis=1) > 0.3
    truths = sizes, bands, changing, correlated, series.turned(far), on_peaks
    return Truth(series, relative, *map(TORCH.constant, truths), batch.shift)


def loss(weights: dict[str, Tensor], truth: Truth) -> tuple[Tensor, dict[str, float]]:
    """Score each part by its own log likelihood, on the curves to which it applies."""
    said = read(truth.series, truth.relative_sd, weights, TORCH)
    usual = truth.sizes.median(1, keepdim=True).values
    # The few points of a loud peak are where a band misses.
    emphasis = 1 + 4 * (truth.sizes - usual).clamp(0, 3)
    errors = [
        _robust(said.constant - truth.sizes.mean(1, keepdim=True))[:, 0],
        (_robust(said.changing - truth.sizes) * emphasis).sum(1) / emphasis.sum(1),
        _band_errors((said.bands - truth.bands) / 2),
    ]
    applies = [1 - 0.9 * truth.changing, 0.1 + 1.4 * truth.changing, 1.5 * truth.correlated]
    scores = [
        (share * (doubt + 3 * torch.log1p(error * torch.exp(-2 * doubt) / 5))).mean()
        for error, doubt, share in zip(errors, said.doubts.T, applies, strict=True)
    ]
    glitches = log_loss(said.glitch_odds, truth.glitches, reduction="none").sum(1)
    kinds = [
        log_loss(said.changing_odds, truth.changing),
        log_loss(said.correlated_odds, truth.correlated),
        (glitches / (1 + truth.sizes.shape[1] / 500)).mean(),
    ]
    names = "constant", "changing", "bands", "is changing", "is correlated", "glitches"
    record = {name: part.item() for name, part in zip(names, scores + kinds, strict=True)}
    # Where the smooth part of the size wins, the growing part would get no gradient of its own.
    peaks = (_robust(said.growing - truth.sizes) * truth.on_peaks).sum(1)
    record["peaks"] = (peaks := (peaks / (3 + truth.on_peaks.sum(1))).mean()).item()
    unsteady = _disagreement(said, truth, applies) if truth.shift else torch.zeros(())
    record["unsteady"] = unsteady.item()
    return sum(scores) + 5 * peaks + 3 * kinds[0] + 2 * kinds[1] + kinds[2] + unsteady, record


def _disagreement(said: Reading, truth: Truth, applies: list[Tensor]) -> Tensor:
    """Return how far the readings of two crops of each data set differ."""
    series, shift = truth.series, truth.shift
    order = torch.from_numpy(series.turned(np.indices(series.y.shape)[1]).copy())
    log_unit = TORCH.constant(np.log(np.abs(series.unit)))

    def apart(values: Tensor) -> Tensor:
        return values[::2] - values[1::2]

    def apart_along_x(values: Tensor) -> Tensor:
        values = values.gather(1, order)
        return values[::2, shift:] - values[1::2, :-shift]

    errors = [
        _robust(apart(said.constant + log_unit))[:, 0],
        _robust(apart_along_x(said.changing + log_unit)).mean(1),
        _band_errors(apart(said.bands) / 2),
    ]
    sizes = sum(
        share[::2] * 3 * torch.log1p(error * torch.exp(-2 * doubt[::2]) / 3)
        for error, doubt, share in zip(errors, said.doubts.detach().T, applies, strict=True)
    )
    kinds = sum(
        _robust(apart(4 * torch.tanh(odds / 4)))
        for odds in (said.correlated_odds, said.changing_odds)
    )
    glitches = (apart_along_x(said.glitch_odds.sigmoid()) ** 2).sum(1) / (1 + order.shape[1] / 500)
    return (sizes + 1.5 * kinds + 8 * glitches).mean()


def _robust(error: Tensor) -> Tensor:
    """Return the square of a small error, and only twice the size of a large one."""
    return 2 * (torch.sqrt(1 + error**2) - 1) + 1e-3 * error**2


def _band_errors(errors: Tensor) -> Tensor:
    """Count the coarsest bands less: they hold so few cycles that no reading can be good."""
    weights = torch.linspace(errors.shape[1], 1, errors.shape[1]).clamp(max=7) ** 2
    return _robust(errors) @ (weights / weights.sum())
