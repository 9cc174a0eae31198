"""Any model with numbers as a Bayesian network, which is what inference runs on."""

from cmlang.errors import Error
from cmlang.models.base import NumericModel, derived
from cmlang.models.cells import normalised
from cmlang.models.composition import Composition
from cmlang.models.names import natural
from cmlang.models.network import Network
from cmlang.models.table import Table


def as_network(model: NumericModel) -> Network:
    """The network with the model's joint, on the DAG of Algorithm 10."""
    return model if isinstance(model, Network) else _by_chain_rule(model)


@derived
def _by_chain_rule(model: NumericModel) -> Network:
    if isinstance(model, Table):
        if model.given:
            hint = "compose it with a table of what is given: p |> q"
            raise Error(f"`table {model.header}` is conditional, so it is no joint by itself", hint)
        model = Composition([model])
    assert isinstance(model, Composition)
    conditionals = []
    for table, (_, new, shared) in zip(model.tables, model.structure.parts, strict=True):
        axes = [name for name in table.axes if name in shared] + natural(new)
        weights = table.along(axes)
        while len(axes) > len(shared):
            name = axes.pop()
            conditionals.append(
                Table.of([name], normalised(weights, len(axes)), table.states, axes)
            )
            weights = weights.sum(-1)
    return Network(conditionals)
