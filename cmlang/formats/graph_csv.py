"""A graph in CSV: an edge list or an adjacency matrix. An edge list is what is written."""

import csv
import io
from collections.abc import Iterable
from itertools import dropwhile

from cmlang.errors import Error, note
from cmlang.formats import adjacency_matrix, edge_list
from cmlang.formats.csv_cells import Row, collector_paused, rows_of
from cmlang.formats.graph_files import Capacity, implied_kind
from cmlang.models.graphs import Graph, MixedGraph
from cmlang.source import Source

_CAPACITY = Capacity(
    "CSV",
    r"\A\s|\s\Z|\A(?![-+]?[0-9.]+\Z)[-+=@]",
    "a spreadsheet drops space around a cell, and runs one that starts with = + - or @",
    marks=(),
)


@collector_paused()
def read(source: Source, transpose: bool = False, header: bool | None = None) -> MixedGraph:
    try:
        whole = rows_of(source)
        rows = _table(whole)
        named = edge_list.known_header(rows)
        if named is None and (matrix := adjacency_matrix.find(rows)):
            return adjacency_matrix.graph_of(matrix, transpose)
        if transpose:
            raise Error("`transpose:` is for an adjacency matrix, and this is an edge list")
        if named is None and len(rows) < len(whole) and len(whole[0].cells) > 1:
            first_line = source.line_of(rows[0].start)
            note(f"the table starts at line {first_line}; what is above it is read as a title")
        return edge_list.graph_of(rows if header is False else rows[named or 0 :], header)
    except Error as error:
        raise error.within(source) from None


def _table(rows: list[Row]) -> list[Row]:
    """The rows below any title or comments, without the empty columns on either side."""
    rows = list(dropwhile(_is_title, rows))
    if not rows:
        raise Error("the file has no row of two or more cells", "an edge list opens with `from,to`")
    if rows[0].cells[0] and rows[0].cells[-1]:
        return rows
    left = min(_blanks(row.cells) for row in rows)
    right = min(_blanks(reversed(row.cells)) for row in rows)
    return [Row(cells[left : len(cells) - right], start, end) for cells, start, end in rows]


def _blanks(cells: Iterable[str]) -> int:
    """How many come before the first cell that is filled."""
    return next(number for number, cell in enumerate(cells) if cell)


def _is_title(row: Row) -> bool:
    is_comment = row.cells[0].startswith("# ") and edge_list.known_header([row]) is None
    return is_comment or sum(map(bool, row.cells)) == 1


def write(graph: MixedGraph) -> str:
    """A lone node is a row with no `to`. A third column comes only if two cannot say it all."""
    _CAPACITY.check(graph)
    linked = {node for tail, _, head in graph.links for node in (tail, head)}
    is_implied = implied_kind(graph.links, Graph) is type(graph)
    rows = [("from", "to", "link" if is_implied else f"{graph.keyword} link")]
    rows += [(tail, head, edge_list.LINK_NAMES[symbol]) for tail, symbol, head in graph.links]
    rows += [(node, "", "") for node in graph.variables if node not in linked]
    width = 2 if is_implied and len(graph.links) == len(graph.arrows) else 3
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(row[:width] for row in rows)
    return text.getvalue()
