"""Answers that speak of every variable: all the posteriors, or the most probable states."""

from collections.abc import Hashable, Iterator, Mapping
from decimal import Context, Decimal
from math import exp
from typing import TypeVar

from cmlang.models.base import Value, enclosed
from cmlang.models.cells import show_configuration
from cmlang.models.notation import show
from cmlang.models.table import Table

_V = TypeVar("_V", bound=Hashable)
_LEAST_LOG = -700  # Below this, a float would lose digits.


class _ByVariable(Value, Mapping[str, _V]):
    def __init__(self, entries: Mapping[str, _V]) -> None:
        self._entries = dict(entries)

    def __getitem__(self, name: str) -> _V:
        return self._entries[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)

    def _identity(self) -> Hashable:
        return frozenset(self._entries.items())

    def __eq__(self, other: object) -> bool:
        return self._entries == dict(other) if isinstance(other, Mapping) else NotImplemented

    __hash__ = Value.__hash__


class Marginals(_ByVariable[Table]):
    """The table of each variable. It prints as a list of them."""

    kind = "a list of marginals"

    def __str__(self) -> str:
        return enclosed("[", list(map(str, self.values())), ",", "]")

    def to_json(self) -> object:
        return self._entries


class Configuration(_ByVariable[str]):
    """A state for each variable, and the natural logarithm of its probability."""

    kind = "a configuration"

    def __init__(self, states: Mapping[str, str], log_probability: float) -> None:
        super().__init__(states)
        self.log_probability = log_probability

    @property
    def probability(self) -> float:
        return exp(self.log_probability)

    def __str__(self) -> str:
        number = show(self.probability)
        if self.log_probability < _LEAST_LOG:
            number = f"{Decimal(self.log_probability).exp(Context(6, Emin=-(10**17))):g}"
        return f"{show_configuration(self.items())}  # probability {number}"

    def to_json(self) -> object:
        return {
            "states": self._entries,
            "probability": self.probability,
            "log_probability": self.log_probability,
        }
