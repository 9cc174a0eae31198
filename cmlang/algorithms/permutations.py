"""Orders of a set that do not begin with any of some nested subsets."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from math import factorial


@lru_cache(maxsize=2**16)
def count_orders(size: int, banned: tuple[int, ...]) -> int:
    """`banned` holds the sizes of the subsets, rising. An order is struck off at its first."""
    first_at: list[int] = []
    for stop in (*banned, size):
        struck = (
            count * factorial(stop - ban) for count, ban in zip(first_at, banned, strict=False)
        )
        first_at.append(factorial(stop) - sum(struck))
    return first_at[-1]


def nth_order(layers: Sequence[Sequence[str]], index: int) -> list[str]:
    """The order with this index, where each banned subset is the union of the first few layers."""
    remaining = [list(layer) for layer in layers]
    order: list[str] = []
    while len(remaining) > 1:
        for level in reversed(range(len(remaining))):
            # After a name of this layer, only the subsets that hold the layer can still be met.
            merged = [
                [name for layer in remaining[: level + 1] for name in layer],
                *remaining[level + 1 :],
            ]
            sizes = [total - 1 for total in accumulate(map(len, merged))]
            each = count_orders(sizes[-1], tuple(sizes[:-1]))
            if index < each * len(remaining[level]):
                choice, index = divmod(index, each)
                order.append(remaining[level][choice])
                merged[0].remove(order[-1])
                remaining = merged
                break
            index -= each * len(remaining[level])
    (free,) = remaining
    while free:
        index, choice = divmod(index, len(free))
        order.append(free.pop(choice))
    return order
