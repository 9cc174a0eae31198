"""Input past each limit is refused, in a process with little memory and processor time."""

import gzip
import os
import subprocess
import sys
from itertools import product

import pytest

from cmlang import limits

resource = pytest.importorskip("resource")

MEMORY_BYTES = 1_500_000_000
PROCESSOR_SECONDS = 60  # Far above what any case needs, and far below what doing the work would.


def names(count, letter="v"):
    return ", ".join(f"{letter}{k}" for k in range(count))


def chain(count):
    return names(count).replace(",", " ->")


def grid(side):
    cells = product(range(side), repeat=2)
    return "; ".join(f"v{a}_{b} -> {{v{a + 1}_{b}, v{a}_{b + 1}}}" for a, b in cells)


CASES = {
    "file": ('run "large.cm"', "64 MB"),
    "unpacked file": ('load "bomb.bif.gz"', "64 MB"),
    "brackets": ("(" * 1_000_000, "64 deep"),
    "groups in a file": ('load "deep.dag"', "64 deep"),
    "files that run one another": ('run "0.cm"', "64 deep"),
    "links": (f"{{{names(9999)}}} -> {{{names(9999, 'w')}}}", "5,000,000"),
    "links of a column": (f"todag <{names(9999)}>", "5,000,000"),
    "marriages": (f"{{{names(9999)}}} -> w; moral", "5,000,000"),
    "digits": ("9" * 1_000_001, "1,000,000 digits"),
    "listed variables": (f"dags {names(13)}", "at most 12"),
    "printed items": (f"dags {names(12)}", "10,000 items"),
    "printed items of unknown number": (f"{chain(40)}; independencies", "10,000 items"),
    "taken items": (f"take 1000001 (dags {names(12)})", "1,000,000"),
    "immoralities": (f"{{{names(9999)}}} -> w; immoralities", "1,000,000"),
    "local statements": (f"{chain(9999)}; local", "5,000,000"),
    "persegram": (f"{chain(9999)}; persegram (tostructure)", "5,000,000"),
    "chain rule": (f"{chain(9999)}; why factorization", "5,000,000"),
    "characteristic imset": (f"characteristic <{names(99)}>", "5,000,000"),
    "table": (f"random <{names(40)}>", "3 GB"),
    "joint": (f"{chain(40)}; joint (random)", "3 GB"),
    "marginals": (f"{grid(40)}; marginals (random)", "3 GB"),
    "sample": (f"{chain(40)}; sample 99999999999 in (random)", "3 GB"),
    "picture": (f'{chain(9999)}; draw "g.svg"', "1,200"),
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("limits")
    with (folder / "large.cm").open("wb") as file:
        file.truncate(20 * limits.FILE_BYTES)
    (folder / "bomb.bif.gz").write_bytes(gzip.compress(bytes(2**24)) * 200)
    (folder / "deep.dag").write_text("a -> " + "{" * 10_000 + "b" + "}" * 10_000)
    for number in range(100):
        (folder / f"{number}.cm").write_text(f'run "{number + 1}.cm"')
    return folder


def capped():
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (PROCESSOR_SECONDS, PROCESSOR_SECONDS))


@pytest.mark.parametrize(("program", "limit"), CASES.values(), ids=list(CASES))
def test_input_past_a_limit_is_refused(program, limit, folder):
    finished = subprocess.run(
        [sys.executable, "-m", "cmlang"],
        input=program,
        capture_output=True,
        encoding="utf-8",
        cwd=folder,
        env={**os.environ, "OPENBLAS_NUM_THREADS": "1"},  # Each thread reserves address space.
        preexec_fn=capped,
    )
    assert (finished.returncode, finished.stdout) == (2, "")
    assert limit in finished.stderr.partition("\n")[0]
