"""Hugin's NET language, as Hugin, SamIam, bnlearn and aGrUM write it."""

import re
from functools import cache
from itertools import pairwise

from lark import Token

from cmlang.errors import Error
from cmlang.formats.network_draft import NetworkDraft, coordinates, table_numbers, unsupported
from cmlang.formats.network_text import Rule, number_lines, pixels, writable
from cmlang.formats.parsing import Blocks, Mistake, Parser, span_of
from cmlang.models.base import NumericModel
from cmlang.models.network import Network
from cmlang.models.table import Table
from cmlang.source import Source

_COMMENT = re.compile(r"%[^\n]*")
_KEY = re.compile(r"[\w.]++")
_SETTING = re.compile(r"[\w.]++\s*+=")
_ITEM = re.compile(r'"(?:[^"\\]++|\\.)*+"|[^\s(),"%;]++|%[^\n]*+', re.DOTALL)
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", '"': '"', "\\": "\\"}
_POTENTIAL = re.compile(r"\(([^|()]*+)(?:\|([^|()]*+))?\)")


def read(source: Source) -> Network:
    blocks = _parser().parse(source)
    draft = NetworkDraft()
    try:
        for heading, *attributes in blocks["NODE"]:
            _node(draft, heading, _by_key(attributes))
        for heading, *attributes in blocks["POTENTIAL"]:
            _potential(draft, heading, _by_key(attributes))
        return draft.build()
    except Error as error:
        raise error.within(source) from None


def _node(draft: NetworkDraft, heading: Token, attributes: dict[str, Token]) -> None:
    place = span_of(heading)
    *keywords, name = _title(heading).partition(":")[0].split()
    if not keywords or not _KEY.fullmatch(name):
        raise Error("expected `node name {`").at(place)
    if kinds := [word for word in map(str.lower, keywords) if word not in ("discrete", "node")]:
        if kinds[0] in ("continuous", "decision", "utility", "function", "instance", "temporal"):
            raise unsupported(name, kinds[0], place)
        raise Error("expected `node name {`; the name cannot hold a space").at(place)
    name = draft.declare(name, _states(attributes), place)
    if "position" in attributes and (point := coordinates(_flat(attributes["position"]), 2)):
        draft.position(name, point[0], -point[1])  # Hugin's y grows upward.


def _states(attributes: dict[str, Token]) -> list[str]:
    """The labels, or the values of a numbered, interval or Boolean node that has none."""
    labels = _items(attributes.get("states"))
    if any(labels):
        return labels
    subtype, values = _items(attributes.get("subtype")), _items(attributes.get("state_values"))
    if subtype == ["interval"]:
        values = [f"{low} - {high}" for low, high in pairwise(values)]
    elif subtype == ["boolean"]:
        values = ["false", "true"]
    return values if len(labels) in (0, len(values)) else labels


def _potential(draft: NetworkDraft, heading: Token, attributes: dict[str, Token]) -> None:
    place = span_of(heading)
    match = _POTENTIAL.fullmatch(_title(heading)[len("potential") :].strip())
    if not match or len(names := match[1].split()) != 1:
        raise Error("expected `potential (node | parents) {`, with one node").at(place)
    family = draft.family(names + (match[2] or "").replace(",", " ").split(), place)
    if "data" not in attributes:
        cause = "is an expression" if "model_data" in attributes else "has no `data`"
        raise Error(f"{family} {cause}", "save the network with its tables written out").at(place)
    data = attributes["data"]
    draft.fill(family, table_numbers(_flat(data), family, span_of(data)))


def _title(heading: Token) -> str:
    return _COMMENT.sub("", heading).rstrip()[:-1]


def _by_key(attributes: list[Token]) -> dict[str, Token]:
    found = {}
    for attribute in attributes:
        if (key := attribute[: attribute.index("=")].rstrip().lower()) in found:
            raise Error(f"`{key}` is given twice").at(span_of(attribute))
        found[key] = attribute
    return found


def _items(attribute: Token | None) -> list[str]:
    """The strings and bare words of an attribute's value."""
    items = _ITEM.findall(attribute, attribute.index("=") + 1) if attribute else ()
    return [_unescaped(item[1:-1]) if item[0] == '"' else item for item in items if item[0] != "%"]


def _unescaped(text: str) -> str:
    return (
        _ESCAPE.sub(lambda match: _ESCAPED.get(match[1], match[0]), text) if "\\" in text else text
    )


def _flat(attribute: Token) -> str:
    """A value of numbers, without its brackets."""
    text = _COMMENT.sub("", attribute[attribute.index("=") + 1 : attribute.rindex(";")])
    return text.replace("(", " ").replace(")", " ").replace(",", " ")


def _hint(mistake: Mistake) -> str | None:
    if "_END" in mistake.expected and _SETTING.match(mistake.text, mistake.span.start):
        return "look for a missing `;` or quote from here on"
    return "a Pajek graph is not a Hugin network" if mistake.found == "*" else None


@cache
def _parser() -> Parser:
    words = {
        "_CLASS": "`class name {`",
        "_NET": "`net {`",
        "_END": "`}`",
        "NODE": "`node name {`",
        "POTENTIAL": "`potential (node | parents) {`",
        "ATTRIBUTE": "`name = value;`",
    }
    return Parser("net", Blocks(), words=words, hint=_hint)


_KEYWORDS = "net|node|data|potential|class|instance|discrete|continuous|decision|utility|function"
_IDENTIFIER = Rule(
    rf"(?!(?:{_KEYWORDS})\Z)[A-Za-z_][A-Za-z0-9_]*",
    "takes only ASCII letters, digits and _ in a name, with no digit first, and no keyword",
)
_STRING = Rule(r"[^\0]+", "cannot hold a null character")
_ESCAPING = str.maketrans({character: f"\\{letter}" for letter, character in _ESCAPED.items()})


def write(model: NumericModel) -> str:
    network = writable(model, "Hugin NET", _IDENTIFIER, _STRING)
    lines, points = ["net", "{", "}"], pixels(network)
    left = min([0, *(x for x, _ in points.values())])
    bottom = max([0, *(y for _, y in points.values())])
    for name, states in network.states.items():
        labels = " ".join(f'"{state.translate(_ESCAPING)}"' for state in states)
        lines += [f"node {name}", "{", f"  states = ( {labels} );"]
        if name in points:
            lines.append(f"  position = ( {points[name][0] - left} {bottom - points[name][1]} );")
        lines.append("}")
    for name, table in network.tables.items():
        heading = " ".join([name, "|", *table.given]) if table.given else name
        lines += [f"potential ( {heading} )", "{", f"  data = {_nested(table)};", "}"]
    return "\n".join([*lines, ""])


def _nested(table: Table) -> str:
    """The rows, in a pair of brackets for each parent."""
    groups = [f"({line})" for line in number_lines(table.values)]
    for size in reversed(table.values.shape[:-1]):
        starts = range(0, len(groups), size)
        groups = ["(" + "\n    ".join(groups[start : start + size]) + ")" for start in starts]
    return groups[0]
