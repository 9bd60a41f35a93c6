"""One pass up the tree and one down, as in a hidden Markov tree, but with small fitted cells.

Tier 0 has cells of its own, and every other tier shares one set. So the same weights serve a
curve of any length.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from wavecred.bayes.network.backend import Backend, Tensor, Weights
from wavecred.bayes.network.tiers import Tiers, neighbours, siblings
from wavecred.wavelets.arrays import Array

_SUMMARY_TIERS = 4  # the finest ones, which show the noise
_BLOCK = 1024  # nodes; a long tier is worked through in pieces that fit the processor's cache


@dataclass(frozen=True)
class Shape:
    """The numbers of a network's channels. Pairs are for tier 0 and for the others."""

    state: int
    products: int
    node_inputs: tuple[int, int]
    tier_inputs: int
    node_outputs: tuple[int, int]
    tier_outputs: int
    curve_outputs: int

    def weights(self) -> dict[str, tuple[int, int]]:
        """Return the name and shape of each matrix; offsets are matrices of one row."""
        c, p = self.state, self.products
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
                own |= {way: (3 * c, 2 * p), f"{way}_gates": (c, 2 * p), f"{way}_back": (p, c)}
            for name in ("tier_in", "context", "up_gates", "down_gates", "node_out", "tier_out"):
                own[f"{name}_offset"] = (1, own[name][1])
            shapes |= {f"{room}.{name}": shape for name, shape in own.items()}
        return shapes


@dataclass(frozen=True)
class Outputs:
    """What a network says of each node, each tier and the whole curve."""

    nodes: list[Tensor]
    tiers: list[Tensor]
    curve: Tensor


class Inputs(NamedTuple):
    """What a network is shown of a tier: of any slice of its nodes, and of the whole of it."""

    nodes: Callable[[slice], list[Array]]
    whole: Array


def run(weights: Weights, tree: Tiers, inputs: Iterable[Inputs], on: Backend) -> Outputs:
    """Pass each tier's inputs up the tree and down."""
    cells, join = _Cells(weights, on), on.xp.concatenate
    states: list[Tensor] = []
    means: list[Tensor] = []
    for tier, given in enumerate(inputs):
        room = _room(tier)
        offset = cells.layer(f"{room}.tier_in", on.constant(given.whole))
        if tier:
            offset = on.affine(means[-1], weights["below"], offset)
        gates = cells.layer(f"{room}.up_gates", on.rectified(1 * offset))
        up = partial(cells.up, room, given, states[-1] if tier else None, _Setting(offset, gates))
        states.append(in_blocks(up, tree.sizes[tier], on))
        means.append(on.node_mean(states[-1]))

    summary = [_finest(means), means[-1]]
    nodes, tiers, state = [], [], None
    for tier in reversed(range(len(states))):
        room = _room(tier)
        context = cells.layer(f"{room}.context", join([means[tier], *summary], axis=2))
        context = on.rectified(context)
        gates = cells.layer(f"{room}.down_gates", context)
        setting = _Setting(context @ weights[f"{room}.context_back"], gates)
        down = partial(cells.down, room, states[-1], state, setting)
        state = in_blocks(down, tree.sizes[tier], on, spare=states.pop())
        del down  # with it go the parents' states
        means[tier] = on.node_mean(state)
        nodes.append(cells.layer(f"{room}.node_out", state))
        tiers.append(cells.layer(f"{room}.tier_out", means[tier]))
    whole = cells.layer("curve", join([means[0], _finest(means), means[-1]], axis=2))
    return Outputs(nodes[::-1], tiers[::-1], cells.layer("curve_out", on.rectified(whole))[:, 0])


def in_blocks(
    function: Callable[[slice], Tensor], size: int, on: Backend, spare: Tensor = None
) -> Tensor:
    """Join a function's values on slices of the nodes. It may look one node each way.

    The values may overwrite a `spare` array of their shape, even one that the function reads.
    """
    if size <= _BLOCK:
        return function(slice(0, size))
    blocks = (
        function(slice(max(start - 1, 0), min(start + _BLOCK + 1, size)))[:, min(start, 1) :]
        for start in range(0, size, _BLOCK)
    )
    return on.joined((block[:, :_BLOCK] for block in blocks), size, spare)


class _Setting(NamedTuple):
    """What a whole tier adds to its nodes' states, and to what they hear of their neighbours."""

    offset: Tensor
    gates: Tensor


@dataclass(frozen=True)
class _Cells:
    weights: Weights
    on: Backend

    def layer(self, name: str, values: Tensor) -> Tensor:
        return self.on.affine(values, self.weights[name], self.weights[f"{name}_offset"])

    def up(self, room: str, given: Inputs, children: Tensor, tier: _Setting, rows: slice) -> Tensor:
        """Let nodes hear their coefficients and their children, and then their neighbours."""
        seen = self.on.constant(np.concatenate(given.nodes(rows), axis=2))
        state = self.on.affine(seen, self.weights[f"{room}.node_in"], tier.offset)
        if children is not None:
            state += siblings(children, rows, self.on) @ self.weights["children"]
        return self._with_neighbours(f"{room}.up", state, tier.gates)

    def down(self, room: str, own: Tensor, parents: Tensor, tier: _Setting, rows: slice) -> Tensor:
        """Let nodes hear their parents, and then their neighbours again."""
        state = own[:, rows] + tier.offset
        if parents is not None:
            first = rows.start + 1
            handed = parents[:, first // 2 : rows.stop // 2 + 1] @ self.weights[f"{room}.parent"]
            handed = handed.reshape(len(state), -1, state.shape[2])
            state += handed[:, first % 2 : first % 2 + state.shape[1]]
        return self._with_neighbours(f"{room}.down", state, tier.gates)

    def _with_neighbours(self, name: str, state: Tensor, gates: Tensor) -> Tensor:
        """Add products of what a node hears, so that one clue can scale another."""
        on, back = self.on, self.weights[f"{name}_back"]
        state = on.rectified(state)
        heard = on.rectified(on.affine(neighbours(state, on), self.weights[name], gates))
        return on.affine(on.product_of_halves(heard), back, state)


def _room(tier: int) -> str:
    return "upper" if tier else "base"


def _finest(means: list[Tensor]) -> Tensor:
    return sum(means[:_SUMMARY_TIERS]) / len(means[:_SUMMARY_TIERS])
