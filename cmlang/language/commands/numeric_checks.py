"""The argument checks that commands about numbers share."""

from collections.abc import Mapping
from typing import Any

from cmlang.algorithms.conversion import Directed
from cmlang.algorithms.inference import posterior
from cmlang.algorithms.networks import as_network
from cmlang.algorithms.reshaping import as_composition, check_columns
from cmlang.errors import Error
from cmlang.language.commands.checks import (
    as_directed,
    as_model,
    variable_in,
    variables_in,
    without_numbers,
)
from cmlang.language.commands.conversions import tostructure
from cmlang.models.base import NumericModel, kind_of
from cmlang.models.cells import show_configuration, unknown_state
from cmlang.models.composition import Composition
from cmlang.models.graphs import Graph
from cmlang.models.names import checked_name, checked_names, natural, spell
from cmlang.models.network import Network
from cmlang.models.structure import Structure
from cmlang.models.table import Table


def as_numeric(value: object) -> NumericModel:
    model = as_model(value)
    if not isinstance(model, NumericModel):
        hint = 'give it tables with `random` or `fit "data.csv"`, or name another model with `in`'
        raise Error(f"this needs a model with numbers, and {model.kind} has none", hint)
    return model


def network_in(value: object) -> Network:
    return as_network(as_numeric(value))


def composition_in(value: object) -> Composition:
    """For a command that depends on the tables of a sequence."""
    model = as_numeric(value)
    if isinstance(model, Network):
        hint = "convert it with `tocomposition`, as in `(tocomposition M)`"
        raise Error(f"this needs a compositional model, but the model is {model.kind}", hint)
    return as_composition(model)


def as_table(value: object, needed: frozenset[str] | None = None) -> Table:
    """An operand that counts as one table, as in a composition. It has all that is `needed`."""
    model = as_numeric(value)
    if isinstance(model, Table):
        return model.unconditional()
    return posterior(as_network(model), natural(needed or model.scope))


def shape_for_tables(value: object) -> Directed:
    """A DAG or a structure that is to be given numbers. A Markov network gives its cliques."""
    model = without_numbers(value)
    shape = tostructure(model) if isinstance(model, Graph) else as_directed(model)
    if isinstance(shape, Structure):
        check_columns(shape)
    return shape


def listed(model: NumericModel, names: Any) -> list[str]:
    """Variables of the model, each once, in the order given. A set has the natural order."""
    if isinstance(names, set | frozenset):
        return natural(variables_in(model, names))
    ordered = list(dict.fromkeys(checked_names(names)))
    variables_in(model, ordered)
    return ordered


def names_and_states(model: NumericModel, items: object) -> tuple[list[str], dict[str, str]]:
    """Variables that come alone, and those that come with a state."""
    if not isinstance(items, Mapping):
        return listed(model, () if items is None else items), {}
    names, states = [], {}
    for written, state in items.items():
        name = written if written in model.scope else variable_in(model, written)
        if state is None:
            names.append(name)
            continue
        if not isinstance(state, str):
            message = f"the state of `{spell(name)}` must be text, and this is {kind_of(state)}"
            raise Error(message, f"write {str(state)!r}")
        states[name] = state if state in model.states[name] else checked_name(state)
        if states[name] not in model.states[name]:
            raise unknown_state(name, state, model.states[name])
    return names, states


def states_only(model: NumericModel, items: object) -> dict[str, str]:
    names, states = names_and_states(model, items)
    for name in names:
        example = f"as in {show_configuration([(name, model.states[name][0])])}"
        raise Error(f"`{spell(name)}` needs a state here", example, culprit=name)
    return states
