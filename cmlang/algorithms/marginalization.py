"""Models made from the marginals of another."""

from collections.abc import Iterator, Mapping, Sequence, Set
from math import prod

from cmlang.algorithms.adjacency import moral_graph
from cmlang.algorithms.chordal import perfect_dag
from cmlang.algorithms.conversion import Directed, check_links, dag_to_structure
from cmlang.algorithms.factors import Factors, factors_of
from cmlang.algorithms.inference import marginal_tables
from cmlang.algorithms.networks import as_network, chain_rule
from cmlang.algorithms.ordering import elimination_order, is_hopeless
from cmlang.algorithms.reduction import reduced_form
from cmlang.models.cells import check_memory
from cmlang.models.composition import Composition
from cmlang.models.graphs import Dag, Graph
from cmlang.models.names import natural
from cmlang.models.network import Network
from cmlang.models.structure import Structure
from cmlang.models.table import Table
from cmlang.progress import progress


def marginal_network(network: Network, kept: Set[str]) -> Network:
    """A network for the marginal on `kept`.

    In a topological order, each variable is conditioned on the earlier ones that it meets through
    variables that are summed out. One whose parents are all kept has its own table still.
    """
    factors = factors_of(network)
    tables = {name: network.tables[name] for name in kept}
    plans, cells = [], 0
    for family, needed in _families(factors, {factors.number[name] for name in kept}):
        if not tables[factors.names[family[-1]]].scope <= kept:
            plans.append((family, needed))
            cells += prod(factors.sizes[v] for v in family)
            check_memory(3 * cells, "the model of this marginal", "at least ")
    for family, needed in progress(plans, "marginalizing"):
        weights, arithmetic = factors.summed(factors.at(needed, {}), family)
        *given, name = (factors.names[v] for v in family)
        values = arithmetic.distribution(weights, len(given))
        tables[name] = Table.of([name], values, network.states, given)
    return Network(tables.values(), like=network.structure)


def _families(factors: Factors, kept: set[int]) -> Iterator[tuple[list[int], set[int]]]:
    """Each variable after its parents in the marginal, with the tables that link them."""
    above: set[int] = set()
    for v in sorted(kept):
        above |= factors.ancestors([v], above)
        hidden = [u for u in factors.scopes[v] if u not in kept]
        needed = {v} | factors.around(hidden, above, kept)
        yield (
            sorted({v, *(u for owner in needed for u in factors.scopes[owner] if u in kept)}),
            needed,
        )


def projection(network: Network, shape: Directed) -> Network | Composition:
    """The marginals on the columns of a structure, or the conditionals on a DAG's families."""
    if isinstance(shape, Structure):
        return composed_marginals(network, [natural(column) for column in shape.columns])
    families = [[*natural(shape.parents[name]), name] for name in shape.variables]
    return Network(
        (
            conditional
            for table in marginal_tables(network, families)
            for conditional in chain_rule(table, set(table.axes[:-1]), table.axes[-1:])
        ),
        like=shape,
    )


def composed_marginals(network: Network, columns: Sequence[Sequence[str]]) -> Composition:
    model = Composition(marginal_tables(network, columns))
    as_network(model)  # Finds out whether it is defined.
    return model


def decomposable_cover(shape: Directed | Graph, sizes: Mapping[str, int]) -> Structure:
    """The cliques of a triangulated moral graph, each meeting those before it within just one."""
    graph = shape if isinstance(shape, Graph) else moral_graph(shape)
    return reduced_form(dag_to_structure(perfect_dag(graph) or _triangulated(graph, sizes)))


def _triangulated(graph: Graph, sizes: Mapping[str, int]) -> Dag:
    names = graph.variables
    number = {name: v for v, name in enumerate(names)}
    scopes = [[v] for v in number.values()] + [[number[a], number[b]] for a, _, b in graph.links]
    steps = elimination_order(scopes, [max(2, sizes[name]) for name in names])
    if is_hopeless(steps):
        check_memory(steps[-1].cells, "a table of the decomposable model", "over ")
    check_links(sum(len(step.others) for step in steps))
    return Dag.from_adjacency({names[v]: frozenset(names[u] for u in rest) for v, rest, _ in steps})
