"""New tables and models from the numbers of others."""

from collections.abc import Iterable

from cmlang.algorithms import marginalization, operators
from cmlang.algorithms.conversion import dag_to_structure
from cmlang.algorithms.inference import posterior
from cmlang.algorithms.intervention import intervened_composition, intervened_network
from cmlang.algorithms.networks import as_network
from cmlang.algorithms.reduction import reduced_form
from cmlang.algorithms.reshaping import as_composition, reshaped
from cmlang.errors import Error
from cmlang.language.commands.checks import as_model, as_shape, variables_in
from cmlang.language.commands.conversions import todag, tostructure
from cmlang.language.commands.numeric_checks import (
    as_numeric,
    as_table,
    composition_in,
    listed,
    network_in,
    shape_for_tables,
    states_only,
)
from cmlang.language.commands.probabilities import EXAMPLE
from cmlang.language.comparison import ABSOLUTE_TOLERANCE, RELATIVE_TOLERANCE
from cmlang.language.registry import AnyModel, Evidence, Order, Variables, command
from cmlang.models.base import Model, NumericModel, kind_of
from cmlang.models.composition import Composition
from cmlang.models.names import checked_names
from cmlang.models.network import Network
from cmlang.models.notation import in_order
from cmlang.models.table import Table


@command(f"{EXAMPLE}; tonetwork")
def tonetwork(model: AnyModel, *, order: Order | None = None) -> Network:
    """The network with the same joint, on the DAG that `todag` gives."""
    numeric = as_numeric(model)
    return as_network(numeric if order is None else reshaped(numeric, todag(numeric, order=order)))


@command("network { table a { 0.2 0.8 }; table b | a { 1 0; 0.3 0.7 } }; tocomposition")
def tocomposition(model: AnyModel, *, order: Order | None = None) -> Composition:
    """The compositional model with the same joint, on the structure that `tostructure` gives."""
    numeric = as_numeric(model)
    return as_composition(reshaped(numeric, tostructure(numeric, order=order)))


@command(f"{EXAMPLE}; perfectize")
def perfectize(model: AnyModel) -> Composition:
    """The same compositional model, with each table replaced by that marginal of the joint."""
    columns = [table.axes for table in composition_in(model).tables]
    return marginalization.composed_marginals(network_in(model), columns)


@command(f"{EXAMPLE}; marginalize b")
def marginalize(model: AnyModel, v: Variables) -> NumericModel:
    """A model of the marginal on V, of the same kind as the one given."""
    numeric, network = as_numeric(model), network_in(model)
    names = listed(network, v)
    if not names:
        raise Error("`marginalize` needs at least one variable to keep")
    if isinstance(numeric, Table):
        return posterior(network, names)
    marginal = marginalization.marginal_network(network, set(names))
    if isinstance(numeric, Network):
        return marginal
    return reshaped(marginal, reduced_form(dag_to_structure(marginal.structure)))


@command("decompose (<a>, <b>, <a, b, c>, <c, d>)")
def decompose(model: AnyModel) -> Model:
    """A decomposable model with the same joint: its marginals on the cliques of a triangulation.

    A model without numbers gives just the cliques, as a structure.
    """
    states = model.states if isinstance(model, NumericModel) else {}
    sizes = dict.fromkeys(as_model(model).scope, 2) | {v: len(states[v]) for v in states}
    cliques = marginalization.decomposable_cover(as_shape(model), sizes)
    return project(model, cliques) if isinstance(model, NumericModel) else cliques


@command(f"{EXAMPLE}; project (<a>, <b>)")
def project(model: AnyModel, p: AnyModel) -> NumericModel:
    """The model's marginals on the columns of P, composed. A DAG gives a network."""
    network, shape = network_in(model), shape_for_tables(p)
    variables_in(network, shape.scope)
    return marginalization.projection(network, shape)


@command(f"{EXAMPLE}; do b = 1")
def do(model: AnyModel, settings: Evidence) -> NumericModel:
    """The model after an intervention: each variable that is set loses its causes.

    In a compositional model, the column that brings the variable in must bring in no other.
    """
    numeric, network = as_numeric(model), network_in(model)
    states = states_only(network, settings)
    if isinstance(numeric, Network):
        return intervened_network(numeric, states)
    return intervened_composition(as_composition(numeric), states)


@command("anticipate (table b { 1/2 1/2 }) (table a, b { 0.1 0.2; 0.3 0.4 }) {a}")
def anticipate(p: AnyModel, q: AnyModel, v: Variables) -> Table:
    """The anticipating operator: P times Q's marginal on what V adds to P, composed with Q.

    With K the variables of r, `r |> p |> q` equals `r |> (anticipate p q K)`.
    """
    return operators.anticipated(as_table(p), as_table(q), set(checked_names(v)))


@command("ipf [table a { 0.3 0.7 }, table b { 0.4 0.6 }]")
def ipf(tables: Iterable[NumericModel] | Composition) -> Table:
    """Iterative proportional fitting: the table of greatest entropy that has these marginals.

    It is an error if no table has them all.
    """
    if isinstance(tables, Composition):
        tables = tables.tables
    if not isinstance(tables, Iterable) or isinstance(tables, str):
        raise Error(f"expected a list of tables, but this is {kind_of(tables)}", "write [p, q, r]")
    items = in_order(tables) if isinstance(tables, set | frozenset) else tables
    marginals = [as_table(item) for item in items]
    if not marginals:
        raise Error("`ipf` needs at least one table")
    return operators.proportional_fit(marginals, RELATIVE_TOLERANCE, ABSOLUTE_TOLERANCE)
