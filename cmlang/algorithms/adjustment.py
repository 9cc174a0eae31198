"""Adjustment sets and instruments, as questions of separation.

A set is valid for the total effect of X on Y exactly when it holds nothing that descends from a
proper causal path, and separates X from Y once the first arrow of each such path is gone
(Shpitser and others, 2010; van der Zander, Liśkiewicz and Textor, 2019).
"""

from collections.abc import Iterator
from typing import NamedTuple

from cmlang.algorithms.ancestry import closure, descendants
from cmlang.algorithms.connection import connected
from cmlang.algorithms.expansion import are_adjacent, expanded
from cmlang.algorithms.separation import Names, separated
from cmlang.algorithms.separators import Separators
from cmlang.models.graphs import NOBODY, Dag
from cmlang.models.names import natural


class Effect(NamedTuple):
    """`carriers` are the nodes after X on the paths of the effect, and `forbidden` all below them.

    `backdoor` is the DAG without the arrows from X to a carrier.
    """

    x: Names
    y: Names
    carriers: Names
    forbidden: Names
    backdoor: Dag


def total_effect(dag: Dag, x: Names, y: Names) -> Effect:
    carriers = closure(dag.parents, y, avoid=x) & descendants(dag, x)
    return _effect(dag, x, y, frozenset(carriers))


def direct_effect(dag: Dag, x: Names, y: Names) -> Effect:
    """dagitty's rule, which is for linear models: only arrows from X into Y carry the effect."""
    return _effect(dag, x, y, y & descendants(dag, x))


def _effect(dag: Dag, x: Names, y: Names, carriers: Names) -> Effect:
    parents = {**dag.parents, **{node: dag.parents[node] - x for node in carriers}}
    return Effect(x, y, carriers, frozenset(descendants(dag, carriers)), dag.with_parents(parents))


def instruments(dag: Dag, effect: Effect, observed: Names) -> Iterator[tuple[str, Names]]:
    """Each variable that some set of its and Y's ancestors makes an instrument, with such a set.

    The set must separate the variable from Y in the back-door graph, and leave it connected to X.
    If any does, the one nearest to Y does (van der Zander, Textor and Liśkiewicz, 2015).
    """
    graph, backdoor = expanded(dag), expanded(effect.backdoor)
    allowed = observed - effect.forbidden - effect.x - effect.y
    near_x, near_y = connected(graph, effect.x, NOBODY), connected(backdoor, effect.y, NOBODY)
    for name in natural(allowed):
        if name not in near_y:
            yield from [(name, NOBODY)] if name in near_x else []
        elif not are_adjacent(backdoor, name, min(effect.y)):
            instrument = frozenset([name])
            given = Separators(backdoor, effect.y, instrument, NOBODY, allowed).minimal()
            if given is not None and not separated(graph, instrument, effect.x, given):
                yield name, given
