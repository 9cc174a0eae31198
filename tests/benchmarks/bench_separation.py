"""`dsep` and `separator`. Half the queries are separated: a node against a non-descendant, given
its parents. The others are random, with up to four given nodes.
"""

import random
import warnings

import ciflypy
import networkx as nx

import cmlang
from tests.benchmarks.harness import Contender, bnlearn_arrows, race, random_arrows

QUERIES = 1000
RULES = """
EDGES --> <--
SETS X, Z
START <-- AT X
OUTPUT ...

--> | <-- | current in Z
... | ... | current not in Z
"""


def queries(arrows, count):
    graph, rng, asked = nx.DiGraph(arrows), random.Random(1), []
    rank = {node: place for place, node in enumerate(nx.topological_sort(graph))}
    nodes = list(rank)
    while len(asked) < count:
        x, y, *given = rng.sample(nodes, rng.randint(2, 6))
        if len(asked) % 2:
            y, x = sorted((x, y), key=rank.get)
            given = list(graph.predecessors(x))
        if y not in given:
            asked.append((x, y, given))
    return asked


def our_dsep(arrows, asked):
    def run(dag):
        return [cmlang.dsep(dag, x, y, given) for x, y, given in asked]

    return Contender("cmlang", lambda: cmlang.Dag(arrows), run)


def cifly_dsep(arrows, asked):
    """Its graph, its rule table and the numbers of the nodes are all made beforehand."""
    number = {node: k for k, node in enumerate(nx.DiGraph(arrows))}
    table = ciflypy.Ruletable(RULES, table_as_string=True)
    numbered = [(number[x], number[y], [number[v] for v in given]) for x, y, given in asked]
    return Contender(
        "ciflypy",
        lambda: ciflypy.Graph({"-->": [(number[a], number[b]) for a, b in arrows]}, table),
        lambda g: [y not in ciflypy.reach(g, {"X": x, "Z": z}, table) for x, y, z in numbered],
    )


def networkx_dsep(arrows, asked):
    def run(graph):
        return [nx.is_d_separator(graph, x, y, set(given)) for x, y, given in asked]

    return Contender("networkx", lambda: nx.DiGraph(arrows), run)


def dsep_rows():
    graphs = [
        ("alarm, 37 nodes", bnlearn_arrows("alarm"), 0.5),
        ("andes, 220 nodes", bnlearn_arrows("andes"), 0.5),
        ("link, 714 nodes", bnlearn_arrows("link"), 2),
        ("munin, 1,041 nodes", bnlearn_arrows("munin"), 2),
        ("random, 1,000 nodes", random_arrows(1000), 2),
        ("random, 10,000 nodes", random_arrows(10_000), 2),
        ("dense, 10,000 nodes", random_arrows(10_000, most_parents=9), 2),
        ("deep and narrow, 1,000 nodes", random_arrows(1000, window=8), 1),
        ("deep and narrow, 10,000 nodes", random_arrows(10_000, window=8), 1),
        ("chain, 10,000 nodes", random_arrows(10_000, most_parents=1, window=1), 1),
    ]
    for case, arrows, floor in graphs:
        asked = queries(arrows, QUERIES)
        ours = our_dsep(arrows, asked)
        yield race("`dsep`", case, ours, [cifly_dsep(arrows, asked)], floor, QUERIES)
        if floor < 1:
            yield race("`dsep`", case, ours, [networkx_dsep(arrows, asked)], 5, QUERIES)


def separator_row(case, arrows):
    with warnings.catch_warnings(action="ignore"):
        from pgmpy.base import DAG

    graph = nx.DiGraph(arrows)
    pairs = [(x, y) for x, y, _ in queries(arrows, 60) if y not in nx.all_neighbors(graph, x)]

    def contender(name, kind, find):
        return Contender(name, lambda: kind(arrows), lambda g: [find(g, x, y) for x, y in pairs])

    def are_minimal(*answers):
        """There may be several right answers, so each is checked on its own."""
        dag = cmlang.Dag(arrows)
        return all(
            cmlang.dsep(dag, x, y, z) and not any(cmlang.dsep(dag, x, y, z - {v}) for v in z)
            for sets in answers
            for (x, y), z in zip(pairs, sets, strict=True)
        )

    ours = contender("cmlang", cmlang.Dag, cmlang.separator)
    peers = [
        contender("networkx", nx.DiGraph, nx.find_minimal_d_separator),
        contender("pgmpy", DAG, DAG.minimal_dseparator),
    ]
    return race("`separator`", case, ours, peers, 5, len(pairs), rounds=3, same=are_minimal)


def rows():
    yield from dsep_rows()
    yield separator_row("andes, 220 nodes", bnlearn_arrows("andes"))
    yield separator_row("munin, 1,041 nodes", bnlearn_arrows("munin"))
    yield separator_row("random, 2,000 nodes", random_arrows(2000))
    yield separator_row("deep and narrow, 200 nodes", random_arrows(200, window=8))
