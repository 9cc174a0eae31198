"""The magics, in a real IPython shell."""

import networkx
import pytest

import cmlang

pytest.importorskip("IPython")

from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from traitlets.config import Config


@pytest.fixture
def shell(tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    shell.run_cell("%load_ext cmlang").raise_error()
    yield shell
    shell.restore_sys_module_state()
    InteractiveShell.clear_instance()


def shown(shell, cell):
    with capture_output() as captured:
        shell.run_cell(cell).raise_error()
    return [output.data for output in captured.outputs]


def test_a_cell_shows_each_result_and_the_session_lasts(shell):
    outputs = shown(shell, "%%cm\na -> c <- b\ndsep a, b\nparents c\n")
    assert outputs == [{"text/plain": "true"}, {"text/plain": "{a, b}"}]
    assert shown(shell, "x = %cm size {a}; parents c") == [{"text/plain": "1"}]
    assert shell.user_ns["x"] == {"a", "b"}


def test_braces_are_never_run_as_python(shell):
    shell.run_cell("a = 'changed'\nx = %cm {a}")
    assert shell.user_ns["x"] == {"a"}


def test_text_shows_as_it_is(shell, capsys):
    shell.run_cell("%cm help parents")
    assert "\nExample\n" in capsys.readouterr().out


def test_values_pass_both_ways(shell):
    shell.push({"graph": networkx.DiGraph(["ac", "bc"]), "Z": {"c"}, "n": 1})
    shown(shell, "%%cm -i G=graph, Z -i n -o ok,first=F\nok = dsep a, b | Z\nF = take n (order G)")
    assert (shell.user_ns["ok"], shell.user_ns["first"]) == (False, ("a",))
    shell.push({"g": cmlang.Dag([("x", "y")]), "family": {frozenset("xy")}})
    assert shell.run_cell("%cm -i g,family connections g == family").result is True
    assert shell.run_cell("%cm parents y").result == {"x"}


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        ("%%cm\na -> b\nparents qqq", "<cell>:3:9: error: `qqq` is not a variable"),
        ("%%cm\nassert 1 == 2\nsize {a}", "<cell>:2:8: assertion failed"),
        ("%cm -i absent 1", "nothing is named `absent` in Python"),
        ("%cm -o absent 1", "nothing is named `absent` in cmlang"),
        ("graph = 1\n%cm -i graph 1", "rename it: -i G=graph"),
        ("x = {1: 2}\n%cm -i x x", "no value for this Python dict"),
        ("x = {1, 'a'}\n%cm -i x x", "no value for this Python set"),
        ("x = [[1]]\n%cm -i x x", "no value for this Python list"),
    ],
)
def test_a_failure_stops_the_notebook_without_a_traceback(shell, capsys, cell, message):
    assert isinstance(shell.run_cell(cell).error_in_exec, cmlang.Error)
    printed = "".join(capsys.readouterr())
    assert message in printed and "Traceback" not in printed
    assert shell.run_cell("%cm size {a}").result == 1


def test_a_picture_is_shown_in_place(shell):
    pytest.importorskip("pygraphviz")
    picture, number = shown(shell, "%%cm\na -> b\ndraw\n1")
    assert "<svg" in picture["image/svg+xml"] and "<svg" not in picture["text/plain"]
    assert number == {"text/plain": "1"}
    assert "image/svg+xml" in shell.display_formatter.format(shell.run_cell("%cm draw").result)[0]
