"""What a set is connected to, and by which open path."""

from collections.abc import Container
from itertools import pairwise

from cmlang.algorithms.ancestry import ancestors
from cmlang.models.graphs import NOBODY, Dag, Graph
from cmlang.models.names import first, is_hidden, natural
from cmlang.models.path import Path

Names = frozenset[str]
Visit = tuple[str, bool]  # A node, and whether the walk came to it along an arrow's head.


class Walker:
    """Walks along open paths. A collider is passed when it is an ancestor of the given set.

    With that rule a shortest open walk repeats no node: cutting a loop out leaves it open.
    With `given=None` every path counts as open.
    """

    def __init__(self, graph: Dag | Graph, given: Names | None) -> None:
        self._graph = graph
        self._given = given or NOBODY
        self._opened = graph.scope if given is None else ancestors(graph, given)
        self._backward = graph.neighbours if isinstance(graph, Graph) else graph.parents

    def onward(self, visit: Visit) -> list[Visit]:
        node, by_head = visit
        steps = []
        if node in self._opened if by_head else node not in self._given:
            steps += [(other, False) for other in natural(self._backward[node])]
        if node not in self._given:
            steps += [(child, True) for child in natural(self._graph.children[node])]
        return steps

    def explore(
        self, starts: list[Visit], goal: Container[str] = (), avoid: Container[str] = ()
    ) -> tuple[dict[Visit, Visit | None], Visit | None]:
        """Walk breadth first until a `goal` is met. Gives each visit's forerunner, and that end."""
        came_from: dict[Visit, Visit | None] = dict.fromkeys(starts)
        queue = list(starts)
        for visit in queue:
            if visit[0] in goal:
                return came_from, visit
            for following in self.onward(visit):
                if following not in came_from and following[0] not in avoid:
                    came_from[following] = visit
                    queue.append(following)
        return came_from, None

    def shortest(self, starts: list[Visit], goal: Names, avoid: Container[str] = ()) -> list[Visit]:
        """A shortest open walk to `goal`, which is empty if there is none."""
        came_from, end = self.explore(starts, goal, avoid)
        walk = []
        while end is not None:
            walk.append(end)
            end = came_from[end]
        return walk[::-1]


def setting_out(x: Names) -> list[Visit]:
    return [(node, False) for node in natural(x)]


def connected(graph: Dag | Graph, x: Names, given: Names) -> frozenset[str]:
    """The other variables that `given` does not separate from `x`."""
    visits, _ = Walker(graph, given).explore(setting_out(x))
    return frozenset(node for node, _ in visits if not is_hidden(node)) - x - given


def open_path(graph: Dag | Graph, x: Names, y: Names, given: Names) -> list[str] | None:
    """The nodes of a shortest open path from `x` to `y`, hidden ones included."""
    return [node for node, _ in Walker(graph, given).shortest(setting_out(x), y)] or None


def _ways_down(graph: Dag | Graph, given: Names, avoid: Names = NOBODY) -> dict[str, str]:
    """For each ancestor of the given set, its next node on a shortest way down to that set."""
    below = {node: node for node in natural(given)}
    queue = list(below)
    for node in queue:
        for parent in natural(graph.parents[node]):
            if parent not in below and parent not in avoid:
                below[parent] = node
                queue.append(parent)
    return below


def way_down(dag: Dag, starts: Names, ends: Names, avoid: Names = NOBODY) -> list[str]:
    """A shortest directed path from one set to another. There must be one."""
    below = _ways_down(dag, ends, avoid)
    way = [next(node for node in below if node in starts)]
    while way[-1] not in ends:
        way.append(below[way[-1]])
    return way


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
