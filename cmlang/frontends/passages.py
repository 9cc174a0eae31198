"""A block parsed into passages, each of which must run or else must fail."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from cmlang.errors import Error, Unfinished
from cmlang.frontends.blocks import Block, at_row
from cmlang.language.parser import parse
from cmlang.language.syntax import Statement, only_builds
from cmlang.source import Source, Span

MARK = "#=>"
EXPECTS_ERROR = re.compile(r"\s*#=> ?error(?::.*|\s*)")

_CONTINUING = (",", "|>", "▷")
_TEXT_OR_COMMENT = re.compile(r'"(?:[^"\\]|\\.)*+"?|#.*')


class Passage(NamedTuple):
    """Statements of `source`, which is the text of `block`, or else the mistake in that text."""

    block: Block
    source: Source
    statements: list[Statement]
    must_fail: bool = False
    mistake: Error | None = None


def is_answer(line: str) -> bool:
    return line.lstrip().startswith(MARK)


class Reader:
    """Parses the blocks of the document called `name`, whose relative paths start from `folder`."""

    def __init__(self, name: str, folder: Path) -> None:
        self.name = name
        self.folder = folder

    def passages(self, blocks: Iterable[Block]) -> Iterator[Passage]:
        parsed = [passage for block in blocks for passage in self._split(block)]
        for builds, group in groupby(parsed, _is_silent):
            run = list(group)
            # A DAG that grows over many blocks is built once, as it would be in one script.
            yield from [self._parse(_joined(run))] if builds and len(run) > 1 else run

    def _split(self, block: Block) -> Iterator[Passage]:
        """Cut after each `#=> error`, since the text before one need not parse."""
        start = 0
        for row, line in enumerate(block.lines):
            if MARK not in line:
                continue
            if EXPECTS_ERROR.fullmatch(line):
                if not start or not all(map(is_answer, block.lines[start:row])):
                    yield from self._ending_in_error(block.part(start, row + 1))
                start = row + 1
            elif not is_answer(line) and any(map(is_answer, _TEXT_OR_COMMENT.findall(line))):
                hint = "`cmlang doc` writes it under the statement, so delete this one"
                error = Error(
                    f"an answer needs a line of its own, and this `{MARK}` has none", hint
                )
                source = self._source(block.part(row, row + 1))
                raise error.at(Span(line.rindex(MARK), len(line))).within(source)
        yield self._parse(block.part(start) if start else block)

    def _ending_in_error(self, block: Block) -> Iterator[Passage]:
        """What must run, and then the last statement, with any that share its line."""
        whole = before = self._parse(block)
        if whole.mistake is None:
            if not whole.statements:
                error = Error("there is no statement above this to fail")
                raise at_row(error, block.lines, len(block.lines) - 1).within(whole.source)
            *earlier, last = by_line(whole)
            yield whole._replace(statements=[each for line in earlier for each in line])
            yield whole._replace(statements=last, must_fail=True)
            return
        while before.mistake:  # Each step back leaves one bracket.
            line = before.source.line_of(before.mistake.place.start if before.mistake.place else 0)
            row = min(line - 1 - block.row, len(before.block.lines) - 1)
            before = self._parse(block.part(0, _start_of_continued(block.lines, row)))
        faulty = self._parse(block.part(len(before.block.lines)))
        mistake = faulty.mistake or whole.mistake
        is_last = isinstance(mistake, Unfinished) or _is_one_statement(faulty.block.lines)
        yield before
        yield faulty._replace(must_fail=is_last, mistake=mistake)

    def _parse(self, block: Block) -> Passage:
        source = self._source(block)
        try:
            return Passage(block, source, parse(source))
        except Error as mistake:
            return Passage(block, source, [], mistake=mistake)

    def _source(self, block: Block) -> Source:
        text = "\ufeff" + "\n".join(block.lines)  # `Source` drops one BOM, but not the block's own.
        return Source(text, self.name, self.folder, block.row + 1, block.margins)


def by_line(passage: Passage) -> list[list[Statement]]:
    """The statements, with those that share a line together."""
    groups: list[list[Statement]] = []
    for statement in passage.statements:
        if groups and "\n" not in passage.source.text[groups[-1][-1].end : statement.start]:
            groups[-1].append(statement)
        else:
            groups.append([statement])
    return groups


def _is_silent(passage: Passage) -> bool:
    return not (passage.must_fail or passage.mistake) and all(map(only_builds, passage.statements))


def _joined(passages: list[Passage]) -> Block:
    """One block of the passages' statements, in which all other lines are empty."""
    first = passages[0].block.row
    lines: list[str] = []
    margins: list[str] = []
    for block, source, statements, *_ in passages:
        gap = [""] * (block.row - first - len(lines))
        count = source.line_of(statements[-1].end) - block.row if statements else 0
        lines += [*gap, *block.lines[:count]]
        margins += [*gap, *block.margins[:count]]
    return Block(first, lines, margins)


def _start_of_continued(lines: Sequence[str], row: int) -> int:
    """The first of the lines that lead on to `row` by ending in `,` or `|>`."""
    for above in reversed(range(row)):
        if (code := code_of(lines[above])).endswith(_CONTINUING):
            row = above
        elif code:
            break
    return row


def _is_one_statement(lines: Iterable[str]) -> bool:
    """For text that does not parse: whether each line but the last leaves something open."""
    depth = 0
    for code in list(filter(None, map(code_of, lines)))[:-1]:
        depth += sum(map(code.count, "([{")) - sum(map(code.count, ")]}"))
        if depth <= 0 and not code.endswith((*_CONTINUING, "<", "⟨")):
            return False
    return True


def code_of(line: str) -> str:
    """The line without its comment, and with `_` for each quoted text."""
    return _TEXT_OR_COMMENT.sub(lambda found: "" if found[0][0] == "#" else "_", line).strip()
