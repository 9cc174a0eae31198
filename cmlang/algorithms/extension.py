"""A consistent extension of a partly directed graph (Dor and Tarsi, 1992)."""

from heapq import heappop, heappush

from cmlang.models.base import derived
from cmlang.models.graphs import Dag, Pdag


@derived
def consistent_extension(pdag: Pdag) -> Dag | None:
    """A DAG that keeps the arrows, directs the edges and has no new immorality, if there is one.

    A node can come last if no arrow leaves it, and the other end of each of its edges is
    adjacent to everything that it is adjacent to. Such nodes are taken away one by one.
    """
    nodes = pdag.variables[::-1]
    rank = {node: number for number, node in enumerate(nodes)}
    edges = {node: set(pdag.neighbours[node]) for node in nodes}
    children = {node: set(pdag.children[node]) for node in nodes}
    around = {node: {node, *pdag.parents[node], *edges[node], *children[node]} for node in nodes}
    queue, queued = list(range(len(nodes))), set(nodes)
    parents = {}
    while queue:
        node = nodes[heappop(queue)]
        queued.remove(node)
        if children[node] or not all(around[node] <= around[other] for other in edges[node]):
            continue
        parents[node] = frozenset(around[node] - {node})
        for other in parents[node]:
            for adjacency in (edges, children, around):
                adjacency[other].discard(node)
            if other not in queued:
                queued.add(other)
                heappush(queue, rank[other])
    return Dag.from_adjacency(parents, like=pdag) if len(parents) == len(nodes) else None
