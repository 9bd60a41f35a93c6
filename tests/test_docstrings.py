"""The docstrings' examples run, with `np` and `wc` defined, and print what they show."""

import doctest
import importlib
from pathlib import Path

import matplotlib
import matplotlib.pyplot as plt
import numpy as np
import pytest

import wavecred as wc

ROOT = Path(__file__).parents[1]
MODULES = [
    ".".join(["wavecred", *path.relative_to(ROOT).with_suffix("").parts[folder == "api" :]])
    for folder in ("api", "bands", "bayes", "wavelets")
    for path in sorted((ROOT / folder).rglob("*.py"))
    if ">>> " in path.read_text(encoding="utf-8")
]


@pytest.mark.parametrize("name", MODULES)
def test_examples(name, tmp_path, monkeypatch):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)
    # An example shows what its own seed gives, so it is not shifted.
    monkeypatch.setattr(np.random, "default_rng", np.random._generator.default_rng)
    matplotlib.use("agg")
    failed, attempted = doctest.testmod(
        importlib.import_module(name.removesuffix(".__init__")),
        extraglobs={"np": np, "wc": wc},
        optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE,
        verbose=False,
    )
    plt.close("all")
    assert attempted
    assert not failed
