import cmlang
from tests.formats.graph_support import graph, refusal


def lines(source):
    head, *rest = cmlang.export(graph(source), "mermaid").splitlines()
    assert head == "flowchart TD"
    return [line.strip() for line in rest]


def test_links_and_marks():
    assert lines("dag { a -> b <-> c; d [latent] }") == [
        "d",
        "a --> b",
        "b <--> c",
        "class d latent",
    ]
    assert lines("graph { a -- b }") == ["a --- b"]


def test_a_name_that_is_no_id_becomes_a_label_without_markup():
    assert lines('dag { end -> n1; "<b>\\"x\\" *y*"; "X-ray 1.5" }') == [
        'n2["#60;b#62;#34;x#34;#32;#42;y#42;"]',
        'n3["X-ray 1.5"]',
        'n4["end"]',
        "n4 --> n1",
    ]


def test_it_is_not_read():
    assert "written, but not read" in refusal("g.mmd", "flowchart TD")
