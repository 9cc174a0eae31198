"""Which line ends count: the step between the lexer and the parser."""

from collections.abc import Iterator

from lark import Token
from lark.lark import PostLex

from cmlang import limits
from cmlang.errors import Error, Unfinished
from cmlang.formats.parsing import span_of

_OPENING = {"OPEN_BRACE", "OPEN_BRACKET", "OPEN_PAREN", "OPEN_ANGLE"}
_CLOSING = {"CLOSE_BRACE", "CLOSE_BRACKET", "CLOSE_PAREN", "CLOSE_ANGLE"}
_GRAPH_KEYWORDS = {"DAG", "GRAPH", "PDAG"}
_BLOCK_KEYWORDS = {*_GRAPH_KEYWORDS, "TABLE", "NETWORK", "SCRIPT"}
_CONTINUING = {"_COMMA", "JOIN"}
_NOTABLE = {"_END", *_OPENING, *_CLOSING, *_BLOCK_KEYWORDS}


class Layout(PostLex):
    """Drops a line end after `,` or `|>`, and inside any brackets but those of a block."""

    always_accept = ("_END",)

    def process(self, stream: Iterator[Token]) -> Iterator[Token]:
        opened: list[tuple[Token, str | None]] = []  # Each with the keyword of its block, if any.
        keyword = None
        last = Token("_END", "")
        for token in stream:
            kind = token.type
            if kind not in _NOTABLE:
                pass
            elif kind == "_END":
                if token == "\n" and (last.type in _CONTINUING or (opened and not opened[-1][1])):
                    continue
            elif kind in _BLOCK_KEYWORDS and last == "help":
                token = token.update("NAME")  # `help dag` opens no block.
            elif kind in _BLOCK_KEYWORDS:
                keyword = kind
            elif kind in _CLOSING:
                del opened[-1:]
            else:
                if kind == "OPEN_BRACE" and opened and opened[-1][1] in _GRAPH_KEYWORDS:
                    keyword = opened[-1][1]  # A group of nodes is a block too.
                opened.append((token, keyword))
                keyword = None
                if len(opened) > limits.NESTING:
                    message = f"brackets are nested more than {limits.NESTING} deep"
                    raise Error(message).at(span_of(token))
            last = token
            yield token
        if opened:
            bracket = opened[-1][0]
            hint = "of the inequalities there is only <=" if bracket == "<" else None
            raise Unfinished(f"this `{bracket}` is never closed", hint).at(span_of(bracket))
        if last.type in _CONTINUING:
            raise Unfinished(f"nothing follows this `{last}`").at(span_of(last))
