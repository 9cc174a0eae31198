"""`cmlang doc`: what is run, what is written, and what is left alone."""

import random
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from cmlang.formats.graph_text import Draft
from cmlang.frontends import passages
from cmlang.frontends.documents import update_all
from cmlang.frontends.edits import Edit, edited, unified_diff
from cmlang.language.parser import parse

STALE = "# Notes\n\n```cm\na -> b\ndsep a, b\n#=> true\n```\n"
FRESH = STALE.replace("true", "false")


@pytest.fixture
def doc(tmp_path, monkeypatch, capsys):
    """Saves a document and updates it. Gives the status, the new text and the messages."""
    monkeypatch.chdir(tmp_path)

    def run(text, name="notes.cm", check=False):
        path = Path(name)
        path.write_bytes(text.encode())
        status = update_all([path], check=check)
        after, messages = path.read_bytes(), capsys.readouterr().err
        if status == 0:  # Then a check passes, and a second run changes nothing.
            assert update_all([path], check=True) == update_all([path], check=False) == 0
            assert path.read_bytes() == after
            assert capsys.readouterr() == ("", "")
        return status, after.decode(), messages

    return run


def snapshot(folder):
    return {p: (p.read_bytes(), p.stat().st_mtime_ns) for p in folder.rglob("*") if p.is_file()}


def test_the_command_line_checks_and_writes(cli, tmp_path):
    path = tmp_path / "notes.md"
    path.write_text(STALE)
    checked = cli("doc", "--check", "notes.md")
    assert (checked.returncode, path.read_text()) == (1, STALE)
    assert checked.stdout == (
        "--- notes.md\n+++ notes.md\n@@ -3,5 +3,5 @@\n"
        " ```cm\n a -> b\n dsep a, b\n-#=> true\n+#=> false\n ```\n"
    )
    assert checked.stderr.startswith("notes.md:6: error: an answer is stale")
    assert (cli("doc", "notes.md").returncode, path.read_text()) == (0, FRESH)
    assert cli("doc", ".", "--check").returncode == 0
    assert cli("doc").returncode == 2


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("size {a}  # one\n\n# next\n", "size {a}  # one\n#=> 1\n\n# next\n"),
        ("size {a}; x = 5; x\n", "size {a}; x = 5; x\n#=> 1\n#=> 5\n"),
        ("  size {a,\n\tb}; 7\n", "  size {a,\n\tb}; 7\n  #=> 2\n  #=> 7\n"),
        ("#=> 0\nx = 5\n#=> 5\n#=> 6\nx\n\n#=> 4\n", "x = 5\nx\n#=> 5\n\n"),
        ("dag { a\n#=> 3\n}\n", "dag { a\n}\n"),
        ('size {"#=> 3"}  # see #=>\n', 'size {"#=> 3"}  # see #=>\n#=> 1\n'),
        ("a -> b; size {a}\nb -> c\n", "a -> b; size {a}\n#=> 1\nb -> c\n"),
        ("item 1 [error]\n", "item 1 [error]\n#=>  error\n"),
        ("1", "1\n#=> 1"),
        ("1\n#=> 2", "1\n#=> 1"),
        ("x = 1\n#=> 2", "x = 1"),
        ("\ufeff1\r\n2\r\n#=> 3", "\ufeff1\r\n#=> 1\r\n2\r\n#=> 2"),
        ("1\r2\n3\r\n#=> 3\n", "1\r#=> 1\r2\n#=> 2\n3\r\n#=> 3\n"),
        ("# \x0c \u2028 \x85\n1\n", "# \x0c \u2028 \x85\n1\n#=> 1\n"),
        ("", ""),
    ],
)
def test_answers_go_under_their_statements(doc, before, after):
    assert doc(before)[:2] == (0, after)


def test_each_line_of_a_result_is_marked(doc):
    first, *rest = doc("help parents\n")[1].splitlines()
    assert first == "help parents" and "#=>" in rest
    assert all(line.startswith("#=>") and line == line.rstrip() for line in rest)


def test_results_of_a_file_that_is_run_go_under_the_run(doc):
    Path("part.cm").write_text("\n\n\nsize {a}\nsize {a, b}\n")
    assert doc('run "part.cm"\n3\n')[1] == 'run "part.cm"\n#=> 1\n#=> 2\n3\n#=> 3\n'


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("parents q", "`q` is not a variable"),
        ("b -> a", "cycle"),
        ("a -> $", "unexpected `$`"),
        ("dag {\n  c -> d", "never closed"),
        ("dag {\n  c -> $ # }\n  d\n}", "unexpected `$`"),
        ("<a>,\n  $,\n  <b>", "unexpected `$`"),
        ('load "absent.dag"', "cannot read absent.dag:"),
        ("assert dsep a, b; assert false", "assertion failed: this is false"),
    ],
)
def test_an_expected_error_gets_its_message(doc, statement, message):
    status, text, _ = doc(f"a -> b\n{statement}\n#=> error\nparents b\n")
    assert status == 0
    assert text.startswith(f"a -> b\n{statement}\n#=> error: ")
    assert message in text and text.endswith("\nparents b\n#=> {a}\n")


def test_a_long_faulty_statement_is_parsed_only_a_few_times(doc, monkeypatch):
    parses = []
    monkeypatch.setattr(passages, "parse", lambda source: parses.append(1) or parse(source))
    assert doc("<a>,\n\n" * 100 + "$\n#=> error\n", check=True)[0] == 1
    assert len(parses) < 10


def test_a_message_does_not_depend_on_the_lines_above(doc):
    assert doc("#=> 1\n}\n#=> error\n")[1] == doc("}\n#=> error\n")[1]


def test_a_changed_message_is_stale(doc):
    assert doc("nothing_here\n#=> error: another cause\n", check=True)[0] == 1


@pytest.mark.parametrize(
    ("text", "status", "opening"),
    [
        ("1\nsize {a}\n#=> error\n", 1, "notes.cm:2:1: assertion failed: this was expected to"),
        ("1\nassert 1 == 2\n", 1, "notes.cm:2:8: assertion failed"),
        ("1\nqqq\nrrr\n#=> error\n", 2, "notes.cm:2:1: error: nothing is named `qqq`"),
        ("1\na -> $\nrrr\n#=> error\n", 2, "notes.cm:2:6: error: unexpected `$`"),
        ("#=> error\n", 2, "notes.cm:1:1: error: there is no statement above"),
        ("1\nsize {a} #=> 2\n", 2, "notes.cm:2:10: error: an answer needs a line of its own"),
        ("1\ngraphs {a, b, c, d, e, f}\n", 2, "notes.cm:2:1: error: the listing has more than"),
    ],
)
@pytest.mark.parametrize("check", [False, True])
def test_a_failure_leaves_the_file_alone(doc, text, status, opening, check):
    found = doc(text, check=check)
    assert found[:2] == (status, text)
    assert found[2].startswith(opening)


def test_an_error_points_at_the_line_and_column_of_the_document(doc):
    text = "Text\n\n> 1. ```cm\n>    a -> b\n>    parents q\n>    ```\n"
    assert doc(text, "notes.md")[2].splitlines()[:3] == [
        "notes.md:5:14: error: `q` is not a variable of the model",
        "  5 | >    parents q",
        "    |              ^",
    ]


def test_arrows_over_many_blocks_are_built_once(doc, monkeypatch):
    builds, build = [], Draft.build
    monkeypatch.setattr(Draft, "build", lambda *given: builds.append(1) or build(*given))
    text = "".join(f"- ```cm\n  v{n} -> v{n + 1}\n  ```\n" for n in range(50))
    assert doc(text + "```cm\nassert false\n```\n", "notes.md")[0] == 1
    assert len(builds) == 1
    assert doc(text + "```cm\nv50 -> v0\n```\n", "notes.md")[2].startswith("notes.md:152:")


def test_a_statement_does_not_run_on_into_the_next_block(doc):
    assert "never closed" in doc("```cm\ndag {\n```\n```cm\n}\n```\n", "notes.md")[2]


@pytest.mark.parametrize("name", ["g.cm", "g.cm.gz"])
@pytest.mark.parametrize("leftover", [None, b"dag { b -> a }"])
def test_a_check_reads_back_what_it_would_have_saved(doc, tmp_path, name, leftover):
    text = f'a -> b\nsave "{name}"\nload "./{name}"\nparents b\n#=> {{a}}\n'
    Path("notes.cm").write_text(text)
    if leftover:
        Path(name).write_bytes(leftover)
    before = snapshot(tmp_path)
    assert update_all([Path("notes.cm")], check=True) == 0
    assert snapshot(tmp_path) == before
    assert doc(text)[0] == 0
    assert Path(name).read_bytes() != leftover


def test_a_check_fails_where_the_write_would(doc):
    text = 'a -> b\nsave "absent/g.cm"\n'
    assert doc(text, check=True) == doc(text)
    assert "cannot write" in doc(text, check=True)[2]


def test_a_document_that_changes_during_the_run_is_not_overwritten(doc):
    status, text, messages = doc('a -> b\nsave "notes.cm"\n1\n')
    assert status == 2 and "changed while" in messages and "save" not in text


def test_paths_start_from_the_folder_of_the_document(cli, tmp_path):
    (tmp_path / "part").mkdir()
    (tmp_path / "part/g.dag").write_text("dag { a -> b }")
    path = tmp_path / "part/notes.cm"
    path.write_text('load "g.dag"\nparents b\nload "part/g.dag"\n#=> error\n')
    assert cli("doc", "part").returncode == 0
    assert "#=> {a}\n" in path.read_text()
    assert "#=> error: cannot read part/g.dag:" in path.read_text()
    assert cli("doc", "--check", path).returncode == 0


def test_the_mode_and_a_link_are_kept(tmp_path):
    real, link = tmp_path / "real.md", tmp_path / "link.md"
    real.write_text(STALE)
    real.chmod(0o640)
    link.symlink_to(real)
    assert update_all([link], check=False) == 0
    assert link.is_symlink() and real.read_text() == FRESH
    assert real.stat().st_mode & 0o777 == 0o640
    assert sorted(tmp_path.iterdir()) == [link, real]


def test_a_folder_is_walked_and_a_bad_file_does_not_stop_the_rest(tmp_path, capsys):
    done, passed_over = ["b.md", "deep/er/c.QMD"], [".hidden/d.md", "_build/e.md", "f.txt"]
    for name in done + passed_over:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(STALE)
    (tmp_path / "a.md").write_bytes(b"\xff")
    (tmp_path / "z.cm").write_text("parents b\n")  # Each file has its own session.
    assert update_all([tmp_path, tmp_path / "f.txt", tmp_path / "no.md"], check=False) == 2
    assert {(tmp_path / name).read_text() for name in done} == {FRESH}
    assert {(tmp_path / name).read_text() for name in passed_over} == {STALE}
    messages = capsys.readouterr().err
    for cause in ("a.md is not UTF-8", "z.cm:1:", "what kind of document", "cannot read"):
        assert cause in messages


@pytest.mark.skipif(not shutil.which("git"), reason="git applies the diff")
def test_the_diff_applies(tmp_path):
    rng, diffs, wanted = random.Random(0), [], {}
    for name in map(str, range(40)):
        lines = [f"{n}\n" for n in range(60)] + ["end"]
        starts = sorted(rng.sample(range(0, 58, 3), rng.randint(1, 6)))
        edits = [Edit(n, n + rng.randint(0, 2), ["new\n"] * rng.randint(1, 3)) for n in starts]
        (tmp_path / name).write_text("".join(lines))
        diffs.append(unified_diff(name, lines, edits))
        wanted[name] = edited(lines, edits)
    patch = "".join(diffs).encode()
    subprocess.run(["git", "apply", "-p0"], input=patch, cwd=tmp_path, check=True)
    assert {name: (tmp_path / name).read_text() for name in wanted} == wanted


def test_the_pre_commit_hooks(cli, tmp_path):
    yaml = pytest.importorskip("yaml")
    hooks = yaml.safe_load((Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text())
    write, check = (shlex.split(hook["entry"])[1:] for hook in hooks)
    (tmp_path / "notes.md").write_text(STALE)
    assert [cli(*entry, "notes.md").returncode for entry in (check, write, check)] == [1, 0, 0]
