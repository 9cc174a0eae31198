"""The source of any value, Python's own included: sets, lists, numbers and verdicts."""

from collections.abc import Collection, Iterable, Sequence
from typing import TypeVar

from cmlang import limits
from cmlang.errors import Error
from cmlang.models.base import Text, Value, enclosed
from cmlang.models.names import braces, natural_key, set_key, spell
from cmlang.models.report import aligned
from cmlang.models.triple import Triple

_T = TypeVar("_T")


def show(value: object) -> str:
    match value:
        case None | bool():
            return str(value).lower()
        case Text():
            return value
        case str():
            return spell(value)
        case int():
            return show_whole(value)
        case float():
            return f"{value + 0.0:.6g}"  # Adding 0.0 turns -0.0 into 0.0.
        case frozenset():
            return braces(value) if _are_names(value) else show_family(value)
        case tuple() if _are_names(value):
            return f"[{', '.join(map(spell, value))}]"
        case tuple():
            return _show_items("[", value, "]")
    return str(value)


def show_whole(number: int) -> str:
    if number.bit_length() < 2000:
        return str(number)
    from decimal import Decimal  # `str` refuses an int of more than 4,300 digits.

    return str(Decimal(number))


def show_family(items: Iterable[object]) -> str:
    return _show_items("{", in_order(items), "}")


def in_order(items: Iterable[_T]) -> list[_T]:
    """The items of a set or family, in the order in which they print."""
    return sorted(items, key=_sort_key)


def _sort_key(item: object) -> list[list[str]]:
    if isinstance(item, frozenset):
        return [set_key(item)]
    if isinstance(item, Triple):
        return [set_key(item.x), set_key(item.y), set_key(item.given)]
    return [[natural_key(item if isinstance(item, str) else show(item))]]


def _are_names(items: Collection[object]) -> bool:
    return all(isinstance(item, str) for item in items)


def _show_items(opening: str, items: Sequence[object], closing: str) -> str:
    texts, size = [], 0
    for item in items:
        texts.append(item.as_item() if isinstance(item, Value) else show(item))
        size += len(texts[-1])
        if size > limits.OUTPUT_CHARACTERS:
            raise Error(f"the result is longer than {limits.OUTPUT_CHARACTERS:,} characters")
    remarks = [item.remark() if isinstance(item, Value) else "" for item in items]
    if not any(remarks):
        return enclosed(opening, texts, ",", closing)
    rows = (
        [f"  {text},", remark and f"# {remark}"]
        for text, remark in zip(texts, remarks, strict=True)
    )
    return f"{opening}\n{aligned(rows)}\n{closing}"
