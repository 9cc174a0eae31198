"""Exact answers from a network, without its joint. Names and states are checked already."""

from collections.abc import Mapping, Sequence
from math import exp, inf, log
from sys import float_info
from typing import TypeAlias

import numpy as np

from cmlang.algorithms.arithmetic import without_underflow
from cmlang.algorithms.elimination import Scope, entered
from cmlang.algorithms.factors import Factors, Observed, factors_of
from cmlang.algorithms.junction import JunctionTree
from cmlang.algorithms.ordering import elimination_order
from cmlang.errors import Error, note
from cmlang.models.cells import Array, TooLarge, check_shape, first_cell, show_configuration
from cmlang.models.marginals import Configuration
from cmlang.models.names import natural
from cmlang.models.network import Network
from cmlang.models.table import Table
from cmlang.progress import progress

Evidence: TypeAlias = Mapping[str, str]

_MOST_SHOWN = 12
_FEW_QUESTIONS = 3


def posterior(
    network: Network,
    variables: Sequence[str],
    evidence: Evidence | None = None,
    given: Sequence[str] = (),
) -> Table:
    """P(variables | given, evidence), from only the tables that bear on it.

    A row for given states that cannot occur is uniform, with a note.
    """
    factors, evidence = factors_of(network), evidence or {}
    observed = factors.observed(evidence)
    asked = [factors.number[name] for name in (*given, *variables)]
    free = [v for v in asked if v not in observed]
    needed = factors.around(free, factors.ancestors([*asked, *observed]), observed)
    weights, arithmetic = factors.summed(factors.at(needed, observed), free)
    possible = arithmetic.is_possible(weights)
    if not np.count_nonzero(possible) or not factors.can_occur(observed.keys() - needed, observed):
        raise _impossible(evidence)
    if given and not (rows := possible.any(tuple(range(len(given), len(free))))).all():
        row = show_configuration(first_cell(~rows, given, network.states).items())
        note(f"{row} has probability 0, so its row is uniform, as is any other such row")
    values = _with_observed(arithmetic.distribution(weights, len(given)), asked, factors, observed)
    return Table.of(variables, values, network.states, given)


def probability(network: Network, event: Evidence, evidence: Evidence) -> float:
    """P(event | evidence). No table over the event's variables is made, unless there is one."""
    if len(event) == 1:
        ((name, state),) = event.items()
        table = posterior(network, [name], evidence)
        if (number := float(table.values[table.states[name].index(state)])) >= float_info.min:
            return number
    before = _log_probability(network, evidence)
    if before == -inf:
        raise _impossible(evidence)
    if any(evidence.get(name, state) != state for name, state in event.items()):
        return 0.0
    logarithm = min(0.0, _log_probability(network, {**evidence, **event}) - before)
    if -inf < logarithm < log(float_info.min):
        note(f"the probability is about 1e{logarithm / log(10):.0f}, too small for a float to hold")
    return exp(logarithm)


def marginal_tables(
    network: Network, columns: Sequence[Sequence[str]], evidence: Evidence | None = None
) -> list[Table]:
    """The posterior of each column, from one pass up a junction tree and one down.

    If the tree would not fit in memory, each column is asked about by itself. The deepest come
    first, as they are the likeliest to be refused.
    """
    factors, evidence = factors_of(network), evidence or {}
    scopes = [[factors.number[name] for name in column] for column in columns]
    wanted = factors.varying(scopes)
    joins = [s for s in wanted if len(s) > 1 and not set(s).issubset(factors.scopes[max(s)])]
    tree = _tree_for(factors, joins) if len(columns) > _FEW_QUESTIONS else None
    if tree is None:
        places = sorted(range(len(columns)), key=lambda k: -max(scopes[k], default=0))
        found = {k: posterior(network, columns[k], evidence) for k in progress(places, "marginals")}
        return [found[k] for k in range(len(columns))]
    observed = factors.observed(evidence)
    sizes = [1 if v in observed else size for v, size in enumerate(factors.sizes)]
    tables = factors.narrowed(observed) + [(s, np.ones([sizes[v] for v in s])) for s in joins]
    (total, sums), arithmetic = without_underflow(
        lambda way: tree.marginals(entered(tables, way), sizes, way, wanted)
    )
    if not arithmetic.is_possible(total):
        raise _impossible(evidence)
    return [
        Table.of(
            column,
            _with_observed(arithmetic.distribution(weights), scope, factors, observed),
            network.states,
        )
        for column, scope, weights in zip(columns, scopes, sums, strict=True)
    ]


def most_probable(network: Network, evidence: Evidence) -> Configuration:
    factors = factors_of(network)
    observed = factors.observed(evidence)
    tables = factors.at(range(len(factors.names)), observed)
    tree = JunctionTree(elimination_order([scope for scope, _ in tables], factors.sizes))
    tree.check_memory(sum(tree.cells) // 8)
    best, log_weight = tree.best(tables, factors.sizes)
    if log_weight == -inf:
        raise _impossible(evidence)
    best |= observed
    states = {name: network.states[name][best.get(v, 0)] for name, v in factors.number.items()}
    log_share = min(0.0, log_weight - _log_probability(network, evidence))
    return Configuration({name: states[name] for name in natural(states)}, log_share)


def _log_probability(network: Network, evidence: Evidence) -> float:
    factors = factors_of(network)
    observed = factors.observed(evidence)
    tables = factors.at(factors.ancestors(observed), observed)
    weight, arithmetic = factors.summed(tables)
    return arithmetic.log(weight)


def _tree_for(factors: Factors, joins: Sequence[Scope]) -> JunctionTree | None:
    """A tree with each of `joins` within a clique, as each family is, if there is room for it."""
    tree = factors.tree
    if joins:
        tree = JunctionTree(elimination_order([*factors.scopes, *joins], factors.sizes))
    try:
        tree.check_memory(2 * sum(tree.cells))
    except TooLarge:
        return None
    return tree


def _with_observed(values: Array, scope: Scope, factors: Factors, observed: Observed) -> Array:
    """A distribution of the free variables of a scope, with the others at their one state."""
    if values.ndim == len(scope) and observed.keys().isdisjoint(scope):
        return values
    shape = [factors.sizes[v] for v in scope]
    check_shape(shape)
    whole = np.zeros(shape)
    part = whole[(*(observed.get(v, slice(None)) for v in scope), ...)]
    part[...] = values.reshape(part.shape)
    return whole


def _impossible(evidence: Evidence) -> Error:
    shown = show_configuration(list(evidence.items())[:_MOST_SHOWN])
    more = ", …" * (len(evidence) > _MOST_SHOWN)
    return Error(f"the evidence is impossible: {shown}{more} has probability 0")
