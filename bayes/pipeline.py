"""The steps of a fit, the same for every prior: rows, samples, noise, posterior."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from wavecred.bayes.inference import Cautious, Inference
from wavecred.bayes.noise.blank import checked, noise_of_blank
from wavecred.bayes.noise.found import Found
from wavecred.bayes.noise.model import Noise
from wavecred.bayes.noise.statement import Statement
from wavecred.bayes.point_offsets import WithPointOffsets
from wavecred.bayes.posterior import FittedPosterior, Prior
from wavecred.bayes.prepared import Prepared, without_glitches
from wavecred.bayes.sampling.observations import Observations
from wavecred.bayes.sampling.recording import clipping_doubt, coarse_doubt, timing_doubt
from wavecred.bayes.sampling.ties import Means
from wavecred.bayes.sampling.unmeasured import is_a_formula
from wavecred.bayes.screening import Screened, screen
from wavecred.bayes.shared import Unsmoothed, usual_breadth, with_texture
from wavecred.bayes.tied import Verdict, borne_out, weigh_ties
from wavecred.wavelets.arrays import Array, Mask

_PRECISION = 1e-15  # of floats, relative to the data's range
_WORTH_ZIGZAGS = 0.2  # in `breadth`: a tenth of the width, for giving up a smooth estimate

type FromTies = Callable[[Means], Noise]


def infer(
    x: Array,
    y: Array,
    sigma: Array | float | None = None,
    *,
    noise: str | FromTies = "auto",
    blank: Array | None = None,
    outliers: str = "span",
    prior: Prior | None = None,
    wavelet: str | None = None,
) -> Inference:
    """Return what finite rows, in any order, say of their curve.

    The options are `fit`'s. The `noise` may also be a function of the screened means. A `blank`
    is a record of one row's noise alone.
    """
    blank = None if blank is None else without_glitches(blank)
    sd, statement = _stated(y, sigma, noise, blank)
    rows = screen(x, y, sd, statement, strays=outliers != "keep")
    means, dead, notes = rows.means, rows.dead, dict(rows.notes)
    if not statement.sized and is_a_formula(means.y) and not means.scatter.any():
        raise ValueError(
            "the data show no noise to estimate; if you know its size, give it as sigma"
        )
    if measured := (noise(means) if callable(noise) else None):
        means, statement = replace(means, sd=measured.sd), replace(statement, sized=True)
    samples = Prepared.of(means, rows.step, statement.sized)

    if blank is None:
        found = samples.noise(statement, dead)
    else:
        found, notes["blank"] = _noise_by_blank(samples, dead, blank)
    found = _with_rounding(found, rows)
    if measured:
        found = Found(measured, found.glitches & ~borne_out(means, measured.sd**2))
        verdict = Verdict(measured, found.glitches)
    else:
        sized, auto = statement.sized, str(noise).lower() == "auto"
        verdict = weigh_ties(found.noise, means, found.glitches, sized=sized, may_share=auto)
    glitches = verdict.glitches & (outliers != "keep")
    if statement.sized and verdict.noise.sd.min() < _PRECISION * np.ptp(means.y[~glitches]):
        raise ValueError("the noise's sd is below the precision of floats of this range")

    posterior = _posterior(samples, verdict, glitches, prior, wavelet)
    posterior = _as_recorded(posterior, y, rows, verdict.noise, glitches)
    plain = cautious = verdict.noise
    if (sharing := verdict.sharing) is not None:
        posterior, (plain, cautious) = sharing.widen(posterior), sharing.with_own(verdict.noise)
    if rows.margin is not None:
        cautious = replace(cautious, sd=cautious.sd * rows.margin)

    row_sd, far_out = plain.sd * np.sqrt(means.counts), np.flatnonzero(glitches | rows.strayed)
    make = Inference if cautious is plain else partial(Cautious, plain_noise=plain)
    return make(
        Observations(
            means.x, rows.whole_y, cautious, row_sd, far_out, found.scatter_ratio, found.rescaled
        ),
        posterior,
        means.x,
        spans_outliers=outliers == "span",
        error_bars=isinstance(sigma, np.ndarray) and not notes["raised"],
        prior=prior,
        wavelet=wavelet,
        notes=tuple(notes.items()),
    )


def denoise(x: Array, y: Array, noise: Noise) -> FittedPosterior:
    """Return the default prior's posterior for samples at sorted distinct x, with known noise."""
    means = Means(x, y, noise.sd, np.ones(x.size), np.zeros(x.size))
    return Prepared.of(means, 0.0, sized=True).posterior(noise, np.zeros(x.size, dtype=bool))


def _stated(
    y: Array, sigma: Array | float | None, noise: str | FromTies, blank: Array | None
) -> tuple[Array, Statement]:
    """Return the rows' sds and their noise, as far as the user gave them."""
    if blank is not None and (sigma is not None or noise != "auto"):
        raise ValueError("a blank gives the noise, so give no sigma, error bars or noise with it")
    if callable(noise):
        return np.ones(y.size), Statement(correlation=np.ones(1))
    if blank is not None:
        return np.full(y.size, blank.std()), Statement(sized=True)
    return np.broadcast_to(1.0 if sigma is None else sigma, y.shape), Statement.parse(noise, sigma)


def _noise_by_blank(samples: Prepared, dead: Mask, blank: Array) -> tuple[Found, str]:
    """Return the blank's noise, checked against the curve's own, and a warning if they clash."""
    means = samples.means
    unit = noise_of_blank(blank / blank.std(), means.x.size)
    found = samples.noise(Statement(correlation=unit.correlation), dead)
    both = checked(replace(unit, sd=unit.sd * means.sd), found.noise, samples.series.y[0])
    return replace(found, noise=both.noise), both.warning


def _with_rounding(found: Found, rows: Screened) -> Found:
    """Count coarser steps as noise, so that one such step is neither a jump nor a glitch."""
    if not rows.coarser.any():
        return found
    noise = replace(found.noise, sd=np.maximum(found.noise.sd, rows.coarser / np.sqrt(12)))
    return replace(found, noise=noise, glitches=found.glitches & (rows.coarser == 0))


def _posterior(
    samples: Prepared, verdict: Verdict, glitches: Mask, prior: Prior | None, wavelet: str | None
) -> FittedPosterior:
    y, noise = samples.means.y, verdict.noise
    if prior is not None:
        return samples.posterior(noise, glitches, prior, wavelet)
    posterior: FittedPosterior = (
        Unsmoothed(y, noise.sd**2, noise.dof)
        if verdict.unsmoothed
        else samples.posterior(noise, glitches)
    )
    if verdict.texture is not None:
        calm = np.where(glitches, posterior.mean, y)
        posterior = with_texture(posterior, calm, noise.sd, verdict.texture)
    if verdict.doses is None:
        return posterior
    plain = Unsmoothed(y, verdict.doses.sd**2, verdict.doses.dof)
    return plain if usual_breadth(plain) < usual_breadth(posterior) - _WORTH_ZIGZAGS else posterior


def _as_recorded(
    posterior: FittedPosterior, y: Array, rows: Screened, noise: Noise, glitches: Mask
) -> FittedPosterior:
    """Add the errors of holding, of a coarse scale and of clipping, if the values show any."""
    estimate, row_sd = posterior.mean, noise.sd * np.sqrt(rows.means.counts)
    variance = coarse_doubt(rows.means.y, rows.step, rows.coarser, row_sd) ** 2
    variance += clipping_doubt(y, rows.step, estimate, row_sd) ** 2
    if rows.held_for is not None:
        variance += timing_doubt(np.where(glitches, rows.means.y, estimate), rows.held_for) ** 2
    return WithPointOffsets(posterior, 0 * estimate, variance) if variance.any() else posterior
