import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import cmlang

CLINIC = "dag G { A -> T; S -> L; {T, L} -> X; {T, L, B} -> D }"


def outcome(finished):
    return finished.returncode, finished.stdout, finished.stderr


def test_version(cli):
    assert outcome(cli("--version")) == (0, f"cmlang {cmlang.__version__}\n", "")


def test_files_run_in_order_and_then_the_text(cli, tmp_path):
    (tmp_path / "model.txt").write_text("[a][b|a]")
    (tmp_path / "ask.CM").write_bytes(b"\xef\xbb\xbfparents b\r\n")
    assert outcome(cli("model.txt", "-c", "children a", "ask.CM")) == (0, "{a}\n{b}\n", "")


def test_piped_input_is_a_script(cli, tmp_path):
    assert outcome(cli(stdin="a -> věk\nchildren a\n", env={"LC_ALL": "C"})) == (0, "{věk}\n", "")
    (tmp_path / "g.dag").write_text("a -> b")
    assert outcome(cli("g.dag", stdin="parents b")) == (0, "{a}\n", "")


def test_a_failed_assertion_gives_1_and_the_run_goes_on(cli):
    status, results, complaints = outcome(cli("-c", "a -> b; assert dsep a, b; parents b"))
    assert (status, results) == (1, "{a}\n") and "a -> b is open" in complaints


def test_an_error_gives_2_and_ends_the_run(cli):
    status, results, complaints = outcome(cli("-c", "a -> b; parents b\nparents c; parents b"))
    assert (status, results) == (2, "{a}\n") and complaints.startswith("<-c>:2:9: error:")


@pytest.mark.parametrize(
    ("content", "cause"),
    [(None, "no such file"), (b"a -> v\xecek", "not UTF-8"), ("a".encode("utf-16"), "not UTF-8")],
)
def test_a_file_that_cannot_be_read_is_an_error(cli, tmp_path, content, cause):
    if content:
        (tmp_path / "f.cm").write_bytes(content)
    finished = cli("f.cm")
    assert (
        finished.returncode == 2 and cause in finished.stderr and "Traceback" not in finished.stderr
    )


def test_a_path_in_a_script_starts_from_its_folder(cli, tmp_path):
    (tmp_path / "deep").mkdir()
    (tmp_path / "deep" / "g.dag").write_text("dag { a -> b }")
    (tmp_path / "deep" / "s.cm").write_text('load "g.dag"; parents b')
    assert outcome(cli("deep/s.cm")) == (0, "{a}\n", "")


def test_json_has_the_documented_shapes(cli):
    shapes = {
        "dsep S, B": True,
        "parameters": 19,
        "separator A, T": None,
        "separators A, T": [],
        "parents X": ["L", "T"],
        "core (<a>, <b, c>)": [["a"], ["b", "c"]],
        "<b, a | c>": {"x": ["a"], "y": ["b"], "given": ["c"]},
        "<b, a>, <c>": {"columns": [["a", "b"], ["c"]]},
        "(dag { b <-> a -> c })": {
            "nodes": ["a", "b", "c"],
            "arrows": [["a", "c"]],
            "edges": [],
            "bidirected": [["a", "b"]],
        },
        "(script { box 2 })": {"steps": ["box 2"]},
        "why dsep S, B | D": {"verdict": False, "path": ["S", "L", "D", "B"]},
        "why equiv dag { a -> b } dag { a; b }": {
            "verdict": False,
            "triple": {"x": ["a"], "y": ["b"], "given": []},
            "holds_in": 2,
        },
    }
    lines = [
        json.loads(line)
        for line in cli("--json", stdin="\n".join([CLINIC, *shapes])).stdout.splitlines()
    ]
    assert [line["value"] for line in lines] == list(shapes.values())
    assert lines[4] == {"line": 6, "text": "{L, T}", "value": ["L", "T"]}


def test_a_listing_is_never_cut_outside_the_repl(cli):
    finished = cli("-c", "dags {a, b, c, d, e}")
    assert (finished.returncode, finished.stdout) == (2, "") and "take" in finished.stderr


def test_the_hash_seed_changes_no_byte(cli):
    queries = """G; moral; why dsep A, B | X, D; why dsep S, B | L; local; implications
        take 9 (members G); member seed: 3; paths A, B blocked: true; why adjustments T, D
        separator A, D smallest: true; why equiv G (moral G); why imap G (moral G)
        todag (essential G); tostructure (moral G); compare G (remove T in G)
        P = tostructure G; take 9 (members P); transform P (item 9 (members P))
        why decomposable graph { a -- b -- c -- d -- e -- a -- c; b -- f -- d }
        take 9 (dags a, b, c)"""
    runs = {
        outcome(cli("-c", f"{CLINIC}\n{queries}", env={"PYTHONHASHSEED": seed})) for seed in "1234"
    }
    assert len(runs) == 1 and runs.pop()[0] == 0


def test_a_structural_query_imports_neither_numpy_nor_networkx(cli):
    text = f"{CLINIC}; why dsep S, B; why equiv G (reduce (tostructure G)); count; adjustments T, D"
    finished = cli("-c", text, env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert finished.returncode == 0 and "lark" in finished.stderr
    assert not any(heavy in finished.stderr for heavy in ("numpy", "networkx", "prompt_toolkit"))


def test_a_damaged_or_unusable_cache_costs_only_time(cli, tmp_path):
    def run(folder):
        return outcome(cli("-c", "a -> b; dsep a, b", env={"XDG_CACHE_HOME": str(folder)}))

    assert run(tmp_path / "cache") == (0, "false\n", "")
    (cached,) = (tmp_path / "cache" / "cmlang").iterdir()
    cached.write_bytes(cached.read_bytes()[:999])
    assert run(tmp_path / "cache") == run(cached / "not a folder") == (0, "false\n", "")


@pytest.mark.skipif(os.name != "posix", reason="needs a pipe that can be closed early")
def test_a_closed_pipe_ends_the_run_quietly():
    command = [sys.executable, "-m", "cmlang", "-c", "dags a, b, c, d;" * 20]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.read(1)
        process.stdout.close()
        assert process.stderr.read() == b""


def test_an_open_path_through_the_real_alarm_network(cli, corpus):
    finished = cli(Path(corpus, "modelstring", "alarm.txt"), "-c", "why dsep HIST, CVP")
    assert finished.stdout.startswith("false: HIST <- LVF -> LVV -> CVP is open")


def test_help_takes_the_keyword_of_a_block(cli):
    assert outcome(cli("-c", "help dag")) == outcome(cli("-c", 'help "dag"'))
    assert "Declares a DAG" in cli("-c", "help dag").stdout


@pytest.mark.parametrize("module", ["files", "algorithms.statements", "language.commands.checks"])
def test_a_module_can_be_imported_first_without_loading_the_commands(module):
    code = (
        f"import sys, cmlang.{module}; sys.exit('cmlang.language.commands.basics' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
