"""The blocks of reStructuredText. docutils would need to know each directive of the project."""

import re
from collections.abc import Sequence

from cmlang.frontends.blocks import CODE_DIRECTIVES, LANGUAGE, Block, cut_out, is_skipped, skipped

# What may stand before a line's own text: its indent, and the marks of lists and fields.
_LEAD = re.compile(r"(?:\s*(?:[-*+•]|\(?(?:\d+|#|[A-Za-z])[.)]|:[^:`]+:)(?=\s))*\s*")
_DIRECTIVE = re.compile(r"\.\.\s+([\w:.+-]+?) ?::(?:\s+(.*))?")
_COMMENT = re.compile(r"\.\.(?:\s+(?![\s\[]).*)?")
_LITERAL = CODE_DIRECTIVES | {"parsed-literal", "raw", "math", "doctest", "testcode"}


def rst_blocks(lines: Sequence[str]) -> list[Block]:
    blocks, row, default = [], 0, ""
    while row < len(lines):
        text = _LEAD.sub("", lines[row], count=1)
        lead, text = lines[row].removesuffix(text), text.rstrip()
        directive = _DIRECTIVE.fullmatch(text)
        name, argument = (directive[1].lower(), directive[2] or "") if directive else ("", "")
        default = argument if name == "highlight" else default
        if not (name == "cm" or name in _LITERAL if directive else _hides_body(lines, row, text)):
            row += 1
            continue
        end = _end_of_body(lines, row, lead)
        is_code = name in CODE_DIRECTIVES or not (directive or _COMMENT.fullmatch(text))
        if name == "cm" or (is_code and re.fullmatch(LANGUAGE, argument or default)):
            block = _content(lines, row, end, is_cm_directive=name == "cm")
            blocks.append(skipped(row) if is_skipped(lines, row) else block)
        row = end
    return blocks


def _hides_body(lines: Sequence[str], row: int, text: str) -> bool:
    """Whether what is indented under this line is a comment or a literal block."""
    ends_paragraph = not "".join(lines[row + 1 : row + 2]).strip()
    if _COMMENT.fullmatch(text):
        return not (text == ".." and ends_paragraph)
    return text.endswith("::") and ends_paragraph


def _end_of_body(lines: Sequence[str], heading: int, lead: str) -> int:
    column = len(lead.expandtabs())
    for row in range(heading + 1, len(lines)):
        line = lines[row].expandtabs()
        if line.strip() and line[: column + 1].strip():
            return row
    return len(lines)


def _content(lines: Sequence[str], heading: int, end: int, is_cm_directive: bool) -> Block:
    """`.. cm::` has no argument or option, so its code may start on the heading's own line."""
    if is_cm_directive:
        return cut_out(
            lines, heading, [lines[heading].partition("::")[2], *lines[heading + 1 : end]]
        )
    start = next((row for row in range(heading, end) if not lines[row].strip()), heading + 1)
    return cut_out(lines, start, lines[start:end])
