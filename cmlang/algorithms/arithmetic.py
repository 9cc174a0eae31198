"""Sums and products of probabilities, as they are or as logarithms.

Work is done in plain numbers. If one of them underflows, it is done again in logarithms.
"""

from collections.abc import Callable
from itertools import groupby
from math import prod, ulp
from typing import Any, NamedTuple, TypeVar

import numpy as np

from cmlang.models.cells import Array, normalised

_T = TypeVar("_T")
_LEAST = ulp(0.0)
_LARGE_CELLS = 2**10
_SHORT_CELLS = 32


class Arithmetic(NamedTuple):
    times: np.ufunc
    over: np.ufunc
    total: Callable[[Array, Any], Array]  # Along an axis, or a tuple of them.
    one: float
    least: float  # Dividing by this, in place of zero, makes 0 / 0 equal 0.
    in_logs: bool

    def enter(self, values: Array) -> Array:
        return np.log(values) if self.in_logs else values

    def log(self, weight: Array) -> float:
        with np.errstate(divide="ignore"):
            return float(weight if self.in_logs else np.log(weight))

    def is_possible(self, weights: Array) -> Any:
        return weights >= self.least

    def distribution(self, weights: Array, given: int = 0) -> Array:
        """The weights as plain numbers that sum to 1 for each state of the first `given` axes."""
        if not self.in_logs:
            return normalised(weights, given)
        largest = weights.max(tuple(range(given, weights.ndim)), keepdims=True, initial=self.least)
        scaled = normalised(np.exp(weights - largest), given)
        return np.maximum(scaled, _LEAST * self.is_possible(weights))  # type: ignore[no-any-return]


def _plain_total(values: Array, axes: Any) -> Array:
    """numpy is slow to sum a large array over short inner axes. Products with ones are not."""
    if not axes or values.size < _LARGE_CELLS:
        return np.add.reduce(values, axes)  # type: ignore[no-any-return]
    shape, gone = values.shape, {axes % values.ndim} if isinstance(axes, int) else axes
    before, after = 1, values.size
    for is_summed, run in groupby(range(len(shape)), gone.__contains__):
        length = prod(shape[axis] for axis in run)
        after //= length
        if not is_summed:
            before *= length
        elif after == 1 or length * after <= _SHORT_CELLS:
            values = values.reshape(before, -1) @ _stacked_identities(length, after)
        else:
            values = np.ones(length) @ values.reshape(before, length, after)
    return values.reshape([size for axis, size in enumerate(shape) if axis not in gone])


def _stacked_identities(count: int, size: int) -> Array:
    stack = np.zeros((count, size * size))
    stack[:, :: size + 1] = 1
    return stack.reshape(-1, size)


def _log_total(logs: Array, axes: Any) -> Array:
    largest = logs.max(axes, keepdims=True, initial=LOGS.least)
    scaled = logs - largest
    return np.log(np.exp(scaled, out=scaled).sum(axes)) + largest.squeeze(axes)  # type: ignore[no-any-return]


PLAIN = Arithmetic(np.multiply, np.divide, _plain_total, 1.0, _LEAST, in_logs=False)
LOGS = Arithmetic(np.add, np.subtract, _log_total, 0.0, -1e300, in_logs=True)
BEST = LOGS._replace(total=np.maximum.reduce)


def without_underflow(work: Callable[[Arithmetic], _T]) -> tuple[_T, Arithmetic]:
    """The result of the work, and the arithmetic that its numbers are in."""
    try:
        with np.errstate(under="raise"):
            return work(PLAIN), PLAIN
    except FloatingPointError:
        pass
    with np.errstate(divide="ignore", under="ignore"):
        return work(LOGS), LOGS
