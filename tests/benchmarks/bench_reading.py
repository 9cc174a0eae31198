"""Reading networks from files: bnlearn's own BIF, and the other formats as pyAgrum writes them."""

from pathlib import Path
from tempfile import TemporaryDirectory

import pyagrum
from pgmpy.readwrite import XDSLReader, XMLBIFReader

import cmlang
from tests.benchmarks.harness import Contender, bnlearn_text, race

NETWORKS = ["alarm", "hepar2", "pigs", "water", "link", "munin", "pathfinder", "barley", "diabetes"]
FORMATS = {"BIF": "bif", "Hugin NET": "net", "XMLBIF": "bifxml", "XDSL": "xdsl"}
# pgmpy keeps up only on XML. On the two text formats it is many times slower than pyAgrum.
PGMPY_READERS = {"XMLBIF": XMLBIFReader, "XDSL": XDSLReader}
LARGE = 200_000


def same_graph(ours, theirs):
    if not isinstance(theirs, pyagrum.BayesNet):
        return ours.scope == set(theirs.nodes) and ours.structure.arrows == set(theirs.edges)
    named = {(theirs.variable(a).name(), theirs.variable(b).name()) for a, b in theirs.arcs()}
    return ours.scope == set(theirs.names()) and ours.structure.arrows == named


def reading(format_name, path):
    size = path.stat().st_size
    floor = 2 if size >= LARGE else 0.5 if format_name == "BIF" else None
    ours = Contender("cmlang", lambda: str(path), cmlang.load)
    peers = [Contender("pyagrum.loadBN", lambda: str(path), pyagrum.loadBN)]
    if reader := PGMPY_READERS.get(format_name):
        name = f"pgmpy {reader.__name__}"
        peers.append(Contender(name, lambda: str(path), lambda file: reader(file).get_model()))
    case = f"{path.stem}, {size // 1000:,} KB"
    return race(f"Read {format_name}", case, ours, peers, floor, same=same_graph)


def rows():
    with TemporaryDirectory() as folder:
        for format_name, extension in FORMATS.items():
            for name in NETWORKS:
                path, original = Path(folder, f"{name}.{extension}"), Path(folder, f"{name}.bif")
                if path == original:
                    path.write_text(bnlearn_text(name), encoding="utf-8")
                else:
                    pyagrum.saveBN(pyagrum.loadBN(str(original)), str(path))
                yield reading(format_name, path)
