"""Every model of a kind on a few variables, and the reduced structures of one class."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain, combinations, product
from math import comb
from typing import TypeVar

from cmlang.algorithms.conversion import dag_to_structure
from cmlang.algorithms.editing import StructureEditor
from cmlang.algorithms.essential import essential_graph
from cmlang.algorithms.reduction import reduced_form
from cmlang.models.graphs import NOBODY, Dag, Graph, Pdag
from cmlang.models.structure import Structure

Names = frozenset[str]
_T = TypeVar("_T")


def all_dags(names: Sequence[str]) -> Iterator[Dag]:
    return map(Dag.from_adjacency, _layered({}, NOBODY, names))


def _layered(
    placed: dict[str, Names], top: Names, rest: Sequence[str]
) -> Iterator[dict[str, Names]]:
    """A DAG falls into layers by depth, in one way. Each node has a parent in the layer before."""
    if not rest:
        yield placed
        return
    choices = [parents for parents in _subsets(list(placed)) if parents & top or not placed]
    for layer in reversed(list(_subsets(rest))[1:]):
        nodes, later = [v for v in rest if v in layer], [v for v in rest if v not in layer]
        for parents in product(choices, repeat=len(nodes)):
            yield from _layered(placed | dict(zip(nodes, parents, strict=True)), layer, later)


@cache
def count_dags(n: int) -> int:
    """Robinson's recurrence, by inclusion and exclusion over the k nodes without parents."""
    terms = (comb(n, k) * 2 ** (k * (n - k)) * count_dags(n - k) for k in range(1, n + 1))
    return sum((-1) ** k * term for k, term in enumerate(terms)) if n else 1


def all_classes(names: Sequence[str]) -> Iterator[tuple[Pdag, Dag]]:
    """Each essential graph, with one DAG of its class."""
    seen: set[Pdag] = set()
    for dag in all_dags(names):
        if (essential := essential_graph(dag)) not in seen:
            seen.add(essential)
            yield essential, dag


def all_graphs(names: Sequence[str]) -> Iterator[Graph]:
    edges = [(a, "--", b) for a, b in combinations(names, 2)]
    return (Graph.from_links(chosen, names) for chosen in _subsets(edges))


def all_reduced_structures(names: Sequence[str]) -> Iterator[Structure]:
    classes = (equivalent_structures(dag_to_structure(dag)) for _, dag in all_classes(names))
    return chain.from_iterable(classes)


def equivalent_structures(structure: Structure) -> Iterator[Structure]:
    """The reduced ones. They have the same columns, and legal transpositions lead to them all."""
    yield (first := reduced_form(structure))
    queue, seen = [first.columns], {first.columns}
    for columns in queue:
        editor = StructureEditor(Structure.of(columns))
        for k in filter(editor.transposition, range(2, len(columns) + 1)):
            swapped = (*columns[: k - 2], columns[k - 1], columns[k - 2], *columns[k:])
            if swapped not in seen:
                seen.add(swapped)
                queue.append(swapped)
                yield Structure.of(swapped)


def _subsets(items: Sequence[_T]) -> Iterator[frozenset[_T]]:
    sized = (combinations(items, size) for size in range(len(items) + 1))
    return map(frozenset, chain.from_iterable(sized))
