"""`load`, `save` and `export`, and `.cm` files."""

import gzip
import random
import subprocess
import sys

import pytest

import cmlang
from cmlang import limits
from tests.formats.graph_support import graph, loaded, refusal
from tests.support import AWKWARD_NAMES, error_of, random_dag, random_structure, value_of

TABLE = 'table A, "b c" { no, "<5": 1/3; no, 7: 1/7; yes, 7: 11/21 }'
NETWORK = "network { table A { 1/3 2/3 }; table B | A { 0: 0.1 0.9; 1: 1/7 6/7 } }"
COMPOSITION = "table A, B { 0.1 0.2 0.3 0.4 } |> table B, C { 1/7 2/7 3/7 1/7 }"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize(
    "source", [TABLE, NETWORK, COMPOSITION, "<a>, <a, b>", "<a, b>", "graph { a -- b }", "dag {}"]
)
def test_any_model_comes_back_from_a_cm_file(source):
    model = graph(source)
    cmlang.save(model, "m.cm")
    assert cmlang.load("m.cm") == model
    session = cmlang.Session()
    assert session.run('states A, B: x, y, z; x -> y; run "m.cm"') == []
    assert session.scope.current.model == model and list(session.scope.bindings) == ["main"]


def test_a_model_of_one_table_comes_back_as_a_model():
    model = cmlang.Composition([graph(TABLE)])
    again = loaded("m.cm", cmlang.export(model, "cm"))
    assert again == model and cmlang.dsep(again, "A", "b c") is False


def test_networks_with_awkward_names_and_states_come_back():
    rng = random.Random(0)
    for seed in range(20):
        dag = random_dag(rng, 4, names=AWKWARD_NAMES)
        states = {node: rng.sample(AWKWARD_NAMES, rng.randint(2, 3)) for node in dag.nodes}
        network = cmlang.random(dag, seed=seed, states=states)
        for model in (network, cmlang.tocomposition(network)):
            assert loaded("m.cm", cmlang.export(model, "cm")) == model


def test_random_structures_come_back():
    rng = random.Random(0)
    for _ in range(50):
        structure = random_structure(rng, rng.randint(1, 5))
        assert loaded("m.cm", cmlang.export(structure, "cm")) == structure


@pytest.mark.parametrize(
    ("text", "source"),
    [
        ("dag G { a }; dag H { b }; parents b; K = <c>", "dag { b }"),
        ("dag G { a }; dag H { b }; use G", "dag { a }"),
        (f"p = {TABLE}", TABLE),
        ("<a>, <a, b>", "<a>, <a, b>"),
    ],
)
def test_a_cm_file_gives_its_last_model(text, source):
    assert loaded("m.cm", text) == graph(source)


def test_a_cm_file_is_loaded_apart_and_writes_nothing(folder):
    (folder / "m.cm").write_text('dag G { a -> b }; save "out.dag"; parents b')
    assert cmlang.Session().run('load "m.cm"; children a') == [{"b"}]
    assert "nothing is named `G`" in error_of('load "m.cm"; G').message
    assert not (folder / "out.dag").exists()


def test_faults_of_cm_files():
    assert "running already" in refusal("m.cm", 'load "m.cm"')
    assert "holds no model" in refusal("m.cm", "12")
    assert "m.cm:2:" in refusal("m.cm", "a -> b\nassert dsep a, b")


def test_the_model_is_named_or_current():
    text = "digraph {\n  a;\n}\n"
    assert value_of("dag G { a }; export dot") == text
    assert value_of("dag G { a }; dag H { b }; export DOT G") == text
    assert value_of('dag G { a }; dag H { b }; save "g.gv" G; load "g.gv"; export gv') == text


def test_format_overrides_the_name():
    cmlang.save(graph("dag { a -> b }"), "g.dot", format="tetrad")
    assert value_of('load "g.dot" format: tetrad; children a') == {"b"}


def test_a_network_gives_its_graph_to_a_graph_format():
    assert cmlang.export(graph(NETWORK), "modelstring") == "[A][B|A]\n"


def test_other_values_reach_the_formats_that_take_them():
    assert "perp" in value_of("export latex <a, b | c>")
    assert "tikzpicture" in value_of("a -> b; export tikz")
    assert value_of(f"{NETWORK}; export csv (sample 3 seed: 1)").startswith("A,B\n")


@pytest.mark.parametrize(
    ("statement", "said"),
    [
        ('save "old.bif"', "`random`"),
        ('save "old.png"', "`draw"),
        ('save "old.txt"', "add `format:`"),
        ('save "old.dot" (<a>, <a, b>)', "`(todag M)`"),
        ('save "old.dot" 12', "this is a number"),
        ('save "old.cm" <a, b | c>', "this is a triple"),
        ('save "old.dot" format: dott', "did you mean `dot`"),
        ('save "old.csv" (dag { a [latent] })', "cannot hold the mark"),
    ],
)
def test_a_failed_save_leaves_the_file(folder, statement, said):
    path = folder / statement.split('"')[1]
    path.write_text("old")
    assert said in str(error_of(f"a -> b; {statement}"))
    assert path.read_text() == "old" and list(folder.iterdir()) == [path]


@pytest.mark.parametrize("name", ["bif", "net", "xmlbif", "xdsl"])
def test_the_opening_tells_the_formats_with_numbers(name):
    model = graph(NETWORK)
    assert loaded("m.xml", cmlang.export(model, name)).structure == model.structure


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("g.dot", b"\xef\xbb\xbf \n", "the file is empty"),
        ("g.txt", b"Some words, and no graph.", "cannot tell the format"),
        ("g.xml", b"<html><a href='x'>a -> b</a></html>", "cannot tell the format"),
        ("g.xlsx", b"PK\x03\x04\xff\xfe", "not UTF-8"),
        ("g.dot.gz", b"digraph {}", "not a gzipped file"),
    ],
)
def test_files_that_are_no_model(name, content, said):
    assert said in refusal(name, content)


@pytest.mark.parametrize("name", ["g.dag.gz", "g.graphml.gz", "g.gz"])
def test_the_size_limit_covers_what_is_unpacked(monkeypatch, name):
    monkeypatch.setattr(limits, "FILE_BYTES", 2**20)
    assert "limit of 1 MB" in refusal(name, gzip.compress(b" " * 2**21 + b"a -> b"))


@pytest.mark.parametrize("name", ["m.cm", "m.bif.gz", "m.dot"])
def test_no_model_is_saved_that_load_would_refuse(monkeypatch, folder, name):
    monkeypatch.setattr(limits, "FILE_BYTES", 20)
    assert "that `load` reads" in error_of(f'{NETWORK}; save "{name}"').message
    assert not list(folder.iterdir())


SAVED = {
    "use (<a>, <a, b>)": "<a>, <a, b>",
    'dag { a [latent, pos="1,2"]; a -> b; b <-> c }': "dag { a -> b <-> c; a [latent] }",
    "graph { c; a -- b }": "graph { a -- b; c }",
    "pdag { a -> b; b -- c }": "pdag { a -> b -- c }",
    'states A: "<5", 7\nuse (table A { 0.25 0.75 })': 'table A { "<5": 1/4; 7: 3/4 }',
    "states A, B: 0, 1\nnetwork {\n  table A { 0.3333333333333333 0.6666666666666666 }\n"
    "  table B | A { 0: 0.1 0.9; 1: 0.14285714285714285 0.8571428571428571 }\n}": NETWORK,
    "states A, B: 0, 1\nuse (table A { 1.0 0.0 } |> table A, B { 0.1 0.2; 0.3 0.4 })": (
        "table A { 1 0 } |> table A, B { 0.1 0.2 0.3 0.4 }"
    ),
}


@pytest.mark.parametrize(("text", "source"), SAVED.items())
def test_files_as_version_0_1_saves_them_open_whole(text, source):
    """These texts stay as they are, whatever a later version writes."""
    assert loaded("m.cm", text) == graph(source)


def test_graph_files_need_neither_numpy_nor_networkx():
    trips = "".join(f'save "g.{e}"; load "g.{e}"; ' for e in ["dag", "dot", "tetrad", "csv", "cm"])
    script = f"import sys, cmlang; cmlang.Session().run('a -> b; {trips}'); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "cmlang.formats.dot" in modules and not {"numpy", "networkx"} & set(modules)
