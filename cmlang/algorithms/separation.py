"""Whether Z separates X from Y: the verdict alone, as fast as it can be had.

X and Y are d-separated when Z cuts them apart in the moral graph of their ancestors and Z's
(Lauritzen and others, 1990). That graph is never built. Searches run upward from X, from Y and
from each given node, and two searches that meet outside Z are in one piece of it.
"""

from heapq import heapify, heappop, heappush

from cmlang.models.graphs import Dag, Graph

Names = frozenset[str]

_X, _Y = 0, 1


def separated(graph: Dag | Graph, x: Names, y: Names, given: Names) -> bool:
    """For three disjoint sets, in a Markov network or a DAG without `<->`."""
    if not x or not y:
        return True
    floor = _meet(graph, x, y, given)
    if floor is None:
        return False
    depth = graph.depth
    for node in given:
        if depth[node] > floor:  # A collider may be open.
            return _sweep(graph, x, y, given)
    return True


def _meet(graph: Dag | Graph, x: Names, y: Names, given: Names) -> int | None:
    """Search from X and Y in turns. `None` if they meet, and so are joined with no collider.

    Otherwise one side runs out, and the answer is the least depth that it reached. No search
    from a node of that depth or less can enter it.
    """
    undirected = type(graph) is Graph
    step, depth = graph.neighbours if undirected else graph.parents, graph.depth
    near, far = set(x), set(y)
    front, waiting = list(x), list(y)
    floor = -1
    while True:
        ahead = []
        for node in front:
            if depth[node] > floor:
                for other in step[node]:
                    if other not in near and other not in given:
                        if other in far:
                            return None
                        near.add(other)
                        ahead.append(other)
        if not ahead:
            if floor >= 0:
                return floor
            floor = min(map(depth.__getitem__, near))
        elif floor >= 0 or len(ahead) <= len(waiting):
            front = ahead
            continue
        front, waiting, near, far = waiting, ahead, far, near


def _sweep(graph: Dag | Graph, x: Names, y: Names, given: Names) -> bool:
    """Run all the searches, deepest node first, until X's joins Y's or is left behind."""
    parents, depth = graph.parents, graph.depth
    searches = [x, y, *((node,) for node in given)]
    leader = list(range(len(searches)))
    floor = [min(map(depth.__getitem__, start)) for start in searches]
    owner = {node: search for search, start in enumerate(searches) for node in start}
    queue = [(-depth[node], node) for node in owner]
    heapify(queue)
    while queue:
        height, node = heappop(queue)
        if -height < floor[_X] or -height < floor[_Y]:
            break
        search = owner[node]
        while leader[search] != search:
            leader[search] = search = leader[leader[search]]  # Halve the way for next time.
        for parent in parents[node]:
            if parent in given:
                continue
            other = owner.get(parent)
            if other is None:
                owner[parent] = search
                heappush(queue, (-depth[parent], parent))
                floor[search] = min(floor[search], depth[parent])
                continue
            while leader[other] != other:
                leader[other] = other = leader[leader[other]]
            if other < search:
                search, other = other, search
            if search == _X and other == _Y:
                return False
            leader[other] = search
            floor[search] = min(floor[search], floor[other])
    return True
