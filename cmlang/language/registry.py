"""The table of commands. Dispatch, help, completion and `cmlang.<name>` all read it.

A command is a typed function under `@command`. Its signature says how it is written:

- `model`, the first parameter, is given last, or with `in`, or is the current model;
- `given` is what follows `|`;
- keyword-only parameters are options;
- the others are its arguments, in order.

The annotation of each gives its `Role`: how the language reads what is written there. The
function checks its own arguments, so Python callers get the same errors.
"""

from collections.abc import Callable, Iterable, Mapping
from enum import Enum, auto
from functools import cached_property
from importlib import import_module
from os import PathLike
from typing import Annotated, Any, NamedTuple, TypeAlias, TypeVar, get_args, get_origin

from cmlang.models.base import Model
from cmlang.models.graphs import Link, MixedGraph, Pair
from cmlang.models.report import Reason

# The modules under `commands`. They are imported in this order, until the wanted name is found,
# so those that need numpy come last.
TOPICS: Mapping[str, tuple[str, ...]] = {
    "Basics": ("basics", "storage"),
    "Graphs": ("graphs", "factorization"),
    "Structures": ("structures", "conversions"),
    "Independence": ("separation", "equivalence", "separators", "differences"),
    "Transformations": ("transformations", "classes"),
    "Causal": ("causal",),
    "Pictures": ("drawing",),
    "Probabilities": ("probabilities", "numeric_verdicts", "compositions", "data"),
}


class Role(Enum):
    VALUE = auto()  # Any expression. A parameter with a plain annotation has this role.
    MODEL = auto()
    VARIABLE = auto()
    VARIABLES = auto()
    ORDER = auto()
    EVIDENCE = auto()  # Variables, each with or without `= state`.
    LINKS = auto()  # Arrows, edges and variables.
    WORD = auto()  # A name that stands for itself.
    FILE = auto()
    STATES = auto()  # Not written: the session's declared states.
    SESSION = auto()  # Not written.


GATHERING = (Role.VARIABLES, Role.EVIDENCE, Role.LINKS)

_Piece: TypeAlias = str | Pair | Link | MixedGraph
AnyModel: TypeAlias = Annotated[Model | frozenset[str] | set[str], Role.MODEL]
Variable: TypeAlias = Annotated[str, Role.VARIABLE]
Variables: TypeAlias = Annotated[str | Iterable[str], Role.VARIABLES]
Order: TypeAlias = Annotated[Iterable[str], Role.ORDER]
Evidence: TypeAlias = Annotated[str | Iterable[str] | Mapping[str, str | None], Role.EVIDENCE]
Links: TypeAlias = Annotated[_Piece | Iterable[_Piece], Role.LINKS]
Word: TypeAlias = Annotated[str, Role.WORD]
File: TypeAlias = Annotated[str | PathLike[str], Role.FILE]
DeclaredStates: TypeAlias = Annotated[Mapping[str, Iterable[str]], Role.STATES]


class Parameter(NamedTuple):
    name: str
    role: Role
    required: bool
    annotation: object


class Command:
    def __init__(self, function: Callable[..., Any], example: str, selects: bool) -> None:
        self.function = function
        self.name = function.__name__
        self.example = example
        self.selects = selects  # As a statement, its result becomes the current model.
        self.gives_value = function.__annotations__["return"] is not None
        self.aliases: tuple[str, ...] = ()
        self.explain: Callable[..., Reason] | None = None

    @property
    def topic(self) -> str:
        module = self.function.__module__.rpartition(".")[2]
        return next(topic for topic, modules in TOPICS.items() if module in modules)

    @property
    def description(self) -> str:
        from inspect import getdoc

        return getdoc(self.function) or ""

    @property
    def summary(self) -> str:
        return self.description.partition("\n")[0]

    @cached_property
    def parameters(self) -> Mapping[str, Parameter]:
        from inspect import signature

        return {
            name: Parameter(name, _role(p.annotation), p.default is p.empty, p.annotation)
            for name, p in signature(self.function).parameters.items()
        }

    @cached_property
    def arguments(self) -> list[Parameter]:
        return self._written(list(self.parameters.values())[: self.function.__code__.co_argcount])

    @cached_property
    def gathers(self) -> bool:
        """Whether its one parameter takes all arguments: `ancestors a, b` is `ancestors {a, b}`."""
        return len(self.arguments) == 1 and self.arguments[0].role in GATHERING

    @cached_property
    def options(self) -> Mapping[str, Parameter]:
        keyword_only = list(self.parameters.values())[self.function.__code__.co_argcount :]
        return {option.name: option for option in self._written(keyword_only)}

    @staticmethod
    def _written(parameters: list[Parameter]) -> list[Parameter]:
        unwritten = (Role.STATES, Role.SESSION)
        return [
            p for p in parameters if p.name not in ("model", "given") and p.role not in unwritten
        ]

    @property
    def usage(self) -> str:
        """How the command is written, with what may be left out in square brackets."""

        def shown(parameter: Parameter, before: str = "") -> str:
            text = before + ("…" if before.endswith(": ") else parameter.name.upper())
            return text if parameter.required else f"[{text}]"

        words = [self.name, *map(shown, self.arguments)]
        if "given" in self.parameters:
            words.append(shown(self.parameters["given"], "| "))
        words += [shown(option, f"{name}: ") for name, option in self.options.items()]
        if "model" in self.parameters:
            words.append("[in MODEL]" if len(words) > 1 else "[MODEL]")
        return " ".join(words)


def _role(annotation: object) -> Role:
    """The role in an annotation such as `Variables` or `Variables | None`."""
    for part in (annotation, *get_args(annotation)):
        if get_origin(part) is Annotated:
            return Role(get_args(part)[1])
    return Role.VALUE


_commands: dict[str, Command] = {}
_unread = [module for modules in TOPICS.values() for module in modules]
_F = TypeVar("_F", bound=Callable[..., Any])
_E = TypeVar("_E", bound=Callable[..., Reason])


def command(
    example: str, aliases: tuple[str, ...] = (), selects: bool = False
) -> Callable[[_F], _F]:
    """Declare a command. The example is source that runs in a fresh session."""

    def declare(function: _F) -> _F:
        entry = Command(function, example, selects)
        entry.aliases = aliases
        _commands.update(dict.fromkeys((entry.name, *aliases), entry))
        return function

    return declare


def explains(function: Callable[..., Any]) -> Callable[[_E], _E]:
    """Declare what `why` gives for a command. It takes the command's own arguments."""

    def declare(explain: _E) -> _E:
        _commands[function.__name__].explain = explain
        return explain

    return declare


def find(name: str) -> Command | None:
    while name not in _commands and _unread:
        _read_next_module()
    return _commands.get(name)


def all_commands() -> list[Command]:
    """Each command once, in the order of the topics."""
    while _unread:
        _read_next_module()
    modules = [f"cmlang.language.commands.{name}" for names in TOPICS.values() for name in names]
    return sorted(
        dict.fromkeys(_commands.values()), key=lambda c: modules.index(c.function.__module__)
    )


def all_names() -> list[str]:
    return [name for entry in all_commands() for name in (entry.name, *entry.aliases)]


def _read_next_module() -> None:
    module = _unread[0]
    import_module(f"cmlang.language.commands.{module}")
    if module in _unread:  # Another thread may have been quicker.
        _unread.remove(module)
