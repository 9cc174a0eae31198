"""One small query as a whole process, against merely importing the lightest peer."""

import compileall
import subprocess
import sys
from pathlib import Path

import cmlang
from tests.benchmarks.harness import Contender, race


def process(name, *command):
    return Contender(name, tuple, lambda _: subprocess.run(command, capture_output=True).returncode)


def rows():
    compileall.compile_dir(Path(cmlang.__file__).parent, quiet=1)  # As an installation does.
    ours = process("cmlang", Path(sys.executable).with_name("cmlang"), "-c", "a -> b; dsep a, b")
    peer = process("`import networkx`", sys.executable, "-c", "import networkx")
    yield race("start-up", "`a -> b; dsep a, b`", ours, [peer], 1.2, rounds=20)
