"""Empirical Bayes covers a truth with a polished tail, and is fooled by one with a long gap.

The data are seen through the Volterra operator.
Run: python examples/empirical_bayes.py [PICTURE]
"""

import sys

import numpy as np
from matplotlib.figure import Figure

import wavecred as wc

K = np.arange(1, 2001)
KAPPA = 1 / ((K - 0.5) * np.pi)
TRUTHS = {
    "polished tail": K**-1.5 * np.sin(K),
    "long gap": 8.0 * (K == 1) + 2.0 * (K == 3) - 2.0 * (K == 50),
}
BLOW_UPS = (1, 2, 10)
SETS = (*(f"ℓ2, L = {L}" for L in BLOW_UPS), "ellipsoid")


def coverage(theta, n, repeats):
    """Return the coverage of each of SETS."""
    held = []
    for noise in np.random.default_rng(int(n)).standard_normal((repeats, K.size)):
        post = wc.fit_sequence(KAPPA * theta + noise / np.sqrt(n), n, kappa=KAPPA)
        ball = post.ball("l2")
        in_l2 = [ball.distance(theta) <= L * ball.radius for L in BLOW_UPS]  # as blow_up=L does
        held.append([*in_l2, post.ball("ellipsoid").contains(theta)])
    return np.mean(held, axis=0)


def study(sizes=(1e3, 1e4, 1e5, 3e5, 1e6), repeats=200):
    return {name: {n: coverage(f, n, repeats) for n in sizes} for name, f in TRUTHS.items()}


def draw(results):
    figure = Figure(figsize=(9, 3.4), layout="constrained")
    for ax, (name, by_n) in zip(figure.subplots(1, 2, sharey=True), results.items(), strict=True):
        shares = np.transpose(list(by_n.values()))
        for label, share, style in zip(SETS, shares, ("o-", "x--", "+:", "s-"), strict=True):
            ax.semilogx(list(by_n), share, style, label=label, fillstyle="none")
        ax.axhline(0.95, color="0.6", lw=0.7)
        L0 = wc.conditions.polished_tail(TRUTHS[name]).constant
        ax.set(title=f"{name}: L0 = {L0:.3g}", xlabel="n")
    figure.axes[0].set_ylabel("coverage")
    figure.axes[0].legend(frameon=False)
    return figure


if __name__ == "__main__":
    results = study()
    for name, by_n in results.items():
        for n, shares in by_n.items():
            cells = (f"{label}: {share:.3f}" for label, share in zip(SETS, shares, strict=True))
            print(f"{name:14} n = {n:.0e}", *cells, sep="   ")
    draw(results).savefig(sys.argv[1] if sys.argv[1:] else "empirical_bayes.png", dpi=90)
