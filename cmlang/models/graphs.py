"""DAGs, Markov networks and partly directed graphs."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping
from functools import cached_property
from itertools import chain
from operator import length_hint
from typing import TYPE_CHECKING, ClassVar, Self

from cmlang.errors import Error, did_you_mean
from cmlang.models.acyclic import Layering, layering
from cmlang.models.base import Model, enclosed
from cmlang.models.names import (
    checked_name,
    checked_names,
    counted,
    natural,
    natural_key,
    quoted,
    refuse_set,
    spell,
)

if TYPE_CHECKING:
    import networkx

Pair = tuple[str, str]
Link = tuple[str, str, str]  # As it is written: ("a", "->", "b").
Adjacency = Mapping[str, frozenset[str]]
Marks = Mapping[str, Iterable[str]]
# Keyed by () for the whole graph, by (node,), or by a link in its standard form.
Attributes = Mapping[tuple[str, ...], Mapping[str, str]]

MARKS = ("exposure", "outcome", "latent", "adjusted", "selected")
NOBODY: frozenset[str] = frozenset()


class MixedGraph(Model):
    """Nodes joined by arrows (`parents`), edges (`neighbours`) and `<->` (`spouses`).

    `parents` and `neighbours` have every node as a key; `spouses` has only those with any.
    `marks` gives the nodes that bear each mark in use. `attributes`, such as positions in a
    picture, are kept and printed but do not count in `==`.
    """

    keyword: ClassVar[str]
    symbols: ClassVar[tuple[str, ...]]

    @classmethod
    def from_links(
        cls,
        links: Iterable[Link],
        nodes: Iterable[str] = (),
        marks: Marks | None = None,
        attributes: Attributes | None = None,
    ) -> Self:
        """A graph from links of any kind, whose names are checked already."""
        graph = cls.__new__(cls)
        graph._link(links, nodes, marks, attributes)
        return graph

    @classmethod
    def from_adjacency(
        cls,
        parents: Adjacency,
        neighbours: Adjacency | None = None,
        like: "MixedGraph | None" = None,
    ) -> Self:
        """A graph from maps that are known to be valid, with the marks and attributes of `like`."""
        graph = cls.__new__(cls)
        marks, attributes = (like.marks, like.attributes) if like else (None, None)
        graph._hold(parents, neighbours or {}, {}, marks, attributes)
        return graph

    def extended(self, links: Iterable[Link], nodes: Iterable[str], marks: Marks) -> Self:
        """A copy with more links, nodes and marks."""
        arrows = ((tail, "->", head) for head, tails in self.parents.items() for tail in tails)
        own = self.links if self.spouses or "--" in self.symbols else arrows  # Spares the sorting.
        marked = {mark: self.marked(mark).union(marks.get(mark, ())) for mark in MARKS}
        everyone = chain(self.parents, nodes, *marks.values())
        return self.from_links([*own, *links], everyone, marked, self.attributes)

    def _link(
        self,
        links: Iterable[Link],
        nodes: Iterable[str],
        marks: Marks | None,
        attributes: Attributes | None,
    ) -> None:
        parents: dict[str, list[str]] = defaultdict(list, {node: [] for node in nodes})
        both_ways: dict[str, dict[str, list[str]]] = {"--": {}, "<->": {}}
        for link in links:
            tail, symbol, head = link[::-1] if link[1] == "<-" else link
            if tail == head or symbol not in self.symbols:
                raise self.refusal(link)
            parents[tail]
            if symbol in both_ways:
                parents[head]
                both_ways[symbol].setdefault(tail, []).append(head)
                both_ways[symbol].setdefault(head, []).append(tail)
            else:
                parents[head].append(tail)
        for mark, marked in (marks or {}).items():
            if mark not in MARKS:
                raise Error(f"`{mark}` is not a mark", did_you_mean(mark, MARKS), culprit=mark)
            for node in natural(set(marked) - parents.keys()):
                raise Error(f"`{spell(node)}` is marked, but is not a node", culprit=node)
        maps = map(_frozen, (parents, both_ways["--"], both_ways["<->"]))
        self._hold(next(maps), next(maps), next(maps), marks, attributes)
        for node in natural(v for v in both_ways["--"] if self.neighbours[v] & self.parents[v]):
            other = natural(self.neighbours[node] & self.parents[node])[0]
            message = f"{spell(other)} and {spell(node)} are joined by both an arrow and an edge"
            raise Error(message, culprit=(other, "->", node))
        self.layering  # noqa: B018 - finding the layers finds any cycle

    def _hold(
        self,
        parents: Adjacency,
        neighbours: Adjacency,
        spouses: Adjacency,
        marks: Marks | None,
        attributes: Attributes | None,
        same_nodes: "Dag | None" = None,
    ) -> None:
        self.scope = same_nodes.scope if same_nodes else frozenset(parents)
        self.parents = parents
        unjoined = same_nodes.neighbours if same_nodes else dict.fromkeys(parents, NOBODY)
        self.neighbours: Adjacency = {**unjoined, **neighbours} if neighbours else unjoined
        self.spouses = spouses
        kept = {mark: self.scope.intersection(marks.get(mark, ())) for mark in MARKS if marks}
        self.marks: Adjacency = {mark: marked for mark, marked in kept.items() if marked}
        self.attributes: Attributes = {
            owner: dict(values)
            for owner, values in (attributes or {}).items()
            if values and self._has(owner)
        }

    def _has(self, part: tuple[str, ...]) -> bool:
        if len(part) < 3:
            return self.scope.issuperset(part)
        return self.has_link((part[0], part[1], part[2]))

    def has_link(self, link: Link) -> bool:
        tail, symbol, head = standard(link)
        joined = {"->": self.parents, "--": self.neighbours, "<->": self.spouses}[symbol]
        return tail in joined.get(head, NOBODY)

    @classmethod
    def refusal(cls, link: Link) -> Error:
        """Why this kind of graph cannot hold the link."""
        if link[0] == link[2]:
            return Error(f"{show_link(link)} is a cycle: it joins a node to itself", culprit=link)
        hint = "`dag` takes -> and <->, `graph` takes --, and `pdag` takes -> and --"
        return Error(f"{cls.kind} cannot hold {show_link(link)}", hint, culprit=link)

    @property
    def nodes(self) -> tuple[str, ...]:
        return self.variables

    @cached_property
    def children(self) -> Mapping[str, list[str]]:
        """The children of each node, in no fixed order."""
        children: dict[str, list[str]] = {node: [] for node in self.parents}
        for node, parents in self.parents.items():
            for parent in parents:
                children[parent].append(node)
        return children

    @cached_property
    def layering(self) -> Layering:
        return layering(self.parents, self.children)

    @property
    def depth(self) -> Mapping[str, int]:
        """The length of the longest directed path into each node. Parents come first."""
        return self.layering.depth

    @cached_property
    def arrows(self) -> frozenset[Pair]:
        return frozenset((tail, head) for head, tails in self.parents.items() for tail in tails)

    @cached_property
    def edges(self) -> frozenset[Pair]:
        """The undirected edges, each with its ends in natural order."""
        return _pairs(self.neighbours)

    @cached_property
    def bidirected(self) -> frozenset[Pair]:
        return _pairs(self.spouses)

    @cached_property
    def links(self) -> tuple[Link, ...]:
        """All links in their standard form, in the order in which they print."""
        kinds = (("->", self.arrows), ("--", self.edges), ("<->", self.bidirected))
        return tuple((a, symbol, b) for symbol, pairs in kinds for a, b in _in_order(pairs))

    def marked(self, mark: str) -> frozenset[str]:
        return self.marks.get(mark, NOBODY)

    def _identity(self) -> Hashable:
        return self.scope, self.arrows, self.edges, self.bidirected, tuple(self.marks.items())

    def __str__(self) -> str:
        items = self.source_items()
        return (
            enclosed(f"{self.keyword} {{ ", items, ";", " }") if items else f"{self.keyword} {{}}"
        )

    def source_items(self, annotated_only: bool = False) -> list[str]:
        """The items of its block, or just those that bear marks or attributes."""
        linked = {node for tail, _, head in self.links for node in (tail, head)}
        items = self._settings(())
        for node in self.variables:
            marks = [mark for mark, marked in self.marks.items() if node in marked]
            extras = _bracketed(marks + self._settings((node,)))
            if extras or not (annotated_only or node in linked):
                items.append(spell(node) + extras)
        for link in self.links:
            if (extras := _bracketed(self._settings(link))) or not annotated_only:
                items.append(show_link(link) + extras)
        return items

    def _settings(self, owner: tuple[str, ...]) -> list[str]:
        values = self.attributes.get(owner)
        return [f"{spell(key)}={quoted(text)}" for key, text in values.items()] if values else []

    def summary(self) -> str:
        links = len(self.arrows) + len(self.edges) + len(self.bidirected)
        return f"{super().summary()} and {counted(links, 'edge' if self.edges else 'arrow')}"

    def to_json(self) -> object:
        pairs = {"arrows": self.arrows, "edges": self.edges, "bidirected": self.bidirected}
        return {"nodes": self.variables} | {key: _in_order(value) for key, value in pairs.items()}

    @classmethod
    def from_networkx(cls, graph: "networkx.Graph[Hashable]") -> Self:
        from cmlang.models.exchange import from_networkx

        return from_networkx(cls, graph)

    def to_networkx(self) -> "networkx.Graph[str]":
        from cmlang.models.exchange import to_networkx

        return to_networkx(self)


class Dag(MixedGraph):
    """A directed acyclic graph. A `bidirected` pair has a hidden common cause."""

    kind = "a DAG"
    keyword = "dag"
    symbols = ("->", "<-", "<->")

    def __init__(
        self,
        arrows: Iterable[Pair] = (),
        nodes: Iterable[str] = (),
        bidirected: Iterable[Pair] = (),
        marks: Marks | None = None,
    ) -> None:
        links = _checked(arrows, "->") + _checked(bidirected, "<->")
        self._link(links, checked_names(nodes), _checked_marks(marks), None)

    def with_parents(self, parents: Adjacency) -> "Dag":
        """A copy with other arrows on the same nodes, which are known to make no cycle."""
        dag = Dag.__new__(Dag)
        dag._hold(parents, {}, self.spouses, self.marks, self.attributes, same_nodes=self)
        return dag

    def with_edges(self, parents: Adjacency, neighbours: Adjacency) -> "Pdag":
        """A copy that keeps only the arrows of `parents`, and has edges for the others."""
        pdag = Pdag.__new__(Pdag)
        pdag._hold(parents, neighbours, {}, self.marks, self.attributes, same_nodes=self)
        return pdag


class Graph(MixedGraph):
    """A Markov network: an undirected graph."""

    kind = "a Markov network"
    keyword = "graph"
    symbols = ("--",)

    def __init__(
        self, edges: Iterable[Pair] = (), nodes: Iterable[str] = (), marks: Marks | None = None
    ) -> None:
        self._link(_checked(edges, "--"), checked_names(nodes), _checked_marks(marks), None)


class Pdag(MixedGraph):
    """A partly directed graph. It stands for the DAGs that direct it without a new immorality."""

    kind = "a partly directed graph"
    keyword = "pdag"
    symbols = ("->", "<-", "--")

    def __init__(
        self,
        arrows: Iterable[Pair] = (),
        edges: Iterable[Pair] = (),
        nodes: Iterable[str] = (),
        marks: Marks | None = None,
    ) -> None:
        links = _checked(arrows, "->") + _checked(edges, "--")
        self._link(links, checked_names(nodes), _checked_marks(marks), None)


GRAPH_KINDS: Mapping[str, type[MixedGraph]] = {kind.keyword: kind for kind in (Dag, Graph, Pdag)}


def standard(link: Link) -> Link:
    """The link with an arrow pointing right, or else with its ends in natural order."""
    tail, symbol, head = link
    if symbol == "<-":
        return head, "->", tail
    return link if symbol == "->" or natural_key(tail) < natural_key(head) else link[::-1]


def show_link(link: Link) -> str:
    return f"{spell(link[0])} {link[1]} {spell(link[2])}"


def _checked(pairs: Iterable[Pair], symbol: str) -> list[Link]:
    links = []
    for pair in pairs if isinstance(pairs, Iterable) else [pairs]:
        if type(pair) is not tuple or len(pair) != 2:
            _check_pair(pair, symbol)
        tail, head = pair
        links.append((checked_name(tail), symbol, checked_name(head)))
    return links


def _check_pair(pair: object, symbol: str) -> None:
    is_collection = isinstance(pair, Collection) and not isinstance(pair, str | Mapping)
    if not is_collection or length_hint(pair) != 2:  # `len` fails on an array without axes.
        raise Error(f"a link is a pair of names, and {pair!r} is not")
    if symbol == "->":
        refuse_set(pair, "the ends of an arrow")


def _checked_marks(marks: Marks | None) -> Marks:
    return {mark: checked_names(nodes) for mark, nodes in (marks or {}).items()}


def _frozen(adjacency: Mapping[str, list[str]]) -> Adjacency:
    return {node: frozenset(others) if others else NOBODY for node, others in adjacency.items()}


def _pairs(adjacency: Adjacency) -> frozenset[Pair]:
    key = natural_key
    return frozenset((a, b) for a, others in adjacency.items() for b in others if key(a) < key(b))


def _in_order(pairs: Iterable[Pair]) -> list[Pair]:
    return sorted(pairs, key=lambda pair: (natural_key(pair[0]), natural_key(pair[1])))


def _bracketed(items: list[str]) -> str:
    return f" [{', '.join(items)}]" if items else ""
