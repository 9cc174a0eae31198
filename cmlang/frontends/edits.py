"""Changes to the lines of a file, applied or shown as a diff."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

_CONTEXT = 3


class Edit(NamedTuple):
    """`lines` take the place of the rows from `start` up to `stop`. All lines keep their ends."""

    start: int
    stop: int
    lines: list[str]


def edited(lines: Sequence[str], edits: Sequence[Edit]) -> str:
    pieces: list[str] = []
    row = 0
    for edit in edits:
        pieces += [*lines[row : edit.start], *edit.lines]
        row = edit.stop
    return "".join([*pieces, *lines[row:]])


def unified_diff(name: str, lines: Sequence[str], edits: Sequence[Edit]) -> str:
    """Made from the edits, because `difflib` takes quadratic time to find them again."""
    output, growth = [f"--- {name}\n", f"+++ {name}\n"], 0
    for hunk in _hunks(edits):
        start = row = max(0, hunk[0].start - _CONTEXT)
        stop = min(len(lines), hunk[-1].stop + _CONTEXT)
        added = sum(len(edit.lines) - (edit.stop - edit.start) for edit in hunk)
        old, new = f"{start + 1},{stop - start}", f"{start + 1 + growth},{stop - start + added}"
        output.append(f"@@ -{old} +{new} @@\n")
        for edit in hunk:
            output += _signed(" ", lines[row : edit.start])
            output += _signed("-", lines[edit.start : edit.stop]) + _signed("+", edit.lines)
            row = edit.stop
        output += _signed(" ", lines[row:stop])
        growth += added
    return "".join(output)


def _hunks(edits: Sequence[Edit]) -> Iterator[Sequence[Edit]]:
    first = 0
    for index, edit in enumerate(edits, 1):
        if index == len(edits) or edits[index].start - edit.stop > 2 * _CONTEXT:
            yield edits[first:index]
            first = index


def _signed(sign: str, lines: Sequence[str]) -> list[str]:
    unended = "\n\\ No newline at end of file\n"
    ends = {"\n": "", "\r": "\n"}
    return [sign + line + ends.get(line[-1:], unended) for line in lines]
