"""Marks, where another program keeps them as attributes with a value."""

from collections.abc import Mapping

from cmlang.models.graphs import MARKS

MARK_KEYS = (*MARKS, "observed", "unobserved")  # DoWhy writes `observed="no"` for a latent node.

_OFF = ("", "0", "0.0", "false", "no", "none", "nan")


def marks_among(attributes: Mapping[str, object]) -> list[str]:
    marks = [mark for mark in MARKS if _is_on(attributes.get(mark))]
    is_hidden = str(attributes.get("observed")).lower() in ("no", "false")
    return [*marks, "latent"] if is_hidden or _is_on(attributes.get("unobserved")) else marks


def _is_on(value: object) -> bool:
    return value is not None and str(value).lower() not in _OFF
