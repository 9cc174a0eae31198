"""Random tables, and random cases. One seed always gives the same."""

from collections.abc import Mapping, Sequence
from math import prod

import numpy as np
from numpy.typing import NDArray

from cmlang.algorithms.conversion import Directed
from cmlang.models.cells import States, check_memory, check_shape, normalised
from cmlang.models.composition import Composition
from cmlang.models.graphs import Dag
from cmlang.models.names import natural
from cmlang.models.network import Network
from cmlang.models.rows import Codes, Rows, code_type
from cmlang.models.table import Table
from cmlang.progress import progress

_WORKING_COLUMNS = 5


def layouts(shape: Directed, states: States) -> list[tuple[list[str], list[str]]]:
    """The given and the other variables of each table of a model, which must fit in memory."""
    if isinstance(shape, Dag):
        found = [(natural(shape.parents[name]), [name]) for name in shape.variables]
    else:
        found = [([], natural(column)) for column in shape.columns]
    shapes = [[len(states[name]) for name in given + names] for given, names in found]
    for sizes in shapes:
        check_shape(sizes)
    check_memory(2 * sum(map(prod, shapes)), "the tables")
    return found


def random_model(shape: Directed, states: States, seed: int) -> Network | Composition:
    """Each distribution is drawn uniformly from all there are, so none has a 0."""
    generator, tables = np.random.default_rng(seed), []
    for given, names in layouts(shape, states):
        draws = generator.random([len(states[name]) for name in given + names])
        weights = -np.log(np.maximum(draws, 2.0**-53))
        tables.append(Table.of(names, normalised(weights, len(given)), states, given))
    return Network(tables, like=shape) if isinstance(shape, Dag) else Composition(tables)


def sampled(network: Network, count: int, seed: int) -> Rows:
    """All the cases at once, a variable at a time, parents first."""
    types = {name: code_type(len(states)) for name, states in network.states.items()}
    row_bytes = sum(kind.itemsize for kind in types.values())
    check_memory(count * row_bytes // 8 + count * _WORKING_COLUMNS, "the sample")
    generator = np.random.default_rng(seed)
    codes: dict[str, Codes] = {}
    for name in progress(list(network.tables), "sampling"):
        table = network.tables[name]
        bounds = table.values.reshape(-1, table.values.shape[-1]).cumsum(1)
        bounds /= bounds[:, -1:]  # A last state of probability 0 starts at exactly 1.
        rows = cell_numbers(codes, table.given, network.states, count)
        draws = generator.random(count)
        codes[name] = np.zeros(count, types[name])
        for bound in bounds.T[:-1]:
            codes[name] += draws >= bound.take(rows)
    return Rows({name: codes[name] for name in network.variables}, network.states)


def cell_numbers(
    codes: Mapping[str, Codes], names: Sequence[str], states: States, count: int
) -> NDArray[np.intp]:
    """Where each of `count` cases falls in a flat table over `names`."""
    cells = np.zeros(count, np.intp)
    for name in names:
        cells *= len(states[name])
        cells += codes[name]
    return cells
