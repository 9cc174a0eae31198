"""Setting variables from outside."""

from collections.abc import Mapping

import numpy as np

from cmlang.algorithms.networks import as_network, gap, without_gaps
from cmlang.errors import Error, note
from cmlang.models.cells import States, show_configuration
from cmlang.models.composition import Composition
from cmlang.models.names import braces, first, spell
from cmlang.models.network import Network
from cmlang.models.table import Table


def intervened_network(network: Network, settings: Mapping[str, str]) -> Network:
    points = {name: _point(name, state, network.states) for name, state in settings.items()}
    return Network({**network.tables, **points}.values(), like=network.structure)


def intervened_composition(model: Composition, settings: Mapping[str, str]) -> Composition:
    """The column that brings a variable in becomes its point mass. It must bring in no other."""
    tables = list(model.tables)
    for position, (_, new, _) in enumerate(model.structure.parts):
        if hit := new.intersection(settings):
            name = first(hit)
            if len(new) > 1:
                message = f"column {position + 1} brings in {braces(new)} together"
                hint = "choose the arrows among them first: `tonetwork order: [ … ]`"
                raise Error(
                    f"{message}, so it does not say what `{spell(name)}` causes", hint, culprit=name
                )
            tables[position] = _point(name, settings[name], model.states)
    plain = Composition(tables)
    parts = plain.structure.parts
    filled = Composition(
        without_gaps(t, part.shared) for t, part in zip(tables, parts, strict=True)
    )
    if (found := gap(plain, as_network(filled))) is None:
        return plain
    position, cell = found
    if parts[position].new:
        row = show_configuration(cell.items())
        note(f"table {position + 1} says nothing of what follows {row}, so that row is now uniform")
    return filled


def _point(name: str, state: str, states: States) -> Table:
    return Table.of([name], np.array([float(state == each) for each in states[name]]), states)
