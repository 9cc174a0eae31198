"""A figure as text. Lines drawn in characters would merge, so a graph lists its parents."""

from cmlang.models.base import LINE_WIDTH
from cmlang.models.graphs import MixedGraph
from cmlang.models.names import commas, natural_key, spell
from cmlang.models.notation import show
from cmlang.models.report import aligned
from cmlang.models.structure import Structure
from cmlang.pictures.figure import Bars, Diagram, Figure
from cmlang.pictures.persegram import heading, persegram_rows

_BAR_LENGTH = 24
_EIGHTHS = " ▏▎▍▌▋▊▉"
_GAP = "     "
_WIDEST_BESIDE = 45  # A wider panel has its lines to itself.


def figure_text(figure: Figure) -> str:
    charts = [panel for panel in figure.panels if isinstance(panel, Bars)]
    order = figure.row_order
    blocks = [_lines(panel, order) for panel in figure.panels if isinstance(panel, Diagram)]
    text = _charts(charts) if charts else "\n\n".join(map(_beside, _rows(blocks)))
    return "\n".join(filter(None, [text or "(no variables)", figure.caption]))


def _lines(diagram: Diagram, order: list[str]) -> list[str]:
    model = diagram.model
    if isinstance(model, Structure):
        rows = persegram_rows(model, order)
        body = [[spell(name), *cells, _marks(diagram, name)] for name, cells in rows.items()]
        text = aligned([heading(model), *body])
    else:
        nodes = sorted(model.scope, key=lambda node: (model.depth[node], natural_key(node)))
        body = [[f"{spell(v)} {_marks(diagram, v)}".rstrip(), _links(model, v)] for v in nodes]
        text = aligned(body, " ")
    return [diagram.title] * bool(diagram.title) + text.split("\n")


def _marks(diagram: Diagram, name: str) -> str:
    marks = diagram.marks_of(name)
    return f"[{', '.join(marks)}]" if marks else ""


def _links(graph: MixedGraph, node: str) -> str:
    kinds = {"<-": graph.parents, "--": graph.neighbours, "<->": graph.spouses}
    return "; ".join(f"{sign} {commas(of[node])}" for sign, of in kinds.items() if of.get(node))


def _rows(blocks: list[list[str]]) -> list[list[list[str]]]:
    """The blocks in rows that fit a line."""
    widest = max(len(line) for block in blocks for line in block)
    across = 1 if widest > _WIDEST_BESIDE else LINE_WIDTH // (widest + len(_GAP))
    return [blocks[start : start + across] for start in range(0, len(blocks), across)]


def _beside(blocks: list[list[str]]) -> str:
    if len(blocks) == 1:
        return "\n".join(blocks[0])
    height = max(map(len, blocks))
    padded = (block + [""] * (height - len(block)) for block in blocks)
    return aligned(zip(*padded, strict=True), _GAP)


def _charts(charts: list[Bars]) -> str:
    return aligned(
        [chart.title if index == 0 else "", ", ".join(map(spell, states)), show(p), _bar(p)]
        for chart in charts
        for index, (states, p) in enumerate(chart.bars)
    )


def _bar(probability: float) -> str:
    whole, eighths = divmod(round(probability * _BAR_LENGTH * 8), 8)
    return "█" * whole + _EIGHTHS[eighths]
