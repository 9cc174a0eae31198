"""The one exception that bad input raises, and the notes that come with a result."""

import sys
from collections.abc import Callable, Iterable
from contextvars import ContextVar
from typing import Self

from cmlang.source import Placed, Source


class Error(Exception):
    """A cause, with a hint where there is one. Each layer adds what it knows of the place.

    Code that sees no text names the variable or option at fault as `culprit`, and the
    language underlines it.
    """

    label = "error"

    def __init__(self, message: str, hint: str | None = None, *, culprit: object = None) -> None:
        super().__init__(message)
        self.message = message
        self.hint = hint
        self.culprit = culprit
        self.place: Placed | None = None
        self.source: Source | None = None
        self.callers: list[str] = []

    def at(self, place: Placed) -> Self:
        """Point at `place`, unless the error points somewhere already."""
        if self.place is None and self.source is None:
            self.place = place
        return self

    def within(self, source: Source) -> Self:
        """Say which text the place is in, unless that is known already."""
        if self.source is None:
            self.source = source
        return self

    def __str__(self) -> str:
        cause, *details = self.message.split("\n")
        if self.source is None:
            lines = [cause]
        elif self.place is None:
            lines = [f"{self.source.name}: {self.label}: {cause}"]
        else:
            address = self.source.address(self.place.start)
            lines = [f"{address}: {self.label}: {cause}", self.source.excerpt(self.place)]
        lines += [f"  {detail}" for detail in details]
        if self.hint:
            lines.append(f"  hint: {self.hint}")
        return "\n".join([*lines, *(f"  from {caller}" for caller in self.callers)])


class Unfinished(Error):
    """The text stops in the middle of a statement, so a prompt may ask for more."""


class AssertionFailed(Error):
    """An `assert` whose test is false."""

    label = "assertion failed"


def did_you_mean(word: str, choices: Iterable[str]) -> str | None:
    """A hint that names the choice nearest to `word`, if one is near."""
    from difflib import get_close_matches

    by_folded = {choice.casefold()[:80]: choice for choice in sorted(choices)}
    nearest = get_close_matches(word.casefold()[:80], by_folded, n=1)
    return f"did you mean `{by_folded[nearest[0]]}`?" if nearest else None


def _print_note(message: str) -> None:
    print(f"note: {message}", file=sys.stderr)


note_handler: ContextVar[Callable[[str], None]] = ContextVar("note_handler", default=_print_note)


def note(message: str) -> None:
    """Tell the user something that is neither a result nor an error."""
    note_handler.get()(message)
