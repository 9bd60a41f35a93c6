"""One pass up the tree and one down, as in a hidden Markov tree, but with small fitted cells.

Tier 0 has cells of its own, and every other tier shares one set. So the same weights serve a
curve of any length.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from wavecred.bayes.network.backend import Backend, Tensor, Weights
from wavecred.bayes.network.tiers import Tiers, neighbours
from wavecred.wavelets.arrays import Array

_SUMMARY_TIERS = 4  # the finest ones, which show the noise
_BLOCK = 1024  # nodes; a long tier is worked through in pieces that fit the processor's cache


@dataclass(frozen=True)
class Shape:
    """The numbers of a network's channels. Pairs are for tier 0 and for the others."""

    state: int
    node_inputs: tuple[int, int]
    tier_inputs: int
    node_outputs: tuple[int, int]
    tier_outputs: int
    curve_outputs: int

    def weights(self) -> dict[str, tuple[int, int]]:
        """Return the name and shape of each matrix; offsets are matrices of one row."""
        c = self.state
        shapes = {"children": (2 * c, c), "below": (c, c)}
        shapes |= {"curve": (3 * c, c), "curve_offset": (1, c)}
        shapes |= {
            "curve_out": (c, self.curve_outputs),
            "curve_out_offset": (1, self.curve_outputs),
        }
        for room, inputs, outputs in zip(
            ("base", "upper"), self.node_inputs, self.node_outputs, strict=True
        ):
            own = {"node_in": (inputs, c), "tier_in": (self.tier_inputs, c), "parent": (c, 2 * c)}
            own |= {"context": (3 * c, c), "context_back": (c, c)}
            own |= {"node_out": (c, outputs), "tier_out": (c, self.tier_outputs)}
            for way in ("up", "down"):
                own |= {way: (3 * c, c), f"{way}_back": (c, c)}
            for name in ("tier_in", "context", "up", "down", "node_out", "tier_out"):
                own[f"{name}_offset"] = (1, own[name][1])
            shapes |= {f"{room}.{name}": shape for name, shape in own.items()}
        return shapes


@dataclass(frozen=True)
class Outputs:
    """What a network says of each node, each tier and the whole curve."""

    nodes: list[Tensor]
    tiers: list[Tensor]
    curve: Tensor


def run(
    weights: Weights, tree: Tiers, inputs: Iterable[tuple[list[Array], Array]], on: Backend
) -> Outputs:
    """Pass each tier's inputs, for its nodes and for the whole of it, up the tree and down."""
    join = on.xp.concatenate

    def layer(name: str, values: Tensor) -> Tensor:
        return on.affine(values, weights[name], weights[f"{name}_offset"])

    def cell(name: str, state: Tensor) -> Tensor:
        def hear_neighbours(block: Tensor) -> Tensor:
            heard = on.rectified(layer(name, neighbours(block, on)))
            return on.affine(heard, weights[f"{name}_back"], block)

        return _in_blocks(hear_neighbours, on.rectified(state), on)

    states: list[Tensor] = []
    means: list[Tensor] = []
    for tier, (of_nodes, of_tier) in enumerate(inputs):
        room = _room(tier)
        state = layer(f"{room}.tier_in", on.constant(of_tier))
        if tier:
            state = on.affine(means[-1], weights["below"], state)
            state = on.affine(tree.siblings(states[-1], tier, on), weights["children"], state)
        first = 0
        for part in of_nodes:
            rows = weights[f"{room}.node_in"][first : (first := first + part.shape[2])]
            state = on.affine(on.constant(part), rows, state)
        states.append(cell(f"{room}.up", state))
        means.append(on.node_mean(states[-1]))

    finest = means[:_SUMMARY_TIERS]
    summary = [sum(finest) / len(finest), means[-1]]
    nodes, tiers = [], []
    for tier in reversed(range(len(states))):
        room = _room(tier)
        context = on.rectified(layer(f"{room}.context", join([means[tier], *summary], axis=2)))
        parents, state = state, states.pop() + context @ weights[f"{room}.context_back"]
        if tier + 1 < len(means):
            handed = (parents @ weights[f"{room}.parent"]).reshape(len(state), -1, state.shape[2])
            state += handed[:, 1 : tree.sizes[tier] + 1]
        state = cell(f"{room}.down", state)
        means[tier] = on.node_mean(state)
        nodes.append(layer(f"{room}.node_out", state))
        tiers.append(layer(f"{room}.tier_out", means[tier]))
    whole = join([means[0], sum(means[:_SUMMARY_TIERS]) / len(finest), means[-1]], axis=2)
    curve = layer("curve_out", on.rectified(layer("curve", whole)))
    return Outputs(nodes[::-1], tiers[::-1], curve[:, 0])


def _room(tier: int) -> str:
    return "upper" if tier else "base"


def _in_blocks(function: Callable[[Tensor], Tensor], state: Tensor, on: Backend) -> Tensor:
    """Apply a function that looks one node each way."""
    if state.shape[1] <= 2 * _BLOCK:
        return function(state)
    blocks = [
        function(state[:, max(start - 1, 0) : start + _BLOCK + 1])[:, min(start, 1) :][:, :_BLOCK]
        for start in range(0, state.shape[1], _BLOCK)
    ]
    return on.xp.concatenate(blocks, axis=1)
