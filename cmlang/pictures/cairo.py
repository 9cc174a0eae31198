"""A scene as PNG or PDF, painted by Graphviz: the shapes as its background, the text as nodes."""

import re
from html import escape
from math import sqrt
from typing import Any

from cmlang.errors import Error
from cmlang.pictures.graphviz import INCH, canvas, position
from cmlang.pictures.scene import Blob, Curve, Label, Scene, Style
from cmlang.pictures.strokes import Arrowhead, strokes

MOST_PIXELS = 40_000_000
_LONGEST_SIDE = {"png": 32_000, "pdf": 14_000}  # What cairo can paint, and PDF readers can show.
_LINE_ENDS = {-1: r"\l", 0: "", 1: r"\r"}


def write(scene: Scene, kind: str) -> bytes:
    """`kind` is "png" or "pdf"."""
    size, origin = scene.size, 1j * scene.size.imag
    zoom = _LONGEST_SIDE[kind] / max(size.real, size.imag)
    zoom = min(zoom, 0.75 if kind == "pdf" else min(2, sqrt(MOST_PIXELS / size.real / size.imag)))
    if kind == "png" and zoom < 0.7:
        message = f"at {size.real:,.0f} by {size.imag:,.0f} pixels, this is too large for a PNG"
        raise Error(message, "draw it as SVG or PDF")
    shapes = list(strokes(scene))
    background = " ".join(_xdot(each, origin) for each in shapes if not isinstance(each, Label))
    settings = {"dpi": INCH * zoom, "pad": 0, "margin": 0, "notranslate": "true"}
    with canvas(f"a {kind.upper()} file", **settings) as drawn:
        drawn.graph_attr["_background"] = background or " "
        drawn.node_attr.update(shape="plaintext", margin="0", height="0", fontname="Helvetica")
        page = {"width": size.real / INCH, "height": size.imag / INCH}
        drawn.add_node("page", label="", pos=position(size / 2 - origin), **page)
        for index, label in enumerate(each for each in shapes if isinstance(each, Label)):
            _add_text(drawn, index, label._replace(at=label.at - origin), size.real)
        drawn.has_layout = True
        content: bytes = drawn.draw(format=kind)
    if kind == "png":
        return content
    # Blanks stand for the date, so that the bytes are the same each time and no offset moves.
    return re.sub(rb"/CreationDate \(D:[^)]*\)", lambda date: b" " * len(date[0]), content)


def _add_text(drawn: Any, index: int, label: Label, page_width: float) -> None:
    """Text is aligned in a node that reaches from its place to the edge of the page."""
    room = {-1: page_width - label.at.real, 0: 0, 1: label.at.real}[label.align]
    drawn.add_node(
        index,
        label=escape(label.text, quote=False).replace("\\", "\\\\") + _LINE_ENDS[label.align],
        pos=position(label.at - label.align * room / 2),
        width=room / INCH,
        fontsize=label.size,
        fontcolor=label.colour,
    )


def _xdot(shape: Blob | Curve | Arrowhead, origin: complex) -> str:
    def listed(*points: complex) -> str:
        return f"{len(points)} {' '.join(position(p - origin) for p in points)}".replace(",", " ")

    if isinstance(shape, Arrowhead):
        return f"{_paint(Style(None, shape.colour))} P {listed(*shape.corners)}"
    if isinstance(shape, Curve):
        operation = "L" if len(shape.points) == 2 else "B"
        return f"{_paint(shape.style)} {operation} {listed(*shape.points)}"
    at, half = shape.at, shape.size / 2
    if shape.boxed:
        corners = at - half, at + half.conjugate(), at + half, at - half.conjugate()
        return f"{_paint(shape.style)} P {listed(*corners)}"
    return f"{_paint(shape.style)} E {listed(at)[2:]} {half.real:.2f} {half.imag:.2f}"


def _paint(style: Style) -> str:
    words = [
        ("c", style.stroke or "transparent"),
        ("C", style.fill or "transparent"),
        ("S", "dashed" if style.dashed else "solid"),
        ("S", f"setlinewidth({style.width})"),
    ]
    return " ".join(f"{operation} {len(word)} -{word}" for operation, word in words)
