import random

import networkx as nx
import pytest

import cmlang
from cmlang import Dag, Graph, Pdag
from tests.support import AWKWARD_NAMES, random_dag


def test_round_trips():
    rng = random.Random(0)
    for _ in range(100):
        dag = random_dag(rng, 5, bidirected=0.2, names=AWKWARD_NAMES)
        arrows, marks = sorted(dag.arrows), {"latent": dag.nodes[:2], "outcome": dag.nodes[1]}
        for model in (
            Dag(arrows, dag.nodes, dag.bidirected, marks),
            Graph(arrows, dag.nodes, marks),
            Pdag(arrows[::2], arrows[1::2], dag.nodes, marks),
        ):
            assert type(model).from_networkx(model.to_networkx()) == model


def test_the_types_are_those_of_networkx():
    dag = Dag([("a", "b")], ["c"]).to_networkx()
    assert type(dag) is nx.DiGraph and list(dag) == ["a", "b", "c"]
    assert list(dag.edges(data=True)) == [("a", "b", {})]
    assert type(Graph([("a", "b")]).to_networkx()) is nx.Graph


def test_opposite_arcs_are_an_edge_only_in_a_partly_directed_graph():
    arcs = nx.DiGraph([(1, 2), (2, 1), (2, 3)])
    assert Pdag.from_networkx(arcs) == Pdag([("2", "3")], [("1", "2")])
    with pytest.raises(cmlang.Error, match="cycle"):
        Dag.from_networkx(arcs)


def test_attributes_cross_as_text():
    theirs = nx.DiGraph([("a", "b", {"weight": 0.5, "link": ["x"]})])
    theirs.add_node("a", pos=(1, 2.5), latent="false", exposure=1, thing=object())
    dag = Dag.from_networkx(theirs)
    assert dag.marks == {"exposure": {"a"}}
    assert dag.attributes == {("a",): {"pos": "1,2.5"}, ("a", "->", "b"): {"weight": "0.5"}}
    assert dag.to_networkx().nodes["a"] == {"pos": "1,2.5", "exposure": True}


@pytest.mark.parametrize(
    ("kind", "theirs", "said"),
    [
        (Dag, nx.Graph([(1, 2)]), "cannot hold 1 -- 2"),
        (Graph, nx.DiGraph([(1, 2)]), "cannot hold 1 -> 2"),
        (Dag, nx.DiGraph([(1, "1")]), "the same name"),
        (Dag, nx.DiGraph([(1, 1)]), "to itself"),
        (Dag, [(1, 2)], "not a Python list"),
    ],
)
def test_errors(kind, theirs, said):
    with pytest.raises(cmlang.Error, match=said):
        kind.from_networkx(theirs)
