import random
from collections import Counter

import numpy as np

import cmlang
from cmlang import Dag
from tests.support import (
    all_paths,
    is_open,
    minimal_sets,
    random_dag,
    random_question,
    reachable_down,
    separated_by_paths,
    subsets,
    with_marks,
)


def random_problems(seed, count, most=8):
    rng = random.Random(seed)
    for _ in range(count):
        dag = random_dag(rng, rng.randint(2, most), rng.uniform(0.2, 0.5), rng.choice([0, 0.08]))
        x, y, given = random_question(rng, dag.scope)
        latent = {v for v in sorted(dag.scope - x - y) if rng.random() < 0.15}
        yield with_marks(dag, latent=latent), x, y, given


def is_causal(path):
    return set(path.links) == {"->"}


def forbidden_by(dag, paths):
    """What descends, other than through X, from a node after the first on a causal path."""
    starts = {path.nodes[0] for path in paths}
    cut = Dag([arrow for arrow in dag.arrows if arrow[1] not in starts], dag.nodes)
    return {
        v
        for path in paths
        if is_causal(path)
        for w in path.nodes[1:]
        for v in reachable_down(cut, w)
    }


def criterion(dag, x, y, effect):
    """Whether a set is valid, from the paths themselves."""
    paths = proper_paths(dag, x, y)
    if effect == "total":
        barred, biasing = forbidden_by(dag, paths), [path for path in paths if not is_causal(path)]
        graph = dag
    else:
        reached = {v for v in y if any(v in reachable_down(dag, u) for u in x)}
        barred = {v for w in reached for v in reachable_down(dag, w)}
        graph = cmlang.remove(dag, [(a, b) for a, b in dag.arrows if a in x and b in y])
        biasing = all_paths(graph, x, y)
    barred |= dag.marked("latent")
    return lambda z: not z & barred and not any(is_open(graph, path, z) for path in biasing)


def proper_paths(dag, x, y):
    """They leave X once and for all, but may pass one outcome on the way to another."""
    return [path for outcome in y for path in all_paths(dag, x, {outcome})]


def test_adjustment_sets_agree_with_the_criterion_on_paths():
    sizes = Counter()
    for number, (dag, x, y, given) in enumerate(random_problems(1, 1200)):
        effect = ("total", "direct")[number % 3 == 0]
        is_valid = criterion(dag, x, y, effect)
        valid = [z for z in subsets(dag.scope - x - y) if is_valid(z)]
        assert cmlang.adjusts(dag, x, y, given, effect=effect) == (given in valid)
        for required in (frozenset(), given - dag.marked("latent")):
            truth = minimal_sets(z for z in valid if required <= z)
            assert Counter(cmlang.adjustments(dag, x, y, required, effect=effect)) == Counter(truth)
            sizes[min(len(truth), 2)] += 1
    assert min(sizes.values()) > 10


def test_each_reason_can_be_checked():
    kinds = Counter()
    for dag, x, y, given in random_problems(2, 1500):
        observed = given - dag.marked("latent")
        for command, z in ((cmlang.adjusts, given), (cmlang.adjustments, observed)):
            reason = cmlang.why(command, dag, x, y, z)
            assert bool(reason) == bool(command(dag, x, y, z))
            assert str(reason)
            kinds[kind := type(reason).__name__] += 1
            if kind in ("Bias", "Unblockable"):
                route = reason.failure.route
                assert route in all_paths(dag, x, y) and not is_causal(route)
                assert is_open(dag, route, reason.failure.given)
            elif kind == "Forbidden" and reason.causal:
                assert reason.causal in proper_paths(dag, x, y) and is_causal(reason.causal)
                assert any(
                    reason.variable in reachable_down(dag, v) for v in reason.causal.nodes[1:]
                )
    assert len(kinds) == 4 and min(kinds.values()) > 50


def joint_of(dag, tables, without=()):
    axis = {node: k for k, node in enumerate(dag.nodes)}
    operands = [np.ones([2] * len(axis)), list(axis.values())]
    for node in dag.scope - set(without):
        operands += [tables[node], [axis[v] for v in (*sorted(dag.parents[node]), node)]]
    return np.einsum(*operands, list(axis.values()))


def test_the_adjustment_formula_gives_the_distribution_after_an_intervention():
    rng, checked = np.random.default_rng(3), 0
    for dag, x, y, _ in random_problems(3, 600):
        if dag.bidirected:
            continue
        tables = {v: rng.dirichlet([1, 1], [2] * len(dag.parents[v])) for v in dag.nodes}

        def margin(joint, names, dag=dag):
            return joint.sum(
                tuple(k for k, v in enumerate(dag.nodes) if v not in names), keepdims=True
            )

        seen, done = joint_of(dag, tables), margin(joint_of(dag, tables, without=x), x | y)
        for z in cmlang.adjustments(dag, x, y):
            adjusted = margin(seen, x | y | z) / margin(seen, x | z) * margin(seen, z)
            np.testing.assert_allclose(margin(adjusted, x | y), done)
            checked += bool(z)
    assert checked > 30


def test_instruments_agree_with_brute_force():
    found = 0
    for dag, *sides, _ in random_problems(4, 700, most=7):
        x, y = ({min(side)} for side in sides)
        causal = [path for path in all_paths(dag, x, y) if is_causal(path)]
        backdoor = cmlang.remove(dag, [path.nodes[:2] for path in causal])
        allowed = dag.scope - x - y - dag.marked("latent") - forbidden_by(dag, causal)

        def works(z, w, dag=dag, backdoor=backdoor, x=x, y=y):
            return separated_by_paths(backdoor, {z}, y, w) and not separated_by_paths(
                dag, {z}, x, w
            )

        truth = {
            z
            for z in allowed
            for w in subsets(allowed & cmlang.ancestors(backdoor, {z, *y}) - {z})
            if works(z, w)
        }
        listed = dict(cmlang.instruments(dag, x, y))
        assert set(listed) == truth
        assert all(w <= allowed and works(z, w) for z, w in listed.items())
        found += any(listed.values())
    assert found > 20


def test_published_cases(cases):
    asked = [case for case in cases if case["kind"] == "adjustment"]
    for case in asked:
        dag, query = Dag(case["edges"], case["nodes"]), case["query"]
        common = {"x": query["x"], "y": query["y"], "effect": query["effect"]}
        if query["mode"] == "is_valid":
            assert cmlang.adjusts(dag, given=query["set"], **common) == case["expected"]
        else:
            found = cmlang.adjustments(
                dag, given=query["include"], exclude=query["exclude"], **common
            )
            assert Counter(found) == Counter(map(frozenset, case["expected"]))
    assert len(asked) > 10


def test_published_models_by_their_marks(corpus, expected):
    marked = {name: entry for name, entry in expected.items() if "adjustments" in entry}
    for name, entry in marked.items():
        found = cmlang.adjustments(cmlang.load(corpus / name))
        assert Counter(found) == Counter(map(frozenset, entry["adjustments"])), name
    assert len(marked) > 5
