"""Ancestors, descendants and topological order."""

from collections.abc import Container, Iterable
from heapq import heapify, heappop, heappush
from typing import TYPE_CHECKING, TypeVar

from cmlang.models.base import derived
from cmlang.models.graphs import Dag, MixedGraph
from cmlang.models.names import natural_key

if TYPE_CHECKING:
    from _typeshed import SupportsGetItem

_N = TypeVar("_N")


def closure(
    step: "SupportsGetItem[_N, Iterable[_N]]", start: Iterable[_N], avoid: Container[_N] = ()
) -> set[_N]:
    """The nodes of `start`, and all that steps lead to from them without entering `avoid`."""
    reached = set(start)
    queue = list(reached)
    for node in queue:
        for other in step[node]:
            if other not in reached and other not in avoid:
                reached.add(other)
                queue.append(other)
    return reached


def ancestors(graph: MixedGraph, nodes: Iterable[str]) -> set[str]:
    return closure(graph.parents, nodes)


def descendants(graph: MixedGraph, nodes: Iterable[str]) -> set[str]:
    return closure(graph.children, nodes)


def ancestral_graph(dag: Dag, nodes: Iterable[str]) -> Dag:
    kept = ancestors(dag, nodes)
    links = [(parent, "->", node) for node in kept for parent in dag.parents[node]]
    links += [(a, "<->", b) for a, b in dag.bidirected if a in kept and b in kept]
    marks = {mark: marked & kept for mark, marked in dag.marks.items()}
    return Dag.from_links(links, kept, marks, dag.attributes)


@derived
def topological_order(dag: Dag) -> tuple[str, ...]:
    """Of all topological orders, the first by natural order, so that equal DAGs get the same."""
    waiting = {node: len(parents) for node, parents in dag.parents.items()}
    ready = [(natural_key(node), node) for node, count in waiting.items() if not count]
    heapify(ready)
    order = []
    while ready:
        _, node = heappop(ready)
        order.append(node)
        for child in dag.children[node]:
            waiting[child] -= 1
            if not waiting[child]:
                heappush(ready, (natural_key(child), child))
    return tuple(order)
