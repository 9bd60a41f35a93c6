"""From a space and the user's options to balls, and to the bands that come from a ball."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from wavecred.bands.critical.values import check_level
from wavecred.bands.sets.draws import USUAL_DRAWS, Source, draw_count, sampled_radii
from wavecred.bands.sets.envelopes import holder_envelope, selection_envelope
from wavecred.bands.sets.metrics import metric, smoothness_metric
from wavecred.bands.sets.regions import Region
from wavecred.bayes.priors.coefficients import positive_number
from wavecred.bayes.priors.gaussian import Gaussian, least_plausible_gamma
from wavecred.bayes.priors.spike_slab import SpikeSlab
from wavecred.results.band import Band
from wavecred.sets.balls import Ball
from wavecred.sets.shown import with_progress
from wavecred.sets.spaces import SequenceSpace, Space
from wavecred.wavelets.arrays import Seed


def make_balls(
    space: Space,
    kinds: Mapping[str, ArrayLike | None],
    level: float,
    *,
    centre: str = "mean",
    blow_up: float = 1.0,
    small: bool = False,
    gamma: float | None = None,
    draws: int | None = None,
    rng: Seed = 0,
    source: Source | None = None,
) -> list[Ball]:
    """Return a ball for each kind, with its weights, from one set of draws."""
    check_level(level)
    factor, law = positive_number("blow_up", blow_up), space.law
    metrics = [metric(kind, space.data, space.mean, w, centre) for kind, w in kinds.items()]
    if gamma is not None and not small:
        raise ValueError("gamma is the smoothness of a small ball: give small=True too")
    if small:
        if set(kinds) == {"l2"}:
            raise ValueError("only the ellipsoid and the multiscale ball can be made small")
        gamma = _smoothness(space) if gamma is None else positive_number("gamma", gamma)
        smoothness, slack = smoothness_metric(space.data, space.mean, gamma)
        metrics.append(smoothness)
    if law is not None and law.is_normal:
        count, sd = 0, np.sqrt(law.variance)
        radii = [m.law(space.mean, sd, law.dof).quantile(level) for m in metrics]
    else:
        count, generator = draw_count(space.mean.size, level, draws), np.random.default_rng(rng)
        source = source or space.source(count, generator, independent=draws is not None)
        if source.parents is not None:  # recombined draws are cheap at any length
            count = max(count, USUAL_DRAWS)
        radii = sampled_radii(metrics, with_progress(source, count, generator), level)

    balls = []
    for own, radius in zip(metrics[: len(kinds)], radii, strict=False):
        region, cut_to = Region((own,), (factor * radius,)), None
        if small and own.kind != "l2":
            region = region.cut_down(smoothness, factor * slack * radii[-1])
            cut_to = gamma
        balls.append(Ball(level=level, draws=count, gamma=cut_to, region=region, space=space))
    return balls


def make_ball(
    space: Space, kind: str, level: float, *, weights: ArrayLike | None = None, **options: Any
) -> Ball:
    """Return one ball. The options are those of `SequencePosterior.ball`."""
    return make_balls(space, {kind: weights}, level, **options)[0]


def holder_band(space: Space, gamma: float, bound: float, level: float, **options: Any) -> Band:
    """See `SequencePosterior.holder_band`."""
    gamma, bound = positive_number("gamma", gamma), positive_number("bound", bound)
    ball = make_ball(space, "multiscale", level, **{"centre": "data"} | options)
    envelope = holder_envelope(space.functions, ball.levels, ball.limits, gamma, bound)
    return space.as_band(envelope, level, f"Hölder band (γ = {gamma:g})")


def ray_band(space: Space, level: float, **options: Any) -> Band:
    """See `SequencePosterior.ray_band`."""
    prior = space.prior if isinstance(space.prior, SpikeSlab) else SpikeSlab()
    law = prior.update(space.data)
    sparse = SequenceSpace(space.data, law, prior, points=16)  # only its coefficients are used
    ball = make_ball(sparse, "multiscale", level, centre="data", **options)
    envelope = selection_envelope(space.functions, ball.limits, law.selected)
    return space.as_band(envelope, level, "Ray's band")


def _smoothness(space: Space) -> float:
    """Return the γ that a Gaussian prior was given, or else a cautious one from the data."""
    given = space.prior.gamma if isinstance(space.prior, Gaussian) else None
    return least_plausible_gamma(space.data) if given is None else float(given)
