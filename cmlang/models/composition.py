"""A compositional model."""

from collections.abc import Callable, Hashable, Iterable
from functools import cached_property

from cmlang.errors import Error
from cmlang.models.base import NumericModel
from cmlang.models.names import counted, refuse_set, spell
from cmlang.models.report import check_report_size
from cmlang.models.structure import Structure
from cmlang.models.table import Table, checked_tables


class Composition(NumericModel):
    """Tables composed from left to right. One of a single table equals that table.

    Each lists a variable's states as the first table with that variable does. Whether the
    composition is defined takes inference, so it is checked when its numbers are first used.
    """

    kind = "a compositional model"

    def __init__(self, tables: Iterable[Table]) -> None:
        refuse_set(tables, "the tables of a compositional model")
        states: dict[str, tuple[str, ...]] = {}
        matched = []
        for position, table in enumerate(checked_tables(tables)):
            for name in table.given:
                if name not in states:
                    message = f"`{spell(name)}` is given in `table {table.header}`"
                    raise Error(f"{message}, but is in no earlier table", culprit=position)
            try:
                matched.append(table.matched(states))
            except Error as error:
                raise Error(error.message, error.hint, culprit=position) from None
            states |= matched[-1].states
        if not matched:
            raise Error("a compositional model needs at least one table")
        self.tables = tuple(matched)
        self.states = states
        self.scope = frozenset(states)

    @cached_property
    def structure(self) -> Structure:
        return Structure.of(table.scope for table in self.tables)

    def _identity(self) -> Hashable:
        return self.tables if len(self.tables) > 1 else self.tables[0]

    def __eq__(self, other: object) -> bool:
        return self._identity() == other if isinstance(other, Table) else super().__eq__(other)

    __hash__ = NumericModel.__hash__

    def source(self, table_source: Callable[[Table], str]) -> str:
        check_report_size(sum(table.values.size for table in self.tables), "the model, as text,")
        return " |> ".join(map(table_source, self.tables))

    def __str__(self) -> str:
        return self.source(str)

    def as_item(self) -> str:
        return f"({self})"

    def summary(self) -> str:
        return f"{super().summary()} in {counted(len(self.tables), 'table')}"

    def to_json(self) -> object:
        return {"tables": self.tables}
