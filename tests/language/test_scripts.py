"""Runs each script in `scripts/`. Their `#=>` lines are checked with those of the docs."""

from pathlib import Path

import pytest

import cmlang

SCRIPTS = sorted((Path(__file__).parent / "scripts").glob("*.cm"))


@pytest.mark.parametrize(
    "script", [s for s in SCRIPTS if "#=> error" not in s.read_text("utf-8")], ids=lambda s: s.stem
)
def test_each_assertion_holds(script, cli):
    assert "assert" in script.read_text("utf-8")
    finished = cli(script)
    assert (finished.returncode, finished.stderr) == (0, "")


def test_a_failed_assertion_in_a_script_block_reaches_python():
    session = cmlang.Session()
    (script,) = session.run("script T { swap 2; assert reduced }; T")
    with pytest.raises(cmlang.AssertionFailed, match="brings in no variable"):
        cmlang.apply(cmlang.Structure([["a"], ["a", "b"]]), script)
