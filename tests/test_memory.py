"""A result that is dropped frees its arrays at once, so a loop over long curves stays small."""

import gc

import numpy as np
import pytest

import wavecred as wc
from wavecred.bayes.population.shapes import shape

NOISE = np.random.default_rng(0).normal(size=(4, 240))
Y = 50 + shape("peaks", 240, 7) + NOISE
FITS = {
    "plain": lambda: wc.fit(Y[0]),
    "uneven x": lambda: wc.fit(Y[0], x=np.cumsum(np.exp(NOISE[1]))),
    "logs": lambda: wc.fit(Y[0], log=True),
    "bounds": lambda: wc.fit(Y[0], bounds=(0, None)),
    "a season": lambda: wc.fit(Y[0], season=12),
    "a period": lambda: wc.fit(Y[0], period=24),
    "a textbook prior": lambda: wc.fit(Y[0], prior=wc.SpikeSlab()),
    "replicates": lambda: wc.fit_replicates(Y),
}


def ask(fit):
    fit.band(), fit.averaged_band(9), fit.derivative(), fit.sample(2), fit.std, str(fit)
    wc.difference(fit, wc.fit(Y[1], x=fit.x) if fit.x.size == 240 else fit)


@pytest.mark.parametrize("kind", FITS)
def test_no_part_of_a_fit_waits_for_the_garbage_collector(kind):
    gc.collect()
    gc.set_debug(gc.DEBUG_SAVEALL)
    try:
        ask(FITS[kind]())
        gc.collect()
        waiting = {type(thing) for thing in gc.garbage}
    finally:
        gc.set_debug(0)
        gc.garbage.clear()
    assert not [kept for kept in waiting if kept.__module__.startswith("wavecred")]
