"""The argument checks that all commands share, so that one fault always gets one error."""

from collections.abc import Callable, Iterable
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from cmlang.algorithms.chordal import chordless_cycle, perfect_dag
from cmlang.algorithms.conversion import Directed
from cmlang.algorithms.expansion import expanded
from cmlang.algorithms.extension import consistent_extension
from cmlang.errors import Error, did_you_mean
from cmlang.language.registry import Command
from cmlang.models.base import Model, NumericModel, Value, derived, kind_of
from cmlang.models.graphs import Dag, Graph, Link, MixedGraph, Pdag, show_link, standard
from cmlang.models.names import checked_name, checked_names, first, spell
from cmlang.models.notation import show
from cmlang.models.path import MIRRORED
from cmlang.models.report import Reason
from cmlang.models.structure import Structure


def as_model(value: object) -> Model:
    """A model of any kind. A set serves as a structure of one column."""
    if isinstance(value, Model):
        return value
    if kind_of(value) == "a set":
        return Structure(value)  # type: ignore[arg-type]
    raise Error(f"expected a model, but this is {kind_of(value)}")


def without_numbers(value: object) -> Model:
    model = as_model(value)
    return model.structure if isinstance(model, NumericModel) else model


def as_shape(value: object) -> Directed | Graph:
    """The independence structure of any model. A partly directed graph gives one of its DAGs."""
    model = without_numbers(value)
    if isinstance(model, Pdag):
        return _extension(model)
    assert isinstance(model, Dag | Graph | Structure)
    return model


def as_independence_model(value: object) -> Directed | Graph:
    """As `as_shape`, but a lone table is refused: its one column would say nothing."""
    if isinstance(value, NumericModel) and value.is_table:
        hint = "`indep` tests independence in its numbers"
        raise Error("a lone table has no structure to ask about", hint)
    return as_shape(value)


def as_searchable(value: object) -> Dag | Graph:
    """The graph on which separation in a model is decided. It may have hidden nodes."""
    return _searchable(as_model(value))


@derived
def _searchable(model: Model) -> Dag | Graph:
    shape = as_independence_model(model)
    return shape if isinstance(shape, Graph) else expanded(shape)


def as_directed(value: object) -> Directed:
    """A structure or a DAG without `<->` that has the model's independencies."""
    shape = as_shape(value)
    if not isinstance(shape, Graph):
        refuse_hidden_causes(shape)
        return shape
    if (dag := perfect_dag(shape)) is None:
        cause = f"the cycle {chordless_cycle(shape)} has no chord"
        raise Error(f"no DAG or structure is equivalent to this Markov network: {cause}")
    return dag


def as_dag(value: object) -> Dag:
    """For a command that depends on arrows."""
    model = without_numbers(value)
    if not isinstance(model, Dag):
        hint = "convert it with `todag`, as in `… in (todag M)`"
        if isinstance(model, Graph) and perfect_dag(model) is None:
            hint = "it is not chordal, so not even `todag` gives a DAG for it"
        raise Error(f"this needs the arrows of a DAG, but the model is {model.kind}", hint)
    return model


def as_structure(value: object) -> Structure:
    """For a command that depends on the positions of columns."""
    model = without_numbers(value)
    if not isinstance(model, Structure):
        hint = "convert it with `tostructure`, as in `(tostructure M)`"
        raise Error(f"this needs the columns of a structure, but the model is {model.kind}", hint)
    return model


def keeping_numbers(original: object, shape: Directed) -> Model:
    """`shape` is equivalent to `original`. If that has numbers, the result has its joint."""
    if not isinstance(original, NumericModel):
        return shape
    from cmlang.algorithms.reshaping import reshaped

    return reshaped(original, shape)


def refuse_hidden_causes(model: Model) -> None:
    if isinstance(model, MixedGraph) and model.spouses:
        link = show_link(next(link for link in model.links if link[1] == "<->"))
        hint = "name each hidden cause as a node, as in `a <- U -> b`"
        raise Error(f"this has no meaning for a graph with hidden causes, such as {link}", hint)


def _extension(pdag: Pdag) -> Dag:
    if (dag := consistent_extension(pdag)) is None:
        cause = "each way to direct its edges makes a cycle or a new immorality"
        raise Error(f"this partly directed graph has no consistent extension: {cause}")
    return dag


def variables_in(model: Model, names: Any) -> frozenset[str]:
    """One name or several, each of which must be a variable of the model."""
    try:
        found = frozenset((names,) if isinstance(names, str) else names)
    except TypeError:
        raise Error(f"expected variables, but this is {kind_of(names)}") from None
    if found <= model.scope:
        return found
    found = frozenset(checked_names(found))
    if unknown := found - model.scope:
        name = first(unknown)
        hint = did_you_mean(spell(name), map(spell, model.scope))
        raise Error(f"`{spell(name)}` is not a variable of the model", hint, culprit=name)
    return found


def variable_in(model: Model, name: object) -> str:
    (checked,) = variables_in(model, checked_name(name))
    return checked


def order_of(model: Model, names: object) -> list[str]:
    """A list that names each variable of the model once."""
    if isinstance(names, set | frozenset):
        raise Error("an order is a list, and a set has none", culprit="order")
    order = checked_names(names)
    if missing := model.scope - variables_in(model, order):
        raise Error(f"the order leaves out `{spell(first(missing))}`", culprit="order")
    seen: set[str] = set()
    for name in order:
        if name in seen:
            raise Error(f"the order names `{spell(name)}` twice", culprit="order")
        seen.add(name)
    return order


class Pieces(NamedTuple):
    """Parts of a graph that are to be added or removed."""

    links: list[Link]
    nodes: list[str]
    marks: dict[str, list[str]]


def pieces_of(items: Any) -> Pieces:
    """Sort names, pairs (arrows), links such as `("a", "--", "b")` and graphs. One may come alone.

    A graph gives its links and its marks, and the nodes that have neither.
    """
    several = isinstance(items, Iterable) and not isinstance(items, str) and not _as_link(items)
    pieces = Pieces([], [], {})
    for item in items if several else [items]:
        if isinstance(item, MixedGraph):
            pieces.links.extend(item.links)
            pieces.nodes.extend(
                item.scope.difference(*(k[::2] for k in item.links), *item.marks.values())
            )
            for mark, marked in item.marks.items():
                pieces.marks.setdefault(mark, []).extend(marked)
        elif link := _as_link(item):
            pieces.links.append(link)
        else:
            pieces.nodes.append(checked_name(item))
    return pieces


def _as_link(item: object) -> Link | None:
    if not isinstance(item, tuple) or not all(isinstance(part, str) for part in item):
        return None
    if len(item) == 2 or (len(item) == 3 and item[1] in MIRRORED):
        symbol = item[1] if len(item) == 3 else "->"
        return standard((checked_name(item[0]), symbol, checked_name(item[-1])))
    return None


def whole_number(value: object, what: str, least: int = 0) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        found = show(value) if kind_of(value) == "a number" else kind_of(value)
        raise Error(f"{what} must be a whole number, {least} or more, and not {found}")
    return int(value)


def flag(value: object, option: str) -> bool:
    if not isinstance(value, bool):
        raise Error(f"`{option}:` is true or false, and not {kind_of(value)}", culprit=option)
    return value


def file_path(value: object) -> Path:
    if isinstance(value, Value) or not isinstance(value, str | PathLike):
        raise Error(f"expected the name of a file, but this is {kind_of(value)}")
    return Path(value)


def explainer(command: Command) -> Callable[..., Reason]:
    if command.explain is None:
        hint = "`why` explains verdicts, such as `dsep` and `equiv`; see `help why`"
        raise Error(f"`{command.name}` has no reason to give", hint)
    return command.explain
