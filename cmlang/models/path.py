"""A path through a graph."""

from collections.abc import Hashable, Iterable, Iterator

from cmlang.models.base import Value
from cmlang.models.names import spell

MIRRORED = {"->": "<-", "<-": "->", "<->": "<->", "--": "--"}


class Path(Value):
    """Nodes, and between each two the link that joins them: `->`, `<-`, `<->` or `--`."""

    kind = "a path"

    def __init__(self, nodes: Iterable[str], links: Iterable[str]) -> None:
        self.nodes = tuple(nodes)
        self.links = tuple(links)

    @property
    def colliders(self) -> tuple[str, ...]:
        """The nodes at which two arrowheads meet."""
        inner = zip(self.links, self.nodes[1:], self.links[1:], strict=False)
        return tuple(node for into, node, out in inner if into[-1] == ">" and out[0] == "<")

    def __iter__(self) -> Iterator[str]:
        return iter(self.nodes)

    def __len__(self) -> int:
        return len(self.nodes)

    def _identity(self) -> Hashable:
        backward = self.nodes[::-1], tuple(MIRRORED[link] for link in reversed(self.links))
        return min((self.nodes, self.links), backward)

    def __str__(self) -> str:
        steps = zip(self.links, self.nodes[1:], strict=True)
        return spell(self.nodes[0]) + "".join(f" {link} {spell(node)}" for link, node in steps)

    def to_json(self) -> object:
        return self.nodes
