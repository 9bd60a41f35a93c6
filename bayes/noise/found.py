"""The noise model of a curve, from the network's reading and what the user stated."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.special import expit

from wavecred.bayes.network.backend import Weights
from wavecred.bayes.network.series import WAVELETS, Series
from wavecred.bayes.noise.model import Noise
from wavecred.bayes.noise.reader import band_edges, read
from wavecred.bayes.noise.statement import Statement
from wavecred.wavelets.arrays import Array, Mask
from wavecred.wavelets.frame import level_gains

# The plain model holds below the first probability and the richer one above the second. Between
# them they blend, so that a small change in the data never changes the band by much.
_BLEND = 0.3, 0.7
_FEWEST_DOF = 3.0
_MOST_GLITCHES = 0.2  # as a share of the points; more are not lone
_TOLERANCE = 0.15  # stated sds count as right within this share, and three standard errors


@dataclass(frozen=True, eq=False)
class Found:
    """A curve's noise, its lone far-out points, and the scatter over stated sds if they clash."""

    noise: Noise
    glitches: Mask
    scatter_ratio: float | None = None
    rescaled: bool = False


def find_noise(
    series: Series, given_sd: Array, statements: list[Statement], weights: Weights
) -> list[Found]:
    """Return the noise of each curve. `given_sd` is its sd, or in proportion to it."""
    typical = np.exp(np.log(given_sd).mean(axis=1, keepdims=True))
    relative = None if (given_sd == given_sd[:, :1]).all() else given_sd / typical
    reading = read(series, relative, weights)
    # The network's sizes, as logs of factors on the given sd.
    shift = np.log(np.abs(series.unit) / typical)
    constant, changing = reading.constant + shift, series.turned(reading.changing) + shift
    glitches = series.turned(reading.glitch_odds > 0)
    glitches &= glitches.mean(axis=1, keepdims=True) < _MOST_GLITCHES
    chances = expit(np.stack([reading.correlated_odds, reading.changing_odds], 1).clip(-12, 12))
    doubts = np.exp(2 * reading.doubts.astype(float))
    rounding = series.step * np.abs(series.unit) / np.sqrt(12)
    found = []
    for i, statement in enumerate(statements):
        says = _Says(constant[i, 0], changing[i], reading.bands[i], chances[i], doubts[i])
        noise, ratio, rescaled = _noise(says, statement, given_sd[i], rounding[i], series.y[i])
        found.append(Found(noise, glitches[i], ratio, rescaled))
    return found


@dataclass(frozen=True)
class _Says:
    """One curve's `Reading`, with probabilities for odds and variances for doubts."""

    constant: float
    changing: Array
    bands: Array
    chances: Array
    doubts: Array


def _noise(
    says: _Says, statement: Statement, given_sd: Array, least_sd: Array, y: Array
) -> tuple[Noise, float | None, bool]:
    chance_correlated, chance_changing = map(float, says.chances)
    coloured = _weight(statement.correlated, chance_correlated)
    changes = 0.0 if statement.sized else _weight(statement.changing, chance_changing)
    correlation, excess = _correlation(coloured * says.bands) if coloured else (np.ones(1), 0.0)
    doubt = says.doubts @ [1 - changes, changes, coloured]
    slack = _TOLERANCE + 3 * np.sqrt(says.doubts[0])

    if statement.correlation is not None:
        excess += _rescaling(correlation, statement.correlation, says.bands.size // 2)
        correlation, name, chance_correlated = statement.correlation, statement.name, 0.0
        doubt = says.doubts @ [1 - changes, changes, 0]
    else:
        if statement.sized and not statement.correlated:
            # If the stated size is that of the finest detail alone, the rest is signal.
            white_fits = abs(says.constant) < slack
            if white_fits and abs(says.constant + excess) > _TOLERANCE + 2 * np.sqrt(doubt):
                correlation, excess, doubt = np.ones(1), 0.0, says.doubts[0]
        name = _colour_in_words(correlation)

    size, dof = says.constant + excess, max(float(0.5 / doubt), _FEWEST_DOF)
    if statement.sized:
        clash = abs(size) > _TOLERANCE + 3 * np.sqrt(doubt)
        rescaled = bool(clash and size > 0 and statement.may_rescale)
        sd, dof = (given_sd * np.exp(size), dof) if rescaled else (given_sd, np.inf)
        ratio = float(np.exp(size)) if clash else None
        return Noise(sd, correlation, dof, name, chance_correlated), ratio, rescaled
    sizes = size + changes * (says.changing - says.constant) if changes else size
    if changes:
        grows = np.corrcoef(sizes, y)[0, 1] > 0.7
        name += ", growing with the signal" if grows else ", changing along x"
    sd = np.maximum(given_sd * np.exp(sizes), least_sd)
    chance_changing *= statement.changing is not False
    return Noise(sd, correlation, dof, name, chance_correlated, chance_changing), None, False


def _weight(stated: bool | None, chance: float) -> float:
    blended = min(max((chance - _BLEND[0]) / (_BLEND[1] - _BLEND[0]), 0), 1)
    return float(blended if stated is None else stated)


def _correlation(bands: Array) -> tuple[Array, float]:
    """Return the correlation with these bands' log power, and the log of the sd that they give."""
    frequencies, centres, taper = _spectral_grid(bands.size // 2)
    covariance = np.fft.irfft(np.exp(np.interp(frequencies, centres, bands[::-1].clip(-30, 30))))
    return covariance[: taper.size] * taper / covariance[0], float(np.log(covariance[0]) / 2)


@lru_cache(maxsize=16)
def _spectral_grid(depth: int) -> tuple[Array, Array, Array]:
    """Return log frequencies, the bands' log centres, and Parzen's taper, which keeps power > 0."""
    lags = max(2 << min(depth, 12), 128)
    frequencies = np.log(np.maximum(np.arange(lags + 1), 0.5) / (2 * lags))
    edges, u = np.log(band_edges(depth))[::-1], np.arange(lags) / lags
    taper = np.where(u < 0.5, 1 - 6 * u**2 * (1 - u), 2 * (1 - u) ** 3)
    return frequencies, (edges[1:] + edges[:-1]) / 2, taper


def _rescaling(found: Array, stated: Array, depth: int) -> float:
    """Return the log factor on the sd that lets `stated` explain the fine detail of `found`.

    A signal only adds detail, so the level that asks for the least decides.
    """
    seen, wanted = (level_gains(c, WAVELETS[-1], depth)[:-1] for c in (found, stated))
    usable = np.flatnonzero(wanted >= wanted.max() / 50)[: 1 if stated.size == 1 else 2]
    return float(np.log(seen / wanted)[usable].min() / 2)


def _colour_in_words(correlation: Array) -> str:
    if correlation.size == 1:
        return "white"
    if correlation[1] < 0:
        return "alternating from point to point"
    fastest = 2 * (correlation[::2].sum() - correlation[1::2].sum()) - 1
    # Up to where the correlation has faded, since a faint tail can add up to anything.
    reach = int(np.argmax(correlation < correlation[1] / 5))
    kind = "smoothed" if fastest < 0.05 else "correlated"
    return f"{kind} over about {max(reach, 2)} points"
