"""The operators `==`, `!=`, `<=` and `~=`."""

import re

from cmlang.errors import Error
from cmlang.models.base import Model, NumericModel, kind_of
from cmlang.models.graphs import MixedGraph
from cmlang.models.listing import Listing
from cmlang.models.structure import Structure

RELATIVE_TOLERANCE = 1e-5
ABSOLUTE_TOLERANCE = 1e-12


def compare(left: object, operator: str, right: object) -> bool:
    if left is None or right is None:
        return (left == right) != (operator == "!=")
    if _groups(left).isdisjoint(_groups(right)):
        both_models = isinstance(left, Model) and isinstance(right, Model)
        hint = "`equiv` compares the independencies of two models" if both_models else None
        raise Error(f"cannot compare {kind_of(left)} with {kind_of(right)}", hint)
    if operator == "<=":
        return _at_most(left, right)
    if operator == "~=":
        return _close(left, right)
    return (left == right) != (operator == "!=")


def rounds_to(value: object, literal: str) -> bool | None:
    """Whether a number rounds to a plain decimal such as `0.436`. `None` for any other pair."""
    if kind_of(value) != "a number" or not re.fullmatch(r"-?[0-9]*\.[0-9]{1,300}", literal):
        return None
    from decimal import Decimal

    assert isinstance(value, int | float)
    exact = Decimal(value if isinstance(value, int) else repr(float(value)))
    half_a_unit = Decimal(5).scaleb(-len(literal.partition(".")[2]) - 1)
    return abs(exact - Decimal(literal)) <= half_a_unit


def _groups(value: object) -> set[str]:
    """Two values can be compared if they have a group in common."""
    match value:
        case frozenset() if not value:
            return {"a set", "a family"}
        case frozenset():
            return {"a set" if isinstance(next(iter(value)), str) else "a family"}
        case Structure():
            return {"a set"}
        case Listing():
            return {"a family"}
        case MixedGraph():
            return {"a graph"}
        case NumericModel():
            return {"numbers"}
        case str():
            return {"a name"}
    return {kind_of(value)}


def _at_most(left: object, right: object) -> bool:
    if isinstance(left, int | float) and isinstance(right, int | float) and type(left) is not bool:
        return left <= right
    if isinstance(left, frozenset | Listing) and isinstance(right, frozenset | Listing):
        missing = set(left.whole() if isinstance(left, Listing) else left)
        for item in right:  # A listing is read only as far as it must be.
            if not missing:
                break
            missing.discard(item)
        return not missing
    other = right if isinstance(left, frozenset) else left
    raise Error(f"`<=` compares numbers, sets and families, and not {kind_of(other)}")


def _close(left: object, right: object) -> bool:
    if isinstance(left, NumericModel) and isinstance(right, NumericModel):
        from cmlang.algorithms.closeness import distributions_agree

        return distributions_agree(left, right, RELATIVE_TOLERANCE, ABSOLUTE_TOLERANCE)
    if isinstance(left, int | float) and isinstance(right, int | float) and type(left) is not bool:
        from fractions import Fraction  # A class size may be too large for a float.

        gap, larger = abs(Fraction(left) - Fraction(right)), Fraction(max(abs(left), abs(right)))
        return gap <= max(Fraction(RELATIVE_TOLERANCE) * larger, Fraction(ABSOLUTE_TOLERANCE))
    raise Error(f"`~=` compares numbers and distributions, and not {kind_of(left)}", "use `==`")
