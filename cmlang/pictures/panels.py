"""The shapes of one panel: a graph, a persegram or a bar chart."""

from collections.abc import Sequence
from itertools import pairwise

from cmlang.errors import Error
from cmlang.models.graphs import MixedGraph
from cmlang.models.structure import Structure
from cmlang.pictures import scene
from cmlang.pictures.curves import bowed, clipped
from cmlang.pictures.figure import ASIDE, Bars, Diagram
from cmlang.pictures.layout import Layout
from cmlang.pictures.persegram import first_occurrences
from cmlang.pictures.scene import SMALL_FONT_SIZE, Blob, Curve, Label, Shape, Style, visible
from cmlang.pictures.styles import STRESSED, marked_blob

MOST_CELLS = 1_500_000
MOST_MARKERS = 50_000

_NODE_HEIGHT = 32
_ROW_HEIGHT = 24
_BAR_LENGTH, _BAR_HEIGHT, _BAR_SPACING = 130, 13, 19
_RULE = Style(scene.RULE, width=1)


def node_sizes(graph: MixedGraph) -> dict[str, complex]:
    """A circle for a short name, and an ellipse for a long one."""
    widths = {node: scene.text_width(visible(node)) for node in graph.nodes}
    return {
        node: complex(_NODE_HEIGHT if width < 23 else round(1.08 * width + 16), _NODE_HEIGHT)
        for node, width in widths.items()
    }


def graph_shapes(diagram: Diagram, layout: Layout) -> list[Shape]:
    assert isinstance(diagram.model, MixedGraph)
    nodes = {
        node: marked_blob(layout.places[node], size, diagram.marks_of(node), node)
        for node, size in node_sizes(diagram.model).items()
    }
    stressed = diagram.changed.union(diagram.path_links)
    aside = dict(diagram.marks).get(ASIDE, frozenset())
    shapes: list[Shape] = list(nodes.values())
    for link in sorted(diagram.model.links, key=stressed.__contains__):
        tail, symbol, head = link
        style = STRESSED if link in stressed else Style()
        style = style if aside.isdisjoint((tail, head)) else Style(scene.RULE)
        route = clipped(layout.routes[link], nodes[tail].holds)
        route = clipped(route[::-1], nodes[head].holds)[::-1]
        shapes.append(Curve(route, style._replace(dashed=symbol == "<->"), symbol, (tail, head)))
    return shapes


def check_persegrams(structures: Sequence[Structure]) -> None:
    hint = "`draw` with no file prints a larger one as text"
    if sum(len(each) * len(each.scope) for each in structures) > MOST_CELLS:
        raise Error(f"a picture shows at most {MOST_CELLS:,} cells of a persegram", hint)
    if sum(len(each) + sum(map(len, each)) for each in structures) > MOST_MARKERS:
        raise Error(f"a picture shows at most {MOST_MARKERS:,} markers of a persegram", hint)


def persegram_shapes(diagram: Diagram, order: Sequence[str]) -> list[Shape]:
    structure = diagram.model
    assert isinstance(structure, Structure)
    rows = {v: 1j * _ROW_HEIGHT * k for k, v in enumerate(order or first_occurrences(structure))}
    step = max(_ROW_HEIGHT, scene.text_width(str(len(structure)), SMALL_FONT_SIZE) + 6)
    top, bottom = -0.5j * _ROW_HEIGHT, (len(rows) - 0.5) * 1j * _ROW_HEIGHT
    left, right = -step / 2, step * (len(structure) - 0.5)
    shapes: list[Shape] = []
    for index in range(len(structure)):
        x = index * step
        if index in diagram.changed:
            band = Style(None, scene.PALE_ORANGE)
            shapes.append(Blob(x + (top + bottom) / 2, step + bottom - top, True, band))
        shapes.append(Curve((x + top, x + bottom), _RULE))
        shapes.append(Label(x + top - 10j, str(index + 1), 0, SMALL_FONT_SIZE, scene.PALE_INK))
    for name, y in rows.items():
        marks = diagram.marks_of(name)
        if marks and ASIDE not in marks:
            width = scene.text_width(visible(name)) + 10
            tag = marked_blob(left - 3 - width / 2 + y, complex(width, _ROW_HEIGHT - 4), marks)
            shapes.append(tag._replace(boxed=True))
        colour = scene.PALE_INK if ASIDE in marks else scene.INK
        shapes.append(Curve((left + y, right + y), _RULE))
        shapes.append(Label(left - 8 + y, visible(name), 1, colour=colour, is_name=True))
    trail = _trail(structure, diagram.path.nodes, rows, step) if diagram.path else []
    stops = {curve.points[end] for curve in trail for end in (0, -1)}
    shapes += trail
    for index, (column, new, _) in enumerate(structure.parts):
        for name in sorted(column, key=lambda name: rows[name].imag):
            size = 11 + 11j if name in new else 8 + 8j
            fill = scene.RULE if ASIDE in diagram.marks_of(name) else scene.INK
            at = index * step + rows[name]
            style = Style(None, scene.ORANGE if at in stops else fill)
            shapes.append(Blob(at, size, name in new, style))
    return shapes


def _trail(
    structure: Structure, path: Sequence[str], rows: dict[str, complex], step: float
) -> list[Curve]:
    """A path goes between two rows in the column of the later box, and then along the row."""
    homes = {name: index for index, part in enumerate(structure.parts) for name in part.new}
    hops = [
        [step * max(homes[a], homes[b]) + rows[name] for name in (a, b)] for a, b in pairwise(path)
    ]
    along = [(one[1], other[0]) for one, other in pairwise(hops) if one[1] != other[0]]
    across = [bowed(start, end, 0.55 * step) for start, end in hops]
    return [Curve(points, STRESSED) for points in along + across]


def bar_shapes(chart: Bars, indent: float) -> list[Shape]:
    """Bars on a scale from 0 to 1, that starts `indent` from the left."""
    shapes: list[Shape] = [Label(-_BAR_SPACING * 1j, brief(chart.title, 1000), -1)]
    for index, (states, probability) in enumerate(chart.bars):
        start = complex(indent, index * _BAR_SPACING)
        shapes.append(Label(start - 6, bar_label(states), 1, SMALL_FONT_SIZE))
        for length, fill in (_BAR_LENGTH, scene.SHADE), (_BAR_LENGTH * probability, scene.BLUE):
            if length >= 0.05:
                size = complex(length, _BAR_HEIGHT)
                shapes.append(Blob(start + length / 2, size, True, Style(None, fill)))
        end = start + _BAR_LENGTH + 6
        shapes.append(Label(end, _rounded(probability), -1, SMALL_FONT_SIZE, scene.PALE_INK))
    return shapes


def bar_label(states: Sequence[str]) -> str:
    return ", ".join(map(visible, states))


def _rounded(probability: float) -> str:
    """Three digits, but what is not certain never shows as 1."""
    text = f"{probability:.3g}"
    return ">0.999" if text == "1" and probability < 1 - 1e-12 else text


def brief(text: str, most: int) -> str:
    """A title or a caption, cut short if it would dwarf the picture."""
    return text if len(text) <= most else text[: most - 1] + "…"
