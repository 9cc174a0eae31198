"""Conditional independence in the numbers themselves."""

from collections.abc import Iterator, Set
from itertools import combinations, product
from math import prod
from typing import NamedTuple

import numpy as np

from cmlang.algorithms.ancestry import closure
from cmlang.algorithms.chordal import perfect_dag
from cmlang.algorithms.equivalence import Shape, lost_independence
from cmlang.algorithms.factors import factors_of
from cmlang.algorithms.separation import Names, separated
from cmlang.algorithms.statements import defining_statements
from cmlang.errors import Error
from cmlang.models.cells import Array, first_cell
from cmlang.models.graphs import Graph
from cmlang.models.names import natural
from cmlang.models.network import Network
from cmlang.models.triple import Triple
from cmlang.progress import progress

TOLERANCE = 1e-9  # Relative. Far above rounding, and far below any dependence that was meant.
MOST_TESTED_GLOBALLY = 12  # Variables of a Markov network, all of whose subsets are tried.
_SMALL_CELLS = 2**16
_LEAST_GAP = 1e-300  # Below this, floats have too few digits for the tolerance.


class Dependence(NamedTuple):
    """States at which P(x, y | given) is `together`, and P(x | given) P(y | given) is `apart`."""

    x: dict[str, str]
    y: dict[str, str]
    given: dict[str, str]
    together: float
    apart: float


def dependence(network: Network, x: Names, y: Names, given: Names) -> Dependence | None:
    """A witness that X and Y are dependent. It leaves out variables that the others screen off."""
    if separated(network.structure, x, y, given):
        return None
    y = _met(network, x, y, given)
    x = _met(network, y, x, given)
    given = _met(network, x | y, given, frozenset())
    if prod(len(network.states[name]) for name in x | y | given) > _SMALL_CELLS:
        for a, b in product(natural(x), natural(y)):  # One pair may show it, in a small table.
            if found := _witness(network, {a}, {b}, given):
                return found
    return _witness(network, x, y, given)


def product_of_marginals(joint: Array, given: int, first: int) -> Array:
    """P(x | z) P(y | z) from P(x, y | z), which has `given` axes for z, then `first` for x."""
    x_axes, y_axes = tuple(range(given, given + first)), tuple(range(given + first, joint.ndim))
    return np.asarray(joint.sum(x_axes, keepdims=True) * joint.sum(y_axes, keepdims=True))


def failed_statement(shape: Shape, network: Network) -> tuple[Triple, Dependence] | None:
    """An independence of `shape` that the numbers do not have."""
    if lost_independence(shape, network.structure) is None:
        return None
    for x, y, given in sufficient_statements(shape, network):
        if found := dependence(network, x, y, given):
            return Triple(found.x, found.y, given), found
    return None


def sufficient_statements(shape: Shape, network: Network) -> Iterator[tuple[Names, Names, Names]]:
    """Each (X, Y, Z) to test. Together they imply all the independencies of `shape`.

    A Markov network that is not chordal needs all its separations if the numbers may have zeros.
    """
    if isinstance(shape, Graph):
        shape = perfect_dag(shape) or shape
    for names, given, others in defining_statements(shape):
        yield names, frozenset(others - names - given), given
    if not isinstance(shape, Graph) or all(t.values.all() for t in network.tables.values()):
        return
    if len(shape.scope) > MOST_TESTED_GLOBALLY:
        raise Error(
            "the numbers may have zeros, so each separation in the Markov network must be tested, "
            f"and the limit for that is {MOST_TESTED_GLOBALLY} variables"
        )
    sizes = range(len(shape.scope) - 1)
    for cut in progress([c for n in sizes for c in combinations(shape.variables, n)], "testing"):
        rest = shape.scope.difference(cut)
        while rest:
            piece = frozenset(closure(shape.neighbours, natural(rest)[:1], cut))
            rest -= piece
            yield piece, rest, frozenset(cut)


def _met(network: Network, start: Names, others: Names, given: Names) -> Names:
    """Those of `others` that are met first from `start`. They d-separate it from the rest."""
    factors = factors_of(network)
    first = [factors.number[name] for name in start]
    fixed = {factors.number[name] for name in others | given}
    tables = factors.around(first, factors.ancestors([*first, *fixed]), fixed)
    return others.intersection(factors.names[v] for owner in tables for v in factors.scopes[owner])


def _witness(network: Network, x: Set[str], y: Set[str], given: Names) -> Dependence | None:
    factors, sides = factors_of(network), (natural(x), natural(y), natural(given))
    names = [*sides[2], *sides[0], *sides[1]]
    kept = [factors.number[name] for name in names]
    weights, arithmetic = factors.summed(factors.at(factors.ancestors(kept), {}), kept)
    together = arithmetic.distribution(weights, len(given))
    apart = product_of_marginals(together, len(given), len(x))
    gaps = abs(together - apart)
    wrong = gaps > np.maximum(TOLERANCE * np.maximum(together, apart), _LEAST_GAP)
    if not wrong.any():
        return None
    wrong &= gaps >= gaps[wrong].max() / 2  # A clear case is the easiest to check.
    cell = first_cell(wrong, names, network.states)
    at_x, at_y, at_given = ({name: cell[name] for name in side} for side in sides)
    return Dependence(at_x, at_y, at_given, float(together[wrong][0]), float(apart[wrong][0]))
