"""Tables and the commands on them, as they are typed."""

import json
import sys
from random import Random

import numpy as np
import pytest

import cmlang
from cmlang import Composition, Error, Network, Table
from tests.formats.graph_support import loaded
from tests.numeric_support import random_model, random_table
from tests.support import AWKWARD_NAMES, error_of, value_of

TABLES = """
states A, B, C: no, yes
p = table A, B { 0.1 0.2; 0.3 0.4 }
q = table B, C { 0.45 0.05; 0.1 0.4 }
r = table C | B { no: 0.9 0.1; yes: 0.2 0.8 }
z = table A, B { no, no: 1/2; yes, no: 1/2 }
N = tonetwork (z |> r)
M = p |> q
"""


@pytest.mark.parametrize(
    "claim",
    [
        "r == table C | B { no | no: 0.9; yes | no: 0.1; no | yes: 0.2; yes | yes: 0.8 }",
        "r == table C | B { 0.9, 0.1, 0.2, 0.8 }",
        "p == table B, A { 0.1 0.3; 0.2 0.4 }",
        "p != table B, A { 0.1 0.2; 0.3 0.4 }",
        "table x { a: 1/4; b: 3/4 } == table x { b: 3/4; a: 1/4 }",
        "table x { 1: 1 } == table x { 0 1 }",
        "table x { 0.50004 0.50004 } == table x { 1/2 1/2 }",
        "(reduce (table A { 0.3 0.7 } |> p)) ~= p",
        "p |> r ~= M",
        "not r ~= q",
        "not p ~= q",
        "consistent r (table B { 1/2 1/2 })",
        "tostructure (p |> (q |> table D { 1 0 })) == <A, B>, <B, C, D>",
        "tostructure (M |> table D { 1 0 }) == <A, B>, <B, C>, <D>",
        "prob A = yes | A = yes == 1",
        "prob A = yes, B = no | A = no == 0",
        "prob b = 1 in network { table b | a { 1 0; 0 1 }; table a { lo: 1/4; hi: 3/4 } } == 0.75",
        "indep <A, C | B> in (joint M)",
        "imap (<A>, <B>) z",
        "not imap graph { a -- b; c -- d } (table a, b, c, d { 0,0,0,0: 1/2; 1,1,1,1: 1/2 })",
        "not imap graph { a -- b -- e -- f -- a; c -- d } "
        "(table a, b, c, d { 0,0,0,0: 1/2; 1,1,1,1: 1/2 } |> table e, f { 1 0 0 0 })",
        "not indep a, b in table a, b { 0.2500001 0.2499999; 0.2499999 0.2500001 }",
        "decompose (graph { a -- b -- c -- d -- a }) == <b, c, d>, <a, b, d>",
        "random (A -> B) seed: 1 == random (A -> B) seed: 1",
        "random (A -> B) seed: 1 != random (A -> B) seed: 2",
        "size (sample 7) == 7",
    ],
)
def test_claims(claim):
    assert value_of(TABLES + claim) is True


@pytest.mark.parametrize(
    ("text", "message", "underlined"),
    [
        ("q |> z", "undefined: table 2 gives probability 0 to B = yes", "z"),
        ("r |> p", "`B` is given in `table C | B`, but is in no earlier table", "r"),
        ("states B: a, b; s = table B { 1 0 }; p |> s", "`B` clash: no, yes in one", "s"),
        ("p |> <A>", "cannot join a set", "<A>"),
        ("table x { 0.5 0.6 }", "sums to 1.1", "table x { 0.5 0.6 }"),
        ("table C | B { no: 1 0 }", "the row for B = yes sums to 0", "table C | B { no: 1 0 }"),
        ("table x { 1 0 0 }", "needs 2 numbers, and has 3", "table x { 1 0 0 }"),
        ("table x { -0.5 1.5 }", "between 0 and 1", "-0.5"),
        ("table A { maybe: 1 }", "`maybe` is not a state of `A`, which has no, yes", "maybe"),
        ("table x { a: 1; a: 0 }", "an earlier row has the same labels", "a: 0"),
        ("table A, B { no: 1 0 }", "needs 2 labels, for A, B", "no: 1 0"),
        ("table A { no: 1; 0 }", "this row has no labels", "0"),
        ("network { table a | b { 1 0 0 1 } }", "`b` is a parent of `a`, but has no table", "b"),
        ("network { table a { 1 0 }; table a { 1 0 } }", "two tables for `a`", "a"),
        ("network { }", "at least one table", "network { }"),
        ("prob A = maybe", "`maybe` is not a state of `A`", "maybe"),
        ("prob A = yes | B", "`B` needs a state", "B"),
        ("prob A | A", "both asked about and given", "A"),
        ("prob C in r", "is conditional", "prob C in r"),
        ("prob A | B = yes in N", "B = yes has probability 0", "prob A | B = yes in N"),
        ("prob a in (a -> b)", "needs a model with numbers", "prob a in (a -> b)"),
        ("do A = yes", "column 1 brings in {A, B} together", "A"),
        ("perfect N", "needs a compositional model", "perfect N"),
        ("ipf [p, q]", "tables 1 and 2 are inconsistent", "ipf [p, q]"),
        ("kl p q", "only one of the models has {A, C}", "kl p q"),
        ("sample 10000000000000", "would need 391.1 TB", "sample 10000000000000"),
        ('fit "d.csv" pseudocount: -1', "the pseudo-count must be", "pseudocount"),
    ],
)
def test_errors_name_the_cause_and_the_place(text, message, underlined):
    error = error_of(TABLES + text)
    assert message in error.message
    assert (TABLES + text)[error.place.start : error.place.end] == underlined


@pytest.mark.parametrize(
    ("text", "printed"),
    [
        ("why indep A, C", "false: P(A = no, C = no) is 0.13, but P(A = no) P(C = no) is 0.144"),
        ("why consistent p q", "false: P(B = no) is 0.4 in the first, but 0.5 in the second"),
        ("why perfect M", "false: P(B = no, C = no) is 0.45 in table 2, but 0.36 in the joint"),
        ("mpe | C = no", "A = yes, B = no, C = no  # probability 0.5625"),
        ("prob A | B = yes", "table A {\n  no: 0.333333\n  yes: 0.666667\n}"),
    ],
)
def test_printing(text, printed):
    assert str(value_of(TABLES + text)) == printed


def test_a_row_that_cannot_occur_is_uniform_with_a_note(capsys):
    assert value_of(TABLES + "prob C | B in N").values.tolist() == [[0.9, 0.1], [0.5, 0.5]]
    assert "B = yes has probability 0" in capsys.readouterr().err


def test_a_saved_model_reads_back_with_its_order_of_states():
    models = [random_model(rng) for rng in map(Random, range(40))]
    names = [*AWKWARD_NAMES, "0", "1", "table", "states"]
    for rng in map(Random, range(40)):
        a, b = rng.sample(names, 2)
        states = {a: rng.sample(names, rng.randint(1, 4)), b: rng.sample("01", rng.randint(1, 2))}
        first, second = random_table(rng, [a], states), random_table(rng, [b], states, [a])
        models += [second, Network([second, first]), Composition([first, second])]
    for model in [*models, Table("a", [1, 5e-324])]:
        again = loaded("m.cm", cmlang.export(model, "cm"))
        assert (again, hash(again), again.states) == (model, hash(model), model.states)


def test_json(cli):
    done = cli("--json", "-c", TABLES + "r; M; marginals | B = yes; why imap (<A>, <B>) p")
    table, model, marginals, reason = (json.loads(s)["value"] for s in done.stdout.splitlines())
    assert table == {
        "variables": ["C"],
        "given": ["B"],
        "states": {"B": ["no", "yes"], "C": ["no", "yes"]},
        "values": [0.9, 0.1, 0.2, 0.8],
    }
    assert [each["variables"] for each in model["tables"]] == [["A", "B"], ["B", "C"]]
    assert list(marginals) == ["A", "B", "C"] and marginals["B"]["values"] == [0, 1]
    assert (reason["verdict"], reason["holds_in"], reason["triple"]["x"]) == (False, 1, ["A"])


def test_the_same_bytes_whatever_the_hash_seed(cli):
    text = """
    random (dag { {a, b} -> c -> {d, e} -> f; a -> {e, g}; b -> h -> f }) seed: 3
    M = random (dag { {a, b} -> c -> {d, e} -> f; a -> {e, g}; b -> h -> f })
    marginals | f = 1; prob a | f = 0, g = 1; mpe; decompose M; marginalize {a, f, h}; sample 5
    member seed: 2; entropy; project (<a, f>, <f, g>)
    """
    one, other = (cli("--json", "-c", text, env={"PYTHONHASHSEED": seed}) for seed in "12")
    assert (one.returncode, one.stdout) == (0, other.stdout)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("a", [0.5, float("nan")]), "nan, at a = 1, is not a probability"),
        (("a", ["x", "y"]), "must be numbers"),
        (([], [1]), "at least one variable"),
        ((["a", "a"], [1, 0, 0, 0]), "`a` comes twice"),
        (("a", [1, 0], {"a": ["x", "x"]}), "`x` comes twice"),
        (("a", [], {"a": []}), "at least one state"),
        ((["a", "b"], np.full((3, 2), 1 / 6), {"b": ["x", "y", "z"]}), "have the shape"),
    ],
)
def test_python_callers_get_the_same_checks(arguments, message):
    with pytest.raises(Error, match=message):
        Table(*arguments)


def test_a_table_cannot_be_changed():
    numbers = np.array([0.25, 0.75])
    table = Table("a", numbers)
    numbers[0] = 1
    assert table.values.tolist() == [0.25, 0.75]
    with pytest.raises(ValueError, match="read-only"):
        cmlang.prob(table, "a").values[0] = 1
    with pytest.raises(Error, match="must be text"):
        cmlang.prob(table, {"a": 1})


def test_long_work_shows_a_bar_that_an_interrupt_clears(monkeypatch, capsys):
    from cmlang import progress

    def interrupted():
        for item in progress.progress(range(9), "counting"):
            if item == 3:
                raise KeyboardInterrupt

    monkeypatch.setattr(progress, "_PATIENCE_SECONDS", -1)
    for on_a_terminal in (False, True, True):
        monkeypatch.setattr(sys.stderr, "isatty", lambda answer=on_a_terminal: answer)
        with pytest.raises(KeyboardInterrupt):
            interrupted()
        shown = capsys.readouterr().err
        assert ("counting:   0%" in shown and shown.endswith(" \r")) if on_a_terminal else not shown


def test_a_network_keeps_its_marks_and_positions_in_its_source(tmp_path):
    graph = (
        'dag { bb="0,0,1,1"; u [latent, pos="1,2"]; u -> {x, "table"}; x -> "table" [pos="3,4"] }'
    )
    (network,) = cmlang.Session().run(f"random {graph}")
    cmlang.save(network, tmp_path / "n.cm")
    again = cmlang.load(tmp_path / "n.cm")
    assert again == network != cmlang.Network(network.tables.values())
    assert again.structure.attributes == network.structure.attributes
    assert not cmlang.adjustments(again, "x", "table")


def test_a_configuration_serves_as_evidence():
    text = (
        "M = table a { 0.2 0.8 } |> table b | a { 0.9 0.1; 0.3 0.7 }; e = mpe; prob e; prob (mpe)"
    )
    assert cmlang.Session().run(text) == pytest.approx([0.56, 0.56])


def test_a_probability_too_small_for_a_float_is_told_from_0(capsys):
    network = cmlang.Network(cmlang.Table(f"v{k}", [1e-10, 1 - 1e-10]) for k in range(40))
    assert cmlang.prob(network, dict.fromkeys(network.variables, "0")) == 0
    assert "about 1e-400" in capsys.readouterr().err
