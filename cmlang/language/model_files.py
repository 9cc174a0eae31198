"""A model as a `.cm` file."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from cmlang.errors import AssertionFailed, Error
from cmlang.language.commands.checks import as_model
from cmlang.language.session import Outcome, Session
from cmlang.models.base import Model, NumericModel, enclosed, kind_of
from cmlang.models.graphs import MixedGraph
from cmlang.models.names import spell
from cmlang.source import Source

if TYPE_CHECKING:
    from cmlang.models.table import Table


def read(source: Source) -> Model:
    """The model that is current at the end, or else the last table, set or printed model."""
    last: object = None

    def listen(outcome: Outcome) -> None:
        nonlocal last
        if isinstance(outcome, AssertionFailed):
            raise outcome
        if isinstance(outcome.value, Model) or kind_of(outcome.value) == "a set":
            last = outcome.value

    session = Session(writes=False)
    session.execute(source, listen, Path(source.name))
    if (current := session.scope.current.model) is not None:
        return current
    if last is None:
        raise Error("the file holds no model", "`run` runs a file for its results")
    return as_model(last)


def write(model: Model) -> str:
    """Source that makes the model current and binds no name. Only a block does so by itself."""
    if not isinstance(model, NumericModel):
        return f"{model}\n" if isinstance(model, MixedGraph) else f"use ({model})\n"
    from cmlang.models.composition import Composition

    text = model.source(_in_rows)
    if isinstance(model, Composition) and len(model.tables) == 1:
        text = f"tocomposition {text}"  # Alone, it would load as a table.
    is_block = isinstance(model.structure, MixedGraph)
    return _declarations(model) + (f"{text}\n" if is_block else f"use ({text})\n")


def _declarations(model: NumericModel) -> str:
    sharing: dict[tuple[str, ...], list[str]] = {}
    for name, states in model.states.items():
        sharing.setdefault(states, []).append(name)
    return "".join(f"states {_listed(v)}: {_listed(states)}\n" for states, v in sharing.items())


def _listed(names: Iterable[str]) -> str:
    return ", ".join(map(spell, names))


def _in_rows(table: "Table") -> str:
    """In full precision. Rows are several times shorter than labelled cells, and load sooner."""
    from cmlang.formats.network_text import number_lines

    if table.given:
        labels = table.labels(table.given)
        numbers = number_lines(table.values.reshape(len(labels), -1))
        rows = [f"{label}: {row}" for label, row in zip(labels, numbers, strict=True)]
    else:
        rows = number_lines(table.values)
    return enclosed(f"table {table.header} {{ ", rows, ";", " }")
