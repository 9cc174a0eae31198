"""A Bayesian network."""

from collections.abc import Callable, Hashable, Iterable, Mapping

from cmlang.errors import Error, did_you_mean
from cmlang.models.base import NumericModel
from cmlang.models.graphs import Dag
from cmlang.models.names import counted, natural, spell
from cmlang.models.report import check_report_size
from cmlang.models.table import Table, checked_tables


class Network(NumericModel):
    """One table for each variable, given its parents.

    `tables` is in a topological order, and each lists a parent's states as the parent's own table
    does. `structure` has the marks and attributes of `like`. Marks count in `==`.
    """

    kind = "a network"

    def __init__(self, tables: Iterable[Table], like: Dag | None = None) -> None:
        own = _by_variable(checked_tables(tables))
        self._dag = Dag.from_adjacency({v: frozenset(own[v].given) for v in own}, like=like)
        order = sorted(natural(own), key=self._dag.depth.__getitem__)
        self.scope = self._dag.scope
        self.states = {name: own[name].states[name] for name in order}
        self.tables: Mapping[str, Table] = {name: own[name].matched(self.states) for name in order}

    @property
    def structure(self) -> Dag:
        return self._dag

    def _identity(self) -> Hashable:
        return tuple(self.tables.values()), tuple(self._dag.marks.items())

    def source(self, table_source: Callable[[Table], str]) -> str:
        check_report_size(sum(t.values.size for t in self.tables.values()), "the network, as text,")
        tables = list(map(table_source, self.tables.values()))
        body = "".join(f"\n{item}" for item in self._dag.source_items(annotated_only=True) + tables)
        return "network {" + body.replace("\n", "\n  ") + "\n}"

    def __str__(self) -> str:
        return self.source(str)

    def summary(self) -> str:
        return f"{super().summary()} and {counted(len(self._dag.arrows), 'arrow')}"

    def to_json(self) -> object:
        return {"tables": tuple(self.tables.values())}


def _by_variable(tables: list[Table]) -> dict[str, Table]:
    if not tables:
        raise Error("a network needs at least one table")
    own: dict[str, Table] = {}
    for table in tables:
        name, *others = table.variables
        if others:
            message = f"a table of a network has one variable, and `{table.header}` has more"
            raise Error(message, "its parents go after a bar: table C | A, B", culprit=table)
        if name in own:
            raise Error(f"the network has two tables for `{spell(name)}`", culprit=table)
        own[name] = table
    for name, table in own.items():
        for parent in table.given:
            if parent not in own:
                message = f"`{spell(parent)}` is a parent of `{spell(name)}`, but has no table"
                raise Error(message, did_you_mean(spell(parent), map(spell, own)), culprit=parent)
    return own
