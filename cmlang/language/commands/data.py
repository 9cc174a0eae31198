"""From a model to data, and from data or chance to a model."""

from numbers import Real

from cmlang.algorithms import sampling
from cmlang.algorithms.estimation import fitted
from cmlang.errors import Error
from cmlang.files import read_source
from cmlang.formats import data_csv
from cmlang.language.commands.checks import file_path, whole_number
from cmlang.language.commands.numeric_checks import network_in, shape_for_tables
from cmlang.language.commands.probabilities import EXAMPLE
from cmlang.language.registry import AnyModel, DeclaredStates, File, Word, command
from cmlang.models.base import NumericModel, kind_of
from cmlang.models.names import checked_name, spell
from cmlang.models.notation import show
from cmlang.models.rows import Rows
from cmlang.models.table import checked_states


@command("a -> b; random seed: 1")
def random(model: AnyModel, states: DeclaredStates | None = None, *, seed: int = 0) -> NumericModel:
    """The model with random tables, none of which has a 0. One seed always gives the same.

    A model without numbers goes by the declared `states`, and takes any other variable as binary.
    """
    shape = shape_for_tables(model)
    known = checked_states(
        shape.variables, model.states if isinstance(model, NumericModel) else states
    )
    return sampling.random_model(shape, known, whole_number(seed, "the seed"))


@command(f"{EXAMPLE}; sample 4 seed: 1")
def sample(model: AnyModel, n: int, *, seed: int = 0) -> Rows:
    """N cases drawn from the model, which `save` writes as CSV. One seed always gives the same."""
    count, start = whole_number(n, "the number of rows"), whole_number(seed, "the seed")
    return sampling.sampled(network_in(model), count, start)


@command(f'{EXAMPLE}; save "d.csv" (sample 100); fit "d.csv" (a -> b) pseudocount: 1')
def fit(
    model: AnyModel,
    file: File,
    states: DeclaredStates | None = None,
    *,
    pseudocount: float = 0,
    counts: Word | None = None,
) -> NumericModel:
    """The model with tables counted from a CSV file, whose header names the variables.

    `pseudocount` is added to each cell, and `counts` names a column that says how many cases each
    row stands for. The states are the model's own, or else the declared ones, or else those in the
    file. Notes tell of missing cells and unseen configurations.
    """
    shape = shape_for_tables(model)
    is_number = isinstance(pseudocount, Real) and not isinstance(pseudocount, bool)
    if not is_number or not 0 <= pseudocount <= 1e100:
        found = show(pseudocount) if is_number else kind_of(pseudocount)
        raise Error(
            f"the pseudo-count must be a number from 0 to 1e100, and not {found}",
            culprit="pseudocount",
        )
    declared = model.states if isinstance(model, NumericModel) else states or {}
    known = checked_states([name for name in shape.variables if name in declared], declared)
    if counts is not None and (counts := checked_name(counts)) in shape.scope:
        raise Error(f"`{spell(counts)}` is a variable of the model, so it cannot hold the counts")
    rows, weights = data_csv.read(read_source(file_path(file)), shape.variables, known, counts)
    return fitted(shape, rows, float(pseudocount), weights)
