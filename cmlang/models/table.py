"""A distribution over a few variables, or one for each state of some others."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import product
from math import prod
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from cmlang.errors import Error
from cmlang.models.base import NumericModel, kind_of
from cmlang.models.cells import (
    DEFAULT_STATES,
    Array,
    States,
    check_shape,
    first_cell,
    show_configuration,
    show_states,
    spell_state,
    spread,
)
from cmlang.models.names import checked_name, checked_names, counted, quoted, refuse_set, spell
from cmlang.models.notation import show
from cmlang.models.report import check_report_size
from cmlang.models.structure import Structure

SUM_TOLERANCE = 1e-4
_ROUNDING = 1e-12  # A sum that is off by no more than this is left as it is.


class Table(NumericModel):
    """P(`variables` | `given`). The axes of `values` are the given variables, then the others.

    A variable that `states` leaves out has the states 0 and 1. Two tables are equal if their
    labelled cells are, in whatever order they list variables and states.
    """

    kind = "a table"
    is_table = True
    variables: tuple[str, ...]
    given: tuple[str, ...]
    values: Array

    def __init__(
        self,
        variables: str | Iterable[str],
        values: ArrayLike,
        states: Mapping[str, Iterable[str]] | None = None,
        given: str | Iterable[str] = (),
    ) -> None:
        variables, given = _in_order(variables), _in_order(given)
        axes = _distinct(given + variables)
        if not variables:
            raise Error("a table needs at least one variable")
        held = checked_states(axes, states)
        numbers = _checked_numbers(values, axes, held)
        self._hold(variables, _summing_to_one(numbers, given, held), held, given)

    @classmethod
    def of(
        cls, variables: Sequence[str], values: Array, states: States, given: Sequence[str] = ()
    ) -> Self:
        """A table from parts that are checked already, with sums within 1e-12 of 1.

        `values` is float64, has the table's shape, and is not copied. `states` may hold more.
        """
        table = cls.__new__(cls)
        table._hold(tuple(variables), values, states, tuple(given))
        return table

    def _hold(
        self, variables: tuple[str, ...], values: Array, states: States, given: tuple[str, ...]
    ) -> None:
        values.setflags(write=False)
        own = {name: states[name] for name in given + variables}
        vars(self).update(variables=variables, given=given, values=values, states=own)

    @cached_property
    def scope(self) -> frozenset[str]:  # type: ignore[override]
        return frozenset(self.states)

    @property
    def axes(self) -> tuple[str, ...]:
        return self.given + self.variables

    @cached_property
    def structure(self) -> Structure:
        return Structure.of([self.scope])

    @property
    def header(self) -> str:
        """Its variables as they are written: `C | A, B`."""
        sides = (", ".join(map(spell, names)) for names in (self.variables, self.given) if names)
        return " | ".join(sides)

    def along(self, axes: Sequence[str]) -> Array:
        """The values with their axes in this order. A variable that it lacks has length 1."""
        return spread(self.values, self.axes, axes)

    def matched(self, states: States) -> "Table":
        """The same table, with its states in the order that `states` gives, where it gives one."""
        values = self.values
        for axis, (name, own) in enumerate(self.states.items()):
            if (wanted := states.get(name, own)) != own:
                if set(wanted) != set(own):
                    raise _clash(name, wanted, own)
                position = {state: index for index, state in enumerate(own)}
                values = values.take([position[state] for state in wanted], axis)
        if values is self.values:
            return self
        merged = {name: states.get(name, own) for name, own in self.states.items()}
        return Table.of(self.variables, values, merged, self.given)

    def unconditional(self) -> "Table":
        """What it stands for in a composition: itself times a uniform table on the given."""
        rows = prod(self.values.shape[: len(self.given)])
        return Table.of(self.axes, self.values / rows, self.states) if self.given else self

    def _identity(self) -> Hashable:
        states = {name: tuple(sorted(self.states[name])) for name in sorted(self.scope)}
        values = self.matched(states).along(list(states)) + 0.0  # Adding 0.0 turns -0.0 into 0.0.
        return frozenset(self.given), tuple(states.items()), values.tobytes()

    def source(self, table_source: Callable[["Table"], str]) -> str:
        check_report_size(self.values.size, "the table, as text,")
        return table_source(self)

    def _labelled_cells(self) -> str:
        rows = [f" | {label}" for label in self.labels(self.given)] if self.given else [""]
        cells = product(rows, self.labels(self.variables))
        numbers = map(show, self.values.ravel().tolist())
        lines = (f"  {cell}{row}: {n}\n" for (row, cell), n in zip(cells, numbers, strict=True))
        return f"table {self.header} {{\n{''.join(lines)}}}"

    def labels(self, names: Sequence[str]) -> list[str]:
        """Each configuration of some variables, as source. Bare, a lone 0 would bring in 1 too."""
        spelled = (
            map(quoted if len(states) == 1 and states[0] in DEFAULT_STATES else spell_state, states)
            for states in map(self.states.__getitem__, names)
        )
        return list(map(", ".join, product(*spelled)))

    def __str__(self) -> str:
        return self.source(Table._labelled_cells)

    def to_json(self) -> object:
        return {
            "variables": self.variables,
            "given": self.given,
            "states": self.states,
            "values": self.values.ravel().tolist(),
        }


def checked_tables(tables: object) -> list[Table]:
    if not isinstance(tables, Iterable) or isinstance(tables, str):
        raise Error(f"expected a list of tables, but this is {kind_of(tables)}")
    found = list(tables.values() if isinstance(tables, Mapping) else tables)
    for table in found:
        if not isinstance(table, Table):
            raise Error(f"expected a table, but this is {kind_of(table)}")
    return found


def checked_states(names: Iterable[str], states: object) -> dict[str, tuple[str, ...]]:
    """The states of each name: those that a caller gave, or else the default."""
    if not isinstance(states, Mapping | None):
        raise Error(f"`states` maps each variable to its states, but this is {kind_of(states)}")
    known = states or {}
    if any(name not in known for name in names):
        known = {checked_name(name): labels for name, labels in known.items()}
    found = {name: _distinct(_in_order(known.get(name, DEFAULT_STATES))) for name in names}
    for name, labels in found.items():
        if not labels:
            raise Error(f"`{spell(name)}` needs at least one state", culprit=name)
    return found


def _in_order(names: object) -> tuple[str, ...]:
    refuse_set(names, "the variables and the states of a table")
    return tuple(checked_names(names))


def _distinct(names: tuple[str, ...]) -> tuple[str, ...]:
    if len(set(names)) < len(names):
        name = Counter(names).most_common(1)[0][0]
        raise Error(f"`{spell(name)}` comes twice", culprit=name)
    return names


def _checked_numbers(values: ArrayLike, axes: tuple[str, ...], states: States) -> Array:
    shape = tuple(len(states[name]) for name in axes)
    check_shape(shape)
    try:
        numbers = np.array(values, dtype=np.float64, order="C")
    except (TypeError, ValueError, OverflowError):
        raise Error("the values of a table must be numbers, in rows of one length") from None
    if numbers.size != prod(shape):
        sizes = ", ".join(f"{spell(name)} has {len(states[name])}" for name in axes)
        message = f"the table needs {counted(prod(shape), 'number')}, and has {numbers.size:,}"
        raise Error(message, f"count the states: {sizes}; `states A: low, mid, high` declares them")
    if numbers.ndim > 1 and numbers.shape not in (shape, (prod(shape[:-1]), shape[-1])):
        raise Error(f"the values have the shape {numbers.shape}, and the table has {shape}")
    numbers = numbers.reshape(shape)
    if (wrong := ~((numbers >= 0) & (numbers < np.inf))).any():
        cell = show_configuration(first_cell(wrong, axes, states).items())
        raise Error(f"{numbers[wrong][0]:g}, at {cell}, is not a probability")
    return numbers


def _summing_to_one(numbers: Array, given: tuple[str, ...], states: States) -> Array:
    with np.errstate(over="ignore"):
        sums = numbers.sum(tuple(range(len(given), numbers.ndim)), keepdims=True)
    gaps = abs(sums - 1)
    if (wrong := gaps > SUM_TOLERANCE + _ROUNDING).any():
        row = show_configuration(first_cell(wrong, given, states).items())
        what = f"the row for {row}" if given else "the table"
        raise Error(f"{what} sums to {sums[wrong][0]:.6g}, and not to 1")
    return np.divide(numbers, sums, out=numbers, where=gaps > _ROUNDING)  # type: ignore[no-any-return]


def _clash(name: str, one: Sequence[str], other: Sequence[str]) -> Error:
    sides = f"{show_states(one)} in one table, and {show_states(other)} in another"
    hint = f"declare them before both tables: `states {spell(name)}: …`"
    return Error(f"the states of `{spell(name)}` clash: {sides}", hint, culprit=name)
