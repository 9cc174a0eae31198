"""The same work through a script and through the command line. A peer is a Python program."""

import json
import sys
import tempfile
from pathlib import Path

import cmlang
from tests.benchmarks.bench_separation import QUERIES, cifly_dsep, networkx_dsep, queries
from tests.benchmarks.bench_startup import CMLANG, process
from tests.benchmarks.harness import Contender, bnlearn_arrows, bnlearn_text, race

NETWORKX = """
import json, sys, networkx as nx
arrows, asked = json.load(open(sys.argv[1]))
graph = nx.DiGraph(arrows)
print([nx.is_d_separator(graph, x, y, set(given)) for x, y, given in asked])
"""
PYAGRUM = """
import sys, pyagrum
network = pyagrum.loadBN(sys.argv[1])
engine = pyagrum.ShaferShenoyInference(network)
print([engine.posterior(name).tolist() for name in network.names()])
"""


def separation_rows(folder):
    arrows = bnlearn_arrows("munin")
    asked = queries(arrows, QUERIES)
    model = "".join(f"{a} -> {b}\n" for a, b in arrows)
    script = "".join(f"dsep {x}, {y} | {{{', '.join(given)}}}\n" for x, y, given in asked)

    def session():
        fresh = cmlang.Session()
        fresh.run(model)
        return fresh

    ours = Contender("cmlang", session, lambda fresh: fresh.run(script))
    for peer in (cifly_dsep(arrows, asked), networkx_dsep(arrows, asked)):
        yield race("`dsep` in a script", "munin", ours, [peer], operations=QUERIES, rounds=3)
    (folder / "ask.cm").write_text(model + script)
    (folder / "ask.json").write_text(json.dumps([arrows, asked]))
    ours = process("cmlang", CMLANG, folder / "ask.cm")
    peer = process("networkx", sys.executable, "-c", NETWORKX, folder / "ask.json")
    yield race("`dsep`, whole process", f"munin, {QUERIES:,} queries", ours, [peer], rounds=3)


def rows():
    with tempfile.TemporaryDirectory() as name:
        yield from separation_rows(folder := Path(name))
        for network in ("alarm", "munin"):
            (file := folder / f"{network}.bif").write_text(bnlearn_text(network))
            ours = process("cmlang", CMLANG, file, "-c", "marginals")
            peer = process("pyAgrum", sys.executable, "-c", PYAGRUM, file)
            yield race("BIF and `marginals`, whole process", network, ours, [peer], rounds=3)
