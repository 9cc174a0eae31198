from itertools import combinations, pairwise
from math import log, log2
from random import Random

import numpy as np
import pytest

import cmlang
from cmlang import Composition, Dag, Error, Network, Table
from cmlang.algorithms import arithmetic, factors, ordering
from cmlang.models import cells as cell_limits
from tests.benchmarks.harness import bnlearn_text
from tests.numeric_support import (
    cells,
    close,
    composed,
    conditioned,
    is_independent,
    joint_of,
    part,
    random_evidence,
    random_model,
    random_tables,
    summed,
)
from tests.support import random_dag, random_question

SEEDS = range(120)


@pytest.fixture(params=["as it is", "planned", "in logarithms"])
def engine(request, monkeypatch):
    """Send small models down the ways that only large or extreme ones take."""
    if request.param == "planned":
        monkeypatch.setattr(factors, "_UNPLANNED_CELLS", 4)
        monkeypatch.setattr(ordering, "_CELLS_WORTH_A_SEARCH", 0)
        monkeypatch.setattr(arithmetic, "_LARGE_CELLS", 0)
        monkeypatch.setattr(arithmetic, "_SHORT_CELLS", 4)
    if request.param == "in logarithms":

        def underflow(*_, **__):
            raise FloatingPointError

        monkeypatch.setattr(arithmetic, "PLAIN", arithmetic.PLAIN._replace(times=underflow))


def test_posteriors_are_those_of_the_joint(engine):
    for rng in map(Random, SEEDS):
        model = random_model(rng, rng.randint(2, 6))
        evidence, event = random_evidence(rng, model), random_evidence(rng, model) or None
        names = rng.sample(model.variables, rng.randint(1, 2))
        truth = conditioned(joint_of(model), evidence)
        if truth is None:
            asks = [(cmlang.prob, names), (cmlang.prob, event or names), (cmlang.marginals,)]
            for ask, *arguments in [*asks, (cmlang.mpe,)]:
                with pytest.raises(Error, match="the evidence is impossible"):
                    ask(model, *arguments, given=evidence)
            continue
        table = cmlang.prob(model, names, given=evidence)
        assert table.variables == tuple(names)
        assert cells(table) == close(summed(truth, names))
        if event:
            expected = summed(truth, event)[frozenset(event.items())]
            assert cmlang.prob(model, event, given=evidence) == close(expected)
        everything = cmlang.marginals(model, given=evidence)
        assert tuple(everything) == model.variables
        for name, marginal in everything.items():
            assert cells(marginal) == close(summed(truth, [name]))
        best = cmlang.mpe(model, given=evidence)
        assert best.probability == close(max(truth.values()))
        assert best.probability == close(truth[frozenset(best.items())])


def test_conditional_tables_are_those_of_the_joint(engine):
    for rng in map(Random, SEEDS):
        model = random_model(rng, 4)
        x, z, w, _ = rng.sample(model.variables, 4)
        evidence = {w: rng.choice(model.states[w])}
        if truth := conditioned(joint_of(model), evidence):
            both, below = summed(truth, {x, z}), summed(truth, {z})
            even = 1 / len(model.states[x])
            expected = {c: p / n if (n := below[part(c, {z})]) else even for c, p in both.items()}
            assert cells(cmlang.prob(model, x, given={z: None, **evidence})) == close(expected)


def test_a_composition_is_defined_exactly_when_the_definition_says():
    outcomes = set()
    for rng in map(Random, range(250)):
        tables = random_tables(rng, rng.randint(2, 6), zeros=0.4)
        truth = composed(tables)
        outcomes.add(truth is None)
        if truth is None:
            with pytest.raises(Error, match="the composition is undefined") as caught:
                cmlang.joint(Composition(tables))
            position = caught.value.culprit
            assert composed(tables[:position]) and composed(tables[: position + 1]) is None
        else:
            assert cells(cmlang.joint(Composition(tables))) == close(truth)
    assert outcomes == {True, False}


def test_independence_is_that_of_the_joint_and_follows_from_separation():
    outcomes = set()
    for rng in map(Random, range(300)):
        model = random_model(rng)
        question = random_question(rng, model.scope)
        truth = is_independent(joint_of(model), *question)
        reason = cmlang.why(cmlang.indep, model, *question)
        assert cmlang.indep(model, *question) == truth == reason.verdict
        assert cmlang.indep(cmlang.joint(model), *question) == truth
        assert (cmlang.mi(model, *question) == 0) == truth
        outcomes.add((cmlang.dsep(model, *question), truth))
        if not truth:
            x, y, given = dict(reason.x), dict(reason.y), dict(reason.given)
            assert cmlang.prob(model, x | y, given) == close(reason.together)
            assert cmlang.prob(model, x, given) * cmlang.prob(model, y, given) == close(
                reason.apart
            )
    assert outcomes == {(True, True), (False, True), (False, False)}


def test_imap_holds_when_each_separation_holds_in_the_numbers():
    outcomes = set()
    for rng in map(Random, SEEDS):
        model = random_model(rng, 4)
        shape = random_dag(rng, rng.choice([3, 4]), density=0.7)
        shape = rng.choice([shape, cmlang.skeleton(shape)])
        joint, claims = joint_of(model), {random_question(rng, shape.scope) for _ in range(150)}
        held = [claim for claim in claims if cmlang.dsep(shape, *claim)]
        reason = cmlang.why(cmlang.imap, shape, model)
        assert cmlang.imap(shape, model) == reason.verdict
        outcomes.add(reason.verdict)
        if reason:
            assert all(is_independent(joint, *claim) for claim in held)
        else:
            triple = reason.triple
            assert cmlang.dsep(shape, triple)
            assert not is_independent(joint, triple.x, triple.y, triple.given)
    assert outcomes == {True, False}


@pytest.mark.parametrize("small", [0, 2**12])
def test_information_is_that_of_the_joint(small, monkeypatch):
    monkeypatch.setattr("cmlang.algorithms.information._SMALL_CELLS", small)
    for rng in map(Random, range(60)):
        model = random_model(rng)
        joint, (x, y, z) = joint_of(model), random_question(rng, model.scope)

        def bits(names, joint=joint):
            return -sum(p * log2(p) for p in summed(joint, names).values() if p)

        assert cmlang.entropy(model) == pytest.approx(bits(model.scope))
        assert cmlang.entropy(model, x, z) == pytest.approx(bits(x | z) - bits(z))
        expected = bits(x | z) + bits(y | z) - bits(x | y | z) - bits(z)
        assert cmlang.mi(model, x, y, z) == pytest.approx(expected)
        evidence = {name: model.states[name][0] for name in z}
        if truth := conditioned(joint, evidence):
            assert cmlang.entropy(model, x, evidence) == pytest.approx(bits(x, truth))
        other = cmlang.random(random_dag(rng, len(model.scope)), model.states)
        guess = joint_of(other)
        expected = sum(p * log2(p / guess[cell]) for cell, p in joint.items() if p)
        assert cmlang.kl(model, other) == pytest.approx(expected)
        assert cmlang.kl(model, cmlang.joint(model)) == 0
        if not all(joint.values()):
            with pytest.raises(Error, match="the divergence is infinite"):
                cmlang.kl(other, model)


def witnesses(likelihoods):
    """A fair coin, and children whose state 1 has these likelihoods."""
    rows = {f"e{k}": [1 - a, a, 1 - b, b] for k, (a, b) in enumerate(likelihoods)}
    children = [Table(name, row, given="c") for name, row in rows.items()]
    return Network([Table("c", [0.5, 0.5]), *children]), dict.fromkeys(rows, "1")


@pytest.mark.parametrize(
    "likelihoods", [[(1e-10, 1e-10)] * 40, [(1e-10, 0.5)] * 200 + [(0.5, 1e-10)] * 200]
)
def test_many_small_likelihoods_do_not_underflow(likelihoods):
    network, evidence = witnesses(likelihoods)
    assert cmlang.prob(network, "c", evidence).values.tolist() == close([0.5, 0.5])
    assert cmlang.marginals(network, evidence)["c"].values.tolist() == close([0.5, 0.5])
    assert cmlang.prob(network, {"c": "1", "e0": "1"}, evidence) == close(0.5)
    assert cmlang.mpe(network, evidence).probability == close(0.5)


def test_a_state_that_was_all_but_ruled_out_comes_back():
    network, evidence = witnesses([(1e-200, 1)] * 5 + [(0.5, 0)])
    assert cmlang.prob(network, "c", evidence).values.tolist() == [1, 0]


def test_the_most_probable_of_very_many_configurations_has_a_probability():
    coins = Network(Table(f"c{k}", [0.6, 0.4]) for k in range(2000))
    best = cmlang.mpe(coins)
    assert best.log_probability == close(2000 * log(0.6))
    assert str(best).endswith("c1999 = 0  # probability 2.00678e-444")


def test_a_long_chain_is_never_made_into_a_joint():
    names = [f"x{k}" for k in range(1500)]
    steps = [Table(b, [0.999, 0.001, 0.001, 0.999], given=a) for a, b in pairwise(names)]
    chain = Composition([Table("x0", [0.5, 0.5]), *steps])
    same = (1 + 0.998**1499) / 2
    assert cmlang.prob(chain, {"x0": "1"}, {"x1499": "1"}) == close(same)
    assert cmlang.marginals(chain, {"x0": "1"})["x1499"].values[1] == close(same)
    assert cmlang.entropy(chain) == close(1 - 1499 * (0.999 * log2(0.999) + 0.001 * log2(0.001)))
    assert not cmlang.indep(chain, names[:700], names[700:])


def test_more_variables_of_one_state_than_an_array_has_axes():
    states = {f"s{k}": ["only"] for k in range(80)}
    arrows = [arrow for name in states for arrow in [(name, f"y{name}"), ("c", f"y{name}")]]
    network = cmlang.random(Dag(arrows), states)
    assert cells(cmlang.marginals(network)["c"]) == close(cells(network.tables["c"]))
    with pytest.raises(Error, match="80 variables, and the limit is 64"):
        cmlang.prob(network, list(states))


def pairs_observed(count):
    pairs = list(combinations([f"x{k}" for k in range(count)], 2))
    network = cmlang.random(Dag([(name, a + b) for a, b in pairs for name in (a, b)]))
    return network, {a + b: "1" for a, b in pairs}


@pytest.mark.parametrize(("count", "need"), [(36, r"[\d.]+ TB"), (70, "over")])
def test_work_past_the_memory_limit_is_refused_with_its_size(count, need):
    network, evidence = pairs_observed(count)
    for ask in (cmlang.marginals, cmlang.mpe, lambda m, given: cmlang.prob(m, "x0", given)):
        with pytest.raises(Error, match=rf"would need {need}.* and the limit is 3 GB"):
            ask(network, evidence)
    with pytest.raises(Error, match="would need"):
        cmlang.joint(network)


def test_marginals_come_one_by_one_where_a_junction_tree_would_not_fit(monkeypatch):
    network, _ = pairs_observed(21)
    monkeypatch.setattr(cell_limits, "MEMORY_BYTES", 2**20)
    found = cmlang.marginals(network, {"x0x1": "1"})
    assert found["x1x2"] == cmlang.prob(network, "x1x2", {"x0x1": "1"})


@pytest.mark.parametrize("name", ["asia", "alarm", "hailfinder", "win95pts"])
@pytest.mark.peers
def test_posteriors_agree_with_pgmpy(name, tmp_path):
    inference = pytest.importorskip("pgmpy.inference")
    from pgmpy.readwrite import BIFReader

    text = bnlearn_text(name)
    (tmp_path / "net.bif").write_text(text, encoding="utf-8")
    ours, theirs = cmlang.load(tmp_path / "net.bif"), BIFReader(string=text).get_model()
    for table in theirs.get_cpds():
        table.normalize()
    peer, rng = inference.VariableElimination(theirs), Random(0)
    for row in cmlang.sample(ours, 8):
        (target, _), *observed = rng.sample(list(zip(ours.variables, row, strict=True)), 5)
        expected = peer.query([target], dict(observed), show_progress=False).values
        for table in (
            cmlang.prob(ours, target, dict(observed)),
            cmlang.marginals(ours, dict(observed))[target],
        ):
            np.testing.assert_allclose(table.values, expected, rtol=0, atol=1e-9)


def test_impossible_evidence_is_found_where_pruning_would_hide_it(corpus):
    asia = cmlang.load(corpus / "bif" / "bnlearn_asia.bif")
    assert cmlang.prob(asia, {"dysp": "yes"}) == pytest.approx(0.435971, abs=1e-6)
    with pytest.raises(Error, match="either = yes, lung = no, tub = no has probability 0"):
        cmlang.prob(asia, "dysp", {"either": "yes", "lung": "no", "tub": "no"})
