"""A bar on the terminal, for work that turns out to be long."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextvars import ContextVar
from time import monotonic
from typing import TypeVar

_T = TypeVar("_T")
_PATIENCE_SECONDS = 1.0
_LOOK = "{desc}: {percentage:3.0f}%|{bar}| {remaining} left"

_showing: ContextVar[bool] = ContextVar("showing", default=False)


def progress(items: Sequence[_T], label: str, costs: Sequence[int] | None = None) -> Iterable[_T]:
    """The items. `costs` says how much work each is, if they differ.

    The bar goes when the loop ends, however it ends. A loop inside another shows none.
    """
    if _showing.get() or sys.stderr is None or not sys.stderr.isatty():
        return items
    return _watched(items, label, costs or [1] * len(items))


def _watched(items: Sequence[_T], label: str, costs: Sequence[int]) -> Iterator[_T]:
    deadline, done, bar = monotonic() + _PATIENCE_SECONDS, 0, None
    try:
        for item, cost in zip(items, costs, strict=True):
            if bar is None and monotonic() > deadline:
                from tqdm import tqdm

                bar = tqdm(
                    desc=label, total=sum(costs), initial=done, leave=False, bar_format=_LOOK
                )
                _showing.set(True)
            yield item
            done += cost
            if bar is not None:
                bar.update(cost)
    finally:
        if bar is not None:
            _showing.set(False)
            bar.close()
