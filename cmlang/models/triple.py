"""A statement of conditional independence."""

from collections.abc import Hashable, Iterable
from typing import Self

from cmlang.errors import Error
from cmlang.models.base import Value
from cmlang.models.names import braces, checked_names, commas, first, natural_key, spell


class Triple(Value):
    """X is independent of Y given Z. The order of X and Y does not count."""

    kind = "a triple"

    def __init__(
        self, x: str | Iterable[str], y: str | Iterable[str], given: str | Iterable[str] = ()
    ) -> None:
        one, other, third = (frozenset(checked_names(part)) for part in (x, y, given))
        check_disjoint(one, other, third)
        self._hold(one, other, third)

    @classmethod
    def of(cls, x: frozenset[str], y: frozenset[str], given: frozenset[str]) -> Self:
        """A triple from sets that are known to be disjoint, and whose names are checked."""
        triple = cls.__new__(cls)
        triple._hold(x, y, given)
        return triple

    def _hold(self, x: frozenset[str], y: frozenset[str], given: frozenset[str]) -> None:
        in_order = min(map(natural_key, x), default="") <= min(map(natural_key, y), default="")
        self.x, self.y = (x, y) if in_order else (y, x)
        self.given = given

    def _identity(self) -> Hashable:
        return self.x, self.y, self.given

    def __str__(self) -> str:
        return f"<{side(self.x)}, {side(self.y)} | {commas(self.given) or '{}'}>"

    def to_json(self) -> object:
        return {"x": self.x, "y": self.y, "given": self.given}


def side(names: frozenset[str]) -> str:
    """A set of variables, without braces if it has just one."""
    return commas(names) if len(names) == 1 else braces(names)


def check_disjoint(x: frozenset[str], y: frozenset[str], given: frozenset[str]) -> None:
    if x.isdisjoint(y) and x.isdisjoint(given) and y.isdisjoint(given):
        return
    name = first(x & y or (x | y) & given)
    where = "on both sides" if name in x & y else "both asked about and given"
    raise Error(f"`{spell(name)}` is {where}", "the three sets must not overlap", culprit=name)
