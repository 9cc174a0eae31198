"""What the graph formats share: the kind that links imply, and the check before writing."""

import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

from cmlang.errors import Error, note
from cmlang.models.graphs import MARKS, Dag, Graph, Link, MixedGraph, Pdag, show_link
from cmlang.models.names import first, natural, quoted, spell

KIND = "kind"  # The attribute that holds a graph's keyword, where its links do not imply it.

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ufffe\uffff]")
_LOSSLESS = "`.cm` holds everything"


def implied_kind(links: Iterable[Link], undirected: type[MixedGraph]) -> type[MixedGraph]:
    """A DAG if there is no edge. `undirected` is the kind if there is nothing else."""
    symbols = {symbol for _, symbol, _ in links}
    return Dag if "--" not in symbols else undirected if len(symbols) == 1 else Pdag


def kind_of_block(links: Iterable[Link], is_graph: bool) -> type[MixedGraph]:
    """For a format that says whether it is undirected, but lets each link say otherwise."""
    links = list(links)
    return Graph if is_graph and not links else implied_kind(links, Graph if is_graph else Pdag)


class Capacity(NamedTuple):
    """What a format can hold. No format but `.cm` holds a control character."""

    name: str
    unfit: str = r"(?!)"  # A pattern for what no name may have.
    because: str = ""
    symbols: Collection[str] = ("->", "--", "<->")
    marks: Collection[str] = MARKS
    # The keys that mean something else on the graph, a node and a link. `None`: no attributes.
    reserved: tuple[Collection[str], Collection[str], Collection[str]] | None = None

    def check(self, graph: MixedGraph) -> None:
        """Refuse what would change the model. Attributes do not, so their loss is a note."""
        self._check_texts("name", graph.variables, self.unfit)
        for link in graph.links:
            if link[1] not in self.symbols:
                raise self._refusal(show_link(link))
        for mark, marked in graph.marks.items():
            if mark not in self.marks:
                raise self._refusal(f"the mark `{mark}` of `{spell(first(marked))}`")
        if self.reserved is not None:
            self._check_attributes(graph, dict(zip((0, 1, 3), self.reserved, strict=True)))
        elif keys := {key for values in graph.attributes.values() for key in values}:
            listed = ", ".join(map(spell, natural(keys)))
            note(f"{self.name} holds no attributes, so these are left out: {listed}")

    def _check_attributes(self, graph: MixedGraph, reserved: dict[int, Collection[str]]) -> None:
        for owner, values in sorted(graph.attributes.items()):
            self._check_texts("text", [*values, *values.values()], r"(?!)")
            for key in values:
                if key in reserved[len(owner)]:
                    raise self._refusal(f"the attribute `{key}`: it has a meaning of its own there")

    def _check_texts(self, what: str, texts: Iterable[str], unfit: str) -> None:
        is_unfit = re.compile(unfit).search
        for text in texts:
            if _CONTROL.search(text):
                raise self.text_refusal(what, text, "it has a control character")
            if is_unfit(text):
                raise self.text_refusal(what, text, self.because)

    def text_refusal(self, what: str, text: str, because: str) -> Error:
        return self._refusal(f"the {what} {quoted(text)}: {because}")

    def _refusal(self, part: str) -> Error:
        return Error(f"{self.name} cannot hold {part}", _LOSSLESS)


def marks_of(graph: MixedGraph, node: str) -> list[str]:
    return [mark for mark, marked in graph.marks.items() if node in marked]
