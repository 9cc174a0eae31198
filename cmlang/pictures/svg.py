"""A scene as SVG. It lies on a white card, so it shows on a dark page too."""

from html import escape

from cmlang.pictures.scene import WHITE, Blob, Curve, Label, Scene, Shape, Style, number
from cmlang.pictures.strokes import Arrowhead, strokes

_ANCHORS = {-1: "start", 0: "middle", 1: "end"}


def write(scene: Scene) -> str:
    width, height = round(scene.size.real), round(scene.size.imag)
    size = f'width="{width}" height="{height}"'
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {width} {height}"'
        ' font-family="Helvetica, Arial, sans-serif">',
        f'<rect {size} rx="6" fill="{WHITE}"/>',
        *map(_element, strokes(scene)),
        "</svg>\n",
    ]
    return "\n".join(lines)


def _element(shape: Shape | Arrowhead) -> str:
    match shape:
        case Blob(at, size, True, style):
            corner = _pair("x", "y", at - size / 2)
            return f"<rect {corner} {_pair('width', 'height', size)} {_paint(style)}/>"
        case Blob(at, size, _, style):
            radii = _pair("rx", "ry", size / 2)
            return f"<ellipse {_pair('cx', 'cy', at)} {radii} {_paint(style)}/>"
        case Curve(points, style):
            rest = f"{'L' if len(points) == 2 else 'C'}{_points(*points[1:])}"
            return f'<path d="M{_points(points[0])}{rest}" {_paint(style)}/>'
        case Arrowhead(corners, colour):
            return f'<polygon points="{_points(*corners)}" fill="{colour}"/>'
        case Label(at, text, align, size, colour):
            baseline = _pair("x", "y", at + 0.35j * size)
            look = f'font-size="{size}" text-anchor="{_ANCHORS[align]}" fill="{colour}"'
            spaces = ' xml:space="preserve"' * ("  " in text)
            return f"<text {baseline} {look}{spaces}>{escape(text, quote=False)}</text>"
    raise AssertionError(shape)


def _paint(style: Style) -> str:
    stroke = f' stroke="{style.stroke}" stroke-width="{style.width}"' if style.stroke else ""
    dashes = ' stroke-dasharray="5 3"' * style.dashed
    return f'fill="{style.fill or "none"}"{stroke}{dashes}'


def _pair(x: str, y: str, point: complex) -> str:
    return f'{x}="{number(point.real)}" {y}="{number(point.imag)}"'


def _points(*points: complex) -> str:
    return " ".join(f"{number(point.real)},{number(point.imag)}" for point in points)
