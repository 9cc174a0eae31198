"""Models made from the marginals of another."""

from collections.abc import Mapping, Sequence, Set

from cmlang.algorithms.adjacency import moral_graph
from cmlang.algorithms.chordal import perfect_dag
from cmlang.algorithms.conversion import Directed, check_links, dag_to_structure
from cmlang.algorithms.factors import factors_of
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
    numbers = {factors.number[name] for name in kept}
    above: set[int] = set()
    tables = []
    for v in progress(sorted(numbers), "marginalizing"):
        above |= factors.ancestors([v], above)
        table = network.tables[factors.names[v]]
        if not table.scope <= kept:
            hidden = [u for u in factors.scopes[v] if u not in numbers]
            needed = factors.at({v} | factors.around(hidden, above, numbers), {})
            parents = sorted({u for scope, _ in needed for u in scope if u in numbers} - {v})
            weights, arithmetic = factors.summed(needed, [*parents, v])
            values = arithmetic.distribution(weights, len(parents))
            given = [factors.names[u] for u in parents]
            table = Table.of(table.variables, values, network.states, given)
        tables.append(table)
    return Network(tables, like=network.structure)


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
