"""The persegram of a structure: a row for each variable, and a column for each set."""

from collections.abc import Sequence

from cmlang.models.names import natural, spell
from cmlang.models.report import aligned, check_report_size
from cmlang.models.structure import Structure

BOX, BULLET, BLANK = "■", "•", "·"


def first_occurrences(structure: Structure) -> list[str]:
    return [name for part in structure.parts for name in natural(part.new)]


def persegram_rows(structure: Structure, order: Sequence[str] = ()) -> dict[str, list[str]]:
    """The markers of each variable: by default, in the order in which they first occur."""
    check_report_size(len(structure) * len(structure.scope), "the persegram")
    rows = {name: [BLANK] * len(structure) for name in order or first_occurrences(structure)}
    for index, (column, new, _) in enumerate(structure.parts):
        for name in column:
            rows[name][index] = BOX if name in new else BULLET
    return rows


def persegram_text(structure: Structure) -> str:
    rows = persegram_rows(structure).items()
    return aligned([heading(structure), *([spell(name), *row] for name, row in rows)])


def heading(structure: Structure) -> list[str]:
    return ["", *(str(number + 1) for number in range(len(structure)))]
