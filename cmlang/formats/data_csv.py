"""Cases in CSV: a header that names the variables, then a row of states for each case.

A cell that a spreadsheet would run, or that would be read as missing, is written after an
apostrophe, which the reader takes off again.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, count, islice, pairwise
from operator import itemgetter
from unicodedata import normalize

import numpy as np

from cmlang import limits
from cmlang.errors import Error, did_you_mean, note
from cmlang.formats.csv_cells import Row, collector_paused, rows_of
from cmlang.models.cells import DEFAULT_STATES, Array, States, spell_state, unknown_state
from cmlang.models.names import checked_name, counted, natural, quoted, spell
from cmlang.models.rows import MISSING, Codes, Rows, code_type
from cmlang.source import Source

_NO_VALUE = r"(?i:|NA|<NA>|N/A|#N/A|#(?:DIV/0|NULL|NUM|REF|VALUE)!|#NAME\?|NaN|NULL|\?|\*|\.)\Z"
_MISSING = re.compile(_NO_VALUE)
_GUARDED = re.compile(rf"'*(?:(?![-+][0-9]*\.?[0-9]+\Z)[-+=@]|(?=[^']){_NO_VALUE})")
_REMARK = re.compile(r"(?i)(?:grand )?totals?:?|sum|mean|average|\(.*\)|\[.*\]")
_COUNTS_TITLE = re.compile(r"(?i)counts?|freq(?:uency)?|n|cases|weights?")
_COUNT = re.compile(r"[0-9]{1,30}(?:\.[0-9]*)?(?:[eE][-+]?[0-9]{1,2})?")
_NEEDS_QUOTES = re.compile(r'[",;| ]')
_HEADER_WITHIN = 100  # Rows.
_ROWS_READ_BACK = 200  # The first rows decide which separator a reader sees.


def write(rows: Rows) -> str:
    header = tuple(map(_cell, rows.variables))
    labels = {name: tuple(map(_cell, states)) for name, states in rows.states.items()}
    widths = (int(np.take([*map(len, labels[v]), 0], rows.codes[v]).sum()) for v in labels)
    if sum(widths) + len(rows) * len(labels) > limits.OUTPUT_CHARACTERS:
        raise Error(f"the rows would be longer than {limits.OUTPUT_CHARACTERS:,} characters")
    lines = [",".join(header), *map(",".join, rows.labelled(labels)), ""]
    opening = rows_of(Source("\n".join(lines[:_ROWS_READ_BACK])))
    meant = islice(chain([rows.variables], rows), _ROWS_READ_BACK)
    if [tuple(map(_text, row.cells)) for row in opening] != list(meant):
        raise Error("CSV cannot hold these names: part of one would be taken for the separator")
    return "\n".join(lines)


@collector_paused()
def read(
    source: Source, variables: Sequence[str], states: States, counts: str | None = None
) -> tuple[Rows, Array | None]:
    """The columns of some variables, and the numbers in the column `counts`.

    Where `states` has none for a variable, those in the file are taken.
    """
    try:
        rows = rows_of(source)
        top, columns = _header(rows, [*variables, counts] if counts else variables)
        header, body = rows[top], _without_row_names(rows[top + 1 :], rows[top])
        _check_body(body, header)
        weights = _weights(body, columns.pop(counts)) if counts else None
        cells, numbers = _numbered(body, list(columns.values()))
        if not counts:
            _check_for_counts(header, columns, numbers)
        codes, found = {}, {}
        for name, column in zip(columns, numbers.T, strict=True):
            codes[name], found[name] = _coded(column.copy(), cells, body, name, states.get(name))
        _check_ends(body, [column for name, column in codes.items() if name not in states])
    except Error as error:
        raise error.within(source) from None
    if empty := _empty_rows(rows[top:], source.text):
        note(f"{source.name} has {counted(empty, 'empty row')}, with nothing to count")
    return Rows(codes, found), weights


def _cell(text: str) -> str:
    if text != text.strip() or not text.isprintable():
        cause = "it has space at an end, or a character that does not show"
        raise Error(f"CSV cannot hold {spell(text)}: {cause}")
    cell = f"'{text}" if _GUARDED.match(text) else text
    return '"{}"'.format(cell.replace('"', '""')) if _NEEDS_QUOTES.search(cell) else cell


def _text(cell: str) -> str:
    return cell and checked_name(cell[1:] if cell[0] == "'" and _GUARDED.match(cell) else cell)


def _by_letters(names: Iterable[str]) -> dict[str, list[str]]:
    """The names, grouped where they differ only in letter case."""
    groups: dict[str, list[str]] = {}
    for name in names:
        groups.setdefault(name.casefold(), []).append(name)
    return groups


def _header(rows: list[Row], variables: Sequence[str]) -> tuple[int, dict[str, int]]:
    """The first row that names all the variables, and the column of each. Above it is a title."""
    if not rows:
        raise Error("the file is empty")
    wanted, best = _by_letters(variables), (-1, 0, dict[str, int]())
    for top, row in enumerate(rows[:_HEADER_WITHIN]):
        titles = list(map(_text, row.cells))
        exact, columns = set(titles), dict[str, int]()
        for column, title in enumerate(titles):
            alike = wanted.get(title.casefold(), [])
            if title in alike or (len(alike) == 1 and alike[0] not in exact):
                name = title if title in alike else alike[0]
                if columns.setdefault(name, column) != column:
                    raise Error(f"the header names `{spell(name)}` twice").at(row)
        if len(columns) == len(variables):
            return top, {name: columns[name] for name in variables}
        best = max(best, (len(columns), -top, columns))
    row, name = rows[-best[1]], next(name for name in variables if name not in best[2])
    hint = did_you_mean(name, row.cells) or "the first row must name each variable of the model"
    raise Error(f"the header has no column for `{spell(name)}`", hint).at(row)


def _without_row_names(body: list[Row], header: Row) -> list[Row]:
    """R's `write.table` names each row, and gives that column no cell in the header."""
    width = len(header.cells) + 1
    is_named = all(len(row.cells) == width and row.cells[-1] for row in body)
    if is_named and len({row.cells[0] for row in body}) == len(body) > 1:
        return [row._replace(cells=row.cells[1:]) for row in body]
    return body


def _weights(body: list[Row], column: int) -> Array:
    for row in body:
        if not _COUNT.fullmatch(cell := row.cells[column]):
            raise Error(f"a count is a number, 0 or more, and not {quoted(cell)}").at(row)
    return np.array([float(row.cells[column]) for row in body])


def _check_for_counts(header: Row, columns: dict[str, int], numbers: Codes) -> None:
    """A table of frequencies would otherwise pass for a few cases."""
    for column, title in enumerate(header.cells):
        if column not in columns.values() and _COUNTS_TITLE.fullmatch(title):
            hint = f"add `counts: {spell(title)}` if it counts cases, or else rename it"
            if len(np.unique(numbers, axis=0)) == len(numbers):
                raise Error(f"`{spell(title)}` looks like a column of counts", hint).at(header)
            note(f"each row is one case, and `{spell(title)}` is not used; `counts:` would use it")


def _check_body(body: list[Row], header: Row) -> None:
    if not body:
        raise Error("the file has a header, but no rows below it").at(header)
    width = max(column for column, title in enumerate(header.cells, 1) if title)
    for row in body:
        if len(row.cells) != width and (len(row.cells) < width or any(row.cells[width:])):
            message = f"this row has {counted(len(row.cells), 'cell')}, and the header has {width}"
            raise Error(message, "leave a missing cell empty, or write NA").at(row)
        if row.cells == header.cells and len(row.cells) > 1:
            raise Error("this row repeats the header").at(row)


def _check_ends(body: list[Row], columns: list[Codes]) -> None:
    """A row of units or totals would add a state to each variable that takes them from the file."""
    for end in (0, -1):
        present = [column for column in columns if column[end] != MISSING]
        is_odd = any(not cell or _REMARK.fullmatch(cell) for cell in body[end].cells)
        if is_odd and present and all((column == column[end]).sum() == 1 for column in present):
            message = "this looks like a row of units or totals: no other row has any of its states"
            raise Error(message, "remove it, or declare the `states` if it is a case").at(body[end])


def _numbered(body: list[Row], columns: list[int]) -> tuple[list[str], Codes]:
    """The distinct cells of some columns, and those columns as positions among them."""
    numbers: dict[str, int] = defaultdict(count().__next__)
    picked = map(itemgetter(*columns), (row.cells for row in body))
    cells = chain.from_iterable(picked) if len(columns) > 1 else picked
    table = np.fromiter(map(numbers.__getitem__, cells), np.int32, len(body) * len(columns))
    return list(numbers), table.reshape(len(body), -1)


def _coded(
    column: Codes, cells: list[str], body: list[Row], name: str, declared: tuple[str, ...] | None
) -> tuple[Codes, tuple[str, ...]]:
    """A column as positions in the states of its variable, and those states."""
    texts = {k: _text(cells[k]) for k in np.flatnonzero(np.bincount(column)).tolist()}
    present = {k: text for k, text in texts.items() if not _MISSING.match(cells[k])}
    states = declared or _states_among(set(present.values()), name)
    position, alike = {state: k for k, state in enumerate(states)}, _by_letters(states)
    codes = np.full(len(cells), MISSING, code_type(len(states)))
    for k, text in (texts if declared else present).items():
        matches = [text] if text in position else alike.get(text.casefold(), [])
        if len(matches) == 1:
            codes[k] = position[matches[0]]
        elif k in present:
            error = unknown_state(name, text, states)
            if text.removesuffix(".0") in position:
                error.hint = "states are text; from pandas, write the column as the type `Int64`"
            raise error.at(body[int(np.argmax(column == k))])
    return codes[column], states


def _states_among(texts: set[str], name: str) -> tuple[str, ...]:
    hint = f"declare its states: `states {spell(name)}: …`"
    if not texts:
        raise Error(f"the column of `{spell(name)}` has only missing cells", hint)
    states, spellings = natural(texts), dict[str, str]()
    for state in states:
        plain = re.sub(r"\A([-+]?[0-9]+)[.,]0+\Z", r"\1", normalize("NFKC", state).casefold())
        if (other := spellings.setdefault(plain, state)) != state:
            both = f"both `{spell_state(other)}` and `{spell_state(state)}`"
            raise Error(f"`{spell(name)}` has {both}, which may be one state or two", hint)
    return DEFAULT_STATES if texts.issubset(DEFAULT_STATES) else tuple(states)


def _empty_rows(rows: list[Row], text: str) -> int:
    """The rows without any value, but not blank lines at the end of the file."""
    between = (
        text.count("\n", a.end + 1, b.start) for a, b in pairwise(rows) if b.start > a.end + 1
    )
    return sum(between) + text[rows[-1].end :].rstrip().count("\n")
