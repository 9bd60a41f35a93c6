"""What `Fit`'s methods for sets hand their questions to."""

from typing import Any

from wavecred.results.band import Band
from wavecred.sets import building
from wavecred.sets.balls import Ball
from wavecred.sets.spaces import CurveSpace
from wavecred.view import View


def curve_ball(view: View, kind: str, level: float = 0.95, **options: Any) -> Ball:
    """Return a credible ball for a fit. The options are those of `SequencePosterior.ball`."""
    return building.make_ball(CurveSpace(view), kind, level, **options)


def holder_band(
    view: View, gamma: float, bound: float, level: float = 0.95, **options: Any
) -> Band:
    """See `SequencePosterior.holder_band`. The bound is in the units of the fit."""
    return building.holder_band(CurveSpace(view), gamma, bound, level, **options)


def ray_band(view: View, level: float = 0.95, **options: Any) -> Band:
    """See `SequencePosterior.ray_band`."""
    return building.ray_band(CurveSpace(view), level, **options)
