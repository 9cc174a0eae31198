"""Separation in a DAG that is asked often, with each node's ancestors kept as the bits of one int.

The searches of `separation` become single operations on ints, wherever no given node is in the
way. The ints take memory that grows with the square of the nodes, hence `MOST_NODES`.
"""

from collections.abc import Collection, Iterable

from cmlang.models.graphs import Adjacency

MOST_NODES = 16_384

_Node = tuple[int, int, int]  # Its own bit, its parents, and its ancestors but for itself.


class AncestorBits:
    def __init__(self, parents_of: Adjacency, topological_order: Iterable[str]) -> None:
        nodes: dict[str, _Node] = {}
        stride = 0
        for place, name in enumerate(topological_order):
            parents = above = 0
            for parent in parents_of[name]:
                own, _, higher = nodes[parent]
                parents |= own
                above |= higher
                if place - own.bit_length() > stride:
                    stride = place - own.bit_length()
            nodes[name] = 1 << place, parents, above | parents
        self._window = (2 << stride) - 1  # As many bits as the longest arrow spans in the order.
        self._nodes = nodes
        self._by_length = [(0, 0, 0), *nodes.values()]

    def separated(self, x: Collection[str], y: Collection[str], given: Collection[str]) -> bool:
        """Grow what is joined to X, by the search of each given node that meets it."""
        nodes = self._nodes
        blocked = above_given = near = far = 0
        for name in given:
            bit, _, above = nodes[name]
            blocked |= bit
            above_given |= above
        for name in x:
            bit, parents, above = nodes[name]
            near |= bit | (self._climb(parents, blocked) if above & blocked else above)
        grown = near & above_given
        while grown:
            grown = 0
            for name in given:
                bit, parents, above = nodes[name]
                if above & near and not bit & near:
                    if above & blocked:
                        above = self._climb(parents, blocked)
                    if above & near:
                        near |= bit | above
                        grown = above
        for name in y:
            bit, parents, above = nodes[name]
            far |= bit | (
                self._climb(parents, blocked) if above & blocked and above & near else above
            )
        return not near & far

    def _climb(self, start: int, blocked: int) -> int:
        """The nodes that a search upward from `start` reaches without entering `blocked`."""
        by_length = self._by_length
        reached = blocked
        waiting = start & ~reached
        while waiting:
            bit, parents, above = by_length[waiting.bit_length()]
            if last_blocked := (above & blocked).bit_length():
                # All ancestors after the last blocked one are reached, but only those within an
                # arrow's span of it can lead past it.
                after = above >> last_blocked
                close = after & self._window
                reached |= bit | (after ^ close) << last_blocked
                waiting = (waiting | parents | close << last_blocked) & ~reached
            else:
                reached |= bit | above
                waiting &= ~reached
        return reached ^ blocked
