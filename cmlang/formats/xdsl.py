"""XDSL, the format of GeNIe and SMILE."""

import re
from itertools import count
from xml.etree.ElementTree import Element

import numpy as np

from cmlang.errors import Error, note
from cmlang.formats.network_draft import (
    Family,
    NetworkDraft,
    coordinates,
    table_numbers,
    unsupported,
)
from cmlang.formats.network_text import Rule, number_lines, pixels, writable
from cmlang.formats.xml_document import DECLARATION, Document
from cmlang.models.base import NumericModel
from cmlang.models.cells import Array, unknown_state
from cmlang.models.names import checked_name, counted, spell
from cmlang.models.network import Network
from cmlang.source import Placed

_CONTENT = {"cpt": "probabilities", "deterministic": "resultingstates"}
_KINDS = {"mau": "utility", "noisymax": "noisy-MAX", "noisyadder": "noisy-adder"}
_HALF_WIDTH, _HALF_HEIGHT = 40, 20
_LAST_AGRUM_KNOWN = (3, 3, 1)


def read_bytes(content: bytes, name: str) -> Network:
    return Document(content, name).network(_read)


def _read(document: Document, draft: NetworkDraft) -> None:
    root = document.root
    if root.tag != "smile":
        raise document.error(root, f"XDSL starts with <smile>, and this starts with <{root.tag}>")
    nodes = document.only(root, root.findall("nodes"), "nodes")
    names = [_declare(document, draft, node) for node in nodes]
    for temporal in root.findall("dynamic"):
        raise document.error(
            temporal, "the network has a temporal part, which cmlang does not read"
        )
    families = [
        [v for p in node.findall("parents") for v in document.text(p).split()] for node in nodes
    ]
    if any(parents[1:] for parents in families) and _reverses_parents(document):
        families = [parents[::-1] for parents in families]
    for name, node, parents in zip(names, nodes, families, strict=True):
        family = draft.family([name, *parents], document.place(node))
        content = document.only(node, node.findall(_CONTENT[node.tag]), _CONTENT[node.tag])
        text, place = document.text(content), document.place(content)
        if node.tag == "cpt":
            draft.fill(family, table_numbers(text, family, place))
        else:
            draft.fill(family, _certainties(text.split(), draft.states[name], family, place))
    for node in root.iter("node"):  # These are GeNIe's pictures of the nodes.
        box = node.findtext("position")
        if box and (name := node.get("id", "")) in draft.states and (at := coordinates(box, 4)):
            draft.position(name, (at[0] + at[2]) / 2, (at[1] + at[3]) / 2)


def _reverses_parents(document: Document) -> bool:
    """aGrUM varies the first parent fastest, against the format. It signs its files."""
    genie = document.root.find("extensions/genie")
    if genie is None or not (app := genie.get("app", "")).lower().startswith("agrum"):
        return False
    if tuple(map(int, re.findall(r"[0-9]{1,9}", app)[:3])) > _LAST_AGRUM_KNOWN:
        message = f"the order of parents in XDSL from {spell(app)} is not known"
        raise document.error(genie, message, "earlier versions reverse it; save the network as BIF")
    note(f"{spell(app)} wrote this file, so its tables are read with the first parent fastest")
    return True


def _declare(document: Document, draft: NetworkDraft, node: Element) -> str:
    name, place = node.get("id", ""), document.place(node)
    if node.tag not in _CONTENT:
        raise unsupported(name, _KINDS.get(node.tag, node.tag), place)
    if node.get("dynamic"):
        raise unsupported(name, "temporal", place)
    return draft.declare(name, [state.get("id", "") for state in node.findall("state")], place)


def _certainties(
    results: list[str], states: tuple[str, ...], family: Family, place: Placed
) -> Array:
    """The table of a deterministic node, from the state that each row results in."""
    if len(results) != family.height:
        found = counted(len(results), "resulting state")
        raise Error(f"{family} has {found}, but needs {family.height:,}").at(place)
    columns, table = dict(zip(states, count())), np.zeros((family.height, family.width))
    try:
        table[np.arange(family.height), [columns[checked_name(state)] for state in results]] = 1
    except KeyError as error:
        raise unknown_state(family.node, error.args[0], states).at(place) from None
    return table


_IDENTIFIER = Rule(
    r"[^\W\d_]\w*", "takes only letters, digits and _ in a name, with a letter first"
)
_STATE = Rule(r"\w+", "takes only letters, digits and _ in a state")


def write(model: NumericModel) -> str:
    network = writable(model, "XDSL", _IDENTIFIER, _STATE)
    lines = [DECLARATION, '<smile version="1.0" id="unknown" numsamples="10000">', "  <nodes>"]
    for name, table in network.tables.items():
        lines.append(f'    <cpt id="{name}">')
        lines += [f'      <state id="{state}" />' for state in network.states[name]]
        if table.given:
            lines.append(f"      <parents>{' '.join(table.given)}</parents>")
        numbers = " ".join(number_lines(table.values))
        lines += [f"      <probabilities>{numbers}</probabilities>", "    </cpt>"]
    return "\n".join([*lines, "  </nodes>", *_picture(network), "</smile>", ""])


def _picture(network: Network) -> list[str]:
    """GeNIe's part of the file, if every node has a position."""
    points = pixels(network)
    if len(points) < len(network.tables):
        return []
    lines = ["  <extensions>", '    <genie version="1.0" app="cmlang" name="unknown">']
    for name, (x, y) in points.items():
        box = f"{x - _HALF_WIDTH} {y - _HALF_HEIGHT} {x + _HALF_WIDTH} {y + _HALF_HEIGHT}"
        lines += [
            f'      <node id="{name}">',
            f"        <name>{name}</name>",
            '        <interior color="e5f6f7" />',
            '        <outline color="000080" />',
            '        <font color="000000" name="Arial" size="8" />',
            f"        <position>{box}</position>",
            "      </node>",
        ]
    return [*lines, "    </genie>", "  </extensions>"]
