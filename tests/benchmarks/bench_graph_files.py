"""Reading a graph from a file, up to the set of its arrows."""

import tempfile
from pathlib import Path

import networkx as nx
import pydot
import pygraphviz
from pgmpy.base import DAG

import cmlang
from tests.benchmarks.harness import Contender, bnlearn_arrows, race, random_arrows


def _graphviz(path):
    return _acyclic(nx.DiGraph(pygraphviz.AGraph(str(path)).edges()))


def _pydot(path):
    return _acyclic(nx.DiGraph(nx.nx_pydot.from_pydot(pydot.graph_from_dot_file(path)[0])))


def _edge_list(path):
    rows = path.read_text().splitlines()[1:]
    return _acyclic(nx.parse_edgelist(rows, delimiter=",", create_using=nx.DiGraph, data=False))


def _acyclic(graph):
    """cmlang refuses a cycle as it reads, so a peer that does not is asked to look for one."""
    assert nx.is_directed_acyclic_graph(graph)
    return set(graph.edges)


PEERS = {
    "dagitty": {"pgmpy": lambda path: set(DAG.from_dagitty(filename=str(path)).edges)},
    "dot": {"pygraphviz": _graphviz, "pydot": _pydot},
    "csv": {"networkx": _edge_list},
}
SLOW = ("pgmpy", "pydot")


def rows():
    cases = {"alarm": bnlearn_arrows("alarm"), "10,000 nodes": random_arrows(10_000)}
    with tempfile.TemporaryDirectory() as folder:
        for name, readers in PEERS.items():
            for case, arrows in cases.items():
                path = Path(folder, f"graph.{name}")
                cmlang.save(cmlang.Dag(arrows), path)
                ours = Contender("cmlang", path.resolve, lambda file: cmlang.load(file).arrows)
                peers = [
                    Contender(peer, path.resolve, read)
                    for peer, read in readers.items()
                    if case == "alarm" or peer not in SLOW
                ]
                if peers:
                    yield race(f"Reading {name}", case, ours, peers)
