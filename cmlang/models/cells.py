"""The cells of tables: how many may be held, how each is named, and how their axes line up."""

from collections.abc import Iterable, Mapping, Sequence
from math import log10, prod
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from cmlang.errors import Error, did_you_mean
from cmlang.models.names import is_plain, quoted, spell

Array: TypeAlias = NDArray[np.float64]
States: TypeAlias = Mapping[str, tuple[str, ...]]

DEFAULT_STATES = ("0", "1")
MEMORY_BYTES = 3 * 2**30
MOST_AXES = 64  # numpy's own limit.
_UNITS = ("bytes", "KB", "MB", "GB", "TB", "PB")
_STATES_SHOWN = 12


class TooLarge(Error):
    """Work that would pass the memory limit."""


def check_memory(cells: int, what: str, bound: str = "") -> None:
    """Refuse, before it starts, work that would hold this many numbers at once."""
    if 8 * cells > MEMORY_BYTES:
        need, limit = _in_units(8 * cells), _in_units(MEMORY_BYTES)
        raise TooLarge(f"{what} would need {bound}{need} of memory, and the limit is {limit}")


def check_shape(shape: Sequence[int], what: str = "the table") -> None:
    """Refuse a table that could not be held, with two copies to work on."""
    check_memory(3 * prod(shape), what)
    if len(shape) > MOST_AXES:
        raise TooLarge(f"{what} would have {len(shape):,} variables, and the limit is {MOST_AXES}")


def _in_units(size: int) -> str:
    power = (size.bit_length() - 1) // 10
    if power >= len(_UNITS):
        return f"about 1e{log10(size):.0f} bytes"
    return f"{size / 1024**power:.4g} {_UNITS[power]}"


def spell_state(state: str) -> str:
    """A reserved word needs no quotes as a state."""
    return state if is_plain(state) else quoted(state)


def show_states(states: Sequence[str]) -> str:
    more = ", …" * (len(states) > _STATES_SHOWN)
    return ", ".join(map(spell_state, states[:_STATES_SHOWN])) + more


def show_configuration(pairs: Iterable[tuple[str, str]]) -> str:
    return ", ".join(f"{spell(name)} = {spell_state(state)}" for name, state in pairs)


def first_cell(mask: NDArray[np.bool_], names: Sequence[str], states: States) -> dict[str, str]:
    """The first configuration at which `mask` is true. `names` are its leading axes."""
    cell = np.unravel_index(int(mask.argmax()), mask.shape)
    return {name: states[name][index] for name, index in zip(names, cell, strict=False)}


def unknown_state(name: str, state: str, states: Sequence[str]) -> Error:
    hint = did_you_mean(spell_state(state), map(spell_state, states))
    message = f"`{spell_state(state)}` is not a state of `{spell(name)}`"
    return Error(f"{message}, which has {show_states(states)}", hint, culprit=state)


def spread(values: Array, axes: Sequence[str], onto: Sequence[str]) -> Array:
    """A view of the values with the axes `onto`. Those that it did not have are of length 1."""
    moved = values.transpose([axes.index(name) for name in onto if name in axes])
    return moved[(*(slice(None) if name in axes else None for name in onto), ...)]


def normalised(weights: Array, given: int = 0) -> Array:
    """Scaled to sum to 1 for each state of the first `given` axes. A row of 0 becomes uniform."""
    if not given and (total := np.add.reduce(weights, None)):
        return weights / total  # type: ignore[no-any-return]
    axes = tuple(range(given, weights.ndim))
    sums = weights.sum(axes, keepdims=True)
    if sums.all():
        return weights / sums  # type: ignore[no-any-return]
    uniform = np.full(weights.shape, sums.size / weights.size)
    return np.divide(weights, sums, out=uniform, where=sums > 0)  # type: ignore[no-any-return]
