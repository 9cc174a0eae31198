"""What a picture shows, before anything has a place."""

from collections.abc import Hashable, Iterable, Mapping
from itertools import chain, islice, product
from typing import TYPE_CHECKING, NamedTuple, cast

from cmlang.errors import Error
from cmlang.models.base import NumericModel, Value, kind_of
from cmlang.models.graphs import Link, MixedGraph, standard
from cmlang.models.listing import Listing
from cmlang.models.names import spell
from cmlang.models.notation import in_order
from cmlang.models.path import Path
from cmlang.models.structure import Structure
from cmlang.pictures.persegram import first_occurrences

if TYPE_CHECKING:
    from cmlang.models.table import Table

MOST_PANELS = 200
MOST_BARS = 10_000

# The marks of a question, beside those that a graph may bear.
X, Y, GIVEN, ASIDE = "set X", "set Y", "given", "not an ancestor"


class Diagram(NamedTuple):
    """A graph or a persegram. `changed` holds links, or the indices of columns."""

    model: MixedGraph | Structure
    title: str = ""
    marks: tuple[tuple[str, frozenset[str]], ...] = ()
    path: Path | None = None
    changed: frozenset[Link | int] = frozenset()

    def marks_of(self, name: str) -> list[str]:
        return [mark for mark, marked in self.marks if name in marked]

    @property
    def path_links(self) -> list[Link]:
        nodes, symbols = (self.path.nodes, self.path.links) if self.path else ((), ())
        return list(map(standard, zip(nodes, symbols, nodes[1:], strict=False)))


class Bars(NamedTuple):
    """A bar chart. Each bar has the states that it is for, and a probability."""

    title: str
    bars: tuple[tuple[tuple[str, ...], float], ...]


class Figure(Value):
    """Panels side by side. In a `series`, each variable has the same place in all of them."""

    kind = "a picture"

    def __init__(
        self, panels: Iterable[Diagram | Bars], caption: str = "", series: bool = False
    ) -> None:
        self.panels = tuple(panels)
        self.caption = caption
        self.series = series

    @property
    def row_order(self) -> list[str]:
        """The order of rows that the persegrams of a series share. Any other figure has none."""
        model = self.panels[0][0]
        return first_occurrences(model) if self.series and isinstance(model, Structure) else []

    def _identity(self) -> Hashable:
        return self.panels, self.caption, self.series

    def __str__(self) -> str:
        from cmlang.pictures.terminal import figure_text

        return figure_text(self)

    def to_json(self) -> object:
        return str(self)

    def _repr_svg_(self) -> str | None:
        """For Jupyter and Sphinx, which fall back on the text if the picture cannot be made."""
        from cmlang.pictures import page, svg

        try:
            return svg.write(page.scene_of(self))
        except Error:
            return None


def figure_of(value: object) -> Figure:
    """The picture of a model, of marginals, or of several models."""
    if isinstance(value, Figure):
        return value
    if isinstance(value, Mapping) and value and all(map(is_table, value.values())):
        return _charts(value.values())
    if is_table(value):
        return _charts([value])
    if not isinstance(value, Listing | tuple | list) and kind_of(value) != "a family":
        return Figure([diagram_of(value)])
    listed = in_order(value) if isinstance(value, set | frozenset) else value
    items = list(islice(cast(Iterable[object], listed), MOST_PANELS + 1))
    check_panels(len(items), "draw some of them: draw (take 10 (…))")
    if not items:
        raise Error("there is nothing to draw: this has no items")
    if all(map(is_table, items)):
        return _charts(items)
    panels = [diagram_of(item) for item in (in_order(items) if type(value) is Listing else items)]
    return Figure(panels, series=len({(type(p.model), p.model.scope) for p in panels}) == 1)


def diagram_of(value: object, title: str = "") -> Diagram:
    """A model without its numbers, and with the marks that it bears."""
    model = value.structure if isinstance(value, NumericModel) else value
    if isinstance(model, set | frozenset) and kind_of(model) == "a set":
        model = Structure([model])
    if isinstance(model, MixedGraph):
        return Diagram(model, title, tuple(model.marks.items()))
    if isinstance(model, Structure):
        return Diagram(model, title)
    hint = "models, tables and marginals have pictures, as do `why dsep` and `why apply`"
    raise Error(f"there is no picture of {kind_of(value)}", hint)


def check_panels(count: int, hint: str) -> None:
    if count > MOST_PANELS:
        raise Error(f"a picture shows at most {MOST_PANELS} models side by side", hint)


def is_table(value: object) -> bool:
    return isinstance(value, NumericModel) and value.is_table


def _charts(values: Iterable[object]) -> Figure:
    tables = cast("list[Table]", list(values))
    if sum(table.values.size for table in tables) > MOST_BARS:
        hint = "draw the table of a few variables: draw (prob a)"
        raise Error(f"a picture shows at most {MOST_BARS:,} bars", hint)
    return Figure(chain.from_iterable(map(_bars, tables)))


def _bars(table: "Table") -> Iterable[Bars]:
    """A chart for each state of the given variables."""
    cells = list(product(*(table.states[name] for name in table.variables)))
    conditions = product(*(table.states[name] for name in table.given))
    for states, row in zip(conditions, table.values.reshape(-1, len(cells)).tolist(), strict=True):
        pairs = zip(table.given, states, strict=True)
        given = ", ".join(f"{spell(name)} = {spell(state)}" for name, state in pairs)
        title = ", ".join(map(spell, table.variables)) + (f" | {given}" if given else "")
        yield Bars(title, tuple(zip(cells, row, strict=True)))
