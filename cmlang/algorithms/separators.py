"""Minimal and smallest separators (van der Zander, Liśkiewicz and Textor, 2019).

Each lies among the ancestors of X, Y and the variables that it must hold, and is a separator in
their moral graph.
"""

from collections.abc import Iterable, Iterator, Set

from cmlang.algorithms.ancestry import ancestors
from cmlang.algorithms.moral import moral_reach
from cmlang.algorithms.separation import Names
from cmlang.models.graphs import NOBODY, Dag, Graph
from cmlang.models.names import natural


class Separators:
    """The sets that separate `x` from `y`, hold `required`, and otherwise lie within `allowed`."""

    def __init__(
        self, graph: Dag | Graph, x: Names, y: Names, required: Names, allowed: Names
    ) -> None:
        self._graph, self.x, self.y, self._required = graph, x, y, required
        self._within = (
            graph.scope if isinstance(graph, Graph) else ancestors(graph, x | y | required)
        )
        # If any set separates them, this one does.
        self.widest = allowed.intersection(self._within).difference(x, y) | required

    def minimal(self) -> Names | None:
        """The one nearest to `x`."""
        return self._nearest(self.x)

    def all_minimal(self) -> Iterator[Names]:
        """With a polynomial delay (Takata, 2010).

        Any other lies farther from `x`, so some node of the one just found is on its near side.
        The first such node tells the branches apart: those before it must stay in the separator.
        """
        pending: list[tuple[Names, list[str], Names]] = [(self.x, [], NOBODY)]
        while pending:
            near, crossing, settled = pending.pop()
            if crossing[1:]:
                pending.append((near, crossing[1:], settled | {crossing[0]}))
            found = self._nearest(near.union(crossing[:1]))
            if found is not None and settled <= found:
                yield found
                if movable := natural(found - settled - self._required):
                    pending.append((self._reach(self.x, found) - found, movable, settled))

    def smallest(self) -> Names | None:
        """A minimum cut. Each node is an arc that costs 1 to cut, and each family a junction."""
        minimal = self.minimal()
        if minimal is None or len(minimal - self._required) < 2:
            return minimal
        import networkx as nx

        graph = self._graph
        network: nx.DiGraph[tuple[str, str]] = nx.DiGraph()
        source, sink = ("source", ""), ("sink", "")
        network.add_nodes_from([source, sink])
        network.add_edges_from((source, ("in", node)) for node in self.x)
        network.add_edges_from((("out", node), sink) for node in self.y)
        for node in self._within:
            if node not in self._required:
                cost = {"capacity": 1} if node in self.widest else {}
                network.add_edge(("in", node), ("out", node), **cost)
            network.add_edges_from((("out", node), ("in", v)) for v in graph.neighbours[node])
            for member in (node, *graph.parents[node]) if graph.parents[node] else ():
                network.add_edge(("out", member), ("family", node))
                network.add_edge(("family", node), ("in", member))
        # networkx gives the cut nearest to the sink, which is one and the same for every flow.
        _, (near, _) = nx.minimum_cut(
            network, source, sink, flow_func=nx.flow.shortest_augmenting_path
        )
        cut = (v for v in self.widest if ("in", v) in near and ("out", v) not in near)
        return self._required.union(cut)

    def _nearest(self, near: Names) -> Names | None:
        """Of the nodes that border on `near`, those that also border on what is left around `y`."""
        reached = self._reach(near, self.widest)
        if not reached.isdisjoint(self.y):
            return None
        border = (reached - near) & self.widest | self._required
        return self._reach(self.y, border) & border | self._required

    def _reach(self, start: Iterable[str], stops: Set[str]) -> Names:
        return frozenset(moral_reach(self._graph, self._within, start, stops))
