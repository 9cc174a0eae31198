"""Which arrows all equivalent DAGs share."""

from collections import defaultdict

from cmlang.algorithms.chordal import maximum_cardinality_search
from cmlang.models.acyclic import Cycle
from cmlang.models.base import derived
from cmlang.models.graphs import Adjacency, Dag, Pdag


@derived
def _fewer_compelled(dag: Dag) -> Adjacency:
    """Chickering's labelling (1995), one step a node, by comparing it with its latest parent.

    Gives the compelled parents of just those nodes that have other parents too.
    """
    parents = dag.parents
    compelled: dict[str, frozenset[str]] = {}
    for node, latest in dag.layering.latest_parent.items():
        ours, theirs = parents[node], parents[latest]
        if len(ours) <= len(theirs) + 1:
            inherited = compelled.get(latest, theirs)
            if inherited <= ours and len(ours - theirs) == 1:
                compelled[node] = inherited
    return compelled


def compelled_parents(dag: Dag) -> Adjacency:
    return {**dag.parents, **_fewer_compelled(dag)}


def essential_graph(dag: Dag) -> Pdag:
    joined: defaultdict[str, list[str]] = defaultdict(list)
    for node, compelled in _fewer_compelled(dag).items():
        joined[node] += (reversible := dag.parents[node] - compelled)
        for parent in reversible:
            joined[parent].append(node)
    neighbours = {node: frozenset(others) for node, others in joined.items()}
    return dag.with_edges(compelled_parents(dag), neighbours)


@derived
def representative(pdag: Pdag) -> Dag | None:
    """A DAG of which this is the essential graph, if there is one.

    The edges of an essential graph are chordal, and any way to direct them that makes no
    immorality among them gives a DAG of its class.
    """
    earlier = maximum_cardinality_search(pdag.neighbours, pdag.variables)
    dag = Dag.from_adjacency(
        {v: tails | pdag.parents[v] if pdag.parents[v] else tails for v, tails in earlier.items()},
        like=pdag,
    )
    try:
        return dag if compelled_parents(dag) == pdag.parents else None
    except Cycle:
        return None
