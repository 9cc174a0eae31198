"""Comparing the independencies of two models."""

from cmlang.algorithms import equivalence
from cmlang.algorithms.equivalence import Shape
from cmlang.algorithms.ratio import formal_ratio
from cmlang.algorithms.statements import defining_statements
from cmlang.errors import Error
from cmlang.language.commands.checks import as_independence_model, as_shape, refuse_hidden_causes
from cmlang.language.commands.separation import OpenPath, why_dsep
from cmlang.language.registry import AnyModel, command, explains
from cmlang.models.base import NumericModel
from cmlang.models.names import braces
from cmlang.models.report import Reason, check_report_size
from cmlang.models.summaries import Ratio
from cmlang.models.triple import Triple

_ORDINALS = {1: "first", 2: "second"}


@command("equiv dag { a -> b -> c } (<b, c>, <a, b>)")
def equiv(p: AnyModel, q: AnyModel) -> bool:
    """Whether two models have the same variables and the same independencies."""
    return equivalence.equivalent(_comparable(p), _comparable(q))


@command("imap graph { a -- b -- c -- a } dag { a -> c <- b }")
def imap(p: AnyModel, q: AnyModel) -> bool:
    """Whether each independence of P holds in Q: in its numbers, if it has any."""
    one, other = _map_and_target(p, q)
    if isinstance(q, NumericModel):
        from cmlang.algorithms.dependence import failed_statement
        from cmlang.algorithms.networks import as_network

        return failed_statement(one, as_network(q)) is None
    return equivalence.lost_independence(one, other) is None


def _comparable(model: AnyModel) -> Shape:
    shape = as_independence_model(model)
    refuse_hidden_causes(shape)
    return shape


def _map_and_target(p: AnyModel, q: AnyModel) -> tuple[Shape, Shape]:
    one, other = _comparable(p), as_shape(q)
    if extra := one.scope - other.scope:
        raise Error(f"the first model speaks of {braces(extra)}, which the second does not have")
    return one, other


class SameRatio(Reason):
    """`ratio` is `None` for two Markov networks that are not chordal, and so have none."""

    verdict: bool
    ratio: Ratio | None

    def __str__(self) -> str:
        shared = "the same edges" if self.ratio is None else f"the formal ratio {self.ratio}"
        return f"true: both have {shared}"


class OtherVariables(Reason):
    verdict: bool
    only_in_first: frozenset[str]
    only_in_second: frozenset[str]

    def __str__(self) -> str:
        extras = {"first": self.only_in_first, "second": self.only_in_second}
        claims = (
            f"only the {which} has {braces(names)}" for which, names in extras.items() if names
        )
        return f"false: the variables differ: {', and '.join(claims)}"


class Difference(Reason):
    """`triple` holds in model `holds_in`, 1 or 2. `failure` is its open path in the other."""

    verdict: bool
    triple: Triple
    holds_in: int
    failure: OpenPath

    @property
    def grounds(self) -> str:
        holds, fails = _ORDINALS[self.holds_in], _ORDINALS[3 - self.holds_in]
        claim = f"{self.triple} holds in the {holds} model and fails in the {fails}"
        return f"{claim}, where {self.failure.grounds}"

    def __str__(self) -> str:
        return f"false: {self.grounds}"

    def to_json(self) -> dict[str, object]:
        return {"verdict": self.verdict, "triple": self.triple, "holds_in": self.holds_in}


class Inclusion(Reason):
    """The `statements` imply all the independencies of the first model, and hold in the second."""

    verdict: bool
    statements: tuple[Triple, ...]

    def __str__(self) -> str:
        if not self.statements:
            return "true: the first model has no independence"
        claim = "these imply each independence of the first model, and hold in the second"
        return "\n  ".join([f"true: {claim}", *map(str, self.statements)])


@explains(equiv)
def why_equiv(p: AnyModel, q: AnyModel) -> SameRatio | OtherVariables | Difference:
    one, other = _comparable(p), _comparable(q)
    if one.scope != other.scope:
        return OtherVariables(False, one.scope - other.scope, other.scope - one.scope)
    if found := equivalence.difference(one, other):
        triple, holds_in = found
        return _difference(triple, holds_in, other if holds_in == 1 else one)
    directed = equivalence.as_directed(one)
    return SameRatio(True, None if directed is None else Ratio.of(formal_ratio(directed)))


@explains(imap)
def _why_imap(p: AnyModel, q: AnyModel) -> Reason:
    one, other = _map_and_target(p, q)
    if equivalence.equivalent(one, other):
        return why_equiv(one, other)
    if (triple := equivalence.lost_independence(one, other)) is None:
        return Inclusion(True, _defining_triples(one))
    return _why_in_numbers(one, q) if isinstance(q, NumericModel) else _difference(triple, 1, other)


def _why_in_numbers(shape: Shape, model: NumericModel) -> Reason:
    from cmlang.algorithms import dependence
    from cmlang.algorithms.networks import as_network
    from cmlang.language.commands import numeric_verdicts as verdicts

    network = as_network(model)
    if failure := dependence.failed_statement(shape, network):
        return verdicts.dependent(*failure, verdicts.NotInNumbers)
    statements = (Triple(*sets) for sets in dependence.sufficient_statements(shape, network))
    return Inclusion(True, tuple(dict.fromkeys(t for t in statements if t.x and t.y)))


def _difference(triple: Triple, holds_in: int, failing: Shape) -> Difference:
    failure = why_dsep(failing, triple)
    assert isinstance(failure, OpenPath)
    return Difference(False, triple, holds_in, failure)


def _defining_triples(model: Shape) -> tuple[Triple, ...]:
    triples, size = [], 0
    for names, given, others in defining_statements(model):
        size += len(others)
        check_report_size(size, "the reason")
        triples += [Triple(names, rest, given)] if (rest := others - names - given) else []
    return tuple(dict.fromkeys(triples))
