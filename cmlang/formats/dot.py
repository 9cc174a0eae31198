"""Graphviz's DOT. Marks are attributes, and `dir` gives an edge or a `<->` in a digraph."""

import re
from collections.abc import Mapping

from cmlang.formats.dot_reader import END_KEYS, KEYWORDS, is_invisible, label_of, read
from cmlang.formats.graph_files import KIND, Capacity, kind_of_block, marks_of
from cmlang.models.attributes import MARK_KEYS
from cmlang.models.graphs import Graph, MixedGraph

__all__ = ["read", "write"]

_BARE = re.compile(r"[A-Za-z_][A-Za-z0-9_]*|[0-9]+")
_ODD_BACKSLASHES = re.compile(r'(?<!\\)(?:\\\\)*+\\(?:"|\Z)')
_CAPACITY = Capacity(
    "DOT",
    r"\A%",
    "Graphviz renames one that starts with %",
    reserved=([KIND], MARK_KEYS, END_KEYS),
)


def write(graph: MixedGraph) -> str:
    _CAPACITY.check(graph)
    is_graph = isinstance(graph, Graph)
    names = {node: _spelled(node) for node in graph.variables}
    is_implied = kind_of_block(graph.links, is_graph) is type(graph)
    lines = _settings({} if is_implied else {KIND: graph.keyword})
    lines += _settings(graph.attributes.get((), {}))
    if any(label_of(node) or "label" in graph.attributes.get((node,), ()) for node in names):
        lines.append('node [label="\\N"]')  # Some readers would leave the other nodes blank.
    for node, name in names.items():
        settings = {**dict.fromkeys(marks_of(graph, node), "true"), **label_of(node)}
        lines.append(name + _bracketed({**settings, **graph.attributes.get((node,), {})}))
    ends = {} if is_graph else {"--": {"dir": "none"}, "<->": {"dir": "both"}}
    for link in graph.links:
        settings = {**ends.get(link[1], {}), **graph.attributes.get(link, {})}
        if is_invisible(settings):
            raise _CAPACITY.text_refusal("style", settings["style"], "it would hide a link")
        text = f"{names[link[0]]} {'--' if is_graph else '->'} {names[link[2]]}"
        lines.append(text + _bracketed(settings))
    body = "".join(f"  {line};\n" for line in lines)
    return f"{'graph' if is_graph else 'digraph'} {{\n{body}}}\n"


def _settings(values: Mapping[str, str]) -> list[str]:
    return [f"{_spelled(key)}={_spelled(text)}" for key, text in values.items()]


def _bracketed(values: Mapping[str, str]) -> str:
    return f" [{', '.join(_settings(values))}]" if values else ""


def _spelled(text: str) -> str:
    if _BARE.fullmatch(text) and text.lower() not in KEYWORDS:
        return text
    if _ODD_BACKSLASHES.search(text):
        raise _CAPACITY.text_refusal("text", text, "its backslash would escape a quote")
    return '"' + text.replace('"', '\\"') + '"'
