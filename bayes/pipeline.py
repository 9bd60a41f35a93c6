"""The steps of a fit, the same for every prior: rows, samples, noise, posterior."""

from dataclasses import replace

import numpy as np

from wavecred.bayes.inference import Inference
from wavecred.bayes.network.backend import fitted
from wavecred.bayes.network.series import Series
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
from wavecred.bayes.sampling.ties import Means, average_ties, sized_by_ties
from wavecred.bayes.sampling.unmeasured import exact_runs, hopeless, is_a_formula
from wavecred.wavelets.arrays import Array, Mask

_PRECISION = 1e-15  # of floats, relative to the data's range


def infer(
    x: Array,
    y: Array,
    sigma: Array | float | None = None,
    *,
    noise: str | Noise = "auto",
    outliers: str = "span",
    prior: Prior | None = None,
    wavelet: str | None = None,
) -> Inference:
    """Return what finite rows, in any order, say of their curve.

    The options are `fit`'s. A `Noise`, on the sorted distinct x, is taken as it is.
    """
    means = average_ties(x, y, np.broadcast_to(1.0 if sigma is None else sigma, y.shape))
    if isinstance(noise, Noise):
        means = replace(means, sd=noise.sd)
        statement = Statement(correlation=noise.correlation, sized=True)
    else:
        statement = Statement.parse(noise, sigma)
    if means.x.size < FEWEST_POINTS:
        count = means.x.size
        raise ValueError(f"a fit needs values at {FEWEST_POINTS} or more distinct x, not {count}")
    step = rounding_step(y)
    means, dead, left_out = _measured(means, step)
    if not statement.sized and is_a_formula(means.y) and not means.squares.any():
        raise ValueError(
            "the data show no noise to estimate; if you know its size, give it as sigma"
        )

    series, slid = _series(means, step, statement)
    found = _find_noise(series, means, dead, step, statement)
    if isinstance(noise, Noise):
        found = Found(replace(noise, sd=means.sd), found.glitches)
    elif not statement.sized:
        found = replace(found, noise=sized_by_ties(found.noise, means))
    if statement.sized and found.noise.sd.min() < _PRECISION * np.ptp(means.y):
        raise ValueError("the noise's sd is below the precision of floats of this range")

    glitches = found.glitches & (outliers != "keep")
    even, doubt = filled(series.y[0], glitches)
    prior_used = (
        Adaptive(series.with_values(even[None], glitches[None])) if prior is None else prior
    )
    posterior = prior_used.condition(even, found.noise, wavelet)
    if slid.any() or doubt.any():
        posterior = WithPointOffsets(posterior, slid, doubt**2)

    row_sd, far_out = found.noise.sd * np.sqrt(means.counts), np.flatnonzero(glitches)
    return Inference(
        Observations(
            means.x, means.y, found.noise, row_sd, far_out, found.scatter_ratio, found.rescaled
        ),
        posterior,
        means.x,
        spans_outliers=outliers == "span",
        error_bars=isinstance(sigma, np.ndarray),
        prior=prior,
        wavelet=wavelet,
        notes=(("left out", left_out),),
    )


def denoise(x: Array, y: Array, noise: Noise) -> FittedPosterior:
    """Return the default prior's posterior for samples at sorted distinct x, with known noise."""
    means = Means(x, y, noise.sd, np.ones(x.size), np.zeros(x.size))
    series, slid = _series(means, 0.0, Statement(sized=True))
    posterior = Adaptive(series).condition(series.y[0], noise, None)
    return WithPointOffsets(posterior, slid, np.zeros(x.size)) if slid.any() else posterior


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
    least = means.sd.min() / 1000 if statement.sized else np.sqrt(means.squares.mean()) / 1000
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
