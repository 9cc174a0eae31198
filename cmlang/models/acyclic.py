"""The check that arrows form no cycle."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from cmlang.errors import Error
from cmlang.models.names import first, spell

_LONGEST_SHOWN = 40


class Cycle(Error):
    """Arrows that lead back to where they start. `nodes` lists the way, once round."""

    def __init__(self, nodes: list[str]) -> None:
        way = [spell(node) for node in [*nodes, nodes[0]]]
        if len(way) > _LONGEST_SHOWN:
            way[_LONGEST_SHOWN // 2 : -3] = [f"({len(way) - _LONGEST_SHOWN // 2 - 3:,} more)"]
        super().__init__(f"the arrows form a cycle: {' -> '.join(way)}")
        self.nodes = nodes


class Layering(NamedTuple):
    """Both maps are in a topological order."""

    depth: Mapping[str, int]  # The length of the longest directed path into each node.
    latest_parent: Mapping[str, str]  # Of each node that has any.


def layering(
    parents: Mapping[str, Collection[str]], children: Mapping[str, Collection[str]]
) -> Layering:
    waiting = {node: len(tails) for node, tails in parents.items()}
    ready = [node for node, count in waiting.items() if not count]
    depth, latest_parent = dict.fromkeys(ready, 0), {}
    for node in ready:
        for child in children[node]:
            waiting[child] -= 1
            if not waiting[child]:
                depth[child] = depth[node] + 1
                latest_parent[child] = node
                ready.append(child)
    if len(depth) < len(parents):
        raise Cycle(_cycle_among(parents.keys() - depth.keys(), parents))
    return Layering(depth, latest_parent)


def _cycle_among(stuck: set[str], parents: Mapping[str, Collection[str]]) -> list[str]:
    """Each stuck node has a stuck parent, so a walk upward comes round."""
    steps: dict[str, int] = {}
    node = first(stuck)
    while node not in steps:
        steps[node] = len(steps)
        node = first(stuck.intersection(parents[node]))
    return [node, *reversed(list(steps)[steps[node] + 1 :])]
