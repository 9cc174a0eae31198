"""The order in which to sum variables out. A good one keeps the tables on the way small."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from heapq import heapify, heappop, heappush
from math import prod
from typing import NamedTuple

Neighbours = dict[int, set[int]]

_HOPELESS = 2**50  # Cells in one table, at which a search for an order gives up.
_WIDEST = 64  # Neighbours, past which a table is hopeless whatever their sizes.
_CELLS_WORTH_A_SEARCH = 2000  # For each variable: about as long to compute as to search again.


class Step(NamedTuple):
    """A variable to sum out, those that then share a table with it, and that table's size."""

    variable: int
    others: set[int]
    cells: int


def elimination_order(
    scopes: Sequence[Sequence[int]],
    sizes: Sequence[int],
    kept: Collection[int] = (),
) -> list[Step]:
    """Steps for all the variables of the scopes but those kept. Each must have two states or more.

    Slower searches are tried only while the best order looks costly. If all are hopeless, the
    steps end at one whose table is far too large to hold.
    """
    best = list(_smallest_table_first(_graph(scopes), sizes, kept))
    for weights in (sizes, [1] * len(sizes)) if _is_costly(best) else ():
        steps = list(_least_fill_first(_graph(scopes), sizes, kept, weights))
        best = min(best, steps, key=_cost)
        if not _is_costly(best):
            break
    return best


def is_hopeless(steps: list[Step]) -> bool:
    return bool(steps) and steps[-1].cells >= _HOPELESS


def _cost(steps: list[Step]) -> int:
    return sum([step.cells for step in steps])


def _is_costly(steps: list[Step]) -> bool:
    return _cost(steps) > _CELLS_WORTH_A_SEARCH * len(steps)


def _graph(scopes: Iterable[Sequence[int]]) -> Neighbours:
    graph: Neighbours = {}
    for scope in scopes:
        for v in scope:
            if v in graph:
                graph[v].update(scope)
            else:
                graph[v] = set(scope)
    for v, others in graph.items():
        others.remove(v)
    return graph


def _cells(others: set[int], sizes: Sequence[int]) -> int:
    return prod(map(sizes.__getitem__, others)) if len(others) < _WIDEST else 2**_WIDEST


def _smallest_table_first(
    graph: Neighbours, sizes: Sequence[int], kept: Collection[int]
) -> Iterator[Step]:
    """Next the variable that leaves the smallest table behind."""
    scores = {v: _cells(others, sizes) for v, others in graph.items() if v not in kept}
    queue = [(score, v) for v, score in scores.items()]
    heapify(queue)
    while scores:
        score, v = heappop(queue)
        if scores.get(v) != score:
            continue
        del scores[v]
        others = graph[v]
        yield Step(v, others, score * sizes[v])
        if score * sizes[v] >= _HOPELESS:
            return
        for u in others:
            around = graph[u]
            around |= others
            around.remove(u)
            around.remove(v)
            if u in scores:
                scores[u] = score = _cells(around, sizes)
                heappush(queue, (score, u))


def _least_fill_first(
    graph: Neighbours, sizes: Sequence[int], kept: Collection[int], weights: Sequence[int]
) -> Iterator[Step]:
    """Next the variable with the fewest pairs of neighbours still to be joined.

    A pair counts as the product of its `weights`. The counts are mended as each edge comes or goes.
    """
    joined: Neighbours = {v: set() for v in graph}
    fill, mass = dict.fromkeys(graph, 0), dict.fromkeys(graph, 0)  # `mass` weighs the neighbours.

    def join(a: int, b: int) -> set[int]:
        common, shared = joined[a] & joined[b], 0
        for c in common:
            fill[c] -= weights[a] * weights[b]
            shared += weights[c]
        for one, other in ((a, b), (b, a)):
            fill[one] += weights[other] * (mass[one] - shared)
            mass[one] += weights[other]
            joined[one].add(other)
        return common

    def entry(v: int) -> tuple[int, int, int]:
        return fill[v], _cells(joined[v], sizes) * sizes[v], v

    for a, others in graph.items():
        for b in others - joined[a]:
            join(a, b)
    entries = {v: entry(v) for v in graph if v not in kept}
    queue = sorted(entries.values())
    while entries:
        _, cells, v = first = heappop(queue)
        if entries.get(v) != first:
            continue
        del entries[v]
        others = joined[v]
        yield Step(v, others, cells)
        if cells >= _HOPELESS:
            return
        changed = set(others)
        for a in others if fill[v] else ():
            for b in others - joined[a] - {a}:
                changed |= join(a, b)
        for a in others:
            joined[a].remove(v)
            mass[a] -= weights[v]
            fill[a] -= weights[v] * (mass[a] - mass[v] + weights[a])
        for a in changed:
            if a in entries:
                entries[a] = entry(a)
                heappush(queue, entries[a])
