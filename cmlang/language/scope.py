"""What a session remembers, with a journal so that any change can be taken back."""

from typing import Any, NamedTuple

from cmlang.models.base import Model

_UNSET = object()


class Current(NamedTuple):
    model: Model | None
    name: str | None


class Scope:
    def __init__(self) -> None:
        self.bindings: dict[str, object] = {}
        self.states: dict[str, tuple[str, ...]] = {}
        self.current = Current(None, None)
        self._journal: list[tuple[dict[str, Any], str, object]] = []

    def bind(self, name: str, value: object) -> None:
        self._set(self.bindings, name, value)
        if name == self.current.name:
            self.select(self.current.model, None)

    def declare_states(self, variable: str, states: tuple[str, ...]) -> None:
        self._set(self.states, variable, states)

    def select(self, model: Model | None, name: str | None) -> None:
        self._set(vars(self), "current", Current(model, name))

    def mark(self) -> int:
        """A point to which `roll_back` can return, until `forget` is called."""
        return len(self._journal)

    def roll_back(self, mark: int) -> None:
        while len(self._journal) > mark:
            table, key, old = self._journal.pop()
            if old is _UNSET:
                table.pop(key, None)
            else:
                table[key] = old

    def forget(self) -> None:
        self._journal.clear()

    def _set(self, table: dict[str, Any], key: str, value: object) -> None:
        self._journal.append((table, key, table.get(key, _UNSET)))
        table[key] = value
