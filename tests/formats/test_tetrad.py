import pytest

import cmlang
from tests.formats.graph_support import graph, loaded, refusal


def text(nodes, edges):
    return f"Graph Nodes:\n{nodes}\n\nGraph Edges:\n{edges}\n"


@pytest.mark.parametrize(
    ("nodes", "edges", "source"),
    [
        ("a;b;c", "1. a --> b\n2. b <-- c", "dag { a -> b <- c }"),
        ("a b\nc", "a --- b", "pdag { a -- b; c }"),
        ("a, (L), [S]", "1. (L) <-> a\n2. a --> S", "dag { L [l]; S [s]; L <-> a -> S }"),
        ("X 1;X 2", "1. X 1 --> X 2 dd nl", 'dag { "X 1" -> "X 2" }'),
        ("a;b", "1. a --> b [a --> b]:0.9;[no edge]:0.1;", "dag { a -> b }"),
        ("a;a:1", "1. a:1 --> a", 'dag { "a:1" -> a }'),
        ("a;b", "\nGraph Attributes:\nBIC: -1.5\n\nUnderline triples:\n<a, b, a>", "dag { a; b }"),
    ],
)
def test_reading(nodes, edges, source):
    assert loaded("g.txt", text(nodes, edges)) == graph(source)


@pytest.mark.parametrize(
    ("nodes", "edges", "said"),
    [
        ("a;b", "1. a o-> b", "5:6: error: `o->` is an edge of a PAG"),
        ("a;bee", "1. a --> be", "did you mean `bee`"),
        ("a;b;a", "", "2:5: error: the node `a` is listed twice"),
        ("a;b", "1. a -> b", "an edge is written"),
        ("a;b", "1. a --> b 2. b --> a", "not listed"),
        ("a;b", "More:\n1. a --> b", "6:1: error: the graph has ended above"),
        ("a;b", "1. a --> b\n2. b --> a", "6:1: error: the arrows form a cycle"),
    ],
)
def test_errors(nodes, edges, said):
    assert said in refusal("g.txt", text(nodes, edges))


def test_writing():
    written = cmlang.export(graph("pdag { a [latent]; a -> b -- c }"), "tetrad")
    assert written == text("(a);b;c", "1. a --> b\n2. b --- c")
