"""A network's tables by number, and which of them a question needs."""

from collections.abc import Container, Iterable, Mapping
from functools import cached_property
from typing import TypeAlias

from cmlang.algorithms.elimination import Factor, JunctionTree
from cmlang.models.base import derived
from cmlang.models.network import Network

Observed: TypeAlias = Mapping[int, int]

_ALL = slice(None)


class Factors:
    """Variables are numbered in a topological order. One of a single state is in no scope."""

    def __init__(self, network: Network) -> None:
        self.names = list(network.tables)
        self.number = {name: v for v, name in enumerate(self.names)}
        self.states = list(network.states.values())
        self.sizes = sizes = list(map(len, self.states))
        number = self.number.__getitem__
        self.scopes = [list(map(number, table.states)) for table in network.tables.values()]
        self.values = [table.values for table in network.tables.values()]
        if 1 in sizes:
            self.scopes = [[v for v in scope if sizes[v] > 1] for scope in self.scopes]
            self.values = [values.squeeze() for values in self.values]
        self.owners: list[list[int]] = [[] for _ in sizes]  # Of the tables that a variable is in.
        for owner, scope in enumerate(self.scopes):
            for v in scope:
                self.owners[v].append(owner)

    @cached_property
    def tree(self) -> JunctionTree:
        return JunctionTree(self.scopes, self.sizes)

    def observed(self, evidence: Mapping[str, str]) -> dict[int, int]:
        numbered = ((self.number[name], state) for name, state in evidence.items())
        return {v: self.states[v].index(state) for v, state in numbered if self.sizes[v] > 1}

    def ancestors(self, start: Iterable[int], known: Container[int] = ()) -> set[int]:
        """`start` and its ancestors. The search does not enter `known`."""
        scopes, reached = self.scopes, set(start)
        queue = list(reached)
        for owner in queue:
            for v in scopes[owner]:
                if v not in reached and v not in known:
                    reached.add(v)
                    queue.append(v)
        return reached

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
