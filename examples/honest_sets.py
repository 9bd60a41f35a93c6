"""Honest ℓ2 balls and the two multiscale bands: their coverage, and the rates at which they shrink.

Run: python examples/honest_sets.py [PICTURE]
"""

import sys

import numpy as np
from matplotlib.figure import Figure

import wavecred as wc
from wavecred.wavelets.basis import wavelet_basis

BETAS = (1, 2)
HOLDER_BOUNDS = {1: 10.0, 2: 300.0}  # large enough for several levels to stand above the noise


def truths(size):
    return {
        "power law, β = 1": wc.conditions.power_law(size, 1),
        "power law, β = 2": wc.conditions.power_law(size, 2),
        "gaps of 0.2, β = 1": wc.conditions.with_gaps(size, 1, gap=0.2),
        "gaps of 0.7, β = ½": wc.conditions.with_gaps(size, 0.5, gap=0.7),  # outside the class
    }


def balls(theta, n, window, repeats):
    """Return the coverage and median radius: for the window [1, 2], or for the wide class."""
    norm = np.linalg.norm(theta * np.arange(1, theta.size + 1))
    options = {"beta": 1, "bound": norm} if window else {}
    rng, rows = np.random.default_rng(0), []
    for _ in range(repeats):
        ball = wc.honest_ball(theta + rng.standard_normal(theta.size) / np.sqrt(n), n, **options)
        rows.append((ball.contains(theta), ball.radius))
    return np.mean(rows, axis=0)[0], np.median(rows, axis=0)[1]


def bands(beta, n, ray, repeats):
    """Return the coverage and mean width, on n samples of a curve that is exactly β-smooth."""
    basis, rng, rows = wavelet_basis(n), np.random.default_rng(0), []
    signs, bound = rng.choice([-1, 1], n), HOLDER_BOUNDS[beta]
    f = basis.synthesise(0.9 * bound * signs * 2.0 ** (-basis.levels * (beta + 0.5)))
    for _ in range(repeats):
        y, prior = f + rng.standard_normal(n), wc.SpikeSlab() if ray else wc.Gaussian(beta)
        fit = wc.fit(y, sigma=1.0, noise="white", outliers="keep", prior=prior)
        band = fit.ray_band() if ray else fit.holder_band(beta, bound)
        rows.append((band.contains(f), np.mean(band.upper - band.lower)))
    return tuple(np.mean(rows, axis=0))


def ball_study(sizes=(1e2, 1e3, 1e4, 1e5, 1e6, 1e7), length=30_000, repeats=400):
    return {
        kind: {
            name: {n: balls(theta, n, kind == "window", repeats) for n in sizes}
            for name, theta in truths(length).items()
        }
        for kind in ("window", "wide class")
    }


def band_study(sizes=(2**8, 2**10, 2**12, 2**14, 2**16, 2**18), repeats=10):
    return {
        f"{kind}, β = {beta}": {n: bands(beta, n, kind == "Ray", repeats) for n in sizes}
        for kind in ("Hölder", "Ray")
        for beta in BETAS
    }


def exponent(by_n, with_log=False):
    """Fit the size as (1/n)^a or (log n / n)^a, at the four largest n."""
    n, size = np.array(list(by_n))[-4:], [size for _, size in by_n.values()][-4:]
    return np.polyfit(np.log((np.log(n) if with_log else 1) / n), np.log(size), 1)[0]


def draw(ball_results, band_results):
    figure = Figure(figsize=(10, 5.6), layout="constrained")
    panels = {f"ℓ2 ball, {kind}": rows for kind, rows in ball_results.items()}
    panels["multiscale bands"] = band_results
    columns = figure.subplots(2, 3, sharex="col").T
    for (top, bottom), (title, results) in zip(columns, panels.items(), strict=True):
        is_band = results is band_results
        for name, by_n in results.items():
            coverage, size = np.transpose(list(by_n.values()))
            top.semilogx(list(by_n), coverage, "o-", ms=3)
            label = f"{name}: {exponent(by_n, is_band):.2f}"
            bottom.loglog(list(by_n), size, "o-", ms=3, label=label)
        top.axhline(0.95, color="k", ls=":")
        top.set(title=title, ylabel="coverage", ylim=(-0.03, 1.03))
        bottom.set(xlabel="n", ylabel="width" if is_band else "radius")
        bottom.set_ylim(bottom=bottom.get_ylim()[0] / 4)
        bottom.legend(title="exponent", frameon=False, fontsize="small", loc="lower left")
    return figure


if __name__ == "__main__":
    of_balls, of_bands = ball_study(), band_study()
    for kind, results in (of_balls | {"band": of_bands}).items():
        for name, by_n in results.items():
            shares = " ".join(f"{coverage:.3f}" for coverage, _ in by_n.values())
            print(f"{kind:11}{name:20}coverage {shares}  rate {exponent(by_n, kind == 'band'):.3f}")
    draw(of_balls, of_bands).savefig(sys.argv[1] if sys.argv[1:] else "honest_sets.png", dpi=90)
