"""A table with one link in each row, under any header or none."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest

from cmlang.errors import Error, note
from cmlang.formats.adjacency_matrix import number_in
from cmlang.formats.csv_cells import TITLE_ROWS, Row
from cmlang.formats.graph_files import implied_kind
from cmlang.formats.graph_text import Draft
from cmlang.models.acyclic import Cycle
from cmlang.models.graphs import GRAPH_KINDS, Graph, MixedGraph, standard
from cmlang.models.names import checked_name, counted

LINK_NAMES = {"->": "directed", "--": "undirected", "<->": "bidirected"}

_SYMBOLS = {name: symbol for symbol, name in LINK_NAMES.items()} | {
    **{symbol: symbol for symbol in ("->", "<-", "--", "<->")},
    "-->": "->",
    "<--": "<-",
    "---": "--",
    "→": "->",
    "←": "<-",
    "↔": "<->",
}
_PAG_LINK = re.compile(r"[-<o@]-[->o@]")

# The headers of the tail and the head, without words such as "node" and "id".
_TAILS = {"from", "source", "src", "cause", "parent", "tail", "start", "origin", "regulator", "1"}
_HEADS = {"to", "target", "dst", "dest", "destination", "effect", "child", "head", "end", "2"}
_HEADER = re.compile(r"[\W_]|node|vertex|variable|var|name|id")


def known_header(rows: list[Row]) -> int | None:
    """Which row says `from,to` or the like. Any above it must be titles, with no name of a node."""
    for number, row in enumerate(rows[:TITLE_ROWS]):
        if _ends_named(row.cells):
            titles = {cell for above in rows[:number] for cell in above.cells if cell}
            below = rows[number:] if titles else []
            return number if all(titles.isdisjoint(each.cells) for each in below) else None
    return None


def _ends_named(header: list[str]) -> tuple[int, int] | None:
    words = ["" if cell.isdigit() else _HEADER.sub("", cell.lower()) for cell in header]
    tails, heads = ([k for k, w in enumerate(words) if w in known] for known in (_TAILS, _HEADS))
    return (tails[0], heads[0]) if tails and heads else None


def graph_of(rows: list[Row], has_header: bool | None) -> MixedGraph:
    """Columns other than the ends and the kind of link become attributes of the link."""
    for row in rows:
        if len(row.cells) < 2:
            hint = "a node without links is a row with an empty second cell, as in `a,`"
            raise Error("this row has only one cell", hint).at(row)
    if has_header is None:
        has_header = _opens_with_known_header(rows) or _opens_with_header(rows)
    body = rows[has_header:]
    header = _header(rows[0], body) if has_header else [""] * len(rows[0].cells)
    for row in body:
        if len(row.cells) > len(header) and any(row.cells[len(header) :]):
            cells = f"{counted(len(row.cells), 'cell')}, and the first has {len(header)}"
            raise Error(f"this row has {cells}", "a name with the separator goes in quotes").at(row)
    columns = list(zip_longest(header, *(row.cells for row in body), fillvalue=""))
    tail, head, kind, others = _roles(columns[: len(header)], rows[0])
    draft = Draft()
    tails, heads = ([cell and checked_name(cell) for cell in columns[k][1:]] for k in (tail, head))
    draft.nodes = dict.fromkeys(filter(None, tails + heads))
    for number, (row, a, b) in enumerate(zip(body, tails, heads, strict=True), 1):
        if not (a or b):
            raise Error("this row names no node").at(row)
        if a and b:
            link = (
                (a, "->", b)
                if kind is None
                else standard((a, _symbol(columns[kind][number], row), b))
            )
            draft.links.setdefault(link, row)
            for k, key in others:
                if cell := columns[k][number]:
                    draft.attributes.setdefault(link, {})[key] = cell
    stated = GRAPH_KINDS.get(header[kind].removesuffix(" link")) if kind is not None else None
    try:
        return draft.build(stated or implied_kind(draft.links, Graph))
    except Cycle as error:
        if len(error.nodes) == 2:
            error.hint = "an edge is one row, with `undirected` in a third column"
        raise


def _header(row: Row, body: list[Row]) -> list[str]:
    """R numbers the rows, and gives that column no cell in the header."""
    width = len(row.cells) + 1
    is_numbered = all(len(each.cells) == width and each.cells[0].isdigit() for each in body)
    return ["", *row.cells] if body and is_numbered else row.cells


def _roles(
    columns: Sequence[Sequence[str]], top: Row
) -> tuple[int, int, int | None, list[tuple[int, str]]]:
    """The columns of the tail, the head and the kind of link, and the others with their keys."""
    header = [column[0] for column in columns]
    named = _ends_named(header)
    free = [k for k in range(len(columns)) if k not in (named or ())]
    if len(columns) > 2 and any(header) and not header[0] and 0 in free:
        free.remove(0)  # Row numbers.
    kind = next((k for k in free if len(columns) > 2 and _holds_links(columns[k])), None)
    free = [k for k in free if k != kind]
    if named is None:
        texts = [k for k in free[2:] if any(number_in(cell) is None for cell in columns[k][1:])]
        if len(free) < 2 or len(texts) > (1 if len(columns[0]) > 2 else 0):
            hint = "head two columns `from` and `to`; `fit` reads a file of observations"
            raise Error("this is neither an edge list nor an adjacency matrix", hint).at(top)
    tail, head, *others = [*named, *free] if named else free
    keys = [checked_name(header[k] or f"column{k + 1}") for k in others]
    return tail, head, kind, list(zip(others, keys, strict=True))


def _holds_links(column: Sequence[str]) -> bool:
    is_stated = column[0].removesuffix(" link") in GRAPH_KINDS and column[0].endswith(" link")
    return is_stated or any(_is_link(cell) for cell in set(column[1:]))


def _is_link(cell: str) -> bool:
    return cell.lower() in _SYMBOLS or _PAG_LINK.fullmatch(cell) is not None


def _symbol(cell: str, row: Row) -> str:
    if cell.lower() in _SYMBOLS:
        return _SYMBOLS[cell.lower()]
    if _PAG_LINK.fullmatch(cell):
        raise Error(f"`{cell}` is a link of a PAG, which cmlang does not model").at(row)
    message = f"`{cell}` is not a kind of link" if cell else "this row has no kind of link"
    raise Error(message, f"the kinds are {', '.join(LINK_NAMES.values())}").at(row)


def _opens_with_known_header(rows: list[Row]) -> bool:
    top, *body = rows
    if (ends := _ends_named(top.cells)) is None:
        return False
    names = {cell for row in body if row.cells != top.cells for cell in row.cells}
    if all(top.cells[end] in names for end in ends):
        message = "the first row looks like a header, but its names are nodes too"
        raise Error(message, "add `header: true` or `header: false`").at(top)
    return True


def _opens_with_header(rows: list[Row]) -> bool:
    """For a first row of unknown words. A link seldom stands apart from all others."""
    top, *body = rows
    if not body or any(map(_is_link, top.cells)):
        return False
    pairs = list(zip(top.cells, body[0].cells, strict=False))
    if not top.cells[0] or any(_is_link(below) for _, below in pairs):
        return True
    uses = Counter(cell for row in body for cell in row.cells[:2] if cell)
    if any(cell in uses for cell in top.cells[:2]):
        return False
    for above, below in pairs[2:]:
        if above and below and number_in(below) is not None:
            return number_in(above) is None
    shapes = set(map(_shape, uses))
    if all(_shape(cell) in shapes - {None} for cell in top.cells[:2]):
        return False
    if None not in shapes:
        return True
    cells = f"`{top.cells[0]}`, `{top.cells[1]}`"
    if any(uses[row.cells[0]] == uses[row.cells[1]] == 1 for row in body):
        hint = "add `header: true` or `header: false`"
        raise Error(f"the first row, {cells}, may be a header or an arrow", hint).at(top)
    note(f"the first row, {cells}, is read as a header; if it is an arrow, add `header: false`")
    return True


def _shape(name: str) -> str | None:
    """What a name has in common with others of a series, such as `a`, `b` or `X1`, `X2`."""
    if len(name) == 1 and name.isalpha():
        return "A" if name.isupper() else "a"
    shape, numbers = re.subn(r"\d+", "0", name)
    return shape if numbers else None
