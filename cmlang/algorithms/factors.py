"""A network's tables by number, and which of them a question needs."""

from collections.abc import Container, Iterable, Mapping, Set
from functools import cached_property
from typing import TypeAlias

import numpy as np

from cmlang.algorithms.ancestry import closure
from cmlang.algorithms.arithmetic import Arithmetic, without_underflow
from cmlang.algorithms.elimination import Factor, Scope, eliminate, entered
from cmlang.algorithms.junction import JunctionTree
from cmlang.algorithms.ordering import elimination_order
from cmlang.models.base import derived
from cmlang.models.cells import Array, check_shape
from cmlang.models.network import Network

Observed: TypeAlias = Mapping[int, int]

_ALL = slice(None)
_UNPLANNED_CELLS = 2**12


class Factors:
    """Variables are numbered in a topological order. One of a single state is in no scope."""

    def __init__(self, network: Network) -> None:
        self.names = list(network.tables)
        self.number = {name: v for v, name in enumerate(self.names)}
        self.states = list(network.states.values())
        self.sizes = sizes = list(map(len, self.states))
        number = self.number.__getitem__
        self.scopes = self.varying([[*map(number, t.states)] for t in network.tables.values()])
        self.values = [table.values for table in network.tables.values()]
        if 1 in sizes:
            self.values = [values.squeeze() for values in self.values]
        self.owners: list[list[int]] = [[] for _ in sizes]  # Of the tables that a variable is in.
        self._degrees = [0] * len(sizes)
        for owner, scope in enumerate(self.scopes):
            for v in scope:
                self.owners[v].append(owner)
                self._degrees[v] += len(scope) - 1

    @cached_property
    def tree(self) -> JunctionTree:
        return JunctionTree(elimination_order(self.scopes, self.sizes))

    def summed(self, tables: list[Factor], kept: Scope = ()) -> tuple[Array, Arithmetic]:
        """The product of some tables, summed to the variables kept, and how to read its numbers.

        Those with few neighbours go first, while the tables are small. Only the rest is planned.
        """
        sizes, scopes = self.sizes, [scope for scope, _ in tables]
        if len(kept) > 1:
            check_shape([sizes[v] for v in kept])
        order = sorted(set().union(*scopes).difference(kept), key=self._degrees.__getitem__)

        def work(arithmetic: Arithmetic) -> Array:
            start = entered(tables, arithmetic)
            left = eliminate(start, order, kept, sizes, arithmetic, largest=_UNPLANNED_CELLS)
            if not isinstance(left, list):
                return left
            tree = JunctionTree(elimination_order([scope for scope, _ in left], sizes, kept), kept)
            tree.check_memory()
            return tree.collect(left, sizes, arithmetic)

        return without_underflow(work)

    def varying(self, scopes: list[list[int]]) -> list[list[int]]:
        """The scopes without the variables of a single state."""
        sizes = self.sizes
        return [[v for v in scope if sizes[v] > 1] for scope in scopes] if 1 in sizes else scopes

    def observed(self, evidence: Mapping[str, str]) -> dict[int, int]:
        numbered = ((self.number[name], state) for name, state in evidence.items())
        return {v: self.states[v].index(state) for v, state in numbered if self.sizes[v] > 1}

    def ancestors(self, start: Iterable[int], known: Container[int] = ()) -> set[int]:
        """`start` and its ancestors. The search does not enter `known`."""
        return closure(self.scopes, start, known)

    def around(
        self, start: Iterable[int], among: Container[int], fixed: Container[int]
    ) -> set[int]:
        """The tables `among` some that are linked to `start` by variables that are not fixed."""
        scopes, owners, found = self.scopes, self.owners, set()
        reached = set(start)
        queue = list(reached)
        for variable in queue:
            for owner in owners[variable]:
                if owner in among and owner not in found:
                    found.add(owner)
                    for v in scopes[owner]:
                        if v not in reached and v not in fixed:
                            reached.add(v)
                            queue.append(v)
        return found

    def at(self, owners: Iterable[int], observed: Observed) -> list[Factor]:
        """Some tables, at the observed states."""
        factors: list[Factor] = []
        untouched = observed.keys().isdisjoint
        for owner in sorted(owners):
            scope, values = self.scopes[owner], self.values[owner]
            if not untouched(scope):
                values = values[tuple([observed.get(v, _ALL) for v in scope])]
                scope = [v for v in scope if v not in observed]
            factors.append((scope, values))
        return factors

    def can_occur(self, findings: Set[int], observed: Observed) -> bool:
        """Whether some findings are possible, where only their own tables are in doubt.

        One possible case shows it, and the likeliest state of each ancestor in turn is often one.
        """
        case = dict(observed)
        for v in sorted(self.ancestors(findings, observed)):
            row = self.values[v][tuple(map(case.__getitem__, self.scopes[v][:-1]))]
            if v not in case:
                case[v] = row.argmax()
            elif not row[case[v]]:
                weight, arithmetic = self.summed(self._restrictions(findings, observed))
                return bool(arithmetic.is_possible(weight))
        return True

    def _restrictions(self, findings: Set[int], observed: Observed) -> list[Factor]:
        """The tables that could rule findings out. One without a 0 allows whatever is above it."""
        found: list[Factor] = []
        queue, seen = sorted(findings), set(findings)
        for owner in queue:
            ((scope, values),) = self.at([owner], observed)
            if np.count_nonzero(values) < values.size:
                found.append((scope, values))
                queue += [v for v in scope if v not in seen]
                seen.update(scope)
        return found

    def narrowed(self, observed: Observed) -> list[Factor]:
        """All the tables. An observed variable keeps its axis, with only its observed state."""
        factors: list[Factor] = list(zip(self.scopes, self.values, strict=True))
        cuts = {v: slice(state, state + 1) for v, state in observed.items()}
        for owner in {owner for v in observed for owner in self.owners[v]}:
            scope, values = factors[owner]
            factors[owner] = scope, values[tuple([cuts.get(v, _ALL) for v in scope])]
        return factors


@derived
def factors_of(network: Network) -> Factors:
    return Factors(network)
