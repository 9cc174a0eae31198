"""An adjacency matrix, with the names above it, beside it, or both."""

import re
from functools import lru_cache
from itertools import pairwise

from cmlang.algorithms.conversion import check_links
from cmlang.errors import Error, did_you_mean, note
from cmlang.formats.csv_cells import TITLE_ROWS, Row
from cmlang.formats.graph_files import implied_kind
from cmlang.formats.graph_text import Draft
from cmlang.models.graphs import Graph, MixedGraph, show_link, standard
from cmlang.models.names import checked_name, counted, spell

_NUMBER = re.compile(r"[-+]?(?:[0-9]++[.,]?[0-9]*|[.,][0-9]+)(?:[eE][-+]?[0-9]+)?")
_WORDS = {"": 0.0, "false": 0.0, "true": 1.0}
_MISSING = ("na", "nan")


@lru_cache(maxsize=2**12)
def number_in(cell: str) -> float | None:
    return float(cell.replace(",", ".")) if _NUMBER.fullmatch(cell) else _WORDS.get(cell.lower())


def find(rows: list[Row]) -> list[Row] | None:
    """The rows of the matrix, if this is one. A narrow table of numbers may be an edge list."""
    top = next((k for k, row in enumerate(rows[:TITLE_ROWS]) if _is_numeric(row)), None)
    if top is None or 2 * sum(map(_is_numeric, rows[top:])) <= len(rows) - top:
        return None
    while top > 1 and any(cell and number_in(cell) is not None for cell in rows[top - 1].cells[1:]):
        top -= 1  # A row with a faulty cell is still a row.
    rows = rows[max(top - 1, 0) :]
    width = max(len(row.cells) for row in rows)
    body = [row.cells for row in rows[1:]]
    is_binary = all(number_in(cell) in (0, 1, None) for cells in body for cell in cells)
    has_zeros = any(cell and number_in(cell) == 0 for cells in body for cell in cells[1:])
    diagonal = (cells[k - len(body) :][:1] for k, cells in enumerate(body))
    is_hollow = len(body) in (2, 3) and all(number_in("".join(cell)) == 0 for cell in diagonal)
    return rows if width > 3 or (is_binary and has_zeros) or (width == 3 and is_hollow) else None


def _is_numeric(row: Row) -> bool:
    """Whether the second cell and most after it are numbers. The first may be a name."""
    flags = [number_in(cell) is not None or cell.lower() in _MISSING for cell in row.cells[1:9]]
    return bool(flags) and flags[0] and 2 * sum(flags) > len(flags)


def graph_of(rows: list[Row], transpose: bool) -> MixedGraph:
    """Equal entries on both sides of the diagonal are an edge, as pcalg writes one."""
    columns, named_rows = _layout(rows)
    entries: dict[tuple[str, str], tuple[str, Row]] = {}
    for node, row in named_rows.items():
        for other, cell in zip(columns, row.cells[-len(columns) :], strict=True):
            if cell != "0" and (number := number_in(cell)) != 0:
                if number is None:
                    raise Error(f"`{cell}`, in the column {spell(other)}, is not a number").at(row)
                entries[(other, node) if transpose else (node, other)] = cell, row
        check_links(len(entries))
    draft = Draft()
    draft.nodes = dict.fromkeys(columns)
    for (tail, head), (cell, row) in entries.items():
        opposite = entries.get((head, tail)) if tail != head else None
        if opposite and number_in(opposite[0]) != number_in(cell):
            cycle = f"{spell(tail)} -> {spell(head)} -> {spell(tail)}"
            hint = "an edge has equal entries both ways; codes for the ends of a link are not read"
            raise Error(f"the entries {cell} and {opposite[0]} form a cycle: {cycle}", hint).at(row)
        link = standard((tail, "--" if opposite else "->", head))
        draft.links[link] = row
        if number_in(cell) != 1:
            draft.attributes[link] = {"weight": cell.replace(",", ".")}
    graph = draft.build(implied_kind(draft.links, Graph))
    if graph.edges and graph.arrows:
        edge = next(link for link in graph.links if link[1] == "--")
        note(f"entries both ways are read as an undirected edge, as in {show_link(edge)}")
    return graph


def _layout(rows: list[Row]) -> tuple[list[str], dict[str, Row]]:
    """The names of the columns, and the row of each name."""
    header, *body = rows
    width = len(rows[-1].cells)
    if len(rows) == width - 1 and _is_numeric(header) and number_in(header.cells[0]) is None:
        names = _names([(row.cells[0], row) for row in rows])
        _check_widths(rows, len(names) + 1)
        return names, dict(zip(names, rows, strict=True))
    if _is_numeric(header) and len(set(header.cells)) < len(header.cells):
        raise Error("the matrix has no names", "put a row of names above it").at(header)
    widest = max(len(row.cells) for row in rows)
    firsts = [row.cells[0] for row in body]
    has_corner = len(header.cells) == widest and (
        not header.cells[0]
        or sorted(firsts) == sorted(header.cells[1:])
        or 2 * sum(number_in(cell) is None for cell in firsts) > len(firsts)
    )
    names = _names([(cell, header) for cell in header.cells[has_corner:]])
    has_row_names = has_corner or all(len(row.cells) == len(names) + 1 for row in body)
    _check_widths(body, len(names) + has_row_names)
    if len(body) != len(names):
        shape = f"{counted(len(body), 'row')} and {counted(len(names), 'column')}"
        hint = "`fit` reads a file of observations"
        raise Error(f"an adjacency matrix is square, and this has {shape}", hint).at(rows[-1])
    labels = _row_names(body, names) if has_row_names else names
    return names, dict(zip(labels, body, strict=True))


def _row_names(body: list[Row], columns: list[str]) -> list[str]:
    """Rows that are only numbered, as R and pandas number them, follow the columns."""
    labels, known = _names([(row.cells[0], row) for row in body]), set(columns)
    if known.issuperset(labels):
        return labels
    numbers = [number_in(label) for label in labels]
    if numbers[0] in (0, 1) and all(a is not None and b == a + 1 for a, b in pairwise(numbers)):
        return columns
    label, row = next(pair for pair in zip(labels, body, strict=True) if pair[0] not in known)
    raise Error(f"the row `{spell(label)}` has no column", did_you_mean(label, known)).at(row)


def _names(cells: list[tuple[str, Row]]) -> list[str]:
    names: dict[str, None] = {}
    for cell, row in cells:
        if not cell:
            raise Error("a row or column of the matrix has no name").at(row)
        if (name := checked_name(cell)) in names:
            raise Error(f"the matrix names `{spell(name)}` twice").at(row)
        names[name] = None
    return list(names)


def _check_widths(rows: list[Row], width: int) -> None:
    for row in rows:
        if len(row.cells) != width:
            message = f"this row of the matrix has {counted(len(row.cells), 'cell')}, not {width}"
            raise Error(message).at(row)
