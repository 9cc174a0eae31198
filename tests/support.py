"""Random models, and brute force from the definitions, for the tests to compare with."""

from functools import cache
from itertools import chain, combinations, pairwise, product

import pytest

import cmlang
from cmlang import Dag, Graph, Structure

AWKWARD_NAMES = [
    *["Lung cancer", "X-ray", "a,b", 'say "hi"', "it's", "věk", "7", "1.10", "1e-3", "<5", "a/b"],
    *["in", "true", "graph", "node", "a\\b", "x|y", "a:b", "#1", "%", "{a}", "<b>&", "P'", "=1+1"],
]


def value_of(text):
    """The last result of running the text in a fresh session."""
    return cmlang.Session().run(text)[-1]


def error_of(text):
    with pytest.raises(cmlang.Error) as caught:
        cmlang.Session().run(text)
    return caught.value


def subsets(items):
    items = list(items)
    sized = (combinations(items, size) for size in range(len(items) + 1))
    return map(frozenset, chain.from_iterable(sized))


def minimal_sets(sets):
    sets = list(sets)
    return [one for one in sets if not any(other < one for other in sets)]


def with_marks(dag, **marks):
    return Dag(dag.arrows, dag.nodes, dag.bidirected, marks)


def letters(count):
    return list("abcdefghijklmnopqrstuvwxyz"[:count])


def random_dag(rng, size, density=None, bidirected=0.0, names=None):
    order = rng.sample(names or letters(size), size)
    density = rng.uniform(0.15, 0.7) if density is None else density
    arrows = [pair for pair in combinations(order, 2) if rng.random() < density]
    hidden = [pair for pair in combinations(order, 2) if rng.random() < bidirected]
    return Dag(arrows, order, hidden)


def random_graph(rng, size, density=None):
    return Graph(sorted(random_dag(rng, size, density).arrows), letters(size))


def random_structure(rng, size):
    """Columns that bring in none, one or several variables."""
    unused, used, columns = rng.sample(letters(size), size), [], []
    while unused:
        new = [unused.pop() for _ in range(min(len(unused), rng.choice([0, 1, 1, 1, 2, 3])))]
        pool = rng.choice(columns) if columns and rng.random() < 0.5 else used
        shared = rng.sample(pool, rng.randint(0, min(3, len(pool))))
        if new or shared:
            columns.append(new + shared)
            used += new
    return Structure(columns)


def random_question(rng, names):
    """Three disjoint sets, of which the first two are not empty."""
    names = rng.sample(sorted(names), len(names))
    parts = [[names.pop()], [names.pop()], []]
    for name in names:
        for part in rng.choices([*parts, []], [1, 1, 4, 6]):
            part.append(name)
    return tuple(map(frozenset, parts))


@cache
def all_dags(size):
    """Each way to leave out or direct each pair that makes no cycle."""
    names, dags = letters(size), []
    for choice in product(*([None, pair, pair[::-1]] for pair in combinations(names, 2))):
        arrows = [arrow for arrow in choice if arrow]
        if _is_acyclic(arrows):
            dags.append(Dag(arrows, names))
    return dags


def _is_acyclic(arrows):
    heads = {head for _, head in arrows}
    rest = [arrow for arrow in arrows if arrow[0] in heads]
    return not arrows or (len(rest) < len(arrows) and _is_acyclic(rest))


def skeleton_and_immoralities(dag):
    skeleton = frozenset(map(frozenset, dag.arrows))
    pairs = ((frozenset(p), v) for v in dag.nodes for p in combinations(dag.parents[v], 2))
    return skeleton, frozenset((pair, v) for pair, v in pairs if pair not in skeleton)


@cache
def all_classes(size):
    classes = {}
    for dag in all_dags(size):
        classes.setdefault(skeleton_and_immoralities(dag), []).append(dag)
    return list(classes.values())


def reachable_down(graph, node):
    return {node}.union(*(reachable_down(graph, b) for a, b in graph.arrows if a == node))


def all_paths(graph, x, y):
    """Each path from `x` to `y` that repeats no node, and meets those sets only at its ends."""
    mirror = {"->": "<-", "<->": "<->", "--": "--"}
    steps = [*graph.links, *((b, mirror[symbol], a) for a, symbol, b in graph.links)]

    def extend(nodes, links):
        if nodes[-1] in y:
            yield cmlang.Path(nodes, links)
            return
        for a, symbol, b in steps:
            if a == nodes[-1] and b not in nodes and b not in x:
                yield from extend([*nodes, b], [*links, symbol])

    return [path for start in sorted(x) for path in extend([start], [])]


def is_open(graph, path, given):
    for node, (into, out) in zip(path.nodes[1:], pairwise(path.links), strict=False):
        is_collider = into.endswith(">") and out.startswith("<")
        if given.isdisjoint(reachable_down(graph, node)) if is_collider else node in given:
            return False
    return True


def separated_by_paths(graph, x, y, given):
    return not any(is_open(graph, path, frozenset(given)) for path in all_paths(graph, x, y))


def dag_by_algorithm_10(structure):
    arrows, seen = [], set()
    for column in structure.columns:
        new = sorted(column - seen)
        arrows += [*product(column & seen, new), *combinations(new, 2)]
        seen |= column
    return Dag(arrows, seen)
