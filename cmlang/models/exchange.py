"""Graphs to and from networkx.

A Markov network is a `Graph`. Any other is a `DiGraph` in which an edge or a `<->` is a pair
of opposite arcs with the attribute `link`, or a `MultiDiGraph` if an arrow runs beside a `<->`.
A mark is a node attribute that is true.
"""

from collections.abc import Hashable
from typing import TypeVar

import networkx as nx

from cmlang.errors import Error
from cmlang.models.graphs import MARKS, Graph, MixedGraph, Pdag
from cmlang.models.names import checked_name
from cmlang.models.path import MIRRORED

_G = TypeVar("_G", bound=MixedGraph)


def to_networkx(graph: MixedGraph) -> "nx.Graph[str]":
    doubled = any(graph.parents[node] & spouses for node, spouses in graph.spouses.items())
    directed = nx.MultiDiGraph if doubled else nx.DiGraph
    result: nx.Graph[str] = nx.Graph() if isinstance(graph, Graph) else directed()
    result.add_nodes_from(graph.variables)
    for mark, marked in graph.marks.items():
        result.add_nodes_from(marked, **{mark: True})
    for tail, symbol, head in graph.links:
        if symbol == "->" or not result.is_directed():
            result.add_edge(tail, head)
        else:
            result.add_edges_from([(tail, head), (head, tail)], link=symbol)
    return result


def from_networkx(kind: type[_G], graph: "nx.Graph[Hashable]") -> _G:
    """Nodes are named by their `str`. In a partly directed graph, opposite arcs are an edge."""
    if not isinstance(graph, nx.Graph):
        raise Error(f"expected a networkx graph, not a Python {type(graph).__name__}")
    names = {node: checked_name(str(node)) for node in graph}
    if len(set(names.values())) < len(names):
        raise Error("two nodes of the networkx graph have the same name as text")
    links = []
    for tail, head, data in graph.edges(data=True):
        undirected = not graph.is_directed() or (kind is Pdag and graph.has_edge(head, tail))
        symbol = data["link"] if data.get("link") in MIRRORED else "--" if undirected else "->"
        links.append((names[tail], symbol, names[head]))
    marks = {mark: [names[v] for v in graph if graph.nodes[v].get(mark)] for mark in MARKS}
    return kind.from_links(links, names.values(), marks)
