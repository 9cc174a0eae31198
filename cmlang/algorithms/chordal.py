"""Chordal graphs: the Markov networks that a DAG can express."""

from collections.abc import Iterable, Mapping, Set
from itertools import combinations

from cmlang.algorithms.ancestry import closure
from cmlang.algorithms.connection import open_path
from cmlang.models.base import derived
from cmlang.models.graphs import Adjacency, Dag, Graph
from cmlang.models.names import natural
from cmlang.models.path import Path


def maximum_cardinality_search(
    neighbours: Mapping[str, Set[str]], nodes: Iterable[str]
) -> dict[str, frozenset[str]]:
    """Visit `nodes`, next always one with the most visited neighbours (Tarjan and Yannakakis).

    Gives each node's earlier neighbours, in the order of the visits. The order of `nodes` breaks
    ties. Other nodes are left out of the graph.
    """
    rank = {node: number for number, node in enumerate(nodes)}
    weight = dict.fromkeys(rank, 0)
    unvisited, visited = set(rank), set[str]()
    buckets = [list(reversed(rank))]
    earlier = {}
    while unvisited:
        if not buckets[-1]:
            buckets.pop()
        elif (node := buckets[-1].pop()) in unvisited:
            earlier[node] = frozenset(neighbours[node] & visited)
            unvisited.remove(node)
            visited.add(node)
            buckets.append([])
            for other in sorted(neighbours[node] & unvisited, key=rank.__getitem__, reverse=True):
                weight[other] += 1
                buckets[weight[other]].append(other)
    return earlier


def first_unmarried(earlier: Adjacency) -> str | None:
    """The first node whose earlier neighbours are not all joined. A chordal graph has none."""
    rank = {node: number for number, node in enumerate(earlier)}
    for node, others in earlier.items():
        if len(others) > 1 and len(others - earlier[max(others, key=rank.__getitem__)]) > 1:
            return node
    return None


@derived
def perfect_dag(graph: Graph) -> Dag | None:
    """A DAG with the graph as its skeleton and no immorality, if there is one."""
    earlier = maximum_cardinality_search(graph.neighbours, graph.variables)
    return None if first_unmarried(earlier) else Dag.from_adjacency(earlier, like=graph)


def chordless_cycle(graph: Graph) -> Path:
    """A cycle of four or more nodes with no chord, in a graph that is not chordal.

    The search's first unmarried node lies on one. Away from its neighbours, some piece of the
    graph touches two of them that are not joined.
    """
    node = first_unmarried(maximum_cardinality_search(graph.neighbours, graph.variables))
    assert node is not None
    around = graph.neighbours[node] | {node}
    seen = set(around)
    for start in (start for start in graph.variables if start not in seen):
        piece = closure(graph.neighbours, [start], around)
        seen |= piece
        touched = {other for member in piece for other in graph.neighbours[member] & around}
        for a, b in combinations(natural(touched), 2):
            if b not in graph.neighbours[a]:
                outside = graph.scope - piece - {a, b}
                way = open_path(graph, frozenset([a]), frozenset([b]), outside) or []
                return Path([node, *way, node], ["--"] * (len(way) + 1))
    raise AssertionError("the search found a node that lies on no chordless cycle")
