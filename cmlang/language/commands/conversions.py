"""From one kind of model to another."""

from cmlang.algorithms.adjacency import first_immorality
from cmlang.algorithms.chordal import chordless_cycle, perfect_dag
from cmlang.algorithms.conversion import dag_to_structure, structure_to_dag
from cmlang.algorithms.reduction import reduced_form
from cmlang.errors import Error, note
from cmlang.language.commands.checks import (
    as_directed,
    as_shape,
    order_of,
    refuse_hidden_causes,
    without_numbers,
)
from cmlang.language.registry import AnyModel, Order, command, explains
from cmlang.models.graphs import Dag, Graph, MixedGraph, show_link
from cmlang.models.names import commas, spell
from cmlang.models.path import Path
from cmlang.models.report import Reason
from cmlang.models.structure import Structure
from cmlang.models.triple import Triple


@command("todag (<a, b>, <b, c>) order: [b, a, c]")
def todag(model: AnyModel, *, order: Order | None = None) -> Dag:
    """A DAG with the same independencies.

    For a structure it is Kratochvíl's Algorithm 10, and `order` directs the arrows among the new
    variables of a column. A partly directed graph gives a consistent extension, and a chordal
    Markov network a DAG without immoralities; there `order` must be a topological order of it.
    """
    shape = without_numbers(model)
    names = None if order is None else order_of(shape, order)
    if isinstance(shape, MixedGraph) and names is not None:
        return _directed_by(names, shape)
    directed = shape if isinstance(shape, Dag) else as_directed(shape)
    return directed if isinstance(directed, Dag) else structure_to_dag(directed, names)


@command("a -> c <- b; tostructure")
def tostructure(model: AnyModel, *, order: Order | None = None) -> Structure:
    """A structure with the same independencies.

    A DAG gives its families, in the topological `order`, and a chordal Markov network its cliques.
    """
    shape = without_numbers(model)
    if isinstance(shape, Structure) and order is None:
        return shape
    names = None if order is None else order_of(shape, order)
    dag = todag(shape, order=names)
    refuse_hidden_causes(dag)
    if dag.marks:
        note(f"a structure has no marks, so it leaves out {', '.join(dag.marks)}")
    structure = dag_to_structure(dag if names is None else _directed_by(names, dag), names)
    return reduced_form(structure) if isinstance(shape, Graph) else structure


def _directed_by(order: list[str], graph: MixedGraph) -> Dag:
    """The graph with each edge pointing forward. It must keep its arrows and immoralities."""
    rank = {name: number for number, name in enumerate(order)}
    links = []
    for link in graph.links:
        tail, symbol, head = link
        backward = rank[tail] > rank[head]
        if symbol == "->" and backward:
            message = (
                f"the order puts {spell(head)} before {spell(tail)}, against {show_link(link)}"
            )
            raise Error(message, culprit="order")
        links.append(link if symbol != "--" else (tail, "<-" if backward else "->", head))
    dag = Dag.from_links(links, order, graph.marks, graph.attributes)
    for node in order:
        for a in sorted(dag.parents[node] & graph.neighbours[node], key=rank.__getitem__):
            others = dag.parents[node] - dag.parents[a] - {a}
            if apart := [b for b in others if a not in dag.parents[b]]:
                collider = Path([a, node, min(apart, key=rank.__getitem__)], ["->", "<-"])
                raise Error(f"the order makes the new immorality {collider}", culprit="order")
    return dag


@command("decomposable (<a, b>, <b, c>)")
def decomposable(model: AnyModel) -> bool:
    """Whether the model is equivalent to a chordal Markov network."""
    shape = as_shape(model)
    if isinstance(shape, Graph):
        return perfect_dag(shape) is not None
    return first_immorality(as_directed(shape)) is None


class Decomposition(Reason):
    """The `cliques` in an order with the running intersection property, or else the obstacle."""

    verdict: bool
    cliques: Structure | None
    immorality: Triple | None
    cycle: Path | None

    def __str__(self) -> str:
        if self.cycle is not None:
            return f"false: the cycle {self.cycle} has no chord"
        if self.immorality is not None:
            u, v, w = map(commas, (self.immorality.x, self.immorality.y, self.immorality.given))
            return f"false: {u} -> {w} <- {v} is an immorality, which no Markov network expresses"
        return f"true: in {self.cliques}, the S part of each column lies in one earlier column"


@explains(decomposable)
def _why_decomposable(model: AnyModel) -> Decomposition:
    shape = as_shape(model)
    if decomposable(shape):
        return Decomposition(True, reduced_form(tostructure(shape)), None, None)
    if isinstance(shape, Graph):
        return Decomposition(False, None, None, chordless_cycle(shape))
    return Decomposition(False, None, first_immorality(shape), None)
