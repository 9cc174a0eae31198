"""The answers in the project's own documents and scripts are true."""

from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("name", ["README.md", "docs", "examples", "tests/language/scripts"])
def test_the_answers_are_up_to_date(cli, name):
    done = cli("doc", "--check", ROOT / name)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "there are no documents" not in done.stderr
