"""The magics `%cm` and `%%cm`, for IPython and Jupyter. A shell has one session."""

import re
import sys
from collections.abc import Set
from numbers import Integral, Real
from typing import Any

from cmlang.errors import AssertionFailed, Error, did_you_mean
from cmlang.language.printing import text_of
from cmlang.language.session import Outcome, Result, Session
from cmlang.models.base import Text, Value, kind_of
from cmlang.models.graphs import Dag, Graph
from cmlang.models.names import RESERVED, checked_name
from cmlang.source import Source

_FLAG = re.compile(r"\s*-([io])\s+([^\s,]+(?:,\s*[^\s,]+)*)")


def load_ipython_extension(shell: Any) -> None:
    from IPython.core.magic import no_var_expand

    magic = _Magic(shell)

    def cm(line: str, cell: str | None = None) -> object:
        """Run cmlang. `%cm TEXT` gives its last result to Python, and `%%cm` shows each result.

        -i NAME   first bind a Python variable in cmlang; `-i G=graph` renames it
        -o NAME   then copy a binding of cmlang to Python; `-o graph=G` renames it
        """
        try:
            return magic.run(line, cell)
        except Error as error:
            lines = str(error).split("\n")
            vars(error)["_render_traceback_"] = lambda: lines  # IPython shows this instead.
            raise

    # Without this, IPython would evaluate a set such as `{a}` as Python.
    shell.register_magic_function(no_var_expand(cm), "line_cell")
    plain = shell.display_formatter.formatters["text/plain"]
    plain.for_type(Text, lambda text, printer, _: printer.text(text_of(text)))


class _Magic:
    def __init__(self, shell: Any) -> None:
        self._shell = shell
        self._session = Session()

    def run(self, line: str, cell: str | None) -> object:
        names: dict[str, list[tuple[str, str]]] = {"i": [], "o": []}
        while flag := _FLAG.match(line):
            pairs = (item.strip().split("=", 1) for item in flag[2].split(","))
            names[flag[1]] += [(pair[0], pair[-1]) for pair in pairs]
            line = line[flag.end() :]
        for ours, theirs in names["i"]:
            self._bind(ours, _from_python(_look_up(theirs, self._shell.user_ns, "Python")))
        if cell is None:
            value = self._execute(Source(line.strip(), "<line>"), keep_last=True)
        else:
            value = self._execute(Source(f"{line.strip()}\n{cell}", "<cell>"), keep_last=False)
        bindings = self._session.scope.bindings
        for theirs, _ in names["o"]:
            if not theirs.isidentifier():
                raise Error(f"`{theirs}` is not a Python name", f"rename it: -o name={theirs}")
        self._shell.push(
            {theirs: _look_up(ours, bindings, "cmlang") for theirs, ours in names["o"]}
        )
        return value

    def _bind(self, name: str, value: object) -> None:
        if name in RESERVED or not name.rstrip("'").isidentifier():
            raise Error(f"`{name}` cannot be bound in cmlang", f"rename it: -i G={name}")
        self._session.scope.bind(checked_name(name), value)
        self._session.run(f"{name} = {name}")  # As any binding does, this makes a model current.

    def _execute(self, source: Source, keep_last: bool) -> object:
        """Show the results, or all but the last, which is returned. A failed assertion ends in
        an error, so that a notebook stops there."""
        kept: list[object] = []
        failed: list[AssertionFailed] = []

        def hear(outcome: Outcome) -> None:
            if isinstance(outcome, AssertionFailed):
                failed.append(outcome)
            elif isinstance(outcome, Result):
                if kept:
                    _show(kept.pop())
                (kept.append if keep_last else _show)(outcome.value)

        try:
            self._session.execute(source, hear)
            if failed:
                raise failed.pop()
        except Error:
            for value in kept:
                _show(value)
            for failure in failed:
                print(failure, file=sys.stderr)
            raise
        return kept[0] if kept else None


def _show(value: object) -> None:
    from IPython.display import publish_display_data

    data = {"text/plain": text_of(value)}
    if svg := getattr(value, "_repr_svg_", lambda: None)():
        data["image/svg+xml"] = svg
    publish_display_data(data)  # type: ignore[no-untyped-call]


def _look_up(name: str, names: dict[str, object], language: str) -> object:
    if name not in names:
        raise Error(f"nothing is named `{name}` in {language}", did_you_mean(name, names))
    return names[name]


def _from_python(value: Any, depth: int = 0) -> object:
    """The value of the language that a Python object stands for."""
    if value is None or isinstance(value, Value | Text | bool):
        return value
    if isinstance(value, str):
        return checked_name(value)
    if isinstance(value, Real):
        return int(value) if isinstance(value, Integral) else float(value)
    if isinstance(value, list | tuple) and depth == 0:
        return tuple(_from_python(item, 1) for item in value)
    if isinstance(value, Set) and depth < 3:
        items = frozenset(_from_python(item, max(2, depth + 1)) for item in value)
        kinds = {"a value" if isinstance(item, Value) else kind_of(item) for item in items}
        if kinds <= {"a name"} or kinds <= {"a set", "a value"}:
            return items
    if (networkx := sys.modules.get("networkx")) and isinstance(value, networkx.Graph):
        return (Dag if value.is_directed() else Graph).from_networkx(value)
    hint = "pass a cmlang value, a networkx graph, a number, a name, or a set or list of names"
    raise Error(f"cmlang has no value for this Python {type(value).__name__}", hint)
