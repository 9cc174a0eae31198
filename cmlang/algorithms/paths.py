"""All paths between two sets, with a polynomial delay between one and the next."""

from collections.abc import Iterator

from cmlang.algorithms.ancestry import ancestors
from cmlang.algorithms.connection import Visit, Walker, setting_out, visible_path
from cmlang.algorithms.separation import Names
from cmlang.models.graphs import Dag, Graph
from cmlang.models.path import Path


def open_paths(graph: Dag | Graph, x: Names, y: Names, given: Names) -> Iterator[Path]:
    for nodes in _paths(Walker(graph, given), x, y):
        yield visible_path(graph, nodes, given, hubs=False)


def judged_paths(graph: Dag | Graph, x: Names, y: Names, given: Names) -> Iterator[Path]:
    """Open and blocked paths alike, each with the nodes that block it."""
    opened = ancestors(graph, given)
    for nodes in _paths(Walker(graph, None), x, y):
        path = visible_path(graph, nodes, given, hubs=False)
        colliders = set(path.colliders)
        blockers = (v for v in path if (v not in opened if v in colliders else v in given))
        yield Path(path.nodes, path.links, tuple(blockers))


def _paths(walker: Walker, x: Names, y: Names) -> Iterator[list[str]]:
    """Each further path turns off one already found, and a search says if it gets through.

    A path meets `x` and `y` only at its ends.
    """
    walk: list[Visit] = []
    taken = set(x)
    turnings = [(0, start) for start in reversed(setting_out(x))]
    while turnings:
        kept, turning = turnings.pop()
        taken -= {node for node, _ in walk[max(kept, 1) :]}
        del walk[kept:]
        rest = walker.shortest([turning], y, taken)
        for visit, following in zip(rest, [*rest[1:], None], strict=False):
            walk.append(visit)
            taken.add(visit[0])
            if following is not None:
                others = (o for o in walker.onward(visit) if o != following and o[0] not in taken)
                turnings += [(len(walk), other) for other in reversed(list(others))]
        if rest:
            yield [node for node, _ in walk]
