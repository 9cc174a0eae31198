"""A whole figure as a scene: its panels in rows, then the legend and the caption."""

from collections.abc import Sequence
from math import sqrt
from textwrap import wrap

from cmlang.models.graphs import MixedGraph
from cmlang.models.structure import Structure
from cmlang.pictures import panels, scene
from cmlang.pictures.figure import Bars, Diagram, Figure
from cmlang.pictures.layout import Layout, check_size, lay_out
from cmlang.pictures.scene import SMALL_FONT_SIZE, Curve, Label, Scene, Shape, framed, moved
from cmlang.pictures.styles import STRESSED, marked_blob

_WIDTH = 900
_GAP = 32 + 24j
_MARGIN = 12


def scene_of(figure: Figure) -> Scene:
    charts = [panel for panel in figure.panels if isinstance(panel, Bars)]
    diagrams = [panel for panel in figure.panels if isinstance(panel, Diagram)]
    body = _in_rows(_charts(charts) if charts else _diagrams(figure, diagrams))
    letters = max(50, int(body.size.real / 7))
    lines = wrap(panels.brief(figure.caption, 1000), letters, break_on_hyphens=False)
    notes = [_legend(diagrams)]
    notes += [[Label(0, line, -1, SMALL_FONT_SIZE)] for line in lines]
    shapes, y = list(body.shapes), body.size.imag + 16
    for note in map(framed, filter(None, notes)):
        shapes += moved(note.shapes, 1j * y)
        y += note.size.imag + 5
    return framed(shapes, _MARGIN)


def _charts(charts: Sequence[Bars]) -> list[Scene]:
    labels = (panels.bar_label(states) for chart in charts for states, _ in chart.bars)
    indent = 6 + max(scene.text_width(label, SMALL_FONT_SIZE) for label in labels)
    return [framed(panels.bar_shapes(chart, indent)) for chart in charts]


def _diagrams(figure: Figure, diagrams: Sequence[Diagram]) -> list[Scene]:
    models = [diagram.model for diagram in diagrams]
    graphs = [model for model in models if isinstance(model, MixedGraph)]
    links = sum(len(g.arrows) + len(g.edges) + len(g.bidirected) for g in graphs)
    check_size(sum(len(graph.scope) for graph in graphs), links)
    panels.check_persegrams([model for model in models if isinstance(model, Structure)])
    scenes, order = [], figure.row_order
    layout: Layout | None = None
    for diagram in diagrams:
        if isinstance(diagram.model, Structure):
            shapes = panels.persegram_shapes(diagram, order)
        else:
            sizes = panels.node_sizes(diagram.model)
            layout = lay_out(diagram.model, sizes, layout if figure.series else None)
            shapes = panels.graph_shapes(diagram, layout)
        title = [Label(-18j, panels.brief(diagram.title, 60), -1)] * bool(diagram.title)
        scenes.append(framed([*title, *framed(shapes).shapes]))
    return scenes


def _in_rows(scenes: Sequence[Scene]) -> Scene:
    """A grid as wide as a page, or wider if that would make it very tall."""
    cell = max(each.size.real for each in scenes) + _GAP.real
    area = cell * sum(each.size.imag + _GAP.imag for each in scenes)
    across = max(1, int((max(_WIDTH, 1.2 * sqrt(area)) + _GAP.real) / cell))
    shapes, y = [], 0.0
    for start in range(0, len(scenes), across):
        row = scenes[start : start + across]
        for index, each in enumerate(row):
            shapes += moved(each.shapes, complex(index * cell, y))
        y += max(each.size.imag for each in row) + _GAP.imag
    return framed(shapes)


def _legend(diagrams: Sequence[Diagram]) -> list[Shape]:
    entries = dict.fromkeys(mark for each in diagrams for mark, marked in each.marks if marked)
    shapes: list[Shape] = []
    x = 0.0
    for entry in [*entries, *["open path"] * any(each.path for each in diagrams)]:
        key = marked_blob(x + 9, 14 + 14j, [entry])
        shapes.append(key if entry in entries else Curve((x, x + 18), STRESSED))
        shapes.append(Label(x + 23, entry, -1, SMALL_FONT_SIZE, scene.PALE_INK))
        x += scene.text_width(entry, SMALL_FONT_SIZE) + 37
    return shapes
