"""Outcomes on the standard streams: results to stdout, and the rest to stderr."""

import sys

from cmlang.errors import AssertionFailed, Error
from cmlang.language.printing import json_line, text_of
from cmlang.language.session import Outcome, Result

OK, FAILED, ERROR, INTERRUPTED = 0, 1, 2, 130


class Console:
    """A session's listener. `status` is the exit status that the outcomes so far call for."""

    def __init__(self, as_json: bool = False) -> None:
        self.status = OK
        self._as_json = as_json

    def __call__(self, outcome: Outcome) -> None:
        if isinstance(outcome, Result):
            print(json_line(outcome) if self._as_json else text_of(outcome.value))
        elif isinstance(outcome, AssertionFailed):
            self.complain(outcome, FAILED)

    def complain(self, error: Error, status: int = ERROR) -> None:
        sys.stdout.flush()  # Keeps the order where both streams go to one place.
        print(error if error.source else f"cmlang: error: {error}", file=sys.stderr)
        self.status = max(self.status, status)
