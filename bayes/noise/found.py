"""The noise model of a curve, from the network's reading and what the user stated."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from wavecred.bayes.network.periodogram import band_edges
from wavecred.bayes.network.series import WAVELETS, Series
from wavecred.bayes.noise.model import Noise
from wavecred.bayes.noise.reader import Reading
from wavecred.bayes.noise.spectrum import colour_in_words, correlation_of
from wavecred.bayes.noise.statement import Statement
from wavecred.wavelets.arrays import Array, Mask
from wavecred.wavelets.frame import level_gains

# The plain model holds below the first probability and the richer one above the second. Between
# them they blend, so that a small change in the data never changes the band by much.
_BLEND = 0.25, 0.65
_STUDENT_VARIANCE = 5 / 3  # the network's doubts are scales of a Student law with 5 dof
_FEWEST_DOF = 3.0
# Most doubt about a spectrum is about its slowest bands, and one scale for all would overstate it.
_MOST_SPECTRAL_DOUBT = 1 / 32
_BEFORE_CUTOFF = 1 / 3  # of the next slower band's power
_LEAST_DRIFT = 0.5  # of the mean power
_LEAST_CHANGE = 0.2  # in the log of the sd, to be worth words
# Where the sd changes this much, a spike that is kept widens the band far around it. So a smaller
# chance than a half makes it a glitch, whose two readings the band spans anyway.
_WILD, _GLITCH_CHANCE = 100, 0.05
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
    series: Series,
    given_sd: Array,
    statements: list[Statement],
    read: Callable[[Series, Array | None], Reading],
) -> list[Found]:
    """Return the noise of each curve. `given_sd` is its sd, or in proportion to it."""
    typical = np.exp(np.log(given_sd).mean(axis=1, keepdims=True))
    relative = None if (given_sd == given_sd[:, :1]).all() else given_sd / typical
    reading = read(series, relative)
    # The network's sizes, as logs of factors on the given sd.
    shift = np.log(np.abs(series.unit) / typical)
    constant, changing = reading.constant + shift, series.turned(reading.changing) + shift
    wild = (reading.changing_odds > 0) & (np.ptp(changing, axis=1) > np.log(_WILD))
    glitches = series.turned(reading.glitch_odds > wild[:, None] * logit(_GLITCH_CHANCE))
    glitches &= glitches.mean(axis=1, keepdims=True) < _MOST_GLITCHES
    chances = expit(np.stack([reading.correlated_odds, reading.changing_odds], 1).clip(-12, 12))
    doubts = _STUDENT_VARIANCE * np.exp(2 * reading.doubts.astype(float))
    rounding = series.step * np.abs(series.unit) / np.sqrt(12)
    found = []
    for i, statement in enumerate(statements):
        says = _Says(constant[i, 0], changing[i], reading.bands[i], chances[i], doubts[i])
        noise, ratio, rescaled = _noise(says, statement, given_sd[i], rounding[i], series, i)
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
    says: _Says, statement: Statement, given_sd: Array, least_sd: Array, series: Series, row: int
) -> tuple[Noise, float | None, bool]:
    chance_correlated, chance_changing = map(float, says.chances)
    coloured = _weight(statement.correlated, chance_correlated)
    changes = 0.0 if statement.sized else _weight(statement.changing, chance_changing)
    finest = says.constant + changes * (says.changing - says.constant) if changes else says.constant
    correlation: Array = np.ones(1)
    excess, doubt = 0.0, says.doubts[:2] @ [1 - changes, changes]

    if statement.correlation is not None:
        correlation, name, chance_correlated = statement.correlation, statement.name, 0.0
        excess = -np.log(level_gains(correlation, WAVELETS[-1], 1)[0]) / 2
    else:
        if coloured:
            # Measured from a quiet part, so that the limit errs high where the size changes.
            unit = np.log(np.quantile((given_sd * np.exp(finest)) ** 2, 0.25))
            most = series.periodograms[row].most_power + 2 * np.log(abs(series.unit[row, 0]))
            # A band's median misses the part of it that lies before a filter's cutoff.
            most[:-1] = np.maximum(most[:-1], most[1:] + np.log(_BEFORE_CUTOFF))
            bands = np.minimum(coloured * says.bands, most - unit)
            correlation, excess = correlation_of(_with_drift(bands, np.isinf(most)))
            doubt += coloured * min(says.doubts[2], _MOST_SPECTRAL_DOUBT)
        if statement.sized and not statement.correlated:
            # If the stated size is that of the finest detail alone, the rest is signal.
            white_fits = abs(says.constant) < _TOLERANCE + 3 * np.sqrt(says.doubts[0])
            if white_fits and abs(says.constant + excess) > _TOLERANCE + 2 * np.sqrt(doubt):
                correlation, excess, doubt = np.ones(1), 0.0, says.doubts[0]
        doubtful = correlation.size > 1 and not statement.correlated and chance_correlated < 0.5
        name = "perhaps " * doubtful + colour_in_words(correlation)

    size, dof = says.constant + excess, max(float(0.5 / doubt), _FEWEST_DOF)
    if statement.sized:
        clash = abs(size) > _TOLERANCE + 3 * np.sqrt(doubt)
        rescaled = bool(clash and size > 0 and statement.may_rescale)
        sd, dof = (given_sd * np.exp(size), dof) if rescaled else (given_sd, np.inf)
        ratio = float(np.exp(size)) if clash else None
        return Noise(sd, correlation, dof, name, chance_correlated), ratio, rescaled
    if np.ptp(finest) > _LEAST_CHANGE:
        grows = np.ptp(y := series.y[row]) and np.corrcoef(finest, y)[0, 1] > 0.7
        name += ", growing with the signal" if grows else ", changing along x"
    factor = np.exp(finest + excess)
    sd = np.maximum(given_sd * factor, least_sd)
    chance_changing *= statement.changing is not False
    return Noise(sd, correlation, dof, name, chance_correlated, chance_changing), None, False


def _with_drift(bands: Array, unchecked: Mask) -> Array:
    """Give the slowest bands a floor, since they hold too few cycles to be shown quiet."""
    widths = -2 * np.diff(band_edges(bands.size // 2))
    least = np.log(_LEAST_DRIFT * widths @ np.exp(bands))
    return np.where(unchecked, np.maximum(bands, least), bands)


def _weight(stated: bool | None, chance: float) -> float:
    blended = min(max((chance - _BLEND[0]) / (_BLEND[1] - _BLEND[0]), 0), 1)
    return float(blended if stated is None else stated)
