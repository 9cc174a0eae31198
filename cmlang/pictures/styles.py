"""How marks look, in graphs, in persegrams and in the legend."""

from collections.abc import Iterable
from typing import Any

from cmlang.pictures import scene
from cmlang.pictures.figure import ASIDE, GIVEN, X, Y
from cmlang.pictures.scene import Blob, Style

STRESSED = Style(scene.ORANGE, width=2.6)

_SOURCE = {"stroke": scene.GREEN, "fill": scene.PALE_GREEN, "width": 2}
_TARGET = {"stroke": scene.BLUE, "fill": scene.PALE_BLUE, "width": 2}
# A later mark overrides an earlier one.
_LOOKS: dict[str, dict[str, Any]] = {
    ASIDE: {"stroke": scene.RULE},
    GIVEN: {"fill": scene.RULE},
    "adjusted": {"fill": scene.RULE},
    "selected": {"fill": scene.PALE_ORANGE, "width": 2.6},
    X: _SOURCE,
    "exposure": _SOURCE,
    Y: _TARGET,
    "outcome": _TARGET,
    "latent": {"dashed": True},
}
_CONDITIONED_ON = {GIVEN, "adjusted", "selected"}


def marked_blob(at: complex, size: complex, marks: Iterable[str], name: str = "") -> Blob:
    """A node. It is boxed if it is conditioned on."""
    style, marks = Style(fill=scene.WHITE), set(marks)
    for mark, look in _LOOKS.items():
        style = style._replace(**look) if mark in marks else style
    return Blob(at, size, bool(marks & _CONDITIONED_ON), style, name)
