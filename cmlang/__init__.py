"""A small language for the independence structure of probabilistic models.

Each command of the language is a function here, with the model first:

>>> import cmlang
>>> cmlang.dsep(cmlang.Dag([("a", "c"), ("b", "c")]), "a", "b", given="c")
False

Names are imported on first use, so that a structural query never waits for numpy.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

__version__ = "0.1.0"

_HOMES = {
    "AssertionFailed": "errors",
    "Error": "errors",
    "Dag": "models.graphs",
    "Graph": "models.graphs",
    "Pdag": "models.graphs",
    "Listing": "models.listing",
    "Model": "models.base",
    "Path": "models.path",
    "Reason": "models.report",
    "Structure": "models.structure",
    "Triple": "models.triple",
    "Script": "models.script",
    "Table": "models.table",
    "Network": "models.network",
    "Composition": "models.composition",
    "Configuration": "models.marginals",
    "Marginals": "models.marginals",
    "Rows": "models.rows",
    "Session": "language.session",
    "show": "models.notation",
    "why": "language.reasons",
}

# What IPython and Sphinx look for in an extension.
_HOOKS = {"load_ipython_extension": "frontends.ipython", "setup": "frontends.sphinx"}

if TYPE_CHECKING:
    from cmlang.api import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        if name == "__all__":
            return [name for name in __dir__() if name != "help"]
        if home := _HOMES.get(name) or _HOOKS.get(name):
            value = getattr(import_module(f"cmlang.{home}"), name)
        elif _may_be_command(name) and (command := _registry().find(name)):
            value = command.function
        else:
            raise AttributeError(f"module 'cmlang' has no attribute {name!r}")
        globals()[name] = value
        return value

    def __dir__() -> list[str]:
        return [*_HOMES, *_registry().all_names()]

    def _may_be_command(name: str) -> bool:
        """`from cmlang import limits` asks here first, and must not load every command."""
        return name.isalpha() and find_spec(f"cmlang.{name}") is None

    def _registry() -> object:
        return import_module("cmlang.language.registry")
