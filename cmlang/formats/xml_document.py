"""XML for the formats of networks: parsed in C, with places found only when an error needs one."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple
from xml.etree.ElementTree import Element, ParseError, fromstring
from xml.parsers import expat

from cmlang.errors import Error
from cmlang.formats.network_draft import NetworkDraft
from cmlang.models.network import Network
from cmlang.source import Source, Span

DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>'
DEFAULT_CHARACTERS = 200  # In a DTD's default attributes, which each element gets a copy of.


class _RootReached(Exception):
    """Stops a parser that has read the prolog."""


class Document:
    def __init__(self, content: bytes, name: str) -> None:
        self._content, self._name = content, name
        self._encoding = "utf-8"
        self._defaults = 0

    def network(self, read: Callable[["Document", NetworkDraft], None]) -> Network:
        """The network that `read` puts into a draft."""
        draft = NetworkDraft()
        try:
            read(self, draft)
            return draft.build()
        except Error as error:
            if isinstance(error.place, _Place):
                error.place = self.span_of(error.place.element)
            raise error.within(self._source) from None

    @cached_property
    def root(self) -> Element:
        try:
            self._check_prolog()
            return fromstring(self._content)
        except (ParseError, expat.ExpatError) as error:
            detail = expat.ErrorString(error.code).removeprefix("not well-formed ").strip("()")
            place = (
                error.position if isinstance(error, ParseError) else (error.lineno, error.offset)
            )
            raise Error(f"the text is not well-formed XML: {detail}").at(self._span(*place)) from None
        except (ValueError, LookupError):
            message = f"cannot read XML in the encoding {self._encoding}"
            raise Error(message, "save it as UTF-8").at(Span(0, 1)) from None

    def _check_prolog(self) -> None:
        """Refuse a DTD by which a small file could grow large, or name another file."""
        parser = expat.ParserCreate()

        def refuse(cause: str) -> None:
            raise Error(cause).at(self._span(parser.CurrentLineNumber, 0))

        def declaration(_version: str, encoding: str | None, _standalone: int) -> None:
            self._encoding = encoding or self._encoding

        def attribute(_tag: str, name: str, _type: str, default: str | None, _fixed: int) -> None:
            self._defaults += 0 if default is None else len(name + default) + 10
            if self._defaults > DEFAULT_CHARACTERS:
                refuse(f"the DTD's defaults pass the limit of {DEFAULT_CHARACTERS} characters")

        def root(*_: object) -> None:
            raise _RootReached

        parser.XmlDeclHandler, parser.AttlistDeclHandler = declaration, attribute
        parser.EntityDeclHandler = lambda *_: refuse(
            "the DTD declares an entity, which is not read"
        )
        parser.StartElementHandler = root
        with suppress(_RootReached):
            parser.Parse(self._content, True)

    def place(self, element: Element) -> "_Place":
        return _Place(self, element)

    def error(self, element: Element, cause: str, hint: str | None = None) -> Error:
        return Error(cause, hint).at(self.place(element))

    def parts(self, element: Element, tags: tuple[str, ...]) -> dict[str, list[Element]]:
        """The children of an element under each of `tags`, in any letter case. No other may be."""
        parts: dict[str, list[Element]] = {tag: [] for tag in tags}
        for child in element:
            if (tag := child.tag.lower()) not in parts:
                raise self.error(child, f"unexpected <{child.tag}> in <{element.tag}>")
            parts[tag].append(child)
        return parts

    def only(self, element: Element, found: list[Element], tag: str) -> Element:
        if not found:
            raise self.error(element, f"<{element.tag}> lacks <{tag}>")
        if len(found) > 1:
            raise self.error(found[1], f"<{element.tag}> has a second <{tag}>")
        return found[0]

    def text(self, element: Element) -> str:
        if len(element):
            raise self.error(element[0], f"unexpected <{element[0].tag}> in <{element.tag}>")
        return (element.text or "").strip()

    @cached_property
    def _source(self) -> Source:
        try:
            return Source(self._content.decode(self._encoding, "replace"), self._name)
        except (ValueError, LookupError):
            return Source(self._content.decode("latin-1"), self._name)

    def _span(self, line: int, column: int) -> Span:
        text = self._source.text
        start = min(len(text) - len(text.split("\n", line - 1)[-1]) + column, len(text))
        return Span(start, start + 1)

    def span_of(self, element: Element) -> Span:
        """Where an element starts, from a second parse that counts the tags."""
        parser, starts = expat.ParserCreate(), []
        parser.StartElementHandler = lambda *_: starts.append(
            (parser.CurrentLineNumber, parser.CurrentColumnNumber)
        )
        parser.Parse(self._content, True)
        start = self._span(*starts[list(self.root.iter()).index(element)]).start
        return Span(start, start + 1 + len(element.tag))


class _Place(NamedTuple):
    document: Document
    element: Element

    @property
    def start(self) -> int:
        return self.document.span_of(self.element).start

    @property
    def end(self) -> int:
        return self.document.span_of(self.element).end
