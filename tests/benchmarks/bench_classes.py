"""`essential`, `equiv` and `count`."""

import random
import warnings

import cliquepicking

import cmlang
from tests.benchmarks.harness import Contender, bnlearn_arrows, race, random_arrows

with warnings.catch_warnings(action="ignore"):
    import causaldag


def essential_row(case, arrows):
    def same(ours, theirs):
        return ours.arrows == theirs.arcs and set(map(frozenset, ours.edges)) == theirs.edges

    ours = Contender("cmlang", lambda: cmlang.Dag(arrows), cmlang.essential)
    peer = Contender("causaldag", lambda: causaldag.DAG(arcs=set(arrows)), causaldag.DAG.cpdag)
    return race("`essential`", case, ours, [peer], 4, rounds=15, same=same)


def equiv_row(case, arrows):
    """Against a random member of the class, so that no early exit helps either side."""
    pair = arrows, sorted(cmlang.member(cmlang.Dag(arrows), seed=1).arrows)

    def theirs(dags):
        p, q = dags
        return p.skeleton == q.skeleton and p.arcs_in_vstructures() == q.arcs_in_vstructures()

    ours = Contender(
        "cmlang", lambda: list(map(cmlang.Dag, pair)), lambda dags: cmlang.equiv(*dags)
    )
    peer = Contender("causaldag", lambda: [causaldag.DAG(arcs=set(a)) for a in pair], theirs)
    return race("`equiv`", case, ours, [peer], 4, rounds=15)


def chordal_edges(size, widest):
    """Each node joins a random part of a random earlier clique, of at most `widest` nodes."""
    rng, cliques, edges = random.Random(1), [[0]], []
    for node in range(1, size):
        host = rng.choice(cliques[-20:])
        kept = rng.sample(host, min(widest, rng.randint(max(1, len(host) - 1), len(host))))
        edges += [(other, node) for other in kept]
        cliques.append([*kept, node])
    return edges


def count_row(case, edges):
    """Both start from the essential graph, which is the chordal graph itself."""
    named = [(f"v{a}", f"v{b}") for a, b in edges]
    both_ways = edges + [edge[::-1] for edge in edges]
    ours = Contender("cmlang", lambda: cmlang.Pdag(edges=named), cmlang.count)
    peer = Contender("cliquepicking", lambda: both_ways, cliquepicking.mec_size)
    return race("`count`", case, ours, [peer], 0.2)


def rows():
    graphs = {
        "andes, 220 nodes": bnlearn_arrows("andes"),
        "munin, 1,041 nodes": bnlearn_arrows("munin"),
        "random, 10,000 nodes": random_arrows(10_000),
        "tree, 1,000 nodes": random_arrows(1000, most_parents=1),
    }
    for row in (essential_row, equiv_row):
        yield from (row(case, arrows) for case, arrows in graphs.items())
    for widest in (2, 10, 40):
        yield count_row(
            f"chordal, 1,000 nodes, cliques up to {widest + 1}", chordal_edges(1000, widest)
        )
