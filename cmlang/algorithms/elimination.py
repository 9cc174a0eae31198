"""Variable elimination, and the junction tree that its tables form.

Variables are numbers. Each step multiplies the factors of one variable into a table, its clique,
sums the variable out, and hands the result to a later step, its parent. All tables have their
axes in the order of the steps, so that one fits into another by a reshape.
"""

from collections.abc import Callable, Iterable, Sequence
from operator import attrgetter
from typing import TypeAlias

import numpy as np

from cmlang.algorithms.arithmetic import BEST, Arithmetic
from cmlang.algorithms.ordering import elimination_order, is_hopeless
from cmlang.models.cells import Array, check_memory, check_shape
from cmlang.progress import progress

Scope: TypeAlias = Sequence[int]
Factor: TypeAlias = tuple[Scope, Array]

_size = attrgetter("size")
_WORK = "exact inference"
_RECENT_SUMS = 24


class JunctionTree:
    """The steps that leave only the variables `kept`, which form the root."""

    def __init__(self, scopes: Sequence[Scope], sizes: Sequence[int], kept: Scope = ()) -> None:
        steps = elimination_order(scopes, sizes, set(kept))
        self.cells = [step.cells for step in steps]
        self.order = [step.variable for step in steps] + list(kept)
        self.sizes = [sizes[v] for v in self.order]
        self.root = root = len(steps)
        self.is_hopeless = is_hopeless(steps)
        self.rank = {v: k for k, v in enumerate(self.order)}
        rank = self.rank.__getitem__
        self.cliques = [] if self.is_hopeless else [sorted(map(rank, s.others)) for s in steps]
        self.parents = [
            others[0] if others and others[0] < root else root for others in self.cliques
        ]
        for k, clique in enumerate(self.cliques):
            clique.insert(0, k)
        self.cliques.append(list(range(root, len(self.order))))

    def check_memory(self, held: int = 0) -> None:
        """`held` counts the cells that are kept on the way, beside the tables being worked on."""
        working = 3 * max(self.cells, default=0)
        if self.is_hopeless:
            check_memory(working, _WORK, "over ")
        if sum(self.cells) > 2**20:
            waiting, peak, released = 0, 0, [0] * (self.root + 1)
            for cells, size, parent, k in zip(
                self.cells, self.sizes, self.parents, range(self.root), strict=False
            ):
                peak = max(peak, waiting + 3 * cells)
                released[parent] += cells // size
                waiting += cells // size - released[k]
            check_memory(peak + held, _WORK)
        check_shape(self.sizes[self.root :])

    def collect(
        self,
        factors: Iterable[Factor],
        arithmetic: Arithmetic,
        sizes: Sequence[int] | None = None,
        visit: Callable[[Array, Array], object] | None = None,
    ) -> Array:
        """The product of the factors, summed to the root. `visit` sees each clique and its sum.

        In `sizes`, which goes by rank, a variable that is cut down to its observed state has 1.
        """
        cliques, root, rank = self.cliques, self.root, self.rank.__getitem__
        sizes = sizes or self.sizes
        times, total = arithmetic.times, arithmetic.total
        buckets: list[list[Array]] = [[] for _ in cliques]
        for scope, values in factors:
            ranks = list(map(rank, scope))
            ordered = sorted(ranks)
            if ordered != ranks:
                values = values.transpose(list(map(ranks.index, ordered)))
            home = ordered[0] if ordered and ordered[0] < root else root
            values = values.reshape([sizes[r] if r in ranks else 1 for r in cliques[home]])
            buckets[home].append(arithmetic.enter(values))
        for k in progress(range(root), "summing out", self.cells):
            bucket, clique, parent = buckets[k], cliques[k], self.parents[k]
            if len(bucket) > 2:
                bucket.sort(key=_size, reverse=True)
            table = bucket.pop()
            while bucket:
                table = times(table, bucket.pop(), order="C")
            message = total(table, 0)
            if visit:
                visit(table, message)
            shape = [sizes[r] if r in clique else 1 for r in cliques[parent]]
            buckets[parent].append(message.reshape(shape))
        table = np.full(sizes[root:], arithmetic.one)
        for values in buckets[root]:
            times(table, values, out=table)
        return table

    def marginals(
        self,
        factors: Iterable[Factor],
        wanted: Sequence[Scope],
        arithmetic: Arithmetic,
        sizes: Sequence[int],
    ) -> tuple[Array, list[Array]]:
        """The total of the product, and its sums on the wanted scopes, each within some clique."""
        upward: list[tuple[Array, Array]] = []
        total = self.collect(factors, arithmetic, sizes, lambda *pair: upward.append(pair))
        ranked = [[self.rank[v] for v in scope] for scope in wanted]
        targets = [tuple(sorted(ranks)) for ranks in ranked]
        separators = [tuple(clique[1:]) for clique in self.cliques[:-1]]
        requests: list[list[tuple[int, ...]]] = [[] for _ in self.cliques]
        for part in dict.fromkeys(targets + separators):
            if part:
                requests[part[0]].append(part)
        sums: dict[tuple[int, ...], Array] = {(): total}
        for k in progress(range(self.root)[::-1], "spreading", self.cells[::-1]):
            table, message = upward.pop()
            if separators[k]:
                change = arithmetic.over(sums[separators[k]], np.maximum(message, arithmetic.least))
                table = arithmetic.times(table, change)
            _sum_to_each(table, self.cliques[k], requests[k], arithmetic, sums)
        return total, [
            sums[part].transpose(list(map(part.index, ranks))) if len(part) > 1 else sums[part]
            for part, ranks in zip(targets, ranked, strict=True)
        ]

    def best(self, factors: Iterable[Factor]) -> tuple[dict[int, int], float]:
        """The states at which the product is greatest, and its logarithm there."""
        choices = []

        def choose(table: Array, _: Array) -> None:
            choices.append(table.argmax(0).astype(np.min_scalar_type(len(table))))

        with np.errstate(divide="ignore"):
            greatest = self.collect(factors, BEST, visit=choose)
        states = [0] * self.root
        for k in reversed(range(self.root)):
            states[k] = int(choices[k][tuple(states[r] for r in self.cliques[k][1:])])
        return dict(zip(self.order, states, strict=True)), float(greatest)


def _sum_to_each(
    table: Array,
    clique: Scope,
    parts: list[tuple[int, ...]],
    arithmetic: Arithmetic,
    sums: dict[tuple[int, ...], Array],
) -> None:
    """Put a clique's marginals in `sums`, each from the smallest one made so far that covers it."""
    made: list[tuple[Scope, Array]] = []
    for part in sorted(parts, key=len, reverse=True):
        axes, source = clique, table
        for others, values in made[-_RECENT_SUMS:]:
            if values.size < source.size and all(map(others.__contains__, part)):
                axes, source = others, values
        gone = tuple([axis for axis, r in enumerate(axes) if r not in part])
        sums[part] = arithmetic.total(source, gone) if gone else source
        made.append((part, sums[part]))
