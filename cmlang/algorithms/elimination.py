"""Variable elimination: the one loop that all inference runs on.

Variables are numbers. Each step multiplies the factors of one variable into a table, its clique,
sums the variable out, and hands the result to a later step. All tables have their axes in the
order of the steps, so that one fits into another by a reshape.
"""

from collections.abc import Callable, Iterable, Sequence
from math import prod
from typing import TypeAlias

import numpy as np

from cmlang.algorithms.arithmetic import Arithmetic
from cmlang.models.cells import Array
from cmlang.progress import progress

Scope: TypeAlias = Sequence[int]
Factor: TypeAlias = tuple[Scope, Array]


def eliminate(
    factors: Iterable[Factor],
    order: Scope,
    kept: Scope,
    sizes: Sequence[int],
    arithmetic: Arithmetic,
    costs: Sequence[int] | None = None,
    visit: Callable[[Array, Array], object] | None = None,
    largest: int | None = None,
) -> Array | list[Factor]:
    """The product of the factors, with the variables of `order` summed out and the `kept` left.

    The `costs` of the steps measure progress, and `visit` sees each clique's table and its sum.
    At a clique of more than `largest` cells it stops, and gives the factors that are then left.
    """
    root, variables = len(order), [*order, *kept]
    rank = {v: k for k, v in enumerate(variables)}.__getitem__
    lengths = [sizes[v] for v in variables]
    times, total, length = arithmetic.times, arithmetic.total, lengths.__getitem__
    buckets: list[list[Factor]] = [[] for _ in range(root + 1)]
    for scope, values in factors:
        axes = ranks = [*map(rank, scope)]
        if len(ranks) > 1 and (axes := sorted(ranks)) != ranks:
            values = values.transpose([*map(ranks.index, axes)])
        buckets[axes[0] if axes and axes[0] < root else root].append((axes, values))
    for k in progress(range(root), "summing out", costs) if costs else range(root):
        bucket = buckets[k]
        if len(bucket) > 2:
            bucket.sort(key=_size, reverse=True)
        clique, table = bucket.pop()
        while bucket:
            scope, values = bucket.pop()
            if scope != clique:
                union = sorted({*clique, *scope})
                if len(union) > len(clique):
                    if largest and prod(map(length, union)) > largest:
                        bucket += [(clique, table), (scope, values)]
                        left = (factor for waiting in buckets[k:] for factor in waiting)
                        return [([variables[r] for r in ranks], rest) for ranks, rest in left]
                    table = table.reshape([lengths[r] if r in clique else 1 for r in union])
                if len(union) > len(scope):
                    values = values.reshape([lengths[r] if r in scope else 1 for r in union])
                clique = union
            table = times(table, values, order="C")
        message, separator = total(table, 0), clique[1:]
        if visit:
            visit(table, message)
        parent = separator[0] if separator and separator[0] < root else root
        buckets[parent].append((separator, message))
    table = np.empty(lengths[root:])
    table.fill(arithmetic.one)
    for scope, values in buckets[root]:
        if len(scope) < len(kept):
            values = values.reshape(
                [n if r in scope else 1 for r, n in enumerate(table.shape, root)]
            )
        times(table, values, table)
    return table


def entered(factors: list[Factor], arithmetic: Arithmetic) -> list[Factor]:
    """Factors of plain numbers, in the form that the arithmetic works on."""
    if not arithmetic.in_logs:
        return factors
    return [(scope, arithmetic.enter(values)) for scope, values in factors]


def _size(factor: Factor) -> int:
    return factor[1].size
