"""The sets compared on the Nile's yearly flow, and the multiscale ball of the Mauna Loa CO2.

Run: python examples/real_sets.py [PICTURE]
"""

import sys
from pathlib import Path

from matplotlib.figure import Figure

import wavecred as wc

DATA = Path(__file__).parent / "data"


def study(draws=10_000):
    nile, co2 = wc.fit(wc.read(DATA / "nile.csv")), wc.fit(wc.read(DATA / "co2.csv"), noise="white")
    return wc.compare(nile, draws=draws), nile.ray_band(), co2.ball("multiscale", centre="data")


def draw(comparison, ray_band, co2_ball):
    figure = Figure(figsize=(10, 7.5), layout="constrained")
    axes = figure.subplots(3, 2).ravel()
    for ax, name in zip(axes, comparison.names, strict=False):
        comparison.plot(ax, only=name)
        ax.sharey(axes[0])
    ray_band.plot(axes[4])
    co2_ball.plot(axes[5]).set_xlabel("date of the CO2 record")
    return figure


if __name__ == "__main__":
    results = study()
    print(*results, sep="\n")
    draw(*results).savefig(sys.argv[1] if sys.argv[1:] else "real_sets.png", dpi=90)
