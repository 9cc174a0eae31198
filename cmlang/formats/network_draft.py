"""A network as a file gives it, part by part, and the checks that all formats share."""

import re
from collections import Counter
from collections.abc import Sequence
from math import prod
from typing import NamedTuple

import numpy as np

from cmlang.errors import Error, did_you_mean, note
from cmlang.models.acyclic import Cycle
from cmlang.models.cells import MOST_AXES, Array, States, show_configuration
from cmlang.models.graphs import Dag
from cmlang.models.names import checked_name, counted, spell
from cmlang.models.network import Network
from cmlang.models.table import Table
from cmlang.source import Placed

CELLS = 2**25  # In all the tables of one file, which `default` rows can make far larger than it.

# How far the sum of a row may be from 1. The slack lets in three times 0.33, or 0.3333.
_EXACT = 1e-12
_UNREMARKED = 1e-4 + _EXACT
_ROUNDED = 0.01 + _EXACT

_POSITION = re.compile(r"position\s*+=\s*+\(([^()]*+)\)")


class Family(NamedTuple):
    """The heading of a table: `height` rows, with the last parent fastest, of `width` numbers."""

    node: str
    parents: tuple[str, ...]
    shape: tuple[int, ...]
    height: int
    width: int
    place: Placed

    def __str__(self) -> str:
        return f"the table of `{spell(self.node)}`"


class Row(NamedTuple):
    """A row of a table, for a message to name."""

    states: States
    family: Family
    number: int

    def __str__(self) -> str:
        states, family, number = self
        positions = np.unravel_index(number * family.width, family.shape)
        labels = [(v, states[v][i]) for v, i in zip(family.parents, positions, strict=False)]
        return f"the row for {show_configuration(labels)} in {family}" if labels else str(family)


class NetworkDraft:
    """Declare every variable, then open each `family` and `fill` it, and then `build`."""

    def __init__(self) -> None:
        self.states: dict[str, tuple[str, ...]] = {}
        self._places: dict[str, Placed] = {}
        self._families: dict[str, Family] = {}
        self._numbers: dict[str, Array] = {}
        self._attributes: dict[tuple[str, ...], dict[str, str]] = {}
        self._cells = 0

    def declare(self, name: str, states: Sequence[str], place: Placed) -> str:
        """Add a variable, and give its checked name."""
        try:
            name, states = checked_name(name), tuple(map(checked_name, states))
        except Error as error:
            raise error.at(place) from None
        if name in self.states:
            raise Error(f"the variable `{spell(name)}` is declared twice").at(place)
        if not states:
            raise Error(f"the variable `{spell(name)}` has no states").at(place)
        if len(set(states)) < len(states):
            message = f"`{spell(name)}` has the state `{spell(_repeated(states))}` twice"
            raise Error(message).at(place)
        self.states[name], self._places[name] = states, place
        return name

    def position(self, node: str, x: float, y: float) -> None:
        """Keep the place of a node in a picture, with y growing downward."""
        self._attributes[node,] = {"pos": f"{x:z.10g},{y:z.10g}"}

    def read_property(self, node: str, text: str) -> None:
        """Take what cmlang can use from a free text: JavaBayes's `position = (x, y)`."""
        if (match := _POSITION.search(text)) and (point := coordinates(match[1], 2)):
            self.position(node, *point)

    def family(self, names: Sequence[str], place: Placed) -> Family:
        """Open the table of the first name, given the others."""
        try:
            sizes = [len(self.states[name]) for name in names]
        except KeyError:
            names = [self._declared(name, place) for name in names]
            sizes = [len(self.states[name]) for name in names]
        node = names[0]
        if len(names) > MOST_AXES:
            message = f"`{spell(node)}` has more than the limit of {MOST_AXES - 1} parents"
            raise Error(message).at(place)
        shape = (*sizes[1:], sizes[0])
        family = Family(node, tuple(names[1:]), shape, prod(sizes[1:]), sizes[0], place)
        if node in self._families:
            raise Error(f"`{spell(node)}` has a second table").at(place)
        if len(set(names)) < len(names):
            raise Error(f"{family} names `{spell(_repeated(names))}` twice").at(place)
        self._cells += family.height * family.width
        if self._cells > CELLS:
            message = f"{family} has {counted(prod(shape), 'cell')}"
            raise Error(f"{message}, which takes the file past the limit of {CELLS:,}").at(place)
        self._families[node] = family
        return family

    def _declared(self, name: str, place: Placed) -> str:
        if not name:
            raise Error("a table lacks the name of a variable").at(place)
        if (name := checked_name(name)) not in self.states:
            message = f"`{spell(name)}` is not a declared variable"
            raise Error(message, did_you_mean(name, self.states)).at(place)
        return name

    def fill(self, family: Family, numbers: Array) -> None:
        """Give a table its numbers, row after row."""
        self._numbers[family.node] = numbers.ravel()

    def build(self) -> Network:
        if not self.states:
            raise Error("the file declares no variable")
        for name, place in self._places.items():
            if name not in self._numbers:
                raise Error(f"the variable `{spell(name)}` has no table").at(place)
        families = [self._families[name] for name in self.states]
        numbers, tables, start = self._distributions(families), [], 0
        for node, parents, shape, height, width, _ in families:
            values = numbers[start : (start := start + height * width)].reshape(shape)
            tables.append(Table.of((node,), values, self.states, parents))
        layout = (
            Dag.from_links((), self.states, None, self._attributes) if self._attributes else None
        )
        try:
            return Network(tables, layout)
        except Cycle as cycle:
            raise cycle.at(self._families[cycle.nodes[0]].place) from None

    def _distributions(self, families: list[Family]) -> Array:
        """The numbers of all tables end to end, each row checked and rescaled, in one pass."""
        numbers = np.concatenate([self._numbers.pop(family.node) for family in families])
        heights = [family.height for family in families]
        widths = np.repeat([family.width for family in families], heights)
        starts = np.cumsum(widths) - widths

        def fault(row: int, cause: str) -> Error:
            table = int(np.searchsorted(np.cumsum(heights), row, "right"))
            name = Row(self.states, families[table], row - sum(heights[:table]))
            return Error(f"{name} {cause}").at(families[table].place)

        if not (numbers.min() >= 0 and numbers.max() <= 1 + _ROUNDED):
            cell = np.argmin((numbers >= 0) & (numbers <= 1 + _ROUNDED))
            row = int(np.searchsorted(starts, cell, "right")) - 1
            raise fault(row, f"holds {numbers[cell]:g}, which is not a probability")
        sums = np.add.reduceat(numbers, starts)
        gaps = np.abs(sums - 1)
        worst = int(gaps.argmax())
        if gaps[worst] > _ROUNDED:
            row = int(np.argmax(gaps > _ROUNDED))
            raise fault(row, f"sums to {sums[row]:g}, and not to 1")
        if gaps[worst] > _UNREMARKED:
            rows = counted(int(np.count_nonzero(gaps > _UNREMARKED)), "row")
            furthest = fault(worst, f"summed to {sums[worst]:g}").message
            note(f"rescaled {rows} to sum to 1; furthest off, {furthest}")
        if gaps[worst] > _EXACT:
            numbers /= np.repeat(np.where(gaps > _EXACT, sums, 1), widths)
        return numbers


def table_numbers(text: str, family: Family, place: Placed) -> Array:
    """All the numbers of a table, from a text in which white space parts them."""
    return exactly(family.height * family.width, text, family, place)


def exactly(count: int, text: str, owner: object, place: Placed) -> Array:
    """The `count` numbers in the text. `owner` is what a message calls them."""
    line = text.replace("\n", " ")
    if (numbers := number_rows([line])) is None:
        word = next((word for word in line.split() if number_rows([word]) is None), line)
        raise Error(f"{owner} holds `{spell(word[:40])}`, which is not a number").at(place)
    if numbers.size != count:
        raise Error(f"{owner} has {counted(numbers.size, 'number')}, but needs {count:,}").at(place)
    return numbers.ravel()


def number_rows(lines: list[str]) -> Array | None:
    """The lines as rows, or `None` unless they hold numbers, equally many. Blank ones give none."""
    if not lines[0] or lines[0].isspace():  # numpy warns of a text without numbers.
        return np.empty((0, 0))
    try:
        return np.loadtxt(lines, comments=None, ndmin=2)
    except ValueError:
        return None


def coordinates(text: str, count: int) -> list[float] | None:
    """The numbers of a position. A faulty one is passed over, as the model does not need it."""
    try:
        numbers = list(map(float, text.replace(",", " ").split()))
    except ValueError:
        return None
    return numbers if len(numbers) == count and all(abs(n) < 1e9 for n in numbers) else None


def unsupported(name: str, kind: str, place: Placed) -> Error:
    """The refusal of a node that is not a discrete chance node."""
    article = "an" if kind[:1] in "aeio" else "a"
    message = f"`{spell(name)}` is {article} {kind} node"
    return Error(f"{message}, and cmlang reads only discrete chance nodes with tables").at(place)


def _repeated(names: Sequence[str]) -> str:
    return Counter(names).most_common(1)[0][0]
