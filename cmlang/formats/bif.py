"""BIF: read in the dialects of bnlearn, JavaBayes, aGrUM and pgmpy, and written in bnlearn's."""

import re
from collections.abc import Container, Sequence
from functools import cache
from itertools import count, product

import numpy as np
from lark import Token

from cmlang.errors import Error, note
from cmlang.formats import noisy_max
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
from cmlang.models.cells import Array, unknown_state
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
    reader = _Reader()
    try:
        for block in blocks["VARIABLE"]:
            reader.variable(*block)
        for block in blocks["PROBABILITY"]:
            reader.probability(*block)
        network = reader.build()
    except Error as error:
        raise error.within(source) from None
    if reader.noisy_tables:
        tables = f"{counted(reader.noisy_tables, 'table')} marked `function max`"
        note(f"worked out the unlisted rows of {tables} as a leaky noisy-MAX")
    return network


class _Reader(NetworkDraft):
    def __init__(self) -> None:
        super().__init__()
        self.noisy_tables = 0
        self._usual_labels: dict[tuple[tuple[str, ...], ...], dict[str, int]] = {}

    def variable(self, heading: Token, *parts: Token) -> None:
        place = span_of(heading)
        words = _names(_uncommented(heading)[len("variable") : -1])
        if len(words) != 1:
            raise Error("expected one name after `variable`").at(place)
        types = [part for part in parts if part.type == "TYPE"]
        if len(types) > 1:
            raise Error(f"`{spell(words[0])}` has a second `type`").at(span_of(types[1]))
        name = self.declare(words[0], _states(words[0], types[0]) if types else (), place)
        for part in parts:
            if part.type == "PROPERTY":
                self.read_property(name, part)

    def probability(self, heading: Token, *parts: Token) -> None:
        family = self.family(self._family_names(heading), span_of(heading))
        entries = [part for part in parts if part.type != "PROPERTY"]
        if len(entries) == 1 and entries[0].type == "TABLE":  # Here the node varies slowest.
            numbers = table_numbers(_numbers_in(entries[0]), family, span_of(entries[0]))
            self.fill(family, numbers.reshape(family.width, -1).T)
        else:
            self.fill(family, self._by_rows(family, parts))

    def _family_names(self, heading: Token) -> list[str]:
        match = _HEADING.fullmatch(_uncommented(heading)[len("probability") : -1].strip())
        if not match or not match[1].strip(", \t\n"):
            raise Error("expected `probability ( variable | parents ) {`").at(span_of(heading))
        names = _names(match[1], self.states)
        if match[2] is None:
            return names
        if len(names) > 1:
            raise Error("a table can have only one variable before its `|`").at(span_of(heading))
        return names + _names(match[2], self.states)

    def _by_rows(self, family: Family, parts: Sequence[Token]) -> Array:
        runs = [part for part in parts if part.type == "ROWS"]
        rows, numbers = self._usual_rows(family, runs) or self._row_by_row(family, runs)
        table, has_default = np.empty((family.height, family.width)), False
        for part in parts:
            if part.type == "DEFAULT" and not has_default:
                owner, has_default = f"the default row of {family}", True
                table[:] = exactly(family.width, _numbers_in(part), owner, span_of(part))
            elif part.type in ("DEFAULT", "TABLE"):
                raise Error(f"{family} is given twice over").at(span_of(part))
        table[rows] = numbers
        if has_default or len(rows) == family.height:
            return table
        listed = set(rows)
        if any(map(_NOISY_MAX.match, parts)) and listed == noisy_max.defining_rows(family.shape):
            self.noisy_tables += 1
            return noisy_max.completed(table.reshape(family.shape))
        missing = next(row for row in count() if row not in listed)
        raise Error(f"{Row(self.states, family, missing)} is missing").at(family.place)

    def _usual_rows(self, family: Family, runs: list[Token]) -> tuple[list[int], Array] | None:
        """All rows at once, if the table is whole and sound, with labels spelled as by bnlearn."""
        cut = [text.rpartition(")") for run in runs for text in _row_texts(run)]
        if len(cut) != family.height:
            return None
        states = tuple(map(self.states.__getitem__, family.parents))
        if not (labels := self._usual_labels.get(states)):
            labels = self._usual_labels[states] = dict(
                zip(map(", ".join, product(*states)), count())
            )
        try:
            rows = [labels[label.lstrip()[1:].strip()] for label, _, _ in cut]
        except KeyError:
            return None
        numbers = number_rows([line.replace(",", " ") for _, _, line in cut])
        if numbers is None or numbers.shape != (len(set(rows)), family.width):
            return None
        return (rows, numbers) if len(numbers) == family.height else None

    def _row_by_row(self, family: Family, runs: list[Token]) -> tuple[list[int], Array]:
        positions = {parent: dict(zip(self.states[parent], count())) for parent in family.parents}
        found: dict[int, Array] = {}
        for run in runs:
            end = span_of(run).start - 1
            for text in _row_texts(run):
                place = Span(end + 1 + text.index("("), end := end + 1 + len(text))
                label, _, line = text.lstrip()[1:].rpartition(")")
                row = _row_of(_counted_names(label, len(positions)), positions, place)
                owner = Row(self.states, family, row)
                if row in found:
                    raise Error(f"{owner} is given twice").at(place)
                found[row] = exactly(family.width, line.replace(",", " "), owner, place)
        return list(found), np.reshape(list(found.values()), (-1, family.width))


def _row_texts(run: Token) -> list[str]:
    text = _uncommented(run).replace("\n", " ")
    return _ROW.findall(text) if '"' in text else text.split(";")


def _row_of(labels: list[str], positions: dict[str, dict[str, int]], place: Span) -> int:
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


def _numbers_in(entry: Token) -> str:
    return _uncommented(entry)[len(entry.type) :].replace(",", " ")


@cache
def _parser() -> Parser:
    words = {
        "_NETWORK": "`network name {`",
        "VARIABLE": "`variable name {`",
        "PROBABILITY": "`probability ( variable | parents ) {`",
        "TYPE": "`type discrete [ count ] { states };`",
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
