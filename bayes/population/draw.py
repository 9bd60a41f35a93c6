"""One data set from the default prior, with the truth behind it."""

from dataclasses import dataclass

import numpy as np

from wavecred.bayes.population import curves, noises
from wavecred.bayes.population.chance import Generator, log_uniform, pick
from wavecred.bayes.population.designs import relative_errors, uneven_positions
from wavecred.wavelets.arrays import Array

# A kind of noise is named for its main feature, and now and then has a second one.
NOISES = {
    "white": 45,
    "autoregressive": 7,
    "smoothed": 9,
    "band_limited": 3,
    "differenced": 2.2,
    "vibrating": 1.6,
    "slow": 6,
    "ringing": 1.5,
    "resampled": 3,
    "skewed": 1.8,
    "drifting": 7.5,
    "fading": 1.5,
    "bursting": 1.5,
    "counting": 6,
    "proportional": 5,
    "heavy": 3,
    "glitches": 4,
    "rounded": 3,
}
_COLOURS = (
    "autoregressive",
    "smoothed",
    "band_limited",
    "differenced",
    "vibrating",
    "slow",
    "ringing",
)
_CORRELATED = (*_COLOURS, "resampled", "skewed")
# Alone, these colours leave the coarse levels so quiet that the faintest drift escapes the band.
_DRIFTING = {"differenced": 0.5, "vibrating": 0.5}
_SIZES = ("drifting", "fading", "bursting", "counting", "proportional", "assay")
GROWING = ("counting", "proportional", "assay", "tally")  # with the signal
_DIGITAL = {"counting", "rounded"}
_SELDOM_IN_WHITE_NOISE = (curves.cycles, curves.waves, curves.multiplets, curves.absorbances)
_SPECTRA, _FADING_SPECTRA = (curves.absorbances, curves.clean, curves.lines), 8
_SECOND_FEATURE = 0.35
_UNEVEN = 0.15  # twice that on few points
_ERROR_BARS = 0.08
_UNEQUAL_TIES = 0.12  # of changing noises, the share with error bars that state only another part
# Without them, a long curve that is quiet elsewhere would have a lone line smoothed away.
_SPECKLED, _SPECKLED_BY = 0.4, 4000  # the share of curves, from so many points on
_COLOURED_BY = 60  # points; on fewer, correlated noise is ever less often assumed
# Curves of few points mostly come from assays, whose error is a share of the value. So few points
# seldom show that, and the prior has to expect it.
_FEW_POINTS = 26  # the length at which assays, controls and tallies are halved
_ASSAYS, _CONTROLS = 30, 6  # among the noises; among the families, for flat curves
_PLAIN_ASSAYS = 0.6  # the share that are simple curves, whatever family was drawn
_TALLIES = 0.11  # the share that are a histogram's or a survey's low counts


@dataclass(frozen=True, eq=False)
class Draw:
    """Data `y` at `x` (None if even), the true curve `f`, and the noise between them.

    `sd` is the noise's size, of which `relative_sd` is the part that error bars state. `power` is
    its spectrum from 0 to half a cycle per point, with mean 1; None if it is white. `wild` says
    whether it has heavy tails or glitches.
    """

    x: Array | None
    y: Array
    f: Array
    sd: Array
    relative_sd: Array
    power: Array | None
    wild: bool
    family: str
    noise: str


def draw(points: int, rng: Generator) -> Draw:
    """Draw a design, a curve and its noise."""
    few = 1 / (1 + (points / _FEW_POINTS) ** 3)
    x = uneven_positions(points, rng) if rng.random() < _UNEVEN * (1 + few) else None
    flats = curves.FAMILIES[curves.flat] + _CONTROLS * few
    family = pick(rng, curves.FAMILIES | {curves.flat: flats})
    t = (np.arange(points) + 0.5) / points if x is None else x
    if rng.random() < _TALLIES * few:
        return _tally(x, t, pick(rng, {curves.hump: 5, curves.simple: 3, curves.lines: 2}), rng)
    rarity = min(points / _COLOURED_BY, 1) ** 2
    weights = NOISES | {kind: NOISES[kind] * rarity for kind in _CORRELATED}
    weights["assay"] = _ASSAYS * few
    if family in _SELDOM_IN_WHITE_NOISE:
        weights |= {kind: 4 * weights[kind] for kind in ("autoregressive", "slow", "smoothed")}
    if family in _SPECTRA:
        weights["fading"] *= _FADING_SPECTRA
    kind = pick(rng, weights)
    features = {kind}
    if kind != "white" and rng.random() < _SECOND_FEATURE:
        features.add(pick(rng, weights))
    if "skewed" in features:  # independent skewed values are covered as heavy tails
        features.add(pick(rng, {"smoothed": 2, "autoregressive": 1}))

    size = next((name for name in _SIZES if name in features), "constant")
    if size == "assay" and rng.random() < _PLAIN_ASSAYS:
        family = pick(rng, {curves.simple: 5, curves.calibration: 1})
    f = _either_way(family, t, rng)
    if size == "assay":
        f, sd = noises.assay(f, rng)
    else:
        f = _tall(f, t, rng) if size in GROWING else f
        sd = getattr(noises, size)(f, rng)
    unit, power = _unit_noise(points, features, rng)
    if "resampled" in features:
        f, unit, power = _resampled(f, rng)
    relative_sd: Array = np.ones(points)
    if rng.random() < _ERROR_BARS:
        relative_sd = sd if size != "constant" else relative_errors(points, rng)
        sd = relative_sd
    elif rng.random() < _UNEQUAL_TIES and size != "constant":
        relative_sd = relative_errors(points, rng)
        sd = sd * relative_sd
    # Counts and rounding change the noise below, and could then hide a line altogether.
    elif rng.random() < _SPECKLED * min(points / _SPECKLED_BY, 1) ** 2 and not features & _DIGITAL:
        f = f + sd * curves.specks(points, power, rng)
    y = f + sd * unit
    if features == {"counting"} and not np.ptp(relative_sd) and rng.random() < 0.5:
        f = f - f.min() + log_uniform(rng, 0.2, 100)
        y, sd = rng.poisson(f).astype(float), np.sqrt(f)
    elif "rounded" in features:
        step = log_uniform(rng, 0.3, 6) * float(np.median(sd))
        offset = rng.random()
        y = step * (np.round(y / step + offset) - offset)
        if power is not None:
            power = (power + (step / np.median(sd)) ** 2 / 12) / (
                1 + (step / np.median(sd)) ** 2 / 12
            )
        sd = np.sqrt(sd**2 + step**2 / 12)
    wild = bool(features & {"heavy", "glitches"})
    return Draw(x, y, f, sd, relative_sd, power, wild, family.__name__, kind)


def _tally(x: Array | None, t: Array, family: curves.Family, rng: Generator) -> Draw:
    y, f, sd = noises.tally(_either_way(family, t, rng), rng)
    return Draw(x, y, f, sd, np.ones(t.size), None, False, family.__name__, "tally")


def _either_way(family: curves.Family, t: Array, rng: Generator) -> Array:
    return family(t, rng) if rng.random() < 0.5 else family(1 - t[::-1], rng)[::-1]


def _tall(f: Array, t: Array, rng: Generator) -> Array:
    """Noise that grows with the signal matters on tall curves, most of all on narrow lines."""
    kind = rng.random()
    if kind < 0.35:
        return curves.spires(t, rng)
    f = curves.lines(t, rng) if kind < 0.55 else f
    return f * min(log_uniform(rng, 1, 200), 3e4 / float(np.ptp(f) + 1))


def _frequencies(points: int) -> Array:
    return np.fft.rfftfreq(max(2 << points.bit_length(), 128))


def _unit_noise(points: int, features: set[str], rng: Generator) -> tuple[Array, Array | None]:
    colour = next((name for name in _COLOURS if name in features), None)
    wild = noises.glitches(points, rng) if "glitches" in features else 0
    if colour is None:
        return noises.innovations(points, "heavy" in features, rng) + wild, None
    power = getattr(noises, colour)(_frequencies(points), points, rng)
    if rng.random() < _DRIFTING.get(colour, 0):
        power = noises.with_drift(power, _frequencies(points), points, rng)
    power /= np.fft.irfft(power)[0]
    source = noises.innovations(2 * power.size - 2, "heavy" in features, rng)
    unit = np.fft.irfft(np.fft.rfft(source) * np.sqrt(power))[:points]
    if "skewed" in features and "heavy" not in features:
        unit, power = noises.skewed(unit, power, rng)
    return unit + wild, power


def _resampled(f: Array, rng: Generator) -> tuple[Array, Array, Array]:
    """Return the curve, unit noise and its power where fewer values were held or interpolated."""
    factor = log_uniform(rng, 1.3, min(12, f.size / 20))
    factor = max(round(factor), 2) if rng.random() < 0.5 else factor
    index = np.arange(f.size) / factor + (0 if rng.random() < 0.5 else rng.random())
    knots = np.arange(int(index[-1]) + 2)
    source, order = rng.standard_normal(knots.size), 2 if rng.random() < 0.5 else 4
    index = index if order == 4 else np.floor(index)
    if rng.random() < 0.5:  # the signal was resampled with its noise
        f = np.interp(index, knots, np.interp(knots * factor, np.arange(f.size), f))
    aliases = _frequencies(f.size) + np.arange(-2, 3)[:, None]
    power = (np.sinc(aliases * factor) ** order).sum(axis=0) + 1e-6
    unit = np.interp(index, knots, source) * (1.5**0.5 if order == 4 else 1)
    return f, unit, power / np.fft.irfft(power)[0]
