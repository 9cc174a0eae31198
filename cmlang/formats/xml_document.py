"""XML for the formats of networks: parsed in C, with places found only when an error needs one."""

from collections.abc import Callable
from functools import cached_property
from itertools import count
from typing import NamedTuple
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from cmlang.errors import Error
from cmlang.formats.network_draft import NetworkDraft
from cmlang.models.network import Network
from cmlang.source import Source, Span

DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>'
DTD_ATTRIBUTES = 200  # The parser looks through them all at each element.


class Document:
    def __init__(self, content: bytes, name: str) -> None:
        self._content, self._name = content, name
        self._encoding = "utf-8"

    def network(self, read: Callable[["Document", NetworkDraft], None]) -> Network:
        """The network that `read` puts into a draft."""
        draft = NetworkDraft()
        try:
            read(self, draft)
            return draft.build()
        except Error as error:
            if isinstance(error.place, _Place):
                error.place = self.span_of(error.place.element)
            raise error.within(self.source) from None

    @cached_property
    def root(self) -> Element:
        parser, tree = self._guarded_parser(), TreeBuilder()
        parser.StartElementHandler, parser.EndElementHandler = tree.start, tree.end
        parser.CharacterDataHandler, parser.buffer_text = tree.data, True
        try:
            parser.Parse(self._content, True)
        except expat.ExpatError as error:
            detail = expat.ErrorString(error.code).removeprefix("not well-formed ").strip("()")
            place = self._span(error.lineno, error.offset)
            raise Error(f"the text is not well-formed XML: {detail}").at(place) from None
        except (ValueError, LookupError):
            message = f"cannot read XML in the encoding {self._encoding}"
            raise Error(message, "save it as UTF-8").at(Span(0, 1)) from None
        return tree.close()

    def _guarded_parser(self) -> expat.XMLParserType:
        """A parser that lets no DTD make a small file large, or bring in another."""
        parser, attributes = expat.ParserCreate(), count(1)

        def declaration(_version: str, encoding: str | None, _standalone: int) -> None:
            self._encoding = encoding or self._encoding

        def entity(name: str, *_: object) -> None:
            message = f"the file has an entity of its own, `{name}`, and those are not read"
            raise Error(message).at(self._span(parser.CurrentLineNumber, 0))

        def attribute(*_: object) -> None:
            if next(attributes) > DTD_ATTRIBUTES:
                message = f"the DTD declares more than the limit of {DTD_ATTRIBUTES} attributes"
                raise Error(message).at(self._span(parser.CurrentLineNumber, 0))

        parser.XmlDeclHandler, parser.AttlistDeclHandler = declaration, attribute
        parser.EntityDeclHandler = parser.SkippedEntityHandler = entity
        parser.specified_attributes = True  # A default would be copied into every element.
        return parser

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
    def source(self) -> Source:
        try:
            return Source(self._content.decode(self._encoding, "replace"), self._name)
        except (ValueError, LookupError):
            return Source(self._content.decode("latin-1"), self._name)

    def _span(self, line: int, column: int) -> Span:
        text = self.source.text
        start = min(len(text) - len(text.split("\n", line - 1)[-1]) + column, len(text))
        return Span(start, start + 1)

    def span_of(self, element: Element) -> Span:
        """Where an element starts, from a second parse that counts the tags."""
        parser, starts = self._guarded_parser(), []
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
