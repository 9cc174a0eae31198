"""Cases drawn from a model, or read from a file."""

from collections.abc import Hashable, Iterator, Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from cmlang import limits
from cmlang.errors import Error
from cmlang.models.base import Value
from cmlang.models.cells import States, spell_state
from cmlang.models.names import spell
from cmlang.models.report import aligned

Codes: TypeAlias = NDArray[np.signedinteger[Any]]

MISSING = -1
_BLOCK_CELLS = 2**18


class Rows(Value):
    """`codes` holds a column for each variable: positions in its `states`, or `MISSING`.

    Iterating gives each row as a tuple of states, in the order of `variables`.
    """

    kind = "a sample"

    def __init__(self, codes: Mapping[str, Codes], states: States) -> None:
        for column in codes.values():
            column.setflags(write=False)
        self.variables = tuple(codes)
        self.codes = codes
        self.states = {name: states[name] for name in codes}

    def __len__(self) -> int:
        return len(next(iter(self.codes.values()), ()))

    def __iter__(self) -> Iterator[tuple[str, ...]]:
        return self.labelled(self.states)

    def labelled(self, labels: States) -> Iterator[tuple[str, ...]]:
        """The rows, with these texts in place of the states. A missing cell is empty."""
        texts = {name: np.array([*labels[name], ""], dtype=object) for name in self.variables}
        step = max(256, _BLOCK_CELLS // max(1, len(texts)))
        for start in range(0, len(self), step):
            block = (texts[v][codes[start : start + step]] for v, codes in self.codes.items())
            yield from zip(*(column.tolist() for column in block), strict=True)

    def _identity(self) -> Hashable:
        return self.variables, tuple(self)

    def _check_printable(self) -> None:
        if len(self) > limits.PRINTED_ITEMS:
            hint = 'write them with `save "rows.csv" (…)`, or ask for some of them: take 10 (…)'
            raise Error(f"the sample has more than {limits.PRINTED_ITEMS:,} rows", hint)

    def __str__(self) -> str:
        self._check_printable()
        labels = {name: tuple(map(spell_state, states)) for name, states in self.states.items()}
        return aligned([list(map(spell, self.variables)), *self.labelled(labels)])

    def __repr__(self) -> str:
        return str(self) if len(self) <= 100 else f"<a sample of {len(self):,} rows>"

    def to_json(self) -> object:
        self._check_printable()
        return {"variables": self.variables, "rows": list(self)}


def code_type(states: int) -> np.dtype[Any]:
    """The smallest type that holds the codes of a variable with this many states."""
    return np.min_scalar_type(-max(states, 1))
