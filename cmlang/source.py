"""Text together with where it came from, so that an error can point into it."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Protocol

_EXCERPT_WIDTH = 100


class Placed(Protocol):
    """Anything that covers a stretch of a source, as offsets into its text."""

    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...


class Span(NamedTuple):
    start: int
    end: int


class Source:
    """Text with one kind of line end. Relative paths in it start from `folder`.

    Text cut out of a document begins at that document's `first_line`, and `margins` holds
    what stood before each of its lines there.
    """

    def __init__(
        self,
        text: str,
        name: str = "<input>",
        folder: Path = Path(),
        first_line: int = 1,
        margins: Sequence[str] = (),
    ) -> None:
        self.text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
        self.name = name
        self.folder = folder
        self.first_line = first_line
        self.margins = margins

    def line_of(self, offset: int) -> int:
        return self.first_line + self._row_of(offset)

    def column_of(self, offset: int) -> int:
        row = self._row_of(offset)
        return len(self._margin(row)) + offset - self._line_starts[row] + 1

    def address(self, offset: int) -> str:
        return f"{self.name}:{self.line_of(offset)}:{self.column_of(offset)}"

    def excerpt(self, place: Placed) -> str:
        """The line on which `place` starts, with the place underlined."""
        row = self._row_of(place.start)
        line = self._margin(row) + self.text[self._line_starts[row] :].partition("\n")[0]
        start = self.column_of(place.start) - 1
        end = start + place.end - place.start
        left = max(0, start - _EXCERPT_WIDTH // 2) if len(line) > _EXCERPT_WIDTH else 0
        right = left + _EXCERPT_WIDTH
        before = ("…" if left else "") + _visible(line[left:start])
        marked = _visible(line[start : min(end, right)])
        after = _visible(line[end:right]) + ("…" if right < len(line) else "")
        number = str(self.line_of(place.start))
        underline = " " * _width(before) + "^" * max(1, _width(marked))
        return f"  {number} | {before}{marked}{after}\n  {' ' * len(number)} | {underline}"

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.text))]

    def _row_of(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset) - 1

    def _margin(self, row: int) -> str:
        return self.margins[row] if row < len(self.margins) else ""


def _visible(text: str) -> str:
    """The text without characters that a terminal would act on."""
    return "".join(c if c.isprintable() else " " if c.isspace() else "\ufffd" for c in text)


def _width(text: str) -> int:
    """The number of terminal cells that the text fills."""
    spacing = (c for c in text if not unicodedata.combining(c))
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in spacing)
