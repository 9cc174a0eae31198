"""From a `script` block to its value."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from cmlang.errors import Error
from cmlang.language import syntax
from cmlang.language.arguments import arguments_of
from cmlang.language.assertions import failure
from cmlang.language.commands.transformations import MOVE_MAKERS
from cmlang.language.evaluation import Evaluator
from cmlang.models.base import Model, kind_of
from cmlang.models.script import Line, Move, Script


def script_of(block: syntax.ScriptBlock, evaluator: Evaluator) -> Script:
    """The arguments of a move are read now. Any other line is evaluated when it is applied."""
    lines = []
    for statement in block.statements:
        try:
            lines.append(_line(statement, evaluator))
        except Error as error:
            raise error.at(statement) from None
    return Script(lines)


def _line(statement: syntax.Statement, evaluator: Evaluator) -> Move | Line:
    text = evaluator.source.text[statement.start : statement.end]
    if isinstance(statement, syntax.Assertion):
        return Line(_tidy(text), False, lambda model: _check(statement, evaluator, model))
    call = syntax.bare_call(statement) if isinstance(statement, syntax.Name) else statement
    if not isinstance(call, syntax.Call) or "model" not in evaluator.command(call).parameters:
        hint = "a step is a command that gives the next model, such as `swap 2` or `reduce`"
        raise Error("a script holds only steps and assertions", hint)
    command = evaluator.command(call)
    if call.model is not None:
        raise Error("a step works on the result of the one before, so it takes no `in`")
    if command.name in MOVE_MAKERS:
        arguments: dict[str, Any] = arguments_of(call, command, evaluator, with_model=False)
        return MOVE_MAKERS[command.name](**arguments)
    return Line(_tidy(text), True, lambda model: _step(call, evaluator, model))


def _tidy(text: str) -> str:
    """Without the indentation that printing would add to again."""
    return "\n".join(line.strip() for line in text.split("\n"))


def _check(assertion: syntax.Assertion, evaluator: Evaluator, model: Model) -> Model:
    with _as_current(model, evaluator):
        failed = failure(assertion, evaluator)
    if failed:
        evaluator.session.report(failed)
    return model


def _step(call: syntax.Call, evaluator: Evaluator, model: Model) -> Model:
    with _as_current(model, evaluator):
        result = evaluator.value(call)
        if not isinstance(result, Model):
            message = f"a step must give a model, but this gives {kind_of(result)}"
            raise Error(message, "put `assert` before a test").at(call)
    return result


@contextmanager
def _as_current(model: Model, evaluator: Evaluator) -> Iterator[None]:
    mark = evaluator.scope.mark()
    evaluator.scope.select(model, None)
    try:
        yield
    except Error as error:
        raise error.within(evaluator.source) from None
    finally:
        evaluator.scope.roll_back(mark)
