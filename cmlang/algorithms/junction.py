"""A planned elimination. Its cliques form a junction tree, each below the one it hands on to."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple, TypeAlias

import numpy as np

from cmlang.algorithms.arithmetic import BEST, Arithmetic
from cmlang.algorithms.elimination import Factor, Scope, eliminate, entered
from cmlang.algorithms.ordering import Step, is_hopeless
from cmlang.models.cells import Array, check_memory
from cmlang.progress import progress

_Part: TypeAlias = tuple[int, ...]  # Some variables of a clique, by their steps, in order.

_WORK = "exact inference"
_RECENT_SUMS = 24  # How far back to look for a smaller table to sum from.


class _Sum(NamedTuple):
    """`part` is `source` summed over some `axes`. A source of `None` is the clique itself."""

    part: _Part
    source: _Part | None
    axes: tuple[int, ...]


class JunctionTree:
    def __init__(self, steps: list[Step], kept: Scope = ()) -> None:
        self.steps = steps
        self.kept = kept
        self.order = [step.variable for step in steps]
        self.cells = [step.cells for step in steps]
        self.rank = {v: k for k, v in enumerate([*self.order, *kept])}
        self._plan: tuple[Sequence[Scope], list[_Part], list[list[_Sum]]] | None = None

    @cached_property
    def separators(self) -> list[_Part]:
        """What is left of each clique after its step."""
        return [tuple(sorted(map(self.rank.__getitem__, step.others))) for step in self.steps]

    @cached_property
    def _peak(self) -> int:
        """The most cells in use at once: sums that wait, and the tables of the step at hand."""
        peak, waiting, released = 0, 0, [0] * (len(self.rank) + 1)
        for k, (cells, separator) in enumerate(zip(self.cells, self.separators, strict=True)):
            peak = max(peak, waiting + 5 * cells // 2)
            released[separator[0] if separator else -1] += cells // 2
            waiting += cells // 2 - released[k]
        return peak

    def check_memory(self, held: int = 0) -> None:
        """`held` counts the cells that are kept on the way, beside those being worked on."""
        if is_hopeless(self.steps):
            check_memory(self.cells[-1], _WORK, "over ")
        if sum(self.cells) > 2**20:
            check_memory(self._peak + held, _WORK)

    def collect(
        self,
        factors: Iterable[Factor],
        sizes: Sequence[int],
        arithmetic: Arithmetic,
        visit: Callable[[Array, Array], object] | None = None,
    ) -> Array:
        """The product of the factors, summed to the variables kept."""
        table = eliminate(factors, self.order, self.kept, sizes, arithmetic, self.cells, visit)
        assert not isinstance(table, list)
        return table

    def marginals(
        self,
        factors: Iterable[Factor],
        sizes: Sequence[int],
        arithmetic: Arithmetic,
        wanted: Sequence[Scope],
    ) -> tuple[Array, list[Array]]:
        """The total of the product, and its sums on the wanted scopes, each within some clique.

        On the way down, each clique is scaled to agree with the one above it (the Hugin scheme).
        """
        upward: list[tuple[Array, Array]] = []
        whole = self.collect(factors, sizes, arithmetic, lambda *pair: upward.append(pair))
        targets, plan = self._way_down(wanted)
        times, over, total, _, least, _ = arithmetic
        sums: dict[_Part | None, Array] = {(): whole}
        for k in progress(range(len(plan))[::-1], "spreading", self.cells[::-1]):
            table, message = upward.pop()
            if separator := self.separators[k]:
                table = times(table, over(sums[separator], np.maximum(message, least)), order="C")
            sums[None] = table
            for part, source, axes in plan[k]:
                sums[part] = total(sums[source], axes) if axes else sums[source]
        return whole, [
            sums[part].transpose([part.index(self.rank[v]) for v in scope])
            if len(part) > 1
            else sums[part]
            for part, scope in zip(targets, wanted, strict=True)
        ]

    def best(self, factors: list[Factor], sizes: Sequence[int]) -> tuple[dict[int, int], float]:
        """The states at which the product is greatest, and its logarithm there."""
        choices = []

        def choose(table: Array, _: Array) -> None:
            choices.append(table.argmax(0).astype(np.min_scalar_type(len(table))))

        with np.errstate(divide="ignore"):
            greatest = self.collect(entered(factors, BEST), sizes, BEST, choose)
        states = [0] * len(choices)
        for k in reversed(range(len(choices))):
            states[k] = int(choices[k][tuple(states[r] for r in self.separators[k])])
        return dict(zip(self.order, states, strict=True)), float(greatest)

    def _way_down(self, wanted: Sequence[Scope]) -> tuple[list[_Part], list[list[_Sum]]]:
        """The wanted parts, and the sums to take from each clique. The last plan is kept."""
        plan = self._plan
        if plan is None or plan[0] != wanted:
            targets = [tuple(sorted(map(self.rank.__getitem__, scope))) for scope in wanted]
            parts: list[list[_Part]] = [[] for _ in self.steps]
            for part in sorted(filter(None, {*targets, *self.separators}), key=len, reverse=True):
                parts[part[0]].append(part)
            cliques = ((k, *separator) for k, separator in enumerate(self.separators))
            self._plan = plan = wanted, targets, list(map(_sums, cliques, parts))
        return plan[1:]


def _sums(clique: _Part, parts: list[_Part]) -> list[_Sum]:
    """Take each part from the last one before it that covers it. The larger parts come first."""
    sums = []
    for k, part in enumerate(parts):
        covers = frozenset(part).issubset
        source = next(filter(covers, reversed(parts[max(0, k - _RECENT_SUMS) : k])), None)
        axes = tuple([axis for axis, r in enumerate(source or clique) if r not in part])
        sums.append(_Sum(part, source, axes))
    return sums
