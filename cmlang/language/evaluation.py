"""From an expression to its value. Evaluating never changes the scope."""

from collections.abc import Set
from typing import TYPE_CHECKING, Any

from cmlang.errors import Error, did_you_mean
from cmlang.formats.graph_text import Draft, variable
from cmlang.language import literals, registry, syntax
from cmlang.language.arguments import arguments_of
from cmlang.language.commands.checks import as_structure, explainer
from cmlang.language.comparison import compare, rounds_to
from cmlang.language.registry import Command
from cmlang.language.syntax import Call, Chain, Expression, Name
from cmlang.models.base import Model, NumericModel, Value, kind_of
from cmlang.models.graphs import GRAPH_KINDS, NOBODY
from cmlang.models.listing import Listing
from cmlang.models.names import quoted, spell
from cmlang.models.notation import show
from cmlang.models.path import Path
from cmlang.models.report import Reason
from cmlang.models.structure import Structure
from cmlang.source import Source

if TYPE_CHECKING:
    from cmlang.language.session import Session


class Evaluator:
    """Evaluates the expressions of one source, in the scope of a session."""

    def __init__(self, session: "Session", source: Source) -> None:
        self.session = session
        self.scope = session.scope
        self.source = source

    def value(self, node: Expression, known: Set[str] | None = None) -> object:
        """`known` holds the variables that a name could mean: by default, the current model's."""
        try:
            return self._value(node, self.known() if known is None else known)
        except Error as error:
            raise _placed(error, node) from None

    def known(self) -> frozenset[str]:
        model = self.scope.current.model
        return NOBODY if model is None else model.scope

    def _value(self, node: Expression, known: Set[str]) -> object:
        match node:
            case Name():
                return self._name(node, known)
            case Call():
                if not self.command(node).gives_value:
                    raise Error(f"`{node.name.text}` gives no value, so it must stand alone")
                return self.call(node)
            case syntax.Angles():
                return literals.column_or_triple(node)
            case syntax.Braces():
                return _set_or_family(self._items(node.items, known))
            case syntax.List():
                return _list(self._items(node.items, known))
            case syntax.Number():
                return literals.number(node)
            case syntax.Constant():
                return node.value
            case syntax.Bracketed():
                return self.value(node.inner, known)
            case syntax.Sequence():
                return self._sequence(node)
            case Chain():
                return literals.graph_of(node)
            case syntax.Why():
                return self.why(node.call)
            case syntax.Comparison():
                return self.compare(node)[0]
            case syntax.Negation():
                return self.verdict(node.test) != bool(node.times % 2)
            case syntax.State():
                raise Error("this command takes no states", "name the variable alone, or use `==`")
            case syntax.TableBlock():
                from cmlang.language.tables import table_of

                return table_of(node, self.scope.states)
            case _ if node.name is not None:
                hint = "leave the name out here, or declare the block on a line of its own"
                raise Error("a block inside an expression has no name", hint).at(node.name)
        return self.block(node)

    def block(self, node: syntax.Declaration) -> Value:
        match node:
            case syntax.GraphBlock():
                literals.refuse_loose_commas(node, self.source.text)
                return Draft(node.items).build(GRAPH_KINDS[node.keyword])
            case syntax.NetworkBlock():
                from cmlang.language.tables import network_of

                return network_of(node, self.scope.states)
        from cmlang.language.scripts import script_of

        return script_of(node, self)

    def as_call(self, node: Expression) -> Call | None:
        """The call that an expression is. A lone name is one if it is an unbound command."""
        node = syntax.unbracketed(node)
        if isinstance(node, Name) and self.is_free(node) and not literals.is_number(node):
            return syntax.bare_call(node) if registry.find(node.text) else None
        return node if isinstance(node, Call) else None

    def is_free(self, name: Name) -> bool:
        return not name.quoted and name.text not in self.scope.bindings

    def command(self, call: Call) -> Command:
        name = call.name
        if not name.quoted and (command := registry.find(name.text)):
            return command
        hint = did_you_mean(name.text, registry.all_names()) or "`help` lists the commands"
        if any(isinstance(argument, Chain) for argument in call.arguments):
            words = [name.text, *(word.text for word in syntax.names_in(call.arguments[0]))][:2]
            hint = f"a name with a space goes in quotes: {quoted(' '.join(words))}"
        elif any(isinstance(argument, syntax.List) for argument in call.arguments):
            hint = "marks go in a block: G = add dag { x [exposure] }"
        elif name.text in self.scope.bindings:
            hint = "join columns with `,` or `|>`, and put a command before its arguments"
        raise Error(f"`{spell(name.text)}` is not a command", hint).at(name)

    def call(self, call: Call) -> object:
        command = self.command(call)
        try:
            return command.function(**arguments_of(call, command, self))
        except Error as error:
            raise _placed(error, call) from None

    def why(self, call: Call) -> Reason:
        command = self.command(call)
        try:
            return explainer(command)(**arguments_of(call, command, self))
        except Error as error:
            raise _placed(error, call) from None

    def verdict(self, node: Expression) -> bool:
        value = self.value(node)
        verdict = value.verdict if isinstance(value, Reason) else value
        if not isinstance(verdict, bool):
            hint = "compare it with something, as in `… == {a}` or `… != none`"
            raise Error(f"expected a verdict, but this is {kind_of(value)}", hint).at(node)
        return verdict

    def compare(self, node: syntax.Comparison) -> tuple[bool, object, object]:
        """The verdict of a comparison, and its two sides."""
        sides = [isinstance(syntax.unbracketed(s), Name | Chain) for s in (node.left, node.right)]
        if sides == [True, False]:
            right = self.value(node.right)
            left = self._beside(right, node.left)
        else:
            left = self.value(node.left)
            right = self._beside(left, node.right)
        for literal, other in ((node.right, left), (node.left, right)):
            written = self.source.text[literal.start : literal.end] if node.operator == "~=" else ""
            if (verdict := rounds_to(other, written)) is not None:
                return verdict, left, right
        return compare(left, node.operator, right), left, right

    def _beside(self, other: object, node: Expression) -> object:
        """Beside a name, a free name is a variable. Beside a path, arrows are a path."""
        if type(other) is str and isinstance(node, Name) and self.is_free(node):
            return node.text
        if isinstance(other, Path) and isinstance(arrows := syntax.unbracketed(node), Chain):
            return literals.path_of(arrows)
        return self.value(node)

    def _name(self, name: Name, known: Set[str]) -> object:
        if name.quoted:
            return name.text
        if name.text in self.scope.bindings:
            return self.scope.bindings[name.text]
        if literals.is_number(name):
            return literals.number(name)
        if call := self.as_call(name):
            return self._value(call, known)
        if name.text in known:
            return name.text
        hint = did_you_mean(name.text, [*self.scope.bindings, *registry.all_names(), *known])
        raise Error(f"nothing is named `{name.text}`", hint)

    def variable_or_set(self, name: Name, known: Set[str]) -> object:
        """A name bound to a set, or to a variable, stands for that. Any other is a variable."""
        bound = None if name.quoted else self.scope.bindings.get(name.text)
        if not isinstance(bound, frozenset | str) or bound == name.text:
            return variable(name)
        if name.text in known:
            message = f"`{name.text}` is both a variable and the name of {kind_of(bound)}"
            hint = f"write {quoted(name.text)} for the variable, or ({name.text}) for the other"
            raise Error(message, hint).at(name)
        return bound

    def _items(self, nodes: list[Expression], known: Set[str]) -> list[object]:
        """The items in `{ }` or `[ ]`. If no name there is a variable, each is its binding."""
        bindings = self.scope.bindings
        are_values = all(
            not name.quoted
            and isinstance(bindings.get(name.text), Value | frozenset)
            and name.text not in known
            for name in nodes
            if isinstance(name, Name)
        )

        def item(node: Expression) -> object:
            if isinstance(node, Name) and not are_values:
                return self.variable_or_set(node, known)
            return literals.path_of(node) if isinstance(node, Chain) else self.value(node, known)

        return [item(node) for node in nodes]

    def _sequence(self, node: syntax.Sequence) -> Model:
        operands = [self.value(operand) for operand in node.operands]
        beside_comma = {
            k + step for k, join in enumerate(node.joins) if join == "," for step in (0, 1)
        }
        for index in sorted(beside_comma):
            if kind_of(operands[index]) != "a set" and not _is_one_column(operands[index]):
                hint = "a column is written <a, b>, and `|>` extends a model"
                if isinstance(operands[index], str):
                    hint = "a command takes no brackets, as in `dsep a, b`; a column is <a, b>"
                message = f"commas join only columns, and this is {kind_of(operands[index])}"
                raise Error(message, hint).at(node.operands[index])
        if any(isinstance(operand, NumericModel) for operand in operands):
            from cmlang.language.tables import composition_of

            return composition_of(operands, node)
        columns: list[frozenset[str]] = []
        for operand, place in zip(operands, node.operands, strict=True):
            try:
                structure = as_structure(operand)
            except Error as error:
                raise error.at(place) from None
            columns += [structure.scope] if columns else structure.columns
        return Structure.of(columns)


def _is_one_column(value: object) -> bool:
    return isinstance(value, Structure) and len(value) == 1


def _set_or_family(items: list[object]) -> frozenset[Any]:
    names = [item for item in items if isinstance(item, str)]
    for item in items:
        if isinstance(item, bool | None):
            raise Error(f"a set cannot hold `{show(item)}`", f'the variable is "{show(item)}"')
        for part in item if isinstance(item, tuple) else [item]:
            if isinstance(part, int | float | Listing) or kind_of(part) == "a family":
                raise Error(f"a set or a family cannot hold {kind_of(part)}")
        if names and not isinstance(item, str):
            hint = "put the variable in braces of its own, or use `union`"
            raise Error(f"this mixes the variable `{spell(names[0])}` with {kind_of(item)}", hint)
    return frozenset(items)


def _list(items: list[object]) -> tuple[object, ...]:
    if any(isinstance(item, tuple) for item in items):
        raise Error("a list cannot hold a list")
    return tuple(items)


def _placed(error: Error, node: Expression) -> Error:
    """Point an error that has no place yet at its culprit, or else at the whole node."""
    if error.place is None and error.source is None and isinstance(error.culprit, str):
        names = syntax.names_in(node[1:] if isinstance(node, Call) else node)
        error.at(next((name for name in names if name.text == error.culprit), node))
    return error.at(node)
