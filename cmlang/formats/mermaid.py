"""A Mermaid flowchart, for Markdown pages. It is written only."""

import re
from itertools import count

from cmlang.formats.graph_files import Capacity
from cmlang.models.graphs import MixedGraph
from cmlang.models.names import natural

_LINKS = {"->": "-->", "--": "---", "<->": "<-->"}
_KEYWORDS = (
    "accDescr|accTitle|call|class|classDef|click|default|end|flowchart|graph|href|interpolate"
    "|linkStyle|style|subgraph"
)
_ID = re.compile(rf"(?!(?:{_KEYWORDS})\Z|.*direction\Z)[A-Za-z][A-Za-z0-9]*(?:_[A-Za-z0-9]+)*")
# A label is read as Markdown and HTML, and `direction TB` is a statement even inside one.
_MARKUP = re.compile(r"[^\w .-]|(?<![^\W_])[_. -]|[_.-](?![^\W_])| \Z|(?<=direction) ")


def write(graph: MixedGraph) -> str:
    """A name that cannot be an id is the label of one. A mark is a class."""
    Capacity("Mermaid").check(graph)
    spare = (name for number in count(1) if (name := f"n{number}") not in graph.scope)
    ids = {node: node if _ID.fullmatch(node) else next(spare) for node in graph.variables}
    linked = {node for tail, _, head in graph.links for node in (tail, head)}
    lines = [
        node if name == node else f'{name}["{_escaped(node)}"]'
        for node, name in ids.items()
        if name != node or node not in linked
    ]
    lines += [f"{ids[tail]} {_LINKS[symbol]} {ids[head]}" for tail, symbol, head in graph.links]
    for mark, marked in graph.marks.items():
        lines.append(f"class {','.join(ids[node] for node in natural(marked))} {mark}")
    return "flowchart TD\n" + "".join(f"  {line}\n" for line in lines)


def _escaped(name: str) -> str:
    return _MARKUP.sub(lambda character: f"#{ord(character[0])};", name)
