import networkx as nx
import pytest

import cmlang
from tests.formats.graph_support import graph, loaded, notes, refusal

NODES = '<node id="a"/><node id="b"/><node id="c"/>\n'


def text(inside, default="directed", keys=""):
    return f'<graphml>{keys}<graph edgedefault="{default}">\n{inside}\n</graph></graphml>'


def edge(source, target, more=""):
    return f'<edge source="{source}" target="{target}" {more}/>'


def test_networkx_files_both_ways():
    ours = nx.parse_graphml(cmlang.export(graph('dag { a -> "<b>&"; a [latent] }'), "graphml"))
    assert list(ours.edges) == [("a", "<b>&")] and ours.nodes["a"] == {"latent": True}
    theirs = "\n".join(nx.generate_graphml(nx.path_graph(3)))
    assert loaded("g.xml", theirs) == graph("graph { 0 -- 1 -- 2 }")


@pytest.mark.parametrize(("default", "ab", "bc"), [("directed", 0, None), ("undirected", None, 1)])
def test_mixed_edges(default, ab, bc):
    more = {None: "", 0: 'directed="false"', 1: 'directed="true"'}
    inside = NODES + edge("a", "b", more[ab]) + edge("b", "c", more[bc])
    assert loaded("g.graphml", text(inside, default)) == graph("pdag { a -- b -> c }")


def test_numbered_nodes_take_their_names():
    key = '<key id="k" for="node" attr.name="name" attr.type="string"/>'
    nodes = "".join(f'<node id="n{k}"><data key="k">{v}</data></node>' for k, v in enumerate("xy"))
    with notes() as said:
        model = loaded("g.graphml", text(nodes + edge("n0", "n1"), keys=key))
    assert str(model) == "dag { x -> y }" and "`name`" in said[0]


def test_defaults_of_keys_count():
    key = '<key id="k" for="node" attr.name="latent" attr.type="boolean">'
    key += "<default>true</default></key>"
    nodes = '<node id="a"/><node id="b"><data key="k">false</data></node>'
    assert loaded("g.graphml", text(nodes, keys=key)).marked("latent") == {"a"}


@pytest.mark.parametrize("encoding", ["ISO-8859-1", "UTF-16"])
def test_the_declared_encoding_is_used(encoding):
    content = f'<?xml version="1.0" encoding="{encoding}"?>' + text('<node id="é"/>')
    assert loaded("g.graphml", content.encode(encoding)).scope == {"é"}


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (text(NODES + edge("a", "d")), "g.graphml:3:1: error: `d` is not a node"),
        (text(NODES + edge("a", "b") + edge("b", "a")), "3:1: error: the arrows form a cycle"),
        (text(NODES + NODES), "comes twice"),
        (text("<node/>"), "no id"),
        (text('<node id="a"><graph><node id="b"/></graph></node>'), "second graph"),
        (text("<hyperedge/>"), "no <hyperedge>"),
        (text('<node id="a"><data key="k"/></node>'), "no key k"),
        (text("<node"), "not well-formed XML"),
        ('<!DOCTYPE x [<!ENTITY e "a">]>' + text('<node id="&e;"/>'), "entity"),
        ("<html/>", "expected a <graph>"),
    ],
)
def test_errors(content, said):
    assert said in refusal("g.graphml", content)
