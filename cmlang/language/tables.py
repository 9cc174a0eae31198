"""The values of `table` and `network` blocks, and of `|>` between models with numbers."""

from collections import ChainMap
from collections.abc import Sequence
from itertools import accumulate
from math import prod
from operator import mul
from typing import NamedTuple

import numpy as np

from cmlang.errors import Error
from cmlang.formats.graph_text import Draft
from cmlang.language import literals, syntax
from cmlang.language.syntax import Name, NetworkBlock, Number, Row, TableBlock
from cmlang.models.base import NumericModel, kind_of
from cmlang.models.cells import DEFAULT_STATES, Array, States, check_shape, unknown_state
from cmlang.models.composition import Composition
from cmlang.models.graphs import Dag, show_link
from cmlang.models.names import counted, quoted, spell
from cmlang.models.network import Network
from cmlang.models.table import Table

_Word = Name | Number


class _Line(NamedTuple):
    """A row, with its labels in the order of the table's axes: those of the given first."""

    labels: list[_Word]
    numbers: list[float]
    row: Row


def table_of(node: TableBlock, states: States) -> Table:
    return _table(node, _lines(node), states)


def network_of(node: NetworkBlock, states: States) -> Network:
    """The states that a variable's own table brings in hold for the whole block."""
    lines = [_lines(block) for block in node.tables]
    own: dict[str, tuple[str, ...]] = {}
    for block, rows in zip(node.tables, lines, strict=True):
        name = block.variables[0].text
        if name not in states and (found := _introduced(rows, len(block.given))):
            own.setdefault(name, found)
    known = ChainMap(own, states)  # type: ignore[arg-type]
    tables = [_table(block, rows, known) for block, rows in zip(node.tables, lines, strict=True)]
    try:
        return Network(tables, _annotations(node))
    except Error as error:
        for table, block in zip(tables, node.tables, strict=True):
            for parent in block.given:
                if parent.text == error.culprit:
                    error.at(parent)
            if table is error.culprit:
                error.at(block.variables[0])
        raise


def _annotations(node: NetworkBlock) -> Dag:
    """The marks and attributes in a network. They may speak only of what its tables have."""
    draft = Draft(node.items)
    owners = {block.variables[0].text for block in node.tables}
    arrows = {(p.text, "->", b.variables[0].text) for b in node.tables for p in b.given}
    for name in draft.nodes:
        if name not in owners:
            raise Error(
                f"`{spell(name)}` has no table", "a table is written `table A | B { … }`"
            ).at(next(word for word in syntax.names_in(node.items) if word.text == name))
    for link, place in draft.links.items():
        if link not in arrows:
            hint = "the arrows of a network are those of its tables: table B | A"
            raise Error(f"no table gives {show_link(link)}", hint).at(place or node)
    return draft.build(Dag)


def composition_of(operands: Sequence[object], node: syntax.Sequence) -> Composition:
    """The first operand is extended. Each later one counts as a single table, its joint."""
    from cmlang.algorithms.networks import as_network, joint_table
    from cmlang.algorithms.reshaping import as_composition

    tables: list[Table] = []
    places: list[syntax.Expression] = []
    for operand, place in zip(operands, node.operands, strict=True):
        try:
            if not isinstance(operand, NumericModel):
                hint = "`tostructure` leaves the numbers out, and `random` makes some up"
                raise Error(f"`|>` cannot join {kind_of(operand)} and a model with numbers", hint)
            if isinstance(operand, Table):
                tables.append(operand)
            else:
                tables += [joint_table(operand)] if tables else as_composition(operand).tables
        except Error as error:
            raise error.at(place) from None
        places += [place] * (len(tables) - len(places))
    try:
        model = Composition(tables)
        as_network(model)  # Finds out whether it is defined.
    except Error as error:
        raise error.at(places[error.culprit] if isinstance(error.culprit, int) else node) from None
    return model


def _table(node: TableBlock, lines: list[_Line], declared: States) -> Table:
    names = literals.distinct([*node.variables, *node.given])
    variables, given = names[: len(node.variables)], names[len(node.variables) :]
    states = {
        name: declared.get(name) or _introduced(lines, axis) or DEFAULT_STATES
        for axis, name in enumerate(given + variables)
    }
    try:
        if any(line.labels for line in lines):
            return Table(variables, _placed(lines, states), states, given)
        table = Table(variables, [n for line in lines for n in line.numbers], states, given)
    except Error as error:
        raise error.at(node) from None
    _check_row_lengths(lines, table)
    return table


def _check_row_lengths(lines: list[_Line], table: Table) -> None:
    """Rows without labels must follow the table's own, or it may have been typed transposed."""
    fitting = set(accumulate(reversed(table.values.shape), mul, initial=1))
    for line in lines:
        if len(line.numbers) not in fitting or len(line.numbers) != len(lines[0].numbers):
            last, width = spell(table.axes[-1]), table.values.shape[-1]
            hint = f"the last variable, {last}, varies fastest: give each row {width} numbers"
            raise Error(f"this row has {counted(len(line.numbers), 'number')}", hint).at(line.row)


def _introduced(lines: list[_Line], axis: int) -> tuple[str, ...]:
    """The labels of an axis as they first come. A bare 0 or 1 alone brings in both."""
    labels = {line.labels[axis].text: line.labels[axis] for line in lines if line.labels[axis:]}
    if len(labels) == 1:
        (label,) = labels.values()
        if label.text in DEFAULT_STATES and literals.is_number(label):
            return DEFAULT_STATES
    return tuple(labels)


def _placed(lines: list[_Line], states: States) -> Array:
    """The numbers of labelled rows, each in its cell. Cells that are left out are 0."""
    shape = [len(labels) for labels in states.values()]
    check_shape(shape)
    positions = [{state: k for k, state in enumerate(labels)} for labels in states.values()]
    values, filled = np.zeros(prod(shape)), bytearray(prod(shape))
    for labels, numbers, row in lines:
        if not labels:
            raise Error("this row has no labels, and other rows have").at(row)
        start, width = 0, prod(shape[len(labels) :])
        for name, position, label in zip(states, positions, labels, strict=False):
            if label.text not in position:
                raise unknown_state(name, label.text, states[name]).at(label)
            start = start * len(position) + position[label.text]
        if len(numbers) != width:
            message = f"this row needs {counted(width, 'number')}, and has {len(numbers)}"
            hint = "end each row with `;` or a new line; `states A: low, mid, high` declares states"
            raise Error(message, hint).at(row)
        cells = slice(start * width, (start + 1) * width)
        if any(filled[cells]):
            raise Error("an earlier row has the same labels").at(row)
        values[cells], filled[cells] = numbers, b"\1" * width
    return values


def _lines(node: TableBlock) -> list[_Line]:
    return [_line(row, node) for row in node.rows]


def _line(row: Row, node: TableBlock) -> _Line:
    if ":" not in row.items:
        return _Line([], _numbers(row.items, row), row)
    colon = row.items.index(":")
    head, numbers = row.items[:colon], _numbers(row.items[colon + 1 :], row)
    if "|" in head and node.given:
        bar = head.index("|")
        labels = _labels(head[bar + 1 :], node.given, row)
        return _Line(labels + _labels(head[:bar], node.variables, row), numbers, row)
    return _Line(_labels(head, node.given or node.variables, row), numbers, row)


def _labels(items: Sequence[_Word | str], names: list[Name], row: Row) -> list[_Word]:
    labels = [item for item in items[::2] if not isinstance(item, str)]
    if len(labels) != len(names) or list(items[1::2]) != [","] * (len(names) - 1):
        wanted = ", ".join(spell(name.text) for name in names)
        hint = f"put commas between labels, and quotes round one with a space: {quoted('very low')}"
        raise Error(f"this row needs {counted(len(names), 'label')}, for {wanted}", hint).at(row)
    for label in labels:
        if not label.text:
            raise Error("a name cannot be empty").at(label)
    return labels


def _numbers(items: Sequence[_Word | str], row: Row) -> list[float]:
    numbers = []
    for item in items:
        if isinstance(item, str):
            if item != ",":
                hint = "end each row with `;` or a new line"
                raise Error(f"this row has a `{item}` among its numbers", hint).at(row)
        elif not literals.is_number(item):
            hint = "labels end with a colon: `no, yes: 0.2`"
            raise Error(f"expected a number, but this is `{spell(item.text)}`", hint).at(item)
        elif not 0 <= (number := literals.number(item)) < 2:
            raise Error("a probability lies between 0 and 1").at(item)
        else:
            numbers.append(float(number))
    return numbers
