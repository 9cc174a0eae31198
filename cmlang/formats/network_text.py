"""What the writers of networks share: the check of names, and the text of numbers and places."""

import re
from typing import NamedTuple

from cmlang.algorithms.networks import as_network
from cmlang.errors import Error, note
from cmlang.formats.network_draft import coordinates
from cmlang.models.base import NumericModel
from cmlang.models.cells import Array
from cmlang.models.names import spell
from cmlang.models.network import Network

_PICTURE_PIXELS = 800


class Rule(NamedTuple):
    """The names that a format can hold, and why not others, as in "BIF has no way to…"."""

    pattern: str
    reason: str


def writable(model: NumericModel, format_name: str, variables: Rule, states: Rule) -> Network:
    """The model as a network, if the format can hold its names."""
    network = as_network(model)
    is_variable, is_state = (re.compile(rule.pattern).fullmatch for rule in (variables, states))
    hint = "a .cm file holds any name"
    for name, labels in network.states.items():
        if not is_variable(name):
            message = f"cannot write the variable `{spell(name)}`"
            raise Error(f"{message}: {format_name} {variables.reason}", hint)
        for label in labels:
            if not is_state(label):
                message = f"cannot write the state `{spell(label)}` of `{spell(name)}`"
                raise Error(f"{message}: {format_name} {states.reason}", hint)
    if marks := network.structure.marks:
        note(f"{format_name} has no place for marks, so these are left out: {', '.join(marks)}")
    return network


def number_lines(values: Array, separator: str = " ") -> list[str]:
    """A line for each row along the last axis, in full precision."""
    rows = (values + 0.0).reshape(-1, values.shape[-1]).tolist()  # Adding turns -0.0 into 0.0.
    return [separator.join(map(repr, row)) for row in rows]


def pixels(network: Network) -> dict[str, tuple[int, int]]:
    """The nodes' positions as whole numbers. Fractions, as dagitty gives, are scaled up first."""
    points = {}
    for name in network.tables:
        text = network.structure.attributes.get((name,), {}).get("pos", "")
        if point := coordinates(text, 2):
            points[name] = point
    extent = max((abs(number) for point in points.values() for number in point), default=0)
    scale = _PICTURE_PIXELS / extent if 1e-9 < extent < _PICTURE_PIXELS / 40 else 1
    return {name: (round(x * scale), round(y * scale)) for name, (x, y) in points.items()}
