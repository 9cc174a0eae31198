"""The product of conditionals that a model stands for."""

from cmlang.algorithms.conversion import factors
from cmlang.language.commands.checks import as_directed
from cmlang.language.registry import AnyModel, command, explains
from cmlang.models.report import Reason, aligned, check_report_size
from cmlang.models.summaries import Factorization, conditional
from cmlang.models.triple import Triple


@command("a -> c <- b; c -> d; factorization")
def factorization(model: AnyModel) -> Factorization:
    """The joint distribution as a product of conditionals."""
    return Factorization(tuple((new, shared) for _, new, shared in factors(as_directed(model))))


class ChainRule(Reason):
    """`steps` holds each factor of the chain rule, as its variables and all those before them."""

    verdict: Factorization
    steps: tuple[tuple[frozenset[str], frozenset[str]], ...]

    def __str__(self) -> str:
        rows = []
        for (new, earlier), (_, given) in zip(self.steps, self.verdict.factors, strict=True):
            if earlier != given:
                because = f"by {Triple(new, earlier - given, given)}"
                rows.append(
                    [f"  {conditional(new, earlier)}", f"= {conditional(new, given)}", because]
                )
        chain = " ".join(conditional(*step) for step in self.steps)
        return f"{self.verdict}\n  chain rule: {chain}\n{aligned(rows) or '  no factor simplifies'}"


@explains(factorization)
def _why_factorization(model: AnyModel) -> ChainRule:
    product = factorization(model)
    check_report_size(len(product.factors) * len(as_directed(model).scope), "the chain rule")
    steps, earlier = [], frozenset[str]()
    for new, _ in product.factors:
        steps.append((new, earlier))
        earlier |= new
    return ChainRule(product, tuple(steps))
