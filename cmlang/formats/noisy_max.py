"""The full table of a leaky noisy-MAX, from the rows in which at most one cause is present."""

import numpy as np

from cmlang.models.cells import Array


def defining_rows(shape: tuple[int, ...]) -> set[int]:
    """The rows in which every parent, or every one but one, is in its first state."""
    rows, stride = {0}, 1
    for size in reversed(shape[:-1]):
        rows.update(range(0, size * stride, stride))
        stride *= size
    return rows


def completed(table: Array) -> Array:
    """The table that agrees with the defining rows of this one (Henrion's leaky form).

    Each cause, and the leak, acts alone, and the highest state wins, so cumulative
    distributions multiply. A given row holds the leak already, which is divided out.
    """
    *sizes, width = table.shape
    leak = result = table[(0,) * len(sizes)].cumsum()
    for axis in range(len(sizes)):
        alone = table[(0,) * axis + (slice(None),) + (0,) * (len(sizes) - axis - 1)].cumsum(-1)
        effect = np.divide(alone, leak, out=np.zeros((sizes[axis], width)), where=leak > 0)
        result = result[..., None, :] * effect
    full: Array = np.diff(result, prepend=0).round(14)  # A difference of equals may fall below 0.
    return full
