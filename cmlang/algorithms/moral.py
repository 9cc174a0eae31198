"""Searching the moral graph of an ancestral set, without building it."""

from collections.abc import Container, Iterable, Iterator

from cmlang.models.graphs import Dag, Graph


def moral_reach(
    graph: Dag | Graph, within: Container[str], start: Iterable[str], stops: Container[str]
) -> Iterator[str]:
    """`start` and each node joined to it. Nodes of `stops` are reached, but not passed.

    A family is entered once, so the time is linear in the arrows, however many marriages they make.
    """
    reached = set(start)
    queue = list(reached)
    yield from queue
    parents, children, neighbours = graph.parents, graph.children, graph.neighbours
    families: set[str] = set()
    for node in queue:
        joined = list(neighbours[node])
        for child in (node, *children[node]):
            if child in within and child not in families:
                families.add(child)
                joined.append(child)
                joined += parents[child]
        for other in joined:
            if other not in reached:
                reached.add(other)
                yield other
                if other not in stops:
                    queue.append(other)
