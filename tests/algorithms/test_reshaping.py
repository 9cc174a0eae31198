"""Commands that make one model with numbers from another."""

from itertools import islice, pairwise
from random import Random

import pytest

import cmlang
from cmlang import Composition, Dag, Error, Network, Structure, Table
from cmlang.algorithms import closeness
from cmlang.algorithms.reshaping import reshaped
from cmlang.language.comparison import compare
from tests.numeric_support import (
    cells,
    close,
    composed,
    conditioned,
    joint_of,
    random_composition,
    random_model,
    random_network,
    random_states,
    random_table,
    summed,
)
from tests.support import letters, random_dag, random_structure

SEEDS = range(80)


def reads_back(model):
    """Its tables sum to 1 closely enough not to be rescaled."""
    session = cmlang.Session()
    session.run(cmlang.export(model, "cm"))
    return session.scope.current.model == model


def test_conversions_keep_the_joint():
    for rng in map(Random, SEEDS):
        model = random_model(rng)
        truth, sequence = joint_of(model), cmlang.tocomposition(model)
        network, cliques = cmlang.tonetwork(model), cmlang.decompose(model)
        reduced, perfect = cmlang.reduce(sequence), cmlang.perfectize(sequence)
        for result in (sequence, network, cliques, reduced, perfect):
            assert joint_of(result) == close(truth)
        assert reads_back(reduced) and reads_back(perfect)
        assert network.structure == cmlang.todag(model)
        assert sequence.structure == cmlang.tostructure(model)
        assert reduced.structure == cmlang.reduce(sequence.structure)
        assert cmlang.decomposable(cliques) and cmlang.perfect(cliques) and cmlang.perfect(perfect)
        marginals = [
            cells(t.unconditional()) == close(summed(truth, t.scope)) for t in sequence.tables
        ]
        assert cmlang.perfect(sequence) == all(marginals)


def test_a_perfect_model_without_zeros_keeps_its_tables_when_its_columns_move():
    for rng in map(Random, SEEDS):
        structure = random_structure(rng, 5)
        if all(structure.columns):
            model = cmlang.perfectize(cmlang.random(structure, seed=1))
            for moved in [cmlang.reduce(model), *islice(cmlang.members(model), 5)]:
                assert set(moved.tables) <= set(model.tables) and cmlang.perfect(moved)


def test_each_equivalent_shape_carries_the_joint():
    for rng in map(Random, SEEDS):
        model = random_model(rng)
        dag = cmlang.member(cmlang.todag(model), seed=rng.randrange(99))
        for shape in (dag, cmlang.reduce(cmlang.tostructure(dag))):
            result = reshaped(model, shape)
            assert result.structure == shape
            assert joint_of(result) == close(joint_of(model))
        for member in islice(cmlang.members(model), 3):
            assert joint_of(member) == close(joint_of(model))


def test_each_legal_move_keeps_the_joint():
    kinds = set()
    for rng in map(Random, SEEDS):
        model = random_model(rng)
        for move in cmlang.moves(model) or ():
            kinds.update(str(move).split())
            assert joint_of(cmlang.apply(model, move)) == close(joint_of(model))
    assert kinds >= {"box", "constant", "drop", "reverse"}


def test_a_script_between_equivalent_structures_keeps_the_joint():
    for rng in map(Random, range(30)):
        model = random_composition(rng, 5, zeros=0.3)
        target = cmlang.tostructure(cmlang.member(cmlang.todag(model), seed=1))
        result = cmlang.apply(model, cmlang.transform(model, target))
        assert result.structure == target
        assert joint_of(result) == close(joint_of(model))


def test_tables_that_still_fit_are_kept():
    network = cmlang.random(Dag([("a", "b"), ("b", "c"), ("c", "d")]))
    turned = reshaped(network, Dag([("b", "a"), ("b", "c"), ("c", "d")]))
    assert [v for v in "abcd" if turned.tables[v] is network.tables[v]] == ["c", "d"]
    model = cmlang.random(Structure(["ab", ["c", "d"], ["d", "e"]]))
    assert cmlang.swap(model, 2).tables == tuple(model.tables[k] for k in (1, 0, 2))


def test_a_long_chain_is_turned_round():
    names = [f"x{k}" for k in range(600)]
    chain = cmlang.random(Dag(pairwise(names)))
    turned = reshaped(chain, Dag(pairwise(names[::-1])))
    assert compare(turned, "~=", chain)
    assert not compare(turned, "~=", cmlang.random(chain, seed=1))


@pytest.mark.parametrize("joint_cells", [0, 2**20])
def test_joints_agree_whatever_their_shapes(joint_cells, monkeypatch):
    monkeypatch.setattr(closeness, "_JOINT_CELLS", joint_cells)
    for rng in map(Random, range(40)):
        model = random_model(rng)
        assert compare(model, "~=", cmlang.joint(model))
        assert compare(cmlang.decompose(model), "~=", model)
        other = cmlang.project(model, random_dag(rng, len(model.scope)))
        expected = joint_of(other) == close(joint_of(model))
        assert compare(model, "~=", other) == compare(other, "~=", model) == expected


def test_marginalize_gives_a_model_of_the_marginal():
    for rng in map(Random, range(200)):
        model = random_model(rng, rng.randint(3, 6))
        kept = rng.sample(model.variables, rng.randint(1, len(model.scope)))
        result = cmlang.marginalize(model, kept)
        assert type(result) is type(model)
        assert joint_of(result) == close(summed(joint_of(model), kept))


def test_project_composes_the_marginals():
    for rng in map(Random, SEEDS):
        model = random_network(rng, 6)
        truth, structure = joint_of(model), random_structure(rng, 5)
        result = cmlang.project(model, structure)
        assert result.structure == structure
        for table in result.tables:
            assert cells(table) == close(summed(truth, table.scope))
        network = cmlang.project(model, cmlang.todag(structure))
        assert joint_of(network) == close(joint_of(result))


def test_do_drops_one_factor_of_a_network():
    for rng in map(Random, SEEDS):
        network = random_network(rng, 4, zeros=0.4)
        name = rng.choice(network.variables)
        states = network.states[name]
        point = Table(name, [state == states[-1] for state in states], network.states)
        expected = composed({**network.tables, name: point}.values())
        for model in (network, cmlang.tocomposition(network)):
            result = cmlang.do(model, {name: states[-1]})
            assert joint_of(result) == close(expected)
            assert not cmlang.parents(cmlang.todag(result), name)


def test_a_point_mass_conditions_a_joint_and_intervenes_in_a_sequence():
    for rng in map(Random, range(40)):
        model = cmlang.perfectize(cmlang.tocomposition(random_network(rng, 4)))
        name = rng.choice(model.variables)
        setting = {name: model.states[name][0]}
        point = cmlang.prob(model, name, setting)
        seen = joint_of(Composition([point, cmlang.joint(model)]))
        assert seen == close(conditioned(joint_of(model), setting))
        assert joint_of(cmlang.do(model, setting)) == close(composed([point, *model.tables]))


def test_do_answers_where_a_later_table_never_saw_the_state(capsys):
    model = Composition([Table("a", [1, 0]), Table(["a", "b"], [0.2, 0.8, 0, 0])])
    assert cmlang.prob(cmlang.do(model, {"a": "1"}), "b").values.tolist() == [0.5, 0.5]
    assert "table 2 says nothing of what follows a = 1" in capsys.readouterr().err


def test_anticipating_restores_associativity():
    for rng in map(Random, SEEDS):
        states = random_states(rng, letters(5))
        p, q, r = (
            random_table(rng, rng.sample(letters(5), rng.randint(1, 3)), states) for _ in "pqr"
        )
        assert composed([p, cmlang.anticipate(q, r, p.scope)]) == close(composed([p, q, r]))
        shared = p.scope & q.scope
        agree = summed(cells(p), shared) == close(summed(cells(q), shared))
        assert cmlang.consistent(p, q) == agree


def test_ipf_finds_the_marginals_with_the_greatest_entropy():
    for rng in map(Random, range(25)):
        whole = random_table(rng, "abcd", random_states(rng, "abcd"))
        marginals = [cmlang.prob(whole, list(names)) for names in ("ab", "bc", "cd", "da")]
        fit = cmlang.ipf(marginals)
        for table in marginals:
            assert summed(cells(fit), table.scope) == close(cells(table))
        assert cmlang.entropy(fit) == pytest.approx(cmlang.entropy(whole) + cmlang.kl(whole, fit))
        assert cells(cmlang.ipf(marginals[:3])) == close(composed(marginals[:3]))


@pytest.mark.parametrize("weight", [0.5, 0.45])
def test_ipf_refuses_tables_that_only_agree_in_pairs(weight):
    same, rest = [weight, 0.5 - weight], [0.5 - weight, weight]
    tables = [Table(["a", "b"], same + rest), Table(["b", "c"], same + rest)]
    with pytest.raises(Error, match="no distribution has all these marginals"):
        cmlang.ipf([*tables, Table(["a", "c"], rest + same)])


def test_a_network_keeps_marks_through_its_changes():
    dag = Dag([("x", "y")], marks={"exposure": "x"})
    network = cmlang.random(dag)
    assert isinstance(network, Network) and network.structure == dag
    assert cmlang.do(network, {"y": "1"}).structure.marks == dag.marks
