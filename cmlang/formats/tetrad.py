"""The graph text of Tetrad and causal-learn."""

import re
from functools import cache
from typing import Any

from lark import Token, Transformer

from cmlang.errors import Error, did_you_mean
from cmlang.formats.graph_files import KIND, Capacity, implied_kind, marks_of
from cmlang.formats.graph_text import Draft
from cmlang.formats.parsing import Mistake, Parser, span_of
from cmlang.models.graphs import GRAPH_KINDS, MixedGraph, Pdag, standard
from cmlang.models.names import checked_name, spell
from cmlang.source import Source, Span

_LINKS = {"->": "-->", "<-": "<--", "--": "---", "<->": "<->"}
_SYMBOLS = {link: symbol for symbol, link in _LINKS.items()}
_BRACKETS = {"latent": "()", "selected": "[]"}
_MARKS = {brackets: mark for mark, brackets in _BRACKETS.items()}

_NUMBER = re.compile(r"\d+\.\s+")
_PROPERTIES = re.compile(r"[ \t](?:(?:dd|nl|pd|pl)(?:[ \t]|$)|\[)")  # `[` opens bootstrap figures.
_EDGE_LINE = re.compile(r"(?im)^[ \t]*+(?:\d++\. .* [-<o]-[->o] |Graph Nodes:)")

_CAPACITY = Capacity(
    "Tetrad's text",
    r"[\s,;]|\A\(.*\)\Z|\A\[.*\]\Z|\A[-<o]-[->o]\Z",
    "a name there has no space, comma or semicolon, is not in brackets and is not an edge",
    marks=_BRACKETS,
)


def read(source: Source) -> MixedGraph:
    graph: MixedGraph = _parser().parse(source)
    return graph


def write(graph: MixedGraph) -> str:
    _CAPACITY.check(graph)
    lines = [
        "Graph Nodes:",
        ";".join(_entry(graph, v) for v in graph.variables),
        "",
        "Graph Edges:",
    ]
    lines += [f"{k}. {a} {_LINKS[symbol]} {b}" for k, (a, symbol, b) in enumerate(graph.links, 1)]
    if implied_kind(graph.links, Pdag) is not type(graph):
        lines += ["", "Graph Attributes:", f"{KIND}: {graph.keyword}"]
    return "\n".join(lines) + "\n"


def _entry(graph: MixedGraph, node: str) -> str:
    marks = marks_of(graph, node)
    if len(marks) > 1:
        raise Error(f"Tetrad's text cannot mark `{spell(node)}` both latent and selected")
    return node.join(_BRACKETS[marks[0]]) if marks else node


class _Builder(Transformer[Token, Any]):
    def edge(self, parts: list[Token]) -> list[Token]:
        return parts

    def start(self, parts: list[Any]) -> MixedGraph:
        draft = Draft()
        tokens = [part for part in parts if isinstance(part, Token)]
        _read_nodes([token for token in tokens if token.type == "NODE_LINE"], draft)
        for part in parts:
            if isinstance(part, list):
                _read_edge(draft, *part)
        stated = _stated_kind(tokens[-1]) if tokens and tokens[-1].type == "SECTIONS" else None
        return draft.build(stated or implied_kind(draft.links, Pdag))


def _read_nodes(lines: list[Token], draft: Draft) -> None:
    """Spaces separate the names only if nothing else does."""
    is_punctuated = any(";" in line or "," in line for line in lines)
    for line in lines:
        for entry in re.finditer(r"[^\s;,](?:[^;,]*[^\s;,])?" if is_punctuated else r"\S+", line):
            name, mark = _unbracketed(entry[0])
            if name in draft.nodes:
                start = span_of(line).start
                place = Span(start + entry.start(), start + entry.end())
                raise Error(f"the node `{spell(name)}` is listed twice").at(place)
            draft.nodes[name] = None
            if mark:
                draft.marks.setdefault(mark, []).append(name)


def _unbracketed(entry: str) -> tuple[str, str | None]:
    mark = _MARKS.get(entry[0] + entry[-1]) if len(entry) > 2 else None
    return checked_name(entry[1:-1] if mark else entry), mark


def _read_edge(draft: Draft, tail: Token, link: Token, head: Token) -> None:
    if link not in _SYMBOLS:
        raise Error(f"`{link}` is an edge of a PAG, which cmlang does not model").at(span_of(link))
    number = _NUMBER.match(tail)
    tail_text, head_text = tail[number.end() if number else 0 :], head.rstrip()
    if head_text not in draft.nodes:
        head_text = _PROPERTIES.split(head_text, maxsplit=1)[0].rstrip()
    ends = _node(tail_text, tail, draft), _node(head_text, head, draft)
    place = Span(span_of(tail).start, span_of(head).end)
    draft.links[standard((ends[0], _SYMBOLS[link], ends[1]))] = place


def _node(text: str, token: Token, draft: Draft) -> str:
    if (name := text if text in draft.nodes else _unbracketed(text)[0]) not in draft.nodes:
        message = f"`{spell(name)}` is not listed under `Graph Nodes:`"
        raise Error(message, did_you_mean(name, draft.nodes)).at(span_of(token))
    return name


def _stated_kind(sections: Token) -> type[MixedGraph] | None:
    if stray := _EDGE_LINE.search(sections):
        start = span_of(sections).start
        message = "the graph has ended above, so this line would be lost"
        raise Error(message).at(Span(start + stray.start(), start + stray.end()))
    stated = re.search(rf"(?m)^{KIND}: (\w+)", sections)
    return GRAPH_KINDS.get(stated[1]) if stated else None


def _hint(mistake: Mistake) -> str | None:
    return "an edge is written `1. a --> b`" if mistake.expected & {"LINK", "HEAD"} else None


@cache
def _parser() -> Parser:
    words = {"_NODES": "`Graph Nodes:`", "_TITLE": "`Graph Nodes:`", "_EDGES": "`Graph Edges:`"}
    words |= {"NODE_LINE": "a name", "TAIL": "an edge", "HEAD": "a name", "SECTIONS": "a heading"}
    return Parser("tetrad", _Builder(), words=words, hint=_hint)
