import subprocess
import sys
from pathlib import Path

import pytest

from cmlang.language.registry import all_commands

PAGE = Path(__file__).parents[2] / "docs" / "commands.md"


def test_the_reference_is_up_to_date(tmp_path):
    pytest.importorskip("pygraphviz")  # The examples draw.
    command = [sys.executable, "-m", "cmlang.frontends.reference", "commands.md"]
    subprocess.run(command, cwd=tmp_path, check=True)
    assert [path.name for path in tmp_path.iterdir()] == ["commands.md"]
    fresh = (tmp_path / "commands.md").read_text(encoding="utf-8")
    assert all(f"\n### {command.name}\n" in fresh for command in all_commands())
    assert "\nsize {a, b, c}\n#=> 3\n" in fresh
    advice = "run `python -m cmlang.frontends.reference docs/commands.md`"
    assert PAGE.read_text(encoding="utf-8") == fresh, advice
