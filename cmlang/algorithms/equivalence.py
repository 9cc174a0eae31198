"""Whether two models have the same independencies, or one has all of the other's.

Where the answer is no, a triple shows it.
"""

from cmlang.algorithms.ancestry import ancestors, closure
from cmlang.algorithms.chordal import perfect_dag
from cmlang.algorithms.connection import open_path
from cmlang.algorithms.conversion import Directed, Shape, homes
from cmlang.algorithms.expansion import expanded
from cmlang.algorithms.moral import moral_reach
from cmlang.algorithms.ratio import Powers, cancel, terms
from cmlang.algorithms.statements import defining_statements
from cmlang.models.graphs import Dag, Graph
from cmlang.models.names import first, natural_key, set_key
from cmlang.models.triple import Triple

__all__ = ["Shape", "as_directed", "difference", "equivalent", "lost_independence"]


def equivalent(one: Shape, other: Shape) -> bool:
    """Between graphs with `<->` it is not decided, and the answer is `False`."""
    if one.scope != other.scope or _has_hidden_causes(one) or _has_hidden_causes(other):
        return False
    if isinstance(one, Graph) and isinstance(other, Graph):
        return one.neighbours == other.neighbours
    p, q = as_directed(one), as_directed(other)
    return p is not None and q is not None and not _quotient(p, q)


def _has_hidden_causes(model: Shape) -> bool:
    return isinstance(model, Dag) and bool(model.spouses)


def as_directed(model: Shape) -> Directed | None:
    return perfect_dag(model) if isinstance(model, Graph) else model


def _quotient(one: Directed, other: Directed) -> Powers:
    """One formal ratio over the other. Between DAGs, only nodes whose parents differ count."""
    if isinstance(one, Dag) and isinstance(other, Dag):
        ours, theirs = one.parents, other.parents
        nodes = [node for node, parents in ours.items() if parents != theirs[node]]
        return cancel(
            [ours[v] | {v} for v in nodes] + [theirs[v] for v in nodes],
            [theirs[v] | {v} for v in nodes] + [ours[v] for v in nodes],
        )
    (our_columns, our_shared), (their_columns, their_shared) = terms(one), terms(other)
    return cancel(our_columns + their_shared, their_columns + our_shared)


def difference(one: Shape, other: Shape) -> tuple[Triple, int] | None:
    """A triple that holds in just one of two models on the same variables, and which: 1 or 2."""
    p, q = as_directed(one), as_directed(other)
    if p is not None and q is not None:
        return _directed_difference(p, q)
    if (triple := lost_independence(one, other)) is not None:
        return triple, 1
    triple = lost_independence(other, one)
    return None if triple is None else (triple, 2)


def _directed_difference(one: Directed, other: Directed) -> tuple[Triple, int] | None:
    """A largest set left in the quotient lies in the family of one of its members, its head, in
    just one model. In the other, its last variable is not adjacent to some earlier one.
    """
    quotient = _quotient(one, other)
    if not quotient:
        return None
    largest = max(map(len, quotient))
    column = min((column for column in quotient if len(column) == largest), key=set_key)
    joined, apart = (one, other) if quotient[column] > 0 else (other, one)
    head, last = _last_of(column, joined), _last_of(column, apart)
    _, (_, new, shared) = homes(apart)[last]
    parents = shared | {name for name in new if natural_key(name) < natural_key(last)}
    strangers = column - parents - {last}
    triple = Triple(head if head in strangers else first(strangers), last, parents)
    return triple, 2 if quotient[column] > 0 else 1


def _last_of(names: frozenset[str], model: Directed) -> str:
    home = homes(model)
    return max(names, key=lambda name: (home[name][0], natural_key(name)))


def lost_independence(one: Shape, other: Shape) -> Triple | None:
    """A triple that holds in `one` and fails in `other`, which may have more variables or `<->`."""
    if equivalent(one, other):
        return None
    graph = other if isinstance(other, Graph) else expanded(other)
    ancestral = ancestors(graph, one.scope) if isinstance(one, Graph) else set()
    for names, given, others in defining_statements(one):
        ancestral |= closure(graph.parents, names - ancestral, ancestral)
        reached = moral_reach(graph, ancestral, names, given)
        if any(name in others and name not in names and name not in given for name in reached):
            way = open_path(graph, names, frozenset(others - names - given), given)
            assert way is not None
            return Triple(way[0], way[-1], given)
    return None
