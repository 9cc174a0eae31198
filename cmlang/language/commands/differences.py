"""What changes from one model to another."""

from collections.abc import Iterator
from itertools import islice

from cmlang import limits
from cmlang.algorithms.ancestry import descendants
from cmlang.algorithms.conversion import Shape, structure_to_dag
from cmlang.algorithms.equivalence import equivalent
from cmlang.algorithms.separation import Names, separated
from cmlang.algorithms.separators import pair_implications
from cmlang.errors import Error
from cmlang.language.commands.checks import as_independence_model, as_searchable, without_numbers
from cmlang.language.commands.separators import marked
from cmlang.language.registry import AnyModel, command
from cmlang.models.graphs import NOBODY, Dag, Graph, Link, MixedGraph, show_link
from cmlang.models.names import braces, first, natural, spell
from cmlang.models.notation import in_order
from cmlang.models.report import Report
from cmlang.models.structure import Structure
from cmlang.models.triple import Triple


class Changes(Report):
    """From a first model to a second. An implication is `lost` if it holds only in the first."""

    kind = "a comparison"
    variables_removed: Names
    variables_added: Names
    links_removed: tuple[Link, ...]
    links_added: tuple[Link, ...]
    lost: frozenset[Triple]
    gained: frozenset[Triple]

    def __str__(self) -> str:
        sections = {
            "variables removed": [braces(self.variables_removed)] if self.variables_removed else [],
            "variables added": [braces(self.variables_added)] if self.variables_added else [],
            "links removed": list(map(show_link, self.links_removed)),
            "links added": list(map(show_link, self.links_added)),
            "implications lost": list(map(str, in_order(self.lost))),
            "implications gained": list(map(str, in_order(self.gained))),
        }
        lines = ["\n  ".join([f"{title}:", *items]) for title, items in sections.items() if items]
        if not (self.lost or self.gained):
            lines.append("the same implications" if lines else "no differences")
        return "\n".join(lines)


@command("compare dag { a -> b -> c } dag { a -> b <- c }")
def compare(p: AnyModel, q: AnyModel) -> Changes:
    """The variables and links that differ, and the implications that Q loses and gains.

    Implications are those of `implications`, over the variables that both models observe.
    """
    one, other = as_independence_model(p), as_independence_model(q)
    if selected := marked(one, "selected") | marked(other, "selected"):
        raise Error(
            f"`compare` does not allow for selection, and `{spell(first(selected))}` is selected"
        )
    observed = (one.scope & other.scope) - marked(one, "latent") - marked(other, "latent")
    ours, theirs = _graph(p), _graph(q)
    return Changes(
        one.scope - other.scope,
        other.scope - one.scope,
        tuple(link for link in ours.links if not theirs.has_link(link)),
        tuple(link for link in theirs.links if not ours.has_link(link)),
        _failing(one, other, observed),
        _failing(other, one, observed),
    )


def _graph(model: AnyModel) -> MixedGraph:
    shape = without_numbers(model)
    assert isinstance(shape, Structure | MixedGraph)
    return structure_to_dag(shape) if isinstance(shape, Structure) else shape


def _failing(one: Shape, other: Shape, observed: Names) -> frozenset[Triple]:
    """The implications of one model that fail in the other."""
    if equivalent(one, other):
        return frozenset()
    graph = as_searchable(other)
    at_stake = _at_stake(as_searchable(one), graph, observed)
    triples = list(islice(at_stake, limits.COMPARED_IMPLICATIONS + 1))
    if len(triples) > limits.COMPARED_IMPLICATIONS:
        message = (
            f"more than {limits.COMPARED_IMPLICATIONS:,} implications would have to be compared"
        )
        raise Error(message, "compare the part that matters, as in `(ancestral {x, y} in P)`")
    return frozenset(t for t in triples if not separated(graph, t.x, t.y, t.given))


def _at_stake(one: Dag | Graph, other: Dag | Graph, observed: Names) -> Iterator[Triple]:
    """A pair whose ancestors are joined alike in both DAGs has the same minimal separators."""
    affected = observed
    if isinstance(one, Dag) and isinstance(other, Dag):
        changed = (v for v, parents in one.parents.items() if parents != other.parents.get(v))
        affected &= descendants(one, changed)
    partners = natural(observed - affected)
    for a in natural(affected):
        for b in partners:
            yield from pair_implications(one, a, b, observed, NOBODY)
        partners.append(a)
