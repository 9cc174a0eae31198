"""Structures as DAGs and DAGs as structures."""

from collections.abc import Iterator, Sequence

from cmlang import limits
from cmlang.algorithms.ancestry import topological_order
from cmlang.errors import Error
from cmlang.models.base import derived
from cmlang.models.graphs import NOBODY, Dag, Graph
from cmlang.models.names import natural
from cmlang.models.structure import Part, Structure

Directed = Dag | Structure
Shape = Dag | Structure | Graph  # A model as the algorithms take it.


def check_links(count: int) -> None:
    if count > limits.LINKS:
        raise Error(f"the graph would have {count:,} links, and the limit is {limits.LINKS:,}")


def structure_to_dag(structure: Structure, order: Sequence[str] | None = None) -> Dag:
    """Kratochvíl's Algorithm 10. `order` directs the arrows among a column's new variables."""
    check_links(sum(len(r) * len(s) + len(r) * (len(r) - 1) // 2 for _, r, s in structure.parts))
    rank = {name: number for number, name in enumerate(order or structure.variables)}
    parents = {}
    for _, new, earlier in structure.parts:
        for name in sorted(new, key=rank.__getitem__):
            parents[name] = earlier
            earlier |= {name}
    return Dag.from_adjacency(parents)


def dag_to_structure(dag: Dag, order: Sequence[str] | None = None) -> Structure:
    """The families, in a topological order."""
    families = [dag.parents[node] | {node} for node in order or topological_order(dag)]
    return Structure.of(families or [NOBODY])


def factors(model: Directed) -> Iterator[Part]:
    """The columns that bring in a variable, in order. A DAG's are its families."""
    if isinstance(model, Structure):
        return (part for part in model.parts if part.new)
    parents = model.parents
    return (Part(parents[v] | {v}, frozenset([v]), parents[v]) for v in topological_order(model))


@derived
def homes(model: Directed) -> dict[str, tuple[int, Part]]:
    """For each variable, the number and the parts of the factor that brings it in."""
    return {name: (k, part) for k, part in enumerate(factors(model)) for name in natural(part.new)}
