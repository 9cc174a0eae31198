"""bnlearn's model string: `[A][T|A][E|T:L]`."""

from functools import cache
from typing import Any

from lark import Token, Transformer

from cmlang.algorithms.ancestry import topological_order
from cmlang.errors import Error, did_you_mean
from cmlang.formats.graph_files import Capacity
from cmlang.formats.graph_text import Draft
from cmlang.formats.parsing import Parser, span_of
from cmlang.models.graphs import Dag, MixedGraph
from cmlang.models.names import checked_name, natural, spell
from cmlang.source import Source

_CAPACITY = Capacity(
    "a model string",
    r"[\[\]|:]|\A\s|\s\Z",
    "a name there has none of [ ] | : and no space at either end",
    symbols=["->"],
    marks=(),
)


def read(source: Source) -> Dag:
    dag: Dag = _parser().parse(source)
    return dag


def write(graph: MixedGraph) -> str:
    if not isinstance(graph, Dag):
        message = f"a model string holds a DAG, and this is {graph.kind}"
        raise Error(message, "write an equivalent DAG with `(todag M)`")
    if not graph.scope:
        raise Error("a model string cannot hold a graph without nodes")
    _CAPACITY.check(graph)
    parents = {node: ":".join(natural(graph.parents[node])) for node in topological_order(graph)}
    return "".join(f"[{v}|{given}]" if given else f"[{v}]" for v, given in parents.items()) + "\n"


class _Builder(Transformer[Token, Any]):
    def family(self, names: list[Token]) -> list[Token]:
        return names

    def start(self, families: list[list[Token]]) -> Dag:
        draft = Draft()
        for node, *_ in families:
            if (name := checked_name(node)) in draft.nodes:
                raise Error(f"`{spell(name)}` has a second entry").at(span_of(node))
            draft.nodes[name] = None
        for node, *parents in families:
            for parent in parents:
                if (name := checked_name(parent)) not in draft.nodes:
                    hint = did_you_mean(name, draft.nodes) or f"add [{name}]"
                    message = f"the parent `{spell(name)}` has no entry of its own"
                    raise Error(message, hint).at(span_of(parent))
                draft.links[name, "->", checked_name(node)] = span_of(parent)
        return draft.build(Dag)


@cache
def _parser() -> Parser:
    return Parser("modelstring", _Builder(), words={"_R_OPENING": '`"`', "_TITLE": "`[`"})
