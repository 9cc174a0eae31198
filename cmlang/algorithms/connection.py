"""What a set is connected to, and by which open path."""

from collections.abc import Callable, Container, Iterable, Iterator
from itertools import pairwise

from cmlang.algorithms.ancestry import ancestors
from cmlang.models.graphs import Dag, Graph
from cmlang.models.names import first, is_hidden, natural
from cmlang.models.path import Path

Names = frozenset[str]
Visit = tuple[str, bool]  # A node, and whether the walk came to it along an arrow's head.


def connected(graph: Dag | Graph, x: Names, given: Names) -> frozenset[str]:
    """The other variables that `given` does not separate from `x`."""
    reached = {node for node, _ in _open_walks(graph, x, given, {}, list)}
    return frozenset(node for node in reached - x - given if not is_hidden(node))


def open_path(graph: Dag | Graph, x: Names, y: Names, given: Names) -> list[str] | None:
    """The nodes of a shortest open path from `x` to `y`, hidden ones included."""
    came_from: dict[Visit, Visit | None] = {}
    end = next((v for v in _open_walks(graph, x, given, came_from, natural) if v[0] in y), None)
    nodes = []
    while end is not None:
        nodes.append(end[0])
        end = came_from[end]
    return nodes[::-1] or None


def _open_walks(
    graph: Dag | Graph,
    x: Names,
    given: Names,
    came_from: dict[Visit, Visit | None],
    ordered: Callable[[Iterable[str]], list[str]],
) -> Iterator[Visit]:
    """Walk breadth first. A collider is passed when it is an ancestor of the given set.

    With that rule a shortest open walk repeats no node: cutting a loop out leaves it open.
    """
    opened = ancestors(graph, given)
    backward = graph.neighbours if isinstance(graph, Graph) else graph.parents
    queue = [(node, False) for node in ordered(x)]
    came_from.update(dict.fromkeys(queue))
    for visit in queue:
        yield visit
        node, by_head = visit
        onward = []
        if node in opened if by_head else node not in given:
            onward += [(other, False) for other in ordered(backward[node])]
        if node not in given:
            onward += [(child, True) for child in ordered(graph.children[node])]
        for following in onward:
            if following not in came_from:
                came_from[following] = visit
                queue.append(following)


def _ways_down(graph: Dag | Graph, given: Names) -> dict[str, str]:
    """For each ancestor of the given set, its next node on a shortest way down to that set."""
    below = {node: node for node in natural(given)}
    queue = list(below)
    for node in queue:
        for parent in natural(graph.parents[node]):
            if parent not in below:
                below[parent] = node
                queue.append(parent)
    return below


def openers(graph: Dag | Graph, path: Path, given: Names) -> tuple[tuple[str, str], ...]:
    """Each collider of an open path, with the nearest given node at or below it."""
    nearest: dict[str, str] = {}
    for node, below in _ways_down(graph, given).items():
        nearest[node] = nearest.get(below, node)
    return tuple((collider, nearest[collider]) for collider in path.colliders)


def visible_path(graph: Dag | Graph, nodes: list[str], given: Names, hubs: bool) -> Path:
    """The path through `nodes`, without the hidden ones.

    They are hidden causes, shown as `<->`, or else `hubs` of a structure's columns. Then the path
    is one of the structure's DAG, with a column's new variables in natural order.
    """
    path, links = [nodes[0]], []
    below = _ways_down(graph, given) if hubs else {}
    for before, node in pairwise(nodes):
        if is_hidden(node):
            continue
        last = path[-1]
        if not is_hidden(before):
            forward = last in graph.parents[node]
            links.append("--" if node in graph.neighbours[last] else "->" if forward else "<-")
        elif not hubs:
            links.append("<->")
        elif {last, node} <= graph.parents[before]:
            path.append(below[before])
            links += ["->", "<-"]
        else:
            shared = graph.parents[before] & {last, node}
            links.append("->" if first(shared or (last, node)) == last else "<-")
        path.append(node)
    return Path(path, links)


def moral_reach(
    graph: Dag | Graph, within: Container[str], start: Iterable[str], given: Container[str]
) -> Iterator[str]:
    """The nodes joined to `start` outside `given`, in the moral graph of an ancestral set."""
    reached = set(start)
    queue = list(reached)
    families: set[str] = set()
    for node in queue:
        yield node
        joined = list(graph.neighbours[node])
        for child in (node, *graph.children[node]):
            if child in within and child not in families:
                families.add(child)
                joined += (child, *graph.parents[child])
        for other in joined:
            if other not in reached and other not in given:
                reached.add(other)
                queue.append(other)
