"""A model as a `.cm` file."""

from pathlib import Path

from cmlang.errors import AssertionFailed, Error
from cmlang.language.commands.checks import as_model
from cmlang.language.session import Outcome, Session
from cmlang.models.base import Model, NumericModel, kind_of
from cmlang.models.graphs import MixedGraph
from cmlang.source import Source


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
    text = model.source(exact=True) if isinstance(model, NumericModel) else str(model)
    is_block = isinstance(model, MixedGraph) or text.startswith("network")
    return f"{text}\n" if is_block else f"use ({text})\n"
