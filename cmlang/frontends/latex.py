"""The blocks of LaTeX: `minted` and `lstlisting` environments."""

import re
from collections.abc import Sequence

from cmlang.errors import Error
from cmlang.frontends.blocks import LANGUAGE, Block, at_row, cut_out, is_skipped, skipped

_BRACED = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*+\})*+\}"
_OPTIONS = rf"\[(?:[^\]{{}}]|{_BRACED})*+\]"

# The start of an environment that TeX reads verbatim, or else something that could hide one.
_TOKEN = re.compile(
    r"\\begin[ \t]*\{(?P<name>minted|lstlisting|[BL]?[Vv]erbatim\*?|comment|filecontents\*?)\}"
    rf"(?:(?:(?<=minted\}})\s*|[ \t]*)(?P<options>{_OPTIONS}))?"
    r"(?:\s*\{(?P<language>[\w+-]*)\})?"
    rf"|\\lstset\s*(?P<defaults>{_BRACED})"
    r"|(?ms:^[ \t]*\\iffalse\b.*?(?:\\(?:fi|else)\b|\Z))"
    r"|\\(?:verb\*?|lstinline)(?P<mark>[^\w\s{\[]).*?(?P=mark)|\\.|%.*"
)
_LANGUAGE_OPTION = re.compile(r"(?:\A\{|[\[,])\s*language\s*=\s*\{?\s*([\w+-]*)")
_STYLE_OPTION = re.compile(r"[\[{,]\s*style\s*=")
_COMMENT = re.compile(r"(?<!\\)%.*")


def latex_blocks(lines: Sequence[str]) -> list[Block]:
    text, blocks = "\n".join(lines), []
    position = row = 0
    default = ""
    while token := _TOKEN.search(text, position):
        heading = row + text.count("\n", position, token.start())
        closing = f"\\end{{{token['name']}}}"
        end = text.find(closing, token.end()) if token["name"] else token.end()
        if end < 0:
            raise at_row(Error(f"this has no `{closing}`"), lines, heading)
        row, position = heading + text.count("\n", token.start(), end), end
        if token["defaults"]:
            default = _language_in(token["defaults"], default)
        if not (token["name"] and re.fullmatch(LANGUAGE, _language_of(token, default))):
            continue
        if is_skipped(lines, heading):
            blocks.append(skipped(heading))
        else:
            if not lines[row].lstrip().startswith(closing):
                raise at_row(Error(f"`{closing}` must start a line of its own"), lines, row)
            start = heading + _heading_of(token).count("\n") + 1
            blocks.append(cut_out(lines, start, lines[start:row], closing))
    return blocks


def _language_of(token: re.Match[str], default: str) -> str:
    if token["name"] == "lstlisting":
        return _language_in(token["options"], default)
    return token["language"] or "" if token["name"] == "minted" else ""


def _language_in(options: str | None, default: str) -> str:
    """The language that the options of `listings` set. A style may set any."""
    options = _COMMENT.sub("", options or "")
    found = _LANGUAGE_OPTION.search(options)
    return found[1] if found else "" if _STYLE_OPTION.search(options) else default


def _heading_of(token: re.Match[str]) -> str:
    """Only `minted` takes a language. Braces after the options of `lstlisting` are code."""
    last = 0 if token["name"] == "minted" else "options" if token["options"] else "name"
    return token.string[token.start() : token.end(last)]
