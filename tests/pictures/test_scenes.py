"""Pictures are read back from their shapes, and must give the model again."""

import random
import shutil
import subprocess
from itertools import combinations
from xml.etree import ElementTree

import pytest

import cmlang
from cmlang import Dag, Graph, Structure
from cmlang.pictures import scene
from cmlang.pictures.curves import samples
from cmlang.pictures.page import scene_of
from cmlang.pictures.scene import Blob, Curve, Label
from cmlang.pictures.strokes import Arrowhead, strokes
from tests.support import AWKWARD_NAMES, random_dag, random_graph, random_structure, value_of

pytest.importorskip("pygraphviz")

HOSTILE_NAMES = [*AWKWARD_NAMES, "<<b>x</b>>", "&amp;", r"\N\l", "end\\", "]]>", "</text>"]


def shapes_of(value, kind):
    return [shape for shape in scene_of(cmlang.draw(value)).shapes if isinstance(shape, kind)]


def nodes_of(value):
    return {blob.name: blob for blob in shapes_of(value, Blob) if blob.name}


def positioned(rng, graph, share):
    chosen = [node for node in graph.nodes if rng.random() < share]
    places = {(v,): {"pos": f"{rng.randint(-3, 3)},{rng.gauss(0, 1):.1f}"} for v in chosen}
    return type(graph).from_links(graph.links, graph.nodes, None, places)


def assert_apart(nodes):
    for one, other in combinations(nodes.values(), 2):
        gap, need = one.at - other.at, (one.size + other.size) / 2
        assert abs(gap.real) >= need.real or abs(gap.imag) >= need.imag, (one, other)


@pytest.mark.parametrize("seed", range(30))
def test_links_run_between_the_borders_of_their_nodes_and_nodes_stay_apart(seed):
    rng = random.Random(seed)
    dag = random_dag(rng, rng.randint(1, 9), bidirected=0.1, names=HOSTILE_NAMES)
    graphs = [dag, random_graph(rng, 7), cmlang.essential(random_dag(rng, 7))]
    for graph in [*graphs, positioned(rng, dag, 1), positioned(rng, graphs[1], 0.6)]:
        nodes, curves = nodes_of(graph), shapes_of(graph, Curve)
        assert nodes.keys() == graph.scope
        assert_apart(nodes)
        assert sorted((c.joins[0], c.symbol, c.joins[1]) for c in curves) == sorted(graph.links)
        for curve in curves:
            for name, end in zip(curve.joins, (curve.points[0], curve.points[-1]), strict=True):
                node = nodes[name]
                assert node._replace(size=node.size + 3 + 3j).holds(end)
                assert not node._replace(size=node.size - 3 - 3j).holds(end)


def test_a_large_markov_network_has_its_nodes_apart():
    rng = random.Random(0)
    assert_apart(nodes_of(Graph([(f"v{rng.randrange(k)}", f"v{k}") for k in range(1, 320)])))


@pytest.mark.parametrize(("link", "ends"), [("a -> b", "b"), ("a <-> b", "ab"), ("a -- b", "")])
def test_arrowheads_are_at_the_right_ends(link, ends):
    graph = value_of(f"G = {'graph' if '--' in link else 'dag'} {{ {link} }}; G")
    nodes = nodes_of(graph)
    heads = [s for s in strokes(scene_of(cmlang.draw(graph))) if isinstance(s, Arrowhead)]
    nearest = [min(nodes, key=lambda v: abs(nodes[v].at - head.corners[0])) for head in heads]
    assert "".join(sorted(nearest)) == ends


def test_positions_are_kept_with_y_downward_and_a_link_goes_round_a_node():
    places = 'c [pos="0,0"]; b [pos="1,0"]; a [pos="3,0"]; d [pos="0,2"]'
    graph = value_of(f"dag G {{ {places}; a -> c }}; G")
    a, b, c, d = nodes_of(graph).values()
    assert a.at - c.at == pytest.approx(3 * (b.at - c.at)) and (a.at - c.at).real > 0
    assert (d.at - c.at).real == 0 < (d.at - c.at).imag
    (curve,) = shapes_of(graph, Curve)
    assert len(curve.points) > 2 and not any(map(b.holds, samples(curve.points)))


def test_an_arrow_bends_towards_its_position():
    graph = value_of('dag G { a [pos="0,0"]; b [pos="2,0"]; a -> b [pos="1,1"] }; G')
    (curve,) = shapes_of(graph, Curve)
    assert min(point.imag for point in curve.points) > nodes_of(graph)["a"].at.imag + 5


@pytest.mark.parametrize("text", ["", "1", "1,2,3", "x,y", "nan,1", "1,inf", "1e308,-1e308"])
def test_a_malformed_position_is_passed_over(text):
    graph = Dag.from_links([("a", "->", "b")], attributes={("a",): {"pos": text}})
    assert nodes_of(graph) == nodes_of(Dag([("a", "b")]))


def test_each_mark_has_its_own_look():
    marks = "a [exposure]; b [outcome]; c [latent]; d [adjusted]; e [selected]; f"
    nodes = nodes_of(value_of(f"dag G {{ {marks} }}; G"))
    assert len({node.style for node in nodes.values()}) == 6


def test_just_the_open_path_is_stressed():
    reason = value_of("a -> c <- b; c -> d; a -> e; why dsep a, b | d")
    links = [c for c in shapes_of(reason, Curve) if c.joins and c.style.stroke == scene.ORANGE]
    assert {curve.joins for curve in links} == {("a", "c"), ("b", "c")}
    nodes = nodes_of(reason)
    assert (nodes["a"].style.stroke, nodes["b"].style.stroke) == (scene.GREEN, scene.BLUE)
    assert [name for name, node in nodes.items() if node.boxed] == ["d"]


def test_nodes_keep_their_places_from_step_to_step():
    replay = value_of("a -> b -> c; why apply script { reverse a -> b; reverse b -> c }")
    places = [blob.at for blob in shapes_of(replay, Blob)]
    offsets = [places[k] - places[k - k % 3] for k in range(9)]
    assert offsets == pytest.approx(offsets[:3] * 3)


def markers_of(value):
    """Each marker of a persegram, by its variable and the number of its column."""
    labels = shapes_of(value, Label)
    rows = {label.at.imag: label.text for label in labels if label.is_name}
    columns = {label.at.real: int(label.text) for label in labels if label.text.isdigit()}
    blobs = (blob for blob in shapes_of(value, Blob) if not blob.style.stroke)
    return {(rows[blob.at.imag], columns[blob.at.real]): blob for blob in blobs}


@pytest.mark.parametrize("seed", range(20))
def test_a_persegram_has_a_box_first_and_bullets_after(seed):
    structure = random_structure(random.Random(seed), 7)
    assert {place: blob.boxed for place, blob in markers_of(structure).items()} == {
        (name, k + 1): not any(name in earlier for earlier in structure.columns[:k])
        for k, column in enumerate(structure)
        for name in column
    }


def test_a_path_in_a_persegram_stops_at_its_markers():
    markers = markers_of(value_of("P = <a>, <b>, <a, b, c>, <b, d>; why dsep a, d | c"))
    stops = {place for place, blob in markers.items() if blob.style.fill == scene.ORANGE}
    assert stops == {("a", 3), ("c", 3), ("b", 3), ("b", 4), ("d", 4)}


def test_bars_are_as_long_as_their_probabilities():
    table = value_of("table a { x: 0.2; y: 0.8; z: 0 }")
    whole, x, _, y, _ = (blob.size.real for blob in shapes_of(table, Blob))
    assert (x / whole, y / whole) == pytest.approx((0.2, 0.8))


def test_a_near_certainty_is_not_shown_as_one():
    labels = shapes_of(value_of("table a { x: 0.99999; y: 0.00001 }"), Label)
    assert [label.text for label in labels] == ["a", "x", ">0.999", "y", "1e-05"]


@pytest.mark.parametrize("make", [lambda names: Dag(nodes=names), lambda n: Structure([n])])
def test_names_stay_text_in_svg(make):
    root = ElementTree.fromstring(cmlang.draw(make([*HOSTILE_NAMES, "a\0\n"]))._repr_svg_())
    assert {element.text for element in root} >= {*HOSTILE_NAMES, r'"a\u0000\n"'}
    assert all(len(element) == 0 for element in root)


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs pdftotext")
def test_names_stay_text_in_pdf(tmp_path):
    cmlang.draw(Structure([HOSTILE_NAMES]), tmp_path / "f.pdf")
    text = subprocess.check_output(["pdftotext", "-layout", tmp_path / "f.pdf", "-"]).decode()
    assert {line.strip() for line in text.split("\n")} >= set(HOSTILE_NAMES)


def test_a_png_is_twice_the_size_of_the_scene(tmp_path):
    reason = value_of("a -> c <- b; why dsep a, b | c")
    cmlang.draw(reason, tmp_path / "f.png")
    header, size = (tmp_path / "f.png").read_bytes(), scene_of(cmlang.draw(reason)).size
    pixels = int.from_bytes(header[16:20]), int.from_bytes(header[20:24])
    assert pixels == pytest.approx((2 * size.real, 2 * size.imag), abs=3)
