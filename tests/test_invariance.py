"""A band does not depend on how its curve was written down.

The one exception: counts cannot be negative, so their band knows where zero is.
"""

from dataclasses import dataclass

import numpy as np
from hypothesis import Phase, assume, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import wavecred as wc

SHAPES = {
    "flat": lambda t: 0 * t,
    "wave": lambda t: np.sin(7 * t),
    "step": lambda t: 1.0 * (t > 0.37),
    "peak": lambda t: np.exp(-(((t - 0.6) / 0.04) ** 2)),
}
SPACINGS = {
    "even": lambda n, rng: np.linspace(0, 1, n),
    "random": lambda n, rng: np.sort(rng.random(n)),
    "gap": lambda n, rng: np.delete(np.linspace(0, 1, n + 9), np.arange(9) + n // 3),
    "ties": lambda n, rng: np.linspace(0, 1, n).repeat(rng.integers(1, 4, n)),
}
NOISES = ("white", "smoothed", "growing", "spike", "stated", "bars", "rounded", "held")


@dataclass(frozen=True)
class Case:
    points: int
    shape: str
    height: float
    spacing: str
    noise: str
    seed: int

    def rows(self):
        rng = np.random.default_rng(self.seed)
        x = SPACINGS[self.spacing](self.points, rng)
        noise, sigma = rng.normal(size=x.size), None
        if self.noise == "smoothed":
            noise = np.convolve(noise, np.ones(3) / 3**0.5, "same")
        elif self.noise == "growing":
            noise *= 0.3 + 3 * x
        elif self.noise == "spike":
            noise[x.size // 4] += 25
        elif self.noise in ("stated", "bars"):
            sigma = rng.uniform(0.5, 3, x.size) if self.noise == "bars" else 1.0
            noise *= sigma
        y = self.height * SHAPES[self.shape](x) + noise
        if self.noise == "rounded":
            y = y.round() + np.pi  # multiples of one unit might be counts
        elif self.noise == "held":
            y = y[::2].repeat(2)[: y.size]
        return x, y, sigma


cases = st.builds(
    Case,
    st.integers(6, 300),
    st.sampled_from(list(SHAPES)),
    st.sampled_from([3, 30, 1000]),
    st.sampled_from(list(SPACINGS)),
    st.sampled_from(NOISES),
    st.integers(0, 2**32),
)
factors = st.floats(-12, 12).map(lambda power: 10**power)
offsets = st.floats(-1e5, 1e5)
few = settings(max_examples=20, phases=[Phase.explicit, Phase.generate])


def limits(x, y, sigma):
    band = wc.fit(y, x, sigma=sigma).band()
    return np.array([band.lower, band.estimate, band.upper])


def assert_same(changed, original):
    width = original[2] - original[0]
    assert_allclose((changed - original) / width, 0, atol=1e-3)


@few
@given(cases, factors)
def test_units_of_y(case, factor):
    x, y, sigma = case.rows()
    scaled = limits(x, factor * y, None if sigma is None else factor * sigma)
    assert_same(scaled / factor, limits(x, y, sigma))


@few
@given(cases, factors, offsets)
def test_units_and_origin_of_x(case, factor, offset):
    x, y, sigma = case.rows()
    assert_same(limits(factor * (x + offset / 100), y, sigma), limits(x, y, sigma))


@few
@given(cases)
def test_sign(case):
    x, y, sigma = case.rows()
    assert_same(-limits(x, -y, sigma)[::-1], limits(x, y, sigma))


@few
@given(cases, offsets)
def test_offset(case, offset):
    x, y, sigma = case.rows()
    assert_same(limits(x, y + offset, sigma) - offset, limits(x, y, sigma))


@few
@given(cases)
def test_direction_of_x(case):
    assume(case.noise != "held")  # a held value was measured at its first row
    x, y, sigma = case.rows()
    assert_same(limits(-x, y, sigma)[:, ::-1], limits(x, y, sigma))


@few
@given(cases)
def test_order_of_rows(case):
    x, y, sigma = case.rows()
    order = np.random.default_rng(case.seed + 1).permutation(x.size)
    shuffled = limits(x[order], y[order], sigma[order] if np.ndim(sigma) else sigma)
    assert_same(shuffled, limits(x, y, sigma))


@few
@given(st.integers(50, 300), st.integers(0, 2**32))
def test_counts_differ_from_their_mirror_image_only_below_zero(points, seed):
    x = np.linspace(0, 1, points)
    counts = np.random.default_rng(seed).poisson(0.5 + 30 * SHAPES["peak"](x)).astype(float)
    band, mirrored = limits(x, counts, None), -limits(x, -counts, None)[::-1]
    assert_same(np.maximum(band, 0), np.maximum(mirrored, 0))
