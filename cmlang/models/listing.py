"""A family that may be too large to hold."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Set
from itertools import islice
from typing import Generic, TypeVar

from cmlang import limits
from cmlang.errors import Error
from cmlang.models.base import Value
from cmlang.models.notation import show_family

Item = TypeVar("Item", bound=Hashable, covariant=True)


class Listing(Value, Generic[Item]):
    """Distinct items, made one at a time, and afresh on each pass.

    It equals a family of the same items, and `None` if it has no items. `count` gives their
    number, where that is quicker than listing them.
    """

    kind = "a listing"

    def __init__(
        self, items: Callable[[], Iterable[Item]], count: Callable[[], int] | None = None
    ) -> None:
        self._items = items
        self._count = count

    def __iter__(self) -> Iterator[Item]:
        return iter(self._items())

    def __bool__(self) -> bool:
        return any(True for _ in self)

    def size(self) -> int:
        if self._count:
            return self._count()
        size = sum(1 for _ in islice(self, limits.HELD_ITEMS + 1))
        if size > limits.HELD_ITEMS:
            raise _too_many(limits.HELD_ITEMS)
        return size

    def whole(self, limit: int = limits.HELD_ITEMS) -> frozenset[Item]:
        """All the items, or an error if there are more than `limit`."""
        if self._count is None or self._count() <= limit:
            items = frozenset(islice(self, limit + 1))
            if len(items) <= limit:
                return items
        raise _too_many(limit)

    def _identity(self) -> Hashable:
        return self.whole() or None

    def __eq__(self, other: object) -> bool:
        if other is None:
            return not self
        if isinstance(other, Set):
            return bool(other) and frozenset(islice(self, len(other) + 1)) == other
        return super().__eq__(other)

    __hash__ = Value.__hash__

    def __str__(self) -> str:
        items = self.whole(limits.PRINTED_ITEMS)
        return show_family(items) if items else "none"

    def __repr__(self) -> str:
        return self.preview(100)

    def preview(self, most: int) -> str:
        """The source of the first items, and a comment if there are more."""
        items = list(islice(self, most + 1))
        more = f"\n# The first {most}. There are more: use `take` or `size`." * (len(items) > most)
        return show_family(items[:most]) + more if items else "none"

    def to_json(self) -> object:
        return self.whole(limits.PRINTED_ITEMS)


def _too_many(limit: int) -> Error:
    return Error(f"the listing has more than {limit:,} items", "ask for some: take 10 (…)")
