"""Seeds. A whole number in WAVECRED_SEED_SHIFT changes them all, to find tests that need luck."""

import os
import sys

import numpy as np
from hypothesis import settings

SHIFT = int(os.environ.get("WAVECRED_SEED_SHIFT") or 0)

settings.register_profile("seeded", derandomize=not SHIFT, database=None, deadline=None)
settings.load_profile("seeded")

_default_rng = np.random.default_rng


def _shifted_rng(seed=None):
    caller = sys._getframe(1)
    # The product's own fixed seeds stay, as they do in worker processes; its rng= arguments move.
    in_product = caller.f_globals.get("__name__", "").startswith("wavecred")
    fixed = in_product and caller.f_locals.get("rng") is not seed
    if fixed or not isinstance(seed, int | np.integer | list | tuple):
        return _default_rng(seed)
    return _default_rng(np.random.SeedSequence(seed, spawn_key=[SHIFT % 2**32]))


def pytest_configure(config):
    if SHIFT:
        np.random.default_rng = _shifted_rng
        config.option.hypothesis_seed = SHIFT


def pytest_report_header():
    return f"seeds shifted by {SHIFT}" if SHIFT else None
