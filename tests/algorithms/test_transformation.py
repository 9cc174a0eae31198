import random

import pytest

import cmlang
from cmlang import Dag, Structure
from tests.support import all_classes, all_dags, random_dag, random_structure, value_of


def extended(rng, structure):
    k = rng.randint(2, len(structure) + 1)
    earlier = structure.columns[: k - 1]
    pool = sorted(rng.choice([earlier[-1], frozenset().union(*earlier)]))
    return cmlang.extend(structure, k, rng.sample(pool, rng.randint(1, len(pool))))


def one_step_from(rng, structure):
    legal = cmlang.moves(structure)
    if legal and rng.random() < 0.8:
        return cmlang.apply(structure, rng.choice(legal))
    return extended(rng, structure)


def far_from(rng, structure):
    """An equivalent structure that is found through a DAG, and so not by the moves under test."""
    dag, order = cmlang.member(cmlang.todag(structure), seed=rng.randrange(10**6)), []
    while ready := [v for v in dag.nodes if v not in order and dag.parents[v] <= set(order)]:
        order.append(rng.choice(ready))
    other = cmlang.tostructure(dag, order=order)
    return rng.choice([other, cmlang.reduce(other), extended(rng, other)])


def test_transform_ends_at_the_target_without_passing_a_structure_twice():
    rng = random.Random(1)
    for _ in range(3000):
        source = random_structure(rng, rng.randint(1, 12))
        source = rng.choice([source, cmlang.reduce(source)])
        target = far_from(rng, source)
        replay = cmlang.why(cmlang.apply, source, cmlang.transform(source, target))
        passed = [source, *(model for _, model in replay.stages)]
        assert replay.verdict == passed[-1] == target
        assert len(set(passed)) == len(passed)
        assert {step.split()[0] for step, _ in replay.stages} <= {
            "constant",
            "box",
            "drop",
            "extend",
        }


def test_structures_one_step_apart_get_a_script_of_one_step():
    rng = random.Random(2)
    for _ in range(400):
        structure = random_structure(rng, rng.randint(1, 6))
        for _ in range(8):
            following = one_step_from(rng, structure)
            assert cmlang.equiv(structure, following)
            script = cmlang.transform(structure, following)
            assert len(script) == (structure != following)
            assert cmlang.apply(structure, script) == following
            structure = following


def test_a_script_between_dags_reverses_each_differing_arrow_once():
    rng = random.Random(3)
    pairs = [(a, b) for members in all_classes(4) for a in members for b in members]
    for seed in range(1000):
        dag = random_dag(rng, rng.randint(2, 12))
        pairs.append((dag, cmlang.member(dag, seed=seed)))
    for source, target in pairs:
        script = cmlang.transform(source, target)
        assert cmlang.apply(source, script) == target
        assert len(script) == len(source.arrows - target.arrows)


def test_an_arrow_can_be_reversed_exactly_when_that_keeps_the_class():
    class_of = {dag: number for number, members in enumerate(all_classes(4)) for dag in members}
    by_arrows = {dag.arrows: dag for dag in all_dags(4)}
    for dag in all_dags(4):
        legal = {str(script) for script in cmlang.moves(dag)}
        for a, b in dag.arrows:
            flipped = by_arrows.get(dag.arrows - {(a, b)} | {(b, a)})
            keeps = class_of.get(flipped) == class_of[dag]
            assert (f"script {{ reverse {a} -> {b} }}" in legal) == keeps
            if keeps:
                assert cmlang.reverse(dag, (a, b)) == flipped
            else:
                with pytest.raises(cmlang.Error, match=f"the parents of {b} are"):
                    cmlang.reverse(dag, (a, b))


def test_the_operations_on_columns_are_legal_just_when_the_paper_says():
    rng = random.Random(4)
    for _ in range(300):
        structure = random_structure(rng, 6)
        columns, listed = structure.columns, set(map(str, cmlang.moves(structure)))
        for k in range(2, len(columns) + 1):
            left, right = structure.parts[k - 2 : k]
            swapped = Structure([*columns[: k - 2], right.column, left.column, *columns[k:]])
            constant, box = not left.new & right.column, left.shared <= right.shared <= left.column
            for name, legal, result in (
                ("constant", constant, swapped),
                ("box", box, swapped),
                ("swap", constant or box, swapped),
                ("drop", not right.new, Structure(columns[: k - 1] + columns[k:])),
            ):
                assert name == "swap" or (f"script {{ {name} {k} }}" in listed) == legal
                if legal:
                    assert getattr(cmlang, name)(structure, k) == result
                else:
                    with pytest.raises(cmlang.Error, match=f"`{name} {k}` is not legal"):
                        getattr(cmlang, name)(structure, k)


def test_a_found_script_reads_back_and_replays():
    source, target = Structure([["a b"], ["a b", "in"]]), Structure([["a b", "in"], ["in"]])
    script = cmlang.transform(source, target)
    assert value_of(f"({script})") == script
    assert value_of(f"apply {script} ({source})") == target


def test_a_long_chain_is_reversed_without_recursion():
    arrows = [(f"v{k}", f"v{k + 1}") for k in range(5000)]
    forward, backward = Dag(arrows), Dag(arrow[::-1] for arrow in arrows)
    assert cmlang.apply(forward, cmlang.transform(forward, backward)) == backward
