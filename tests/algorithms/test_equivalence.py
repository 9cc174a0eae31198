import random
from collections import Counter
from itertools import combinations, product
from math import prod

import networkx as nx
import numpy as np
import pytest

import cmlang
from cmlang import Graph, Pdag, Structure, Triple
from tests.support import (
    all_classes,
    all_dags,
    dag_by_algorithm_10,
    letters,
    random_dag,
    random_graph,
    random_structure,
    separated_by_paths,
    skeleton_and_immoralities,
    subsets,
)


def elementary(names):
    return [
        (a, b, z) for a, b in combinations(sorted(names), 2) for z in subsets(set(names) - {a, b})
    ]


def partition(dags, key):
    groups = {}
    for number, dag in enumerate(dags):
        groups.setdefault(key(dag), []).append(number)
    return sorted(groups.values())


def test_the_29281_dags_on_five_nodes_fall_into_8782_classes_three_ways():
    dags, questions = all_dags(5), elementary(letters(5))
    by_ratio = partition(dags, cmlang.ratio)
    assert (len(dags), len(by_ratio)) == (29_281, 8_782)
    assert by_ratio == partition(dags, skeleton_and_immoralities)
    assert by_ratio == partition(dags, lambda g: bytes(cmlang.dsep(g, *q) for q in questions))


@pytest.mark.parametrize("invariant", [cmlang.imset, cmlang.characteristic])
def test_imsets_decide_equivalence(invariant):
    assert partition(all_dags(4), invariant) == partition(all_dags(4), skeleton_and_immoralities)


def random_model(rng, size):
    return rng.choice([random_dag, random_graph, random_structure])(rng, size)


def holding(model, names=None):
    graph = dag_by_algorithm_10(model) if isinstance(model, Structure) else model
    return {q for q in elementary(names or model.scope) if separated_by_paths(graph, *map(set, q))}


def test_equiv_and_imap_agree_with_the_sets_of_independencies_across_kinds():
    rng, verdicts = random.Random(1), Counter()
    for size in (3, 4, 5):
        models = [random_model(rng, size) for _ in range(45)]
        statements = [holding(model) for model in models]
        for (p, ours), (q, theirs) in product(zip(models, statements, strict=True), repeat=2):
            for command, truth in ((cmlang.equiv, ours == theirs), (cmlang.imap, ours <= theirs)):
                reason = cmlang.why(command, p, q)
                assert command(p, q) == reason.verdict == truth
                verdicts[command, truth] += 1
                if not truth:
                    holds, fails = (p, q) if reason.holds_in == 1 else (q, p)
                    assert cmlang.dsep(holds, reason.triple)
                    assert not cmlang.dsep(fails, reason.triple)
                    assert command is cmlang.equiv or reason.holds_in == 1
    assert min(verdicts.values()) > 300


def test_near_misses_are_told_apart_by_a_triple():
    rng = random.Random(2)
    for _ in range(500):
        p = random_structure(rng, 9)
        q = Structure(rng.sample(p.columns, len(p)))
        same = len({skeleton_and_immoralities(dag_by_algorithm_10(m)) for m in (p, q)}) == 1
        reason = cmlang.why(cmlang.equiv, p, q)
        assert reason.verdict == same
        if same:
            assert reason.ratio == cmlang.ratio(p) == cmlang.ratio(q)
        else:
            verdicts = [cmlang.dsep(model, reason.triple) for model in (p, q)]
            assert verdicts == [reason.holds_in == 1, reason.holds_in == 2]


def test_imap_into_a_model_with_more_variables_or_hidden_causes():
    rng = random.Random(3)
    for _ in range(400):
        p, q = random_model(rng, 4), random_dag(rng, 5, density=0.2, bidirected=0.1)
        reason = cmlang.why(cmlang.imap, p, q)
        assert reason.verdict == cmlang.imap(p, q) == (holding(p) <= holding(q, p.scope))
        if reason.verdict:
            assert all(cmlang.dsep(p, t) and cmlang.dsep(q, t) for t in reason.statements)


def test_a_structure_and_its_dag_have_the_same_invariants():
    rng = random.Random(4)
    for _ in range(400):
        structure = random_structure(rng, rng.randint(1, 8))
        dag = dag_by_algorithm_10(structure)
        shuffled = cmlang.todag(structure, order=rng.sample(dag.nodes, len(dag.nodes)))
        assert cmlang.todag(structure) == dag == cmlang.todag(cmlang.tostructure(dag))
        assert skeleton_and_immoralities(shuffled) == skeleton_and_immoralities(dag)
        skeleton, immoralities = skeleton_and_immoralities(dag)
        assert cmlang.connections(structure) == skeleton
        assert cmlang.fconditions(structure) == {Triple(*pair, v) for pair, v in immoralities}
        assert cmlang.decomposable(structure) == (not immoralities)
        for invariant in ("ratio", "imset", "characteristic", "core", "parameters", "immoralities"):
            assert getattr(cmlang, invariant)(structure) == getattr(cmlang, invariant)(dag)


def test_imsets_follow_their_definitions():
    for dag in all_dags(4):
        standard = Counter({dag.scope: 1, frozenset(): -1})
        standard.update(dag.parents.values())
        standard.subtract(cmlang.family(dag, v) for v in dag.nodes)
        assert dict(cmlang.imset(dag).values) == {k: n for k, n in standard.items() if n}
        within = {s for s in subsets(dag.scope) if any(s <= cmlang.family(dag, v) for v in s)}
        assert cmlang.characteristic(dag) == {s for s in within if len(s) > 1}


def reduce_by_lemma_7(structure):
    columns = [part.column for part in structure.parts if part.new]
    while True:
        shared = [part.shared for part in Structure(columns).parts]
        pairs = [(i, j) for j in range(len(columns)) for i in range(j) if columns[i] == shared[j]]
        if not pairs:
            return Structure(columns)
        i, j = pairs[0]
        columns[i] = columns.pop(j)


def test_reduce_follows_lemma_7_and_gives_the_core():
    rng = random.Random(5)
    for _ in range(600):
        structure = random_structure(rng, rng.randint(1, 9))
        live = [part for part in structure.parts if part.new]
        core = {part.column for part in live} - {part.shared for part in live}
        reason = cmlang.why(cmlang.reduce, structure)
        assert cmlang.reduce(structure) == reason.verdict == reduce_by_lemma_7(structure)
        assert cmlang.core(structure) == core == set(reason.verdict.columns)
        assert cmlang.reduced(structure) == (len(structure) == len(core))
        assert cmlang.why(cmlang.reduced, structure).verdict == cmlang.reduced(structure)
        for count, step in enumerate(reason.steps, 1):
            assert cmlang.equiv(step.result, structure)
            assert len(step.result) == len(structure) - count


def test_why_ratio_accounts_for_every_set():
    rng = random.Random(6)
    for _ in range(200):
        reason = cmlang.why(cmlang.ratio, random_structure(rng, 7))
        before, after, gone = reason.uncancelled, reason.verdict, reason.cancelled
        assert Counter(before.numerator) == Counter(after.numerator + gone)
        assert Counter(before.denominator) == Counter(after.denominator + gone)


def test_why_factorization_simplifies_by_independencies_that_hold():
    rng = random.Random(7)
    for _ in range(200):
        model = rng.choice([random_dag, random_structure])(rng, 6)
        reason, seen = cmlang.why(cmlang.factorization, model), set()
        for (new, earlier), (same, given) in zip(reason.steps, reason.verdict.factors, strict=True):
            assert new == same and earlier == seen and given <= earlier
            assert cmlang.dsep(model, new, earlier - given, given)
            seen |= new
        assert seen == model.scope


def test_decomposable_means_chordal_and_the_reason_shows_it():
    rng = random.Random(8)
    for _ in range(600):
        graph = random_graph(rng, rng.randint(1, 9))
        reason = cmlang.why(cmlang.decomposable, graph)
        assert reason.verdict == cmlang.decomposable(graph) == nx.is_chordal(graph.to_networkx())
        if reason.verdict:
            assert set(reason.cliques) == set(map(frozenset, nx.find_cliques(graph.to_networkx())))
            assert cmlang.equiv(graph, reason.cliques) and cmlang.equiv(graph, cmlang.todag(graph))
        else:
            ring = graph.to_networkx().subgraph(reason.cycle.nodes)
            assert len(ring) == len(reason.cycle) - 1 == ring.number_of_edges() >= 4


def test_todag_finds_a_consistent_extension_exactly_when_there_is_one():
    rng = random.Random(9)
    classes = {skeleton_and_immoralities(members[0]): members for members in all_classes(4)}
    for _ in range(1500):
        dag = random_dag(rng, 4, density=0.7)
        arrows = {arrow for arrow in sorted(dag.arrows) if rng.random() < 0.4}
        pdag = Pdag(arrows, dag.arrows - arrows, dag.nodes)
        skeleton, _ = skeleton_and_immoralities(dag)
        pairs = ((frozenset(p), v) for v in dag.nodes for p in combinations(pdag.parents[v], 2))
        key = skeleton, frozenset((pair, v) for pair, v in pairs if pair not in skeleton)
        extensions = [member for member in classes.get(key, []) if arrows <= member.arrows]
        if extensions:
            assert cmlang.todag(pdag) in extensions
        else:
            with pytest.raises(cmlang.Error, match="no consistent extension"):
                cmlang.todag(pdag)


def test_parameters_of_a_markov_network_are_the_rank_of_its_log_linear_design():
    rng = random.Random(10)
    for _ in range(60):
        graph = random_graph(rng, 5)
        states = {v: letters(rng.randint(1, 3)) for v in graph.nodes}
        cells = [dict(zip(states, cell, strict=True)) for cell in product(*states.values())]
        design = [
            [all(cell[v] == s for v, s in zip(clique, config, strict=True)) for cell in cells]
            for clique in nx.find_cliques(graph.to_networkx())
            for config in product(*(states[v] for v in clique))
        ]
        assert (
            cmlang.parameters(graph, states) == np.linalg.matrix_rank(np.array(design, float)) - 1
        )


def test_parameters_of_a_large_complete_network_need_no_listing_of_its_subsets():
    names = [f"v{k}" for k in range(60)]
    assert cmlang.parameters(Graph(combinations(names, 2))) == prod([2] * 60) - 1
