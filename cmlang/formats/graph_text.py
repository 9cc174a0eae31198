"""The inside of a graph block, from `grammar/graph.lark` to a graph."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import product
from typing import Any, NamedTuple, TypeVar

from lark import Token, Transformer

from cmlang import limits
from cmlang.algorithms.conversion import check_links
from cmlang.errors import Error, did_you_mean
from cmlang.formats.parsing import span_of
from cmlang.models.acyclic import Cycle
from cmlang.models.attributes import MARK_KEYS
from cmlang.models.graphs import MARKS, Link, MixedGraph, standard
from cmlang.models.names import checked_name
from cmlang.source import Placed

_G = TypeVar("_G", bound=MixedGraph)

_ARROWS = {"→": "->", "←": "<-", "↔": "<->"}
MARK_SPELLINGS: Mapping[str, str] = {mark: mark for mark in MARKS} | {
    **dict.fromkeys(["source", "e"], "exposure"),
    **dict.fromkeys(["target", "o"], "outcome"),
    **dict.fromkeys(["unobserved", "l", "u"], "latent"),
    "a": "adjusted",
    "s": "selected",
}


class Name(NamedTuple):
    text: str
    quoted: bool
    start: int
    end: int


class Setting(NamedTuple):
    key: Name
    text: str


class Chain(NamedTuple):
    """Nodes or groups with a link between each two, as in `a -> {b, c} <- d`, or just one."""

    ends: "list[Name | Group]"
    symbols: list[str]
    attributes: list[Name | Setting]
    start: int
    end: int


class Group(NamedTuple):
    items: list[Chain | Setting]
    start: int
    end: int


class GraphBuilder(Transformer[Token, Any]):
    """Builds the nodes above. A subclass says how its quoted names are escaped."""

    def unquote(self, text: str) -> str:
        raise NotImplementedError

    def check_bare(self, text: str) -> None:
        """Refuse a bare name that the grammar let through."""

    def NAME(self, token: Token) -> Name:  # noqa: N802 - Lark looks for the terminal's name
        text: str = token.value
        quoted = text[0] == '"'
        if quoted or not text.isascii():
            try:
                if quoted:
                    text = self.unquote(text)
                else:
                    self.check_bare(text)
                text = text and checked_name(text)
            except Error as error:
                raise error.at(span_of(token)) from None
        return Name(text, quoted, token.start_pos or 0, token.end_pos or 0)

    def chain(self, parts: list[Any]) -> Chain:
        attributes, end = parts.pop() if len(parts) % 2 == 0 else ([], parts[-1].end)
        symbols = [_ARROWS.get(link.value, link.value) for link in parts[1::2]]
        return Chain(parts[::2], symbols, attributes, parts[0].start, end)

    def group(self, parts: list[Any]) -> Group:
        return Group(parts[1:-1], parts[0].start_pos, parts[-1].end_pos)

    def attributes(self, parts: list[Any]) -> tuple[list[Name | Setting], int]:
        return parts[1:-1], parts[-1].end_pos

    def setting(self, parts: list[Any]) -> Setting:
        key, value = parts
        return Setting(key, value.text if isinstance(value, Name) else str(value))


class Draft:
    """A graph being read, which remembers where each link was written."""

    def __init__(self, items: Iterable[Chain | Setting] = ()) -> None:
        self.nodes: dict[str, None] = {}
        self.links: dict[Link, Placed | None] = {}
        self.marks: dict[str, list[str]] = {}
        self.attributes: dict[tuple[str, ...], dict[str, str]] = {}
        self._read(items, 0)

    def build(self, kind: type[_G], base: _G | None = None) -> _G:
        """The graph, on top of `base` if there is one. An error points at the link at fault."""
        try:
            if base is None:
                return kind.from_links(self.links, self.nodes, self.marks, self.attributes)
            return base.extended(self.links, self.nodes, self.marks)
        except Cycle as error:
            arrows = zip(error.nodes, error.nodes[1:] + error.nodes, strict=False)
            raise self._blame(error, {(tail, "->", head) for tail, head in arrows}) from None
        except Error as error:
            raise self._blame(error, {error.culprit}) from None

    def _blame(self, error: Error, links: set[Any]) -> Error:
        places = [place for link, place in self.links.items() if link in links and place]
        return error.at(places[-1]) if places else error

    def _read(self, items: Iterable[Chain | Setting], depth: int) -> list[str]:
        """Take in the items, and give the nodes that they name."""
        named = []
        for item in items:
            if isinstance(item, Setting):
                self._set((), item)
                continue
            ends = [self._nodes_of(end, depth) for end in item.ends]
            links = list(self._links_of(item, ends))
            for link in links:
                self.links.setdefault(link, item)
            for attribute in item.attributes:
                self._attach(attribute, links if item.symbols else [(node,) for node in ends[0]])
            for nodes in ends if depth else ():
                named += nodes
        return named

    def _nodes_of(self, end: Name | Group, depth: int) -> list[str]:
        if isinstance(end, Name):
            self.nodes[variable(end)] = None
            return [end.text]
        if depth == limits.NESTING:
            raise Error(f"groups are nested more than {limits.NESTING} deep").at(end)
        return list(dict.fromkeys(self._read(end.items, depth + 1)))

    def _links_of(self, chain: Chain, ends: list[list[str]]) -> Iterator[Link]:
        for left, symbol, right in zip(ends, chain.symbols, ends[1:], strict=False):
            try:
                if "@" in symbol:
                    raise Error(f"`{symbol}` is a link of a PAG, which cmlang does not model")
                check_links(len(self.links) + len(left) * len(right))
            except Error as error:
                raise error.at(chain) from None
            for link in product(left, [symbol], right):
                yield link if symbol == "->" else standard(link)

    def _attach(self, attribute: Name | Setting, owners: Iterable[tuple[str, ...]]) -> None:
        for owner in owners:
            if isinstance(attribute, Setting):
                self._set(owner, attribute)
            elif len(owner) == 1:
                self.marks.setdefault(_mark(attribute), []).append(owner[0])
            else:
                hint = f"mark the node on a line of its own: x [{_mark(attribute)}]"
                raise Error("a mark goes on a node, not on a link", hint).at(attribute)

    def _set(self, owner: tuple[str, ...], setting: Setting) -> None:
        if len(owner) == 1 and (key := setting.key.text) in MARK_KEYS:
            hint = f"write [{key if key in MARKS else 'latent'}], or leave it out"
            raise Error("a mark takes no value", hint).at(setting.key)
        self.attributes.setdefault(owner, {})[variable(setting.key)] = setting.text


def variable(name: Name) -> str:
    """The text of a name that must not be empty."""
    if not name.text:
        raise Error("a name cannot be empty").at(name)
    return name.text


def _mark(name: Name) -> str:
    if (mark := MARK_SPELLINGS.get(name.text.lower())) is None:
        hint = did_you_mean(name.text, MARKS) or f"the marks are {', '.join(MARKS)}"
        raise Error(f"`{name.text}` is not a mark", hint).at(name)
    return mark
