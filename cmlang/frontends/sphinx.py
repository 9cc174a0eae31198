"""The Sphinx extension: the directive `cm` and the role `cm`. Each page has one session."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

from docutils import nodes
from docutils.parsers.rst.states import RSTState
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util import logging
from sphinx.util.docutils import SphinxDirective, SphinxRole
from sphinx.util.typing import ExtensionMetadata

from cmlang import __version__
from cmlang.errors import Error
from cmlang.files import read_handler, read_source
from cmlang.frontends.answers import Answer, Run, cause_of
from cmlang.frontends.blocks import Block
from cmlang.frontends.lexer import CmLexer
from cmlang.frontends.passages import is_answer
from cmlang.language.session import Session

_logger = logging.getLogger(__name__)


def setup(app: Sphinx) -> ExtensionMetadata:
    app.add_lexer("cm", CmLexer)
    app.add_directive("cm", BlockDirective)
    app.add_role("cm", AnswerRole())
    return {"version": __version__, "parallel_read_safe": True, "parallel_write_safe": True}


class BlockDirective(SphinxDirective):
    """Shows code with each result under its statement. In HTML, a picture is shown as one."""

    has_content = True

    def run(self) -> list[nodes.Node]:
        self.assert_has_content()
        file, line = self.get_source_info()
        # docutils counts the offset from the top of the page, and MyST from the directive.
        offset = self.content_offset - (self.lineno if isinstance(self.state, RSTState) else 0)
        block = Block((line or 1) + offset, list(self.content), ())
        run = _run(block, str(file), self.env)
        for row, error in run.failures:
            _warn(error, str(file), row, self.env)
        text = _nodes(block, run.answers, with_pictures=False)
        rich = _nodes(block, run.answers, with_pictures=True)
        if any(isinstance(node, nodes.raw) for node in rich):
            return [
                addnodes.only("", *rich, expr="html"),
                addnodes.only("", *text, expr="not html"),
            ]
        return text


class AnswerRole(SphinxRole):
    """Puts the one result of its text into a sentence."""

    def run(self) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        file, line = self.get_source_info()
        run = _run(Block(0, [self.text.replace("\n", " ")], ()), str(file), self.env)
        errors = [failure.error for failure in run.failures]
        if not errors and len(run.answers) != 1:
            errors.append(Error(f"the role needs one result, and this gives {len(run.answers)}"))
        for error in errors:
            _warn(error, str(file), self._row(Path(str(file)), (line or 1) - 1), self.env)
        if errors:
            return [nodes.literal(self.rawtext, self.text, classes=["cm", "problematic"])], []
        text = " ".join(line.strip() for line in run.answers[0].text.splitlines())
        return [nodes.literal(self.rawtext, text, classes=["cm"])], []

    def _row(self, file: Path, paragraph: int) -> int:
        """The role's own row. docutils gives only that of its paragraph."""
        try:
            lines = read_source(file).text.split("\n")
        except Error:  # A docstring, say.
            return paragraph
        opening = self.rawtext[self.rawtext.find("`") :].partition("\n")[0]
        return next((n for n in range(paragraph, len(lines)) if opening in lines[n]), paragraph)


def _run(block: Block, file: str, env: BuildEnvironment) -> Run:
    """Run in the page's session. The page is built again when a file that it read changes."""
    session = env.temp_data["cmlang_session"] = env.temp_data.get("cmlang_session") or Session()
    token = read_handler.set(lambda path: env.note_dependency(str(path)))
    try:
        return Run([block], Path(file), session)
    finally:
        read_handler.reset(token)


def _warn(error: Error, file: str, row: int, env: BuildEnvironment) -> None:
    is_elsewhere = error.source is not None and error.source.name != str(Path(file))
    message = str(error) if is_elsewhere else cause_of(error)
    _logger.warning("%s", message, location=f"{file}:{row + 1}", type="cmlang")
    env.note_reread()  # Or else the next build would pass, with the page taken from its cache.


def _nodes(block: Block, answers: Sequence[Answer], with_pictures: bool) -> list[nodes.Node]:
    made: list[nodes.Node] = []
    pieces = _pieces(block, answers, with_pictures)
    for is_code, group in groupby(pieces, lambda piece: isinstance(piece, str)):
        if not is_code:
            made += [piece for piece in group if isinstance(piece, nodes.raw)]
        elif code := "\n".join(map(str, group)).strip("\n"):
            made.append(nodes.literal_block(code, code, language="cm"))
    return made


def _pieces(
    block: Block, answers: Sequence[Answer], with_pictures: bool
) -> Iterator[str | nodes.raw]:
    """The lines of the block with fresh answers in place of any old ones, and the pictures."""
    under = defaultdict(list)
    for answer in answers:
        under[answer.last_row].append(answer)
    for row, line in enumerate(block.lines, block.row):
        if not is_answer(line):
            yield line
        for answer in under[row]:
            render = getattr(answer.value, "_repr_svg_", None) if with_pictures else None
            if svg := render and render():
                html = f'<div class="cm-picture">{svg[svg.index("<svg") :]}</div>'
                yield nodes.raw("", html, format="html")
            else:
                yield from answer.lines
