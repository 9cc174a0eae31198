"""The Graphviz that pygraphviz bundles."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from threading import Lock
from typing import Any

from cmlang.errors import Error

INCH = 72  # Graphviz takes sizes in inches, and places in points.

_in_use = Lock()  # It has global state.


@contextmanager
def canvas(need: str, **settings: object) -> Iterator[Any]:
    """An empty `AGraph` to work on. `need` tells a user without the extra what it is for."""
    try:
        pygraphviz = import_module("pygraphviz")
    except ImportError:
        hint = "install it from a clone of cmlang: pip install '.[draw]'"
        raise Error(f"{need} needs pygraphviz, from the `draw` extra", hint) from None
    with _in_use, _silence():
        graph = pygraphviz.AGraph(strict=False, directed=True, **settings)
        try:
            yield graph
        except ValueError as error:
            raise Error(f"Graphviz failed: {error}") from None
        finally:
            graph.close()


@contextmanager
def _silence() -> Iterator[None]:
    """Graphviz and its fontconfig warn on stderr of things that no user can mend."""
    with open(os.devnull, "wb") as nowhere, open(os.dup(2), "wb") as stderr:
        os.dup2(nowhere.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(stderr.fileno(), 2)


def point(text: str) -> complex:
    """A place that Graphviz gives. Its y grows upward."""
    x, y = text.split(",")
    return complex(float(x), -float(y))


def position(place: complex) -> str:
    return f"{place.real:.2f},{-place.imag:.2f}"
