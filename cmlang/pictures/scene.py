"""Shapes in their places. A point is x + yj, in pixels, with y growing downward."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeAlias
from unicodedata import combining, east_asian_width

from cmlang.errors import Error
from cmlang.models.names import quoted
from cmlang.pictures.curves import samples

FONT_SIZE, SMALL_FONT_SIZE = 14, 12
LONGEST_NAME = 300

INK, PALE_INK, RULE, SHADE, WHITE = "#1f2328", "#6e7781", "#d0d7de", "#eaeef2", "#ffffff"
# These three stay apart for colour-blind readers.
GREEN, BLUE, ORANGE = "#007a5a", "#0072b2", "#d55e00"
PALE_GREEN, PALE_BLUE, PALE_ORANGE = "#c8eddf", "#cde5f7", "#fde8d7"

# Bounds on a letter's width, in ems, over the common sans-serif fonts.
_EMS = dict.fromkeys("ijlI.,:;'|! ", 0.33) | dict.fromkeys("frt()[]-/", 0.42)
_EMS |= dict.fromkeys("mwMW%@", 0.98) | dict.fromkeys("<>=+#&^~", 0.84)


class Style(NamedTuple):
    stroke: str | None = INK
    fill: str | None = None
    width: float = 1.2
    dashed: bool = False


class Blob(NamedTuple):
    """An ellipse or a box. One with a name is a node of a graph."""

    at: complex
    size: complex
    boxed: bool
    style: Style
    name: str = ""

    def holds(self, point: complex) -> bool:
        offset = 2 * (point - self.at)
        x, y = abs(offset.real) / self.size.real, abs(offset.imag) / self.size.imag
        return max(x, y) < 1 if self.boxed else x * x + y * y < 1


class Label(NamedTuple):
    """One line of text. `align` is -1 if it starts at the point, 0 if centred, 1 if it ends."""

    at: complex
    text: str
    align: int = 0
    size: int = FONT_SIZE
    colour: str = INK
    is_name: bool = False


class Curve(NamedTuple):
    """Two points for a line, or 3n + 1 for a chain of cubic Bézier curves.

    One that `joins` two nodes has the `symbol` of its link.
    """

    points: tuple[complex, ...]
    style: Style
    symbol: str = "--"
    joins: tuple[str, ...] = ()


Shape: TypeAlias = Blob | Label | Curve


class Scene(NamedTuple):
    """Shapes from back to front, between the origin and `size`. Nodes precede their links."""

    shapes: Sequence[Shape]
    size: complex


def framed(shapes: Sequence[Shape], margin: float = 0) -> Scene:
    """The shapes in a scene that just holds them."""
    low, high = bounds(corner for shape in shapes for corner in _corners(shape))
    border = complex(margin, margin)
    return Scene(moved(shapes, border - low), high - low + 2 * border)


def bounds(points: Iterable[complex]) -> tuple[complex, complex]:
    xs, ys = zip(*((point.real, point.imag) for point in [*points] or [0j]), strict=True)
    return complex(min(xs), min(ys)), complex(max(xs), max(ys))


def moved(shapes: Iterable[Shape], by: complex) -> list[Shape]:
    return [
        shape._replace(points=tuple(point + by for point in shape.points))
        if isinstance(shape, Curve)
        else shape._replace(at=shape.at + by)
        for shape in shapes
    ]


def _corners(shape: Shape) -> Sequence[complex]:
    if isinstance(shape, Blob):
        return shape.at - shape.size / 2, shape.at + shape.size / 2
    if isinstance(shape, Label):
        size = complex(text_width(shape.text, shape.size), 1.2 * shape.size)
        centre = shape.at - shape.align * size.real / 2
        return centre - size / 2, centre + size / 2
    return samples(shape.points)


def visible(name: str) -> str:
    """A name as a picture shows it: as it is, unless some of it would not show."""
    if len(name) > LONGEST_NAME:
        raise Error(f"a name in a picture has at most {LONGEST_NAME} characters: {name[:20]!r}…")
    return name if name.isprintable() and name == name.strip() else quoted(name)


def text_width(text: str, size: float = FONT_SIZE) -> float:
    """An estimate that needs no font, so a picture is the same on every machine."""
    return size * sum(_EMS.get(letter) or _ems(letter) for letter in text)


def _ems(letter: str) -> float:
    if combining(letter):
        return 0
    return 1 if east_asian_width(letter) in "WF" else 0.72 if letter.isupper() else 0.63


def number(value: float, digits: int = 1) -> str:
    """A coordinate as it is written, with no needless digit or sign."""
    return f"{round(value, digits) + 0.0:.10g}"
