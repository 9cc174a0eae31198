import html
import random
import re

import pytest

import cmlang
from tests.formats.graph_support import graph, loaded, notes, refusal
from tests.support import AWKWARD_NAMES, random_dag

DIALECTS = [
    ("digraph { rankdir=LR; node [shape=box]; edge [color=red]; graph [x=1] a -> b }", "a -> b"),
    ("/* c */ strict DiGraph G {\n# 1\na -> b // c\n}", "a -> b"),
    ("digraph { a -> {b c} -> d }", "a -> {b, c} -> d"),
    ("digraph { a, b -> c }", "{a, b} -> c"),
    ("digraph { subgraph cluster_0 { label=x; a -> b } -> c }", "a -> b -> c; a -> c"),
    ("digraph { subgraph s { a } subgraph s { b } -> c }", "{a, b} -> c"),
    ("digraph { a:p:n -> b:s [label=<<b>x -- y</b>>][w=1; v=2] }", "a -> b"),
    ('digraph { "a" + "b" -> "c\\\nd" -> "e\\"\\\\" }', 'ab -> cd -> "e\\"\\\\\\\\"'),
    ('digraph { -1.5 -> věk -> "node" -> nodes }', '"-1.5" -> věk -> node -> nodes'),
    (
        'digraph { a -> b\n -> c\nd\n[x=y]\n"e;" -> f;\ng\n=h; i\n,j -> k; "l"\n+"m"}',
        'a -> b -> c; d; "e;" -> f; {i, j} -> k; lm',
    ),
    ("digraph { subgraph s { a; b -> c; } -> d; }", "b -> c; {a, b, c} -> d"),
    ("digraph { {rank=same; a b} }", "a; b"),
]


@pytest.mark.parametrize(("text", "inside"), DIALECTS)
def test_dialects(text, inside):
    assert loaded("g.dot", text) == graph(f"dag {{ {inside} }}")


@pytest.mark.parametrize("text", [text for text, _ in DIALECTS])
def test_graphviz_reads_the_dialects_as_we_do(text):
    theirs = pytest.importorskip("pygraphviz").AGraph(string=text)
    assert loaded("g.dot", text) == cmlang.Dag(map(tuple, theirs.edges()), theirs.nodes())


@pytest.mark.parametrize(
    ("inside", "source"),
    [
        ("a -> b [dir=none]; b -> c", "pdag { a -- b -> c }"),
        ("a -> b; edge [dir=none]; b -> c; c -> d [dir=forward]", "pdag { a -> b -- c -> d }"),
        ("{ edge [dir=none] a -> b { b -> c } } c -> d", "pdag { a -- b -- c -> d }"),
        ("a -> b [dir=back]; b -> c [dir=both]", "dag { a <- b <-> c }"),
        ("a -> b [arrowhead=none]", "pdag { a -- b }"),
        ("a -> b [dir=both, arrowtail=none, arrowhead=normal]", "dag { a -> b }"),
        ("a; node [latent=true]; a -> b; c [latent=false]", "dag { a -> b; b [latent]; c }"),
        ('U [observed="no"]; x [exposure]', "dag { U [latent]; x [exposure] }"),
    ],
)
def test_attributes_that_bear_on_the_model(inside, source):
    assert loaded("g.gv", f"digraph {{ {inside} }}") == graph(source)


def test_a_graph_is_a_markov_network():
    assert loaded("g.dot", "graph { a -- b -- c }") == graph("graph { a -- b -- c }")


def test_an_invisible_link_is_left_out_with_a_note():
    with notes() as said:
        assert loaded("g.dot", "digraph { a -> b [style=invis] }") == graph("dag { a; b }")
    assert "1 invisible link" in said[0]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("digraph {\na -- b }", "g.dot:2:3: error: a `digraph` has no `--`"),
        ("graph { a -> b }", "a `graph` has no `->`"),
        ("digraph { IL-6 -> b }", "hyphen"),
        ("digraph { a -> node }", "a keyword goes in double quotes"),
        ("digraph { a -> b [arrowhead=odot] }", "PAG"),
        ("digraph { a -> b [dir=up] }", "not `up`"),
        ("digraph { a -> b\nb -> a }", "g.dot:2:3: error: the arrows form a cycle"),
        ('digraph { "" -> a }', "1:11: error: a name cannot be empty"),
        ("digraph { a } digraph { b }", "unexpected `digraph`"),
        ("dag { a -> b }", "format: dagitty"),
    ],
)
def test_errors(text, said):
    assert said in refusal("g.dot", text)


def test_graphviz_draws_our_names_and_arrows():
    pygraphviz = pytest.importorskip("pygraphviz")
    rng = random.Random(0)
    names = [name for name in AWKWARD_NAMES if name != "%"] + ["\\N", "&amp;", "Edge", "5%"]
    for _ in range(12):
        dag = random_dag(rng, 6, names=names)
        theirs = pygraphviz.AGraph(string=cmlang.export(dag, "dot"))
        svg = theirs.draw(format="svg", prog="dot").decode()
        assert set(map(html.unescape, re.findall(r"<text[^>]*>(.*?)</text>", svg))) == dag.scope
        assert cmlang.Dag(map(tuple, theirs.edges()), theirs.nodes()) == dag


def test_we_read_what_graphviz_has_laid_out():
    model = graph('pdag { "a b" [latent]; "a b" -> c -- d }')
    theirs = pytest.importorskip("pygraphviz").AGraph(string=cmlang.export(model, "dot"))
    assert loaded("g.dot", theirs.draw(format="xdot", prog="dot")) == model
