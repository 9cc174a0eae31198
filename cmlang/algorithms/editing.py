"""The elementary moves that keep a model's independencies, each with its condition.

An editor changes its own copy in place, so a move costs only as much as the sets that it touches.
"""

from collections.abc import Iterator

from cmlang.errors import Error
from cmlang.models.graphs import Dag
from cmlang.models.names import braces, counted, spell
from cmlang.models.script import ColumnMove, Reversal
from cmlang.models.structure import Column, Part, Structure


class StructureEditor:
    """Kratochvíl's IE operations. Columns count from 1, and a transposition at k moves k left."""

    def __init__(self, structure: Structure) -> None:
        self.parts = list(structure.parts)

    def result(self) -> Structure:
        return Structure.of(part.column for part in self.parts)

    def is_constant(self, k: int) -> bool:
        return self.parts[k - 2].new.isdisjoint(self.parts[k - 1].column)

    def is_box(self, k: int) -> bool:
        left, right = self.parts[k - 2], self.parts[k - 1]
        return left.shared <= right.shared <= left.column

    def transposition(self, k: int) -> ColumnMove | None:
        """A legal way to exchange columns k-1 and k, if there is one."""
        if self.is_constant(k):
            return ColumnMove("constant", k)
        return ColumnMove("box", k) if self.is_box(k) else None

    def moves(self) -> Iterator[ColumnMove]:
        for k, part in enumerate(self.parts, 1):
            if k > 1 and self.is_constant(k):
                yield ColumnMove("constant", k)
            if k > 1 and self.is_box(k):
                yield ColumnMove("box", k)
            if not part.new and len(self.parts) > 1:
                yield ColumnMove("drop", k)

    def make(self, move: ColumnMove) -> None:
        """Make the move, or raise the condition that fails."""
        operation, k, column = move
        count = len(self.parts)
        least = 1 if operation in ("drop", "extend") else 2
        if k < least:
            raise Error("it exchanges columns k-1 and k, so k must be 2 or more")
        if k > count + (operation == "extend"):
            raise Error(f"the structure has only {counted(count, 'column')}")
        if operation == "drop":
            self._drop(k)
        elif operation == "extend":
            self._extend(k, column)
        elif (operation != "box" and self.is_constant(k)) or (
            operation != "constant" and self.is_box(k)
        ):
            self._exchange(k)
        else:
            raise self._refusal(operation, k)

    def _exchange(self, k: int) -> None:
        left, right = self.parts[k - 2 : k]
        if taken := left.new & right.column:
            left = Part(left.column, left.new - taken, left.shared | taken)
            right = Part(right.column, right.new | taken, right.shared - taken)
        self.parts[k - 2 : k] = right, left

    def _drop(self, k: int) -> None:
        if new := self.parts[k - 1].new:
            raise Error(f"R(K{k}) is {braces(new)}, not empty: the column brings in a variable")
        if len(self.parts) == 1:
            raise Error("a structure needs at least one column")
        del self.parts[k - 1]

    def _extend(self, k: int, column: Column) -> None:
        unseen, index = set(column), k - 1
        while unseen and index:
            index -= 1
            unseen -= unseen & self.parts[index].column
        if unseen:
            cause = f"{braces(unseen)} is in no column before position {k}"
            raise Error(f"the new column must bring in no variable, but {cause}")
        self.parts.insert(k - 1, Part(column, Column(), column))

    def _refusal(self, operation: str, k: int) -> Error:
        left, right = self.parts[k - 2 : k]
        meets = f"R(K{k - 1}) = {braces(left.new)} meets K{k} = {braces(right.column)}"
        ours = f"S(K{k}) = {braces(right.shared)}"
        if left.shared <= right.shared:
            outside = f"{ours} is not within K{k - 1} = {braces(left.column)}"
        else:
            outside = f"S(K{k - 1}) = {braces(left.shared)} is not within {ours}"
        if operation == "swap":
            return Error(f"it is not constant, as {meets}, and not a box, as {outside}")
        other = self.transposition(k)
        return Error(meets if operation == "constant" else outside, other and f"`{other}` is legal")


class DagEditor:
    """The legal arrow reversal: of an arrow whose ends have the same other parents."""

    def __init__(self, dag: Dag) -> None:
        self._original = dag
        self.parents = dict(dag.parents)

    def result(self) -> Dag:
        return Dag.from_adjacency(dict(self.parents), like=self._original)

    def is_covered(self, tail: str, head: str) -> bool:
        ours, theirs = self.parents[tail], self.parents[head]
        return len(theirs) == len(ours) + 1 and tail in theirs and ours <= theirs

    def moves(self) -> Iterator[Reversal]:
        arrows = ((tail, head) for tail, _, head in self.result().links)
        return (Reversal(arrow) for arrow in arrows if self.is_covered(*arrow))

    def make(self, move: Reversal) -> None:
        """Make the move, or raise the condition that fails."""
        tail, head = move.arrow
        parents = self.parents
        if tail not in parents.get(head, ()):
            hint = (
                f"it has {spell(head)} -> {spell(tail)}" if head in parents.get(tail, ()) else None
            )
            raise Error("the DAG has no such arrow", hint)
        if not self.is_covered(tail, head):
            actual, needed = braces(parents[head]), braces(parents[tail] | {tail})
            hint = "an arrow a -> b can be reversed when the parents of b are a and those of a"
            raise Error(f"the parents of {spell(head)} are {actual}, not {needed}", hint)
        parents[head], parents[tail] = parents[tail], parents[tail] | {head}
