"""A spectrum-like curve with its band, and a curve on which the band fails.

Run: python examples/first_band.py [PICTURE] [PICTURE OF THE FAILURE]
"""

import sys

import numpy as np
from matplotlib.figure import Figure

import wavecred as wc
from wavecred.bayes.population.shapes import midpoints, shape

X = midpoints(1024)


def draw(ax, band, truth):
    ax.plot(band.x, truth, color="black", lw=0.7, ls="--", zorder=4, label="truth")
    band.plot(ax)


def noisy_fit(f, seed):
    return wc.fit(f + np.random.default_rng(seed).normal(size=f.size), x=X)


def success():
    figure = Figure(figsize=(9, 3.4), layout="constrained")
    f = shape("peaks", sd=2) + 5 * (X > 0.6)
    draw(figure.subplots(), noisy_fit(f, 0).band(0.95), f)
    return figure


def failure():
    figure = Figure(figsize=(9, 5), layout="constrained")
    f = 2 * np.sin(2 * np.pi * X) + 3 * (np.arange(X.size) == 400)
    fit = noisy_fit(f, 1)
    averaged = fit.averaged_band(0.02)
    above, below = figure.subplots(2, sharex=True)
    draw(above, fit.band(0.95), f)
    draw(below, averaged, averaged.smooth(f))
    return figure


if __name__ == "__main__":
    paths = [*sys.argv[1:], *("band.png", "spike.png")[len(sys.argv) - 1 :]]
    success().savefig(paths[0], dpi=110)
    failure().savefig(paths[1], dpi=100)
