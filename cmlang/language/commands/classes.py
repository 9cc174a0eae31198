"""Equivalence classes: their essential graph, their size and their members."""

from random import Random

from cmlang import limits
from cmlang.algorithms import enumeration
from cmlang.algorithms.conversion import structure_to_dag
from cmlang.algorithms.essential import essential_graph, representative
from cmlang.errors import Error
from cmlang.language.commands.checks import (
    as_directed,
    keeping_numbers,
    whole_number,
    without_numbers,
)
from cmlang.language.registry import AnyModel, Variables, command
from cmlang.models.base import Model
from cmlang.models.graphs import Dag, Graph, Pdag, show_link
from cmlang.models.listing import Listing
from cmlang.models.names import checked_names, natural
from cmlang.models.structure import Structure


@command("a -> b -> d <- c; essential", aliases=("cpdag",))
def essential(model: AnyModel) -> Pdag:
    """The essential graph: an arrow where all equivalent DAGs agree, and an edge elsewhere."""
    shape = without_numbers(model)
    return essential_graph(structure_to_dag(shape) if isinstance(shape, Structure) else _dag(shape))


@command("a -> b -> c -> d; count")
def count(model: AnyModel) -> int:
    """The number of equivalent DAGs, exact at any size."""
    from cmlang.algorithms.counting import equivalence_class

    return equivalence_class(_dag(model)).size


@command("a -> b -> c -> d; member seed: 1")
def member(model: AnyModel, *, seed: int = 0) -> Model:
    """One of the equivalent DAGs, each as likely as any other. One seed always gives the same."""
    from cmlang.algorithms.counting import equivalence_class

    dags = equivalence_class(_dag(model))
    index = Random(whole_number(seed, "the seed")).randrange(dags.size)
    return keeping_numbers(model, dags.member(index))


@command("a -> b -> c; members")
def members(model: AnyModel) -> Listing[Model]:
    """The equivalent DAGs of a graph, or the equivalent reduced structures of a structure."""
    from cmlang.algorithms.counting import equivalence_class

    shape = without_numbers(model)
    if isinstance(shape, Structure):
        structures = enumeration.equivalent_structures
        return Listing(lambda: (keeping_numbers(model, found) for found in structures(shape)))
    dags = equivalence_class(_dag(shape))
    return Listing(
        lambda: (keeping_numbers(model, dags.member(index)) for index in range(dags.size)),
        lambda: dags.size,
    )


@command("dags {a, b}")
def dags(v: Variables) -> Listing[Dag]:
    """Every DAG on the variables V."""
    names = _few(v)
    return Listing(lambda: enumeration.all_dags(names), lambda: enumeration.count_dags(len(names)))


@command("size (classes {a, b, c, d})")
def classes(v: Variables) -> Listing[Pdag]:
    """Every essential graph on the variables V."""
    names = _few(v)
    return Listing(lambda: (graph for graph, _ in enumeration.all_classes(names)))


@command("graphs {a, b}")
def graphs(v: Variables) -> Listing[Graph]:
    """Every Markov network on the variables V."""
    names = _few(v)
    pairs = len(names) * (len(names) - 1) // 2
    return Listing(lambda: enumeration.all_graphs(names), lambda: 1 << pairs)


@command("structures {a, b}")
def structures(v: Variables) -> Listing[Structure]:
    """Every reduced structure on the variables V."""
    names = _few(v)
    return Listing(lambda: enumeration.all_reduced_structures(names))


def _dag(model: AnyModel) -> Dag:
    """A DAG of the class that a DAG, an essential graph or a chordal Markov network stands for."""
    shape = without_numbers(model)
    if isinstance(shape, Structure):
        hint = "convert it with `todag`; `members` lists a structure's equivalent structures"
        raise Error("this speaks of DAGs, but the model is a structure", hint)
    if isinstance(shape, Pdag) and (found := representative(shape)):
        return found
    dag = as_directed(shape)
    assert isinstance(dag, Dag)
    if isinstance(shape, Pdag):
        link = next(link for link in essential_graph(dag).links if not shape.has_link(link))
        message = f"this is not an essential graph: the one of its class has {show_link(link)}"
        raise Error(message, "`essential (todag M)` gives that graph")
    return dag


def _few(variables: Variables) -> list[str]:
    names = natural(set(checked_names(variables)))
    if len(names) == 1 and names[0].isdecimal():
        raise Error("expected the variables, and not their number", "as in `dags {a, b, c}`")
    if len(names) > limits.ENUMERATED_VARIABLES:
        limit = limits.ENUMERATED_VARIABLES
        raise Error(f"models are listed on at most {limit} variables, and these are {len(names)}")
    return names
