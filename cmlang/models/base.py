"""What all values share."""

from abc import abstractmethod
from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import cached_property, wraps
from typing import TYPE_CHECKING, ClassVar, TypeVar

from cmlang.models.names import counted, natural

if TYPE_CHECKING:
    from cmlang.models.graphs import Dag
    from cmlang.models.structure import Structure
    from cmlang.models.table import Table

LINE_WIDTH = 100


class Value:  # Not an ABC, which would make each `isinstance` several times slower.
    """An immutable, hashable value. `str` gives its source, or its text if it is a report."""

    kind: ClassVar[str]  # With its article, as messages name it: "a DAG".

    @abstractmethod
    def _identity(self) -> Hashable:
        """What `==` compares between two values of one class."""

    @abstractmethod
    def __str__(self) -> str: ...

    @abstractmethod
    def to_json(self) -> object:
        """The value for `--json`. Sets and other values inside it are converted in turn."""

    def as_item(self) -> str:
        """Its source inside a family or a list."""
        return str(self)

    def remark(self) -> str:
        """A comment to print beside it in a family or a list."""
        return ""

    def __repr__(self) -> str:
        return str(self)

    def __eq__(self, other: object) -> bool:
        if type(other) is not type(self):
            return NotImplemented
        return self is other or self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())

    def __setattr__(self, name: str, value: object) -> None:
        if name in self.__dict__ or hasattr(type(self), name):
            raise AttributeError(f"{self.kind} cannot be changed")
        self.__dict__[name] = value


class Model(Value):
    """A value that says which variables are independent."""

    scope: frozenset[str]

    @cached_property
    def variables(self) -> tuple[str, ...]:
        """The scope in order."""
        return tuple(natural(self.scope))

    def summary(self) -> str:
        """One short line about the model."""
        return f"{self.kind} of {counted(len(self.scope), 'variable')}"


class NumericModel(Model):
    """A model with numbers. Structural code knows it by this class, which needs no numpy."""

    is_table: ClassVar[bool] = False
    states: Mapping[str, tuple[str, ...]]
    given: tuple[str, ...] = ()  # Only a table has any.

    @property
    @abstractmethod
    def structure(self) -> "Dag | Structure":
        """The model without its numbers."""

    @abstractmethod
    def source(self, table_source: "Callable[[Table], str]") -> str:
        """Its source, with each table as `table_source` writes it."""


class Text(str):
    """Text that prints as it is, where a plain `str` is a name."""


def kind_of(value: object) -> str:
    """What a message calls the value."""
    match value:
        case Value():
            return value.kind
        case None:
            return "none"
        case bool():
            return "a verdict"
        case int() | float():
            return "a number"
        case str():
            return "text" if isinstance(value, Text) else "a name"
        case frozenset() | set():
            return "a set" if all(isinstance(item, str) for item in value) else "a family"
        case tuple() | list():
            return "a list"
    return f"a Python {type(value).__name__}"


def enclosed(opening: str, items: Sequence[str], separator: str, closing: str) -> str:
    """The items between brackets: on one line if they fit, or else one to a line."""
    line = f"{opening}{(separator + ' ').join(items)}{closing}"
    if len(line) <= LINE_WIDTH and "\n" not in line:
        return line
    body = (separator.strip(";") + "\n").join(items).replace("\n", "\n  ")
    return f"{opening.rstrip()}\n  {body}\n{closing.lstrip()}"


_V = TypeVar("_V", bound=Value)
_R = TypeVar("_R")


def derived(function: Callable[[_V], _R]) -> Callable[[_V], _R]:
    """Compute a function of a value once, and keep the result for as long as the value lives."""
    key = f"{function.__module__}.{function.__name__}"

    @wraps(function)
    def kept(value: _V) -> _R:
        store: dict[str, _R] = value.__dict__
        if key not in store:
            store[key] = function(value)
        return store[key]

    return kept
