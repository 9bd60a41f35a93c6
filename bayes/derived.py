"""An inference whose posterior is put together from those of other inferences."""

from collections.abc import Callable
from dataclasses import dataclass, fields, replace

import numpy as np

from wavecred.bayes.inference import Inference
from wavecred.bayes.posterior import FittedPosterior, Posterior
from wavecred.bayes.sampling.observations import Observations
from wavecred.wavelets.arrays import Array, Indices


@dataclass(frozen=True, eq=False, kw_only=True)
class Derived(Inference):
    """An `Inference` that does not interpolate its posterior, but asks `law` for it.

    `law` takes sorted distinct points that include `posterior_x`, and takes outliers as glitches.
    """

    law: Callable[[Array], FittedPosterior]

    @staticmethod
    def like(
        source: Inference, samples: Observations, x: Array, law: Callable[[Array], FittedPosterior]
    ) -> Derived:
        """Return the inference with the options of `source`, and a posterior that stands on `x`."""
        given = {field.name: getattr(source, field.name) for field in fields(Inference)}
        given |= {"samples": samples, "posterior": law(x), "posterior_x": x}
        return Derived(**given, law=law)

    def at(self, where: Array) -> tuple[Posterior, Indices | slice]:
        same = np.array_equal(where, self.posterior_x)
        points = where if same else np.union1d(where, self.posterior_x)
        if points.size == self.posterior_x.size:
            return super().at(where)
        return Inference.at(replace(self, posterior=self.law(points), posterior_x=points), where)


def lagged_covariance(posterior: Posterior, lag: int) -> Array | None:
    """Return Cov(f[i], f[i + lag]), if the posterior can give it."""
    variance, steps = posterior.variance, posterior.step_variance
    if lag == 0:
        return variance
    if lag == 1 and steps is not None:
        return (variance[1:] + variance[:-1] - steps) / 2
    covariance = getattr(posterior, "covariance", None)
    return None if covariance is None else covariance(lag)
