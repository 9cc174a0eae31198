"""Names of variables and states: their checks, their order and their spelling."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from cmlang.errors import Error

RESERVED = frozenset(
    {"dag", "graph", "pdag", "network", "table", "script", "states"}
    | {"assert", "why", "not", "in", "true", "false", "none"}
)

_DIGITS = re.compile(r"[0-9]+")
_PLAIN = re.compile(r"\w+(?:\.\w+)*'*")
_HIDDEN = "\ud800"  # Half of a surrogate pair, which no user's name can hold.


def checked_name(name: object) -> str:
    """The name in NFC, if it can be one."""
    if not isinstance(name, str):
        raise Error(f"a name must be text, and {name!r} is not")
    if not name:
        raise Error("a name cannot be empty")
    if name.isascii():
        return str(name)
    if any("\ud800" <= character <= "\udfff" for character in name):
        raise Error(f"the name {name!a} is not valid Unicode")
    return unicodedata.normalize("NFC", name)


def checked_names(names: object) -> list[str]:
    """One name or several, as a list. A `str` is one name."""
    several = isinstance(names, Iterable) and not isinstance(names, str)
    return list(map(checked_name, names)) if several else [checked_name(names)]  # type: ignore[call-overload]


def refuse_set(items: object, what: str) -> None:
    """Where order matters, a set would give another result with each hash seed."""
    if isinstance(items, set | frozenset) and len(items) > 1:
        raise Error(f"{what} have an order, and a set has none", "give a list or a tuple")


def hidden_name(number: int) -> str:
    """A name for a node that cmlang adds for its own use."""
    return f"{_HIDDEN}{number}"


def is_hidden(name: str) -> bool:
    return name[0] == _HIDDEN


@lru_cache(maxsize=2**18)
def natural_key(name: str) -> str:
    """A sort key that puts `x2` before `x10`."""
    return f"{_DIGITS.sub(_length_first, name)}\0{name}"


def _length_first(number: re.Match[str]) -> str:
    digits = number[0].lstrip("0")
    return f"0{chr(min(len(digits), 0xFFFF))}{digits}"


def natural(names: Iterable[str]) -> list[str]:
    return sorted(names, key=natural_key)


def first(names: Iterable[str]) -> str:
    return min(names, key=natural_key)


def set_key(names: Iterable[str]) -> list[str]:
    """A sort key for sets of names."""
    return sorted(map(natural_key, names))


def is_plain(name: str) -> bool:
    """Whether the name is made of letters, digits, `_`, inner dots and trailing primes."""
    if not name.isascii():  # Many scripts write their letters with combining marks.
        name = "".join("_" if unicodedata.category(c)[0] == "M" else c for c in name)
    return _PLAIN.fullmatch(name) is not None


def quoted(text: str) -> str:
    """The text in double quotes, with JSON's escapes for whatever would not show."""
    import json

    if text.isprintable():
        return json.dumps(text, ensure_ascii=False)
    parts = (json.dumps(c, ensure_ascii=not c.isprintable())[1:-1] for c in text)
    return f'"{"".join(parts)}"'


@lru_cache(maxsize=2**18)
def spell(name: str) -> str:
    """The name as source: in quotes only where it needs them."""
    return name if is_plain(name) and name not in RESERVED else quoted(name)


def commas(names: Iterable[str]) -> str:
    return ", ".join(map(spell, natural(names)))


def braces(names: Iterable[str]) -> str:
    return f"{{{commas(names)}}}"


def angles(names: Iterable[str]) -> str:
    return f"<{commas(names)}>"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
