"""`cmlang doc`: writes, or checks, the answers in documents."""

import io
import os
import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from importlib import import_module
from itertools import takewhile
from pathlib import Path

from cmlang.errors import Error, note
from cmlang.files import decode, read_bytes, rehearsal, write_file
from cmlang.frontends.answers import Answer, Run
from cmlang.frontends.blocks import Block
from cmlang.frontends.console import ERROR, FAILED, Console
from cmlang.frontends.edits import Edit, edited, unified_diff
from cmlang.frontends.passages import MARK, is_answer
from cmlang.language.session import Session
from cmlang.source import Source

# For each extension, the module and the function that find its blocks.
_FINDERS = {
    ".cm": ("blocks", "script_blocks"),
    **dict.fromkeys((".md", ".markdown", ".qmd", ".myst", ".rmd"), ("markdown", "markdown_blocks")),
    **dict.fromkeys((".rst", ".rest"), ("restructured", "rst_blocks")),
    **dict.fromkeys((".tex", ".ltx"), ("latex", "latex_blocks")),
}
_GENERATED = {"_build", "_site", "_book", "node_modules", "site-packages"}
_BOM = "\ufeff"


def update_all(paths: Iterable[Path], *, check: bool) -> int:
    """Bring each document up to date, or only say what would change. Gives the exit status."""
    console = Console()
    with rehearsal() if check else nullcontext():
        for path in _documents(paths, console):
            try:
                _update(path, check, console)
            except Error as error:
                console.complain(error)
    return console.status


def _documents(paths: Iterable[Path], console: Console) -> list[Path]:
    """Each document once, under the first name by which it is found."""
    found: dict[str, Path] = {}
    for path in paths:
        files = list(_walk(path, console)) if os.path.isdir(path) else [path]
        if not files:
            note(f"there are no documents in {path}")
        for file in files:
            found.setdefault(os.path.realpath(file), file)
    return list(found.values())


def _walk(top: Path, console: Console) -> Iterator[Path]:
    def complain(error: OSError) -> None:
        console.complain(Error(f"cannot read {error.filename}: {str(error.strerror).lower()}"))

    for folder, folders, names in os.walk(top, onerror=complain):
        folders[:] = sorted(name for name in folders if name[0] != "." and name not in _GENERATED)
        paths = (Path(folder, name) for name in sorted(names) if name[0] != ".")
        yield from (path for path in paths if path.suffix.lower() in _FINDERS and path.is_file())


def _update(path: Path, check: bool, console: Console) -> None:
    content = read_bytes(path)
    text = decode(content, str(path), "utf-8")
    lines = io.StringIO(text.removeprefix(_BOM), newline="").readlines()
    blocks = _blocks(path, [line.rstrip("\r\n") for line in lines])
    if not blocks and any(map(is_answer, lines)):
        note(f"{path} has `{MARK}` lines, but no block that is run, so they are not checked")
    run = Run(blocks, path, Session())
    for failure in run.failures:
        is_fatal = not run.is_complete and failure is run.failures[-1]
        console.complain(failure.error, ERROR if is_fatal else FAILED)
    edits = list(_edits(lines, blocks, run.answers)) if run.is_complete else []
    if edits and check:
        print(unified_diff(str(path), lines, edits), end="")
        stale = Error("an answer is stale or missing", f"`cmlang doc {path}` writes the answers")
        console.complain(stale.within(Source("", f"{path}:{edits[0].start + 1}")), FAILED)
    elif edits and not run.failures:
        if read_bytes(path) != content:
            raise Error(f"{path} changed while its blocks ran, so no answers were written")
        write_file(path, (_BOM * text.startswith(_BOM) + edited(lines, edits)).encode())
        print(f"updated {path}", file=sys.stderr)


def _blocks(path: Path, lines: list[str]) -> list[Block]:
    if path.suffix.lower() not in _FINDERS:
        hint = f"the extensions are {', '.join(_FINDERS)}"
        raise Error(f"cannot tell what kind of document {path} is", hint)
    module, function = _FINDERS[path.suffix.lower()]
    try:
        return list(getattr(import_module(f"cmlang.frontends.{module}"), function)(lines))
    except Error as error:
        raise error.within(Source("\n".join(lines), str(path))) from None


def _edits(lines: list[str], blocks: list[Block], answers: list[Answer]) -> Iterator[Edit]:
    """Replace each run of `#=>` lines that differs from the answers that belong there."""
    wanted: dict[int, list[Answer]] = defaultdict(list)
    for answer in answers:
        wanted[answer.last_row + 1].append(answer)
    for block in blocks:
        old = {
            row: line.strip() for row, line in enumerate(block.lines, block.row) if is_answer(line)
        }
        for row in range(block.row, block.row + len(block.lines) + 1):
            here = wanted.get(row, []) if row > block.row else []
            if row - 1 in old or not (here or row in old):
                continue
            present = list(takewhile(bool, map(old.get, range(row, len(lines)))))
            new = [_harmless(line, block) for answer in here for line in answer.lines]
            if new != present:
                margin = (
                    re.sub(r"[^\s>]", " ", block.margins[here[0].row - block.row]) if here else ""
                )
                yield _edit(lines, row, row + len(present), [margin + line for line in new])


def _harmless(line: str, block: Block) -> str:
    """TeX ends an environment at its `\\end{…}` even in the middle of a line."""
    return line.replace(block.closing, block.closing.replace("{", " {")) if block.closing else line


def _edit(lines: Sequence[str], start: int, stop: int, new: list[str]) -> Edit:
    """New lines end as the one above does, and a file without a final line end stays so."""
    above = max(0, start - 1)
    ending = _ending(lines[above]) or _ending(lines[0]) or "\n"
    if stop < len(lines) or _ending(lines[-1]):
        return Edit(start, stop, [line + ending for line in new])
    new = [*(line.rstrip("\r\n") for line in lines[above:start]), *new]
    return Edit(above, stop, [*(line + ending for line in new[:-1]), *new[-1:]])


def _ending(line: str) -> str:
    return line[len(line.rstrip("\r\n")) :]
