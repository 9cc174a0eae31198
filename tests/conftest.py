import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session", autouse=True)
def private_folders(tmp_path_factory):
    """Keep the parser's cache and the REPL's history out of the real home folder."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
        yield


@pytest.fixture(scope="session")
def corpus():
    """Public files written by other programs. They keep their licences, so they live outside."""
    folder = Path(os.environ.get("CMLANG_CORPUS", ROOT.parent / "shared" / "corpus"))
    if not folder.is_dir():
        pytest.skip("the corpus of public files is absent")
    return folder


@pytest.fixture(scope="session")
def expected(corpus):
    return json.loads((corpus / "expected.json").read_text(encoding="utf-8"))


@pytest.fixture(scope="session")
def cases(corpus):
    return json.loads((corpus / "cases.json").read_text(encoding="utf-8"))


@pytest.fixture
def cli(tmp_path):
    """Runs the real command line in the test's own folder."""

    def run(*arguments, stdin="", env=None):
        return subprocess.run(
            [sys.executable, "-m", "cmlang", *map(str, arguments)],
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            cwd=tmp_path,
            env={**os.environ, **(env or {})},
            timeout=120,
        )

    return run
