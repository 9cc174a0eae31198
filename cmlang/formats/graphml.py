"""GraphML, through networkx. What networkx would pass over without a word is refused first."""

import re
import warnings
from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element, SubElement

import networkx as nx
from networkx.readwrite.graphml import GraphMLReader

from cmlang.errors import Error, did_you_mean, note
from cmlang.formats.graph_files import KIND, Capacity, kind_of_block
from cmlang.formats.xml_document import DECLARATION, Document
from cmlang.models.acyclic import Cycle
from cmlang.models.attributes import MARK_KEYS
from cmlang.models.exchange import LINK, stated_symbol
from cmlang.models.graphs import GRAPH_KINDS, MixedGraph
from cmlang.models.names import spell

_SPACE = "{http://graphml.graphdrawing.org/xmlns}"
_LINK_KEY = "<link>"  # No id in a valid file looks like this.
_SERIAL = re.compile(r"n\d+")
_CAPACITY = Capacity(
    "GraphML", reserved=([KIND, "id", "node_default", "edge_default"], MARK_KEYS, [LINK, "key"])
)


def read_bytes(content: bytes, name: str) -> MixedGraph:
    document = Document(content, name)
    try:
        return _model(document)
    except Error as error:
        raise error.within(document.source) from None


def write(graph: MixedGraph) -> str:
    _CAPACITY.check(graph)
    exchanged = graph.to_networkx()
    exchanged.graph[KIND] = graph.keyword
    return "\n".join([DECLARATION, *nx.generate_graphml(exchanged), ""])


def _model(document: Document) -> MixedGraph:
    element = _only_graph(document)
    _check_ids(document, element)
    is_graph = element.get("edgedefault") == "undirected"
    graph = _as_networkx(document, element, is_graph)
    stated = GRAPH_KINDS.get(str(graph.graph.get(KIND)))
    if stated:
        del graph.graph[KIND]
    links = ((a, stated_symbol(data) or "->", b) for a, b, data in graph.edges(data=True))
    kind = stated or kind_of_block(links, is_graph)
    names = {} if stated else _labels(graph)
    try:
        return kind.from_networkx(nx.relabel_nodes(graph, names) if names else graph)
    except Cycle as error:
        for edge in element.iter(f"{_SPACE}edge"):
            if [names.get(end, end) for end in _ends(edge)] == error.nodes[:2]:
                raise error.at(document.place(edge)) from None
        raise


def _only_graph(document: Document) -> Element:
    root = document.root
    if root.tag == "graphml":  # Files typed by hand leave out the namespace.
        for element in root.iter():
            element.tag = element.tag if element.tag[0] == "{" else _SPACE + element.tag
    graphs = list(root.iter(f"{_SPACE}graph"))
    if root.tag != f"{_SPACE}graphml" or not graphs:
        raise document.error(root, "expected a <graph> inside <graphml>")
    if len(graphs) > 1:
        raise document.error(graphs[1], "this is a second graph, and a model is only one")
    for element in graphs[0]:
        if (tag := element.tag.removeprefix(_SPACE)) not in ("node", "edge", "data", "desc"):
            raise document.error(element, f"a model's graph has no <{tag}>")
    return graphs[0]


def _check_ids(document: Document, graph: Element) -> None:
    ids: set[str] = set()
    for node in graph.iter(f"{_SPACE}node"):
        if not (name := node.get("id")):
            raise document.error(node, "this node has no id")
        if name in ids:
            raise document.error(node, f"the node `{spell(name)}` comes twice")
        ids.add(name)
    for edge in graph.iter(f"{_SPACE}edge"):
        for end in _ends(edge):
            if end not in ids:
                cause = f"`{spell(end)}` is not a node" if end else "this edge lacks an end"
                raise document.error(edge, cause, did_you_mean(end, ids))


def _ends(edge: Element) -> Iterator[str]:
    return (edge.get(end, "") for end in ("source", "target"))


def _as_networkx(document: Document, graph: Element, is_graph: bool) -> "nx.DiGraph[Any]":
    """networkx reads no mixed graph, so each edge is made an arc that states its kind."""
    graph.set("edgedefault", "directed")
    for edge in graph.iter(f"{_SPACE}edge"):
        edge.attrib.pop("id", None)
        if edge.attrib.pop("directed", str(not is_graph)).lower() in ("false", "0"):
            SubElement(edge, f"{_SPACE}data", key=_LINK_KEY).text = "--"
    reader: Any = GraphMLReader(force_multigraph=True)
    try:
        with warnings.catch_warnings(action="ignore"):  # About ports and keys without a type.
            keys, defaults = reader.find_graphml_keys(document.root)
            keys[_LINK_KEY] = {"name": LINK, "type": str}
            result: nx.DiGraph[Any] = reader.make_graph(graph, keys, defaults)
    except (nx.NetworkXError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise Error(f"a key or its data is not valid GraphML: {error}") from None
    for _, data in result.nodes(data=True):
        data |= result.graph["node_default"] | data
    for *_, data in result.edges(data=True):
        data |= result.graph["edge_default"] | data
    return result


def _labels(graph: "nx.DiGraph[Any]") -> dict[str, str]:
    """igraph and yEd number the nodes n0, n1, …, and keep their names in an attribute."""
    if not graph or not all(map(_SERIAL.fullmatch, graph)):
        return {}
    for key in ("name", "label"):
        labels = {node: str(data[key]) for node, data in graph.nodes(data=True) if data.get(key)}
        if len(set(labels.values())) == len(graph):
            note(f"the nodes are named by their `{key}`, as their ids only number them")
            for _, data in graph.nodes(data=True):
                del data[key]
            return labels
    return {}
