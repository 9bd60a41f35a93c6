"""The rows that a fit may lean on: not those never measured, nor strays, nor tiny error bars."""

from dataclasses import dataclass, replace

import numpy as np

from wavecred.bayes.noise.statement import Statement
from wavecred.bayes.sampling.error_bars import with_floors
from wavecred.bayes.sampling.glitches import filled, off_scale
from wavecred.bayes.sampling.observations import FEWEST_POINTS
from wavecred.bayes.sampling.resampled import held, interpolated
from wavecred.bayes.sampling.rounding import coarser_steps, rounding_step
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
    held_for : array or None
        The number of rows from each value to the next, if values were held.
    step : float
        What the rows were rounded to.
    coarser : array
        A local step beyond that, or 0.
    notes : dict
        Lines for the summary; empty ones if there is nothing to say.
    """

    means: Means
    whole_y: Array
    strayed: Mask
    margin: Array | None
    dead: Mask
    held_for: Array | None
    step: float
    coarser: Array
    notes: dict[str, str]


def screen(x: Array, y: Array, sd: Array, statement: Statement, *, strays: bool) -> Screened:
    """Average the rows at each x. With `strays`, a row far from its ties is set aside."""
    means = average_ties(x, y, sd)
    if (count := means.x.size) < FEWEST_POINTS:
        raise ValueError(f"a fit needs values at {FEWEST_POINTS} or more distinct x, not {count}")
    lost = off_scale(means.y)
    step = rounding_step(y[~np.isin(x, means.x[lost])] if lost.any() else y)
    whole, strayed = means, np.zeros(count, dtype=bool)
    if strays and count < y.size:
        stray = stray_rows(x, y, np.maximum(statement.sized * sd, step))
        strayed = np.isin(means.x, x[stray])
        x, y, sd = x[~stray], y[~stray], sd[~stray]
        means = average_ties(x, y, sd) if stray.any() else means
    raised, guarded = "", None
    if statement.may_rescale:
        floored, highest = with_floors(x, y, sd)
        guarded = average_ties(x, y, highest) if (highest > floored).any() else None
        if small := np.count_nonzero(floored > sd):
            means = average_ties(x, y, floored)
            raised = f"{small} small error bars, since their points scatter more than that"
    whole_y = np.where(strayed, whole.y, means.y) if strayed.any() else means.y
    # Beside a value off the scale, the digits of all others would pass for rounding errors.
    in_scale = replace(means, y=filled(means.y, lost)[0])
    coarser = coarser_steps(in_scale.y, step)
    kept, dead, held_for, left_out = _measured(in_scale, step, coarser > 0, statement)
    margin = None if guarded is None else (guarded.sd / means.sd)[kept]
    notes = {"left out": left_out, "raised": raised}
    means, whole_y, strayed, dead = means.where(kept), whole_y[kept], strayed[kept], dead[kept]
    return Screened(means, whole_y, strayed, margin, dead, held_for, step, coarser[kept], notes)


def _measured(
    means: Means, step: float, stuck: Mask, statement: Statement
) -> tuple[Mask, Mask, Array | None, str]:
    """Return the measured samples, the dead ones, `held_for`, and words for those left out."""
    x, y = means.x, means.y
    filling, dead = exact_runs(x, y, step)
    if stuck.any():  # values that stay at one level were measured, but show no noise
        filling &= ~stuck
        dead[1:-1] |= stuck[1:-1] & (y[:-2] == y[1:-1]) & (y[2:] == y[1:-1])
    vague, copies = hopeless(x, y, means.sd), np.zeros_like(dead)
    if statement.correlated is None and statement.correlation is None:
        copies = held(y, step, sized=statement.sized, coarse=bool(stuck.any()))
        made = copies if copies.any() else interpolated(x, y, step)
        if (count := np.count_nonzero(~made)) < FEWEST_POINTS and not statement.sized:
            raise ValueError(
                f"all but {count} values are held or interpolated, and a fit needs "
                f"{FEWEST_POINTS} measured ones; if you know the noise's size, give it as sigma"
            )
        if made.any():
            filling, dead = made & ~copies, np.zeros_like(dead)
    kept = ~(filling | vague | copies)
    if np.count_nonzero(kept & ~dead) < FEWEST_POINTS:
        return np.ones_like(dead), np.zeros_like(dead), None, ""
    reasons = {
        "that only repeat a held value": (copies & ~vague).sum(),
        "that lie exactly on a line, as in a filled gap": (filling & ~vague).sum(),
        "with error bars too large to matter": vague.sum(),
    }
    words = "; ".join(f"{count} points {reason}" for reason, count in reasons.items() if count)
    held_for = np.diff(np.flatnonzero(kept)).astype(float) if copies.any() else None
    return kept, dead, held_for, words
