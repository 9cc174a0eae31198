"""The blocks of Markdown, with its Quarto and MyST forms."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from markdown_it import MarkdownIt

from cmlang import limits
from cmlang.errors import Error
from cmlang.frontends.blocks import CODE_DIRECTIVES, LANGUAGE, Block, at_row, cut_out, is_skipped
from cmlang.frontends.restructured import rst_blocks

# After the fence: `cm`, `{cm}`, `{code-block} cm` or `{#name .cm}`, and then anything.
_OURS = re.compile(
    rf"(?:\{{(?:{'|'.join(CODE_DIRECTIVES)})\}}\s*|\{{\s*|\{{(?:.*\s)?\.)?{LANGUAGE}(?=$|[\s,{{}}])"
)
_QUOTED = re.compile(r'"[^"]*"')
_SKIP = re.compile(r"[\s,{]\.?(?:skip|eval\s*=\s*(?i:false))(?=$|[\s,}])")
_QUARTO_SKIP = re.compile(r"#\|\s*eval:\s*false\s*")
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
        if token.type != "fence" or not token.map:
            continue
        heading, info = start + token.map[0], _QUOTED.sub("", token.info).strip()
        body = token.content.split("\n")[:-1]
        directive = _DIRECTIVE.match(info)
        if is_skipped(lines, heading):
            continue
        if _OURS.match(info):
            block = cut_out(lines, heading + 1, body)
            if not _SKIP.search(info) and not any(map(_QUARTO_SKIP.fullmatch, block.lines)):
                options = directive and _MYST_OPTIONS.match(token.content)
                yield block.part(options[0].count("\n")) if options else block
        elif directive and directive[1] == "eval-rst":
            for inner in rst_blocks(body):
                yield cut_out(lines, heading + 1 + inner.row, inner.lines)
        elif directive and directive[1] not in _LITERAL:  # Such as `{note}`, which holds Markdown.
            yield from _blocks_in(lines, heading + 1, body, depth + 1)


@cache
def _parser() -> MarkdownIt:
    # A list takes two levels. What is inside a paragraph does not matter here.
    options = {"maxNesting": 2 * limits.NESTING}
    return MarkdownIt("commonmark", options).disable(["inline", "text_join"])
