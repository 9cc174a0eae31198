"""Each case in `errors.snapshot` is a program, a line `---`, and the error exactly as it prints.

To add one, write its program there. `UPDATE_SNAPSHOTS=1 pytest` then rewrites the errors.
"""

import os
from pathlib import Path

import pytest

from tests.support import error_of

SNAPSHOT = Path(__file__).with_name("errors.snapshot")
PROGRAMS, _, ERRORS = zip(
    *(case.partition("\n---\n") for case in SNAPSHOT.read_text("utf-8").strip().split("\n\n")),
    strict=True,
)


@pytest.mark.skipif("UPDATE_SNAPSHOTS" in os.environ, reason="the snapshot is being rewritten")
@pytest.mark.parametrize(("program", "error"), [*zip(PROGRAMS, ERRORS, strict=True)], ids=PROGRAMS)
def test_the_error_prints_as_in_the_snapshot(program, error):
    assert str(error_of(program)) == error


def test_each_error_has_a_place():
    errors = list(map(error_of, PROGRAMS))
    if "UPDATE_SNAPSHOTS" in os.environ:
        cases = (
            f"{program}\n---\n{error}" for program, error in zip(PROGRAMS, errors, strict=True)
        )
        SNAPSHOT.write_text("\n\n".join(cases) + "\n", "utf-8")
    assert all(str(error).startswith("<input>:") and "^" in str(error) for error in errors)
