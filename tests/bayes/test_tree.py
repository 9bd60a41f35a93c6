"""The tree's two passes, against enumeration of every hidden state."""

import numpy as np
import pytest

from wavecred.bayes import tree

REGIMES = (tree.Regime(-2.0, 1.0, 0.3, 0.9), tree.Regime(-0.7, 0.4, 0.3, 0.7))


def test_transitions_are_probabilities_when_no_state_is_cut_off():
    steps = tree._transitions(REGIMES, 8, 14, 0.0)
    np.testing.assert_allclose(steps.sum(axis=1), 1, atol=1e-3)


@pytest.mark.parametrize("seed", range(3))
def test_passes_match_enumeration(seed):
    # Two levels: a ring of four children, under two shifted rows of two parents each.
    rng = np.random.default_rng(seed)
    children, parents = rng.uniform(-3, 3, (1, 4)), rng.uniform(-3.9, 3.9, (2, 2))
    fine, coarse = tree.Tree([children, parents], [4, 2], np.ones(2), REGIMES).shrinkage()

    prior = np.tile(tree._state_variances(7), 2)
    factor, step = 1 / (1 + prior), tree._transitions(REGIMES, 7, 7, 0.0).astype(float)

    def likelihood(d):
        return (np.exp(-(d**2) / 2 / (1 + prior)) / np.sqrt(1 + prior)) ** tree.EVIDENCE_WEIGHT

    child_laws = np.zeros((4, prior.size))
    for shift, column in np.ndindex(2, 2):
        a, b = (2 * column + shift) % 4, (2 * column + shift + 1) % 4
        joint = np.einsum(
            "p,pa,pb,a,b->pab",
            *(likelihood(parents[shift, column]), step, step),
            *(likelihood(children[0, a]), likelihood(children[0, b])),
        )
        joint /= joint.sum()
        assert coarse.dropped[shift, column] == pytest.approx(
            joint.sum(axis=(1, 2)) @ factor, abs=1e-5
        )
        child_laws[a] += joint.sum(axis=(0, 2)) / 2
        child_laws[b] += joint.sum(axis=(0, 1)) / 2
    np.testing.assert_allclose(fine.dropped[0], child_laws @ factor, atol=1e-5)
    expected = child_laws @ factor**2 - (child_laws @ factor) ** 2
    np.testing.assert_allclose(fine.variance[0], expected, atol=1e-5)
    np.testing.assert_allclose(fine.borderline[0], child_laws[:, 11:13].sum(axis=1), atol=1e-5)
