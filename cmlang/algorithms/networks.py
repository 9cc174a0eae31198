"""Any model with numbers as a Bayesian network, which is what inference runs on."""

from collections.abc import Iterator, Sequence, Set
from math import prod

import numpy as np
from numpy.typing import NDArray

from cmlang.algorithms.inference import marginal_tables, posterior
from cmlang.errors import Error
from cmlang.models.base import NumericModel, derived
from cmlang.models.cells import States, check_shape, first_cell, normalised, show_configuration
from cmlang.models.composition import Composition
from cmlang.models.names import natural
from cmlang.models.network import Network
from cmlang.models.table import Table


def as_network(model: NumericModel) -> Network:
    """The network with the model's joint, on the DAG of Algorithm 10.

    A composition that is undefined is an error, whose culprit is the position of a table.
    """
    return model if isinstance(model, Network) else _factored(model)


def joint_table(model: NumericModel) -> Table:
    """The whole distribution as one table."""
    network = as_network(model)
    return model if isinstance(model, Table) else posterior(network, model.variables)


def check_unconditional(table: Table) -> None:
    if table.given:
        hint = "compose a table of what is given with it: p |> q"
        raise Error(
            f"`table {table.header}` is conditional, so it is no distribution by itself", hint
        )


def chain_rule(table: Table, shared: Set[str], order: Sequence[str]) -> Iterator[Table]:
    """The table given `shared`, as a conditional for each other variable, in the order given."""
    axes = [*(name for name in table.axes if name in shared), *order]
    if len(order) == 1 and table.variables == tuple(order):
        yield table
        return
    weights = table.along(axes)
    while len(axes) > len(shared):
        name = axes.pop()
        yield Table.of([name], normalised(weights, len(axes)), table.states, axes)
        weights = weights.sum(-1)


def impossible_rows(table: Table, shared: Sequence[str]) -> NDArray[np.bool_]:
    """For each state of the variables `shared`, whether the table gives it probability 0."""
    others = [name for name in table.axes if name not in shared]
    summed = tuple(range(len(shared), len(table.axes)))
    return np.asarray(~table.along([*shared, *others]).any(summed))


def without_gaps(table: Table, shared: Set[str]) -> Table:
    """A table that composes as this one does, but with anything: its rows of 0 become uniform."""
    given = [name for name in table.axes if name in shared]
    new = [name for name in table.axes if name not in shared]
    if not impossible_rows(table, given).any():
        return table
    if not new:
        return uniform(given, table.states)
    return Table.of(new, normalised(table.along(given + new), len(given)), table.states, given)


def uniform(names: Sequence[str], states: States) -> Table:
    shape = [len(states[name]) for name in names]
    check_shape(shape)
    return Table.of(names, np.full(shape, 1 / prod(shape)), states)


def gap(model: Composition, network: Network) -> tuple[int, dict[str, str]] | None:
    """The first table that gives 0 to shared states that `network` does not, and those states."""
    gaps = []
    for position, (table, part) in enumerate(zip(model.tables, model.structure.parts, strict=True)):
        shared = natural(part.shared)
        if not table.values.all() and (rows := impossible_rows(table, shared)).any():
            gaps.append((position, shared, rows))
    marginals = marginal_tables(network, [shared for _, shared, _ in gaps])
    for (position, shared, rows), marginal in zip(gaps, marginals, strict=True):
        if (reached := rows & (marginal.values > 0)).any():
            return position, first_cell(reached, shared, model.states)
    return None


def undefined(position: int, configuration: dict[str, str]) -> Error:
    cause = (
        f"table {position + 1} gives probability 0 to {show_configuration(configuration.items())}"
    )
    message = f"the composition is undefined: {cause}, and what comes before it does not"
    return Error(message, culprit=position)


@derived
def _factored(model: NumericModel) -> Network:
    if isinstance(model, Table):
        check_unconditional(model)
        model = Composition([model])
    assert isinstance(model, Composition)
    network = Network(
        conditional
        for table, (_, new, shared) in zip(model.tables, model.structure.parts, strict=True)
        for conditional in chain_rule(table, shared, natural(new))
    )
    if found := gap(model, network):
        raise undefined(*found)
    return network
