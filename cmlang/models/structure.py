"""The structure of a compositional model."""

from collections.abc import Hashable, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple, Self

from cmlang.errors import Error
from cmlang.models.base import Model, kind_of
from cmlang.models.names import angles, checked_names, counted

Column = frozenset[str]


class Part(NamedTuple):
    """A column, split into the variables that first occur in it (R) and the rest (S)."""

    column: Column
    new: Column
    shared: Column


class Structure(Model):
    """A sequence of sets of variables, its columns. One of a single column equals that set."""

    kind = "a structure"

    def __init__(self, columns: Iterable[str | Iterable[str]]) -> None:
        if kind_of(columns) == "a family":
            raise Error("the columns of a structure have an order, and a set of sets has none")
        is_one = kind_of(columns) in ("a name", "a set") or not isinstance(columns, Iterable)
        self._hold(frozenset(checked_names(each)) for each in ([columns] if is_one else columns))

    @classmethod
    def of(cls, columns: Iterable[Column]) -> Self:
        """A structure from columns whose names are checked already."""
        structure = cls.__new__(cls)
        structure._hold(columns)
        return structure

    def _hold(self, columns: Iterable[Column]) -> None:
        self.columns = tuple(columns)
        if not self.columns:
            raise Error("a structure needs at least one column")
        self.scope = Column().union(*self.columns)

    @cached_property
    def parts(self) -> tuple[Part, ...]:
        seen: set[str] = set()
        parts = []
        for column in self.columns:
            new = column - seen
            parts.append(Part(column, new, column - new))
            seen |= new
        return tuple(parts)

    def __iter__(self) -> Iterator[Column]:
        return iter(self.columns)

    def __len__(self) -> int:
        return len(self.columns)

    def _identity(self) -> Hashable:
        return self.columns if len(self.columns) > 1 else self.columns[0]

    def __eq__(self, other: object) -> bool:
        return self._identity() == other if isinstance(other, frozenset) else super().__eq__(other)

    __hash__ = Model.__hash__

    def __str__(self) -> str:
        return ", ".join(map(angles, self.columns))

    def as_item(self) -> str:
        return f"({self})"

    def summary(self) -> str:
        return f"{super().summary()} in {counted(len(self), 'column')}"

    def to_json(self) -> object:
        return {"columns": self.columns}
