"""The `draw` command: its text, its files and its errors."""

import subprocess
import sys

import pytest

import cmlang
from cmlang import Dag, Structure
from tests.conftest import ROOT
from tests.support import error_of, value_of

CLINIC = "dag Clinic { A -> T; S -> L; {T, L} -> X; {T, L, B} -> D }\n"
COUGH = "table cough | smoker { no | no: 0.75; yes | no: 0.25; no | yes: 0; yes | yes: 1 }"


def lines_of(text):
    return str(value_of(text)).split("\n")


@pytest.fixture
def no_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "pygraphviz", None)


def test_a_graph_prints_each_node_with_its_parents():
    assert lines_of("dag { c [outcome]; {a, b} -> c; a <-> b }; draw") == [
        "a           <-> b",
        "b           <-> a",
        "c [outcome] <- a, b",
    ]
    assert lines_of("draw pdag { a -- b; c -> b }") == ["a -- b", "c", "b <- c; -- a"]
    assert lines_of("draw dag {}") == ["(no variables)"]


def test_a_structure_prints_as_its_persegram():
    expected = ["   1  2", "b  ■  •", "a  ·  ■"]
    assert lines_of("P = <b>, <a, b>; draw") == lines_of("persegram (<b>, <a, b>)") == expected


def test_a_table_prints_as_bars():
    assert lines_of(f"draw {COUGH}") == [
        "cough | smoker = no   no   0.75  " + "█" * 18,
        "                      yes  0.25  " + "█" * 6,
        "cough | smoker = yes  no   0",
        "                      yes  1     " + "█" * 24,
    ]


def test_marginals_have_a_chart_each():
    tables = {name: value_of(f"table {name} {{ 0.5 0.5 }}") for name in "ab"}
    assert [chart.title for chart in cmlang.draw(tables).panels] == ["a", "b"]


def test_a_network_is_drawn_as_its_dag():
    network = "network { table a { 0.5 0.5 }; table b | a { 0: 1 0; 1: 0 1 } }"
    assert value_of(f"draw {network}") == value_of("draw dag { a -> b }")


def test_a_reason_prints_with_its_marks_and_its_verdict():
    assert lines_of("dag { a [latent]; a -> c <- b }; draw (why dsep a, b | c)") == [
        "a [set X]",
        "b [set Y]",
        "c [given] <- a, b",
        "false: a -> c <- b is open (the collider c is given)",
    ]
    assert "X [not an ancestor] <- L, T" in lines_of(CLINIC + "draw (why dsep S, B | D, L)")


def test_a_difference_is_drawn_on_the_model_with_the_open_path():
    (panel,) = value_of("draw (why equiv dag { a; b } dag { a -> b })").panels
    assert (panel.title, panel.model) == ("the second model", Dag([("a", "b")]))
    assert panel.path_links == [("a", "->", "b")]


def test_adjustment_is_drawn_with_its_biasing_path_or_without_the_effect():
    model = "z -> x -> y; z -> y\n"
    (biased,) = value_of(model + "draw (why adjusts x, y)").panels
    assert biased.path_links == [("z", "->", "x"), ("z", "->", "y")]
    assert ("x", "y") in biased.model.arrows
    (adjusted,) = value_of(model + "draw (why adjusts x, y | z)").panels
    assert adjusted.model.arrows == {("z", "x"), ("z", "y")}
    assert adjusted.marks_of("z") == ["given"]


def test_steps_stand_side_by_side_with_their_rows_in_one_order():
    assert lines_of("draw (why apply script { swap 2 } (<a>, <b>))") == [
        "start       swap 2",
        "   1  2        1  2",
        "a  ■  ·     a  ·  ■",
        "b  ·  ■     b  ■  ·",
    ]


@pytest.mark.parametrize(
    ("steps", "model", "changed"),
    [
        ("swap 3", "(<a>, <b>, <c>, <d>)", {1, 2}),
        ("drop 2", "(<a>, <a>, <b>)", set()),
        ("extend 2 <a>", "(<a>, <b>)", {1}),
        ("reverse a -> b", "dag { a -> b -> c }", {("b", "->", "a")}),
    ],
)
def test_a_step_marks_what_it_changes(steps, model, changed):
    start, after = value_of(f"draw (why apply script {{ {steps} }} {model})").panels
    assert (start.changed, after.changed) == (set(), changed)


def test_each_member_of_a_class_has_a_panel():
    figure = value_of("a -> b -> c; draw (members main)")
    assert {panel.model for panel in figure.panels} == value_of("a -> b -> c; members")
    assert figure.series


@pytest.mark.parametrize(
    ("name", "opening"), [("f.svg", b"<svg"), ("f.PNG", b"\x89PNG"), ("f.pdf", b"%PDF")]
)
def test_a_file_is_written_in_silence_and_is_the_same_each_time(cli, tmp_path, name, opening):
    pytest.importorskip("pygraphviz")
    contents = []
    for seed in "12":
        script = f'{CLINIC}draw "{name}" (why dsep A, S | X in (moral Clinic))'
        done = cli("-c", script, env={"PYTHONHASHSEED": seed})
        assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
        contents.append((tmp_path / name).read_bytes())
    assert contents[0] == contents[1]
    assert contents[0].startswith(opening) and b"CreationDate" not in contents[0]


def test_a_file_shows_the_current_model_as_a_notebook_does(cli, tmp_path):
    assert cli("-c", 'P = <a>, <a, b>; draw "f.svg"').returncode == 0
    in_place = value_of("draw (<a>, <a, b>)")._repr_svg_()
    assert (tmp_path / "f.svg").read_text(encoding="utf-8") == in_place


def test_without_the_extra_a_graph_says_how_to_install_it(no_extra, tmp_path):
    for model, name in (Dag([("a", "b")]), "f.svg"), (Structure(["a"]), "f.png"):
        with pytest.raises(cmlang.Error, match=r"pip install '\.\[draw\]'"):
            cmlang.draw(model, tmp_path / name)
    assert not list(tmp_path.iterdir())
    assert value_of("a -> b; draw")._repr_svg_() is None


@pytest.mark.parametrize("value", ["(<a>, <a, b>)", COUGH, "(why dsep a, b in (<a, b>))"])
def test_persegrams_and_bars_need_no_extra(no_extra, value):
    assert value_of(f"draw {value}")._repr_svg_().startswith("<svg")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("draw", "no current model"),
        ("draw 3", "no picture of a number"),
        ("draw []", "nothing to draw"),
        ('a -> b; draw "f.jpg"', "ends in .svg, .png or .pdf"),
        ('a -> b; draw "f.svg" "a"', 'it is written `draw "f.svg" M`'),
        ("draw (why reduced (<a>, <b>))", "this reason has no picture"),
        ("draw (dags {a, b, c, d, e, f, g})", "at most 200 models"),
        ('draw "absent/f.svg" <a>', "cannot write"),
        (f'draw "f.svg" <{"a" * 301}>', "at most 300 characters"),
    ],
)
def test_errors(text, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert message in str(error_of(text))
    assert not list(tmp_path.iterdir())


def test_too_large_a_picture_is_refused_and_the_old_file_stays(tmp_path):
    names = [f"v{k}" for k in range(1300)]
    path = tmp_path / "f.png"
    path.write_bytes(b"old")
    for model, message in [
        (Dag(nodes=names), "1,200 nodes"),
        (Structure(names), "1,500,000 cells"),
        (Structure([names] * 40), "50,000 markers"),
        (Structure(names[:600]), "too large for a PNG"),
    ]:
        with pytest.raises(cmlang.Error, match=message):
            cmlang.draw(model, path)
    assert path.read_bytes() == b"old"


def test_drawing_a_structure_or_a_graph_imports_no_numpy():
    program = (
        "import sys, cmlang\n"
        "for figure in cmlang.Session().run('a -> b; draw; draw (why dsep a, b); draw <a, b>'):\n"
        "    str(figure), figure._repr_svg_()\n"
        "print({'numpy', 'networkx'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"


def test_the_manuals_persegrams_and_bars_are_what_its_script_draws(cli, tmp_path):
    """The graphs are left out, as another release of Graphviz may place nodes otherwise."""
    pytest.importorskip("pygraphviz")
    folder = ROOT / "docs" / "images"
    assert cli(stdin=(folder / "images.cm").read_text(encoding="utf-8")).returncode == 0
    assert {p.name for p in tmp_path.glob("*.svg")} == {p.name for p in folder.glob("*.svg")}
    for name in "persegram.svg", "trail.svg", "steps.svg", "bars.svg":
        assert (tmp_path / name).read_bytes() == (folder / name).read_bytes()


def test_a_script_that_converts_its_model_is_drawn(tmp_path):
    pytest.importorskip("pygraphviz")
    text = "why apply script { swap 2; todag; reverse a -> b; tostructure } (<a, b>, <c>)"
    (reason,) = cmlang.Session().run(text)
    cmlang.draw(reason, tmp_path / "steps.svg")
    assert "tostructure" in (tmp_path / "steps.svg").read_text() and "todag" in cmlang.export(
        reason, "tikz"
    )
