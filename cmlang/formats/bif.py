"""BIF: read in the dialects of bnlearn, JavaBayes, aGrUM and pgmpy, and written in bnlearn's."""

import re
from collections.abc import Container, Iterator
from functools import cache
from itertools import count, product

import numpy as np
from lark import Token

from cmlang.errors import Error
from cmlang.formats.network_draft import (
    Family,
    NetworkDraft,
    Row,
    exactly,
    number_rows,
    table_numbers,
    unsupported,
)
from cmlang.formats.network_text import Rule, number_lines, writable
from cmlang.formats.parsing import Blocks, Parser, span_of
from cmlang.models.base import NumericModel
from cmlang.models.cells import Array, States, unknown_state
from cmlang.models.names import checked_name, counted, spell
from cmlang.models.network import Network
from cmlang.models.table import Table
from cmlang.source import Source, Span

_COMMENT = re.compile(r'"[^"\n]*+"|(//[^\n]*+|/\*.*?\*/)', re.DOTALL)
_TYPE = re.compile(r"type\s*+(\w*+)\s*+(?:\[\s*+([0-9]{1,9})\s*+\]\s*+)?\{(.*)\}", re.I | re.S)
_HEADING = re.compile(r'\(((?:[^"|)]++|"[^"]*+"|\)(?!\Z))*+)(?:\|(.*))?\)', re.DOTALL)
_ITEM = re.compile(r'"[^"]*+"|[^",]++')
_ROW = re.compile(r'(?:[^;"]++|"[^"]*+")++')
_NOISY_MAX = re.compile(r"property\s++function\W++max\b", re.IGNORECASE)


def read(source: Source) -> Network:
    blocks = _parser().parse(source)
    draft = NetworkDraft()
    try:
        for heading, *parts in blocks["VARIABLE"]:
            _variable(draft, heading, parts)
        for heading, *parts in blocks["PROBABILITY"]:
            family = draft.family(_family_names(heading, draft.states), span_of(heading))
            draft.fill(family, _table(family, draft.states, parts))
        return draft.build()
    except Error as error:
        raise error.within(source) from None


def _variable(draft: NetworkDraft, heading: Token, parts: list[Token]) -> None:
    if len(names := _names(_title(heading))) != 1:
        raise Error("expected one name after `variable`").at(span_of(heading))
    types = [part for part in parts if part.type == "TYPE"]
    if len(types) > 1:
        raise Error(f"`{spell(names[0])}` has a second `type`").at(span_of(types[1]))
    name = draft.declare(names[0], _states(names[0], types[0]) if types else (), span_of(heading))
    for part in parts:
        if part.type == "PROPERTY":
            draft.read_property(name, part)


def _family_names(heading: Token, declared: Container[str]) -> list[str]:
    match = _HEADING.fullmatch(_title(heading))
    if not match or not (names := _names(match[1], declared)):
        raise Error("expected `probability ( variable | parents ) {`").at(span_of(heading))
    if match[2] is None:
        return names
    if len(names) > 1:
        raise Error("a table can have only one variable before its `|`").at(span_of(heading))
    return names + _names(match[2], declared)


def _table(family: Family, states: States, parts: list[Token]) -> Array:
    match [part for part in parts if part.type != "PROPERTY"]:
        case [entry] if entry.type == "TABLE":  # Here the node varies slowest.
            numbers = table_numbers(_numbers_in(entry), family, span_of(entry))
            return numbers.reshape(family.width, -1).T
        case entries:
            usual = _all_at_once(family, states, entries)
            return _row_by_row(family, states, parts) if usual is None else usual


def _all_at_once(family: Family, states: States, entries: list[Token]) -> Array | None:
    """The table, if it is just its rows, all sound, with labels spelled as bnlearn does."""
    cut = []
    for entry in entries:
        if entry.type != "ROWS":
            return None
        cut += [text.rpartition(")") for text in _row_texts(entry)]
    if len(cut) != family.height:
        return None
    lines = {label.lstrip()[1:].strip(): line for label, _, line in cut}
    labels = map(", ".join, product(*[states[parent] for parent in family.parents]))
    try:
        numbers = number_rows([lines.pop(label).replace(",", " ") for label in labels])
    except KeyError:
        return None
    return None if numbers is None or numbers.shape != (len(cut), family.width) else numbers


def _row_by_row(family: Family, states: States, parts: list[Token]) -> Array:
    table, listed = np.empty((family.height, family.width)), np.zeros(family.height, bool)
    positions = {parent: dict(zip(states[parent], count())) for parent in family.parents}
    default = None
    for part in parts:
        if part.type == "ROWS":
            for label, line, place in _placed_rows(part):
                number = _row_number(_counted_names(label, len(positions)), positions, place)
                row = Row(states, family, number)
                if listed[number]:
                    raise Error(f"{row} is given twice").at(place)
                table[number], listed[number] = exactly(family.width, line, row, place), True
        elif part.type == "DEFAULT" and default is None:
            owner = f"the default row of {family}"
            default = exactly(family.width, _numbers_in(part), owner, span_of(part))
        elif part.type != "PROPERTY":
            raise Error(f"{family} is given twice over").at(span_of(part))
    if default is not None:
        np.copyto(table, default, where=~listed[:, None])
    elif not listed.all():
        hint = "list every row, or give the rest with `default`"
        if any(map(_NOISY_MAX.match, parts)):
            hint = "`function max` marks a noisy-MAX, which is not worked out; list every row"
        missing = Row(states, family, int(listed.argmin()))
        raise Error(f"{missing} is missing", hint).at(family.place)
    return table


def _placed_rows(run: Token) -> Iterator[tuple[str, str, Span]]:
    """The label, the numbers and the place of each row."""
    start = span_of(run).start
    for text in _row_texts(run):
        label, _, line = text.lstrip()[1:].rpartition(")")
        yield label, line.replace(",", " "), Span(start + text.index("("), start + len(text))
        start += len(text) + 1


def _row_texts(run: Token) -> list[str]:
    text = _uncommented(run).replace("\n", " ")
    return _ROW.findall(text) if '"' in text else text.split(";")


def _row_number(labels: list[str], positions: dict[str, dict[str, int]], place: Span) -> int:
    if len(labels) != len(positions):
        found, needed = counted(len(labels), "label"), counted(len(positions), "parent")
        raise Error(f"this row has {found} for {needed}").at(place)
    row = 0
    for (parent, states), label in zip(positions.items(), labels, strict=True):
        if (state := label and checked_name(label)) not in states:
            raise unknown_state(parent, state, list(states)).at(place)
        row = row * len(states) + states[state]
    return row


def _states(name: str, declaration: Token) -> list[str]:
    match = _TYPE.match(_uncommented(declaration))
    if not match:
        raise Error("expected `type discrete [ count ] { states }`").at(span_of(declaration))
    kind, size, listing = match.groups()
    if kind.lower() != "discrete":
        raise unsupported(name, kind.lower() or "typeless", span_of(declaration))
    states = _counted_names(listing, int(size or 0))
    if size and len(states) != int(size):
        message = f"`{spell(name)}` lists {counted(len(states), 'state')}, but declares {size}"
        raise Error(message).at(span_of(declaration))
    return states


def _names(text: str, whole: Container[str] | None = None) -> list[str]:
    """Names parted by commas or quotes. With `whole`, spaces too part any that is not in it."""
    names = []
    for item in map(str.strip, _ITEM.findall(text) if '"' in text else text.split(",")):
        if item.startswith('"'):
            names.append(item[1:-1])
        elif item:
            names += [item] if whole is None or item in whole else item.split()
    return names


def _counted_names(text: str, size: int) -> list[str]:
    """Names that spaces part only if there is no comma, and more than one is due."""
    return _names(text, None if size == 1 or "," in text else ())


def _uncommented(token: Token) -> str:
    """The text with spaces for its comments, so that every part keeps its place."""
    if "/" not in token:
        return str(token.value)
    return _COMMENT.sub(lambda match: " " * len(match[0]) if match[1] else match[0], token)


def _title(heading: Token) -> str:
    """What stands between the keyword and the brace."""
    return _uncommented(heading)[len(heading.type) :].rstrip()[:-1].strip()


def _numbers_in(entry: Token) -> str:
    return _uncommented(entry)[len(entry.type) :].replace(",", " ")


@cache
def _parser() -> Parser:
    words = {
        "_NETWORK": "`network name {`",
        "VARIABLE": "`variable name {`",
        "PROBABILITY": "`probability ( variable | parents ) {`",
        "TYPE": "`type discrete [ count ] { states };`",
        "_CLOSE": "`}`",
        "_STOP": "`;`",
        "ROWS": "`(states) numbers;`",
        **{word.upper(): f"`{word}`" for word in ("table", "default", "property")},
    }
    return Parser("bif", Blocks(), words=words)


_QUOTABLE = Rule(r'[^"\n\r]+', "has no way to write a double quote or a line break in a name")
_BARE_VARIABLE = re.compile(r'(?:[^\s,;|(){}"/]|/(?![/*]))+')
_BARE_STATE = re.compile(r'(?!\s)(?:[^,;(){}"/]|/(?![/*]))+(?<!\s)')


def write(model: NumericModel) -> str:
    network = writable(model, "BIF", _QUOTABLE, _QUOTABLE)
    names = {name: _quoted(name, _BARE_VARIABLE) for name in network.tables}
    states = {name: [_quoted(s, _BARE_STATE) for s in network.states[name]] for name in names}
    lines = ["network unknown {", "}"]
    for name, listing in states.items():
        declaration = f"  type discrete [ {len(listing)} ] {{ {', '.join(listing)} }};"
        lines += [f"variable {names[name]} {{", declaration, "}"]
    for name, table in network.tables.items():
        given = f" | {', '.join(names[parent] for parent in table.given)}" if table.given else ""
        lines += [f"probability ( {names[name]}{given} ) {{", *_entries(table, states), "}"]
    return "\n".join([*lines, ""])


def _entries(table: Table, states: dict[str, list[str]]) -> list[str]:
    """Labelled rows, with the first parent fastest, as bnlearn writes them."""
    if not table.given:
        return [f"  table {row};" for row in number_lines(table.values, ", ")]
    labels = product(*(states[parent] for parent in reversed(table.given)))
    rows = number_lines(np.moveaxis(table.values.T, 0, -1), ", ")
    return [f"  ({', '.join(label[::-1])}) {row};" for label, row in zip(labels, rows, strict=True)]


def _quoted(name: str, bare: re.Pattern[str]) -> str:
    return name if bare.fullmatch(name) else f'"{name}"'
