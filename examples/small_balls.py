"""Weak-norm balls, made small in ℓ2, keep their level where the ℓ2 ball needs a blow-up.

Run: python examples/small_balls.py [PICTURE]
"""

import sys

import numpy as np
from matplotlib.figure import Figure

import wavecred as wc

# Both truths have smoothness 1, so the minimax rate is n^(-1/3).
CASES = {"known γ = 1": (wc.Gaussian(gamma=1.0), 2.0), "empirical Bayes": (wc.Gaussian(), 1.0)}
BALLS = {
    "ℓ2": ("l2", {}),
    "ellipsoid": ("ellipsoid", {}),
    "small ellipsoid": ("ellipsoid", {"small": True}),
    "small multiscale": ("multiscale", {"small": True, "weights": "steep"}),
}


def trials(prior, height, n, length, repeats):
    """Return each ball's (covered, ℓ2 diameter) on each data set."""
    k, rng, rows = np.arange(1, length + 1), np.random.default_rng(int(n)), []
    theta = height * k**-1.5 * np.sin(k)
    for _ in range(repeats):
        post = wc.fit_sequence(theta + rng.standard_normal(length) / np.sqrt(n), n, prior=prior)
        balls = [post.ball(kind, **options) for kind, options in BALLS.values()]
        rows.append([(ball.contains(theta), ball.l2_diameter) for ball in balls])
    return dict(zip(BALLS, np.transpose(rows, (1, 2, 0)), strict=True))


def study(sizes=(1e3, 1e4, 1e5, 1e6, 1e7), length=4095, repeats=200):
    return {
        name: {n: trials(*case, n, length, repeats) for n in sizes} for name, case in CASES.items()
    }


def summary(by_n, ball):
    """Return the coverages, the median diameters, and the exponents of 1/n in them.

    The second exponent is that of the diameter over log n, the factor that a small ball pays.
    """
    n, outcomes = np.array(list(by_n)), np.array([by_ball[ball] for by_ball in by_n.values()])
    diameters = np.median(outcomes[:, 1], axis=1)
    rates = [-np.polyfit(np.log(n), np.log(d), 1)[0] for d in (diameters, diameters / np.log(n))]
    return outcomes[:, 0].mean(axis=1), diameters, rates


def draw(results):
    figure = Figure(figsize=(9, 5.6), layout="constrained")
    columns = figure.subplots(2, 2, sharex=True, sharey="row").T
    for (top, bottom), (name, by_n) in zip(columns, results.items(), strict=True):
        n = np.array(list(by_n))
        for ball, marker in zip(BALLS, "osx^", strict=True):
            coverage, diameters, _ = summary(by_n, ball)
            top.semilogx(n, coverage, marker=marker, fillstyle="none")
            bottom.loglog(n, diameters, marker=marker, fillstyle="none", label=ball)
        bottom.loglog(n, 3 * np.log(n) * n ** (-1 / 3), "k:", label="slope of log n · n^(-1/3)")
        top.axhline(0.95, color="k", ls=":")
        top.set(title=name)
        bottom.set(xlabel="n")
    columns[0, 0].set_ylabel("coverage")
    columns[0, 1].set_ylabel("ℓ2 diameter")
    entries = columns[0, 1].get_legend_handles_labels()
    figure.legend(*entries, loc="outside upper center", ncols=5, frameon=False)
    return figure


if __name__ == "__main__":
    results = study()
    for name, by_n in results.items():
        for ball in BALLS:
            coverage, diameters, rates = summary(by_n, ball)
            print(f"{name:16}{ball:17}coverage", *(f"{share:.3f}" for share in coverage), end="  ")
            print(f"diameter {diameters[0]:.3g} to {diameters[-1]:.3g}, rates", np.round(rates, 2))
    draw(results).savefig(sys.argv[1] if sys.argv[1:] else "small_balls.png", dpi=90)
