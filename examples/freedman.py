"""Freedman's paradox: the posterior misjudges the ℓ2 error, but not the error in weaker norms.

Nothing is simulated: under a Gaussian prior, both laws of each norm can be computed.
Run: python examples/freedman.py [PICTURE]
"""

import sys

import numpy as np
from matplotlib.figure import Figure

import wavecred as wc

K, L = np.arange(1, 4096), np.arange(12)
THETA = K**-2.5 * np.sin(K)
BALLS = {
    "ℓ2": ("l2", None),
    "ellipsoid": ("ellipsoid", None),
    "multiscale, steep weights": ("multiscale", np.sqrt(L + 1) * np.log(L + np.e)),
    "multiscale, default weights": ("multiscale", None),
}


def laws(n, kind, weights, steps):
    """Return the radius, the coverage, and both cdfs of √n ‖θ - posterior mean‖."""
    # On noise-free data the posterior mean is its own expectation; the radius is always the same.
    post = wc.fit_sequence(THETA, n, prior=wc.Gaussian(gamma=1.0))
    ball = post.ball(kind, weights=weights)
    posterior = ball.metric.law(post.mean, post.std)
    sampling = ball.metric.law(THETA, np.sqrt(n) * post.std**2)
    grid = np.linspace(0, 1.5 * ball.radius, steps)[1:]
    cdfs = np.array([[law.cdf(r) for r in grid] for law in (posterior, sampling)])
    return {
        "coverage": sampling.cdf(ball.radius),
        "√n · radius": np.sqrt(n) * ball.radius,
        "Kolmogorov distance": np.abs(cdfs[0] - cdfs[1]).max(),
        "cdfs": (np.sqrt(n) * grid, *cdfs),
    }


def study(sizes=(1e2, 1e3, 1e4, 1e5, 1e6, 1e7), steps=200):
    return {name: {n: laws(n, *ball, steps) for n in sizes} for name, ball in BALLS.items()}


def draw(results):
    figure = Figure(figsize=(10, 5.6), layout="constrained")
    top, bottom = figure.subfigures(2)
    for ax, (name, by_n) in zip(top.subplots(1, 4, sharey=True), results.items(), strict=True):
        grid, posterior, sampling = by_n[max(by_n)]["cdfs"]
        ax.plot(grid, posterior, color="0.65", lw=3, label="posterior law")
        ax.plot(grid, sampling, "k--", lw=1, label="sampling law")
        ax.set(title=name, xlabel=f"√n · norm, n = {max(by_n):.0e}")
    top.axes[0].set_ylabel("cdf")
    top.axes[0].legend(frameon=False, fontsize="small")
    measures = ("coverage", "√n · radius", "Kolmogorov distance")
    for ax, measure in zip(bottom.subplots(1, 3), measures, strict=True):
        for name, by_n in results.items():
            ax.semilogx(list(by_n), [row[measure] for row in by_n.values()], "o-", label=name)
        ax.set(xlabel="n", ylabel=measure)
    bottom.axes[0].axhline(0.95, color="k", ls=":")
    bottom.axes[1].legend(frameon=False, fontsize="small")
    return figure


if __name__ == "__main__":
    results = study()
    for name, by_n in results.items():
        for measure in ("coverage", "√n · radius", "Kolmogorov distance"):
            print(f"{name:28}{measure:20}", *(f"{row[measure]:7.3f}" for row in by_n.values()))
    draw(results).savefig(sys.argv[1] if sys.argv[1:] else "freedman.png", dpi=90)
