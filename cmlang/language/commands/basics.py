"""Sets, lists and the session."""

from collections.abc import Iterable, Sized
from itertools import islice
from typing import TYPE_CHECKING, Annotated, Any

from cmlang import limits
from cmlang.errors import Error
from cmlang.language.commands.checks import as_model, file_path, whole_number
from cmlang.language.registry import AnyModel, File, Role, Word, command
from cmlang.models.base import Model, Text, kind_of
from cmlang.models.listing import Listing
from cmlang.models.names import counted
from cmlang.models.notation import in_order
from cmlang.models.structure import Structure

if TYPE_CHECKING:
    from cmlang.language.session import Session


@command("a -> b -> c; variables")
def variables(model: AnyModel) -> frozenset[str]:
    """The variables of a model."""
    return as_model(model).scope


@command("size {a, b, c}")
def size(items: Iterable[object] | None) -> int:
    """The number of items in a set, family, list or listing, or of columns in a structure."""
    if isinstance(items, Listing):
        return items.size()
    return len(items) if isinstance(items, Sized) and _is_collection(items) else len([*_of(items)])


@command("a -> b -> c; take 2 (order main)")
def take(n: int, items: Iterable[object] | None) -> tuple[Any, ...]:
    """The first N items, as a list. Only those items of a listing are made."""
    if whole_number(n, "the count") > limits.HELD_ITEMS and size(items) > limits.HELD_ITEMS:
        raise Error(f"`take` gives at most {limits.HELD_ITEMS:,} items")
    return tuple(islice(_of(items), min(n, limits.HELD_ITEMS)))


@command("item 2 (<a>, <a, b>, <b, c>)")
def item(n: int, items: Iterable[object] | None) -> Any:
    """The Nth item, counting from 1."""
    wanted, count = whole_number(n, "the position", least=1), 0
    if wanted > limits.HELD_ITEMS and isinstance(items, Listing):
        raise Error(f"`item` reads at most {limits.HELD_ITEMS:,} items of a listing")
    for count, found in enumerate(_of(items), 1):
        if count == wanted:
            return found
    raise Error(f"there is no such item: this has {counted(count, 'item')}")


@command("union {a, b} {b, c}")
def union(a: Iterable[object], b: Iterable[object]) -> frozenset[Any]:
    """All that is in either of two sets or families."""
    return frozenset.union(*_alike(a, b))


@command("intersection {a, b} {b, c}")
def intersection(a: Iterable[object], b: Iterable[object]) -> frozenset[Any]:
    """All that is in both of two sets or families."""
    return frozenset.intersection(*_alike(a, b))


@command("minus {a, b} {b, c}")
def minus(a: Iterable[object], b: Iterable[object]) -> frozenset[Any]:
    """All that is in the first set or family and not in the second."""
    return frozenset.difference(*_alike(a, b))


@command("dag G { a -> b }; dag H { c }; use G; variables", selects=True)
def use(model: AnyModel) -> Model:
    """Make a model the current one."""
    return as_model(model)


@command('dag { a -> b }; save "g.cm"; run "g.cm"; parents b')
def run(session: Annotated["Session", Role.SESSION], file: File) -> None:
    """Run a `.cm` file in this session. If it fails, none of it takes effect."""
    session.run_file(file_path(file))


@command("help blanket")
def help(topic: Word | None = None) -> Text:
    """List the commands, or describe one."""
    from cmlang.language.manual import help_text

    return Text(help_text(topic))


def _is_collection(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str)


def _of(items: Iterable[object] | None) -> Iterable[object]:
    """The items in the order in which they print. `none` is an empty listing."""
    if items is not None and not _is_collection(items):
        hint = "`variables` gives its variables" if isinstance(items, Model) else None
        raise Error(f"{kind_of(items)} has no items", hint)
    return in_order(items) if isinstance(items, set | frozenset) else () if items is None else items


def _alike(*operands: object) -> list[frozenset[object]]:
    sets: list[frozenset[object]] = []
    for operand in operands:
        if isinstance(operand, Listing):
            sets.append(operand.whole())
        elif isinstance(operand, Structure) and len(operand) == 1:
            sets.append(operand.scope)
        elif isinstance(operand, set | frozenset):
            sets.append(frozenset(operand))
        else:
            raise Error(f"expected a set or a family, but this is {kind_of(operand)}")
    if len({kind_of(each) for each in sets if each}) > 1:
        raise Error("one of these is a set of variables, and the other a family")
    return sets
