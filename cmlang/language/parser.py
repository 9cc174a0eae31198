"""From text to the syntax tree of `syntax`, by `grammar/cmlang.lark`."""

from functools import cache
from typing import Any, NamedTuple

from lark import Token

from cmlang.errors import Error
from cmlang.formats.graph_text import GraphBuilder, Group
from cmlang.formats.parsing import Parser, span_of
from cmlang.language import syntax
from cmlang.language.hints import syntax_hint
from cmlang.language.layout import Layout
from cmlang.language.syntax import Call, Chain, Expression, Name, Statement
from cmlang.models.names import RESERVED, is_plain, quoted
from cmlang.source import Source, Span

_CONSTANTS = {"true": True, "false": False, "none": None}
_WORDS = {
    "OPEN_ANGLE": "`<`",
    "CLOSE_ANGLE": "`>`",
    "EMPTY": "`{`",
    "JOIN": "`|>`",
    "COMPARE": "`==`",
}


def parse(source: Source) -> list[Statement]:
    statements: list[Statement] = parser().parse(source)
    return statements


@cache
def parser() -> Parser:
    return Parser("cmlang", _Builder(), Layout(), _WORDS, syntax_hint)


def unquote(text: str) -> str:
    if "\\" not in text:
        return text[1:-1]
    import json

    try:
        return str(json.loads(text, strict=False))
    except ValueError:
        hint = "write a backslash as \\\\, or use / in a path"
        raise Error("this text has an escape that JSON does not know", hint) from None


class _Label(NamedTuple):
    """The `name:` of an option."""

    name: Name
    start: int
    end: int


def _span(parts: list[Any]) -> Span:
    first, last = parts[0], parts[-1]
    start = first.start_pos if isinstance(first, Token) else first.start
    return Span(start or 0, (last.end_pos if isinstance(last, Token) else last.end) or 0)


class _Builder(GraphBuilder):
    """One method for each rule of the grammar, which gets the parts that the rule matched."""

    def unquote(self, text: str) -> str:
        return unquote(text)

    def check_bare(self, text: str) -> None:
        if not is_plain(text):
            odd = next(
                character for character in text if not is_plain(character.strip(".'") or "_")
            )
            hint = "use straight double quotes" if odd in "“”„‘’" else f"write {quoted(text)}"
            raise Error(f"a bare name cannot hold `{quoted(odd)[1:-1]}`", hint)

    def NUMBER(self, token: Token) -> syntax.Number:  # noqa: N802
        return syntax.Number(token.value, *span_of(token))

    def start(self, statements: list[Any]) -> list[Any]:
        return statements

    names = header = start

    def binding(self, parts: list[Any]) -> syntax.Binding:
        return syntax.Binding(_bindable(parts[0]), parts[1], *_span(parts))

    def states(self, parts: list[Any]) -> syntax.States:
        keyword, variables, states = parts
        return syntax.States(variables, states, *_span([keyword, states[-1]]))

    def assertion(self, parts: list[Any]) -> syntax.Assertion:
        return syntax.Assertion(parts[1], *_span(parts))

    def negation(self, parts: list[Any]) -> syntax.Negation:
        return syntax.Negation(parts[-1], len(parts) - 1, *_span(parts))

    def comparison(self, parts: list[Any]) -> syntax.Comparison:
        return syntax.Comparison(parts[0], parts[1].value, parts[2], *_span(parts))

    def sequence(self, parts: list[Any]) -> syntax.Sequence:
        joins = ["," if join == "," else "|>" for join in parts[1::2]]
        return syntax.Sequence(parts[::2], joins, *_span(parts))

    def comma(self, _: list[Any]) -> str:
        return ","

    def call(self, parts: list[Any]) -> Call:
        """Sort the items into arguments, `| given`, options and `in MODEL`."""
        arguments: list[Expression] = []
        given: list[Expression] = []
        options: dict[str, tuple[Name, Expression]] = {}
        model = None
        open_list: list[Expression] | None = arguments
        items = iter(parts[1:])
        for item in items:
            if not isinstance(item, Token | _Label):
                if open_list is None:
                    advice = "an option and `in` each take one value: put a command in brackets"
                    raise Error("this argument comes too late", advice).at(item)
                open_list.append(item)
                continue
            word = f"{item.name.text}:" if isinstance(item, _Label) else str(item)
            if word in options or (word == "in" and model) or (word == "|" and given):
                raise Error(f"`{word}` comes twice").at(_span([item]))
            value: Any = next(items, None)
            if value is None or isinstance(value, Token | _Label):
                hint = 'a variable of that name is written "in"' if "in" in (word, value) else None
                hint = "a state is written `A = yes`" if isinstance(value, _Label) else hint
                raise Error(f"`{word}` needs a value after it", hint).at(_span([item]))
            open_list = given if word == "|" else None
            if isinstance(item, _Label):
                options[word] = item.name, value
            elif word == "in":
                model = value
            else:
                given.append(value)
        return Call(parts[0], arguments, given, list(options.values()), model, *_span(parts))

    def why(self, parts: list[Any]) -> syntax.Why:
        subject = syntax.unbracketed(parts[1])
        call = syntax.bare_call(subject) if isinstance(subject, Name) else subject
        if not isinstance(call, Call) or (call.name.text == "not" and not call.name.quoted):
            raise Error("`why` takes a command", "as in `why dsep a, b | c`").at(subject)
        return syntax.Why(call, *_span(parts))

    def state(self, parts: list[Any]) -> syntax.State:
        return syntax.State(parts[0], parts[1], *_span(parts))

    def option(self, parts: list[Any]) -> _Label:
        return _Label(parts[0], *_span(parts))

    def arrows(self, parts: list[Any]) -> Chain:
        parts[::2] = [end if isinstance(end, Name) else _group(end) for end in parts[::2]]
        return self.chain(parts)

    def constant(self, parts: list[Any]) -> syntax.Constant:
        return syntax.Constant(_CONSTANTS[parts[0].value], *_span(parts))

    def bracketed(self, parts: list[Any]) -> syntax.Bracketed:
        return syntax.Bracketed(parts[1], *_span(parts))

    def braces(self, parts: list[Any]) -> syntax.Braces:
        return syntax.Braces(parts[1:-1], *_span(parts))

    def angles(self, parts: list[Any]) -> syntax.Angles:
        sides: list[list[Name]] = []
        given: list[Name] | None = None
        for part in parts[1:-1]:
            if isinstance(part, Token):
                given = []
            elif given is None:
                sides.append([part] if isinstance(part, Name) else part)
            else:
                given += [part] if isinstance(part, Name) else part
        return syntax.Angles(sides, given, *_span(parts))

    def side(self, parts: list[Any]) -> list[Any]:
        return parts[1:-1]

    def graph_block(self, parts: list[Any]) -> syntax.GraphBlock:
        name = parts[1] and _bindable(parts[1])
        return syntax.GraphBlock(parts[0].value, name, parts[3:-1], *_span(parts))

    def table_block(self, parts: list[Any]) -> syntax.TableBlock:
        given, rows = (parts[3], parts[5:-1]) if parts[2] == "|" else ([], parts[3:-1])
        return syntax.TableBlock(parts[1], given, rows, *_span(parts))

    def row(self, parts: list[Any]) -> syntax.Row:
        items = [part.value if isinstance(part, Token) else part for part in parts]
        return syntax.Row(items, *_span(parts))

    def network_block(self, parts: list[Any]) -> syntax.NetworkBlock:
        tables = [part for part in parts[3:-1] if isinstance(part, syntax.TableBlock)]
        items = [part for part in parts[3:-1] if not isinstance(part, syntax.TableBlock)]
        return syntax.NetworkBlock(parts[1] and _bindable(parts[1]), tables, items, *_span(parts))

    def script_block(self, parts: list[Any]) -> syntax.ScriptBlock:
        return syntax.ScriptBlock(parts[1] and _bindable(parts[1]), parts[3:-1], *_span(parts))

    def list_(self, parts: list[Any]) -> syntax.List:
        return syntax.List(parts[1:-1], *_span(parts))


def _bindable(name: Name) -> Name:
    if name.text in RESERVED:
        raise Error(f"`{name.text}` is a reserved word, so it cannot be bound").at(name)
    if name.quoted or syntax.NUMBER_LIKE.fullmatch(name.text):
        hint = "bind a name such as `K1` or `my_model`"
        raise Error("a number or quoted text cannot be bound", hint).at(name)
    return name


def _group(braces: syntax.Braces) -> Group:
    """A set at one end of an arrow, as the group of a graph block."""
    chains = []
    for item in braces.items:
        if not isinstance(item, Name | Chain):
            raise Error("an arrow joins variables, and this is not one").at(item)
        chains.append(item if isinstance(item, Chain) else Chain([item], [], [], *_span([item])))
    return Group([*chains], braces.start, braces.end)
