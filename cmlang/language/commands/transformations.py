"""The moves between equivalent models, and scripts of them."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial

from cmlang.algorithms.conversion import Directed
from cmlang.algorithms.editing import DagEditor, StructureEditor
from cmlang.algorithms.transformation import column_moves, reversals
from cmlang.errors import Error
from cmlang.language.commands.checks import (
    as_dag,
    as_model,
    as_structure,
    keeping_numbers,
    pieces_of,
    refuse_hidden_causes,
    variables_in,
    whole_number,
    without_numbers,
)
from cmlang.language.commands.equivalence import equiv, why_equiv
from cmlang.language.registry import AnyModel, Links, Variables, command, explains
from cmlang.models.base import Model, kind_of
from cmlang.models.graphs import Dag
from cmlang.models.names import checked_names
from cmlang.models.report import Reason, aligned, check_report_size
from cmlang.models.script import ColumnMove, Line, Move, Reversal, Script, is_step
from cmlang.models.structure import Structure


@command("P = <a>, <b>, <a, b, c>; constant 2")
def constant(model: AnyModel, k: int) -> Model:
    """Exchange columns k-1 and k, where column k has none of the variables that k-1 brings in."""
    return _moved(model, _column_move("constant", k))


@command("P = <a, b>, <b, c>; box 2")
def box(model: AnyModel, k: int) -> Model:
    """Exchange columns k-1 and k, where S of column k holds S of k-1 and lies within k-1."""
    return _moved(model, _column_move("box", k))


@command("P = <a, b>, <b, c>, <d>; swap 3")
def swap(model: AnyModel, k: int) -> Model:
    """Exchange columns k-1 and k, by a constant or a box transposition."""
    return _moved(model, _column_move("swap", k))


@command("P = <a, b>, <b, c>, <a, c>; drop 3")
def drop(model: AnyModel, k: int) -> Model:
    """Simple reduction: remove column k, which brings in no variable."""
    return _moved(model, _column_move("drop", k))


@command("P = <a, b>, <b, c>; extend 3 <a, c>")
def extend(model: AnyModel, k: int, column: Variables) -> Model:
    """Simple extension: insert a column of earlier variables, as the new column k."""
    return _moved(model, _column_move("extend", k, variables_in(as_model(model), column)))


@command("a -> b -> c; reverse a -> b")
def reverse(model: AnyModel, arrow: Links) -> Model:
    """Reverse an arrow a -> b, where the parents of b are just a and the parents of a."""
    move = _reversal(arrow)
    variables_in(as_model(model), move.arrow)
    return _moved(model, move)


@command("P = <a, b>, <b, c>, <b>; moves")
def moves(model: AnyModel) -> tuple[Script, ...]:
    """The legal transpositions and reductions, or reversals, each as a script of one step."""
    shape = _transformable(model)
    editor = DagEditor(shape) if isinstance(shape, Dag) else StructureEditor(shape)
    return tuple(Script([move]) for move in editor.moves())


@command("P = <a>, <a, b>; script T { box 2; assert not reduced; drop 2 }; apply T")
def apply(model: AnyModel, script: Script) -> Model:
    """Run a script: each step works on the result of the one before."""
    run = _Run(as_model(model))
    for _ in run.steps(script):
        pass
    return run.model()


@command("transform (<a>, <a, b>, <b, c>) (<b, c>, <a, b>)")
def transform(p: AnyModel, q: AnyModel) -> Script:
    """A script that turns P into exactly Q. Between DAGs it is a shortest one."""
    source, target = _transformable(p), _transformable(q)
    if not equiv(source, target):
        reason = str(why_equiv(source, target)).removeprefix("false: ")
        raise Error(f"the models are not equivalent: {reason}")
    if isinstance(source, Dag) and isinstance(target, Dag):
        return Script(reversals(source, target))
    if isinstance(source, Structure) and isinstance(target, Structure):
        return Script(column_moves(source, target))
    hint = "convert one of them, with `todag` or `tostructure`"
    raise Error(f"no step turns {source.kind} into {target.kind}", hint)


class Replay(Reason):
    """`stages` holds the text of each step, with the model after it, less any numbers."""

    verdict: Model
    start: Model
    stages: tuple[tuple[str, Model], ...]

    def __str__(self) -> str:
        rows = [("start", self.start), *self.stages]
        table = aligned([f"  {step}", str(model).replace("\n", "\n  ")] for step, model in rows)
        return f"{self.verdict}\n{table}"

    def to_json(self) -> dict[str, object]:
        steps = [{"step": step, "model": model} for step, model in self.stages]
        return {"verdict": self.verdict, "steps": steps}


@explains(apply)
def _why_apply(model: AnyModel, script: Script) -> Replay:
    run, stages = _Run(as_model(model)), []
    for step in run.steps(script):
        check_report_size(len(script) * len(as_model(model).scope), "the replay")
        stages.append((str(step), run.shape()))
    return Replay(run.model(), without_numbers(model), tuple(stages))


def _column_move(operation: str, k: int, column: Variables = ()) -> ColumnMove:
    position = whole_number(k, "the number of a column", least=1)
    return ColumnMove(operation, position, frozenset(checked_names(column)))


def _reversal(arrow: Links) -> Reversal:
    links, nodes, _ = pieces_of(arrow)
    if nodes or len(links) != 1 or links[0][1] != "->":
        raise Error("`reverse` takes one arrow", "as in `reverse a -> b`")
    return Reversal(links[0][::2])


# For each command that is a move: from its arguments, less the model, to a script's step.
MOVE_MAKERS: Mapping[str, Callable[..., Move]] = {
    **{name: partial(_column_move, name) for name in ("constant", "box", "swap", "drop", "extend")},
    "reverse": _reversal,
}


def _transformable(model: AnyModel) -> Directed:
    shape = without_numbers(model)
    refuse_hidden_causes(shape)
    return shape if isinstance(shape, Structure) else as_dag(shape)


def _moved(model: AnyModel, move: Move) -> Model:
    run = _Run(as_model(model))
    run.make(move, f"`{move}`")
    return run.model()


class _Run:
    """A model in the course of a script. Moves go to one editor, and the numbers follow later."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._editor: DagEditor | StructureEditor | None = None

    def shape(self) -> Model:
        return self._editor.result() if self._editor else without_numbers(self._model)

    def model(self) -> Model:
        if self._editor:
            self._model, self._editor = keeping_numbers(self._model, self._editor.result()), None
        return self._model

    def steps(self, script: Script) -> Iterator[Move | Line]:
        """Run the script, and give each step when it is made."""
        if not isinstance(script, Script):
            raise Error(f"expected a script, but this is {kind_of(script)}", "write `apply T M`")
        number = 0
        for line in script.lines:
            number += is_step(line)
            if isinstance(line, Line):
                self._model = line.run(self.model())
            else:
                self.make(line, f"step {number}, `{line}`,")
            if is_step(line):
                yield line

    def make(self, move: Move, title: str) -> None:
        try:
            if isinstance(move, Reversal):
                if not isinstance(self._editor, DagEditor):
                    self._editor = DagEditor(as_dag(_transformable(self.model())))
                self._editor.make(move)
            else:
                if not isinstance(self._editor, StructureEditor):
                    self._editor = StructureEditor(as_structure(self.model()))
                self._editor.make(move)
        except Error as error:
            raise Error(f"{title} is not legal: {error.message}", error.hint) from None
