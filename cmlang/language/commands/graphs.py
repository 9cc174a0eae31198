"""Relatives, skeletons and edited copies."""

from cmlang.algorithms import adjacency, ancestry
from cmlang.algorithms.conversion import structure_to_dag
from cmlang.algorithms.statements import free_parameters
from cmlang.errors import Error
from cmlang.language.commands.checks import (
    as_dag,
    as_shape,
    pieces_of,
    refuse_hidden_causes,
    variable_in,
    variables_in,
    without_numbers,
)
from cmlang.language.registry import AnyModel, DeclaredStates, Links, Variable, Variables, command
from cmlang.models.base import NumericModel
from cmlang.models.graphs import MARKS, Dag, Graph, MixedGraph, show_link
from cmlang.models.structure import Structure
from cmlang.models.triple import Triple


@command("a -> c <- b; parents c")
def parents(model: AnyModel, v: Variable) -> frozenset[str]:
    """The variables with an arrow into V."""
    dag = as_dag(model)
    return dag.parents[variable_in(dag, v)]


@command("b <- a -> c; children a")
def children(model: AnyModel, v: Variable) -> frozenset[str]:
    """The variables that an arrow from V enters."""
    dag = as_dag(model)
    return frozenset(dag.children[variable_in(dag, v)])


@command("a -> c <- b; family c")
def family(model: AnyModel, v: Variable) -> frozenset[str]:
    """V and its parents."""
    return parents(model, v) | {variable_in(as_dag(model), v)}


@command("a -> b -> c <- d; c -> e; blanket b")
def blanket(model: AnyModel, v: Variable) -> frozenset[str]:
    """The Markov blanket: the least set that separates V from all the rest."""
    shape = as_shape(model)
    return adjacency.blanket(shape, variable_in(shape, v))


@command("a -> b -> c; ancestors b")
def ancestors(model: AnyModel, v: Variables) -> frozenset[str]:
    """V, and all that has a directed path into V."""
    dag = as_dag(model)
    return frozenset(ancestry.ancestors(dag, variables_in(dag, v)))


@command("a -> b -> c; descendants b")
def descendants(model: AnyModel, v: Variables) -> frozenset[str]:
    """V, and all that a directed path from V reaches."""
    dag = as_dag(model)
    return frozenset(ancestry.descendants(dag, variables_in(dag, v)))


@command("c -> a -> b; order")
def order(model: AnyModel) -> tuple[str, ...]:
    """A topological order: of all of them, the first by name."""
    return ancestry.topological_order(as_dag(model))


@command("P = <a, b>, <b, c>; connections")
def connections(model: AnyModel) -> frozenset[frozenset[str]]:
    """The pairs of adjacent variables."""
    return frozenset(map(frozenset, skeleton(model).edges))


@command("a -> c <- b; skeleton")
def skeleton(model: AnyModel) -> Graph:
    """The undirected graph of the adjacent pairs."""
    return adjacency.skeleton(_as_graph(model))


@command("a -> c <- b; immoralities", aliases=("vstructures", "fconditions"))
def immoralities(model: AnyModel) -> frozenset[Triple]:
    """The triples <u, v | w> with u -> w <- v, where u and v are not adjacent."""
    shape = as_shape(model)
    refuse_hidden_causes(shape)
    return frozenset(() if isinstance(shape, Graph) else adjacency.immoralities(shape))


@command("a -> c <- b; moral")
def moral(model: AnyModel) -> Graph:
    """The moral graph: parents are married, and directions dropped.

    Variables joined by `<->` are married to each other and to all their parents.
    """
    shape = as_shape(model)
    return shape if isinstance(shape, Graph) else adjacency.moral_graph(shape)


@command("a -> b -> c <- d; ancestral b")
def ancestral(model: AnyModel, v: Variables) -> Dag:
    """The DAG on the ancestors of V."""
    dag = as_dag(model)
    return ancestry.ancestral_graph(dag, variables_in(dag, v))


@command("a -> c <- b; states c: low, mid, high; parameters")
def parameters(model: AnyModel, states: DeclaredStates | None = None) -> int:
    """The number of free parameters.

    A model without tables goes by the declared `states`, and takes any other variable as binary.
    """
    shape = as_shape(model)
    refuse_hidden_causes(shape)
    states = model.states if isinstance(model, NumericModel) else states or {}
    sizes = {name: len(set(states[name])) if name in states else 2 for name in shape.scope}
    if isinstance(model, NumericModel) and model.given:  # A lone conditional table.
        conditions = Structure([model.given])
        return free_parameters(shape, sizes) - free_parameters(conditions, sizes)
    return free_parameters(shape, sizes)


@command("a -> b; add b -> c")
def add(model: AnyModel, links: Links) -> MixedGraph:
    """A copy of a graph with more arrows, edges or variables. A network's tables are left out.

    A block adds its marks too: `add dag { u [latent] }`.
    """
    return _editable(model).extended(*pieces_of(links))


@command("a -> b -> c; remove a -> b")
def remove(model: AnyModel, links: Links) -> MixedGraph:
    """A copy of a graph without some arrows, edges or variables, or the marks of a block."""
    graph = _editable(model)
    unwanted, nodes, unmarked = pieces_of(links)
    for link in unwanted:
        variables_in(graph, link[::2])
        if not graph.has_link(link):
            hint = f"it has {show_link(link[::-1])}" if graph.has_link(link[::-1]) else None
            raise Error(f"the graph has no {show_link(link)}", hint)
    kept, dropped = graph.scope - variables_in(graph, nodes), set(unwanted)
    remaining = [k for k in graph.links if k not in dropped and kept.issuperset(k[::2])]
    marks = {m: graph.marked(m) & kept - variables_in(graph, unmarked.get(m, ())) for m in MARKS}
    return graph.from_links(remaining, kept, marks, graph.attributes)


def _editable(model: AnyModel) -> MixedGraph:
    graph = without_numbers(model)
    return graph if isinstance(graph, MixedGraph) else as_dag(graph)


def _as_graph(model: AnyModel) -> MixedGraph:
    shape = without_numbers(model)
    return structure_to_dag(shape) if isinstance(shape, Structure) else _editable(shape)
