import random
from itertools import combinations

import networkx as nx
import pytest

import cmlang
from cmlang import Dag, Graph, Structure, Triple
from cmlang.algorithms.bitsets import AncestorBits
from cmlang.algorithms.separation import Judge
from tests.benchmarks.harness import random_arrows
from tests.support import (
    all_paths,
    dag_by_algorithm_10,
    is_open,
    random_dag,
    random_graph,
    random_question,
    random_structure,
    reachable_down,
    separated_by_paths,
    subsets,
)


def random_cases(seed, count):
    """A model of any kind, the graph that defines its independencies, and a question."""
    rng = random.Random(seed)
    for number in range(count):
        size = rng.randint(2, 7)
        if number % 4 == 0:
            model = random_structure(rng, size)
            graph = dag_by_algorithm_10(model)
        elif number % 4 == 1:
            model = graph = random_graph(rng, size)
        else:
            model = graph = random_dag(rng, size, bidirected=0.15 * (number % 2))
        yield model, graph, *random_question(rng, model.scope)


def test_dsep_agrees_with_the_definition_by_paths():
    for model, graph, x, y, given in random_cases(1, 3000):
        assert cmlang.dsep(model, x, y, given) == separated_by_paths(graph, x, y, given)


def test_dsep_agrees_with_the_moral_ancestral_graph_and_with_networkx():
    rng = random.Random(2)
    for _ in range(1500):
        structure = random_structure(rng, rng.randint(2, 14))
        x, y, given = random_question(rng, structure.scope)
        graph = dag_by_algorithm_10(structure).to_networkx()
        ancestral = (x | y | given).union(*(nx.ancestors(graph, v) for v in x | y | given))
        moral = nx.moral_graph(graph.subgraph(ancestral)).subgraph(ancestral - given)
        apart = not any(nx.has_path(moral, a, b) for a in x for b in y)
        assert cmlang.dsep(structure, x, y, given) == apart == nx.is_d_separator(graph, x, y, given)


@pytest.mark.parametrize("size", [30, 300])
def test_dsep_agrees_with_connected_on_larger_sparse_dags(size):
    rng = random.Random(size)
    for _ in range(3000 // size):
        dag = random_dag(rng, size, rng.uniform(1, 4) / size, names=[f"v{k}" for k in range(size)])
        for _ in range(size // 3):
            x, *given = rng.sample(dag.nodes, rng.randint(1, 9))
            reached = cmlang.connected(dag, x, given)
            for y in rng.sample(sorted(dag.scope - {x, *given}), 10):
                assert cmlang.dsep(dag, x, y, given) == (y not in reached)


@pytest.mark.parametrize("window", [2, 6, 60])
def test_the_search_and_the_bits_agree_on_deep_and_on_wide_dags(window):
    rng = random.Random(window)
    for _ in range(40):
        dag = Dag(random_arrows(60, window=window, seed=rng.random()))
        judge, bits = Judge(dag), AncestorBits(dag.parents, dag.depth)
        for _ in range(100):
            names = rng.sample(dag.nodes, rng.randint(4, 20))
            x, y, given = map(frozenset, (names[: rng.randint(1, 2)], names[2:3], names[4:]))
            truth = y.isdisjoint(cmlang.connected(dag, x, given))
            assert judge.search(x, y, given) == bits.separated(x, y, given) == truth


def test_connected_lists_what_is_not_separated():
    for model, graph, x, _, given in random_cases(3, 600):
        rest = model.scope - x - given
        joined = {v for v in rest if not separated_by_paths(graph, x, {v}, given)}
        assert cmlang.connected(model, x, given) == joined


def test_each_reason_can_be_checked():
    for model, graph, x, y, given in random_cases(4, 3000):
        reason = cmlang.why(cmlang.dsep, model, x, y, given)
        assert reason.verdict == cmlang.dsep(model, x, y, given)
        (check_cut if reason.verdict else check_path)(reason, graph, x, y, given)


def check_path(reason, graph, x, y, given):
    assert reason.route in all_paths(graph, x, y)
    assert is_open(graph, reason.route, given)
    assert [collider for collider, _ in reason.openers] == list(reason.route.colliders)
    for collider, opener in reason.openers:
        assert opener in given & reachable_down(graph, collider)


def check_cut(reason, graph, x, y, given):
    near, far = reason.sides
    assert x <= near and y <= far
    assert sorted([*near, *far, *given]) == sorted(reason.ancestral)
    joined = [{a, b} for a, _, b in graph.links] + [married for _, married in reason.married]
    assert not any(nodes & near and nodes & far for nodes in joined)
    if isinstance(graph, Graph):
        return
    assert reason.ancestral == {
        v for v in graph.nodes if reachable_down(graph, v) & (x | y | given)
    }
    for node in reason.ancestral:
        if len(graph.parents[node]) > 1:
            assert any(graph.parents[node] <= married for _, married in reason.married)


def test_independencies_lists_each_elementary_triple_once():
    for model, graph, *_ in random_cases(5, 120):
        if len(model.scope) > 5:
            continue
        holding = [
            Triple(a, b, given)
            for a, b in combinations(model.variables, 2)
            for given in subsets(model.scope - {a, b})
            if separated_by_paths(graph, {a}, {b}, given)
        ]
        listed = list(cmlang.independencies(model))
        assert len(listed) == len(holding) and set(listed) == set(holding)


def test_local_statements_are_those_of_the_lecture():
    rng = random.Random(6)
    for _ in range(200):
        dag = random_dag(rng, rng.randint(1, 7))
        rest = {v: dag.scope - reachable_down(dag, v) - dag.parents[v] for v in dag.nodes}
        statements = {Triple(v, rest[v], dag.parents[v]) for v in dag.nodes if rest[v]}
        assert cmlang.local(dag) == cmlang.local(cmlang.tostructure(dag)) == statements
        for model in (random_structure(rng, 6), random_graph(rng, 6)):
            assert all(cmlang.dsep(model, triple) for triple in cmlang.local(model))


def test_blanket_and_moral_graph_join_what_is_dependent_given_the_rest():
    for model, graph, *_ in random_cases(7, 300):
        moral = cmlang.moral(model)
        for a in model.scope:
            others = model.scope - {a}
            joined = {b for b in others if not separated_by_paths(graph, {a}, {b}, others - {b})}
            assert cmlang.blanket(model, a) == moral.neighbours[a] == joined


def test_published_cases(cases):
    asked = [case for case in cases if case["kind"] == "dsep"]
    for case in asked:
        assert cmlang.dsep(Dag(case["edges"], case["nodes"]), **case["query"]) == case["expected"]
    assert len(asked) > 10


def test_a_long_ladder_takes_no_exponential_time():
    rungs = [(f"{a}{k}", f"{b}{k + 1}") for k in range(3000) for a in "lr" for b in "lr"]
    ladder = Dag(rungs)
    assert cmlang.dsep(ladder, "l0", "r3000", given=["l1500", "r1500"])
    assert len(cmlang.why(cmlang.dsep, ladder, "l0", "r3000", "l1500").path) == 3001


def test_a_wide_column_builds_no_arrows():
    names = [f"v{k}" for k in range(20_000)]
    wide = Structure([names, ["v1", "w"]])
    assert cmlang.dsep(wide, "v2", "w", given="v1")
    assert cmlang.why(cmlang.dsep, wide, "v2", "w").path == ["v2", "v1", "w"]
    assert cmlang.equiv(wide, Structure([["v1", "w"], names]))
    assert cmlang.why(cmlang.equiv, wide, Structure([names, ["w"]])).triple == Triple("v1", "w")
    assert cmlang.core(wide) == set(wide.columns) and cmlang.reduce(wide) == wide
    with pytest.raises(cmlang.Error, match="199,990,001 links"):
        cmlang.todag(wide)


def test_an_empty_side_is_separated_from_everything():
    assert cmlang.dsep(Graph([("a", "b")]), [], "b")
