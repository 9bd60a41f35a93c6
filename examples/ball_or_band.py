"""An ℓ2 ball holds the truth while every draw that it keeps misses a peak. The band does not.

Run: python examples/ball_or_band.py [PICTURE]
"""

import sys

import numpy as np
from matplotlib.figure import Figure

import wavecred as wc

T = (np.arange(1024) + 0.5) / 1024
TRUTH = 6 * np.sin(2 * np.pi * T) + 5 * np.exp(-(((T - 0.6) / 0.004) ** 2))


def trial(seed, draws):
    y = TRUTH + np.random.default_rng(seed).standard_normal(T.size)
    gaussian = wc.fit(y, T, sigma=1.0, prior=wc.Gaussian(gamma=0.5))
    return wc.compare(gaussian, draws=draws), wc.fit(y, T, sigma=1.0).band()


def study(repeats=100, draws=2000):
    """Return whether the ball, its cloud and the default band hold the truth, on each data set."""
    held = []
    for seed in range(repeats):
        sets, band = trial(seed, draws)
        in_cloud = np.all((sets.cloud_lower[0] <= TRUTH) & (sets.cloud_upper[0] >= TRUTH))
        held.append((sets.balls["l2"].contains(TRUTH), in_cloud, band.contains(TRUTH)))
    return dict(zip(("ball", "cloud", "band"), np.transpose(held), strict=True))


def draw(sets, band):
    figure = Figure(figsize=(9, 3.6), layout="constrained")
    left, right = figure.subplots(1, 2, sharex=True, sharey=True)
    sets.plot(left, only="l2", truth=TRUTH)
    left.legend(frameon=False, fontsize="small")
    ball = sets.balls["l2"]
    left.set_title(f"ℓ2 ball: radius {ball.radius:.2f}, truth at {ball.distance(TRUTH):.2f}")
    band.plot(right)
    right.plot(T, TRUTH, "k", lw=1, zorder=5)
    right.set(xlim=(0.5, 0.7), ylim=(-8, 4))
    return figure


if __name__ == "__main__":
    print(
        "Share of data sets with the truth inside:",
        {k: v.mean().item() for k, v in study().items()},
    )
    draw(*trial(0, 2000)).savefig(sys.argv[1] if sys.argv[1:] else "ball_or_band.png", dpi=90)
