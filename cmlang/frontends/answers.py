"""Runs the blocks of one document in one session, and keeps each answer with its line."""

import os
from collections.abc import Iterable
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from cmlang.errors import AssertionFailed, Error
from cmlang.frontends.blocks import Block
from cmlang.frontends.passages import (
    EXPECTS_ERROR,
    MARK,
    Passage,
    Reader,
    by_line,
    code_of,
)
from cmlang.language.printing import text_of
from cmlang.language.session import Outcome, Result, Session
from cmlang.language.syntax import only_builds
from cmlang.source import Span


class Answer(NamedTuple):
    """A result, or an error that was expected. It goes under `last_row`, in line with `row`."""

    row: int
    last_row: int
    text: str
    value: object

    @property
    def lines(self) -> list[str]:
        lines = [f"{MARK} {line}".rstrip() for line in self.text.splitlines() or [""]]
        if isinstance(self.value, Error) or not any(map(EXPECTS_ERROR.fullmatch, lines)):
            return lines
        # A variable may be called `error`. One more space keeps it from being read as the mark.
        return [line.replace(" ", "  ", 1) for line in lines]


class Failure(NamedTuple):
    """A failed assertion or an error. `row` is in the document, wherever the error points."""

    row: int
    error: Error


class Run:
    """What some blocks gave. A failed assertion lets the run go on, and an error ends it."""

    def __init__(self, blocks: Iterable[Block], path: Path, session: Session) -> None:
        self.answers: list[Answer] = []
        self.failures: list[Failure] = []
        self.is_complete = False
        self._session = session
        self._name, self._folder = str(path), path.absolute().parent
        self._rows = (0, 0)  # Of the statement that is running.
        try:
            for passage in Reader(self._name, self._folder).passages(blocks):
                (self._expect_failure if passage.must_fail else self._run)(passage)
        except Error as error:
            self._fail(error)
        else:
            self.is_complete = True

    def _run(self, passage: Passage) -> None:
        block, source = passage.block, passage.source
        if passage.mistake:
            code = [row for row, line in enumerate(block.lines, block.row) if code_of(line)]
            self._rows = (code[0], code[-1])
            raise passage.mistake
        for silent, group in groupby(by_line(passage), lambda line: all(map(only_builds, line))):
            for statements in [[each for line in group for each in line]] if silent else group:
                first, last = statements[0].start, statements[-1].end
                self._rows = (source.line_of(first) - 1, source.line_of(last) - 1)
                self._session.perform(statements, source, self._hear)

    def _expect_failure(self, passage: Passage) -> None:
        count = len(self.failures)
        try:
            self._run(passage)
        except Error as error:
            self._fail(error)
        if len(self.failures) > count:
            errors = [failure.error for failure in self.failures[count:]]
            self.answers += [Answer(*self._rows, self._message(each), each) for each in errors]
            del self.failures[count:]
        else:
            hint = f"if that is right, delete the `{MARK} error` under it"
            place = Span(passage.statements[0].start, passage.statements[-1].end)
            failed = AssertionFailed("this was expected to fail, and it did not", hint)
            self._fail(failed.at(place).within(passage.source))

    def _hear(self, outcome: Outcome) -> None:
        if isinstance(outcome, Result):
            self.answers.append(Answer(*self._rows, text_of(outcome.value), outcome.value))
        elif isinstance(outcome, AssertionFailed):
            self._fail(outcome)

    def _fail(self, error: Error) -> None:
        row = self._rows[0]
        if error.source and error.place and error.source.name == self._name:
            row = error.source.line_of(error.place.start) - 1
        self.failures.append(Failure(row, error))

    def _message(self, error: Error) -> str:
        """The same text wherever the document is kept, and however its lines move."""
        return f"error: {cause_of(error)}".replace(f"{self._folder}{os.sep}", "")


def cause_of(error: Error) -> str:
    """The message and hint of an error, without its place."""
    label = f"{error.label}: " if isinstance(error, AssertionFailed) else ""
    return f"{label}{Error(error.message, error.hint)}"
