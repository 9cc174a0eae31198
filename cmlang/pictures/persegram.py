"""The persegram of a structure: a row for each variable, and a column for each set."""

from cmlang.models.names import natural, spell
from cmlang.models.report import aligned, check_report_size
from cmlang.models.structure import Structure

BOX, BULLET, BLANK = "■", "•", "·"


def persegram_rows(structure: Structure) -> dict[str, list[str]]:
    """The markers of each variable, in the order in which the variables first occur."""
    check_report_size(len(structure) * len(structure.scope), "the persegram")
    rows: dict[str, list[str]] = {}
    for index, (_, new, shared) in enumerate(structure.parts):
        for name in natural(new):
            rows[name] = [BLANK] * len(structure)
            rows[name][index] = BOX
        for name in shared:
            rows[name][index] = BULLET
    return rows


def persegram_text(structure: Structure) -> str:
    header = ["", *(str(number + 1) for number in range(len(structure)))]
    return aligned([header, *([spell(v), *row] for v, row in persegram_rows(structure).items())])
