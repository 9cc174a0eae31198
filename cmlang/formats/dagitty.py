"""dagitty's text, as dagitty.net and the R package write it."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from lark import Token

from cmlang.errors import Error
from cmlang.formats.graph_files import Capacity, marks_of
from cmlang.formats.graph_text import (
    MARK_SPELLINGS,
    Chain,
    Draft,
    GraphBuilder,
    Name,
    Setting,
)
from cmlang.formats.parsing import Mistake, Parser, span_of
from cmlang.models.graphs import GRAPH_KINDS, Dag, MixedGraph, Pdag
from cmlang.source import Source

# DOT's keywords are quoted too, as `graph { … }` may be taken for DOT.
_BARE = re.compile(r"(?!(?i:strict|(?:di|sub)?graph|node|edge)\Z)[0-9A-Za-z_.]+")
_STRING = re.compile(r'"((?:[^"\\]|\\"?)*+)"')
_CAPACITY = Capacity(
    "dagitty",
    r"\A(?:graph|node)\Z",
    "dagitty keeps that word for itself",
    reserved=((), MARK_SPELLINGS, ()),
)


def read(source: Source) -> MixedGraph:
    graph: MixedGraph = _parser().parse(source)
    return graph


def write(graph: MixedGraph) -> str:
    _CAPACITY.check(graph)
    names = {node: _spelled(node) for node in graph.variables}
    lines = [f"{graph.keyword} {{", *_settings(graph, ())]
    for node, name in names.items():
        lines.append(name + _bracketed(marks_of(graph, node) + _settings(graph, (node,))))
    for link in graph.links:
        tail, symbol, head = link
        lines.append(f"{names[tail]} {symbol} {names[head]}{_bracketed(_settings(graph, link))}")
    return "\n".join([*lines, "}\n"])


def _settings(graph: MixedGraph, owner: tuple[str, ...]) -> list[str]:
    values = graph.attributes.get(owner, {})
    return [f"{_spelled(key)}={_quoted(text)}" for key, text in values.items()]


def _bracketed(items: list[str]) -> str:
    return f" [{','.join(items)}]" if items else ""


def _spelled(name: str) -> str:
    return name if _BARE.fullmatch(name) else _quoted(name)


def _quoted(text: str) -> str:
    if text.endswith("\\"):
        raise _CAPACITY.text_refusal("text", text, "its last backslash would escape the quote")
    return '"' + text.replace('"', '\\"') + '"'


class _Builder(GraphBuilder):
    def unquote(self, text: str) -> str:
        """A backslash escapes a quote or a line end, and otherwise stands for itself."""
        return "".join(_STRING.findall(text)).replace("\\\n", "").replace('\\"', '"')

    def wrapped(self, parts: list[Any]) -> MixedGraph:
        kind = next(part for part in parts if isinstance(part, Token) and part.type == "KIND")
        if kind.lower() in ("mag", "pag"):
            raise Error(f"cmlang does not model a {kind.upper()}").at(span_of(kind))
        draft = Draft(_statements(part for part in parts if isinstance(part, Chain | Setting)))
        return _graph(draft, GRAPH_KINDS.get(kind.lower(), Dag))

    def bare(self, items: list[Chain | Setting]) -> MixedGraph:
        draft = Draft(_statements(items))
        if not (draft.links or draft.marks or draft.attributes):  # Any words would pass.
            raise Error("this text has no arrow", "a graph of lone nodes is written `dag { a b }`")
        return _graph(draft, Dag)


def _statements(items: Iterable[Chain | Setting]) -> Iterator[Chain | Setting]:
    """`graph [bb="…"]` sets attributes of the whole graph, and is not a node."""
    for item in items:
        name = item.ends[0] if isinstance(item, Chain) and not item.symbols else None
        attributes = item.attributes if isinstance(item, Chain) else []
        settings = [each for each in attributes if isinstance(each, Setting)]
        if not (attributes and isinstance(name, Name) and name.text in ("graph", "node")):
            yield item
        elif name.text == "graph" and settings == attributes:
            yield from settings
        else:
            hint = "if this file is DOT, add `format: dot`"
            raise Error(f"dagitty has no node called `{name.text}`", hint).at(name)


def _graph(draft: Draft, kind: type[MixedGraph]) -> MixedGraph:
    """dagitty lets a `dag` hold `--`, which makes it partly directed."""
    has_edges = any(symbol == "--" for _, symbol, _ in draft.links)
    return draft.build(Pdag if kind is Dag and has_edges else kind)


def _hint(mistake: Mistake) -> str | None:
    if mistake.found == "@":
        return "if this is dagitty's old format, paste it into dagitty.net and copy the new text"
    return "a name with a hyphen goes in double quotes" if mistake.found[:1] == "-" else None


@cache
def _parser() -> Parser:
    return Parser("dagitty", _Builder(), words={"KIND": "`dag`"}, hint=_hint)
