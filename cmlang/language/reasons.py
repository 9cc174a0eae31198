"""`why`, for Python."""

from collections.abc import Callable
from typing import Any, ParamSpec

from cmlang.errors import Error
from cmlang.language import registry
from cmlang.language.commands.checks import explainer

_P = ParamSpec("_P")


def why(command: Callable[_P, object], *args: _P.args, **kwargs: _P.kwargs) -> Any:
    """The answer of `command(*args, **kwargs)` as a `Reason`: its `verdict`, and the grounds."""
    entry = registry.find(getattr(command, "__name__", ""))
    if entry is None or entry.function is not command:
        raise Error("`why` takes a command first", "as in why(cmlang.dsep, g, 'a', 'b')")
    return explainer(entry)(*args, **kwargs)
