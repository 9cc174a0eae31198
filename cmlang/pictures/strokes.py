"""A scene for writers that know neither nodes nor arrows."""

from collections.abc import Iterator
from typing import NamedTuple

from cmlang.pictures.curves import Points, with_arrowhead
from cmlang.pictures.scene import INK, PALE_INK, RULE, Blob, Curve, Label, Scene, Shape, visible


class Arrowhead(NamedTuple):
    corners: Points
    colour: str


def strokes(scene: Scene) -> Iterator[Shape | Arrowhead]:
    """The shapes, with the name of each node and the heads of each arrow on their own."""
    for shape in scene.shapes:
        if isinstance(shape, Curve) and shape.symbol != "--":
            length, colour = 7 + 1.6 * shape.style.width, shape.style.stroke or INK
            points = shape.points
            for _ in range(2 if shape.symbol == "<->" else 1):
                shaft, corners = with_arrowhead(points, length)
                points = shaft[::-1]
                yield Arrowhead(corners, colour)
            shape = shape._replace(points=points)
        yield shape
        if isinstance(shape, Blob) and shape.name:
            colour = PALE_INK if shape.style.stroke == RULE else INK
            yield Label(shape.at, visible(shape.name), colour=colour)
