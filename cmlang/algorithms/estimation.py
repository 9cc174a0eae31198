"""Tables from data, by counting."""

from math import prod

import numpy as np

from cmlang.algorithms.conversion import Directed
from cmlang.algorithms.networks import impossible_rows, without_gaps
from cmlang.algorithms.sampling import cell_numbers, layouts
from cmlang.errors import note
from cmlang.models.cells import Array, first_cell, normalised, show_configuration
from cmlang.models.composition import Composition
from cmlang.models.graphs import Dag
from cmlang.models.names import counted, natural, spell
from cmlang.models.network import Network
from cmlang.models.rows import MISSING, Rows
from cmlang.models.table import Table
from cmlang.progress import progress

_MOST_NAMED = 5


def fitted(
    shape: Directed, rows: Rows, pseudocount: float, weights: Array | None
) -> Network | Composition:
    """Each table from the rows that have all its variables, with `pseudocount` more in each cell.

    Notes tell of missing cells, and of given or shared states that no row has.
    """
    missing = {v: n for v, codes in rows.codes.items() if (n := int((codes == MISSING).sum()))}
    tables: list[Table] = []
    unseen: list[tuple[int, str]] = []
    for given, names in progress(layouts(shape, rows.states), "counting"):
        counts = _counts(
            rows, given + names, [name for name in given + names if name in missing], weights
        )
        table = Table.of(names, normalised(counts + pseudocount, len(given)), rows.states, given)
        shared = given if isinstance(shape, Dag) else natural(shape.parts[len(tables)].shared)
        empty = impossible_rows(Table.of(names, counts, rows.states, given), shared)
        if empty.any():
            row = show_configuration(first_cell(empty, shared, rows.states).items()) or "any state"
            unseen.append((int(empty.sum()), f"{row} in `table {table.header}`"))
        tables.append(without_gaps(table, set(shared)))
    if missing:
        where = _some([f"{count:,} of {spell(name)}" for name, count in missing.items()])
        cells = counted(sum(missing.values()), "missing cell")
        note(f"the data has {cells} ({where}); a table counts the rows with all its variables")
    if unseen:
        configurations = counted(sum(count for count, _ in unseen), "configuration")
        where = _some([text for _, text in unseen])
        note(
            f"the data never shows {configurations} ({where}); each such row of a table is uniform"
        )
    return Network(tables, like=shape) if isinstance(shape, Dag) else Composition(tables)


def _counts(rows: Rows, names: list[str], incomplete: list[str], weights: Array | None) -> Array:
    cells = cell_numbers(rows.codes, names, rows.states, len(rows))
    if incomplete:
        complete = np.all([rows.codes[name] != MISSING for name in incomplete], axis=0)
        cells, weights = cells[complete], None if weights is None else weights[complete]
    shape = [len(rows.states[name]) for name in names]
    return np.bincount(cells, weights, minlength=prod(shape)).reshape(shape).astype(np.float64)


def _some(texts: list[str]) -> str:
    return "; ".join(texts[:_MOST_NAMED]) + "; …" * (len(texts) > _MOST_NAMED)
