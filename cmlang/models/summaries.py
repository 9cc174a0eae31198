"""Reports that sum a model up: its factorization, parts, formal ratio and imset."""

from collections.abc import Iterable, Mapping
from typing import Self

from cmlang.models.names import angles, braces, commas, set_key
from cmlang.models.report import Report, aligned
from cmlang.models.structure import Column, Part

Powers = tuple[tuple[Column, int], ...]  # Sets in natural order, each with a whole number.


class Factorization(Report):
    """Each factor is its variables and those that it is conditioned on."""

    kind = "a factorization"
    factors: tuple[tuple[Column, Column], ...]

    def __str__(self) -> str:
        return " ".join(conditional(*factor) for factor in self.factors) or "1"

    def to_json(self) -> dict[str, object]:
        return {"factors": [{"variables": new, "given": given} for new, given in self.factors]}


class Parts(Report):
    kind = "a table of parts"
    parts: tuple[Part, ...]

    def __str__(self) -> str:
        return aligned(
            [str(number), angles(column), f"R = {braces(new)}", f"S = {braces(shared)}"]
            for number, (column, new, shared) in enumerate(self.parts, 1)
        )

    def to_json(self) -> dict[str, object]:
        return {"parts": [{"column": k, "R": r, "S": s} for k, r, s in self.parts]}


class Ratio(Report):
    """A formal ratio. A set stands in the denominator as often as it counts there."""

    kind = "a formal ratio"
    numerator: tuple[Column, ...]
    denominator: tuple[Column, ...]

    @classmethod
    def of(cls, powers: Mapping[Column, int]) -> Self:
        ordered = in_natural_order(powers)
        above = tuple(column for column, power in ordered for _ in range(power))
        return cls(above, tuple(column for column, power in ordered for _ in range(-power)))

    def __str__(self) -> str:
        return f"{product_of(self.numerator)} / {product_of(self.denominator)}"


class Imset(Report):
    """A whole number for each set of variables. Only those that are not 0 are held."""

    kind = "an imset"
    values: Powers

    def __str__(self) -> str:
        return aligned([f"{value:+}", braces(column)] for column, value in self.values) or "0"

    def to_json(self) -> dict[str, object]:
        return {"terms": [{"set": column, "value": value} for column, value in self.values]}


def conditional(variables: Column, given: Column) -> str:
    return f"P({commas(variables)} | {commas(given)})" if given else f"P({commas(variables)})"


def product_of(columns: Iterable[Column]) -> str:
    return " ".join(map(braces, columns)) or "1"


def in_natural_order(powers: Mapping[Column, int]) -> Powers:
    return tuple(sorted(powers.items(), key=lambda entry: set_key(entry[0])))
