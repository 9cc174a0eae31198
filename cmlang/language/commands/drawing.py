"""Pictures of models, tables and reasons."""

from cmlang.errors import Error
from cmlang.files import write_file
from cmlang.language.commands.checks import file_path
from cmlang.language.registry import File, command
from cmlang.models.base import Text, Value

_KINDS = ("svg", "png", "pdf")


@command("a -> c <- b; c -> d; draw")
def draw(model: object, file: File | None = None) -> Value | Text:
    """A picture of a graph, a structure, a table, marginals or a reason.

    With a file, as in `draw "f.svg" M`, it is written as SVG, PNG or PDF. With none it prints as
    text, and a notebook shows the picture. `draw (why dsep …)` marks the open path, and
    `draw (why apply …)` shows each step. Graphs, PNG and PDF need the `draw` extra.
    """
    # Most runs import this module only to look up a name.
    from cmlang.language.commands.illustration import illustrated

    if isinstance(model, str) and not isinstance(model, Text):
        usage = 'it is written `draw "f.svg" M`, and in Python draw(M, "f.svg")'
        raise Error("expected something to draw, but this is a name", usage)
    if file is None:
        return illustrated(model)
    from cmlang.pictures import cairo, page, svg

    path = file_path(file)
    if (kind := path.suffix.lower()[1:]) not in _KINDS:
        hint = '`save "f.tikz"` writes TikZ' if kind in ("tex", "tikz") else None
        raise Error(f"the name of a picture ends in .svg, .png or .pdf, unlike {path.name!r}", hint)
    scene = page.scene_of(illustrated(model))
    write_file(path, svg.write(scene).encode() if kind == "svg" else cairo.write(scene, kind))
    return Text("")
