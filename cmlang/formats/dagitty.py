"""dagitty's text, as dagitty.net and the R package write it."""

from functools import cache
from typing import Any

from lark import Token

from cmlang.errors import Error
from cmlang.formats.graph_text import Chain, Draft, GraphBuilder, Setting
from cmlang.formats.parsing import Mistake, Parser, span_of
from cmlang.models.graphs import GRAPH_KINDS, Dag, MixedGraph, Pdag
from cmlang.source import Source


def read(source: Source) -> MixedGraph:
    graph: MixedGraph = _parser().parse(source)
    return graph


class _Builder(GraphBuilder):
    def unquote(self, text: str) -> str:
        """A backslash escapes a quote or a line end, and otherwise stands for itself."""
        return text[1:-1].replace("\\\n", "").replace('\\"', '"')

    def wrapped(self, parts: list[Any]) -> MixedGraph:
        kind = next(part for part in parts if isinstance(part, Token) and part.type == "KIND")
        if kind.lower() in ("mag", "pag"):
            raise Error(f"cmlang does not model a {kind.upper()}").at(span_of(kind))
        draft = Draft(part for part in parts if isinstance(part, Chain | Setting))
        return _graph(draft, GRAPH_KINDS.get(kind.lower(), Dag))

    def bare(self, items: list[Chain | Setting]) -> MixedGraph:
        return _graph(Draft(items), Dag)


def _graph(draft: Draft, kind: type[MixedGraph]) -> MixedGraph:
    """dagitty lets a `dag` hold `--`, which makes it partly directed."""
    has_edges = any(symbol == "--" for _, symbol, _ in draft.links)
    return draft.build(Pdag if kind is Dag and has_edges else kind)


def _hint(mistake: Mistake) -> str | None:
    return "a name with a hyphen goes in double quotes" if mistake.found == "-" else None


@cache
def _parser() -> Parser:
    return Parser("dagitty", _Builder(), words={"_END": "`;`"}, hint=_hint)
