import pickle
import random

import numpy as np
import pytest

import cmlang
from cmlang import Dag, Graph, Pdag, Structure, Triple
from cmlang.language.printing import text_of
from cmlang.models.names import is_plain, natural
from tests.support import AWKWARD_NAMES, random_dag, random_question, value_of, with_marks

NAMES = [
    *AWKWARD_NAMES,
    "a\nb",
    "\x1b[31m",
    "\u2028",
    "→",
    "हिन्दी",
    "😀",
    "1/3",
    "a.",
    "dag",
    "x'y",
]


def random_values(rng):
    names = rng.sample(NAMES, 6)
    dag = with_marks(
        random_dag(rng, 6, bidirected=0.2, names=names), latent=names[:2], outcome=names[1:3]
    )
    plain = Dag(dag.arrows, names)
    triple = Triple(*random_question(rng, names))
    structure = cmlang.tostructure(plain)
    yield from (dag, cmlang.moral(dag), cmlang.essential(plain), triple, structure)
    yield from (dag.scope, cmlang.core(plain), cmlang.order(dag), cmlang.local(plain))
    yield from (cmlang.moves(plain), cmlang.transform(structure, cmlang.reduce(structure)))
    yield from (cmlang.take(3, cmlang.members(structure)), cmlang.take(2, cmlang.members(plain)))
    yield from (cmlang.paths(dag, *names[:2], blocked=True), cmlang.instruments(dag, *names[2:4]))
    yield cmlang.separators(dag, *names[2:4])


def test_each_value_prints_as_source_that_reads_back_equal():
    rng = random.Random(1)
    for _ in range(60):
        for value in random_values(rng):
            again = value_of(f"x = {text_of(value)}\nx")
            assert again == value and hash(again) == hash(value)


@pytest.mark.parametrize(
    "value", [True, False, None, 0, 12, -3, 0.25, 1e-07, 1e20, (), frozenset(), "7", "count", "a b"]
)
def test_simple_values_read_back(value):
    again = value_of(text_of(value))
    assert again == value and type(again) is type(value)


def test_the_grammar_takes_bare_just_the_names_that_print_bare():
    rng = random.Random(2)
    for _ in range(2000):
        name = "".join(rng.choices("ab1_.'é\u0301²東-+/∅→ “", k=rng.randint(1, 4)))
        try:
            is_read = value_of(f"variables dag {{ {name} }}") == Dag(nodes=[name]).scope
        except cmlang.Error:
            is_read = False
        assert is_read == is_plain(name), name


def test_names_sort_naturally():
    ordered = ["1.9", "1.10", "2", "A", "x", "x01", "x1", "x2", "x10", "x10a", "y"]
    assert natural(reversed(ordered)) == ordered


def test_names_are_compared_in_nfc():
    assert value_of('ve\u030ck -> b; parents b == {"v\u011bk"}') is True
    assert not cmlang.dsep(Dag([("v\u011bk", "b")]), "ve\u030ck", "b")


def test_positions_do_not_count_but_marks_do():
    assert value_of('dag { a [pos="1,2"] } == dag { a }') is True
    assert value_of("dag { a [latent] } == dag { a }") is False


@pytest.mark.parametrize(
    "value",
    [
        Dag([("a", "b")]),
        Graph([("a", "b")]),
        Pdag(edges=[("a", "b")]),
        Structure(["a", "b"]),
        Triple("a", "b"),
    ],
)
def test_values_are_immutable_and_can_be_pickled(value):
    with pytest.raises(AttributeError):
        setattr(value, next(iter(vars(value))), None)
    assert pickle.loads(pickle.dumps(value)) == value


@pytest.mark.parametrize(
    "make",
    [
        lambda: Dag([{"a", "b"}]),
        lambda: Pdag([frozenset("ab")]),
        lambda: cmlang.Table({"a", "b"}, [0.1, 0.2, 0.3, 0.4]),
        lambda: cmlang.Table("a", [0.2, 0.8], {"a": {"low", "high"}}),
        lambda: cmlang.Composition({cmlang.Table("a", [0.2, 0.8]), cmlang.Table("a", [1, 0])}),
    ],
)
def test_a_set_is_refused_where_order_matters(make):
    with pytest.raises(cmlang.Error, match="a set has none"):
        make()


def test_any_two_names_are_a_link():
    assert Dag(np.array([["a", "b"]])) == Dag([["a", "b"]]) == Dag([("a", "b")])
    assert Graph([{"a", "b"}]) == Graph([("a", "b")])
    with pytest.raises(cmlang.Error, match="a pair of names"):
        Dag([np.array("a")])


def test_a_str_is_one_name_and_a_set_one_column():
    assert Structure("age").columns == ({"age"},)
    assert Structure({"a", "b"}).columns == ({"a", "b"},)
