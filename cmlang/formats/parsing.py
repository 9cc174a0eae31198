"""Lark parsers for the grammars in `grammar/`, and their errors in our form."""

import re
import sys
from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from lark import Lark, Token, Transformer, UnexpectedCharacters, UnexpectedToken
from lark.lark import PostLex

from cmlang.errors import Error
from cmlang.files import user_folder
from cmlang.source import Source, Span

_MOST_EXPECTED = 5
_TERMINAL_WORDS = {
    "$END": "the end of the text",
    "NAME": "a name",
    "NUMBER": "a number",
    "LINK": "an arrow",
    "_END": "the end of the line",
}


class Mistake(NamedTuple):
    """Where a parser stopped: at `found`, after `previous`, wanting one of `expected`."""

    text: str
    span: Span
    found: str
    previous: Token | None
    expected: set[str]


class Parser:
    """An LALR parser that builds its result as it goes, and raises only `Error`.

    `words` says how messages call a terminal, and `hint` may advise on a mistake.
    """

    def __init__(
        self,
        grammar: str,
        builder: Transformer[Token, Any],
        layout: PostLex | None = None,
        words: Mapping[str, str] | None = None,
        hint: Callable[[Mistake], str | None] | None = None,
    ) -> None:
        # Lark's own choice of cache is a shared folder, where anyone could plant a pickle.
        folder = user_folder("XDG_CACHE_HOME", ".cache")
        self.lark = Lark.open_from_package(
            "cmlang.grammar",
            f"{grammar}.lark",
            parser="lalr",
            transformer=builder,
            postlex=layout,
            cache=str(folder / f"{grammar}.{sys.implementation.cache_tag}") if folder else False,
        )
        self._words = {**_TERMINAL_WORDS, **(words or {})}
        self._hint = hint

    def parse(self, source: Source) -> Any:
        try:
            return self.lark.parse(source.text)
        except (UnexpectedCharacters, UnexpectedToken) as error:
            raise self._explain(_mistake(error, source.text)).within(source) from None
        except Error as error:
            raise error.within(source) from None

    def _explain(self, mistake: Mistake) -> Error:
        opening = mistake.found[:40].partition("\n")[0].replace("\t", " ")
        shown = opening if opening.isprintable() else ascii(opening)
        endings = {"": "end of the text", "\n": "end of the line"}
        message = f"unexpected {endings.get(mistake.found, f'`{shown}`')}"
        expected = sorted({self._word(terminal) for terminal in mistake.expected})
        if mistake.found == '"':
            message = "this quote is never closed"
        elif 0 < len(expected) <= _MOST_EXPECTED and not _is_vague(mistake):
            message += f"; expected {' or '.join(expected)}"
        return Error(message, self._hint and self._hint(mistake)).at(mistake.span)

    def _word(self, terminal: str) -> str:
        if terminal in self._words:
            return self._words[terminal]
        pattern = self.lark.get_terminal(terminal).pattern
        is_literal = pattern.type == "str"
        return f"`{pattern.value}`" if is_literal else terminal.strip("_").replace("_", " ").lower()


class Blocks(Transformer[Token, Any]):
    """For a text that is a run of blocks of tokens: sorts them by the type of their first."""

    def start(self, blocks: list[Any]) -> Mapping[str, list[list[Token]]]:
        by_type: dict[str, list[list[Token]]] = defaultdict(list)
        for block in blocks:
            if tokens := getattr(block, "children", None):
                by_type[tokens[0].type].append(tokens)
        return by_type


def _is_vague(mistake: Mistake) -> bool:
    """Where an expression may end, LALR expects each closing bracket, whichever is open."""
    return {"$END", "CLOSE_PAREN"} <= mistake.expected


def span_of(token: Token) -> Span:
    return Span(token.start_pos or 0, token.end_pos or 0)


def _mistake(error: UnexpectedCharacters | UnexpectedToken, text: str) -> Mistake:
    previous = error.token_history[-1] if error.token_history else None
    state = error.interactive_parser.parser_state
    terminals = {name for name in state.parse_conf.states[state.position] if name.isupper()}
    if isinstance(error, UnexpectedCharacters):
        start = error.pos_in_stream or 0
        found = word[0] if (word := re.match(r"\w+", text[start : start + 40])) else error.char
        return Mistake(text, Span(start, start + len(found)), found, previous, terminals)
    end = len(text.rstrip())
    span = Span(end, end) if error.token.type == "$END" else span_of(error.token)
    return Mistake(text, span, text[span.start : span.end], previous, terminals)
