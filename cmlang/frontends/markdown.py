"""The blocks of Markdown, with its Quarto, MyST and MkDocs forms."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, partial

from markdown_it import MarkdownIt
from markdown_it.ruler import RuleOptionsType
from markdown_it.rules_block import StateBlock

from cmlang import limits
from cmlang.errors import Error
from cmlang.frontends.blocks import (
    CODE_DIRECTIVES,
    LANGUAGE,
    Block,
    at_row,
    cut_out,
    is_skipped,
    skipped,
)
from cmlang.frontends.restructured import rst_blocks

# After the fence: `cm`, `{cm}`, `{code-block} cm` or `{#name .cm}`, and then anything.
_OURS = re.compile(
    rf"(?:\{{(?:{'|'.join(CODE_DIRECTIVES)})\}}\s*|\{{\s*|\{{(?:.*\s)?\.)?{LANGUAGE}(?=$|[\s,{{}}])"
)
_DEEPEST = 2 * limits.NESTING  # A list takes two levels of the parser.
_QUOTED = re.compile(r'"[^"]*"')
_SKIP = re.compile(r"[\s,{]\.?(?:skip|eval\s*=\s*(?i:false))(?=$|[\s,}])")
_QUARTO_SKIP = re.compile(r"#\|\s*eval:\s*false\s*")
_COLON_CODE = re.compile(rf"(:::+)\s*\{{(?:{'|'.join(CODE_DIRECTIVES)}|{LANGUAGE})\}}")
_BOX = re.compile(r'(?:!!!|\?\?\?\+?) ?\w|===[+!]* +"')
_DIRECTIVE = re.compile(r"\{([\w:-]+)\}")
_MYST_OPTIONS = re.compile(r"---+[ \t]*\n(?:.*\n)*?---+[ \t]*\n|(?::[\w-]+:.*\n)*")
_LITERAL = CODE_DIRECTIVES | {"markdown", "md", "parsed-literal", "raw", "verbatim", "python", "r"}


def markdown_blocks(lines: Sequence[str]) -> list[Block]:
    return list(_blocks_in(lines, 0, lines, depth=0))


def _blocks_in(
    lines: Sequence[str], start: int, contents: Sequence[str], depth: int
) -> Iterator[Block]:
    """The blocks in `contents`, which are the ends of the document's lines from row `start`."""
    if depth > limits.NESTING:
        raise at_row(Error(f"fences are nested more than {limits.NESTING} deep"), lines, start - 1)
    for token in _parser().parse("\n".join([*contents, ""])):
        if token.level >= _DEEPEST - 1 and token.map:  # The parser skips whatever lies deeper.
            error = Error(f"lists and quotes are nested {limits.NESTING} deep or more")
            raise at_row(error, lines, start + token.map[0])
        if token.type != "fence" or not token.map:
            continue
        heading, info = start + token.map[0], _QUOTED.sub("", token.info).strip()
        body = token.content.split("\n")[:-1]
        directive = _DIRECTIVE.match(info)
        if is_skipped(lines, heading):
            yield skipped(heading)
        elif _OURS.match(info):
            block = cut_out(lines, heading + 1, body)
            if _SKIP.search(info) or any(map(_QUARTO_SKIP.fullmatch, block.lines)):
                yield skipped(heading)
            else:
                options = directive and _MYST_OPTIONS.match(token.content)
                yield block.part(options[0].count("\n")) if options else block
        elif directive and directive[1] == "eval-rst":
            for inner in rst_blocks(body):
                yield cut_out(lines, heading + 1 + inner.row, inner.lines)
        elif directive and directive[1] not in _LITERAL:  # Such as `{note}`, which holds Markdown.
            yield from _blocks_in(lines, heading + 1, body, depth + 1)


def _colon_fence(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """MyST's `:::{code-block}`. Other colon fences hold Markdown, so they pass for paragraphs."""

    line = partial(_line, state)
    opening = _COLON_CODE.match(line(start))
    if opening is None or state.is_code_block(start):
        return False
    if not silent:
        closes = re.compile(f"{opening[1]}+").fullmatch
        stop = next((row for row in range(start + 1, end) if closes(line(row))), end)
        token = state.push("fence", "code", 0)
        token.map, token.info = [start, stop], line(start).lstrip(":")
        token.content = state.getLines(start + 1, stop, state.sCount[start], True)
        state.line = min(stop + 1, end)
    return True


def _indented_box(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """MkDocs' `!!! note` or `=== "Tab"`, with Markdown indented under it, as a MyST `{note}`."""
    if not _BOX.match(_line(state, start)) or state.is_code_block(start):
        return False
    if not silent:
        indent = state.sCount[start] + 4
        filled = (row for row in range(start + 1, end) if not state.isEmpty(row))
        state.line = next((row for row in filled if state.sCount[row] < indent), end)
        token = state.push("fence", "code", 0)
        token.map, token.info = [start, state.line], "{note}"
        token.content = state.getLines(start + 1, state.line, indent, True)
    return True


def _line(state: StateBlock, row: int) -> str:
    return state.src[state.bMarks[row] + state.tShift[row] : state.eMarks[row]].rstrip()


@cache
def _parser() -> MarkdownIt:
    # What is inside a paragraph does not matter here.
    options = {"maxNesting": _DEEPEST}
    parser = MarkdownIt("commonmark", options).disable(["inline", "text_join"])
    ends: RuleOptionsType = {"alt": ["paragraph", "reference", "blockquote", "list"]}
    parser.block.ruler.before("fence", "colon_fence", _colon_fence, ends)
    parser.block.ruler.before("fence", "indented_box", _indented_box, ends)
    return parser
