"""Ctrl-C, let through only where it can do no harm."""

import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import copy_context
from threading import Timer
from traceback import walk_stack
from types import FrameType
from typing import TypeVar

from cmlang.language.scope import Scope

_T = TypeVar("_T")
# A library that is half imported stays broken, and a change half taken back stays lost.
_DELICATE_MODULES = ("importlib._bootstrap", Scope.__module__)
_RETRY_SECONDS = 0.05


@contextmanager
def guarded() -> Iterator[None]:
    """In this block, Ctrl-C stops only what runs under `interruptibly`."""
    previous = signal.signal(signal.SIGINT, _on_interrupt)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)


def interruptibly(action: Callable[[], _T]) -> _T:
    """The action gets its own context variables, since it may be stopped before it resets one."""
    return copy_context().run(action)


def _on_interrupt(number: int, innermost: FrameType | None) -> None:
    if isinstance(sys.exception(), KeyboardInterrupt):  # An earlier one is being cleared up.
        return
    is_delicate = False
    for frame, _ in walk_stack(innermost):
        is_delicate |= frame.f_globals.get("__name__") in _DELICATE_MODULES
        if frame.f_code is interruptibly.__code__:
            if not is_delicate:
                raise KeyboardInterrupt
            retry = Timer(_RETRY_SECONDS, signal.raise_signal, [number])
            retry.daemon = True
            retry.start()
            return
