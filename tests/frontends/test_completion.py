"""Completion and signatures, without a terminal. `‸` marks a cursor that is not at the end."""

import random

import pytest
from prompt_toolkit.document import Document

import cmlang
from cmlang.frontends.completion import MOST_OFFERED, CmCompleter
from cmlang.frontends.repl import META
from cmlang.language import registry
from tests.support import AWKWARD_NAMES

MODELS = """
    states Smoker: no, yes, "now and then"
    K = <Smoker>
    dag H { p -> q }
    dag G { Smoker -> "Lung cancer" -> "X-ray"; x10; x2 }
"""
VARIABLES = ['"Lung cancer"', "Smoker", '"X-ray"', "x2", "x10"]


def completer_after(text):
    session = cmlang.Session()
    session.run(text)
    return CmCompleter(session.scope, META)


def document(text):
    before, _, after = text.partition("‸")
    return Document(before + after, len(before))


def offers(text, models=MODELS):
    return [offer.text for offer in completer_after(models).get_completions(document(text))]


def completed(text, completer):
    before, _, after = text.partition("‸")
    return [
        before[: len(before) + offer.start_position] + offer.text + after
        for offer in completer.get_completions(document(text))
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("dse", ["dsep"]),
        ("a -> b; x = not dse", ["dsep"]),
        ("assert size (blank", ["blanket"]),
        ("assert {p} == blank", ["blanket"]),
        ("why blank", []),
        ("why dse", ["dsep"]),
        ("asse", ["assert"]),
        ("K", ["K"]),
        ("parents ", [*VARIABLES, "K"]),
        ("parents x", ["x2", "x10"]),
        ("parents lu", ['"Lung cancer"']),
        ('parents "Lung c', ['"Lung cancer"']),
        ('parents "S', ['"Smoker"']),
        ("parents Smoker ", ["G", "H", "in "]),
        ("parents Smoker in ", ["G", "H"]),
        ("parents ‸ in H", ["p", "q", "K"]),
        ("size (parents ‸ in H)", ["p", "q", "K"]),
        ("parents x‸; parents p in H", ["x2", "x10"]),
        ("dsep x2, x10 | ", [*VARIABLES, "K"]),
        ("dsep {x2, S", ["Smoker"]),
        ("dsep x2,\n  S", ["Smoker"]),
        ("dsep x2 x10\nblank", ["blanket"]),
        ("equiv G ", ["G", "H"]),
        ("todag o", ["order: "]),
        ("todag order: [x2, ", [*VARIABLES, "G", "H", "K"]),
        ("prob x2 | Smoker = ", ["no", '"now and then"', "yes"]),
        ("prob x2 | Smoker=y", ["yes"]),
        ("prob x2 | Smoker = yes, S", ["Smoker"]),
        ("export merm", ["mermaid"]),
        ('load "f" format: dag', ["dagitty"]),
        ('load "f" transpose: ', ["false", "true"]),
        ("adjustments x2, x10 effect: d", ["direct"]),
        ("help blank", ["blanket"]),
        ("x2 -> ", VARIABLES),
        ("order -> S", ["Smoker"]),
        ("P = K, <x2, ", VARIABLES),
        ("P = K |> ", ["G", "H", "K"]),
        ("dag {\n  x2 -> {S", ["Smoker"]),
        ("dag { x2 [exp", ["exposure"]),
        ("dag { a }; dse", ["dsep"]),
        ("network { ", ["table"]),
        ("table Smoker { y", ["yes"]),
        ("script T {\n  revers", ["reverse"]),
        ("# dse", []),
        (":u", [":undo"]),
    ],
)
def test_what_is_offered(text, expected):
    assert offers(text) == expected


def test_the_states_of_a_model_with_numbers_come_before_declared_ones():
    models = "network { table A { low: 0.5; high: 0.5 } }; states A: no, yes"
    assert offers("prob A = ", models) == ["high", "low"]


@pytest.mark.parametrize("name", AWKWARD_NAMES)
def test_a_completed_variable_can_be_run(name):
    models = str(cmlang.Dag([("parent", name)]))
    (line,) = [
        line for line in completed("parents ", completer_after(models)) if line != "parents parent"
    ]
    assert cmlang.Session().run(f"{models}; {line}") == [{"parent"}]


def test_paths(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "my data").mkdir()
    for name in ("my data/a b.dag", ".hidden", 'q"uote.cm'):
        (tmp_path / name).touch()
    completer = completer_after("")
    assert completed("load ", completer) == ['load "my data/', 'load "q\\"uote.cm"']
    assert completed('load "my data/', completer) == ['load "my data/a b.dag"']
    assert completed('load "~/my data/a‸"', completer) == ['load "~/my data/a b.dag"']
    assert completed('run ".', completer) == ['run ".hidden"']
    assert completed(":save my", completer) == [':save "my data/']
    assert completed('load "absent/', completer) == []


def test_a_large_model_offers_few_names_that_share_only_what_all_share():
    models = str(cmlang.Dag([], [*(f"v{n}" for n in range(10_000)), "a_long_name"]))
    offered = offers("parents ", models)
    assert len(offered) <= MOST_OFFERED
    assert {name[0] for name in offered} == {"a", "v"}
    assert offers("parents v999", models) == ["v999", *(f"v999{n}" for n in range(10))]


@pytest.mark.parametrize(
    ("text", "command"),
    [
        ("dsep", "dsep"),
        ("x = why dsep {a, ", "dsep"),
        ("size (parents a", "parents"),
        ("size (parents a) ", "size"),
        ("equiv G (", "equiv"),
        ("parents a; ", None),
        ("order -> b", None),
        ("dag { size ", "dag"),
    ],
)
def test_the_signature_is_that_of_the_innermost_command(text, command):
    signature = completer_after(MODELS).signature(document(text))
    assert (signature and signature[0].split()[0]) == command


def test_every_command_is_offered_and_has_its_signature():
    completer = completer_after("")
    assert set(registry.all_names()) <= set(completed("", completer))
    for command in registry.all_commands():
        assert completer.signature(document(f"{command.name} ")) == (command.usage, command.summary)


def test_any_text_gets_completions_that_start_within_it():
    rng, completer = random.Random(1), completer_after(MODELS)
    pieces = [*'{}[]()<>|,;:="\\#\n\0⟨', "->", "|>", "==", "in", "why", "table", "dag", "network"]
    pieces += ["script", "states", "load", "dsep", "prob", "Smoker", "G", ":save", "x."]
    for _ in range(3000):
        text = "".join(piece + rng.choice(["", " "]) for piece in rng.choices(pieces, k=6))
        at = Document(text, rng.randint(0, len(text)))
        completer.signature(at)
        assert all(-c.start_position <= at.cursor_position for c in completer.get_completions(at))
