"""The syntax tree. Each node covers the text from offset `start` up to offset `end`."""

import re
from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

from cmlang.formats.graph_text import Chain as Chain, Name as Name, Setting

MAIN = "main"  # The DAG that bare arrows build.
NUMBER_LIKE = re.compile(r"[0-9]+(\.[0-9]+)?([eE][0-9]+)?")  # A name that can be read as a number.


class Number(NamedTuple):
    """A number that could not be a name, such as `1/3`."""

    text: str
    start: int
    end: int


class Constant(NamedTuple):
    value: bool | None
    start: int
    end: int


class Braces(NamedTuple):
    items: "list[Expression]"
    start: int
    end: int


class List(NamedTuple):
    items: "list[Expression]"
    start: int
    end: int


class Angles(NamedTuple):
    """A column, or a triple if it has a `given` part."""

    sides: list[list[Name]]
    given: list[Name] | None
    start: int
    end: int


class Bracketed(NamedTuple):
    inner: "Expression"
    start: int
    end: int


class Sequence(NamedTuple):
    """Operands with a `,` or a `|>` between each two."""

    operands: "list[Expression]"
    joins: list[str]
    start: int
    end: int


class GraphBlock(NamedTuple):
    keyword: str
    name: Name | None
    items: list[Chain | Setting]
    start: int
    end: int


class Row(NamedTuple):
    """The items of a table's row. The `str` ones are its `,`, `|` and `:`."""

    items: list[Name | Number | str]
    start: int
    end: int


class TableBlock(NamedTuple):
    variables: list[Name]
    given: list[Name]
    rows: list[Row]
    start: int
    end: int


class NetworkBlock(NamedTuple):
    name: Name | None
    tables: list[TableBlock]
    items: list[Chain | Setting]  # As in a graph block, for marks and attributes.
    start: int
    end: int


class ScriptBlock(NamedTuple):
    name: Name | None
    statements: "list[Statement]"
    start: int
    end: int


class State(NamedTuple):
    """The argument `A = yes`."""

    variable: Name
    state: Name
    start: int
    end: int


class Call(NamedTuple):
    name: Name
    arguments: "list[Expression]"
    given: "list[Expression]"
    options: "list[tuple[Name, Expression]]"
    model: "Expression | None"
    start: int
    end: int


class Why(NamedTuple):
    call: Call
    start: int
    end: int


class Comparison(NamedTuple):
    left: "Expression"
    operator: str
    right: "Expression"
    start: int
    end: int


class Negation(NamedTuple):
    test: "Expression"
    times: int
    start: int
    end: int


class Binding(NamedTuple):
    name: Name
    value: "Expression"
    start: int
    end: int


class States(NamedTuple):
    variables: list[Name]
    states: list[Name]
    start: int
    end: int


class Assertion(NamedTuple):
    test: "Expression"
    start: int
    end: int


Literal: TypeAlias = Name | Number | Constant | Braces | List | Angles | Chain | State
Declaration: TypeAlias = GraphBlock | NetworkBlock | ScriptBlock
Operation: TypeAlias = Bracketed | Sequence | Call | Why | Comparison | Negation
Expression: TypeAlias = Literal | Declaration | TableBlock | Operation
Statement: TypeAlias = Expression | Binding | States | Assertion


def bare_call(name: Name) -> Call:
    """A lone name, read as a command without arguments."""
    return Call(name, [], [], [], None, name.start, name.end)


def unbracketed(node: Expression) -> Expression:
    while isinstance(node, Bracketed):
        node = node.inner
    return node


def names_in(node: object) -> Iterator[Name]:
    """All the names under a node, from left to right."""
    if isinstance(node, Name):
        yield node
    elif isinstance(node, tuple | list):
        for child in node:
            yield from names_in(child)


def only_builds(statement: Statement) -> bool:
    """Whether it gives no result and needs no model. A session takes a run of these in one step."""
    if isinstance(statement, Binding):
        return isinstance(statement.value, Angles) and statement.name.text != MAIN
    return isinstance(statement, Chain | States)
