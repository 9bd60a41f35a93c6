"""The figures of docs/sets.md and docs/theory.md that depend on the default prior.

Run: python benchmarks/sets.py [--repeats 8]
"""

import argparse
import runpy
import time
from pathlib import Path

import numpy as np

import wavecred as wc
from wavecred.bayes.population.shapes import SUITE, shape
from wavecred.progress import progress

PRIORS = {"default": None, "`Gaussian()`": wc.Gaussian(), "`SpikeSlab()`": wc.SpikeSlab()}
DRAWS = 99  # holds 95% on average, as the default of 2000 does, in a twentieth of the time


def ball(kind, **options):
    return lambda fit: fit.ball(kind, draws=DRAWS, **options)


SETS = {
    "band": "band",
    "ℓ2 ball": ball("l2"),
    "ellipsoid": ball("ellipsoid"),
    "multiscale": ball("multiscale"),
    'multiscale, `centre="data"`': ball("multiscale", centre="data"),
}
OTHERS = {
    "small ellipsoid": ball("ellipsoid", small=True),
    "small multiscale": ball("multiscale", small=True),
    "Ray's band": lambda fit: fit.ray_band(draws=DRAWS),
    "honest ball": "honest",
}


def measure(repeats, points=256, cases=SUITE):
    """Return {prior: [one `wc.coverage` result for each case]}."""
    results = {name: [] for name in PRIORS}
    with progress(len(cases) * len(PRIORS), "studies") as bar:
        for name, prior in PRIORS.items():
            options = {"prior": prior, "region": SETS | (OTHERS if prior is None else {})}
            for seed, (curve, sd) in enumerate(cases):
                results[name].append(
                    wc.coverage(curve, 1, repeats, seed, sd=sd, points=points, **options)
                )
                bar.update()
    return results


def table(results):
    def size(name, norm):
        sizes = [getattr(study[name], f"{norm}_diameter") for study in results["default"]]
        return f"{np.exp(np.log(sizes).mean()):.1f}"

    def share(name, studies):
        return f"{np.mean([s[name].coverage for s in studies]):.2f}" if name in studies[0] else ""

    lines = [f"| Set | ℓ2 diameter | Sup diameter | Coverage: {' | '.join(PRIORS)} |"]
    lines.append("|---" * (3 + len(PRIORS)) + "|")
    for name in SETS | OTHERS:
        sizes = [size(name, norm) for norm in ("l2", "sup")]
        shares = [share(name, studies) for studies in results.values()]
        lines.append(f"| {' | '.join([name, *sizes, *shares])} |")
    return "\n".join(lines)


def recombination(points=5000, seeds=12, draws=3000):
    """Say how long the default sets take, and how much of the posterior their balls really hold."""
    fit = wc.fit(shape("peaks", points) + np.random.default_rng(0).standard_normal(points))
    seconds, comparisons = [], []
    for seed in range(seeds):
        start = time.process_time()
        fit.ball("multiscale", rng=seed)
        middle = time.process_time()
        comparisons.append(wc.compare(fit, rng=seed))
        seconds.append((middle - start, time.process_time() - middle))
    lines = [
        "{} points: ball {:.2f} s, compare {:.2f} s".format(points, *np.median(seconds, axis=0))
    ]
    fresh = comparisons[0].balls["l2"].basis.analyse(fit.sample(draws, rng=seeds))
    for kind, first in comparisons[0].balls.items():
        distances = first.metric.distance(fresh)
        masses = [np.mean(distances <= c.balls[kind].radius) for c in comparisons]
        lines.append(f"{kind}: mass {np.mean(masses):.3f}, sd {np.std(masses, ddof=1):.3f}")
    return "\n".join(lines)


def narrow_peak(repeats=100):
    """Say how often the default band holds the curve of examples/ball_or_band.py."""
    truth = runpy.run_path(str(Path(__file__).parents[1] / "examples/ball_or_band.py"))["TRUTH"]
    return f"The narrow peak: {wc.coverage(truth, repeats=repeats, sigma_known=True)}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=8)
    print(table(measure(parser.parse_args().repeats)), recombination(), narrow_peak(), sep="\n\n")
