"""d-separation, and the independence statements that it gives."""

from collections.abc import Iterable
from typing import Annotated

from cmlang.algorithms import connection, statements
from cmlang.algorithms.adjacency import marriages
from cmlang.algorithms.ancestry import ancestors
from cmlang.algorithms.conversion import Shape
from cmlang.algorithms.moral import moral_reach
from cmlang.algorithms.separation import Judge, Names, judge_of
from cmlang.errors import Error
from cmlang.language.commands.checks import (
    as_independence_model,
    as_model,
    as_searchable,
    refuse_hidden_causes,
    variables_in,
)
from cmlang.language.registry import AnyModel, Role, Variables, command, explains
from cmlang.models.base import Model, derived
from cmlang.models.graphs import Graph
from cmlang.models.listing import Listing
from cmlang.models.names import braces, set_key, spell
from cmlang.models.path import Path
from cmlang.models.report import Reason, aligned
from cmlang.models.structure import Structure
from cmlang.models.triple import Triple, check_disjoint, side

VariablesOrTriple = Annotated[str | Iterable[str] | Triple, Role.VARIABLES]


@command("a -> c <- b; dsep a, b | c")
def dsep(
    model: AnyModel, x: VariablesOrTriple, y: Variables | None = None, given: Variables = ()
) -> bool:
    """Whether the given set blocks every path between X and Y.

    X and Y are variables or sets, or X is a whole triple. Marks are ignored.
    """
    model = as_model(model)
    return _judge_of(model).separated(*question(model, x, y, given))


@command("a -> b -> c -> d; connected a | c")
def connected(model: AnyModel, x: Variables, given: Variables = ()) -> frozenset[str]:
    """All other variables that the given set does not separate from X."""
    model = as_model(model)
    start, _, blocking = question(model, x, (), given)
    return connection.connected(as_searchable(model), start, blocking)


@command("a -> b -> c -> d; local")
def local(model: AnyModel) -> frozenset[Triple]:
    """The local Markov statements: a variable and its other non-descendants, given its parents.

    The new variables of a column go together. In a Markov network, a variable is independent of
    the rest given its neighbours.
    """
    shape = as_independence_model(model)
    refuse_hidden_causes(shape)
    return frozenset(statements.local_statements(shape))


@command("a -> b -> c -> d; independencies")
def independencies(model: AnyModel) -> Listing[Triple]:
    """Every triple <a, b | Z> that holds, where a and b are single variables."""
    graph, names = as_searchable(model), as_model(model).variables
    return Listing(lambda: statements.elementary_statements(graph, names))


@derived
def _judge_of(model: Model) -> Judge:
    return judge_of(as_searchable(model))


def question(model: Model, x: object, y: object, given: object) -> tuple[Names, Names, Names]:
    """Three disjoint sets of the model's variables, from their parts or from a triple."""
    if y is None:
        if not isinstance(x, Triple) or given:
            raise Error("expected two variables or sets, or one triple", "as in `dsep a, b | c`")
        return question(model, x.x, x.y, x.given)
    sets = variables_in(model, x), variables_in(model, y), variables_in(model, given)
    check_disjoint(*sets)
    return sets


class Separation(Reason):
    """A verdict of `dsep`, with the model and the three sets that it is about."""

    verdict: bool
    model: Shape
    x: Names
    y: Names
    given: Names


class OpenPath(Separation):
    """A shortest open path. `openers` pairs each collider with itself or a given descendant."""

    route: Path
    openers: tuple[tuple[str, str], ...]

    @property
    def path(self) -> list[str]:
        return list(self.route.nodes)

    @property
    def grounds(self) -> str:
        """The path, and what makes it open."""
        causes = [
            f"the collider {spell(collider)} "
            + ("is given" if opener == collider else f"has the given descendant {spell(opener)}")
            for collider, opener in self.openers
        ]
        plain = "no given node" if "--" in self.route.links else "no collider, no given node"
        cause = "; ".join(causes) or (plain if self.route.links[1:] else "they are adjacent")
        return f"{self.route} is open ({cause})"

    def __str__(self) -> str:
        return f"false: {self.grounds}"

    def to_json(self) -> dict[str, object]:
        return {"verdict": self.verdict, "path": self.path}


class Cut(Separation):
    """The moral graph of the `ancestral` set falls into two `sides` when the given set goes.

    `married` pairs each node, or nodes that `<->` links, with the set that is joined.
    """

    ancestral: Names
    married: tuple[tuple[Names, Names], ...]
    sides: tuple[Names, Names]

    @property
    def path(self) -> None:
        return None

    def __str__(self) -> str:
        rows = []
        where = ""
        if not isinstance(self.model, Graph):
            where = " in the moral graph of their ancestors"
            married = ", ".join(
                f"{braces(joined)} {f'for {side(of)}' if len(of) == 1 else 'across <->'}"
                for of, joined in self.married
            )
            rows += [
                ["ancestral set:", braces(self.ancestral)],
                ["parents married:", married or "none"],
            ]
        rows += [["one side:", braces(self.sides[0])], ["other side:", braces(self.sides[1])]]
        claim = f"{braces(self.given)} cuts {side(self.x)} from {side(self.y)}{where}"
        return f"true: {claim}\n{aligned([f'  {label}', text] for label, text in rows)}"

    def to_json(self) -> dict[str, object]:
        married = [joined for _, joined in self.married]
        return {
            "verdict": True,
            "ancestral": self.ancestral,
            "married": married,
            "sides": self.sides,
        }


@explains(dsep)
def why_dsep(
    model: AnyModel, x: VariablesOrTriple, y: Variables | None = None, given: Variables = ()
) -> OpenPath | Cut:
    shape = as_independence_model(model)
    x, y, given = question(shape, x, y, given)
    return explain_separation(shape, x, y, given)


def explain_separation(shape: Shape, x: Names, y: Names, given: Names) -> OpenPath | Cut:
    graph = as_searchable(shape)
    if (nodes := connection.open_path(graph, x, y, given)) is None:
        return _cut(shape, x, y, given)
    route = connection.visible_path(graph, nodes, given, hubs=isinstance(shape, Structure))
    return OpenPath(False, shape, x, y, given, route, connection.openers(graph, route, given))


def _cut(shape: Shape, x: Names, y: Names, given: Names) -> Cut:
    graph = as_searchable(shape)
    within = graph.scope if isinstance(shape, Graph) else ancestors(graph, x | y | given)
    married = [] if isinstance(shape, Graph) else list(marriages(shape, shape.scope & within))
    if isinstance(shape, Structure):  # In its DAG, a column's earlier new variables are parents.
        within = within.union(*(parents for _, parents in married))
    ancestral = shape.scope & within
    near = ancestral.intersection(moral_reach(graph, within, x, given)) - given
    joined = sorted((pair for pair in married if len(pair[1]) > 1), key=lambda p: set_key(p[0]))
    return Cut(True, shape, x, y, given, ancestral, tuple(joined), (near, ancestral - near - given))
