"""What changes from one model to another."""

from cmlang.algorithms.conversion import structure_to_dag
from cmlang.algorithms.equivalence import equivalent
from cmlang.algorithms.implications import lost_implications
from cmlang.algorithms.separation import Names
from cmlang.errors import Error
from cmlang.language.commands.checks import as_independence_model, as_searchable, without_numbers
from cmlang.language.commands.separators import marked
from cmlang.language.registry import AnyModel, command
from cmlang.models.graphs import Link, MixedGraph, show_link
from cmlang.models.names import braces, first, natural, spell
from cmlang.models.notation import in_order
from cmlang.models.report import Report
from cmlang.models.structure import Structure
from cmlang.models.triple import Triple


class Changes(Report):
    """From a first model to a second. An implication is `lost` if it holds only in the first.

    `lost` and `gained` are `None` where there are too many implications to compare.
    """

    kind = "a comparison"
    variables_removed: Names
    variables_added: Names
    links_removed: tuple[Link, ...]
    links_added: tuple[Link, ...]
    marks_removed: tuple[tuple[str, str], ...]
    marks_added: tuple[tuple[str, str], ...]
    lost: frozenset[Triple] | None
    gained: frozenset[Triple] | None

    def __str__(self) -> str:
        sections = {
            "variables removed": [braces(self.variables_removed)] if self.variables_removed else [],
            "variables added": [braces(self.variables_added)] if self.variables_added else [],
            "links removed": list(map(show_link, self.links_removed)),
            "links added": list(map(show_link, self.links_added)),
            "marks removed": [f"{spell(node)} [{mark}]" for node, mark in self.marks_removed],
            "marks added": [f"{spell(node)} [{mark}]" for node, mark in self.marks_added],
            "implications lost": list(map(str, in_order(self.lost or ()))),
            "implications gained": list(map(str, in_order(self.gained or ()))),
        }
        lines = ["\n  ".join([f"{title}:", *items]) for title, items in sections.items() if items]
        if self.lost is None:
            lines.append("the implications are too many to compare: try the `ancestral` graphs")
        elif not (self.lost or self.gained):
            lines.append("the same implications" if lines else "no differences")
        return "\n".join(lines)


@command("compare dag { a -> b -> c } dag { a -> b <- c }")
def compare(p: AnyModel, q: AnyModel) -> Changes:
    """The variables, links and marks that differ, and the implications that Q loses and gains.

    Implications are those of `implications`, over the variables that both models observe.
    """
    one, other = as_independence_model(p), as_independence_model(q)
    if selected := marked(one, "selected") | marked(other, "selected"):
        raise Error(
            f"`compare` does not allow for selection, and `{spell(first(selected))}` is selected"
        )
    observed = (one.scope & other.scope) - marked(one, "latent") - marked(other, "latent")
    ours, theirs = _graph(p), _graph(q)
    lost: frozenset[Triple] | None = frozenset()
    gained = lost
    if not equivalent(one, other):
        before, after = as_searchable(one), as_searchable(other)
        lost = lost_implications(before, after, observed)
        gained = None if lost is None else lost_implications(after, before, observed)
    return Changes(
        one.scope - other.scope,
        other.scope - one.scope,
        tuple(link for link in ours.links if not theirs.has_link(link)),
        tuple(link for link in theirs.links if not ours.has_link(link)),
        _marks_lacking(ours, theirs),
        _marks_lacking(theirs, ours),
        lost if gained is not None else None,
        gained,
    )


def _marks_lacking(one: MixedGraph, other: MixedGraph) -> tuple[tuple[str, str], ...]:
    lacking = {mark: marked - other.marked(mark) for mark, marked in one.marks.items()}
    return tuple((node, mark) for mark, nodes in lacking.items() for node in natural(nodes))


def _graph(model: AnyModel) -> MixedGraph:
    shape = without_numbers(model)
    assert isinstance(shape, Structure | MixedGraph)
    return structure_to_dag(shape) if isinstance(shape, Structure) else shape
