"""From a reason to the figure that shows it."""

from itertools import pairwise

from cmlang.errors import Error
from cmlang.language.commands.causal import NoBias
from cmlang.language.commands.equivalence import Difference
from cmlang.language.commands.separation import Cut, OpenPath
from cmlang.language.commands.transformations import Replay
from cmlang.models.graphs import Link, MixedGraph
from cmlang.models.report import Reason
from cmlang.models.structure import Structure
from cmlang.pictures.figure import (
    ASIDE,
    GIVEN,
    Diagram,
    Figure,
    X,
    Y,
    check_panels,
    diagram_of,
    figure_of,
)


def illustrated(value: object) -> Figure:
    if not isinstance(value, Reason):
        return figure_of(value)
    if isinstance(value, Replay):
        return _steps(value)
    if isinstance(value, NoBias):
        panel = _marked(value.cut, "without the arrows of the effect")
        return Figure([panel], caption=str(value.cut).partition("\n")[0])
    separation = getattr(value, "failure", value)
    if not isinstance(separation, OpenPath | Cut):
        hint = "`why dsep` and `why apply` have one, as has any reason that names an open path"
        raise Error("this reason has no picture", hint)
    title = ""
    if isinstance(value, Difference):
        title = f"the {'second' if value.holds_in == 1 else 'first'} model"
    return Figure([_marked(separation, title)], caption=str(value).partition("\n")[0])


def _marked(reason: OpenPath | Cut, title: str) -> Diagram:
    """The question's marks stand in for the model's own, which separation ignores."""
    marks = ((X, reason.x), (Y, reason.y), (GIVEN, reason.given))
    if isinstance(reason, OpenPath):
        return Diagram(reason.model, title, marks, reason.route)
    return Diagram(reason.model, title, (*marks, (ASIDE, reason.model.scope - reason.ancestral)))


def _steps(replay: Replay) -> Figure:
    check_panels(1 + len(replay.stages), "draw a shorter script")
    stages = [diagram_of(model, step) for step, model in [("start", replay.start), *replay.stages]]
    steps = [new._replace(changed=_changes(old.model, new.model)) for old, new in pairwise(stages)]
    return Figure([stages[0], *steps], series=True)


def _changes(old: MixedGraph | Structure, new: MixedGraph | Structure) -> frozenset[Link | int]:
    """The links that are new, or the columns between the two ends that stay as they were."""
    if isinstance(old, MixedGraph) and isinstance(new, MixedGraph):
        return frozenset(new.links) - frozenset(old.links)
    if isinstance(old, MixedGraph) or isinstance(new, MixedGraph):  # The step is a conversion.
        return frozenset()
    most = min(len(old), len(new))
    head = next((k for k in range(most) if old.columns[k] != new.columns[k]), most)
    tail = next((k for k in range(most) if old.columns[~k] != new.columns[~k]), most)
    return frozenset(range(head, len(new) - min(tail, most - head)))
