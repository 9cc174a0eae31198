"""Graphs to and from networkx.

A Markov network is a `Graph`. Any other is a `DiGraph` in which an edge or a `<->` is a pair
of opposite arcs with the attribute `link`, or a `MultiDiGraph` if an arrow runs beside a `<->`.
A mark is a node attribute that is true. Other attributes cross as text.
"""

from collections.abc import Collection, Hashable, Mapping
from numbers import Real
from typing import Any, TypeVar

import networkx as nx

from cmlang.errors import Error
from cmlang.models.attributes import MARK_KEYS, marks_among
from cmlang.models.graphs import Graph, Link, MixedGraph, Pdag, show_link, standard
from cmlang.models.names import checked_name
from cmlang.models.path import MIRRORED

LINK = "link"

_G = TypeVar("_G", bound=MixedGraph)


def to_networkx(graph: MixedGraph) -> "nx.Graph[str]":
    doubled = any(graph.parents[node] & spouses for node, spouses in graph.spouses.items())
    directed = nx.MultiDiGraph if doubled else nx.DiGraph
    result: nx.Graph[str] = nx.Graph() if isinstance(graph, Graph) else directed()
    result.graph.update(graph.attributes.get((), {}))
    result.add_nodes_from((v, dict(graph.attributes.get((v,), {}))) for v in graph.variables)
    for mark, marked in graph.marks.items():
        result.add_nodes_from(marked, **{mark: True})
    arcs = []
    for link in graph.links:
        tail, symbol, head = link
        data = dict(graph.attributes.get(link, {}))
        if LINK in data:
            raise Error(f"in networkx, the attribute `{LINK}` of {show_link(link)} gives its kind")
        if symbol != "->" and result.is_directed():
            data[LINK] = symbol
            arcs.append((head, tail, data))
        arcs.append((tail, head, data))
    result.add_edges_from(arcs)
    return result


def from_networkx(kind: type[_G], graph: "nx.Graph[Hashable]") -> _G:
    """Nodes are named by their `str`. In a partly directed graph, opposite arcs are an edge."""
    if not isinstance(graph, nx.Graph):
        raise Error(f"expected a networkx graph, not a Python {type(graph).__name__}")
    names = {node: checked_name(str(node)) for node in graph}
    if len(set(names.values())) < len(names):
        raise Error("two nodes of the networkx graph have the same name as text")
    attributes: dict[tuple[str, ...], dict[str, str]] = {(): _texts(graph.graph, ())}
    marks: dict[str, list[str]] = {}
    for node, data in graph.nodes(data=True):
        if data:
            attributes[names[node],] = _texts(data, MARK_KEYS)
            for mark in marks_among(data):
                marks.setdefault(mark, []).append(names[node])
    links: list[Link] = []
    for tail, head, data in graph.edges(data=True):
        undirected = not graph.is_directed() or (kind is Pdag and graph.has_edge(head, tail))
        symbol = stated_symbol(data) or ("--" if undirected else "->")
        links.append((names[tail], symbol, names[head]))
        if data:
            attributes[standard(links[-1])] = _texts(data, [LINK] if stated_symbol(data) else [])
    return kind.from_links(links, names.values(), marks, attributes)


def stated_symbol(data: Mapping[str, Any]) -> str | None:
    symbol = data.get(LINK)
    return symbol if isinstance(symbol, str) and symbol in MIRRORED else None


def _texts(data: Mapping[Any, object], used: Collection[str]) -> dict[str, str]:
    """The attributes that are text, a number or a point. No file could hold the others."""
    texts = {}
    for key, value in data.items():
        if isinstance(value, tuple | list) and all(isinstance(part, Real) for part in value):
            value = ",".join(map(str, value))
        if isinstance(key, str) and key and key not in used and isinstance(value, str | Real):
            texts[checked_name(key)] = str(value) and checked_name(str(value))
    return texts
