"""What a curve may do between two samples, judged by what its estimate does nearby.

Doses and sampling times are often graded, because the curve changes ever more slowly. So nearness
is also measured on the log scale on which the samples are most even, and the plainer view counts.
"""

from collections.abc import Callable

import numpy as np

from wavecred.bayes.posterior import batch_sizes
from wavecred.wavelets.arrays import Array

_PROBES = np.arange(-10, 15) / 4  # in lengths of the gap, from its left end
_STRAY_PER_JUMP = 0.33  # so that the band holds a jump in the middle of its interval too
_MOST_SAMPLES = 200  # from which a scale is chosen
_ORIGINS = 24  # of log scales, tried beyond each end
_FURTHEST = 3  # ranges of x; from further away, a log scale is as good as straight


def unseen_moves(mean: Array, samples: Array, starts: Array, lengths: Array) -> tuple[Array, Array]:
    """Return how far the curve may stray from its chord in each gap, and jump in each interval."""
    strays, jumps = _strays(mean, samples, starts, lengths), _jumps(mean, samples)
    if scale := _evenest_log_scale(samples):
        ends = np.array([starts, starts + lengths])
        logs, (first, last) = scale(samples), scale(ends)
        # What is straight on that scale is bent in x, where the chord is drawn.
        bent = np.ptp(np.interp(ends, samples, mean), axis=0) * np.tanh((last - first) / 8)
        strays = np.minimum(strays, _strays(mean, logs, first, last - first) + bent)
        jumps = np.minimum(jumps, _jumps(mean, logs))
    own = jumps.take(np.searchsorted(samples, starts), mode="clip")
    return np.maximum(strays, _STRAY_PER_JUMP * own), jumps


def _strays(mean: Array, samples: Array, starts: Array, lengths: Array) -> Array:
    """Return how far the estimate strays from its chords near each gap."""
    strays, first = np.zeros(starts.size), 0
    # Turned about its ends, a slope runs on without a kink.
    samples, mean = (
        np.pad(values, mean.size - 1, "reflect", reflect_type="odd") for values in (samples, mean)
    )
    for count in batch_sizes(starts.size, _PROBES.size):
        batch = slice(first, first := first + count)
        probes = starts[batch] + _PROBES[:, None] * lengths[batch]
        values = np.interp(probes.T, samples, mean).T.copy()
        # Chords of half, one and two lengths: one alone could span whole periods of a wave.
        for lag, weight in ((1, 1.5), (2, 1.0), (4, 0.5)):
            stray = np.abs((values[: -2 * lag] + values[2 * lag :]) / 2 - values[lag:-lag])
            strays[batch] = np.maximum(strays[batch], weight * stray.max(axis=0))
    return strays


def _jumps(mean: Array, samples: Array) -> Array:
    """Return the part of each interval's rise that equal stretches on either side do not share."""
    lengths, rises = np.diff(samples), np.diff(mean)
    before = mean[:-1] - np.interp(samples[:-1] - lengths, samples, mean)
    after = np.interp(samples[1:] + lengths, samples, mean) - mean[1:]
    before[0], after[-1] = after[0], before[-1]
    return np.minimum(np.abs(rises), np.abs(rises - (before + after) / 2))


def _evenest_log_scale(samples: Array) -> Callable[[Array], Array] | None:
    """Return the log distance from the origin that best evens out sorted distinct `samples`.

    Evenness is the sum of the logs of the steps, as shares of their total. The scale rises with x,
    and is level beyond the samples. It is None if they are most even as they are.
    """
    some = samples[np.linspace(0, samples.size - 1, min(samples.size, _MOST_SAMPLES)).astype(int)]
    best, most = None, float(_evenness(np.diff(some)))
    for end, side in ((0, 1), (-1, -1)):
        distances = np.abs(some - some[end])[::side]
        leads = np.geomspace(distances[1] / 10, _FURTHEST * distances[-1], _ORIGINS)
        steps = np.abs(np.diff(some))[::side]
        evenness = _evenness(np.log1p(steps / (distances[:-1] + leads[:, None])))
        if evenness.max() > most:
            best, most = (some[end], side, leads[evenness.argmax()]), float(evenness.max())
    if best is None:
        return None
    start, side, lead = best
    return lambda x: side * np.log1p(np.abs(x.clip(some[0], some[-1]) - start) / lead)


def _evenness(steps: Array) -> Array:
    return np.asarray(np.log(steps / steps.sum(axis=-1, keepdims=True)).sum(axis=-1))
