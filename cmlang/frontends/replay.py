"""From the steps of a session to a script that does the same without the REPL."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import count, islice
from pathlib import Path
from typing import NamedTuple

from cmlang.errors import Error
from cmlang.files import write_file
from cmlang.language import registry, syntax
from cmlang.language.evaluation import Evaluator
from cmlang.language.parser import unquote
from cmlang.language.registry import Role
from cmlang.language.scope import Current
from cmlang.language.session import Result
from cmlang.language.syntax import Call, Chain, Expression, Name, Statement
from cmlang.models.base import Model
from cmlang.models.listing import Listing
from cmlang.models.names import quoted
from cmlang.source import Source

LAST = "_"
SHOWN_ITEMS = 100
LACKING = "what was loaded or run before the first prompt is not in this script"
_HEADING = "# A cmlang session."


class Step(NamedTuple):
    """One statement that ran, or a run of bare arrows."""

    source: Source
    statements: list[Statement]
    files: list[tuple[Statement, str]]  # Each argument that names a file, with the path.
    result: Result | None
    current: Current
    mark: int  # That of the scope after the step.


def save_script(path: Path, steps: Sequence[Step], is_whole: bool) -> None:
    """Write the script. It replaces only an earlier saved session that it does not need."""
    target = os.path.realpath(path)
    if any(os.path.realpath(file) == target for step in steps for _, file in step.files):
        raise Error(f"this session uses {path}, so it cannot replace it", "choose another name")
    with suppress(OSError):  # `write_file` says what is wrong.
        if path.is_file():
            with path.open("rb") as file:
                if not _HEADING.encode().startswith(file.read(len(_HEADING))):
                    raise Error(f"{path} exists, and is no saved session", "choose another name")
    heading = [_HEADING] if is_whole else [_HEADING, f"# Note: {LACKING}."]
    lines = [*heading, *_lines(steps, os.path.realpath(path.parent))]
    write_file(path, "".join(f"{line}\n" for line in lines).encode(errors="backslashreplace"))


def _lines(steps: Sequence[Step], folder: str) -> list[str]:
    mentions = [{name.text for name in syntax.names_in(step.statements)} for step in steps]
    taken = set().union(*mentions)
    spare = next(name for number in count(1) if (name := f"{LAST}{number}") not in taken)
    lines, is_needed = [], False
    for step, names in zip(reversed(steps), reversed(mentions), strict=True):
        text = _text(step, folder)
        if step.result:
            value = step.result.value
            if is_needed:
                text = "; ".join([*_binding(step, text, spare), _shown(LAST, value)])
            else:
                text = _shown(text, value)
        is_needed = LAST in names or (is_needed and not step.result)
        lines.append(text)
    return lines[::-1]


def _binding(step: Step, expression: str, spare: str) -> list[str]:
    """Statements that bind `_`. Binding a model makes it current, which must be taken back."""
    binding, (model, name) = f"{LAST} = {expression}", step.current
    if not (step.result and isinstance(step.result.value, Model)):
        return [binding]
    if model is None:
        return [binding, "dag {}"]
    if name in (None, LAST):
        return [f"{spare} = use", binding, f"use {spare}"]
    return [binding, f"use {name}"]


def _shown(expression: str, value: object) -> str:
    """A script never cuts a listing short by itself."""
    is_cut = isinstance(value, Listing) and any(True for _ in islice(value, SHOWN_ITEMS, None))
    return f"take {SHOWN_ITEMS} ({expression})" if is_cut else expression


def _text(step: Step, folder: str) -> str:
    """The source of the step, with its relative paths made to start from `folder`."""
    if not step.statements:
        return ""
    text, position, parts = step.source.text, step.statements[0].start, []
    for node, file in sorted(step.files, key=lambda entry: entry[0].start):
        if not os.path.isabs(file) and folder != os.path.realpath("."):
            moved = Path(os.path.relpath(os.path.realpath(Path(file).parent), folder))
            parts += [text[position : node.start], quoted((moved / Path(file).name).as_posix())]
            position = node.end
    return "".join([*parts, text[position : step.statements[-1].end]])


def file_arguments(node: object, evaluator: Evaluator) -> Iterator[tuple[Statement, str]]:
    """Each argument under a node that names a file, with the path that it stands for."""
    if not isinstance(node, tuple | list) or isinstance(node, Name | Chain | syntax.TableBlock):
        return
    if isinstance(node, Call) and (command := registry.find(node.name.text)):
        options = ((command.options.get(name.text), value) for name, value in node.options)
        for parameter, argument in [
            *zip(command.arguments, node.arguments, strict=False),
            *options,
        ]:
            if parameter and parameter.role is Role.FILE:
                is_sure = parameter.required or len(node.arguments) > 1
                if file := _path(argument, evaluator, is_sure):
                    yield argument, os.path.expanduser(file)
    for child in node:
        yield from file_arguments(child, evaluator)


def _path(node: Expression, evaluator: Evaluator, is_sure: bool) -> str | None:
    """Where the file may be left out, only quoted text and a name bound to text are paths."""
    if isinstance(node, Name) and (node.quoted or (is_sure and evaluator.is_free(node))):
        typed = evaluator.source.text[node.start : node.end]
        return unquote(typed) if node.quoted else typed
    if is_sure or (isinstance(node, Name) and not evaluator.is_free(node)):
        with suppress(Error):  # The statement itself will report it.
            value = evaluator.value(node)
            return value if isinstance(value, str) else None
    return None
