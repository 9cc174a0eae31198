"""What holds for every graph format: the corpus, round trips, and damaged files."""

import gzip
import random
from itertools import combinations

import pytest

import cmlang
from cmlang import Dag, Graph, Pdag
from cmlang.models.graphs import MARKS
from tests.formats.graph_support import graph, loaded, notes, refusal
from tests.support import AWKWARD_NAMES, letters, random_dag

FORMATS = ["dagitty", "dot", "tetrad", "modelstring", "csv", "graphml", "cm"]
NAMES = [
    *AWKWARD_NAMES,
    *["from", "to", "dag", "strict", "Edge", "n0", "n1", "0", "1", "1.", "-1", "->", "-->", "(a)"],
    *["a;b", "a\\", 'a\\"b', "a\\\\", " a", "a\nb", "# a", "[a]", "dd", "directed", "a + b", '"'],
    *["Graph", "Nodes:", "Edges:", "kind", "sep=;", "//", "&amp;", "日本", "हिन्दी", "a\u00a0b"],
]
SAMPLE = "dag { a -> b -> c; a -> d; d -> c; lone }"


@pytest.mark.parametrize("folder", ["dagitty", "dot", "tetrad", "csv", "modelstring"])
def test_corpus(corpus, expected, folder):
    paths = sorted((corpus / folder).iterdir())
    assert paths
    for path in paths:
        want, content = expected[f"{folder}/{path.name}"], path.read_bytes()
        windows = b"\xef\xbb\xbf" + content.replace(b"\r", b"").replace(b"\n", b"\r\n\r\n")
        for name, text in [(path.name, content), (path.name.upper(), windows), ("x.txt", content)]:
            if "refuse" in want:
                assert want["refuse"] in refusal(name, text), path
                continue
            model = loaded(name, text)
            assert model.scope == set(want["nodes"]), path
            assert model.arrows == set(map(tuple, want["arrows"])), path
            for part in ("edges", "bidirected"):
                found = set(map(frozenset, getattr(model, part)))
                assert found == set(map(frozenset, want.get(part, []))), path


def random_model(rng):
    names = rng.choice([NAMES, NAMES, letters(8), [str(k) for k in range(8)]])
    dag = random_dag(rng, rng.randint(0, 5), bidirected=rng.choice([0, 0, 0.3]), names=names)
    arrows = sorted(dag.arrows)
    cut = rng.randint(0, len(arrows))
    marked = dag.nodes if rng.random() < 0.3 else []
    marks = {mark: [v for v in marked if rng.random() < 0.15] for mark in MARKS}
    return rng.choice(
        [
            *[Dag(arrows, dag.nodes, dag.bidirected, marks)] * 2,
            Graph(arrows, dag.nodes, marks),
            Pdag(arrows[:cut], arrows[cut:], dag.nodes, marks),
        ]
    )


@pytest.mark.parametrize("name", FORMATS)
def test_a_graph_survives_a_round_trip_or_is_refused(name):
    rng, survivors = random.Random(name), 0
    for _ in range(300):
        model = random_model(rng)
        try:
            text = cmlang.export(model, name)
        except cmlang.Error as error:
            assert name != "cm"
            assert "cannot" in error.message or "holds a DAG" in error.message
            continue
        with notes() as said:
            assert loaded(f"g.{name}", text) == model, text
            if name != "cm" and model.scope:
                assert loaded("g.txt", text) == model, text
        assert not said
        survivors += 1
    assert survivors > 60


@pytest.mark.parametrize("name", ["dagitty", "dot", "graphml", "cm"])
def test_attributes_survive(name):
    model = graph('dag { bb="0,0,1,1"; a [latent, pos="1,-2"]; a -> b [beta="x \\"y\\""] }')
    assert loaded(f"g.{name}", cmlang.export(model, name)).attributes == model.attributes


@pytest.mark.parametrize("name", ["tetrad", "modelstring", "csv", "mermaid"])
def test_attributes_that_are_left_out_get_a_note(name):
    with notes() as said:
        cmlang.export(graph('dag { a [pos="1,2"]; a -> b }'), name)
    assert len(said) == 1 and said[0].endswith("left out: pos")


@pytest.mark.parametrize(
    ("name", "source", "cause"),
    [
        ("modelstring", "dag { a <-> b }", "cannot hold a <-> b"),
        ("modelstring", "graph { a -- b }", "holds a DAG"),
        ("modelstring", 'dag { "a:b" }', 'the name "a:b"'),
        ("csv", "dag { a [latent] }", "the mark `latent` of `a`"),
        ("csv", 'dag { "=1+1" }', "spreadsheet"),
        ("tetrad", "dag { a [exposure] }", "the mark `exposure`"),
        ("tetrad", "dag { a [latent, selected] }", "both latent and selected"),
        ("tetrad", 'dag { "a b" }', 'the name "a b"'),
        ("dagitty", "dag { node }", 'the name "node"'),
        ("dagitty", 'dag { a [u="1"] }', "the attribute `u`"),
        ("dot", "dag { a -> b [dir=back] }", "the attribute `dir`"),
        ("dot", "dag { a -> b [style=invis] }", "hide a link"),
        ("dot", 'dag { "a\\\\" }', "backslash"),
        ("dot", 'dag { "%a" }', "Graphviz renames"),
        ("graphml", 'dag { "a\\u0001" }', "control character"),
    ],
)
def test_what_a_format_cannot_hold_is_named(name, source, cause):
    with pytest.raises(cmlang.Error) as caught:
        cmlang.export(graph(source), name)
    assert cause in caught.value.message


@pytest.mark.parametrize("name", FORMATS)
def test_files_as_people_save_them(name):
    model = graph(SAMPLE)
    text = cmlang.export(model, name)
    variants = ["\ufeff" + text, text.replace("\n", "\r\n"), text.replace("\n", "\r")]
    variants += [text.replace("\n", " \n\n"), text.rstrip()]
    if name not in ("graphml", "cm"):
        variants += ["\n\n" + text, "My model (2nd try), June\n\n" + text, "My model\n" + text]
    for variant in variants:
        assert loaded(f"G.{name.upper()}", variant) == model, variant
        assert name == "cm" or loaded("g.txt", variant) == model, variant
    assert loaded(f"g.{name}.GZ", gzip.compress(text.encode())) == model


def damaged(rng, text):
    start, end = sorted(rng.choices(range(len(text) + 1), k=2))
    noise = rng.choice([*'{}[]()<>"\\|:;,=-+#\n\t\0 0é', "->", "--", "/*", "<->", "graph", "1e9"])
    lines = text.splitlines(keepends=True)
    return rng.choice(
        [
            text[:end],
            text[:start] + text[end:],
            text[:start] + noise + text[start:],
            text[:start] + noise + text[start + 1 :],
            text[:end] + text[start:],
            "".join(rng.sample(lines, len(lines))),
        ]
    )


SPECIMENS = [
    *[(name, None) for name in FORMATS],
    ("csv", ",a,b,c\na,0,1,0.5\nb,0,0,1\nc,0,1,0\n"),
    ("csv", "a;b;c;d\n0;1;0;0\n0;0;1;0\n0;0;0;1\n0;0;0;0\n"),
    ("csv", 'x,y,e,w\n"a b",c,->,1\nc,d,--,2\ne,,,\n'),
    ("dot", 'digraph G { edge [dir=none]; subgraph s { a:n b } -> "c" + "d" [label=<<b>x</b>>] }'),
    ("tetrad", "Graph Nodes:\na;(b);[c]\n\nGraph Edges:\n1. a --> b dd\n\nGraph Attributes:\nx: 1"),
    ("dagitty", 'dag G { graph [bb="0,1"]; a [e,pos="1,2"] a -> {b <-> "c d"} [beta=-.5] }'),
]


@pytest.mark.parametrize(("name", "text"), SPECIMENS)
def test_a_damaged_file_gives_a_model_or_a_clear_error(name, text):
    rng, errors = random.Random(text or name), 0
    marks = "; a [latent] }" if name in ("dagitty", "dot", "graphml", "tetrad", "cm") else "}"
    text = text or cmlang.export(graph(SAMPLE.replace("}", marks)), name)
    for _ in range(250):
        file = rng.choice([f"g.{name}"] * 3 + ["g.txt"])
        try:
            with notes():
                assert isinstance(loaded(file, damaged(rng, damaged(rng, text))), cmlang.Model)
        except cmlang.Error as error:
            assert file in str(error).partition(": ")[0]
            errors += 1
    assert errors > 20


@pytest.mark.parametrize("name", ["dot", "dagitty"])
def test_deep_nesting_and_huge_products_are_refused(name):
    assert "nested more than" in refusal(f"g.{name}", f"digraph {{ {'{' * 5000} a {'}' * 5000} }}")
    left, right = (" ".join(f"{letter}{k}" for k in range(3000)) for letter in "ab")
    assert "the limit is" in refusal(f"g.{name}", f"digraph {{ {{{left}}} -> {{{right}}} }}")


@pytest.mark.parametrize("name", FORMATS)
def test_the_text_does_not_depend_on_the_order_of_the_links(name):
    arrows = list(combinations(letters(6), 2))
    assert cmlang.export(Dag(arrows), name) == cmlang.export(Dag(arrows[::-1]), name)
