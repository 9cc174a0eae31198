"""Advice for the syntax errors that people make most."""

import re

from cmlang.formats.parsing import Mistake
from cmlang.models.names import RESERVED, quoted

_FOR_TEXT = {
    "'": "text goes in double quotes",
    '"': 'end the text with another " on the same line',
    "=": "`==` compares, and `NAME = value` is a statement of its own",
    "[": "marks and attributes go in a block: dag { x [exposure] }",
    "%": "a comment starts with #, and 50% is written 0.5",
    "/": 'a comment starts with #, and a file\'s path goes in double quotes: "data/g.dag"',
    ">": "an arrow is written ->, composition |>, and of the inequalities there is only <=",
    ",": "put several variables in braces, as in `a -> {b, c}`, and a command in brackets",
    "|": "a command takes no brackets around its arguments: `dsep a, b | c`",
    "\\": "to break a line, end it with a comma or put the expression in brackets",
}


def syntax_hint(mistake: Mistake) -> str | None:
    text, (start, end), found = mistake.text, mistake.span, mistake.found
    before = text[text.rfind("\n", 0, start) + 1 : start][-200:]
    word = re.search(r"([\w.']+)(\s*)$", before)
    rest = re.match(r"[\w-]*\w", text[end : end + 200])
    if found == "-" and word and not word[2] and rest:
        return f"a name with a hyphen goes in quotes: {quoted(f'{word[1]}-{rest[0]}')}"
    if found == "-":
        return "an arrow is written ->, an edge --, and a difference of sets `minus A B`"
    if "NAME" in mistake.expected and re.match(r"[-.\d]\S*\d$", found):
        return f"as a name or a state it goes in quotes: {quoted(found)}"
    if word and word[1] in RESERVED and found not in ("", "\n"):
        return f"`{word[1]}` is a reserved word: as a name it is written {quoted(word[1])}"
    if word and re.match(r"\w", found):
        if "LINK" in mistake.expected and "CLOSE_BRACKET" not in mistake.expected:
            name = quoted(f"{word[1]} {found}")
            return f"a name with a space goes in quotes, {name}, and two items need `;` or `,`"
        return "put a comma between two items, and a command in brackets"
    if before.rstrip().endswith("]") and "CLOSE_BRACE" in mistake.expected and found.isalnum():
        return 'put `;` between two items; `load "g.dag"` reads dagitty\'s looser form'
    return _FOR_TEXT.get(found)
