"""The values of literals that depend on no binding."""

from itertools import pairwise
from math import isfinite

from cmlang import limits
from cmlang.errors import Error
from cmlang.formats.graph_text import Draft, variable
from cmlang.language.syntax import NUMBER_LIKE, Angles, Chain, GraphBlock, Name, Number
from cmlang.models.graphs import Dag, Graph, MixedGraph, Pdag
from cmlang.models.names import spell
from cmlang.models.path import Path
from cmlang.models.triple import Triple


def is_number(node: object) -> bool:
    if isinstance(node, Name):
        return not node.quoted and NUMBER_LIKE.fullmatch(node.text) is not None
    return isinstance(node, Number)


def number(node: Name | Number) -> int | float:
    if len(node.text) > limits.NUMBER_DIGITS:
        raise Error(f"this number has more than {limits.NUMBER_DIGITS:,} digits").at(node)
    if node.text.removeprefix("-").isdecimal():
        return _whole(node.text) if node.text[0] != "-" else -_whole(node.text[1:])
    top, _, bottom = node.text.partition("/")
    if not float(bottom or 1):
        raise Error("this fraction divides by zero").at(node)
    value = float(top) / float(bottom or 1)
    if not isfinite(value):
        raise Error("this number is too large").at(node)
    return value


def _whole(digits: str) -> int:
    """`int` refuses more than 4,300 digits, and a class size can have more."""
    if len(digits) <= 600:
        return int(digits)
    half = len(digits) // 2
    return int(_whole(digits[:-half]) * 10**half + _whole(digits[-half:]))


def distinct(names: list[Name]) -> tuple[str, ...]:
    """The texts of names, none of which may come twice."""
    texts: dict[str, None] = {}
    for name in names:
        if variable(name) in texts:
            raise Error(f"`{spell(name.text)}` comes twice").at(name)
        texts[name.text] = None
    return tuple(texts)


def column_or_triple(node: Angles) -> frozenset[str] | Triple:
    if node.given is None:
        return frozenset(variable(name) for side in node.sides for name in side)
    if len(node.sides) != 2:
        hint = "put several variables in braces: <{a, b}, c | d>"
        raise Error(f"a triple has two parts before `|`, not {len(node.sides)}", hint)
    return Triple(*(map(variable, names) for names in (*node.sides, node.given)))


def graph_of(chain: Chain) -> MixedGraph:
    """Arrows or edges that stand inside an expression, as a graph."""
    symbols = set(chain.symbols)
    return Draft([chain]).build(Graph if symbols == {"--"} else Pdag if "--" in symbols else Dag)


def path_of(chain: Chain) -> Path:
    """Arrows that stand in a family or a list, as a path."""
    for end in chain.ends:
        if not isinstance(end, Name):
            raise Error("a path goes through single variables").at(end)
    return Path((variable(end) for end in chain.ends if isinstance(end, Name)), chain.symbols)


def refuse_loose_commas(block: GraphBlock, text: str) -> None:
    """In `a -> b, c` the comma would part two items, where `a -> {b, c}` is surely meant."""
    for one, other in pairwise(item for item in block.items if isinstance(item, Chain)):
        is_mixed = bool(one.symbols) != bool(other.symbols)
        if is_mixed and text[one.end : other.start].strip() == ",":
            hint = "put several nodes in braces, as in `a -> {b, c}`, or part two items with `;`"
            raise Error("this node is joined to nothing", hint).at(one if other.symbols else other)
