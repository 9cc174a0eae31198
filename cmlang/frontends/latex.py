"""The blocks of LaTeX: `minted` and `lstlisting` environments."""

import re
from collections.abc import Sequence

from cmlang.errors import Error
from cmlang.frontends.blocks import LANGUAGE, Block, at_row, cut_out, is_skipped

_OPTIONS = r"\[(?:[^\]{}]|\{(?:[^{}]|\{[^{}]*\})*\})*+\]"

# The start of an environment that TeX reads verbatim, or else something that could hide one.
_TOKEN = re.compile(
    r"\\begin[ \t]*\{(?P<name>minted|lstlisting|[BL]?[Vv]erbatim\*?|comment|filecontents\*?)\}"
    rf"(?:[ \t]*(?P<options>{_OPTIONS}))?"
    r"(?:\s*\{(?P<language>[\w+-]*)\})?"
    r"|\\(?:verb\*?|lstinline)(?P<mark>[^\w\s{\[]).*?(?P=mark)|\\.|%.*"
)
_LANGUAGE_OPTION = re.compile(rf"[\[,]\s*language\s*=\s*\{{?\s*{LANGUAGE}\s*\}}?\s*[,\]]")
_COMMENT = re.compile(r"(?<!\\)%.*")


def latex_blocks(lines: Sequence[str]) -> list[Block]:
    text, blocks = "\n".join(lines), []
    position = row = 0
    while token := _TOKEN.search(text, position):
        heading = row + text.count("\n", position, token.start())
        closing = f"\\end{{{token['name']}}}"
        end = text.find(closing, token.end()) if token["name"] else token.end()
        if end < 0:
            raise at_row(Error(f"this has no `{closing}`"), lines, heading)
        row, position = heading + text.count("\n", token.start(), end), end
        if _is_ours(token) and not is_skipped(lines, heading):
            if not lines[row].lstrip().startswith(closing):
                raise at_row(Error(f"`{closing}` must start a line of its own"), lines, row)
            start = heading + _heading_of(token).count("\n") + 1
            blocks.append(cut_out(lines, start, lines[start:row], closing))
    return blocks


def _is_ours(token: re.Match[str]) -> bool:
    if token["name"] == "minted":
        return re.fullmatch(LANGUAGE, token["language"] or "") is not None
    options = _COMMENT.sub("", token["options"] or "")
    return token["name"] == "lstlisting" and _LANGUAGE_OPTION.search(options) is not None


def _heading_of(token: re.Match[str]) -> str:
    """Only `minted` takes a language. Braces after the options of `lstlisting` are code."""
    return token.string[token.start() : token.end(0 if token["name"] == "minted" else "options")]
