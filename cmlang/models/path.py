"""A path through a graph."""

from collections.abc import Hashable, Iterable, Iterator

from cmlang.models.base import Value
from cmlang.models.names import spell

MIRRORED = {"->": "<-", "<-": "->", "<->": "<->", "--": "--"}


class Path(Value):
    """Nodes, and between each two the link that joins them: `->`, `<-`, `<->` or `--`.

    `blockers`, where a listing was asked for them, holds the nodes that block the path. They print
    as a comment, and do not count in `==`.
    """

    kind = "a path"

    def __init__(
        self, nodes: Iterable[str], links: Iterable[str], blockers: tuple[str, ...] | None = None
    ) -> None:
        self.blockers = blockers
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

    def remark(self) -> str:
        if not self.blockers:
            return "" if self.blockers is None else "open"
        colliders = set(self.colliders)
        causes = (
            f"the collider {spell(node)}" if node in colliders else f"the given {spell(node)}"
            for node in self.blockers
        )
        return f"blocked by {' and '.join(causes)}"

    def to_json(self) -> object:
        if self.blockers is None:
            return self.nodes
        return {"path": self.nodes, "blocked_by": self.blockers}
