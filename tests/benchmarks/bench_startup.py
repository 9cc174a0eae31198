"""One small query as a whole process, against merely importing the lightest peer."""

import compileall
import subprocess
import sys
from pathlib import Path

import cmlang
from tests.benchmarks.harness import Contender, race

CMLANG = Path(sys.executable).with_name("cmlang")


def process(name, *command):
    def compile_as_an_installation_does():
        compileall.compile_dir(Path(cmlang.__file__).parent, quiet=1)

    def run(_):
        subprocess.run(command, capture_output=True, check=True)

    return Contender(name, compile_as_an_installation_does, run)


def rows():
    ours = process("cmlang", CMLANG, "-c", "a -> b; dsep a, b")
    peer = process("`import networkx`", sys.executable, "-c", "import networkx")
    yield race("start-up", "`a -> b; dsep a, b`", ours, [peer], 1.2, rounds=20)
