"""What data can test of a model: pairs of variables with their minimal separators."""

from collections.abc import Iterator
from itertools import combinations, islice

from cmlang import limits
from cmlang.algorithms.ancestry import ancestors, descendants
from cmlang.algorithms.expansion import are_adjacent
from cmlang.algorithms.separation import Names, separated
from cmlang.algorithms.separators import Separators
from cmlang.models.graphs import NOBODY, Dag, Graph
from cmlang.models.names import natural
from cmlang.models.triple import Triple


def implications(graph: Dag | Graph, observed: Names, selected: Names) -> Iterator[Triple]:
    """Each pair of observed variables with each of its minimal separators."""
    for a, b in combinations(natural(observed - selected), 2):
        yield from _of_pair(graph, a, b, observed, selected)


def _of_pair(
    graph: Dag | Graph, a: str, b: str, observed: Names, selected: Names
) -> Iterator[Triple]:
    if not are_adjacent(graph, a, b):
        x, y = frozenset([a]), frozenset([b])
        separators = Separators(graph, x, y, selected, observed)
        yield from (Triple.of(x, y, given) for given in separators.all_minimal())


def lost_implications(
    one: Dag | Graph, other: Dag | Graph, observed: Names
) -> frozenset[Triple] | None:
    """Those of one graph that fail in the other, or `None` if finding them passes the limit."""
    lost, steps_left = set[Triple](), limits.COMPARISON_STEPS
    for a, b in _pairs_at_stake(one, other, observed):
        steps = len(one.scope if isinstance(one, Graph) else ancestors(one, (a, b)))
        triples = list(islice(_of_pair(one, a, b, observed, NOBODY), steps_left // steps))
        steps_left -= steps * (len(triples) + 1)
        if steps_left < 0:
            return None
        lost.update(t for t in triples if not separated(other, t.x, t.y, t.given))
    return frozenset(lost)


def _pairs_at_stake(
    one: Dag | Graph, other: Dag | Graph, observed: Names
) -> Iterator[tuple[str, str]]:
    """A pair whose ancestors are joined alike in both DAGs has the same minimal separators."""
    affected = observed
    if isinstance(one, Dag) and isinstance(other, Dag):
        changed = (v for v, parents in one.parents.items() if parents != other.parents.get(v))
        affected &= descendants(one, changed)
    partners = natural(observed - affected)
    for a in natural(affected):
        yield from ((a, b) for b in partners)
        partners.append(a)
