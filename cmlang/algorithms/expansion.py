"""A plain DAG with the independencies of a structure, or of a DAG with `<->`.

Hidden nodes stand for the hidden causes, and for each column with several new variables, whose
arrows would otherwise grow with the square of its size.
"""

from cmlang.models.base import derived
from cmlang.models.graphs import NOBODY, Dag, Graph
from cmlang.models.names import hidden_name, is_hidden
from cmlang.models.structure import Structure


def expanded(model: Dag | Structure) -> Dag:
    if isinstance(model, Structure):
        return _with_column_hubs(model)
    return _with_hidden_causes(model) if model.spouses else model


def are_adjacent(graph: Dag | Graph, a: str, b: str) -> bool:
    """Whether a link or a hidden parent joins two nodes, so that nothing can separate them."""
    ours, theirs = graph.parents[a], graph.parents[b]
    return (
        a in theirs or b in ours or b in graph.neighbours[a] or any(map(is_hidden, ours & theirs))
    )


@derived
def _with_column_hubs(structure: Structure) -> Dag:
    parents: dict[str, frozenset[str]] = {}
    for number, (_, new, shared) in enumerate(structure.parts):
        if len(new) > 1:
            hub = hidden_name(number)
            parents[hub] = shared
            shared = frozenset([hub])
        parents.update(dict.fromkeys(new, shared))
    return Dag.from_adjacency(parents)


@derived
def _with_hidden_causes(dag: Dag) -> Dag:
    parents = {node: set(tails) for node, tails in dag.parents.items()}
    pairs = ((a, b) for a, symbol, b in dag.links if symbol == "<->")
    for number, pair in enumerate(pairs):
        parents[hidden_name(number)] = set()
        for node in pair:
            parents[node].add(hidden_name(number))
    frozen = {node: frozenset(tails) or NOBODY for node, tails in parents.items()}
    return Dag.from_adjacency(frozen, like=dag)
