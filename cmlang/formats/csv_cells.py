"""The cells of a CSV file, whichever separator it was saved with."""

import csv
import gc
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from itertools import islice
from typing import NamedTuple

from cmlang.errors import Error
from cmlang.source import Source

TITLE_ROWS = 20

_SEPARATORS = "\t;,| "  # In a tie, the one that is least likely to be part of a name wins.
_SAMPLE_ROWS = 200
_STATED = re.compile(r'"?sep=(.)"?\n')  # Excel's way to name the separator.
_LINE = re.compile(r".*\n|.+")


class Row(NamedTuple):
    cells: list[str]
    start: int
    end: int


@contextmanager
def collector_paused() -> Iterator[None]:
    """Rows are many and hold no cycle, yet would set off sweeps of all that the process holds."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def rows_of(source: Source) -> list[Row]:
    """The rows that are not blank. Space around a cell does not count."""
    stated = _STATED.match(source.text)
    separator = stated[1] if stated else _separator(source.text)
    return list(_rows(source.text, separator, stated.end() if stated else 0))


def _separator(text: str) -> str:
    """The one that splits most of the first rows. A space counts only if no other splits any."""

    def rows_split(separator: str) -> int:
        count = 0
        with suppress(Error):
            for row in islice(_rows(text, separator, 0), _SAMPLE_ROWS):
                count += len(row.cells) > 1
        return min(count, 1) if separator == " " else 2 * count

    present = [each for each in _SEPARATORS if each in text] or [","]
    return present[0] if len(present) == 1 else max(present, key=rows_split)


def _rows(text: str, separator: str, start: int) -> Iterator[Row]:
    end = start
    stripped = cache(str.strip)  # Equal cells become one object.

    def lines() -> Iterator[str]:
        nonlocal end
        for line in _LINE.finditer(text, start):
            end = line.end()
            yield line[0].strip(" \n") + "\n"

    try:
        for cells in csv.reader(lines(), delimiter=separator, skipinitialspace=True, strict=True):
            if any(cells := list(map(stripped, cells))):
                yield Row(cells, start, end - 1 if text[end - 1] == "\n" else end)
            start = end
    except (csv.Error, ValueError) as error:
        cause = "a quote in this row is never closed" if "end of data" in str(error) else error
        raise Error(f"this is not valid CSV: {cause}").at(Row([], start, end)) from None
