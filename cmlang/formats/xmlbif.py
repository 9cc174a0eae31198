"""XMLBIF 0.3, as JavaBayes, Weka, BNJ, aGrUM and pgmpy write it."""

from html import escape
from xml.etree.ElementTree import Element

from cmlang.formats.network_draft import NetworkDraft, table_numbers, unsupported
from cmlang.formats.network_text import Rule, number_lines, pixels, writable
from cmlang.formats.xml_document import DECLARATION, Document
from cmlang.models.base import NumericModel
from cmlang.models.network import Network


def read_bytes(content: bytes, name: str) -> Network:
    return Document(content, name).network(_read)


def _read(document: Document, draft: NetworkDraft) -> None:
    root = document.root
    if root.tag.upper() != "BIF":
        raise document.error(root, f"XMLBIF starts with <BIF>, and this starts with <{root.tag}>")
    if (version := _attribute(root, "VERSION", "0.3")) != "0.3":
        cause = f"this is XMLBIF {version}, and only 0.3 is read"
        raise document.error(root, cause, "other versions put their numbers in another order")
    network = document.only(root, document.parts(root, ("network",))["network"], "NETWORK")
    parts = document.parts(network, ("name", "property", "variable", "definition"))
    for variable in parts["variable"]:
        _variable(document, draft, variable)
    for definition in parts["definition"]:
        _definition(document, draft, definition)


def _variable(document: Document, draft: NetworkDraft, element: Element) -> None:
    parts, place = document.parts(element, ("name", "outcome", "property")), document.place(element)
    name = document.text(document.only(element, parts["name"], "NAME"))
    if (kind := _attribute(element, "TYPE", "nature").lower()) not in ("nature", "discrete"):
        raise unsupported(name, kind, place)
    name = draft.declare(name, list(map(document.text, parts["outcome"])), place)
    for remark in parts["property"]:
        draft.read_property(name, remark.text or "")


def _definition(document: Document, draft: NetworkDraft, element: Element) -> None:
    parts = document.parts(element, ("for", "given", "table", "property"))
    names = map(document.text, [document.only(element, parts["for"], "FOR"), *parts["given"]])
    family = draft.family(list(names), document.place(element))
    table = document.only(element, parts["table"], "TABLE")
    text = document.text(table).replace(",", " ")
    draft.fill(family, table_numbers(text, family, document.place(table)))


def _attribute(element: Element, name: str, default: str) -> str:
    return element.get(name) or element.get(name.lower()) or default


_TEXT = Rule(
    r"(?!\s)[^\0-\x08\x0b-\x1f\ufffe\uffff]+(?<!\s)",
    "cannot hold a control character in a name, or white space at either end of it",
)


def write(model: NumericModel) -> str:
    network = writable(model, "XMLBIF", _TEXT, _TEXT)
    lines = [DECLARATION, '<BIF VERSION="0.3">', "<NETWORK>", _line("NAME", "unknown", "")]
    points = pixels(network)
    for name, states in network.states.items():
        lines += ['<VARIABLE TYPE="nature">', _line("NAME", name)]
        lines += [_line("OUTCOME", state) for state in states]
        if name in points:
            lines.append(_line("PROPERTY", f"position = {points[name]}"))
        lines.append("</VARIABLE>")
    for name, table in network.tables.items():
        lines += ["<DEFINITION>", _line("FOR", name), *(_line("GIVEN", v) for v in table.given)]
        lines += [f"  <TABLE>{' '.join(number_lines(table.values))}</TABLE>", "</DEFINITION>"]
    return "\n".join([*lines, "</NETWORK>", "</BIF>", ""])


def _line(tag: str, text: str, indent: str = "  ") -> str:
    return f"{indent}<{tag}>{escape(text, quote=False)}</{tag}>"
