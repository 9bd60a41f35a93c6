"""A ball of coefficients, alone or cut down by a smoothness bound: its members and its size."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import minimize_scalar

from wavecred.bands.sets.metrics import Metric
from wavecred.bayes.priors.coefficients import Functions
from wavecred.wavelets.arrays import Array

_SHORTEST_AXIS = 0.35  # as a share of the diameter
_MIXES = np.linspace(0, 1, 21)


@dataclass(frozen=True, eq=False)
class Region:
    """The intersection of one or two balls. The second, if any, is an ellipsoid.

    Two members differ by a vector in both balls doubled and moved to zero. So the diameters hold
    whatever the centres; where those differ, they are upper bounds.
    """

    metrics: tuple[Metric, ...]
    radii: tuple[float, ...]

    def cut_down(self, smoothness: Metric, radius: float) -> Region:
        """Return this ball's intersection with a Sobolev ball, whose finest axes are lengthened.

        Axes far below the intersection's diameter do not make it smaller. They would only reject
        truths for fine detail that the data cannot see.
        """
        radii = (*self.radii, radius)
        floor = _SHORTEST_AXIS * Region((*self.metrics, smoothness), radii).l2_diameter() / radius
        scale = np.maximum(smoothness.scale, floor)
        return Region((*self.metrics, replace(smoothness, weights=scale**2, scale=scale)), radii)

    def combined(self, distances: list[Array]) -> Array:
        """Return the largest of the metrics' distances, each on the first radius' scale."""
        scaled = [d * (self.radii[0] / r) for d, r in zip(distances, self.radii, strict=True)]
        return np.asarray(np.max(scaled, axis=0))

    def distance(self, theta: Array) -> Array:
        return self.combined([metric.distance(theta) for metric in self.metrics])

    @property
    def limits(self) -> tuple[Array, Array]:
        """The box around the region."""
        centres, reaches = np.array([m.centre for m in self.metrics]), np.array(self._reaches)
        return (centres - reaches).max(axis=0), (centres + reaches).min(axis=0)

    def l2_diameter(self) -> float:
        """Return the largest ℓ2 distance between two members."""
        unit, reach, *bound = self._squared_reaches
        if not bound:
            square = float(reach.sum() if self._is_box else reach.max())
        elif self._is_box:
            square = _fullest(reach, bound[0])
        else:
            square = _dual(reach, bound[0])
        return float(2 * unit * np.sqrt(square))

    def sup_diameter(self, functions: Functions) -> float:
        """Return the most that two members' curves differ at one x; for two balls, a bound."""
        unit, reach, *bound = self._squared_reaches

        def of_ellipsoid(squares: Array) -> Array:
            return np.sqrt(functions.variance(squares))

        if not bound:
            ways = [functions.envelope(np.sqrt(reach)) if self._is_box else of_ellipsoid(reach)]
        elif self._is_box:
            # The box limits the coarse coefficients, and the ellipsoid the rest.
            index = np.arange(reach.size)
            ways = [
                functions.envelope(np.sqrt(np.minimum(reach, bound[0])) * (index < cut))
                + of_ellipsoid(bound[0] * (index >= cut))
                for cut in [reach.size >> depth for depth in range(reach.size.bit_length() + 1)]
            ]
        else:
            ways = [of_ellipsoid(1 / (mix / reach + (1 - mix) / bound[0])) for mix in _MIXES]
        return float(2 * unit * np.min(ways, axis=0).max())

    @property
    def _is_box(self) -> bool:
        return self.metrics[0].kind == "multiscale"

    @property
    def _reaches(self) -> list[Array]:
        return [r * m.scale for m, r in zip(self.metrics, self.radii, strict=True)]

    @property
    def _squared_reaches(self) -> list[Array]:
        """A unit, and then each ball's squared half-axes in it."""
        unit = np.asarray(self.radii[0])
        return [unit, *((reach / unit) ** 2 for reach in self._reaches)]


def _fullest(box: Array, ellipsoid: Array) -> float:
    """Maximise Σ t_k under t_k ≤ box_k and Σ t_k/ellipsoid_k ≤ 1, by filling the cheapest first."""
    order = np.argsort(-ellipsoid, kind="stable")
    cost, gain = (np.append(0, np.cumsum(v[order])) for v in (box / ellipsoid, box))
    return float(np.interp(1, cost, gain))


def _dual(first: Array, second: Array) -> float:
    """Maximise Σ t_k within two ellipsoids. It is a linear programme, so its dual is exact."""
    best = minimize_scalar(
        lambda mix: -np.log(np.min(mix / first + (1 - mix) / second)),
        bounds=(0, 1),
        options={"xatol": 1e-9},
    )
    return float(min(np.exp(best.fun), first.max(), second.max()))


def band_diameters(lower: Array, upper: Array) -> tuple[float, float]:
    """Return the ℓ2 and the sup-norm diameter of the curves between two limits."""
    widths = upper - lower
    return float(np.sqrt(np.mean(widths**2))), float(widths.max())
