"""Lines and chains of cubic Bézier curves, each given by its points."""

from collections.abc import Callable
from itertools import pairwise
from typing import TypeAlias

Points: TypeAlias = tuple[complex, ...]


def bent(start: complex, control: complex, end: complex) -> Points:
    """The parabola with one control point, as dagitty bends an arrow."""
    return start, (start + 2 * control) / 3, (end + 2 * control) / 3, end


def bowed(start: complex, end: complex, depth: float) -> Points:
    """A parabola that strays from the straight line by `depth`, to the left."""
    return bent(start, (start + end) / 2 - 2j * depth * direction(start, end), end)


def direction(start: complex, end: complex) -> complex:
    return (end - start) / abs(end - start) if end != start else 1j


def samples(points: Points) -> list[complex]:
    """Enough points on the curve to tell where it runs."""
    if len(points) == 2:
        return list(points)
    pieces = (points[k : k + 4] for k in range(0, len(points) - 1, 3))
    return [_after(piece, step / 6)[0] for piece in pieces for step in range(7)]


def straightened(points: Points) -> Points:
    """Just its ends, if the curve is as good as straight."""
    along = direction(points[0], points[-1])
    strays = max(abs(((point - points[0]) / along).imag) for point in points)
    return (points[0], points[-1]) if strays < 1.5 else points


def clipped(points: Points, hidden: Callable[[complex], bool]) -> Points:
    """The curve from where it leaves a region in which it starts."""
    while len(points) > 4 and hidden(points[3]):
        points = points[3:]
    inside, outside = 0.0, 1.0
    for _ in range(12):
        middle = (inside + outside) / 2
        if hidden(_after(points[:4], middle)[0]):
            inside = middle
        else:
            outside = middle
    return _after(points[:4], inside) + points[4:]


def with_arrowhead(points: Points, length: float) -> tuple[Points, Points]:
    """The curve, made shorter at its end, and the triangle that fills the gap."""
    tip = points[-1]
    shaft = clipped(points[::-1], lambda point: abs(point - tip) < length * 0.9)[::-1]
    back = length * direction(tip, shaft[-1])
    return shaft, (tip, tip + back * (1 + 0.4j), tip + back * (1 - 0.4j))


def _after(piece: Points, t: float) -> Points:
    """The part of one curve from t on, by de Casteljau's rule."""
    rest = []
    while piece:
        rest.append(piece[-1])
        piece = tuple(a + t * (b - a) for a, b in pairwise(piece))
    return tuple(reversed(rest))
