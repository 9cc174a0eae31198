"""The statements of a session that stand: they can be undone, and written as a script."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

from cmlang.errors import Error
from cmlang.frontends.replay import LAST, Step, file_arguments
from cmlang.language import syntax
from cmlang.language.evaluation import Evaluator
from cmlang.language.parser import parse
from cmlang.language.session import Declared, Listener, Outcome, Result, Session
from cmlang.language.syntax import Statement
from cmlang.models.base import Text
from cmlang.models.names import counted, quoted
from cmlang.source import Source


class Transcript:
    """Runs input in an undoable session. Whatever stops it, the scope is what the steps made.

    `opening` holds the files and the texts that the session has run already. If it is `None`,
    they are not known, and the transcript `is_whole` only if they left nothing behind.
    """

    def __init__(self, session: Session, opening: Sequence[Path | str] | None = None) -> None:
        self._session = session
        self._scope = session.scope
        self.is_whole = opening is not None or not self._scope.mark()
        self.steps = [self._past_step(Source(_as_source(each))) for each in opening or ()]
        self._fixed_steps = len(self.steps)
        self._first_mark = self._scope.mark()

    def run(self, source: Source, listener: Listener) -> None:
        """Run the statements up to the first error."""
        for statements in _batches(parse(source)):
            try:
                self._take_step(source, statements, listener)
            except Error as error:
                fault = error.place.start if error.place and error.source is source else 0
                if sound := [statement for statement in statements if statement.end < fault]:
                    self._take_step(source, sound, listener)
                raise

    def undo(self) -> str:
        """Take back the last statement, and give its text."""
        if len(self.steps) == self._fixed_steps:
            raise Error("there is nothing to undo")
        step = self.steps.pop()
        self.restore()
        *kept, undone = step.statements
        if kept:
            self._take_step(step.source, kept, lambda outcome: None)
        return step.source.text[undone.start : undone.end]

    def restore(self) -> None:
        """Take back whatever has happened since the last step."""
        self._scope.roll_back(self.steps[-1].mark if self.steps else self._first_mark)

    def _take_step(self, source: Source, statements: list[Statement], listener: Listener) -> None:
        first, outcomes = statements[0], list[Outcome]()

        def hear(outcome: Outcome) -> None:
            outcomes.append(outcome)
            if not isinstance(outcome, Declared):
                listener(outcome)

        try:
            files = self._files(source, statements)
            self._session.perform(statements, source, hear)
            if isinstance(first, syntax.States):
                listener(_answer_to(first))
            elif declared := [outcome for outcome in outcomes if isinstance(outcome, Declared)]:
                listener(declared[-1])  # A whole file gets one answer.
            if isinstance(first, syntax.Assertion) and outcomes:  # It failed.
                return
            results = (o for o in outcomes if isinstance(o, Result) and o.source is source)
            current, result = self._scope.current, next(results, None)
            if result:
                self._scope.bind(LAST, result.value)
            self.steps.append(Step(source, statements, files, result, current, self._scope.mark()))
        finally:
            self.restore()

    def _past_step(self, source: Source) -> Step:
        statements = parse(source)
        files = self._files(source, statements)
        return Step(source, statements, files, None, self._scope.current, self._scope.mark())

    def _files(self, source: Source, statements: list[Statement]) -> list[tuple[Statement, str]]:
        return list(file_arguments(statements, Evaluator(self._session, source)))


def _as_source(opening: Path | str) -> str:
    if isinstance(opening, str):
        return opening
    return f"{'run' if opening.suffix.lower() == '.cm' else 'load'} {quoted(str(opening))}"


def _answer_to(states: syntax.States) -> Declared:
    variables, count = len(states.variables), len(states.states)
    return Declared(None, Text(f"{counted(count, 'state')} for {counted(variables, 'variable')}"))


def _builds(statement: Statement) -> bool:
    return isinstance(statement, syntax.Chain)


def _batches(statements: list[Statement]) -> Iterator[list[Statement]]:
    """Each statement alone, but a run of bare arrows together, so that its DAG is built once."""
    for builds, group in groupby(statements, _builds):
        run = list(group)
        yield from [run] if builds else ([statement] for statement in run)
