"""What may be typed at the cursor, and the signature to show there, from the table of commands."""

import heapq
import os
import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Literal, NamedTuple, get_args, get_origin

from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document

from cmlang.errors import Error
from cmlang.formats.catalog import FORMATS
from cmlang.frontends.place import BLOCK_KEYWORDS, Place, Word, expression_of, place_of
from cmlang.language import manual, registry
from cmlang.language.parser import unquote
from cmlang.language.registry import Command, Parameter, Role
from cmlang.language.scope import Scope
from cmlang.models.base import Model, NumericModel, kind_of
from cmlang.models.graphs import MARKS
from cmlang.models.names import natural, quoted, spell

MOST_OFFERED = 200  # Of one kind. Typing more narrows them down.
_VARIABLE_ROLES = (Role.VARIABLE, Role.VARIABLES, Role.EVIDENCE, Role.LINKS, Role.ORDER)


class _Offer(NamedTuple):
    """Names of one kind, with how each is described and written."""

    names: Collection[str]
    about: Callable[[str], str]
    written: Callable[[str], str] = str


class CmCompleter(Completer):
    """`meta` holds the REPL's own commands, each with its description."""

    def __init__(self, scope: Scope, meta: Mapping[str, str]) -> None:
        self._scope = scope
        self._meta = meta
        self._commands = {
            name: command
            for command in registry.all_commands()
            for name in (command.name, *command.aliases)
        }

    def get_completions(
        self, document: Document, complete_event: CompleteEvent | None = None
    ) -> Iterator[Completion]:
        line, after = document.current_line_before_cursor.lstrip(), document.text_after_cursor
        if line.startswith(":"):
            yield from self._meta_completions(line)
            return
        place = place_of(document.text_before_cursor, after)
        if place.in_comment:
            return
        is_quoted, typed = place.typed.startswith('"'), _text_of(place.typed)
        offered = set()
        for offer in _matching(self._offers(place), typed):
            for name in _some_of(offer.names):
                text = quoted(name) if is_quoted and offer.written is spell else offer.written(name)
                if text in offered or (is_quoted and not text.startswith('"')):
                    continue
                offered.add(text)
                shown = _last_part(name) if offer.written is _as_path else text
                if is_quoted and after.startswith('"'):
                    text = text.removesuffix('"')
                yield Completion(text, -len(place.typed), shown, offer.about(name))

    def signature(self, document: Document) -> tuple[str, str] | None:
        """The usage and the summary of the innermost command at the cursor."""
        if (line := document.current_line.strip()).startswith(":"):
            word = line.split()[0]
            return next((e for e in self._meta.items() if e[0].split()[0] == word), None)
        place = place_of(document.text_before_cursor)
        for level in reversed(place.levels):
            if level.block == "script" or (not level.block and level.opener in ("", "(")):
                typing = [Word("NAME", place.typed)] if level is place.levels[-1] else []
                words = expression_of([*level.words, *typing])
                if command := self._command(words):
                    return command.usage, command.summary
            keyword = level.block or (level.words[0].text if level.words else "")
            if keyword in manual.KEYWORDS and (level.block or level.opener in ("", "(")):
                return keyword, manual.KEYWORDS[keyword][0]
        return None

    def _meta_completions(self, line: str) -> Iterator[Completion]:
        word, space, path = line.partition(" ")
        if not space:
            for usage, about in self._meta.items():
                if usage.startswith(word):
                    yield Completion(usage.split()[0], -len(word), usage, about)
        elif f"{word} FILE" in self._meta:
            yield from self.get_completions(Document(f"run {path}"))

    def _command(self, words: list[Word]) -> Command | None:
        is_operand = len(words) > 1 and words[1].kind in (",", "LINK", "JOIN")
        return self._commands.get(words[0].text) if words and not is_operand else None

    def _offers(self, place: Place) -> list[_Offer]:
        opener, block, words = place.levels[-1]
        if block == "network":
            return [self._variables(place) if words else _keywords(["table"])]
        if block == "table":
            header = (w.text for w in place.levels[-2].words if w.kind == "NAME")
            return [self._states(place, map(_text_of, header))]
        if block and opener == "[":
            return [_Offer(MARKS, lambda _: "mark")]
        if opener == "<" or block not in (None, "script"):
            return [self._variables(place)]
        if opener in ("{", "[") and not block:
            return [self._variables(place), self._bound()]
        expression = expression_of(words)
        if not expression:
            return self._starts(place, words)
        if command := self._command(expression):
            return self._in_call(place, command, expression[1:])
        head, last = expression[0].text, expression[-1].kind
        if head == "states" and any(word.kind == ":" for word in expression):
            return [self._states(place, self._scope.states)]
        if head in ("states", "table") or last == "LINK":
            return [self._variables(place)]
        return [self._bound()] if last in (",", "JOIN") else []

    def _starts(self, place: Place, lead: list[Word]) -> list[_Offer]:
        """What may begin an expression."""
        commands = self._commands
        if lead and lead[-1].text == "why":
            commands = {name: command for name, command in commands.items() if command.explain}
            return [_Offer(commands, lambda name: commands[name].summary)]
        is_statement = not lead and place.levels[-1].opener != "("
        keywords = manual.KEYWORDS if is_statement else [*BLOCK_KEYWORDS, "why", "not"]
        offers = [self._bound(), _Offer(commands, lambda name: commands[name].summary)]
        offers.append(_keywords(keywords))
        return [*offers, self._variables(place)] if place.typed else offers

    def _in_call(self, place: Place, command: Command, words: list[Word]) -> list[_Offer]:
        last = words[-1] if words else Word("", "")
        subject = _text_of(words[-2].text) if len(words) > 1 else ""
        if last.text == "in":
            return [self._bound(Model)]
        if last.kind == "=":
            return [self._states(place, [subject])]
        if last.kind == "LINK":
            return [self._variables(place)]
        if last.kind == "JOIN":
            return [self._bound()]
        if last.kind == ":":
            option = command.options.get(subject)
            return self._values(place, option) if option else []
        texts = [word.text for word in words]
        expected = _expected(command, words)
        offers = self._values(place, expected) if expected else []
        count = _count_items(words)
        if last.kind in (",", "|") or count < sum(p.required for p in command.arguments):
            return offers
        if "model" in command.parameters and "in" not in texts:
            offers += [self._bound(Model)] * ({"|", ":"}.isdisjoint(texts))
            offers += [_Offer(["in"], lambda _: "names the model", "{} ".format)] * bool(words)
        unused = [name for name in command.options if name not in texts]
        return [*offers, _Offer(unused, lambda _: "option", "{}: ".format)]

    def _values(self, place: Place, parameter: Parameter) -> list[_Offer]:
        if parameter.role in _VARIABLE_ROLES:
            return [self._variables(place), self._bound(frozenset)]
        if parameter.role is Role.FILE:
            return [_files(_text_of(place.typed))] + [self._bound()] * (not parameter.required)
        if parameter.role is Role.MODEL:
            return [self._bound(Model)]
        words = {"format": FORMATS, "topic": manual.subjects()}
        if names := _choices(parameter.annotation) or words.get(parameter.name):
            return [_Offer(names, lambda _: "", str if parameter.role is Role.VALUE else spell)]
        return [] if parameter.role is Role.WORD else [self._bound()]

    def _model(self, place: Place) -> Model | None:
        named = self._scope.bindings.get(place.model or "")
        return named if isinstance(named, Model) else self._scope.current.model

    def _variables(self, place: Place) -> _Offer:
        model = self._model(place)
        return _Offer(model.scope if model else self._scope.states, lambda _: "variable", spell)

    def _states(self, place: Place, variables: Iterable[str]) -> _Offer:
        model = self._model(place)
        own = model.states if isinstance(model, NumericModel) else {}
        names = {s for v in variables for s in own.get(v) or self._scope.states.get(v, ())}
        return _Offer(names, lambda _: "state", spell)

    def _bound(self, kind: type = object) -> _Offer:
        bindings = self._scope.bindings
        names = [name for name, value in bindings.items() if isinstance(value, kind)]
        return _Offer(names, lambda name: kind_of(bindings[name]))


def _expected(command: Command, words: list[Word]) -> Parameter | None:
    """The parameter that the next item of a call is for."""
    if any(word.text in (":", "in") for word in words):
        return None
    if any(word.kind == "|" for word in words):
        return command.parameters.get("given")
    return next(iter(command.arguments[0 if command.gathers else _count_items(words) :]), None)


def _count_items(words: list[Word]) -> int:
    kinds = [word.kind for word in words]
    return kinds.count("NAME") + kinds.count("BRACKETS") - kinds.count("LINK") - kinds.count("=")


def _choices(annotation: object) -> list[str]:
    """The values that an annotation such as `bool` or `Literal[…] | None` allows."""
    if annotation is bool:
        return ["true", "false"]
    if get_origin(annotation) is Literal:
        return list(map(str, get_args(annotation)))
    return [choice for part in get_args(annotation) for choice in _choices(part)]


def _keywords(names: Collection[str]) -> _Offer:
    return _Offer(names, lambda name: manual.KEYWORDS.get(name, [""])[0])


def _files(typed: str) -> _Offer:
    """The entries of the folder that is typed so far. A hidden one must be asked for."""
    folder, slash, start = typed.rpartition("/")
    paths = []
    with (
        suppress(OSError, ValueError),
        os.scandir(os.path.expanduser(folder + slash) or ".") as scan,
    ):
        paths = [
            folder + slash + entry.name + "/" * entry.is_dir()
            for entry in scan
            if start.startswith(".") or not entry.name.startswith(".")
        ]
    return _Offer(paths, lambda path: "folder" if path.endswith("/") else "", _as_path)


def _as_path(path: str) -> str:
    """The quote stays open after a folder."""
    return quoted(path)[:-1] if path.endswith("/") else quoted(path)


def _last_part(path: str) -> str:
    return quoted(os.path.basename(path.rstrip("/")))[1:-1]


def _matching(offers: list[_Offer], typed: str) -> list[_Offer]:
    """The names that start so, or else those that do in another letter case."""
    exact = [o._replace(names=[n for n in o.names if n.startswith(typed)]) for o in offers]
    if any(offer.names for offer in exact):
        return exact
    start = unicodedata.normalize("NFC", typed).casefold()
    return [
        o._replace(names=[n for n in o.names if n.casefold().startswith(start)]) for o in offers
    ]


def _some_of(names: Collection[str]) -> list[str]:
    if len(names) <= MOST_OFFERED:
        return natural(names)
    # Tab inserts the start that all offers share. With both extremes, all matches share it.
    shortest = heapq.nsmallest(MOST_OFFERED - 2, names, key=lambda name: (len(name), name))
    return natural({*shortest, min(names), max(names)})


def _text_of(typed: str) -> str:
    """The text of a name whose closing quote may be missing."""
    if not typed.startswith('"'):
        return typed
    is_closed = re.fullmatch(r'"(?:[^"\\]|\\.)*"', typed)
    try:
        return unquote(typed if is_closed else f'{typed}"')
    except Error:
        return typed[1:]
