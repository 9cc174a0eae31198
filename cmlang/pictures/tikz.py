"""A figure as a `tikzpicture`, which needs `\\usepackage{tikz}` and no library.

The nodes of a graph have names and its links join them, so the picture can be edited.
"""

from cmlang.errors import Error
from cmlang.pictures import scene, tex
from cmlang.pictures.figure import figure_of
from cmlang.pictures.page import scene_of
from cmlang.pictures.scene import Blob, Curve, Label, Style, number

_CM = 0.025  # For one pixel. Then the scene's text is about as large as TeX's 10 pt.
_LINE_CM, _LONGEST_CM = 12, 500  # TeX's lengths end at 575 cm.
_COLOURS = {
    scene.INK: "black",
    scene.PALE_INK: "black!60",
    scene.RULE: "black!20",
    scene.SHADE: "black!8",
    scene.WHITE: "white",
    scene.GREEN: "green!45!black",
    scene.BLUE: "cyan!50!blue",
    scene.ORANGE: "orange!70!red",
    scene.PALE_GREEN: "green!15",
    scene.PALE_BLUE: "cyan!15",
    scene.PALE_ORANGE: "orange!20",
}
_STYLES = [
    "  >=stealth, inner sep=0pt,",
    "  short/.style={draw, circle, minimum size=8mm},",
    "  long/.style={draw, rounded corners=2.5mm, minimum height=7mm, inner xsep=1.5mm},",
    "  boxed/.style={draw, minimum size=7mm, inner xsep=1.5mm},",
]
_SHRUNK_TO_FIT = r"\noindent\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}"
_ANCHORS = {-1: ["anchor=mid west"], 0: ["anchor=mid"], 1: ["anchor=mid east"]}


def write(value: object) -> str:
    """Whatever `draw` takes but a reason, or what `draw` gives."""
    shapes, size = scene_of(figure_of(value))
    if _CM * max(size.real, size.imag) > _LONGEST_CM:
        raise Error(f"TeX cannot hold a picture of more than {_LONGEST_CM} cm", "draw it as PDF")
    lines, ids, count = [], {}, 0
    for shape in shapes:
        if isinstance(shape, Blob) and shape.name:
            count += 1
            ids[shape.name] = f"n{count}"
            lines.append(_node(shape, ids[shape.name]))
        elif isinstance(shape, Curve):
            lines.append(_curve(shape, [f"({ids[name]})" for name in shape.joins]))
        else:
            lines.append(_blob(shape) if isinstance(shape, Blob) else _label(shape))
    options = "\n".join(["[", *_STYLES, "]"]) if ids else "[inner sep=0pt]"
    body = "".join(f"  {line};\n" for line in lines)
    picture = f"\\begin{{tikzpicture}}{options}\n{body}\\end{{tikzpicture}}"
    is_wide = _CM * size.real > _LINE_CM
    return f"{_SHRUNK_TO_FIT}{{%\n{picture}}}\n" if is_wide else f"{picture}\n"


def _node(node: Blob, name: str) -> str:
    form = "boxed" if node.boxed else "short" if node.size.real == node.size.imag else "long"
    options = _options(form, *_paint(node.style))
    return f"\\node{options} ({name}) at {_point(node.at)} {{${tex.variable(node.name)}$}}"


def _curve(curve: Curve, ends: list[str]) -> str:
    points = list(map(_point, curve.points))
    if ends:
        points[0], points[-1] = ends
    rest = [f"-- {points[1]}"]
    if len(points) > 2:
        pieces = (points[k : k + 3] for k in range(1, len(points), 3))
        rest = [f".. controls {one} and {other} .. {end}" for one, other, end in pieces]
    arrow = [] if curve.symbol == "--" else [curve.symbol]
    return f"\\draw{_options(*arrow, *_paint(curve.style))} {points[0]} {' '.join(rest)}"


def _blob(blob: Blob) -> str:
    half = blob.size / 2
    outline = f"{_point(blob.at)} circle ({number(_CM * half.real, 2)})"
    if blob.boxed:
        outline = f"{_point(blob.at - half)} rectangle {_point(blob.at + half)}"
    return f"\\{'draw' if blob.style.stroke else 'path'}{_options(*_paint(blob.style))} {outline}"


def _label(label: Label) -> str:
    options = [
        *_ANCHORS[label.align],
        *[f"text={_COLOURS[label.colour]}"] * (label.colour != scene.INK),
        *[r"font=\footnotesize"] * (label.size < scene.FONT_SIZE),
    ]
    text = f"${tex.variable(label.text)}$" if label.is_name else tex.text(label.text)
    return f"\\node{_options(*options)} at {_point(label.at)} {{{text}}}"


def _paint(style: Style) -> list[str]:
    """The options that differ from TikZ's defaults."""
    colours = {"draw": (style.stroke, scene.INK), "fill": (style.fill, scene.WHITE)}
    return [
        *(f"{key}={_COLOURS[c]}" for key, (c, usual) in colours.items() if c and c != usual),
        *["very thick" if style.width > 2 else "thick"] * (style.width > Style().width),
        *["dashed"] * style.dashed,
    ]


def _options(*options: str) -> str:
    return f"[{', '.join(options)}]" if options else ""


def _point(point: complex) -> str:
    return f"({number(_CM * point.real, 2)}, {number(-_CM * point.imag, 2)})"
