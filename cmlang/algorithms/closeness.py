"""Whether two distributions agree."""

from collections.abc import Iterator, Sequence
from math import prod
from typing import NamedTuple

import numpy as np

from cmlang.algorithms.equivalence import equivalent
from cmlang.algorithms.inference import marginal_tables
from cmlang.algorithms.networks import as_network, joint_table
from cmlang.algorithms.reshaping import reshaped
from cmlang.models.base import NumericModel
from cmlang.models.cells import MOST_AXES, first_cell
from cmlang.models.network import Network
from cmlang.models.table import Table

_JOINT_CELLS = 2**20  # Past this, each cell of a joint is too small for the absolute tolerance.


class Mismatch(NamedTuple):
    """A cell at which two tables differ."""

    cell: dict[str, str]
    first: float
    second: float


def distributions_agree(
    left: NumericModel, right: NumericModel, relative: float, absolute: float
) -> bool:
    """Cell by cell. Large models are compared by their marginals on the families of both.

    Two distributions that agree on those have a divergence of 0 both ways, so they are one.
    """
    if left.scope != right.scope or _given(left) != _given(right):
        return False
    if isinstance(left, Table) and isinstance(right, Table):
        return mismatch(left, right, relative, absolute) is None
    if len(left.scope) <= MOST_AXES and prod(map(len, left.states.values())) <= _JOINT_CELLS:
        return mismatch(joint_table(left), joint_table(right), relative, absolute) is None
    one, other = as_network(left), as_network(right)
    if equivalent(one.structure, other.structure):
        turned = as_network(reshaped(other, one.structure)).tables
        each = relative / len(turned)  # The errors of the factors add up.
        if not any(mismatch(table, turned[name], each, 0) for name, table in one.tables.items()):
            return True
    return not any(mismatch(*pair, relative, absolute) for pair in _on_families(one, other))


def mismatch(one: Table, other: Table, relative: float, absolute: float) -> Mismatch | None:
    """The first cell that is not within the tolerance, for tables on the same variables."""
    ours, theirs = one.values, other.matched(one.states).along(one.axes)
    wrong = abs(ours - theirs) > np.maximum(relative * np.maximum(ours, theirs), absolute)
    if not wrong.any():
        return None
    cell = first_cell(wrong, one.axes, one.states)
    return Mismatch(cell, float(ours[wrong][0]), float(theirs[wrong][0]))


def _given(model: NumericModel) -> set[str]:
    return set(model.given) if isinstance(model, Table) else set()


def _on_families(one: Network, other: Network) -> Iterator[tuple[Table, Table]]:
    for owner in (one, other):
        families: list[Sequence[str]] = [table.axes for table in owner.tables.values()]
        yield from zip(
            marginal_tables(one, families), marginal_tables(other, families), strict=True
        )
