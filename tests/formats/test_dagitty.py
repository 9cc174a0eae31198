import pytest

import cmlang
from tests.formats.graph_support import graph, loaded, refusal


@pytest.mark.parametrize(
    ("text", "source"),
    [
        ("a -> b <- c", "dag { a -> b <- c }"),
        ("dag{a->{b->c}}", "dag { a -> b -> c; a -> c }"),
        ("DAG my.model ; { a\n->;b c };", "dag { a -> b; c }"),
        ("strict digraph { a -> b }", "dag { a -> b }"),
        ("dag { a -- b -> c }", "pdag { a -- b -> c }"),
        ("graph { a -- b }", "graph { a -- b }"),
        ("dag { a <-> b; a -> b }", "dag { a <-> b; a -> b }"),
        ("a [source] b [o] c [u;a] d [s]", "dag { a [e]; b [outcome]; c [l, adjusted]; d [s] }"),
        ('"a" + " b" -> "c\\"\\d"', 'dag { "a b" -> "c\\"\\\\d" }'),
        ('"a\\\nb" -> 1.10', "dag { ab -> 1.10 }"),
        ("dag -> mag -> {pag}", "dag { dag -> mag -> pag }"),
        ('dag { graph [bb="0,0,1,1"] a }', "dag { a }"),
        ("A title\ndag {\na -> b\n}", "dag { a -> b }"),
    ],
)
def test_reading(text, source):
    assert loaded("g.dag", text) == graph(source)


def test_attributes_are_kept():
    model = loaded("g.dag", 'graph [bb="0,1"] a [pos="1,2"] a -> b [beta=-.5]')
    assert model.attributes == {
        (): {"bb": "0,1"},
        ("a",): {"pos": "1,2"},
        ("a", "->", "b"): {"beta": "-.5"},
    }


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("dag {\nX-ray -> b }", "a name with a hyphen"),
        ("dag {\nIL-6 -> b }", "a name with a hyphen"),
        ("dag {\na -> b\nb -> a }", "g.dag:3:1: error: the arrows form a cycle: a -> b -> a"),
        ("pag { a @-> b }", "does not model a PAG"),
        ("a @-@ b", "link of a PAG"),
        ("a [exposur]", "did you mean `exposure`"),
        ('dag { "a -> b\n"c" }', "g.dag:1:7: error: this quote is never closed"),
        ("dag { a -> b", "unexpected end"),
        ("a -> b\ndag { c }", "g.dag:2:1: error: unexpected `dag`"),
        ("My model dag { a -> b }", "unexpected `dag`"),
        ("some words", "no arrow"),
        ("E E @0,1\nD O @1,1\n\nE D", "old format"),
        ("digraph { node [shape=box] a -> b }", "format: dot"),
    ],
)
def test_errors(text, said):
    assert said in refusal("g.dag", text)


def test_writing_quotes_all_that_dagitty_would_cut():
    model = graph('dag { věk [exposure, pos="1,2"]; věk -> "X-ray" <-> a.1 }')
    assert cmlang.export(model, "dagitty").splitlines() == [
        *["dag {", '"X-ray"', "a.1", '"věk" [exposure,pos="1,2"]'],
        *['"věk" -> "X-ray"', '"X-ray" <-> a.1', "}"],
    ]
