"""Questions that the numbers of a model answer."""

from cmlang.algorithms import inference, information
from cmlang.algorithms.networks import as_network, joint_table
from cmlang.errors import Error
from cmlang.language.commands.numeric_checks import (
    as_numeric,
    listed,
    names_and_states,
    network_in,
    states_only,
)
from cmlang.language.registry import AnyModel, Evidence, Variables, command
from cmlang.models.marginals import Configuration, Marginals
from cmlang.models.names import braces, spell
from cmlang.models.table import Table
from cmlang.models.triple import check_disjoint

EXAMPLE = "M = table a { 0.2 0.8 } |> table b | a { 0.9 0.1; 0.3 0.7 }"


@command(f"{EXAMPLE}; prob a | b = 1")
def prob(model: AnyModel, query: Evidence, given: Evidence = ()) -> Table | float:
    """The distribution of some variables, or the probability of some states.

    `prob D | A = yes` is a table, `prob D = yes` a number, and `prob D | A` a conditional table.
    """
    network = network_in(model)
    variables, event = names_and_states(network, query)
    conditions, evidence = names_and_states(network, given)
    if event and not variables and not conditions:
        return inference.probability(network, event, evidence)
    if event:
        name = (variables or conditions)[0]
        hint = "give each variable a state for a number, or none before the bar for a table"
        raise Error(f"`{spell(name)}` needs a state here", hint, culprit=name)
    if not variables:
        raise Error("`prob` needs at least one variable")
    if conditions:
        check_disjoint(frozenset(variables), frozenset(), frozenset(conditions))
    return inference.posterior(network, variables, evidence, conditions)


@command(f"{EXAMPLE}; marginals | b = 1")
def marginals(model: AnyModel, given: Evidence = ()) -> Marginals:
    """The posterior of every variable. An observed one has all its weight on its state."""
    network = network_in(model)
    columns = [(name,) for name in network.variables]
    tables = inference.marginal_tables(network, columns, states_only(network, given))
    return Marginals(dict(zip(network.variables, tables, strict=True)))


@command(f"{EXAMPLE}; mpe | b = 0")
def mpe(model: AnyModel, given: Evidence = ()) -> Configuration:
    """The most probable configuration of all the variables, with its posterior probability."""
    network = network_in(model)
    return inference.most_probable(network, states_only(network, given))


@command(f"{EXAMPLE}; joint")
def joint(model: AnyModel) -> Table:
    """The whole distribution, as one table."""
    return joint_table(as_numeric(model))


@command(f"{EXAMPLE}; entropy b | a")
def entropy(model: AnyModel, x: Variables | None = None, given: Evidence = ()) -> float:
    """The entropy of X in bits, or of all the variables that are not given."""
    network = network_in(model)
    conditions, evidence = names_and_states(network, given)
    fixed = frozenset([*conditions, *evidence])
    names = listed(network, network.scope - fixed if x is None else x)
    check_disjoint(frozenset(names), frozenset(), fixed)
    return information.entropy(network, names, conditions, evidence)


@command(f"{EXAMPLE}; mi a, b")
def mi(model: AnyModel, x: Variables, y: Variables, given: Evidence = ()) -> float:
    """The mutual information of X and Y, in bits."""
    network = network_in(model)
    conditions, evidence = names_and_states(network, given)
    one, other = listed(network, x), listed(network, y)
    check_disjoint(frozenset(one), frozenset(other), frozenset([*conditions, *evidence]))
    return information.mutual_information(network, one, other, conditions, evidence)


@command("kl (table a { 1/2 1/2 }) (table a { 1/4 3/4 })")
def kl(m: AnyModel, n: AnyModel) -> float:
    """The Kullback-Leibler divergence of N from M, in bits: the mean under M of log M / N.

    Where it is infinite, an error names states that M allows and N does not.
    """
    one, other = as_numeric(m), as_numeric(n)
    if one.scope != other.scope:
        raise Error(
            f"the variables differ: only one of the models has {braces(one.scope ^ other.scope)}"
        )
    return information.divergence(as_network(one), as_network(other))
