"""The same distribution on an equivalent DAG or structure.

All work is on conditionals, within one family at a time, so no inference is needed. A row for
states that cannot occur is uniform.
"""

import numpy as np

from cmlang.algorithms.ancestry import topological_order
from cmlang.algorithms.arithmetic import without_underflow
from cmlang.algorithms.conversion import Directed, dag_to_structure, structure_to_dag
from cmlang.algorithms.networks import as_network, impossible_rows, uniform
from cmlang.errors import Error
from cmlang.models.base import NumericModel
from cmlang.models.cells import States, normalised
from cmlang.models.composition import Composition
from cmlang.models.graphs import Dag
from cmlang.models.names import natural
from cmlang.models.network import Network
from cmlang.models.structure import Part, Structure
from cmlang.models.table import Table


def reshaped(original: NumericModel, shape: Directed) -> Network | Composition:
    """A model on `shape`, which is equivalent to the original's. Tables that still fit are kept."""
    network = as_network(original)
    if isinstance(shape, Dag):
        return Network(_conditionals(network, shape).values(), like=shape)
    check_columns(shape)
    kept: dict[Part, Table] = {}
    if not isinstance(original, Network):
        model = as_composition(original)
        kept = dict(zip(model.structure.parts, model.tables, strict=True))
    on_column = {part.column: table for part, table in kept.items()}
    conditionals = _conditionals(network, structure_to_dag(shape))

    def table_for(part: Part) -> Table:
        made, old = _column(part, conditionals, network.states), on_column.get(part.column)
        return old if old is not None and _composes_alike(old, made, part) else made

    return Composition(kept[part] if part in kept else table_for(part) for part in shape.parts)


def as_composition(model: NumericModel) -> Composition:
    """A network gives its own tables, in a topological order."""
    if isinstance(model, Composition):
        return model
    if isinstance(model, Table):
        return Composition([model])
    composition = reshaped(model, dag_to_structure(as_network(model).structure))
    assert isinstance(composition, Composition)
    return composition


def check_columns(structure: Structure) -> None:
    if not all(structure.columns):
        raise Error("a model with numbers cannot have an empty column")


def _conditionals(network: Network, dag: Dag) -> dict[str, Table]:
    """Take the nodes from the last in `dag` to the first, and turn each one's wrong arrows round.

    Taken in the network's own order, each of those arrows is covered when its turn comes.
    """
    tables, old = dict(network.tables), network.structure
    rank = {name: k for k, name in enumerate(tables)}
    for name in reversed(topological_order(dag)):
        for child in sorted(dag.parents[name] - old.parents[name], key=rank.__getitem__):
            tables[name], tables[child] = _reversed(tables[name], tables[child])
    return tables


def _reversed(tail: Table, head: Table) -> tuple[Table, Table]:
    """P(a | Z) and P(b | Z, a) become P(a | Z, b) and P(b | Z), by Bayes's rule."""
    given = natural(tail.given)
    axes = [*given, *head.variables, *tail.variables]
    both, arithmetic = without_underflow(
        lambda way: way.times(way.enter(tail.along(axes)), way.enter(head.along(axes)))
    )
    with np.errstate(divide="ignore"):
        marginal = arithmetic.distribution(arithmetic.total(both, -1), len(given))
    posterior = arithmetic.distribution(both, len(axes) - 1)
    return (
        Table.of(tail.variables, posterior, head.states, axes[:-1]),
        Table.of(head.variables, marginal, head.states, given),
    )


def _composes_alike(old: Table, made: Table, part: Part) -> bool:
    """As a marginal of the joint does, so a perfect model stays perfect when its columns move."""
    shared = natural(part.shared)
    if old.given or impossible_rows(old, shared).any():
        return False
    one, other = (normalised(t.along(shared + natural(part.new)), len(shared)) for t in (old, made))
    return np.allclose(one, other, rtol=1e-12, atol=0)


def _column(part: Part, conditionals: dict[str, Table], states: States) -> Table:
    """The new variables given the shared. With nothing new, any table without a 0 will do."""
    new, shared = natural(part.new), natural(part.shared)
    if len(new) < 2:
        return conditionals[new[0]] if new else uniform(shared, states)
    product = np.ones(())
    for name in new:
        product = product * conditionals[name].along(shared + new)
    return Table.of(new, normalised(product, len(shared)), states, shared)
