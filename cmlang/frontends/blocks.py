"""A block of code, and where it stands in its document."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from cmlang.errors import Error
from cmlang.source import Span

LANGUAGE = "(?i:cm|cmlang)"  # A pattern for the names that mark a block as ours.
CODE_DIRECTIVES = frozenset({"code", "code-block", "code-cell", "sourcecode"})

_SKIP = re.compile(r"[\s>]*(?:<!--|\.\.|%+)\s*cm:\s*skip\s*(?:-->\s*)?")


class Block(NamedTuple):
    """Lines of code from the document's `row`, which counts from 0.

    `margins` holds what stands before each line. An answer must not hold the text `closing`.
    """

    row: int
    lines: Sequence[str]
    margins: Sequence[str]
    closing: str = ""

    def part(self, start: int, stop: int | None = None) -> "Block":
        lines, margins = self.lines[start:stop], self.margins[start:stop]
        return Block(self.row + start, lines, margins, self.closing)


def cut_out(lines: Sequence[str], start: int, contents: Sequence[str], closing: str = "") -> Block:
    """The block whose `contents` are the ends of the document's lines from row `start`."""
    code = [content.lstrip(" \t") for content in contents]
    whole = lines[start : start + len(code)]
    margins = [line[: len(line) - len(end)] for line, end in zip(whole, code, strict=True)]
    return Block(start, code, margins, closing)


def skipped(heading: int) -> Block:
    """What stands for a block that is marked as not to be run."""
    return Block(heading, (), ())


def is_skipped(lines: Sequence[str], heading: int) -> bool:
    """Whether the comment `cm: skip` comes just before the block that opens at row `heading`."""
    above = (lines[row] for row in reversed(range(heading)) if lines[row].strip(" \t>"))
    return _SKIP.fullmatch(next(above, "")) is not None


def at_row(error: Error, lines: Sequence[str], row: int) -> Error:
    """The error, pointing at a line of the document."""
    start = sum(len(line) + 1 for line in lines[:row])
    return error.at(
        Span(start + len(lines[row]) - len(lines[row].lstrip()), start + len(lines[row]))
    )


def script_blocks(lines: Sequence[str]) -> list[Block]:
    return [cut_out(lines, 0, lines)]
