"""Whether Z separates X from Y: the verdict alone, as fast as it can be had.

X and Y are d-separated when Z cuts them apart in the moral graph of their ancestors and Z's
(Lauritzen and others, 1990). That graph is never built. Searches run upward from X, from Y and
from each given node, and two searches that meet outside Z are in one piece of it.
"""

from collections.abc import Callable
from heapq import heapify, heappop, heappush

from cmlang.algorithms.bitsets import MOST_NODES, AncestorBits
from cmlang.models.base import derived
from cmlang.models.graphs import Dag, Graph

Names = frozenset[str]

_X, _Y = 0, 1


def separated(graph: Dag | Graph, x: Names, y: Names, given: Names) -> bool:
    """For three disjoint sets, in a Markov network or a DAG without `<->`."""
    return judge_of(graph).separated(x, y, given)


class Judge:
    """Searches, until that has cost as much as making `AncestorBits` would. Then it makes them."""

    def __init__(self, graph: Dag | Graph) -> None:
        self.separated: Callable[[Names, Names, Names], bool] = self._search_or_switch
        self._step = graph.neighbours if isinstance(graph, Graph) else graph.parents
        self._depth = graph.depth
        size = len(graph.scope)
        suits_bits = isinstance(graph, Dag) and size <= MOST_NODES
        self._visits_left = size * (1 + size / 2000) if suits_bits else float("inf")

    def _search_or_switch(self, x: Names, y: Names, given: Names) -> bool:
        if self._visits_left < 0:
            self.separated = AncestorBits(self._step, self._depth).separated
        return self.search(x, y, given)

    def search(self, x: Names, y: Names, given: Names) -> bool:
        if not x or not y:
            return True
        floor = self._meet(x, y, given)
        if floor is None:
            return False
        for node in given:
            if self._depth[node] > floor:  # A collider may be open.
                return self._sweep(x, y, given)
        return True

    def _meet(self, x: Names, y: Names, given: Names) -> int | None:
        """Search from X and Y in turns. `None` if they meet, and so are joined with no collider.

        Otherwise one side runs out, and the answer is the least depth that it reached. No search
        from a node of that depth or less can enter it.
        """
        step, depth = self._step, self._depth
        near, far = set(x), set(y)
        front, waiting = list(x), list(y)
        floor = -1
        try:
            while front or floor < 0:
                if not front:
                    floor = min(map(depth.__getitem__, near))
                    front, near, far = waiting, far, near
                # The smaller front goes on, unless the other has further to climb.
                elif floor < 0 and len(front) - depth[front[0]] > len(waiting) - depth[waiting[0]]:
                    front, waiting, near, far = waiting, front, far, near
                ahead = []
                for node in front:
                    if depth[node] > floor:
                        for other in step[node]:
                            if other not in near and other not in given:
                                if other in far:
                                    return None
                                near.add(other)
                                ahead.append(other)
                front = ahead
            return floor
        finally:
            self._visits_left -= len(near) + len(far)

    def _sweep(self, x: Names, y: Names, given: Names) -> bool:
        """Run all the searches, deepest node first, until X's joins Y's or is left behind."""
        parents, depth = self._step, self._depth
        searches = [x, y, *((node,) for node in given)]
        leader = list(range(len(searches)))
        floor = [min(map(depth.__getitem__, start)) for start in searches]
        owner = {node: search for search, start in enumerate(searches) for node in start}
        queue = [(-depth[node], node) for node in owner]
        heapify(queue)
        while queue and leader[_Y] == _Y:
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
                    heappush(queue, (-(lowest := depth[parent]), parent))
                else:
                    while leader[other] != other:
                        leader[other] = other = leader[leader[other]]
                    if other < search:
                        search, other = other, search
                    leader[other], lowest = search, floor[other]
                if lowest < floor[search]:
                    floor[search] = lowest
        self._visits_left -= 3 * len(owner)
        return leader[_Y] == _Y


@derived
def judge_of(graph: Dag | Graph) -> Judge:
    return Judge(graph)
