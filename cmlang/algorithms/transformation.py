"""The moves that turn a model into an equivalent one."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import takewhile
from operator import eq

from cmlang import limits
from cmlang.algorithms.ancestry import topological_order
from cmlang.algorithms.editing import DagEditor, StructureEditor
from cmlang.errors import Error
from cmlang.models.graphs import Dag
from cmlang.models.script import ColumnMove, Reversal
from cmlang.models.structure import Column, Structure


def reversals(source: Dag, target: Dag) -> Iterator[Reversal]:
    """Reverse each differing arrow once, which no script can beat (Chickering, 1995).

    The earliest head goes first, and with it the latest tail. That tail has the most parents.
    """
    editor = DagEditor(source)
    for head in topological_order(source):
        wrong = editor.parents[head] - target.parents[head]
        for tail in sorted(wrong, key=lambda node: -len(editor.parents[node])):
            yield (move := Reversal((tail, head)))
            editor.make(move)


def column_moves(source: Structure, target: Structure) -> list[ColumnMove]:
    """Each side sheds the columns that the other lacks, and transpositions join the two."""
    forth, back = _Route(source), _Route(target)
    forth.shed(target)
    back.shed(source)
    forth.arrange(back.result())
    return [*forth.made, *map(_inverse, reversed(back.made))]


def _inverse(move: ColumnMove) -> ColumnMove:
    """A transposition of either kind undoes itself. A `drop` remembers its column for this."""
    return move._replace(operation="extend") if move.operation == "drop" else move


def _common_length(one: Sequence[Column], other: Sequence[Column]) -> int:
    return sum(1 for _ in takewhile(bool, map(eq, one, other)))


class _Route(StructureEditor):
    """An editor that keeps the moves that it made."""

    def __init__(self, structure: Structure) -> None:
        super().__init__(structure)
        self.made: list[ColumnMove] = []

    def make(self, move: ColumnMove) -> None:
        if len(self.made) == limits.SCRIPT_STEPS:
            raise Error(f"the script would have more than {limits.SCRIPT_STEPS:,} steps")
        super().make(move)
        self.made.append(move)

    def column(self, k: int) -> Column:
        return self.parts[k - 1].column

    def swap(self, k: int) -> bool:
        if move := self.transposition(k):
            self.make(move)
        return move is not None

    def shed(self, other: Structure) -> None:
        """Remove the columns of which `other` has fewer copies."""
        surplus = Counter(part.column for part in self.parts) - Counter(other.columns)
        ours = self.result().columns
        start = _common_length(ours, other.columns)
        end = len(ours) - _common_length(ours[start:][::-1], other.columns[start:][::-1])
        for k in range(end, start, -1):  # Among equal copies, first those where the two differ.
            self._drop_if_surplus(k, surplus)
        for k in range(len(self.parts), 0, -1):
            self._drop_if_surplus(k, surplus)
        rank = {column: place for place, column in reversed(list(enumerate(other.columns)))}
        for k in range(len(self.parts), 0, -1):
            if surplus[self.column(k)]:
                self._drop_if_surplus(self._make_idle(k, rank), surplus)

    def _drop_if_surplus(self, k: int, surplus: Counter[Column]) -> None:
        column, new, _ = self.parts[k - 1]
        if surplus[column] and not new:
            surplus[column] -= 1
            self.make(ColumnMove("drop", k, column))

    def _make_idle(self, k: int, rank: dict[Column, int]) -> int:
        """Column k is the S part of a later one. Put it behind that, and say where it is then."""
        later = range(k + 1, len(self.parts) + 1)
        host = next(
            j for j in later if self.parts[j - 1].new and self.parts[j - 1].shared == self.column(k)
        )
        goal = rank.get(self.column(host), 0)
        while (
            k + 1 < host and rank.get(self.column(k + 1), goal) < goal and self.is_constant(k + 1)
        ):
            self.swap(k := k + 1)
        for j in range(host, k, -1):
            self.swap(j)
        return k + 1

    def arrange(self, target: Structure) -> None:
        """Bring the columns into the target's order, from the left."""
        for goal, column in enumerate(target.columns, 1):
            self._advance(
                next(k for k in range(goal, len(target) + 1) if self.column(k) == column), goal
            )

    def _advance(self, start: int, goal: int) -> None:
        """Move a column left. One that is in its way has an S part that is too large, and is first
        moved left itself, until that part has shrunk enough.
        """
        movers = [start]
        while movers[0] > goal:
            k = movers[-1]
            if len(movers) > 1 and self.parts[k - 1].shared <= self.column(movers[-2]):
                movers.pop()
            elif self.swap(k):
                movers[-1] -= 1
            else:
                movers.append(k - 1)
