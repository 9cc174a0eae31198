"""Places for the nodes of a graph, and routes for its links."""

from collections.abc import Mapping
from itertools import combinations
from math import sqrt
from statistics import median
from typing import Any, NamedTuple

from cmlang.algorithms.extension import consistent_extension
from cmlang.errors import Error
from cmlang.models.graphs import Graph, Link, MixedGraph, Pdag
from cmlang.models.names import counted
from cmlang.pictures.curves import Points, bent, bowed, straightened
from cmlang.pictures.graphviz import INCH, canvas, point, position
from cmlang.pictures.scene import bounds

MOST_NODES, MOST_LINKS = 1_200, 3_000
_MOST_LAYER_CROSSINGS = 5_000  # Past this, layers take too long to order, and springs are used.
_MOST_ROUTED = 150  # Past this many links, routes round the nodes take too long to find.
_MOST_SPRUNG_EXACTLY = 300  # Past this many nodes, the forces are approximated.
_CLEARANCE = 22 + 22j
_SPACING = 70
_MOST_DISTORTION = 4
_NEED = "the picture of a graph"

Places = Mapping[str, complex]


class Layout(NamedTuple):
    """Each route runs from the centre of a node, or its border, to that of the other."""

    places: Places
    routes: Mapping[Link, Points]


def check_size(nodes: int, links: int) -> None:
    if nodes > MOST_NODES or links > MOST_LINKS:
        found = f"{counted(nodes, 'node')} and {counted(links, 'link')}"
        message = f"a picture shows at most {MOST_NODES:,} nodes and {MOST_LINKS:,} links"
        raise Error(f"{message}, and this has {found}", "draw a part: draw (ancestral {a, b})")


def lay_out(graph: MixedGraph, sizes: Places, like: Layout | None = None) -> Layout:
    """A layout that keeps the places in `like`, or else any positions that the graph has."""
    if like:
        return _routed(graph, sizes, like.places, {})
    wanted = {
        owner: place
        for owner, values in graph.attributes.items()
        if (place := _position(values.get("pos", ""))) is not None
    }
    if any(len(owner) == 1 for owner in wanted):
        return _positioned(graph, sizes, wanted)
    directed = consistent_extension(graph) or graph if isinstance(graph, Pdag) else graph
    depth = directed.depth
    crossings = sum(abs(depth[a] - depth[b]) for a, _, b in graph.links)
    if isinstance(graph, Graph) or crossings > _MOST_LAYER_CROSSINGS:
        return _routed(graph, sizes, _sprung(graph, sizes, {}), {})
    return _layered(graph, sizes, depth)


def _position(text: str) -> complex | None:
    """dagitty's "x,y". Any other text is passed over."""
    try:
        x, y = map(float, text.removesuffix("!").split(","))
    except ValueError:
        return None
    return complex(x, y) if abs(x) < 1e12 and abs(y) < 1e12 else None


def _layered(graph: MixedGraph, sizes: Places, depth: Mapping[str, int]) -> Layout:
    effort = {"nslimit": 5, "mclimit": 0.3} if len(graph.links) > 500 else {"mclimit": 4}
    beside = 0.55 if graph.spouses else 0.25  # Two arrowheads may have to fit between two nodes.
    with canvas(_NEED, nodesep=beside, ranksep=0.5, **effort) as drawn:
        nodes = _add_nodes(drawn, sizes, {})
        routes = {}
        for link in graph.links:
            ends = sorted(link[::2], key=depth.__getitem__)
            ranks = str(link[1] != "<->").lower()
            edge = _add_edge(drawn, nodes[ends[0]], nodes[ends[1]], link[1], constraint=ranks)
            routes[link] = edge, ends
        drawn.layout("dot")
        places = _places(nodes)
        return Layout(
            places,
            {
                link: _route(edge, places, ends)[:: 1 if ends[0] == link[0] else -1]
                for link, (edge, ends) in routes.items()
            },
        )


def _sprung(graph: MixedGraph, sizes: Places, pinned: Places) -> Places:
    """Places at which the links are about equally long, and no nodes overlap unless pinned.

    Springs suit round nodes, so the picture is squeezed from the sides while they settle.
    """
    squeeze = _elongation(sizes)
    is_exact = bool(pinned) or len(sizes) <= _MOST_SPRUNG_EXACTLY
    settings = {"overlap": "vpsc", "packmode": "graph"} if is_exact else {"packmode": "array"}
    settings = {"notranslate": "true"} if pinned else settings
    with canvas(_NEED, splines="none", sep="+14", **settings) as drawn:
        nodes = _add_nodes(
            drawn,
            {node: _stretched(size, 1 / squeeze) for node, size in sizes.items()},
            {node: _stretched(place, 1 / squeeze) / INCH for node, place in pinned.items()},
        )
        for tail, symbol, head in graph.links:
            _add_edge(drawn, nodes[tail], nodes[head], symbol, len=1.15 * _SPACING / INCH)
        drawn.layout("neato" if is_exact else "sfdp")
        places = {node: _stretched(place, squeeze) for node, place in _places(nodes).items()}
    if is_exact:
        return places
    low, high = bounds(places.values())
    zoom = max(1, 3 * _SPACING * sqrt(squeeze * len(sizes)) / abs(high - low))
    return _pushed_apart({node: zoom * place for node, place in places.items()}, sizes)


def _elongation(sizes: Places) -> float:
    """How many times more room the names need across the page than down it."""
    return max(1, median([size.real for size in sizes.values()] or [0]) / 44)


def _stretched(place: complex, across: float, down: float = 1) -> complex:
    return complex(place.real * across, place.imag * down)


def _positioned(
    graph: MixedGraph, sizes: Places, wanted: Mapping[tuple[str, ...], complex]
) -> Layout:
    """The positions, stretched to fit the names. A node with none finds a place among them."""
    taken: dict[complex, str] = {}
    for node in graph.nodes:
        if (node,) in wanted:
            taken.setdefault(wanted[node,], node)
    low, high = bounds(taken)
    extent = high - low
    # dagitty stretches each axis to the window, so their units need not agree.
    side = _SPACING * sqrt(len(sizes))
    width = side * max(1.3, _elongation(sizes))
    across, down = width / max(extent.real, 1e-9), side / max(extent.imag, 1e-9)
    stretch = min(across, _MOST_DISTORTION * down), min(down, _MOST_DISTORTION * across)

    def scaled(place: complex) -> complex:
        return _stretched(place - low, *stretch)

    places: Places = {node: scaled(place) for place, node in taken.items()}
    zoom = min(3, _zoom_to_clear(places, sizes))
    places = {node: zoom * place for node, place in places.items()}
    if len(places) < len(sizes):
        sprung = _sprung(graph, sizes, places)
        anchor = next(iter(places))
        places = {node: at + places[anchor] - sprung[anchor] for node, at in sprung.items()}
    bends = {link: zoom * scaled(wanted[link]) for link in graph.links if link in wanted}
    if _zoom_to_clear(places, sizes, 2 + 2j) > 1:
        places, bends = _pushed_apart(places, sizes), {}
    reach = 3 * zoom * (width + side)
    return _routed(graph, sizes, places, {k: at for k, at in bends.items() if abs(at) < reach})


def _zoom_to_clear(places: Places, sizes: Places, clearance: complex = _CLEARANCE) -> float:
    """How much the places must grow apart for there to be room between any two nodes."""
    zoom = 1.0
    for (a, here), (b, there) in combinations(places.items(), 2):
        need, gap = (sizes[a] + sizes[b]) / 2 + clearance, here - there
        zoom = max(zoom, 1 / max(abs(gap.real) / need.real, abs(gap.imag) / need.imag, 1e-9))
    return zoom


def _pushed_apart(places: Places, sizes: Places) -> Places:
    with canvas(_NEED, overlap="vpsc", sep="+12", splines="none") as drawn:
        nodes = _add_nodes(drawn, sizes, places)
        drawn.layout("nop")
        return _places(nodes)


def _routed(
    graph: MixedGraph, sizes: Places, places: Places, bends: Mapping[Link, complex]
) -> Layout:
    """Links that are straight, unless they are given a bend or must go round a node."""
    routes = {link: (places[link[0]], places[link[2]]) for link in graph.links}
    chosen: dict[Link, Points] = {}
    for link, (start, end) in routes.items():
        if link in bends:
            chosen[link] = bent(start, bends[link], end)
        elif link[1] == "<->" and any(graph.has_link((link[0], s, link[2])) for s in ("->", "<-")):
            chosen[link] = bowed(start, end, 22)
    if len(routes) <= _MOST_ROUTED and len(sizes) <= _MOST_ROUTED:
        with canvas(_NEED, splines="true", esep="+5") as drawn:
            nodes = _add_nodes(drawn, sizes, places)
            free = [link for link in routes if link not in chosen]
            edges = {(a, s, b): _add_edge(drawn, nodes[a], nodes[b], s) for a, s, b in free}
            drawn.layout("nop")
            found = _places(nodes)
            for link, edge in edges.items():
                shift = places[link[0]] - found[link[0]]
                chosen[link] = tuple(at + shift for at in _route(edge, found, [*link[::2]]))
    return Layout(places, routes | chosen)


def _add_nodes(drawn: Any, sizes: Places, pinned: Places) -> dict[str, Any]:
    """Graphviz gets only numbers and sizes, so no name and no font can upset it."""
    drawn.node_attr.update(label="", fixedsize="true", shape="box", pin="false")
    nodes = {}
    for index, (name, size) in enumerate(sizes.items()):
        pin = {"pos": position(pinned[name]), "pin": "true"} if name in pinned else {}
        drawn.add_node(index, width=size.real / INCH, height=size.imag / INCH, **pin)
        nodes[name] = drawn.get_node(index)
    return nodes


def _add_edge(drawn: Any, tail: Any, head: Any, key: str, **settings: object) -> Any:
    drawn.add_edge(tail, head, key, dir="none", headclip="false", tailclip="false", **settings)
    return drawn.get_edge(tail, head, key)


def _places(nodes: Mapping[str, Any]) -> Places:
    return {name: point(node.attr["pos"]) for name, node in nodes.items()}


def _route(edge: Any, places: Places, ends: list[str]) -> Points:
    points = tuple(map(point, (edge.attr["pos"] or "").split()))
    return straightened(points or tuple(places[end] for end in ends))
