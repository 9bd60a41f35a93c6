"""The discussion's Figure 1: an ellipsoid and an ℓ2 ball keep much the same draws.

Run: python examples/clouds.py [PICTURE]
"""

import sys

import numpy as np
from matplotlib.figure import Figure

import wavecred as wc

N, K = 1000, np.arange(1, 513)
THETA = K**-1.5 * np.sin(K)


def study(draws=100_000):
    Y = THETA + np.random.default_rng(0).standard_normal(K.size) / np.sqrt(N)
    post = wc.fit_sequence(Y, N, prior=wc.Gaussian(gamma=1.0))
    return wc.compare(post, draws=draws, rng=1), post.to_curve(THETA)


def draw(comparison, truth):
    figure = Figure(figsize=(7, 6), layout="constrained")
    for ax, name in zip(figure.subplots(2), ("ellipsoid", "l2"), strict=True):
        comparison.plot(ax, only=name, truth=truth)
    figure.axes[0].legend(frameon=False)
    return figure


if __name__ == "__main__":
    comparison, truth = study()
    print(comparison)
    print("Holds the truth:", {name: b.contains(THETA) for name, b in comparison.balls.items()})
    draw(comparison, truth).savefig(sys.argv[1] if sys.argv[1:] else "clouds.png", dpi=90)
