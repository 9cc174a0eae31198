"""Where the cursor is in half-typed input, which the parser would refuse."""

import re
from functools import cache
from typing import NamedTuple

from cmlang.language.parser import parser

QUOTED = r'"(?:[^"\\\n]|\\.)*"?'
_OPENERS = {"(": "(", "[": "[", "{": "{", "<": "<", "⟨": "<"}
_CLOSERS = (")", "]", "}", ">", "⟩")
_GRAPH_KEYWORDS = ("dag", "graph", "pdag")
BLOCK_KEYWORDS = (*_GRAPH_KEYWORDS, "table", "network", "script")
_LONGEST_READ = 20_000  # Characters. Of a longer paste, only the cursor's line is read.


class Word(NamedTuple):
    """A token. `kind` is the grammar's name for it, or else its own text."""

    kind: str
    text: str


class Level(NamedTuple):
    """The inside of a bracket that is still open, or the whole input."""

    opener: str
    block: str | None  # The keyword, if it is the inside of a block.
    words: list[Word]  # Those of its last statement. A closed bracket is one word.


class Place(NamedTuple):
    levels: list[Level]  # The outermost comes first.
    typed: str  # The name that the cursor ends, as far as it goes.
    in_comment: bool
    model: str | None  # The name after `in` in this statement, on either side of the cursor.


def place_of(before: str, after: str = "") -> Place:
    if len(before) > _LONGEST_READ:
        before = before[-_LONGEST_READ:].rpartition("\n")[2]
    words = _words(before)
    in_comment = bool(words) and words[-1].kind == "COMMENT"
    typed = words.pop().text if words and words[-1].kind == "NAME" else ""
    levels = [Level("", None, [])]
    for word in words:
        _advance(levels, word)
    rest = _words(re.split(r"[;\n)]", after[:_LONGEST_READ], maxsplit=1)[0])
    texts = [w.text for level in levels for w in level.words]
    texts += [w.text for w in rest if w.kind != "SPACE"]
    model = texts[texts.index("in") + 1] if "in" in texts[:-1] else None
    return Place(levels, typed, in_comment, model)


def expression_of(words: list[Word]) -> list[Word]:
    """The words of the last command or operand, without what leads up to it."""
    start = 2 if [word.kind for word in words[:2]] == ["NAME", "="] else 0
    for index, word in enumerate(words):
        if word.kind == "COMPARE" or (index == start and word.text in ("assert", "not", "why")):
            start = index + 1
    return words[start:]


def has_open_brace(text: str) -> bool:
    code = re.sub(rf"{QUOTED}|#.*", "", text)
    return code.count("{") > code.count("}")


def _advance(levels: list[Level], word: Word) -> None:
    level = levels[-1]
    if word.kind in _OPENERS:
        levels.append(Level(_OPENERS[word.kind], _block_opened(level, word), []))
    elif word.kind in _CLOSERS and len(levels) > 1:
        levels.pop()
        levels[-1].words.append(Word("BRACKETS", ""))
    elif word.kind == "\n":
        continues = level.words and level.words[-1].kind in (",", "JOIN")
        if not continues and (level.block or not level.opener):
            level.words.clear()
    elif word.kind == ";":
        level.words.clear()
    elif word.kind not in ("SPACE", "COMMENT"):
        level.words.append(word)


def _block_opened(level: Level, opener: Word) -> str | None:
    if level.block in _GRAPH_KEYWORDS:  # A group of nodes, or attributes.
        return level.block
    if opener.kind == "{":
        for word in reversed(level.words):
            if word.text in BLOCK_KEYWORDS:
                return word.text
            if word.kind == "BRACKETS":
                break
    return None


def _words(text: str) -> list[Word]:
    return [Word(found.lastgroup or found[0], found[0]) for found in _scanner().finditer(text)]


@cache
def _scanner() -> re.Pattern[str]:
    """The grammar's terminals. A name may lack its closing quote, or what follows a dot."""
    link, join, compare, name = (
        parser().lark.get_terminal(terminal).pattern.to_regexp()
        for terminal in ("LINK", "JOIN", "COMPARE", "NAME")
    )
    return re.compile(
        rf"(?P<SPACE>[^\S\n]+)|(?P<COMMENT>#.*)|(?P<LINK>{link})|(?P<JOIN>{join})"
        rf"|(?P<COMPARE>{compare})|(?P<NAME>{QUOTED}|(?:{name})\.?)|[\s\S]"
    )
