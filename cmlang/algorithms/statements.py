"""The independence statements of a model, and the size of its tables."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence, Set
from itertools import combinations
from math import prod

from cmlang import limits
from cmlang.algorithms.ancestry import ancestors, descendants
from cmlang.algorithms.chordal import perfect_dag
from cmlang.algorithms.conversion import Directed, factors
from cmlang.algorithms.expansion import are_adjacent, expanded
from cmlang.algorithms.separation import Names, separated
from cmlang.errors import Error
from cmlang.models.graphs import NOBODY, Dag, Graph
from cmlang.models.report import check_report_size
from cmlang.models.triple import Triple


def local_statements(model: Directed | Graph) -> Iterator[Triple]:
    """A variable is independent of its other non-descendants given its parents.

    The new variables of a column go together. In a Markov network, a variable is independent of
    the rest given its neighbours.
    """
    count = len(model.scope) if isinstance(model, Graph) else sum(1 for _ in factors(model))
    check_report_size(count * len(model.scope), "the local statements")
    if isinstance(model, Graph):
        cases = ((frozenset([v]), {v}, model.neighbours[v]) for v in model.variables)
    else:
        dag = expanded(model)
        cases = ((new, descendants(dag, new), shared) for _, new, shared in factors(model))
    for names, below, given in cases:
        if rest := model.scope - below - given:
            yield Triple.of(names, rest, given)


def defining_statements(model: Directed | Graph) -> Iterator[tuple[Names, Names, Set[str]]]:
    """Statements that imply all the rest, each as (X, Z, V): X is independent of the rest of V.

    V is the variables before a factor, as one set that grows, or all those of a Markov network.
    """
    if isinstance(model, Graph):
        yield from ((frozenset([v]), model.neighbours[v], model.scope) for v in model.variables)
        return
    earlier: set[str] = set()
    for _, new, shared in factors(model):
        yield new, shared, earlier
        earlier |= new


def elementary_statements(graph: Dag | Graph, variables: Sequence[str]) -> Iterator[Triple]:
    """Each <a, b | Z> that holds among `variables`, with a polynomial delay between two."""
    for a, b in combinations(variables, 2):
        if not are_adjacent(graph, a, b):
            x, y, others = frozenset([a]), frozenset([b]), [v for v in variables if v not in (a, b)]
            yield from (Triple.of(x, y, given) for given in _all_separators(graph, x, y, others))


def _all_separators(graph: Dag | Graph, x: Names, y: Names, others: list[str]) -> Iterator[Names]:
    """Any further separator first differs from one already found at some variable (Lawler).

    With the choices up to that variable fixed, there is one exactly if the free variables that
    are ancestors of the rest complete it (Tian, Paz and Pearl, 1998).
    """
    pending = [(NOBODY, 0)]
    while pending:
        found, fixed = pending.pop()
        given = found.intersection(others[:fixed]).symmetric_difference(others[:fixed][-1:])
        relevant = graph.scope if isinstance(graph, Graph) else ancestors(graph, x | y | given)
        given |= relevant.intersection(others[fixed:])
        if separated(graph, x, y, given):
            yield given
            pending += [(given, later + 1) for later in range(fixed, len(others))]


def free_parameters(model: Directed | Graph, sizes: Mapping[str, int]) -> int:
    if isinstance(model, Graph):
        dag = perfect_dag(model)
        return _interactions(model, sizes) if dag is None else free_parameters(dag, sizes)
    return sum(
        (_cells(new, sizes) - 1) * _cells(shared, sizes) for _, new, shared in factors(model)
    )


def _cells(names: Names, sizes: Mapping[str, int]) -> int:
    return prod(size**count for size, count in Counter(map(sizes.__getitem__, names)).items())


def _interactions(graph: Graph, sizes: Mapping[str, int]) -> int:
    """The log-linear parameters: for each complete set, the product of its sizes less one."""
    total = 0
    pending = [(1, graph.scope)]
    for _ in range(limits.HELD_ITEMS):
        if not pending:
            return total
        weight, candidates = pending.pop()
        later = set(candidates)
        for name in sorted(candidates):
            later.remove(name)
            total += weight * (sizes[name] - 1)
            if common := graph.neighbours[name] & later:
                pending.append((weight * (sizes[name] - 1), common))
    raise Error(f"the Markov network has more than {limits.HELD_ITEMS:,} complete sets to count")
