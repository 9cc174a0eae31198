"""Reading DOT. A link is what the picture would show: `dir` and the arrowheads count."""

import re
from collections.abc import Iterable
from functools import cache
from typing import Any, NamedTuple

from lark import Token, Transformer

from cmlang import limits
from cmlang.algorithms.conversion import check_links
from cmlang.errors import Error, note
from cmlang.formats.graph_files import KIND, kind_of_block
from cmlang.formats.graph_text import MARK_SPELLINGS, Draft
from cmlang.formats.parsing import Mistake, Parser, span_of
from cmlang.models.attributes import MARK_KEYS, marks_among
from cmlang.models.graphs import GRAPH_KINDS, Link, MixedGraph, standard
from cmlang.models.names import checked_name, counted
from cmlang.source import Source, Span

KEYWORDS = ("strict", "graph", "digraph", "subgraph", "node", "edge")
_STRING = re.compile(r'(?s)"((?:[^"\\]|\\.)*+)"')
_PLAIN = re.compile(r'("[^"]+"|\w+)(?:[ \t]*(-[->])[ \t]*("[^"]+"|\w+))?')
_ESCAPE = re.compile(r"(?s)\\.")
_UNESCAPED = {'\\"': '"', "\\\n": ""}  # Any other backslash stays, for a label to interpret.

END_KEYS = ("dir", "arrowtail", "arrowhead")
_DIRECTIONS = {"none": "--", "forward": "->", "back": "<-", "both": "<->"}

Settings = dict[str, str]


def read(source: Source) -> MixedGraph:
    graph: MixedGraph = _parser().parse(source)
    return graph


def label_of(name: str) -> Settings:
    """Graphviz reads escapes and entities in a name that it draws."""
    label = name.replace("\\", "\\\\").replace("&", "&amp;")
    return {"label": label} if label != name else {}


def is_invisible(settings: Settings) -> bool:
    return "invis" in settings.get("style", "")


class _Subgraph(NamedTuple):
    name: str | None
    statements: "list[_Statement]"
    place: Span


class _Chain(NamedTuple):
    ends: list[list[Token] | _Subgraph]
    links: list[Token]
    settings: Settings


class _Defaults(NamedTuple):
    owner: str  # "graph", "node" or "edge".
    settings: Settings


class _Plain(NamedTuple):
    """A run of statements with no attributes, each a node or one link."""

    token: Token


_Statement = _Chain | _Defaults | _Plain


class _Builder(Transformer[Token, Any]):
    def PLAIN(self, token: Token) -> _Plain:  # noqa: N802 - Lark looks for the terminal's name
        return _Plain(token)

    def port(self, _: list[Token]) -> None:
        """A port says only where on a node a link ends."""

    def nodes(self, parts: list[Token | None]) -> list[Token]:
        return parts if len(parts) == 1 else [part for part in parts if part]  # type: ignore[return-value]

    def setting(self, parts: list[Token]) -> _Defaults:
        return _Defaults("graph", {_name(parts[0]): _text(parts[1])})

    def flag(self, parts: list[Token]) -> _Defaults:
        """A key without a value, as dagitty writes a mark."""
        key = _name(parts[0])
        return _Defaults("graph", {MARK_SPELLINGS.get(key, key): "true"})

    def attributes(self, parts: list[_Defaults]) -> Settings:
        return {key: text for part in parts for key, text in part.settings.items()}

    def defaults(self, parts: list[Any]) -> _Defaults:
        return _Defaults(parts[0].lower(), parts[1])

    def chain(self, parts: list[Any]) -> _Chain:
        settings = parts.pop() if len(parts) % 2 == 0 else {}
        return _Chain(parts[::2], parts[1::2], settings)

    def subgraph(self, parts: list[Any]) -> _Subgraph:
        name = _text(parts.pop(0)) if parts[0].type == "ID" else None
        return _Subgraph(name, parts[1:], span_of(parts[0]))

    def start(self, parts: list[Any]) -> MixedGraph:
        reading = _Reading(is_graph=parts[0].type == "GRAPH")
        top = _Scope()
        reading.read((part for part in parts if not isinstance(part, Token)), top, {}, 0)
        return reading.graph(top.defaults["graph"])


def _text(token: Token) -> str:
    text: str = token.value
    if text[0] not in '"<':
        return text
    if text[0] == "<" or ("\\" not in text and text.count('"') == 2):
        return text[1:-1]
    return _ESCAPE.sub(
        lambda each: _UNESCAPED.get(each[0], each[0]), "".join(_STRING.findall(text))
    )


def _name(token: Token) -> str:
    try:
        return checked_name(_text(token))
    except Error as error:
        raise error.at(span_of(token)) from None


class _Scope:
    """A graph or subgraph. One that has a name may be opened again."""

    def __init__(self) -> None:
        self.nodes: dict[str, None] = {}
        self.defaults: dict[str, Settings] = {"graph": {}, "node": {}, "edge": {}}
        self.inner: dict[str, _Scope] = {}


class _Reading:
    """Defaults decide marks and links. Only what is set on a node or link itself is kept."""

    def __init__(self, is_graph: bool) -> None:
        self.is_graph = is_graph
        self.draft = Draft()
        self.marking: dict[str, Settings] = {}
        self.invisible = 0

    def graph(self, settings: Settings) -> MixedGraph:
        draft = self.draft
        stated = GRAPH_KINDS[settings.pop(KIND)] if settings.get(KIND) in GRAPH_KINDS else None
        draft.attributes[()] = settings
        for node, marking in self.marking.items():
            for mark in marks_among(marking):
                draft.marks.setdefault(mark, []).append(node)
        graph = draft.build(stated or kind_of_block(draft.links, self.is_graph))
        if self.invisible:
            note(f"left out {counted(self.invisible, 'invisible link')}, as a picture would")
        return graph

    def read(
        self, statements: Iterable[_Statement], scope: _Scope, outer: Settings, depth: int
    ) -> None:
        """`outer` holds the defaults in force around the scope."""
        defaults = outer | scope.defaults["node"] | scope.defaults["edge"]
        for statement in statements:
            if isinstance(statement, _Defaults):
                counting = _counting(statement)
                scope.defaults[statement.owner] |= counting
                defaults |= {} if statement.owner == "graph" else counting
                continue
            if isinstance(statement, _Plain):
                self._plain(statement.token, scope, defaults)
                continue
            ends = [self._nodes(end, scope, defaults, depth) for end in statement.ends]
            if statement.links:
                self._link(statement, ends, defaults)
            elif statement.settings and isinstance(statement.ends[0], list):
                for node in ends[0]:
                    self._set(node, statement.settings)

    def _plain(self, run: Token, scope: _Scope, defaults: Settings) -> None:
        nodes, offset = [], span_of(run).start
        for match in _PLAIN.finditer(run):
            tail, written, head = match.groups()
            nodes.append(tail := checked_name(tail.strip('"')))
            if written:
                nodes.append(head := checked_name(head.strip('"')))
                place = Span(offset + match.start(2), offset + match.end(2))
                self._join([tail], written, [head], place, defaults)
        self._declare(nodes, scope, defaults)

    def _nodes(
        self, end: list[Token] | _Subgraph, scope: _Scope, defaults: Settings, depth: int
    ) -> list[str]:
        if isinstance(end, list):
            nodes = [_name(token) for token in end]
        elif depth == limits.NESTING:
            raise Error(f"subgraphs are nested more than {limits.NESTING} deep").at(end.place)
        else:
            inner = scope.inner.setdefault(end.name, _Scope()) if end.name else _Scope()
            self.read(end.statements, inner, defaults, depth + 1)
            nodes = list(inner.nodes)
        self._declare(nodes, scope, defaults)
        return nodes

    def _declare(self, nodes: list[str], scope: _Scope, defaults: Settings) -> None:
        for node in nodes if defaults else ():
            if node not in self.draft.nodes:
                self.marking[node] = dict(defaults)
        self.draft.nodes |= dict.fromkeys(nodes)
        scope.nodes |= dict.fromkeys(nodes)

    def _set(self, node: str, settings: Settings) -> None:
        for key, text in settings.items():
            if key in MARK_KEYS:
                self.marking.setdefault(node, {})[key] = text
            elif {key: text} != label_of(node):
                self.draft.attributes.setdefault((node,), {})[key] = text

    def _link(self, chain: _Chain, ends: list[list[str]], defaults: Settings) -> None:
        settings = defaults | chain.settings
        kept = {key: text for key, text in chain.settings.items() if key not in END_KEYS}
        for tails, token, heads in zip(ends, chain.links, ends[1:], strict=False):
            for link in self._join(tails, token.value, heads, span_of(token), settings):
                if kept:
                    self.draft.attributes.setdefault(link, {}).update(kept)

    def _join(
        self, tails: list[str], written: str, heads: list[str], place: Span, settings: Settings
    ) -> list[Link]:
        try:
            symbol = self._symbol(written, settings)
            check_links(len(self.draft.links) + len(tails) * len(heads))
        except Error as error:
            raise error.at(place) from None
        if settings and is_invisible(settings):
            self.invisible += len(tails) * len(heads)
            return []
        links = [standard((tail, symbol, head)) for tail in tails for head in heads]
        for link in links:
            self.draft.links.setdefault(link, place)
        return links

    def _symbol(self, written: str, settings: Settings) -> str:
        if (written == "--") != self.is_graph:
            if self.is_graph:
                raise Error("a `graph` has no `->`", "open the file with `digraph`")
            raise Error("a `digraph` has no `--`", "an edge there is `a -> b [dir=none]`")
        if not settings:
            return written
        direction = settings.get("dir")
        if direction and direction not in _DIRECTIONS:
            raise Error(f"`dir` is one of {', '.join(_DIRECTIONS)}, and not `{direction}`")
        drawn = _DIRECTIONS[direction] if direction else written
        tail = settings.get("arrowtail") if drawn[0] == "<" else "none"
        head = settings.get("arrowhead") if drawn[-1] == ">" else "none"
        if "odot" in (tail, head):
            raise Error(
                "a link that ends in a circle belongs to a PAG, which cmlang does not model"
            )
        return ("--", "->", "<-", "<->")[2 * (tail != "none") + (head != "none")]


def _counting(defaults: _Defaults) -> Settings:
    """Of the defaults for nodes and links, those that bear on the model."""
    keys = {"node": MARK_KEYS, "edge": (*END_KEYS, "style")}.get(defaults.owner, defaults.settings)
    return {key: text for key, text in defaults.settings.items() if key in keys}


def _hint(mistake: Mistake) -> str | None:
    if mistake.found.lower() in ("dag", "pdag"):
        return "if this is dagitty's text, add `format: dagitty`"
    if mistake.found.lower() in KEYWORDS and "ID" in mistake.expected:
        return "as a name, a keyword goes in double quotes"
    return "a name with a hyphen goes in double quotes" if mistake.found == "-" else None


@cache
def _parser() -> Parser:
    words = {name: f"`{name.strip('_').lower()}`" for name in ("GRAPH", "DIGRAPH", "_STRICT")}
    return Parser(
        "dot",
        _Builder(),
        words=words | {"ID": "a name", "PLAIN": "a name", "_TITLE": "`graph`"},
        hint=_hint,
    )
