"""The formal ratio, a complete invariant of equivalence, and the imsets that restate it."""

from collections.abc import Iterable, Iterator
from itertools import combinations

from cmlang.algorithms.conversion import Directed, factors
from cmlang.models.graphs import NOBODY, Dag
from cmlang.models.report import check_report_size
from cmlang.models.structure import Column

Powers = dict[Column, int]  # A ratio: positive in the numerator, negative in the denominator.


def cancel(numerator: Iterable[Column], denominator: Iterable[Column]) -> Powers:
    powers: Powers = {}
    for columns, step in ((numerator, 1), (denominator, -1)):
        for column in columns:
            powers[column] = powers.get(column, 0) + step
    return {column: power for column, power in powers.items() if power and column}


def terms(model: Directed) -> tuple[list[Column], list[Column]]:
    """The columns and their S parts, or the families and their parents, in no fixed order."""
    if isinstance(model, Dag):
        return [pa | {node} for node, pa in model.parents.items()], list(model.parents.values())
    return list(model.columns), [part.shared for part in model.parts]


def formal_ratio(model: Directed) -> Powers:
    return cancel(*terms(model))


def standard_imset(model: Directed) -> Powers:
    """δ(N) - δ(∅) + Σ (δ(S) - δ(K)). Its values sum to 0, which fixes the one at ∅."""
    columns, shared = terms(model)
    imset = cancel([model.scope, *shared], columns)
    if at_empty := -sum(imset.values()):
        imset[NOBODY] = at_empty
    return imset


def characteristic_sets(model: Directed) -> Iterator[Column]:
    """The sets of two or more that lie in the family of one of their members."""
    parts = list(factors(model))
    sizes = ((min(len(part.column), 64), min(len(part.shared), 63)) for part in parts)
    check_report_size(sum(k * (2**k - 2**s) // 2 for k, s in sizes), "the characteristic imset")
    for column, new, _ in parts:
        for size in range(2, len(column) + 1):
            yield from (frozenset(c) for c in combinations(column, size) if not new.isdisjoint(c))
