"""Colours for cmlang source, wherever Pygments is used."""

from pygments.lexer import RegexLexer, bygroups, default, include, words
from pygments.token import (
    Comment,
    Generic,
    Keyword,
    Name,
    Number,
    Operator,
    Punctuation,
    String,
    Text,
    Whitespace,
)

from cmlang.models.names import RESERVED

_LETTER = r"[^\s\x00-/:-@\[-^`{-\x7f→←↔▷⟨⟩∅]"
_NAME = rf"{_LETTER}+(?:\.{_LETTER}+)*'*"
_WORD_END = rf"(?!\.?{_LETTER}|')"
_NUMBER = rf"-?(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d+|/\d+(?:\.\d+)?)?{_WORD_END}"
_ARGUMENT = rf'[^\S\n]+{_LETTER}|[^\S\n]*(?:["{{(\[⟨∅]|<(?![-=])|\|(?!>))'


class CmLexer(RegexLexer):
    """A command is known by its place, as the parser knows it: a first name with an argument.

    So the table of commands is never loaded. No text is marked as an error, since a prompt holds
    half-typed input and a manual shows mistakes.
    """

    name = "cmlang"
    aliases = ["cm", "cmlang"]  # noqa: RUF012
    filenames = ["*.cm"]  # noqa: RUF012
    mimetypes = ["text/x-cmlang"]  # noqa: RUF012

    tokens = {  # noqa: RUF012
        "blank": [
            (r"#=>.*", Generic.Output),
            (r"#.*", Comment.Single),
            (r"[^\S\n]+|\n", Whitespace),
        ],
        "word": [
            (r'"(?:[^"\\\n]|\\.)*"?', String.Double),
            (_NUMBER, Number),
            (_NAME, Name),
            (r"<->|->|<-|--|\|>|[=!<~]=|[→←↔▷|=]", Operator),
            (r"[,;:()\[\]{}<>⟨⟩∅]", Punctuation),
            (r".", Text),
        ],
        # Where an expression may start.
        "root": [
            include("blank"),
            (words(("assert", "why", "not"), suffix=_WORD_END), Keyword),
            (rf"(?!(?:{'|'.join(sorted(RESERVED))}){_WORD_END})(?={_LETTER})", Text, "first name"),
            default("rest"),
        ],
        "first name": [
            (
                rf"({_NAME})([^\S\n]*)(=)(?!=)",
                bygroups(Name.Variable, Whitespace, Operator),  # type: ignore[no-untyped-call]
                "#pop",
            ),
            (rf"(?>{_NAME})(?={_ARGUMENT})", Name.Function, ("#pop", "rest")),
            default(("#pop", "rest")),
        ],
        "rest": [
            (r"\n", Whitespace, "#pop"),
            (r"[;(]", Punctuation, "#pop"),
            (r"[=!<~]=", Operator, "#pop"),
            include("blank"),
            (words(("dag", "graph", "pdag", "table"), suffix=_WORD_END), Keyword, "heading"),
            (rf"script{_WORD_END}", Keyword, ("#pop", "script heading")),
            (words(("true", "false", "none"), suffix=_WORD_END), Keyword.Constant),
            (rf"states{_WORD_END}", Keyword, "states"),
            (words(sorted(RESERVED), suffix=_WORD_END), Keyword),
            (rf"{_NAME}(?=:)", Name.Attribute),
            include("word"),
        ],
        "script heading": [(r"\{", Punctuation, "#pop"), include("line")],
        # In a graph, in a table and among states, a reserved word is a name.
        "heading": [(r"\{", Punctuation, ("#pop", "block")), include("line")],
        "block": [
            (r"\{", Punctuation, "#push"),
            (r"\}", Punctuation, "#pop"),
            include("blank"),
            include("word"),
        ],
        "states": [(r",\s*", Punctuation), include("line")],
        "line": [(r"(?=[\n;])", Text, "#pop"), include("blank"), include("word")],
    }
