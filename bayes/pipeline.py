"""The steps of a fit, the same for every prior: rows, samples, noise, posterior."""

from dataclasses import replace
from functools import partial

import numpy as np

from wavecred.bayes.inference import Cautious, Inference
from wavecred.bayes.network.backend import fitted
from wavecred.bayes.network.series import Series
from wavecred.bayes.noise.blank import checked, noise_of_blank
from wavecred.bayes.noise.found import Found, find_noise
from wavecred.bayes.noise.model import Noise
from wavecred.bayes.noise.statement import Statement
from wavecred.bayes.point_offsets import WithPointOffsets
from wavecred.bayes.posterior import FittedPosterior, Prior
from wavecred.bayes.priors.adaptive import Adaptive
from wavecred.bayes.sampling.glitches import filled
from wavecred.bayes.sampling.observations import FEWEST_POINTS, Observations
from wavecred.bayes.sampling.rounding import rounding_step
from wavecred.bayes.sampling.spacing import slides
from wavecred.bayes.sampling.ties import Means, average_ties
from wavecred.bayes.sampling.unmeasured import exact_runs, hopeless, is_a_formula
from wavecred.bayes.shared import Unsmoothed, with_texture
from wavecred.bayes.tied import Verdict, weigh_ties
from wavecred.wavelets.arrays import Array, Mask

_PRECISION = 1e-15  # of floats, relative to the data's range


def infer(
    x: Array,
    y: Array,
    sigma: Array | float | None = None,
    *,
    noise: str | Noise = "auto",
    blank: Array | None = None,
    outliers: str = "span",
    prior: Prior | None = None,
    wavelet: str | None = None,
) -> Inference:
    """Return what finite rows, in any order, say of their curve.

    The options are `fit`'s. A `Noise`, on the sorted distinct x, is taken as it is. A `blank`
    is a record of one row's noise alone.
    """
    means = average_ties(x, y, np.broadcast_to(1.0 if sigma is None else sigma, y.shape))
    if blank is not None and (sigma is not None or noise != "auto"):
        raise ValueError("a blank gives the noise, so give no sigma, error bars or noise with it")
    if isinstance(noise, Noise):
        means = replace(means, sd=noise.sd)
        statement = Statement(correlation=noise.correlation, sized=True)
    elif blank is not None:
        means, statement = replace(means, sd=means.sd * blank.std()), Statement(sized=True)
    else:
        statement = Statement.parse(noise, sigma)
    if means.x.size < FEWEST_POINTS:
        count = means.x.size
        raise ValueError(f"a fit needs values at {FEWEST_POINTS} or more distinct x, not {count}")
    step = rounding_step(y)
    means, dead, left_out = _measured(means, step)
    if not statement.sized and is_a_formula(means.y) and not means.scatter.any():
        raise ValueError(
            "the data show no noise to estimate; if you know its size, give it as sigma"
        )

    series, slid = _series(means, step, statement)
    notes = {"left out": left_out}
    if blank is None:
        found = _find_noise(series, means, dead, step, statement)
    else:
        measured = noise_of_blank(blank / blank.std(), means.x.size)
        found = _find_noise(series, means, dead, step, Statement(correlation=measured.correlation))
        both = checked(replace(measured, sd=measured.sd * means.sd), found.noise, series.y[0])
        found, notes["blank"] = replace(found, noise=both.noise), both.warning
    if isinstance(noise, Noise):
        verdict = Verdict(replace(noise, sd=means.sd), found.glitches)
        found = Found(verdict.noise, found.glitches)
    else:
        sized, auto = statement.sized, str(noise).lower() == "auto"
        verdict = weigh_ties(found.noise, means, found.glitches, sized=sized, may_share=auto)
    if statement.sized and verdict.noise.sd.min() < _PRECISION * np.ptp(means.y):
        raise ValueError("the noise's sd is below the precision of floats of this range")

    glitches = verdict.glitches & (outliers != "keep")
    if verdict.unsmoothed and prior is None:
        posterior: FittedPosterior = Unsmoothed(means.y, verdict.noise.sd**2, verdict.noise.dof)
    else:
        posterior = _conditioned(series, slid, verdict.noise, glitches, prior, wavelet)
    if verdict.texture is not None and prior is None:
        borne_out = np.where(glitches, posterior.mean, means.y)
        posterior = with_texture(posterior, borne_out, verdict.noise.sd, verdict.texture)
    plain = cautious = verdict.noise
    if (sharing := verdict.sharing) is not None:
        posterior, (plain, cautious) = sharing.widen(posterior), sharing.with_own(verdict.noise)

    row_sd, far_out = plain.sd * np.sqrt(means.counts), np.flatnonzero(glitches)
    make = Inference if sharing is None else partial(Cautious, plain_noise=plain)
    return make(
        Observations(
            means.x, means.y, cautious, row_sd, far_out, found.scatter_ratio, found.rescaled
        ),
        posterior,
        means.x,
        spans_outliers=outliers == "span",
        error_bars=isinstance(sigma, np.ndarray),
        prior=prior,
        wavelet=wavelet,
        notes=tuple(notes.items()),
    )


def denoise(x: Array, y: Array, noise: Noise) -> FittedPosterior:
    """Return the default prior's posterior for samples at sorted distinct x, with known noise."""
    means = Means(x, y, noise.sd, np.ones(x.size), np.zeros(x.size))
    series, slid = _series(means, 0.0, Statement(sized=True))
    return _conditioned(series, slid, noise, np.zeros(x.size, dtype=bool))


def _conditioned(
    series: Series,
    slid: Array,
    noise: Noise,
    glitches: Mask,
    prior: Prior | None = None,
    wavelet: str | None = None,
) -> FittedPosterior:
    """Return the posterior, with the glitches filled in and what was slid put back."""
    even, doubt = filled(series.y[0], glitches)
    if prior is None:
        prior = Adaptive(series.with_values(even[None], glitches[None]))
    posterior = prior.condition(even, noise, wavelet)
    return WithPointOffsets(posterior, slid, doubt**2) if slid.any() or doubt.any() else posterior


def _measured(means: Means, step: float) -> tuple[Means, Mask, str]:
    """Return the samples that were measured, which of them are dead, and words for the others."""
    filling, dead = exact_runs(means.x, means.y, step)
    vague = hopeless(means.x, means.y, means.sd)
    kept = ~(filling | vague)
    if np.count_nonzero(kept & ~dead) < FEWEST_POINTS:
        return means, np.zeros_like(dead), ""
    reasons = {
        "that lie exactly on a line, as in a filled gap": filling.sum(),
        "with error bars too large to matter": vague.sum(),
    }
    words = "; ".join(f"{count} points {reason}" for reason, count in reasons.items() if count)
    return means.where(kept), dead[kept], words


def _series(means: Means, step: float, statement: Statement) -> tuple[Series, Array]:
    """Return the samples as if evenly spaced, and what was taken from them to that end."""
    slid = slides(means.x, means.y)
    slid = np.zeros(means.y.size) if slid is None else slid
    # The mean of several rounded rows is finer than their step.
    step /= means.counts.mean()
    least = means.sd.min() / 1000 if statement.sized else np.sqrt(means.scatter.mean()) / 1000
    return Series((means.y - slid)[None], means.x[None], slid[None], step, least=least), slid


def _find_noise(
    series: Series, means: Means, dead: Mask, step: float, statement: Statement
) -> Found:
    """Read the noise where there is any, and carry its size across dead stretches."""
    live = means.where(~dead)
    series = _series(live, step, statement)[0] if dead.any() else series
    (found,) = find_noise(series, live.sd[None], [statement], fitted("reader"))
    if not dead.any():
        return found
    sd = means.sd * np.interp(means.x, live.x, found.noise.sd / live.sd)
    glitches = np.zeros_like(dead)
    glitches[~dead] = found.glitches
    return replace(found, noise=replace(found.noise, sd=sd), glitches=glitches)
