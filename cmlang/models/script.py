"""A sequence of steps that transform a model."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import NamedTuple

from cmlang.errors import Error
from cmlang.models.base import Model, Value, enclosed
from cmlang.models.graphs import NOBODY, Pair
from cmlang.models.names import angles, spell
from cmlang.models.structure import Column


class ColumnMove(NamedTuple):
    """An IE operation: `constant`, `box`, `swap`, `drop` or `extend`. Columns count from 1."""

    operation: str
    position: int
    column: Column = NOBODY

    def __str__(self) -> str:
        added = f" {angles(self.column)}" if self.operation == "extend" else ""
        return f"{self.operation} {self.position}{added}"


class Reversal(NamedTuple):
    arrow: Pair

    def __str__(self) -> str:
        return f"reverse {spell(self.arrow[0])} -> {spell(self.arrow[1])}"


class Line(NamedTuple):
    """An assertion or another command, as written. `run` takes the model so far to the next."""

    text: str
    is_step: bool
    run: Callable[[Model], Model]

    def __str__(self) -> str:
        return self.text


Move = ColumnMove | Reversal


class Script(Value):
    """Its items are its steps, each as a script of its own. Assertions are not steps."""

    kind = "a script"

    def __init__(self, lines: Iterable[Move | Line] = ()) -> None:
        self.lines = tuple(lines)
        if not all(isinstance(line, Move | Line) for line in self.lines):
            raise Error("a script is made from source", 'as in Session().run("(script { box 2 })")')
        self.steps = tuple(line for line in self.lines if is_step(line))

    def __iter__(self) -> Iterator["Script"]:
        return (Script([step]) for step in self.steps)

    def __len__(self) -> int:
        return len(self.steps)

    def _identity(self) -> Hashable:
        return tuple(map(str, self.lines))

    def __str__(self) -> str:
        lines = list(map(str, self.lines))
        return enclosed("script { ", lines, ";", " }") if lines else "script {}"

    def to_json(self) -> object:
        return {"steps": list(map(str, self.steps))}


def is_step(line: Move | Line) -> bool:
    return not isinstance(line, Line) or line.is_step
