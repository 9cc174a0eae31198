"""What a failed `assert` reports."""

from cmlang.errors import AssertionFailed, Error
from cmlang.language import syntax
from cmlang.language.evaluation import Evaluator
from cmlang.models.listing import Listing
from cmlang.models.notation import show
from cmlang.models.report import Reason

_LONGEST_SHOWN = 2000


def failure(assertion: syntax.Assertion, evaluator: Evaluator) -> AssertionFailed | None:
    """`None` if the test holds. Otherwise both sides of a comparison, or a verdict's reason."""
    test, wanted = syntax.unbracketed(assertion.test), True
    while isinstance(test, syntax.Negation):
        wanted ^= bool(test.times % 2)
        test = syntax.unbracketed(test.test)
    if isinstance(test, syntax.Comparison):
        try:
            verdict, left, right = evaluator.compare(test)
        except Error as error:
            raise error.at(test) from None
        if verdict == wanted:
            return None
        message = (
            f"the comparison is {show(verdict)}\nleft:  {_brief(left)}\nright: {_brief(right)}"
        )
    elif evaluator.verdict(test) == wanted:
        return None
    else:
        reason = _reason(test, evaluator)
        message = f"this is {show(not wanted)}" + ("" if reason is None else f"\n{_brief(reason)}")
    return AssertionFailed(message).at(test).within(evaluator.source)


def _reason(test: syntax.Expression, evaluator: Evaluator) -> Reason | None:
    call = test.call if isinstance(test, syntax.Why) else evaluator.as_call(test)
    try:
        return None if call is None else evaluator.why(call)
    except Error:  # The reason is past a limit, or there is none. The failure stands.
        return None


def _brief(value: object) -> str:
    text = value.preview(20) if isinstance(value, Listing) else show(value)
    return text if len(text) <= _LONGEST_SHOWN else f"{text[:_LONGEST_SHOWN]}…"
