"""By which paths two sets are joined, and by which sets they are separated."""

from cmlang.algorithms import implications as algorithm
from cmlang.algorithms.conversion import Shape, structure_to_dag
from cmlang.algorithms.paths import judged_paths, open_paths
from cmlang.algorithms.separation import Names
from cmlang.algorithms.separators import Separators
from cmlang.errors import Error
from cmlang.language.commands.checks import (
    as_independence_model,
    as_searchable,
    flag,
    variables_in,
)
from cmlang.language.commands.separation import (
    Cut,
    OpenPath,
    VariablesOrTriple,
    explain_separation,
    question,
)
from cmlang.language.registry import AnyModel, Variables, command, explains
from cmlang.models.graphs import NOBODY, MixedGraph
from cmlang.models.listing import Listing
from cmlang.models.names import braces, first, spell
from cmlang.models.notation import show
from cmlang.models.path import Path
from cmlang.models.report import Reason
from cmlang.models.structure import Structure
from cmlang.models.triple import Triple


@command("x <- a -> m <- b -> y; x -> y; paths x, y blocked: true")
def paths(
    model: AnyModel,
    x: VariablesOrTriple,
    y: Variables | None = None,
    given: Variables = (),
    *,
    blocked: bool = False,
) -> Listing[Path]:
    """The open paths between X and Y. `blocked: true` adds the others, each with what blocks it.

    A path repeats no node, and meets X and Y only at its ends. Marks are ignored.
    """
    shape = as_independence_model(model)
    sets = question(shape, x, y, given)
    graph = as_searchable(structure_to_dag(shape) if isinstance(shape, Structure) else shape)
    find = judged_paths if flag(blocked, "blocked") else open_paths
    return Listing(lambda: find(graph, *sets))


@command("a -> {x, b}; b -> x; c -> {b, y}; separator x, y smallest: true")
def separator(
    model: AnyModel,
    x: Variables,
    y: Variables,
    given: Variables = (),
    *,
    smallest: bool = False,
    exclude: Variables = (),
) -> frozenset[str] | None:
    """A minimal set that separates X from Y and holds the given set, or `none`.

    `smallest: true` gives one of the least size. It holds no `latent` or excluded variable, and
    every `selected` one.
    """
    candidates = _separators(as_independence_model(model), x, y, given, exclude)
    return candidates.smallest() if flag(smallest, "smallest") else candidates.minimal()


@command("a -> {x, b}; b -> x; c -> {b, y}; separators x, y")
def separators(
    model: AnyModel, x: Variables, y: Variables, given: Variables = (), *, exclude: Variables = ()
) -> Listing[frozenset[str]]:
    """All the minimal sets that separate X from Y and hold the given set."""
    return Listing(_separators(as_independence_model(model), x, y, given, exclude).all_minimal)


@command("a -> b -> c -> d; implications")
def implications(model: AnyModel) -> Listing[Triple]:
    """What data can test: each pair of observed variables with each of its minimal separators."""
    shape = as_independence_model(model)
    graph, selected = as_searchable(shape), marked(shape, "selected")
    observed = allowed_in(shape, selected, ())
    return Listing(lambda: algorithm.implications(graph, observed, selected))


def marked(shape: Shape, mark: str) -> Names:
    return shape.marked(mark) if isinstance(shape, MixedGraph) else NOBODY


def allowed_in(shape: Shape, required: Names, exclude: Variables) -> Names:
    """The variables that a set may hold, among which must be those that it has to."""
    latent, excluded = marked(shape, "latent"), variables_in(shape, exclude)
    for barred, cause in ((latent, "latent"), (excluded, "excluded")):
        if clash := required & barred:
            name = first(clash)
            marks = (mark for mark in ("selected", "adjusted") if name in marked(shape, mark))
            hint = next((f"its mark `{mark}` counts as giving it" for mark in marks), None)
            raise Error(f"`{spell(name)}` is {cause}, so it cannot be given", hint, culprit=name)
    return shape.scope - latent - excluded if latent or excluded else shape.scope


def _separators(
    shape: Shape, x: object, y: object, given: object, exclude: Variables
) -> Separators:
    one, other, required = question(shape, x, y, given)
    selected = marked(shape, "selected")
    if asked := selected & (one | other):
        message = f"`{spell(first(asked))}` is selected, so it is always given"
        raise Error(message, culprit=first(asked))
    required |= selected
    return Separators(
        as_searchable(shape), one, other, required, allowed_in(shape, required, exclude)
    )


class Unblockable(Reason):
    """No set will do, as `failure` stays open under the only set that needs trying.

    `barred` pairs each node that could block that path with the cause that keeps it out.
    """

    verdict: None
    failure: OpenPath
    barred: tuple[tuple[str, str], ...]

    @property
    def path(self) -> list[str]:
        return self.failure.path

    def __str__(self) -> str:
        lines = [f"none: {self.failure.grounds}"]
        lines += [
            f"{spell(node)} cannot be used to block it: it {cause}" for node, cause in self.barred
        ]
        if self.failure.route.colliders:
            widest = braces(self.failure.given)
            lines.append(f"given here is {widest}, which would do if any set did")
        return "\n  ".join(lines)

    def to_json(self) -> dict[str, object]:
        return {"verdict": None, "path": self.path, "barred": dict(self.barred)}


class Separating(Reason):
    """The answer, and the `cut` that its first set makes."""

    verdict: object
    cut: Cut

    def __bool__(self) -> bool:
        return True

    def __str__(self) -> str:
        grounds = str(self.cut).removeprefix("true: ").replace("\n", "\n  ")
        return f"{show(self.verdict)}\n  {grounds}"


def unblockable(failure: OpenPath, shape: Shape, forbidden: Names = NOBODY) -> Unblockable:
    latent, colliders = marked(shape, "latent"), set(failure.route.colliders)
    causes = ((latent, "is latent"), (forbidden, "lies on or below a causal path"))
    barred = tuple(
        (node, next((cause for nodes, cause in causes if node in nodes), "is excluded"))
        for node in failure.route.nodes[1:-1]
        if node not in colliders
    )
    return Unblockable(None, failure, barred)


@explains(separator)
def _why_separator(
    model: AnyModel,
    x: Variables,
    y: Variables,
    given: Variables = (),
    *,
    smallest: bool = False,
    exclude: Variables = (),
) -> Separating | Unblockable:
    candidates = _separators(shape := as_independence_model(model), x, y, given, exclude)
    found = candidates.smallest() if flag(smallest, "smallest") else candidates.minimal()
    return _grounds(shape, candidates, found, found)


@explains(separators)
def _why_separators(
    model: AnyModel, x: Variables, y: Variables, given: Variables = (), *, exclude: Variables = ()
) -> Separating | Unblockable:
    candidates = _separators(shape := as_independence_model(model), x, y, given, exclude)
    return _grounds(shape, candidates, candidates.minimal(), Listing(candidates.all_minimal))


def _grounds(
    shape: Shape, candidates: Separators, found: Names | None, answer: object
) -> Separating | Unblockable:
    tried = candidates.widest if found is None else found
    reason = explain_separation(shape, candidates.x, candidates.y, tried)
    return Separating(answer, reason) if isinstance(reason, Cut) else unblockable(reason, shape)
