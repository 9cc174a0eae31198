import random
from collections import Counter
from functools import cache
from itertools import combinations, permutations
from math import factorial

import networkx as nx
import pytest

import cmlang
from cmlang import Dag, Graph, Pdag, Structure
from cmlang.algorithms.permutations import count_orders, nth_order
from tests.support import all_classes, all_dags, letters, random_structure, value_of


@pytest.mark.parametrize("size", [1, 2, 3, 4, 5])
def test_essential_count_and_members_agree_with_brute_force(size):
    for members in all_classes(size):
        shared = frozenset.intersection(*(dag.arrows for dag in members))
        essential = Pdag(shared, members[0].arrows - shared, letters(size))
        for model in (*members, essential):
            assert cmlang.essential(model) == essential
            assert cmlang.count(model) == len(members)
            assert Counter(m.arrows for m in cmlang.members(model)) == Counter(
                m.arrows for m in members
            )


def random_chordal(rng, size):
    """Each node is joined to part of an earlier clique, which makes many nested separators."""
    cliques, edges = [["v0"]], []
    for node in (f"v{k}" for k in range(1, size)):
        host = rng.choice(cliques[-4:])
        kept = rng.sample(host, rng.randint(max(1, len(host) - 2), len(host)))
        edges += [(other, node) for other in kept]
        cliques.append([*kept, node])
    return Graph(edges)


def count_by_roots(graph):
    """He, Jia and Yu (2015): try each node as the source, and recur on what stays undirected."""

    @cache
    def count(nodes):
        total = 0
        for root in nodes:
            part = graph.subgraph(nodes)
            level = nx.single_source_shortest_path_length(part, root)
            arrows = {(a, b) for a in part for b in part[a] if level[a] < level[b]}
            free = nx.Graph(edge for edge in part.edges if level[edge[0]] == level[edge[1]])
            while forced := {
                (b, c) for a, b in arrows if b in free for c in free[b] if not part.has_edge(a, c)
            }:
                arrows |= forced
                free.remove_edges_from(forced)
            ways = 1
            for component in nx.connected_components(free):
                ways *= count(frozenset(component))
            total += ways
        return total

    return count(frozenset(graph))


def test_count_agrees_with_an_exponential_method_on_larger_chordal_graphs():
    rng = random.Random(1)
    for _ in range(120):
        graph = random_chordal(rng, rng.randint(6, 13))
        size = count_by_roots(graph.to_networkx())
        assert cmlang.count(graph) == size
        if size < 600:
            members = set(cmlang.members(graph))
            assert len(members) == size and all(cmlang.equiv(graph, dag) for dag in members)
        assert all(cmlang.equiv(graph, cmlang.member(graph, seed=seed)) for seed in range(5))


def test_member_is_uniform():
    graph = Graph(map(tuple, ["01", "02", "12", "13", "14", "15", "23", "24", "25", "34", "45"]))
    drawn = Counter(cmlang.member(graph, seed=seed) for seed in range(5400))
    assert len(drawn) == 54
    # With 53 degrees of freedom, chi-squared passes 91 once in a thousand.
    assert sum((times - 100) ** 2 / 100 for times in drawn.values()) < 91


@pytest.mark.parametrize(
    "layers", [["abcd"], ["a", "bc"], ["ab", "c", "de"], ["a", "b", "c", "de"]]
)
def test_each_allowed_order_has_one_index(layers):
    banned = [set("".join(layers[:k])) for k in range(1, len(layers))]
    everything = permutations("".join(layers))
    allowed = [list(p) for p in everything if all(set(p[: len(b)]) != b for b in banned)]
    assert count_orders(len(allowed[0]), tuple(map(len, banned))) == len(allowed)
    assert sorted(nth_order(layers, index) for index in range(len(allowed))) == allowed


def test_members_of_a_structure_are_the_orders_of_its_core_that_are_equivalent():
    rng = random.Random(2)
    for _ in range(150):
        structure = random_structure(rng, rng.randint(1, 6))
        orders = map(Structure, permutations(cmlang.core(structure)))
        equivalent = [other for other in orders if cmlang.equiv(other, structure)]
        assert Counter(cmlang.members(structure)) == Counter(equivalent)
        assert all(map(cmlang.reduced, equivalent))


@pytest.mark.parametrize("size", [0, 1, 2, 3, 4])
def test_every_model_on_a_few_variables_is_listed_once(size):
    names = letters(size)
    assert Counter(cmlang.dags(names)) == Counter(all_dags(size))
    assert cmlang.size(cmlang.dags(names)) == len(all_dags(size))
    assert Counter(cmlang.classes(names)) == Counter(
        cmlang.essential(c[0]) for c in all_classes(size)
    )
    assert (
        len(set(cmlang.graphs(names)))
        == cmlang.size(cmlang.graphs(names))
        == 2 ** (size * (size - 1) // 2)
    )
    orders = ((g, o) for g in all_dags(size) for o in permutations(names))
    reduced = {
        cmlang.reduce(cmlang.tostructure(dag, order=order))
        for dag, order in orders
        if all(order.index(a) < order.index(b) for a, b in dag.arrows)
    }
    assert Counter(cmlang.structures(names)) == Counter(reduced)


def test_a_huge_class_is_counted_exactly_and_listed_lazily():
    complete = Dag(combinations([f"v{k}" for k in range(70)], 2))
    assert (
        cmlang.count(complete) == cmlang.size(cmlang.members(complete)) == factorial(70) > 10**100
    )
    assert len(set(cmlang.take(3, cmlang.members(complete)))) == 3
    with pytest.raises(cmlang.Error, match="take"):
        str(cmlang.members(complete))


def test_a_size_too_long_for_pythons_str_prints_and_reads_back():
    size = cmlang.count(Dag((f"a{k}", f"b{k}") for k in range(15_000)))
    assert size == 2**15_000 == value_of(cmlang.show(size))


def test_a_long_chain_meets_no_recursion_limit():
    chain = Dag((f"v{k}", f"v{k + 1}") for k in range(9_999))
    assert cmlang.count(chain) == 10_000 == len(cmlang.essential(chain).edges) + 1
    assert cmlang.equiv(chain, cmlang.member(chain, seed=1))


def test_published_cases(cases):
    asked = [case for case in cases if case["kind"] in ("cpdag", "equivalence_class_size")]
    for case in asked:
        dag, expected = Dag(case["edges"], case["nodes"]), case["expected"]
        if case["kind"] == "cpdag":
            assert cmlang.cpdag(dag) == Pdag(
                expected["directed"], expected["undirected"], dag.nodes
            )
        else:
            assert cmlang.count(dag) == expected
    assert len(asked) > 5
