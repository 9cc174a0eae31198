"""The DAGs of an equivalence class: how many there are, and the one with a given index.

This is clique-picking (Wienöbst, Bannach and Liśkiewicz, arXiv 2012.09679). The reversible arrows
form a chordal graph. Each way to direct it starts with some order of some maximal clique, and
that cuts the rest into smaller chordal graphs, the flowers, which are directed independently.

A flower is the part of the clique tree that is entered over one separator, and is held together
by larger ones. Flowers nest. So each tree edge can be given a weight, such that the ways to go on
from a clique are the product of the weights of all edges, taken away from that clique.
"""

from bisect import bisect_right
from collections.abc import Iterator
from fractions import Fraction
from itertools import accumulate, pairwise
from math import factorial, lcm, prod
from typing import NamedTuple

from cmlang.algorithms.essential import compelled_parents
from cmlang.algorithms.permutations import count_orders, nth_order
from cmlang.models.base import derived
from cmlang.models.graphs import Dag
from cmlang.models.names import natural

Names = frozenset[str]
Flower = tuple[int, Names]  # The clique at which it is entered, and the separator.
Weight = int | Fraction


class _Pick(NamedTuple):
    """A clique that can start a flower."""

    clique: int
    banned: tuple[Names, ...]  # Orders that begin so are counted at a clique nearer the entry.
    orders: int
    onward: Weight  # The ways to go on, relative to those from the entry.


class _Menu(NamedTuple):
    """A flower's picks. The members before pick k number `starts[k] * unit`."""

    picks: list[_Pick]
    starts: list[int]
    unit: int

    @property
    def size(self) -> int:
        return self.starts[-1] * self.unit


class EquivalenceClass:
    def __init__(self, dag: Dag) -> None:
        self._dag = dag
        self._compelled = compelled_parents(dag)
        self._cliques: list[set[str]] = []
        self._edges: list[list[Flower]] = []  # From each clique, largest separator first.
        self._roots: list[Flower] = []
        self._weights: dict[Flower, Weight] = {}
        self._menus: dict[Flower, _Menu] = {}
        self._grow_clique_trees()
        flowers = {flower for edges in self._edges for flower in edges}
        for flower in sorted(flowers, key=lambda flower: -len(flower[1])):
            self._weights[flower] = self._weigh(flower)
        self.size = prod(self._menu(root).size for root in self._roots)

    def member(self, index: int) -> Dag:
        """Each index below `size` gives another DAG."""
        order: list[str] = []
        pending = self._shared_out(self._roots, index)
        while pending:
            flower, index = pending.pop()
            picks, starts, unit = self._menu(flower)
            chosen = bisect_right(starts, index // unit) - 1
            pick = picks[chosen]
            index, order_index = divmod(index - starts[chosen] * unit, pick.orders)
            nested = (flower[1], *pick.banned, self._cliques[pick.clique])
            order += nth_order([natural(b - a) for a, b in pairwise(nested)], order_index)
            pending += self._shared_out(list(self._flowers_around(pick.clique, flower[1])), index)
        return self._directed_by(order)

    def _grow_clique_trees(self) -> None:
        """A node joins the clique of its latest reversible parent, or starts one beside it."""
        home: dict[str, int] = {}
        depth, latest_parent = self._dag.layering
        for node in sorted(self._dag.variables, key=depth.__getitem__):
            parents, compelled = self._dag.parents[node], self._compelled[node]
            earlier = parents - compelled if compelled else parents
            host = home[latest_parent[node]] if earlier else None
            if host is not None and len(earlier) == len(self._cliques[host]):
                home[node] = host
                self._cliques[host].add(node)
                continue
            home[node] = len(self._cliques)
            self._cliques.append({node, *earlier})
            self._edges.append([] if host is None else [(host, earlier)])
            (self._roots if host is None else self._edges[host]).append((home[node], earlier))
        for edges in self._edges:
            edges.sort(key=lambda edge: -len(edge[1]))

    def _walk(self, start: int, base: Names) -> Iterator[tuple[int, Flower]]:
        """The tree edges away from `start` whose separators are larger than `base` and hold it."""
        queue = [(start, start)]
        for behind, clique in queue:
            for edge in self._edges[clique]:
                if len(edge[1]) <= len(base):
                    break
                if edge[0] != behind and base <= edge[1]:
                    queue.append((clique, edge[0]))
                    yield clique, edge

    def _picks(self, flower: Flower) -> list[_Pick]:
        entry, base = flower
        size = len(base)
        picks = {entry: _Pick(entry, (), factorial(len(self._cliques[entry]) - size), 1)}
        for behind, (clique, separator) in self._walk(entry, base):
            _, banned, _, onward = picks[behind]
            banned = (*(names for names in banned if names < separator), separator)
            sizes = tuple([len(names) - size for names in banned])
            orders = count_orders(len(self._cliques[clique]) - size, sizes)
            gained, lost = self._weights[behind, separator], self._weights[clique, separator]
            if gained != lost:
                onward = _quotient(onward * gained, lost)
            picks[clique] = _Pick(clique, banned, orders, onward)
        return list(picks.values())

    def _weigh(self, flower: Flower) -> Weight:
        entry, base = flower
        if len(self._edges[entry][0][1]) <= len(base):  # It is a single clique, as most are.
            return factorial(len(self._cliques[entry]) - len(base))
        return sum([pick.orders * pick.onward for pick in self._picks(flower)])

    def _menu(self, flower: Flower) -> _Menu:
        if flower not in self._menus:
            picks = self._picks(flower)
            scale = lcm(*(pick.onward.denominator for pick in picks))
            shares = (pick.orders * int(pick.onward * scale) for pick in picks)
            weights = [self._weights[edge] for _, edge in self._walk(*flower)]
            unit = prod(w.numerator for w in weights) // prod(w.denominator for w in weights)
            self._menus[flower] = _Menu(picks, [0, *accumulate(shares)], unit // scale)
        return self._menus[flower]

    def _flowers_around(self, start: int, base: Names) -> Iterator[Flower]:
        """What is left of a flower once the clique `start` is picked, nearest first."""
        inside: dict[int, Names] = {}
        for behind, (clique, separator) in self._walk(start, base):
            if behind != start and inside[behind] < separator:
                inside[clique] = inside[behind]
            else:
                inside[clique] = separator
                yield clique, separator

    def _shared_out(self, flowers: list[Flower], index: int) -> list[tuple[Flower, int]]:
        """An index into each flower, from one into their product. The first flower comes last."""
        indexed = []
        for flower in flowers:
            size = self._menu(flower).size
            index, own = divmod(index, size) if size > 1 else (index, 0)
            indexed.append((flower, own))
        return indexed[::-1]

    def _directed_by(self, order: list[str]) -> Dag:
        rank = {node: place for place, node in enumerate(order)}
        parents = {node: set(tails) for node, tails in self._compelled.items()}
        for node, tails in self._dag.parents.items():
            for other in tails - self._compelled[node]:
                tail, head = (other, node) if rank[other] < rank[node] else (node, other)
                parents[head].add(tail)
        frozen = {node: frozenset(tails) for node, tails in parents.items()}
        return Dag.from_adjacency(frozen, like=self._dag)


@derived
def equivalence_class(dag: Dag) -> EquivalenceClass:
    return EquivalenceClass(dag)


def _quotient(top: Weight, bottom: Weight) -> Weight:
    """Whole numbers stay `int`, which is many times faster than `Fraction`."""
    whole, rest = divmod(top, bottom)
    return Fraction(top, bottom) if rest else whole
