"""Values that print as prose or as a table, not as source."""

from collections.abc import Hashable, Iterable, Sequence
from itertools import zip_longest
from typing import ClassVar, dataclass_transform

from cmlang import limits
from cmlang.errors import Error
from cmlang.models.base import Value


@dataclass_transform(frozen_default=True, eq_default=False)
class Report(Value):
    """A record whose annotated attributes are its fields.

    A dataclass would do, but each takes a millisecond to define, and start-up would pay for all.
    """

    kind: ClassVar[str] = "a report"
    _fields: ClassVar[tuple[str, ...]] = ()

    def __init_subclass__(cls) -> None:
        own = (name for name, hint in cls.__annotations__.items() if "ClassVar" not in str(hint))
        cls._fields = tuple(dict.fromkeys([*cls._fields, *own]))

    def __init__(self, *values: object, **named: object) -> None:
        vars(self).update(zip(self._fields, values, strict=False), **named)

    def _identity(self) -> Hashable:
        return tuple(getattr(self, name) for name in self._fields)

    def to_json(self) -> dict[str, object]:
        return {name: getattr(self, name) for name in self._fields}


class Reason(Report):
    """What `why` gives: a command's answer, with the grounds for it."""

    kind: ClassVar[str] = "a reason"
    verdict: object

    def __bool__(self) -> bool:
        return bool(self.verdict)


def aligned(rows: Iterable[Sequence[str]], gap: str = "  ") -> str:
    """Rows of cells as lines with their columns lined up."""
    rows = list(rows)
    # One very long cell does not push out all the other rows.
    widths = [min(60, max(map(len, column))) for column in zip_longest(*rows, fillvalue="")]
    return "\n".join(gap.join(map(str.ljust, row, widths)).rstrip() for row in rows)


def check_report_size(names: int, what: str) -> None:
    """Refuse, before it is built, a result that would spell out this many names."""
    if names > limits.REPORT_NAMES:
        raise Error(f"{what} would hold more than the limit of {limits.REPORT_NAMES:,} names")
