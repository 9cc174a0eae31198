"""Which arrows all equivalent DAGs share."""

from collections import defaultdict

from cmlang.algorithms.chordal import maximum_cardinality_search
from cmlang.models.acyclic import Cycle
from cmlang.models.base import derived
from cmlang.models.graphs import Adjacency, Dag, Pdag


def compelled_parents(dag: Dag) -> Adjacency:
    """Chickering's labelling (1995), one step a node, by comparing it with its latest parent."""
    parents = dag.parents
    compelled = dict(parents)
    for node, latest in dag.layering.latest_parent.items():
        ours = parents[node]
        if compelled[latest] <= ours and len(ours - parents[latest]) == 1:
            compelled[node] = compelled[latest]
    return compelled


def essential_graph(dag: Dag) -> Pdag:
    compelled = compelled_parents(dag)
    joined: defaultdict[str, list[str]] = defaultdict(list)
    for node, parents in dag.parents.items():
        if parents is not compelled[node]:
            joined[node] += (reversible := parents - compelled[node])
            for parent in reversible:
                joined[parent].append(node)
    neighbours = {node: frozenset(others) for node, others in joined.items()}
    return Pdag.from_adjacency(compelled, neighbours, like=dag)


@derived
def representative(pdag: Pdag) -> Dag | None:
    """A DAG of which this is the essential graph, if there is one.

    The edges of an essential graph are chordal, and any way to direct them that makes no
    immorality among them gives a DAG of its class.
    """
    earlier = maximum_cardinality_search(pdag.neighbours, pdag.variables)
    dag = Dag.from_adjacency(
        {v: pdag.parents[v] | tails for v, tails in earlier.items()}, like=pdag
    )
    try:
        return dag if compelled_parents(dag) == pdag.parents else None
    except Cycle:
        return None
