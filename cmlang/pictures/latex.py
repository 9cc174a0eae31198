"""Values in the notation of a paper: a formula between `$` signs, or a `tabular`.

They need no package.
"""

from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from typing import TYPE_CHECKING, cast

from cmlang import limits
from cmlang.errors import Error
from cmlang.models.base import NumericModel, kind_of
from cmlang.models.graphs import MixedGraph
from cmlang.models.listing import Listing
from cmlang.models.names import natural
from cmlang.models.notation import in_order, show
from cmlang.models.path import Path
from cmlang.models.structure import Structure
from cmlang.models.summaries import Factorization, Imset, Parts, Ratio
from cmlang.models.triple import Triple
from cmlang.pictures import tex
from cmlang.pictures.figure import is_table
from cmlang.pictures.scene import visible

if TYPE_CHECKING:
    from cmlang.models.composition import Composition
    from cmlang.models.network import Network
    from cmlang.models.table import Table

MOST_CELLS = 10_000

_INDEPENDENT = r"\mathrel{\perp\!\!\!\perp}"
_LINKS = {"->": r"\to", "<-": r"\leftarrow", "<->": r"\leftrightarrow", "--": "-"}
_LONGEST_UNBROKEN = 80


def write(value: object) -> str:
    if is_table(value):
        return _tables([value])
    if isinstance(value, Mapping) and value and all(map(is_table, value.values())):
        return _tables(value.values())
    if isinstance(value, NumericModel):
        tables = cast("Network | Composition", value).tables
        return _tables(tables.values() if isinstance(tables, Mapping) else tables)
    if isinstance(value, Parts):
        rows = [[str(k), *(f"${_set(s)}$" for s in part)] for k, part in enumerate(value.parts, 1)]
        return _tabular("r|lll", ["$i$", "$K_i$", "$R(K_i)$", "$S(K_i)$"], rows)
    return f"${_formula(value)}$\n"


def _formula(value: object) -> str:
    match value:
        case Structure():
            return f"({_series(map(_set, value.columns))})"
        case Triple():
            given = rf" \mid {_names(value.given)}" if value.given else ""
            return f"{_side(value.x)} {_INDEPENDENT} {_side(value.y)}{given}"
        case Factorization():
            factors = (_probability(natural(new), natural(given)) for new, given in value.factors)
            return _series(factors, r" \, ") or "1"
        case Ratio():
            above, below = _product(value.numerator), _product(value.denominator)
            return rf"\displaystyle \frac{{{above}}}{{{below}}}"
        case Imset():
            terms = (
                rf"{'-' if n < 0 else '+'} {abs(n) if abs(n) > 1 else ''}\delta_{{{_set(column)}}}"
                for column, n in value.values
            )
            return " ".join(terms).removeprefix("+ ") or "0"
        case Path():
            steps = zip(value.links, map(tex.variable, value.nodes[1:]), strict=True)
            return tex.variable(value.nodes[0]) + "".join(f" {_LINKS[a]} {b}" for a, b in steps)
        case Listing():
            return _formula(value.whole(limits.PRINTED_ITEMS))
        case set() | frozenset():
            items = _series(map(_item, in_order(value)))
            return rf"\{{{items}\}}" if value else r"\emptyset"
        case tuple() | list():
            return f"({_series(map(_item, value))})"
        case str() if kind_of(value) == "a name":
            return tex.variable(value)
    hint = "it takes structures, triples, tables, factorizations and formal ratios"
    if isinstance(value, MixedGraph):
        hint = "`export tikz` draws it, and `export latex (factorization M)` gives its formula"
    raise Error(f"there is no LaTeX for {kind_of(value)}", hint)


def _item(value: object) -> str:
    return f"({_formula(value)})" if isinstance(value, Triple) else _formula(value)


def _series(items: Iterable[str], separator: str = ", ") -> str:
    """TeX breaks a long formula only after an operator, unless it is told where else it may."""
    items = list(items)
    is_long = sum(map(len, items)) > _LONGEST_UNBROKEN
    return (separator + r"\allowbreak " * is_long).join(items)


def _names(names: Iterable[str]) -> str:
    return ", ".join(map(tex.variable, natural(names)))


def _set(names: frozenset[str]) -> str:
    return rf"\{{{_names(names)}\}}" if names else r"\emptyset"


def _side(names: frozenset[str]) -> str:
    return _names(names) if len(names) == 1 else _set(names)


def _product(columns: Iterable[frozenset[str]]) -> str:
    return r" \cdot ".join(map(_set, columns)) or "1"


def _probability(variables: Sequence[str], given: Sequence[str]) -> str:
    parts = (", ".join(map(tex.variable, names)) for names in (variables, given) if names)
    return "P(" + r" \mid ".join(parts) + ")"


def _tables(values: Iterable[object]) -> str:
    tables = cast("list[Table]", list(values))
    if sum(table.values.size for table in tables) > MOST_CELLS:
        raise Error(f"LaTeX is written for at most {MOST_CELLS:,} cells", "`save` writes any table")
    return "\n".join(map(_table, tables))


def _table(table: "Table") -> str:
    """A row for each cell. A conditional table has a row for each state of the given instead."""
    title = f"${_probability(table.variables, table.given)}$"
    down, across = (table.given, table.variables) if table.given else (table.variables, ())
    heads = [", ".join(states) for states in _configurations(table, across)] if across else [title]
    numbers = table.values.reshape(-1, len(heads)).tolist()
    rows = [
        [*states, *map(_number, row)]
        for states, row in zip(_configurations(table, down), numbers, strict=True)
    ]
    above = rf"{'& ' * len(down)}\multicolumn{{{len(heads)}}}{{c}}{{{title}}}" if across else ""
    header = [*(f"${tex.variable(name)}$" for name in down), *heads]
    return _tabular(f"{'l' * len(down)}|{'l' * len(heads)}", header, rows, above)


def _configurations(table: "Table", names: Sequence[str]) -> Iterable[tuple[str, ...]]:
    return product(*([tex.text(visible(state)) for state in table.states[v]] for v in names))


def _number(value: float) -> str:
    digits, _, power = show(value).partition("e")
    return rf"${digits} \cdot 10^{{{int(power)}}}$" if power else digits


def _tabular(columns: str, header: list[str], rows: list[list[str]], above: str = "") -> str:
    def line(*cells: str) -> str:
        row = " & ".join(cells)
        # After `\\`, TeX would read these as its options.
        return f"  {'{}' * row.startswith(('[', '*'))}{row} \\\\"

    lines = [*[line(above)] * bool(above), line(*header), r"  \hline", *(line(*r) for r in rows)]
    return "\n".join([rf"\begin{{tabular}}{{{columns}}}", *lines, "\\end{tabular}\n"])
