"""The rows that a fit may lean on: not those never measured, nor strays, nor tiny error bars."""

from dataclasses import dataclass

import numpy as np

from wavecred.bayes.noise.statement import Statement
from wavecred.bayes.sampling.error_bars import with_floors
from wavecred.bayes.sampling.observations import FEWEST_POINTS
from wavecred.bayes.sampling.rounding import rounding_step
from wavecred.bayes.sampling.strays import stray_rows
from wavecred.bayes.sampling.ties import Means, average_ties
from wavecred.bayes.sampling.unmeasured import exact_runs, hopeless
from wavecred.wavelets.arrays import Array, Mask


@dataclass(frozen=True, eq=False)
class Screened:
    """The `means` to fit, and what else is known on the same x.

    Attributes
    ----------
    whole_y : array
        The means with their stray rows.
    strayed : mask
        Where such a row was set aside.
    margin : array or None
        A factor on the sds for answers that rest on the error bars alone.
    dead : mask
        Where the values stand, but show no noise.
    step : float
        What the rows were rounded to.
    notes : dict
        Lines for the summary; empty ones if there is nothing to say.
    """

    means: Means
    whole_y: Array
    strayed: Mask
    margin: Array | None
    dead: Mask
    step: float
    notes: dict[str, str]


def screen(x: Array, y: Array, sd: Array, statement: Statement, *, strays: bool) -> Screened:
    """Average the rows at each x. With `strays`, a row far from its ties is set aside."""
    means = average_ties(x, y, sd)
    if (count := means.x.size) < FEWEST_POINTS:
        raise ValueError(f"a fit needs values at {FEWEST_POINTS} or more distinct x, not {count}")
    step, raised, guarded = rounding_step(y), "", None
    if statement.may_rescale:
        floored, highest = with_floors(x, y, sd)
        guarded = average_ties(x, y, highest) if (highest > floored).any() else None
        if small := np.count_nonzero(floored > sd):
            means = average_ties(x, y, floored)
            raised = f"{small} small error bars, since their points scatter more than that"
    whole_y, strayed = means.y, np.zeros(count, dtype=bool)
    if strays and count < y.size and not (calm := ~stray_rows(x, y, means, step)).all():
        means = average_ties(x[calm], y[calm], sd[calm])
        strayed = np.isin(means.x, x[~calm])
    kept, dead, left_out = _measured(means, step)
    margin = None if guarded is None else (guarded.sd / means.sd)[kept]
    notes = {"left out": left_out, "raised": raised}
    return Screened(
        means.where(kept), whole_y[kept], strayed[kept], margin, dead[kept], step, notes
    )


def _measured(means: Means, step: float) -> tuple[Mask, Mask, str]:
    """Mark the samples that were measured and the dead ones, with words for those left out."""
    filling, dead = exact_runs(means.x, means.y, step)
    vague = hopeless(means.x, means.y, means.sd)
    kept = ~(filling | vague)
    if np.count_nonzero(kept & ~dead) < FEWEST_POINTS:
        return np.ones_like(dead), np.zeros_like(dead), ""
    reasons = {
        "that lie exactly on a line, as in a filled gap": (filling & ~vague).sum(),
        "with error bars too large to matter": vague.sum(),
    }
    words = "; ".join(f"{count} points {reason}" for reason, count in reasons.items() if count)
    return kept, dead, words
