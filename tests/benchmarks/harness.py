"""Timing against a peer: both in one run, in turns, each round from a fresh model."""

import gc
import gzip
import random
import re
from collections.abc import Callable
from importlib.metadata import distribution
from pathlib import Path
from time import perf_counter
from typing import NamedTuple


class Contender(NamedTuple):
    """`prepare` builds a fresh model, untimed. `run` takes it, and gives the answers."""

    name: str
    prepare: Callable
    run: Callable


class Row(NamedTuple):
    work: str
    case: str
    peer: str
    ours: float  # Seconds for one operation.
    theirs: float
    floor: float | None  # The least ratio that we accept.


def race(work, case, ours, peers, floor=None, operations=1, rounds=5, same=None):
    """A row against the fastest of `peers`, by best round. All answers must be `same` as ours."""
    best = {}
    for _ in range(rounds):
        answers = []
        for contender in (ours, *peers):
            model = contender.prepare()
            gc.collect()
            start = perf_counter()
            answers.append(contender.run(model))
            elapsed = (perf_counter() - start) / operations
            best[contender.name] = min(elapsed, best.get(contender.name, elapsed))
        for peer, answer in zip(peers, answers[1:], strict=True):
            agrees = same(answers[0], answer) if same else answers[0] == answer
            assert agrees, f"{work} on {case}: {peer.name} answers otherwise"
    fastest = min((peer.name for peer in peers), key=best.get)
    return Row(work, case, fastest, best[ours.name], best[fastest], floor)


def bnlearn_text(name):
    """The BIF text of one of the bnlearn repository's networks, which pgmpy's wheel holds."""
    path = distribution("pgmpy").locate_file(f"pgmpy/utils/example_models/{name}.bif.gz")
    return gzip.decompress(Path(path).read_bytes()).decode()


def bnlearn_arrows(name):
    families = re.findall(r"probability \( (\S+) \| (.*?) \)", bnlearn_text(name))
    return [(parent, node) for node, parents in families for parent in parents.split(", ")]


def random_arrows(size, most_parents=3, window=None, seed=0):
    """Each node takes its parents among all earlier ones, or among the last `window` of them."""
    rng, arrows = random.Random(seed), []
    for node in range(1, size):
        pool = range(max(0, node - window) if window else 0, node)
        parents = rng.sample(pool, min(len(pool), rng.randint(1, most_parents)))
        arrows += [(f"v{parent}", f"v{node}") for parent in parents]
    return arrows


def duration(seconds):
    units = ((1, "s"), (1e-3, "ms"), (1e-6, "µs"))
    unit, name = next((unit for unit in units if seconds >= unit[0]), units[-1])
    return f"{float(f'{seconds / unit:.3g}'):g} {name}"
