"""Runs statements. Every front end is a layer on `Session`."""

from collections.abc import Callable, Iterable, Sequence
from contextvars import ContextVar
from itertools import groupby
from pathlib import Path
from typing import NamedTuple, TypeAlias

from cmlang import limits
from cmlang.errors import AssertionFailed, Error
from cmlang.files import read_source, writing_allowed
from cmlang.formats.graph_text import Draft
from cmlang.language import literals, syntax
from cmlang.language.assertions import failure
from cmlang.language.evaluation import Evaluator
from cmlang.language.parser import parse
from cmlang.language.scope import Scope
from cmlang.language.syntax import MAIN, Chain, Name, Statement
from cmlang.models.base import Model, NumericModel, Text
from cmlang.models.graphs import Dag
from cmlang.models.names import spell
from cmlang.source import Source


class Result(NamedTuple):
    """The value of an expression that stands as a statement."""

    value: object
    source: Source
    statement: Statement


class Declared(NamedTuple):
    """A value was bound or became the current model. A script prints nothing for it."""

    name: str | None
    value: object


Outcome: TypeAlias = Result | Declared | AssertionFailed
Listener: TypeAlias = Callable[[Outcome], None]

_running_files: ContextVar[tuple[Path, ...]] = ContextVar("running_files", default=())


class Session:
    """Bindings, declared states and a current model. A statement that fails changes none of them.

    With `writes=False` no file is written. With `undoable=True`, `scope.roll_back` can return to
    any earlier `scope.mark()`.
    """

    def __init__(self, *, writes: bool = True, undoable: bool = False) -> None:
        self.scope = Scope()
        self.writes = writes
        self._undoable = undoable
        self._listeners: list[Listener] = []

    def run(self, text: str) -> list[object]:
        """The values of the expressions in `text`.

        An error is raised at once. The first failed assertion is raised at the end.
        """
        if not isinstance(text, str):
            raise Error(f"expected source text, not a Python {type(text).__name__}")
        return self._collect(lambda listener: self.execute(Source(text), listener))

    def run_file(self, path: Path, listener: Listener | None = None) -> None:
        """Run a file. Without a listener, outcomes go to that of the statement now running."""
        if listener is None and not self._listeners:
            self._collect(lambda collect: self.run_file(path, collect))
            return
        self.execute(read_source(path), listener or self._listeners[-1], path)

    def load(self, path: Path) -> None:
        """Make the model in a file the current one."""
        from cmlang.language.commands.storage import load

        self.scope.select(load(path), None)

    def execute(self, source: Source, listener: Listener, file: Path | None = None) -> None:
        """Parse and run a source, and tell the listener each outcome as it comes."""
        running = _running_files.get()
        if file is not None and file.resolve() in running:
            raise Error(f"{file} is running already, so this would never end")
        if len(running) >= limits.NESTING:
            raise Error(f"files run one another more than {limits.NESTING} deep")
        token = _running_files.set(running if file is None else (*running, file.resolve()))
        try:
            self.perform(parse(source), source, listener)
        finally:
            _running_files.reset(token)

    def perform(self, statements: Iterable[Statement], source: Source, listener: Listener) -> None:
        """Run statements that were parsed from `source`, up to the first error."""
        evaluator = Evaluator(self, source)
        token = writing_allowed.set(self.writes and writing_allowed.get())
        self._listeners.append(listener)
        try:
            for builds, group in groupby(statements, syntax.only_builds):
                if builds:
                    self._perform_run(list(group), evaluator)
                else:
                    for statement in group:
                        self._attempt([statement], evaluator)
        finally:
            self._listeners.pop()
            writing_allowed.reset(token)

    def report(self, failed: AssertionFailed) -> None:
        """Pass a failure to the listener of the statement now running, or else raise it."""
        if not self._listeners:
            raise failed
        self._listeners[-1](failed)

    def _collect(self, action: Callable[[Listener], None]) -> list[object]:
        outcomes: list[Outcome] = []
        action(outcomes.append)
        for outcome in outcomes:
            if isinstance(outcome, AssertionFailed):
                raise outcome
        return [outcome.value for outcome in outcomes if isinstance(outcome, Result)]

    def _perform_run(self, run: list[Statement], evaluator: Evaluator) -> None:
        """The bare arrows in a run make one DAG, with one check for cycles.

        If that fails, each half is tried in turn, so all before the faulty statement stands.
        """
        try:
            self._attempt(run, evaluator)
        except Error:
            if len(run) == 1:
                raise
            self._perform_run(run[: len(run) // 2], evaluator)
            self._perform_run(run[len(run) // 2 :], evaluator)

    def _attempt(self, statements: Sequence[Statement], evaluator: Evaluator) -> None:
        """Run the statements as one: all of them take effect, or none does."""
        mark = self.scope.mark()
        try:
            arrows = [statement for statement in statements if isinstance(statement, Chain)]
            for statement in statements:
                if not isinstance(statement, Chain):
                    self._statement(statement, evaluator)
            if arrows:
                self._extend_main(arrows)
        except BaseException as problem:
            self.scope.roll_back(mark)
            if isinstance(problem, Error | RecursionError | MemoryError):
                raise _located(problem, statements[-1], evaluator.source) from None
            raise
        if len(self._listeners) == 1 and not self._undoable:
            self.scope.forget()

    def _statement(self, statement: Statement, evaluator: Evaluator) -> None:
        match statement:
            case syntax.Binding():
                self._declare(statement.name.text, evaluator.value(statement.value))
            case syntax.States():
                states = literals.distinct(statement.states)
                for variable in literals.distinct(statement.variables):
                    self.scope.declare_states(variable, states)
            case syntax.Assertion():
                if failed := failure(statement, evaluator):
                    self.report(failed)
            case syntax.GraphBlock() | syntax.NetworkBlock() | syntax.ScriptBlock():
                name = statement.name.text if statement.name else None
                self._declare(name, evaluator.block(statement))
            case _:
                self._expression(statement, evaluator)

    def _expression(self, node: syntax.Expression, evaluator: Evaluator) -> None:
        call = evaluator.as_call(node)
        value = evaluator.call(call) if call else evaluator.value(node)
        if call and evaluator.command(call).selects and isinstance(value, Model):
            written = (n.text for n in (*call.arguments, call.model) if isinstance(n, Name))
            name = next((n for n in written if self.scope.bindings.get(n) is value), None)
            self.scope.select(value, name)
            self._listeners[-1](Declared(name, value))
        elif not call or (evaluator.command(call).gives_value and not _is_blank(value)):
            self._listeners[-1](Result(value, evaluator.source, node))

    def _declare(self, name: str | None, value: object) -> None:
        if name is not None:
            self.scope.bind(name, value)
        if isinstance(value, Model) and not (isinstance(value, NumericModel) and value.is_table):
            self.scope.select(value, name)
        self._listeners[-1](Declared(name, value))

    def _extend_main(self, arrows: list[Chain]) -> None:
        model, name = self.scope.current
        if name == MAIN and isinstance(model, Dag):
            self._declare(MAIN, Draft(arrows).build(Dag, model))
            return
        if isinstance(model.structure if isinstance(model, NumericModel) else model, Dag):
            self._refuse_shared_variables(arrows[0])
        self._declare(MAIN, Draft(arrows).build(Dag))

    def _refuse_shared_variables(self, first_arrows: Chain) -> None:
        model, name = self.scope.current
        for node in syntax.names_in(first_arrows):
            if model is not None and node.text in model.scope:
                owner = f"`{name}`" if name else "the current model"
                message = (
                    f"bare arrows start a new DAG, but `{spell(node.text)}` belongs to {owner}"
                )
                hint = f"extend it with `{name or 'G'} = add …`, or declare a `dag {{ … }}` block"
                raise Error(message, hint).at(node)


def _is_blank(value: object) -> bool:
    return isinstance(value, Text) and not value


def _located(problem: Exception, statement: Statement, source: Source) -> Error:
    if not isinstance(problem, Error):
        cause = "needs more memory than there is" if isinstance(problem, MemoryError) else ""
        problem = Error(f"this statement {cause or 'is nested too deeply'}")
    if problem.source not in (None, source):
        problem.callers.append(source.address(statement.start))
    return problem.at(statement).within(source)
