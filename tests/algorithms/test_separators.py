import random
from collections import Counter
from itertools import combinations, islice

import cmlang
from cmlang import Dag, Graph, Structure, Triple
from tests.support import (
    all_paths,
    dag_by_algorithm_10,
    is_open,
    letters,
    minimal_sets,
    random_dag,
    random_graph,
    random_question,
    random_structure,
    subsets,
    with_marks,
)


def random_models(rng, count, most=8):
    """Models of each kind, with the variables that a separator may hold."""
    for number in range(count):
        size = rng.randint(2, most)
        if number % 4 == 0:
            model = random_structure(rng, size)
        elif number % 4 == 1:
            model = random_graph(rng, size, rng.uniform(0.2, 0.5))
        else:
            model = random_dag(rng, size, rng.uniform(0.2, 0.5), bidirected=0.08 * (number % 2))
            model = with_marks(model, latent=rng.sample(model.nodes, rng.randint(0, 2)))
        latent = model.marked("latent") if isinstance(model, Dag) else frozenset()
        yield model, model.scope - latent


def minimal_separators(model, x, y, required, allowed):
    sets = (required | extra for extra in subsets(allowed - x - y - required))
    return minimal_sets(z for z in sets if cmlang.dsep(model, x, y, z))


def test_separators_agree_with_brute_force():
    rng, sizes = random.Random(1), Counter()
    for model, observed in random_models(rng, 4000):
        x, y, given = random_question(rng, model.scope)
        required = frozenset(sorted(given & observed)[: rng.choice([0, 0, 1, 2])])
        exclude = frozenset(v for v in sorted(model.scope - required) if rng.random() < 0.1)
        truth = minimal_separators(model, x, y, required, observed - exclude)
        asked = {"model": model, "x": x, "y": y, "given": required, "exclude": exclude}
        assert Counter(cmlang.separators(**asked)) == Counter(truth)
        assert cmlang.separator(**asked) in (truth or [None])
        least = min(map(len, truth), default=0)
        assert cmlang.separator(**asked, smallest=True) in (
            [z for z in truth if len(z) == least] or [None]
        )
        reason = cmlang.why(cmlang.separator, **asked)
        if truth:
            assert reason.cut.verdict and reason.cut.given == reason.verdict
        else:
            assert reason.verdict is None
            assert all(node in exclude or node not in observed for node, _ in reason.barred)
        sizes[min(len(truth), 3)] += 1
    assert min(sizes[0], sizes[1], sizes[2]) > 10


def test_separators_agree_with_brute_force_where_there_are_many():
    rng, most = random.Random(6), 0
    for number in range(150):
        names = letters(10)
        links = [
            (names[max(0, k - rng.randint(1, 4))], names[k]) for k in range(1, 10) for _ in "12"
        ]
        model = (Dag if number % 2 else Graph)(links)
        exclude = frozenset(rng.sample(names[1:-1], rng.randint(0, 2)))
        truth = minimal_separators(model, {"a"}, {"j"}, frozenset(), model.scope - exclude)
        assert Counter(cmlang.separators(model, "a", "j", exclude=exclude)) == Counter(truth)
        smallest = cmlang.separator(model, "a", "j", smallest=True, exclude=exclude)
        assert not truth or (smallest in truth and len(smallest) == min(map(len, truth)))
        most = max(most, len(truth))
    assert most > 8


def test_paths_agree_with_brute_force():
    rng = random.Random(2)
    for model, _ in random_models(rng, 1000, most=7):
        graph = dag_by_algorithm_10(model) if isinstance(model, Structure) else model
        x, y, given = random_question(rng, model.scope)
        truth = {path: is_open(graph, path, given) for path in all_paths(graph, x, y)}
        assert Counter(cmlang.paths(model, x, y, given)) == Counter(filter(truth.get, truth))
        judged = list(cmlang.paths(model, x, y, given, blocked=True))
        assert Counter(judged) == Counter(list(truth))
        for path in judged:
            assert path.nodes[0] in x and truth[path] == (not path.blockers)
            assert all((node in given) != (node in path.colliders) for node in path.blockers)


def test_implications_are_the_minimal_separators_of_each_observed_pair():
    rng = random.Random(3)
    for model, observed in random_models(rng, 200, most=7):
        assert Counter(cmlang.implications(model)) == Counter(implied(model, observed))


def implied(model, observed, selected=frozenset()):
    return [
        Triple(a, b, z)
        for a, b in combinations(observed - selected, 2)
        for z in minimal_separators(model, {a}, {b}, selected, observed)
    ]


def test_a_selected_variable_is_always_given():
    rng = random.Random(4)
    for _ in range(100):
        dag = with_marks(random_dag(rng, 6), selected="a")
        assert set(cmlang.implications(dag)) == set(implied(dag, dag.scope, frozenset("a")))
        assert set(cmlang.separators(dag, "b", "c")) == set(
            cmlang.separators(with_marks(dag), "b", "c", "a")
        )


def test_compare_lists_the_implications_that_hold_in_just_one_model():
    rng = random.Random(5)
    models = list(random_models(rng, 400, most=6))
    pairs = list(zip(models[::2], models[3::2], strict=False))
    for model, observed in models[3::4]:
        pairs.append(((model, observed), (cmlang.remove(model, model.links[:1]), observed)))
    for (p, ours), (q, theirs) in pairs:
        changes = cmlang.compare(p, q)
        assert changes.lost == {t for t in implied(p, ours & theirs) if not cmlang.dsep(q, t)}
        assert changes.gained == {t for t in implied(q, ours & theirs) if not cmlang.dsep(p, t)}
        assert changes.variables_added == q.scope - p.scope


def test_listings_start_at_once_where_there_are_exponentially_many():
    lanes = [("x", f"a{k}", f"b{k}", "y") for k in range(60)]
    graph = Graph(lane[k : k + 2] for lane in lanes for k in range(3))
    assert len(set(islice(cmlang.separators(graph, "x", "y"), 200))) == 200
    ladder = Dag((f"{a}{k}", f"{b}{k + 1}") for k in range(60) for a in "lr" for b in "lr")
    assert len(set(islice(cmlang.paths(ladder, "l0", "r60"), 200))) == 200
    assert cmlang.paths(ladder, "l0", "r60", ["l59", "r59"]) == None  # noqa: E711


def test_published_cases(cases):
    asked = [case for case in cases if case["kind"] == "separators"]
    for case in asked:
        dag, query = Dag(case["edges"], case["nodes"]), case["query"]
        found = cmlang.separators(
            dag, query["x"], query["y"], query["include"], exclude=query["exclude"]
        )
        assert Counter(found) == Counter(map(frozenset, case["expected"]))
    assert len(asked) > 5
