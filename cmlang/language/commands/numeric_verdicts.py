"""Verdicts on the numbers of a model, and their reasons."""

from collections.abc import Mapping

from cmlang.algorithms.closeness import Mismatch, mismatch
from cmlang.algorithms.dependence import TOLERANCE, Dependence, dependence
from cmlang.algorithms.inference import marginal_tables
from cmlang.algorithms.operators import inconsistency
from cmlang.language.commands.numeric_checks import as_numeric, as_table, composition_in, network_in
from cmlang.language.commands.probabilities import EXAMPLE
from cmlang.language.commands.separation import VariablesOrTriple, dsep, question
from cmlang.language.comparison import ABSOLUTE_TOLERANCE, RELATIVE_TOLERANCE
from cmlang.language.registry import AnyModel, Variables, command, explains
from cmlang.models.cells import show_configuration
from cmlang.models.names import braces, commas
from cmlang.models.notation import show
from cmlang.models.report import Reason
from cmlang.models.triple import Triple

_Cell = tuple[tuple[str, str], ...]


@command(f"{EXAMPLE}; indep a, b")
def indep(
    model: AnyModel, x: VariablesOrTriple, y: Variables | None = None, given: Variables = ()
) -> bool:
    """Whether X and Y are independent in the numbers themselves, to a relative 1e-9."""
    network = network_in(model)
    return dependence(network, *question(network, x, y, given)) is None


@command("consistent (table a { 0.3 0.7 }) (table a, b { 0.1 0.2; 0.3 0.4 })")
def consistent(p: AnyModel, q: AnyModel) -> bool:
    """Whether two tables have the same marginal on their shared variables, as `~=` judges."""
    return bool(_why_consistent(p, q))


@command(f"{EXAMPLE}; perfect")
def perfect(model: AnyModel) -> bool:
    """Whether each table of a compositional model is a marginal of its joint, as `~=` judges."""
    return bool(_why_perfect(model))


class Independent(Reason):
    """`separated` says whether the structure alone shows it."""

    verdict: bool
    triple: Triple
    separated: bool

    def __str__(self) -> str:
        if self.separated:
            return f"true: {self.triple} holds in the structure, so it holds for any numbers"
        x, y, given = map(commas, (self.triple.x, self.triple.y, self.triple.given))
        claim = f"{_p(f'{x}, {y}', given)} = {_p(x, given)} {_p(y, given)}"
        return f"true: {claim} for all states, to a relative {TOLERANCE:g}"


class Dependent(Reason):
    """At the states `x`, `y` and `given`, the joint is `together` and the product is `apart`."""

    verdict: bool
    triple: Triple
    x: _Cell
    y: _Cell
    given: _Cell
    together: float
    apart: float

    @property
    def grounds(self) -> str:
        x, y, given = map(show_configuration, (self.x, self.y, self.given))
        together, apart = _distinguished(self.together, self.apart)
        return (
            f"{_p(f'{x}, {y}', given)} is {together}, but {_p(x, given)} {_p(y, given)} is {apart}"
        )

    def __str__(self) -> str:
        return f"false: {self.grounds}"

    def to_json(self) -> dict[str, object]:
        return super().to_json() | {side: dict(getattr(self, side)) for side in ("x", "y", "given")}


class NotInNumbers(Dependent):
    """`triple` holds in the first model of `imap`, and fails in the numbers of the second."""

    @property
    def holds_in(self) -> int:
        return 1

    def __str__(self) -> str:
        claim = f"{self.triple} holds in the first model and fails in the numbers of the second"
        return f"false: {claim}, where {self.grounds}"

    def to_json(self) -> dict[str, object]:
        return super().to_json() | {"holds_in": self.holds_in}


class Agreement(Reason):
    verdict: bool
    grounds: str

    def __str__(self) -> str:
        return f"true: {self.grounds}"


class Disagreement(Reason):
    """The `cell` has the two `probabilities` in the two `places`."""

    verdict: bool
    cell: _Cell
    probabilities: tuple[float, float]
    places: tuple[str, str]

    def __str__(self) -> str:
        one, other = _distinguished(*self.probabilities)
        cell = _p(show_configuration(self.cell), "")
        return f"false: {cell} is {one} in {self.places[0]}, but {other} in {self.places[1]}"

    def to_json(self) -> dict[str, object]:
        return super().to_json() | {"cell": dict(self.cell)}


def dependent(triple: Triple, found: Dependence, kind: type[Dependent] = Dependent) -> Dependent:
    x, y, given = map(_frozen, (found.x, found.y, found.given))
    return kind(False, triple, x, y, given, found.together, found.apart)


@explains(indep)
def _why_indep(
    model: AnyModel, x: VariablesOrTriple, y: Variables | None = None, given: Variables = ()
) -> Independent | Dependent:
    network = network_in(model)
    sets = question(network, x, y, given)
    if found := dependence(network, *sets):
        return dependent(Triple(*sets), found)
    return Independent(True, Triple(*sets), dsep(network, *sets))


@explains(consistent)
def _why_consistent(p: AnyModel, q: AnyModel) -> Agreement | Disagreement:
    shared = as_numeric(p).scope & as_numeric(q).scope
    if not shared:
        return Agreement(True, "they share no variable")
    one, other = (as_table(model, shared) for model in (p, q))
    if found := inconsistency(one, other, RELATIVE_TOLERANCE, ABSOLUTE_TOLERANCE):
        return _disagreement(found, "the first", "the second")
    return Agreement(True, f"both have the same marginal on {braces(shared)}")


@explains(perfect)
def _why_perfect(model: AnyModel) -> Agreement | Disagreement:
    tables = [table.unconditional() for table in composition_in(model).tables]
    marginals = marginal_tables(network_in(model), [table.axes for table in tables])
    for number, pair in enumerate(zip(tables, marginals, strict=True), 1):
        if found := mismatch(*pair, RELATIVE_TOLERANCE, ABSOLUTE_TOLERANCE):
            return _disagreement(found, f"table {number}", "the joint")
    return Agreement(True, "each table is the marginal of the joint on its column")


def _disagreement(found: Mismatch, one: str, other: str) -> Disagreement:
    return Disagreement(False, _frozen(found.cell), (found.first, found.second), (one, other))


def _frozen(cell: Mapping[str, str]) -> _Cell:
    return tuple(cell.items())


def _p(what: str, given: str) -> str:
    return f"P({what} | {given})" if given else f"P({what})"


def _distinguished(one: float, other: float) -> tuple[str, str]:
    """Two numbers, with more digits if the usual six would not tell them apart."""
    return (
        (show(one), show(other)) if show(one) != show(other) else (f"{one:.12g}", f"{other:.12g}")
    )
