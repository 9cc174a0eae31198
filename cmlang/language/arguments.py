"""From what is written in a call to the arguments of a command's function."""

from collections.abc import Mapping, Set
from os.path import expanduser
from typing import TYPE_CHECKING

from cmlang.errors import Error, did_you_mean
from cmlang.formats.graph_text import Draft, variable
from cmlang.language.commands.checks import as_model
from cmlang.language.parser import unquote
from cmlang.language.registry import GATHERING, Command, Parameter, Role
from cmlang.language.syntax import (
    Braces,
    Call,
    Chain,
    Constant,
    Expression,
    List,
    Name,
    Number,
    State,
)
from cmlang.models.base import Model, Value, kind_of
from cmlang.models.graphs import MixedGraph
from cmlang.models.names import counted, natural, quoted, spell
from cmlang.models.notation import show
from cmlang.models.triple import Triple

if TYPE_CHECKING:
    from cmlang.language.evaluation import Evaluator


def arguments_of(
    call: Call, command: Command, evaluator: "Evaluator", with_model: bool = True
) -> dict[str, object]:
    """The keyword arguments for a call. A script's step is read without its model."""
    reader = _Reader(command, evaluator)
    nodes = list(call.arguments)
    values: dict[str, object] = {}
    if "model" in command.parameters and with_model:
        values["model"] = reader.take_model(call, nodes)
    elif call.model is not None:
        raise Error(f"`{command.name}` takes no `in` here", reader.usage).at(call.model)
    for parameter, written in reader.match(call, nodes):
        values[parameter.name] = reader.read(parameter.role, written)
    for parameter in command.parameters.values():
        if parameter.role is Role.STATES:
            values[parameter.name] = evaluator.scope.states
        elif parameter.role is Role.SESSION:
            values[parameter.name] = evaluator.session
        elif parameter.required and parameter.name not in values and parameter.name != "model":
            wanted = (
                f"{parameter.name}:"
                if parameter.name in command.options
                else parameter.name.upper()
            )
            raise Error(f"`{command.name}` needs {wanted}", reader.usage)
    return values


class _Reader:
    def __init__(self, command: Command, evaluator: "Evaluator") -> None:
        self.command = command
        self.evaluator = evaluator
        self.known: Set[str] = evaluator.known()
        self._values: dict[int, object] = {}

    @property
    def usage(self) -> str:
        return f"it is written `{self.command.usage}`"

    def _value(self, node: Expression) -> object:
        """The last argument may be needed twice, first to see whether it is the model."""
        if node.start not in self._values:
            self._values[node.start] = self.evaluator.value(node, self.known)
        return self._values[node.start]

    def take_model(self, call: Call, nodes: list[Expression]) -> object:
        """The model after `in`, or the last argument if that is one, or else the current model."""
        role = self.command.parameters["model"].role
        node = call.model or (nodes.pop() if nodes and self._ends_in_model(nodes) else None)
        model = self.evaluator.scope.current.model if node is None else self.read(role, [node])
        if node is None and model is None:
            hint = "declare one first, as in `a -> b`, or name one with `in`"
            raise Error("there is no current model", hint).at(call.name)
        if isinstance(model, Model):
            self.known = model.scope
        return model

    def _ends_in_model(self, nodes: list[Expression]) -> bool:
        wanted, last = self.command.arguments, nodes[-1]
        if len(nodes) <= sum(parameter.required for parameter in wanted):
            return False
        beyond = len(nodes) > len(wanted) and not self.command.gathers
        takes_variables = bool(wanted) and wanted[-1].role in (*GATHERING, Role.VARIABLE)
        if isinstance(last, Name):
            bound = None if last.quoted else self.evaluator.scope.bindings.get(last.text)
            if beyond:
                return isinstance(bound, Value) or not takes_variables
            if not takes_variables:
                return not last.quoted and not isinstance(bound, str)
            return isinstance(bound, Model) and last.text not in self.known
        if isinstance(last, Braces | List | Chain | State | Number) and takes_variables:
            return False
        return beyond or not takes_variables or isinstance(self._value(last), Model)

    def match(
        self, call: Call, nodes: list[Expression]
    ) -> list[tuple[Parameter, list[Expression]]]:
        """Each parameter that is written, with its part of the call."""
        command = self.command
        groups = [nodes] if self.command.gathers and nodes else [[node] for node in nodes]
        if len(groups) > len(command.arguments):
            message = f"`{command.name}` takes {counted(len(command.arguments), 'argument')}"
            message += " and a model" * ("model" in command.parameters)
            hint = f"{self.usage}; put a set in {{ }}, and a command or a structure in ( )"
            raise Error(message, hint).at(nodes[len(command.arguments)])
        matched = list(zip(command.arguments, groups, strict=False))
        if call.given:
            if "given" not in command.parameters:
                raise Error(f"`{command.name}` takes no `|`", self.usage).at(call.given[0])
            matched.append((command.parameters["given"], call.given))
        for name, node in call.options:
            if name.text not in command.options:
                hint = did_you_mean(name.text, command.options) or self.usage
                raise Error(f"`{command.name}` has no option `{name.text}`", hint).at(name)
            matched.append((command.options[name.text], [node]))
        return matched

    def read(self, role: Role, nodes: list[Expression]) -> object:
        node = nodes[0]
        try:
            match role:
                case Role.VARIABLES:
                    return self._variables(nodes)
                case Role.VARIABLE:
                    return self._one_variable(node)
                case Role.ORDER:
                    return self._order(node)
                case Role.EVIDENCE:
                    return self._evidence(nodes)
                case Role.LINKS:
                    return [item for each in nodes for item in self._links(each)]
                case Role.WORD:
                    return node.text if isinstance(node, Name) else self._text(node)
                case Role.FILE:
                    return self.evaluator.source.folder / self._file(node)
                case Role.MODEL if isinstance(node, Name) and type(self._value(node)) is str:
                    raise Error(f"no model is named `{spell(node.text)}`", self.usage)
                case Role.MODEL:
                    return as_model(self._value(node))
            return self._value(node)
        except Error as error:
            raise error.at(node) from None

    def _variables(self, nodes: list[Expression]) -> list[str] | Triple:
        """The variables in the order written. A triple passes through, for `dsep`."""
        names: list[str] = []
        for node in nodes:
            value = self._variable_value(node)
            if isinstance(value, Triple) and len(nodes) == 1:
                return value
            names += _names(value, node)
        return names

    def _variable_value(self, node: Expression) -> object:
        if isinstance(node, Number):
            raise Error("expected a variable", f"as a name it is {quoted(node.text)}").at(node)
        if not isinstance(node, Name):
            return self._value(node)
        bound = None if node.quoted else self.evaluator.scope.bindings.get(node.text)
        if isinstance(bound, Triple | tuple | Mapping) and node.text not in self.known:
            return bound
        return self.evaluator.variable_or_set(node, self.known)

    def _one_variable(self, node: Expression) -> str:
        names = _names(self._variable_value(node), node)
        if len(names) != 1:
            raise Error(f"expected one variable, but this has {len(names)}")
        return names[0]

    def _order(self, node: Expression) -> object:
        if isinstance(node, List) and all(isinstance(item, Name) for item in node.items):
            return [variable(item) for item in node.items if isinstance(item, Name)]
        value = self._value(node)
        if not isinstance(value, tuple):
            raise Error(f"expected a list, but this is {kind_of(value)}", "write [a, b, c]")
        return value

    def _evidence(self, nodes: list[Expression]) -> dict[str, str | None]:
        evidence: dict[str, str | None] = {}
        for node in nodes:
            named = node.variable if isinstance(node, State) else node
            value = self._variable_value(named)
            stated = (
                value if isinstance(value, Mapping) and kind_of(value) == "a configuration" else {}
            )
            for name in stated or _names(value, named):
                state = variable(node.state) if isinstance(node, State) else stated.get(name)
                if evidence.setdefault(name, state) != state:
                    raise Error(f"`{spell(name)}` comes twice, with different states").at(node)
        return evidence

    def _links(self, node: Expression) -> list[object]:
        if isinstance(node, Chain):
            return list(Draft([node]).links)
        if isinstance(node, List):
            hint = "a mark is added with a block: add dag { x [latent] }"
            raise Error("expected arrows or variables, but this is a list", hint).at(node)
        value = self._variable_value(node)
        return [value] if isinstance(value, MixedGraph) else list(_names(value, node))

    def _text(self, node: Expression) -> str:
        value = self._value(node)
        if not isinstance(value, str):
            raise Error(f"expected a name, but this is {kind_of(value)}", self.usage)
        return value

    def _file(self, node: Expression) -> str:
        """A path is taken as it was typed: a file system need not compare names in NFC."""
        if not isinstance(node, Name) or not (node.quoted or self.evaluator.is_free(node)):
            return self._text(node)
        typed = self.evaluator.source.text[node.start : node.end]
        path = unquote(typed) if node.quoted else typed
        if not path:
            raise Error("the file name is empty")
        if not path.isprintable() and "\\" in typed:
            hint = "a backslash starts an escape: write it twice, or use /"
            raise Error("this file name has a control character", hint)
        return expanduser(path)


def _names(value: object, node: Expression) -> list[str]:
    if isinstance(value, str):
        return [value]
    if isinstance(value, frozenset | tuple) and all(isinstance(item, str) for item in value):
        return list(value) if isinstance(value, tuple) else natural(value)
    hint = f'the variable is written "{show(value)}"' if isinstance(node, Constant) else None
    raise Error(f"expected variables, but this is {kind_of(value)}", hint).at(node)
