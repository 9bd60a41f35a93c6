"""Coverage and size of every band and ball on the suite, as the tables of docs/sets.md.

Run: python benchmarks/sets.py [--repeats 25]
"""

import argparse
from collections import defaultdict

import numpy as np

import wavecred as wc
from wavecred.bands.sets.envelopes import holder_constant
from wavecred.bands.sets.metrics import KINDS
from wavecred.bayes.population.shapes import SUITE, shape
from wavecred.progress import progress
from wavecred.sets.on_curves import ball_maker
from wavecred.view import view_of
from wavecred.wavelets.basis import wavelet_basis

PRIORS = {
    "default": None,
    "`Gaussian()`": wc.Gaussian(),
    "`Gaussian(hierarchical=True)`": wc.Gaussian(hierarchical=True),
    "`SpikeSlab()`": wc.SpikeSlab(),
}
ON_DATA = 'multiscale, `centre="data"`'
GAMMA = 0.5
DRAWS = 199  # holds 95% on average, as the default of 2000 does, in a tenth of the time


def trial(f, bound, rng):
    """Yield (row, column, covered, size) for every set, on one data set."""
    y = f + rng.standard_normal(f.size)
    fits = {name: wc.fit(y, prior=prior) for name, prior in PRIORS.items()}
    bands = {f"`band`, {name} prior": fit.band() for name, fit in fits.items()}
    bands["`ray_band`"] = fits["`SpikeSlab()`"].ray_band()
    for name, band in bands.items():
        yield name, "band", band.contains(f), np.mean(band.upper - band.lower)
    name = f"`holder_band`, γ = {GAMMA}, told the least true bound"
    try:
        band = fits["default"].holder_band(GAMMA, bound, draws=DRAWS, rng=rng)
        yield name, "band", band.contains(f), np.mean(band.upper - band.lower)
    except ValueError:  # a true bound was rejected, which counts as a miss
        yield name, "band", False, np.nan
    for name, fit in fits.items():
        for ball in ball_maker(view_of(fit)).balls(
            dict.fromkeys(KINDS), 0.95, draws=DRAWS, rng=rng
        ):
            yield name, ball.kind, ball.contains(f), ball.radius
        ball = fit.ball("multiscale", centre="data", draws=DRAWS, rng=rng)
        yield name, ON_DATA, ball.contains(f), ball.radius


def measure(repeats, points=1024, cases=SUITE):
    """Return {(row, column): array of (covered, size), shape (cases, repeats, 2)}."""
    basis, rng, results = wavelet_basis(points), np.random.default_rng(0), defaultdict(list)
    with progress(len(cases) * repeats, "data sets") as bar:
        for name, sd in cases:
            f = shape(name, points, sd)
            bound = holder_constant(basis.analyse(f), basis.levels, GAMMA)
            for _ in range(repeats):
                for row, column, *outcome in trial(f, bound, rng):
                    results[row, column].append(outcome)
                bar.update()
    return {key: np.reshape(values, (len(cases), repeats, 2)) for key, values in results.items()}


def tables(results):
    def coverage(key):
        by_case = results[key][..., 0].mean(axis=1)
        return f"{by_case.mean():.2f}, {by_case.min():.2f}"

    lines = ["| band | coverage: mean, worst | width in σ |", "|---|---|---|"]
    for (row, column), outcomes in results.items():
        if column == "band":
            width = np.exp(np.log(np.nanmean(outcomes[..., 1], axis=1)).mean())
            lines.append(f"| {row} | {coverage((row, column))} | {width:.1f} |")
    balls = (*KINDS, ON_DATA)
    lines += ["", f"| prior | {' | '.join(balls)} |", "|---|---|---|---|---|"]
    lines += [f"| {p} | {' | '.join(coverage((p, kind)) for kind in balls)} |" for p in PRIORS]
    return "\n".join(lines)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=25)
    print(tables(measure(parser.parse_args().repeats)))
