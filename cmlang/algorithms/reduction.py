"""The reduced form of a structure (Kratochvíl's Lemma 7)."""

from collections.abc import Iterator
from typing import NamedTuple

from cmlang.models.structure import Column, Structure


class Removal(NamedTuple):
    """A column that goes, by its index in the original, and the later one that takes its place."""

    column: int
    successor: int | None  # None if the column brings in no variable.


def removals(structure: Structure) -> Iterator[Removal]:
    """The steps of the lemma: first the columns with nothing new, then each that is an S part."""
    idle = [index for index, part in enumerate(structure.parts) if not part.new]
    yield from (Removal(index, None) for index in idle[len(idle) == len(structure) :])
    kept: dict[Column, int] = {}
    for index, (column, new, shared) in enumerate(structure.parts):
        if new:
            if shared in kept:
                yield Removal(kept.pop(shared), index)
            kept[column] = index


def remaining(structure: Structure) -> Iterator[list[int | None]]:
    """The indexes of the columns, before the first step and after each. A gap is `None`.

    It is one list, changed in place.
    """
    places: list[int | None] = list(range(len(structure)))
    place_of = list(range(len(structure)))
    yield places
    for column, successor in removals(structure):
        places[place_of[column]] = successor
        if successor is not None:
            places[successor] = None
            place_of[successor] = place_of[column]
        yield places


def reduced_form(structure: Structure) -> Structure:
    *_, places = remaining(structure)
    return Structure.of(structure.columns[index] for index in places if index is not None)
