"""Which variables are adjacent: skeleton, immoralities, moral graph and Markov blanket."""

from collections.abc import Iterable, Iterator, Set
from itertools import product, starmap
from math import prod

from cmlang import limits
from cmlang.algorithms.ancestry import ancestral_graph, closure
from cmlang.algorithms.conversion import Directed, check_links, factors, homes
from cmlang.errors import Error
from cmlang.models.graphs import NOBODY, Dag, Graph, MixedGraph
from cmlang.models.names import first, natural_key
from cmlang.models.structure import Column, Part, Structure
from cmlang.models.triple import Triple


def skeleton(graph: MixedGraph) -> Graph:
    neighbours = {
        node: parents.union(
            graph.children[node], graph.neighbours[node], graph.spouses.get(node, ())
        )
        for node, parents in graph.parents.items()
    }
    return Graph.from_adjacency(dict.fromkeys(neighbours, NOBODY), neighbours, like=graph)


def immoralities(model: Directed) -> Iterator[Triple]:
    """Each <u, v | w> with w new in a column, and u and v shared in it but not adjacent."""
    blocks, count = [], 0
    for block in _immoral_blocks(model):
        count += prod(map(len, block))
        if count > limits.HELD_ITEMS:
            raise Error(f"the model has more than {limits.HELD_ITEMS:,} immoralities")
        blocks.append(block)
    alone = {name: frozenset([name]) for name in model.scope}
    for block in blocks:
        yield from starmap(Triple.of, product(*(map(alone.__getitem__, names) for names in block)))


def _immoral_blocks(model: Directed) -> Iterator[tuple[Set[str], Set[str], Set[str]]]:
    """Sets of u, of v and of w. Shared variables that came in together are adjacent to the same."""
    home = homes(model)
    for _, new, shared in factors(model):
        earlier: set[str] = set()
        for _, part in sorted({home[name] for name in shared}):
            if apart := earlier - part.column:
                yield apart, shared & part.new, new
            earlier |= shared & part.new


def first_immorality(model: Directed) -> Triple | None:
    """One immorality, found in linear time: it is enough to look at the latest shared variable."""
    home = homes(model)
    for _, new, shared in factors(model):
        if shared:
            latest = max(home[name][0] for name in shared)
            name = first(name for name in shared if home[name][0] == latest)
            if apart := shared - home[name][1].column:
                return Triple(first(apart), name, first(new))
    return None


def moral_graph(model: Directed) -> Graph:
    """Join the variables that are dependent given all the others."""
    cliques = [part.column for part in families(model)]
    check_links(sum(len(clique) * (len(clique) - 1) // 2 for clique in cliques))
    joined: dict[str, set[str]] = {name: set() for name in model.scope}
    for clique in cliques:
        for name in clique:
            joined[name] |= clique
    neighbours = {name: frozenset(others - {name}) for name, others in joined.items()}
    like = model if isinstance(model, Dag) else None
    return Graph.from_adjacency(dict.fromkeys(neighbours, NOBODY), neighbours, like)


def blanket(model: Directed | Graph, name: str) -> frozenset[str]:
    """The neighbours of a variable in the moral graph."""
    if isinstance(model, Graph):
        return model.neighbours[name]
    near = [name, *model.children[name]] if isinstance(model, Dag) else None
    return NOBODY.union(*(k for k, _, _ in families(model, near) if name in k)) - {name}


def families(model: Directed, nodes: Iterable[str] | None = None) -> Iterator[Part]:
    """The sets that moralizing joins, in no fixed order; in a DAG, only those of `nodes`.

    Nodes joined by `<->` have one family between them, as a column's new variables do.
    """
    if isinstance(model, Structure):
        yield from factors(model)
        return
    seen: set[str] = set()
    for node in model.scope if nodes is None else nodes:
        if node not in seen:
            heads = frozenset(closure(model.spouses, [node]) if node in model.spouses else [node])
            seen |= heads
            family = heads.union(*(model.parents[head] for head in heads))
            yield Part(family, heads, family - heads)


def marriages(model: Directed, ancestral: frozenset[str]) -> Iterator[tuple[Column, Column]]:
    """Each node of an ancestral set with its parents, or nodes that `<->` links with their family.

    Of a column's new variables it gives the last in natural order, whose parents are all the rest.
    """
    if isinstance(model, Dag):
        for family, heads, parents in families(ancestral_graph(model, ancestral)):
            yield heads, parents if len(heads) == 1 else family
        return
    for _, new, shared in factors(model):
        if heads := new & ancestral:
            last = max(heads, key=natural_key)
            earlier = (name for name in new if natural_key(name) < natural_key(last))
            yield frozenset([last]), shared.union(earlier)
