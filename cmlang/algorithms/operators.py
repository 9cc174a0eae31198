"""Operations on whole tables: the anticipating operator and iterative proportional fitting."""

from collections.abc import Sequence, Set
from itertools import combinations

import numpy as np

from cmlang.algorithms.closeness import Mismatch, mismatch
from cmlang.algorithms.networks import joint_table, uniform
from cmlang.errors import Error
from cmlang.models.cells import normalised, show_configuration
from cmlang.models.composition import Composition
from cmlang.models.names import natural
from cmlang.models.notation import show
from cmlang.models.table import Table
from cmlang.progress import progress

MOST_SWEEPS = 20_000
_SETTLED = 1e-14  # The relative change in a sweep that is only rounding.


def marginal(table: Table, names: Set[str]) -> Table:
    """An unconditional table summed to those of its variables that are among `names`."""
    gone = tuple(axis for axis, name in enumerate(table.axes) if name not in names)
    kept = [name for name in table.axes if name in names]
    return Table.of(kept, np.asarray(table.values.sum(gone)), table.states)


def inconsistency(p: Table, q: Table, relative: float, absolute: float) -> Mismatch | None:
    """Where the marginals on the shared variables differ, if they do."""
    return mismatch(marginal(p, q.scope), marginal(q, p.scope), relative, absolute)


def anticipated(p: Table, q: Table, names: Set[str]) -> Table:
    """p times q's marginal on those of `names` that p lacks, composed with q."""
    ahead = (names - p.scope) & q.scope
    try:
        return joint_table(Composition([p, marginal(q, ahead), q] if ahead else [p, q]))
    except Error as error:
        raise Error(error.message.replace("table 3", "table 2"), error.hint) from None


def proportional_fit(tables: Sequence[Table], relative: float, absolute: float) -> Table:
    """Start from the uniform table, and compose each table with it in turn until it settles."""
    model = Composition(tables)
    for (i, p), (j, q) in combinations(enumerate(model.tables, 1), 2):
        if p.scope & q.scope and (found := inconsistency(p, q, relative, absolute)):
            raise Error(f"tables {i} and {j} are inconsistent: {_two_sides(found)}")
    names = natural(model.scope)
    values = uniform(names, model.states).values.copy()
    targets = [
        (table.along(names), tuple(k for k, name in enumerate(names) if name not in table.scope))
        for table in model.tables
    ]
    settled = False
    for _ in progress(range(MOST_SWEEPS), "fitting"):
        before = values.copy()
        for target, others in targets:
            sums = values.sum(others, keepdims=True)
            np.divide(values, sums, out=values, where=sums > 0)
            values *= target
        if settled := bool((abs(values - before) <= _SETTLED * (values + absolute)).all()):
            break
    fit = Table.of(names, values, model.states)
    for number, table in enumerate(model.tables, 1):
        if found := inconsistency(table, fit, relative, absolute):
            cause = "no distribution has all these marginals, so the fitting cycles"
            if not settled:
                cause = f"the fitting has not settled after {MOST_SWEEPS:,} sweeps"
            raise Error(f"{cause}: in table {number} and in the fit, {_two_sides(found)}")
    return Table.of(names, normalised(values), model.states)


def _two_sides(found: Mismatch) -> str:
    cell = show_configuration(found.cell.items())
    return f"{cell} has probability {show(found.first)} and {show(found.second)}"
