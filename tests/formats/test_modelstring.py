import pytest

import cmlang
from tests.formats.graph_support import graph, loaded, refusal


@pytest.mark.parametrize(
    "text",
    ["[a][b c][d|a:b c]", "[d | b c : a]\n  [b c] [a]", '[1] "[a][b c][d|a:b c]"\n'],
)
def test_reading(text):
    assert loaded("g.txt", text) == graph('dag { a -> d <- "b c" }')


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("[a][b|c]", "1:7: error: the parent `c` has no entry"),
        ("[a][a]", "1:5: error: `a` has a second entry"),
        ("[a|b][b|a]", "cycle: a -> b -> a"),
        ("[a][b|a", "unexpected end"),
        ("[a][b|]", "expected a name"),
    ],
)
def test_errors(text, said):
    assert said in refusal("g.modelstring", text)


def test_parents_are_written_first():
    assert cmlang.export(graph("dag { {c, b} -> a }"), "modelstring") == "[b][c][a|b:c]\n"
