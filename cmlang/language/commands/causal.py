"""What to adjust for, to read a causal effect off observations."""

from itertools import pairwise
from typing import Annotated, Literal

from cmlang.algorithms import adjustment
from cmlang.algorithms.adjustment import Effect
from cmlang.algorithms.connection import way_down
from cmlang.algorithms.separation import Names, separated
from cmlang.algorithms.separators import Separators
from cmlang.errors import Error
from cmlang.language.commands.checks import as_searchable, without_numbers
from cmlang.language.commands.separation import Cut, OpenPath, explain_separation, question
from cmlang.language.commands.separators import Unblockable, allowed_in, unblockable
from cmlang.language.registry import AnyModel, Role, Variables, command, explains
from cmlang.models.graphs import NOBODY, Dag, Link, show_link
from cmlang.models.listing import Listing
from cmlang.models.names import braces, first, spell
from cmlang.models.notation import show
from cmlang.models.path import Path
from cmlang.models.report import Reason

EffectKind = Annotated[Literal["total", "direct"], Role.WORD]

_EFFECTS = {"total": adjustment.total_effect, "direct": adjustment.direct_effect}


@command("x <- a -> b -> y; x -> y; adjustments x, y")
def adjustments(
    model: AnyModel,
    x: Variables | None = None,
    y: Variables | None = None,
    given: Variables | None = None,
    *,
    effect: EffectKind = "total",
    exclude: Variables = (),
) -> Listing[frozenset[str]]:
    """The minimal adjustment sets for the effect of X on Y that hold the given set.

    `effect:` is `total` or `direct`; the rule for a direct effect is for linear models. With no X
    and Y, the marks `exposure`, `outcome` and `adjusted` stand in.
    """
    return _sets(*_posed(model, x, y, given, effect), exclude)[0]


@command("x -> m -> y; adjusts x, y | m")
def adjusts(
    model: AnyModel,
    x: Variables | None = None,
    y: Variables | None = None,
    given: Variables | None = None,
    *,
    effect: EffectKind = "total",
) -> bool:
    """Whether the given set is a valid adjustment set for the effect of X on Y."""
    dag, asked, adjusted = _posed(model, x, y, given, effect)
    if adjusted & asked.forbidden or adjusted & dag.marked("latent"):
        return False
    return separated(as_searchable(asked.backdoor), asked.x, asked.y, adjusted)


@command("dag { i -> x -> y; x <-> y; i <- w -> y }; instruments x, y")
def instruments(
    model: AnyModel, x: Variables | None = None, y: Variables | None = None
) -> Listing[tuple[str, frozenset[str]]]:
    """The instruments for the total effect of X on Y, each as [instrument, conditioning set].

    The set is sought among the ancestors of the instrument and of Y.
    """
    dag, asked, _ = _posed(model, x, y, (), "total")
    if len(asked.x) > 1 or len(asked.y) > 1:
        raise Error("an instrument is for one exposure and one outcome")
    observed = allowed_in(dag, NOBODY, ())
    return Listing(lambda: adjustment.instruments(dag, asked, observed))


def _posed(
    model: AnyModel, x: object, y: object, given: object, effect: str
) -> tuple[Dag, Effect, Names]:
    """The causal DAG, the effect asked about, and the given set."""
    dag = without_numbers(model)
    if not isinstance(dag, Dag):
        hint = "declare the causal DAG, or choose one with `todag`"
        raise Error(
            f"the answer depends on the direction of each arrow, which {dag.kind} leaves open", hint
        )
    if selected := dag.marked("selected"):
        cause = "adjustment under selection needs other rules than cmlang has"
        raise Error(f"`{spell(first(selected))}` is marked `selected`, and {cause}")
    if not isinstance(effect, str) or effect not in _EFFECTS:
        raise Error("`effect:` is `total` or `direct`", culprit=effect)
    if x is None and y is None:
        x, y = dag.marked("exposure"), dag.marked("outcome")
        given = dag.marked("adjusted") if given is None else given
    if not x or not y:
        hint = "name both, as in `adjustments x, y`, or mark them in a block: dag { x [exposure] }"
        raise Error(f"there is no {'outcome' if x else 'exposure'}", hint)
    exposure, outcome, adjusted = question(dag, x, y, () if given is None else given)
    return dag, _EFFECTS[effect](dag, exposure, outcome), adjusted


def _sets(
    dag: Dag, asked: Effect, required: Names, exclude: Variables
) -> tuple[Listing[Names], Names]:
    """The minimal sets, and the set that is valid if any is."""
    allowed = allowed_in(dag, required, exclude) - asked.forbidden
    sets = Separators(as_searchable(asked.backdoor), asked.x, asked.y, required, allowed)
    return Listing(tuple if required & asked.forbidden else sets.all_minimal), sets.widest


class Forbidden(Reason):
    """`variable` may not be adjusted for. It lies on the `causal` path, or below it by `descent`.

    Both are `None` if the variable is latent.
    """

    verdict: bool | None
    variable: str
    causal: Path | None
    descent: Path | None

    def __str__(self) -> str:
        cause = "is latent" if self.causal is None else f"lies on the causal path {self.causal}"
        if self.descent is not None:
            cause = f"descends from the causal path {self.causal}, by {self.descent}"
        return f"{show(self.verdict)}: {spell(self.variable)} is forbidden: it {cause}"


class Bias(Reason):
    """`failure` is a path that carries association, but not the effect asked about."""

    verdict: bool
    failure: OpenPath

    @property
    def path(self) -> list[str]:
        return self.failure.path

    def __str__(self) -> str:
        return f"false: the biasing path {self.failure.grounds}"

    def to_json(self) -> dict[str, object]:
        return {"verdict": False, "path": self.path}


class NoBias(Reason):
    """With the `removed` arrows gone, the set, or the first of the sets, makes this `cut`."""

    verdict: object
    forbidden: Names
    removed: tuple[Link, ...]
    cut: Cut

    def __str__(self) -> str:
        arrows = ", ".join(map(show_link, self.removed))
        lines = [
            show(self.verdict),
            f"forbidden, and not used: {braces(self.forbidden)}",
            f"arrows of the effect, taken out: {arrows or 'none'}",
            *str(self.cut).replace("true:", "then", 1).split("\n"),
        ]
        return "\n  ".join(lines)


@explains(adjusts)
def _why_adjusts(
    model: AnyModel,
    x: Variables | None = None,
    y: Variables | None = None,
    given: Variables | None = None,
    *,
    effect: EffectKind = "total",
) -> Forbidden | Bias | NoBias:
    dag, asked, adjusted = _posed(model, x, y, given, effect)
    if latent := adjusted & dag.marked("latent"):
        return Forbidden(False, first(latent), None, None)
    if adjusted & asked.forbidden:
        return _forbidden(False, dag, asked, adjusted)
    found = _backdoor(True, dag, asked, adjusted)
    return found if isinstance(found, NoBias) else Bias(False, found)


@explains(adjustments)
def _why_adjustments(
    model: AnyModel,
    x: Variables | None = None,
    y: Variables | None = None,
    given: Variables | None = None,
    *,
    effect: EffectKind = "total",
    exclude: Variables = (),
) -> Forbidden | Unblockable | NoBias:
    dag, asked, required = _posed(model, x, y, given, effect)
    sets, widest = _sets(dag, asked, required, exclude)
    if required & asked.forbidden:
        return _forbidden(None, dag, asked, required)
    found = _backdoor(sets, dag, asked, next(iter(sets), widest))
    return found if isinstance(found, NoBias) else unblockable(found, dag, asked.forbidden)


def _backdoor(verdict: object, dag: Dag, asked: Effect, given: Names) -> NoBias | OpenPath:
    reason = explain_separation(asked.backdoor, asked.x, asked.y, given)
    if isinstance(reason, OpenPath):
        return OpenPath(False, dag, asked.x, asked.y, given, reason.route, reason.openers)
    removed = tuple(link for link in dag.links if not asked.backdoor.has_link(link))
    return NoBias(verdict, asked.forbidden - asked.x - asked.y, removed, reason)


def _forbidden(verdict: bool | None, dag: Dag, asked: Effect, given: Names) -> Forbidden:
    variable = first(given & asked.forbidden)
    descent = way_down(dag, asked.carriers, frozenset([variable]))
    carrier = frozenset(descent[:1])
    causal = way_down(dag, asked.x, carrier) + way_down(dag, carrier, asked.y, asked.x)[1:]
    return Forbidden(
        verdict, variable, _directed(causal), _directed(descent) if descent[1:] else None
    )


def _directed(nodes: list[str]) -> Path:
    return Path(nodes, ["->" for _ in pairwise(nodes)])
