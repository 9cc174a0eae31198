"""Entropy, mutual information and divergence, in bits."""

from collections.abc import Sequence
from math import fsum, prod

import numpy as np

from cmlang.algorithms.dependence import product_of_marginals
from cmlang.algorithms.inference import Evidence, marginal_tables, posterior
from cmlang.algorithms.marginalization import marginal_network
from cmlang.errors import Error
from cmlang.models.cells import Array, first_cell, normalised, show_configuration
from cmlang.models.network import Network

_SMALL_CELLS = 2**12
_ROUNDING = 1e-15  # What is left, for each bit, when two sums of logarithms should cancel.


def entropy(network: Network, x: Sequence[str], given: Sequence[str], evidence: Evidence) -> float:
    if not x:
        return 0.0
    if not evidence and _is_large(network, [*x, *given]):
        return _difference(_joint_entropy(network, [*x, *given]), _joint_entropy(network, given))
    joint = posterior(network, [*given, *x], evidence).values
    return _surprise(joint, normalised(joint, len(given)))


def mutual_information(
    network: Network, x: Sequence[str], y: Sequence[str], given: Sequence[str], evidence: Evidence
) -> float:
    if not x or not y:
        return 0.0
    if not evidence and _is_large(network, [*x, *y, *given]):
        return _difference(entropy(network, x, given, {}), entropy(network, x, [*y, *given], {}))
    joint = posterior(network, [*given, *x, *y], evidence).values
    together = normalised(joint, len(given))
    apart = product_of_marginals(together, len(given), len(x))
    return _difference(
        _surprise(joint, np.where(apart > 0, apart, together)), _surprise(joint, together)
    )


def divergence(one: Network, other: Network) -> float:
    """Kullback and Leibler's, from the marginals of the first on the families of both."""
    return _difference(_cross_entropy(one, other), _cross_entropy(one, one))


def _is_large(network: Network, names: Sequence[str]) -> bool:
    return prod(max(2, len(network.states[name])) for name in names) > _SMALL_CELLS


def _joint_entropy(network: Network, names: Sequence[str]) -> float:
    if not names:
        return 0.0
    marginal = marginal_network(network, set(names))
    return _cross_entropy(marginal, marginal)


def _cross_entropy(truth: Network, guess: Network) -> float:
    tables = [table.matched(truth.states) for table in guess.tables.values()]
    terms = []
    for table, weights in zip(
        tables, marginal_tables(truth, [t.axes for t in tables]), strict=True
    ):
        if (missed := (table.values == 0) & (weights.values > 0)).any():
            cell = show_configuration(first_cell(missed, table.axes, truth.states).items())
            cause = f"the second model gives probability 0 to {cell}, and the first does not"
            raise Error(f"the divergence is infinite: {cause}")
        terms.append(_surprise(weights.values, table.values))
    return fsum(terms)


def _surprise(weights: Array, probabilities: Array) -> float:
    """The mean of -log p. Cells of weight 0 count for nothing."""
    held = weights > 0
    return 0.0 - float((weights[held] * np.log2(probabilities[held])).sum())


def _difference(larger: float, smaller: float) -> float:
    gap = larger - smaller
    return gap if gap > _ROUNDING * (1 + larger) else 0.0
