"""Which arrows all equivalent DAGs share."""

from cmlang.models.graphs import Adjacency, Dag, Pdag


def compelled_parents(dag: Dag) -> Adjacency:
    """Chickering's labelling (1995), one step a node, by comparing it with its latest parent."""
    parents, depth = dag.parents, dag.depth
    compelled: dict[str, frozenset[str]] = {}
    for node in depth:
        ours = compelled[node] = parents[node]
        if ours:
            latest = max(ours, key=depth.__getitem__)
            if compelled[latest] <= ours and len(ours - parents[latest]) == 1:
                compelled[node] = compelled[latest]
    return compelled


def essential_graph(dag: Dag) -> Pdag:
    compelled = compelled_parents(dag)
    joined: dict[str, list[str]] = {}
    for node, parents in dag.parents.items():
        if parents is not compelled[node]:
            for parent in parents - compelled[node]:
                joined.setdefault(node, []).append(parent)
                joined.setdefault(parent, []).append(node)
    neighbours = {node: frozenset(others) for node, others in joined.items()}
    return Pdag.from_adjacency(compelled, neighbours, like=dag)
