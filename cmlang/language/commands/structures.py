"""A structure's parts, its reduced form, and the invariants of its equivalence class."""

from collections import Counter
from typing import NamedTuple

from cmlang.algorithms import ratio as ratios
from cmlang.algorithms.conversion import dag_to_structure
from cmlang.algorithms.reduction import reduced_form, remaining, removals
from cmlang.language.commands.checks import as_directed, as_structure, keeping_numbers
from cmlang.language.registry import AnyModel, command, explains
from cmlang.models.base import Model, Text
from cmlang.models.graphs import Dag
from cmlang.models.names import angles
from cmlang.models.notation import in_order
from cmlang.models.report import Reason
from cmlang.models.structure import Column, Structure
from cmlang.models.summaries import Imset, Parts, Ratio, in_natural_order, product_of
from cmlang.pictures.persegram import persegram_text

_MOST_COLUMNS_RETOLD = 30


@command("parts (<a, b>, <b, c>, <a, c>)")
def parts(model: AnyModel) -> Parts:
    """R and S of each column: the variables that first occur in it, and the others."""
    return Parts(as_structure(model).parts)


@command("persegram (<a, b>, <b, c>, <a, c, d>)")
def persegram(model: AnyModel) -> Text:
    """The picture of a structure: a box where a variable first occurs, and a bullet after that."""
    return Text(persegram_text(as_structure(model)))


@command("core (<a>, <a, b>, <c>, <b, c>)")
def core(model: AnyModel) -> frozenset[Column]:
    """The columns that bring in a variable and are not the S part of another that does."""
    powers = ratios.formal_ratio(as_directed(model))
    return frozenset(column for column, power in powers.items() if power > 0)


@command("reduce (<a>, <c>, <a, b>, <b, c>)")
def reduce(model: AnyModel) -> Model:
    """The equivalent structure whose columns are the core, by Kratochvíl's Lemma 7."""
    return keeping_numbers(model, reduced_form(as_structure(model)))


@command("reduced (<a>, <a, b>)")
def reduced(model: AnyModel) -> bool:
    """Whether the columns of a structure are just its core."""
    return next(removals(as_structure(model)), None) is None


@command("ratio (<a>, <b>, <a, b, c>)")
def ratio(model: AnyModel) -> Ratio:
    """The formal ratio: the columns over their S parts, cancelled. It decides equivalence."""
    return Ratio.of(ratios.formal_ratio(as_directed(model)))


@command("a -> b -> c; imset")
def imset(model: AnyModel) -> Imset:
    """Studený's standard imset."""
    return Imset(in_natural_order(ratios.standard_imset(as_directed(model))))


@command("a -> c <- b; characteristic")
def characteristic(model: AnyModel) -> frozenset[Column]:
    """The characteristic imset, as the family of the sets on which it is 1.

    They are the sets of two or more variables that lie in the family of one of their members.
    """
    return frozenset(ratios.characteristic_sets(as_directed(model)))


class Step(NamedTuple):
    """A column that goes, and the one that takes its place. Numbers are those in the original."""

    number: int
    column: Column
    successor: int | None
    result: Structure | None  # Left out for a long structure.

    def __str__(self) -> str:
        cause = "brings in no variable"
        if self.successor is not None:
            cause = f"is the S part of column {self.successor}"
        return f"column {self.number}, {angles(self.column)}, {cause}"


class Reduction(Reason):
    verdict: Structure
    steps: tuple[Step, ...]

    def __str__(self) -> str:
        lines = [str(self.verdict)]
        for step in self.steps:
            lines.append(f"  {step}, {'which takes its place' if step.successor else 'and goes'}")
            lines += [f"    {step.result}"] if step.result else []
        return "\n".join(lines if self.steps else [*lines, "  it is reduced already"])

    def to_json(self) -> dict[str, object]:
        return {"verdict": self.verdict, "steps": [step._asdict() for step in self.steps]}


class Reducedness(Reason):
    """`step` is the first step of the reduction, if there is one."""

    verdict: bool
    step: Step | None

    def __str__(self) -> str:
        if self.step is None:
            return "true: each column brings in a variable, and none is the S part of another"
        return f"false: {self.step}"

    def to_json(self) -> dict[str, object]:
        return {"verdict": self.verdict, "step": self.step and self.step._asdict()}


@explains(reduce)
def _why_reduce(model: AnyModel) -> Reduction:
    structure = as_structure(model)
    columns, stages = structure.columns, remaining(structure)
    retold = len(columns) <= _MOST_COLUMNS_RETOLD
    next(stages)
    steps = []
    for (index, successor), places in zip(removals(structure), stages, strict=True):
        result = Structure.of(columns[k] for k in places if k is not None) if retold else None
        steps.append(Step(index + 1, columns[index], successor and successor + 1, result))
    return Reduction(reduced_form(structure), tuple(steps))


@explains(reduced)
def _why_reduced(model: AnyModel) -> Reducedness:
    steps = _why_reduce(model).steps
    return Reducedness(not steps, steps[0] if steps else None)


class Cancelling(Reason):
    verdict: Ratio
    uncancelled: Ratio
    cancelled: tuple[Column, ...]

    def __str__(self) -> str:
        return (
            f"{self.verdict}\n"
            f"  columns:   {product_of(self.uncancelled.numerator)}\n"
            f"  S parts:   {product_of(self.uncancelled.denominator)}\n"
            f"  cancelled: {product_of(self.cancelled) if self.cancelled else 'nothing'}"
        )


@explains(ratio)
def _why_ratio(model: AnyModel) -> Cancelling:
    directed = as_directed(model)
    structure = dag_to_structure(directed) if isinstance(directed, Dag) else directed
    above, below = (tuple(filter(None, sets)) for sets in ratios.terms(structure))
    cancelled = in_order((Counter(above) & Counter(below)).elements())
    return Cancelling(ratio(structure), Ratio(above, below), tuple(cancelled))
