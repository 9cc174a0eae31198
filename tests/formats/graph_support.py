"""Helpers for the tests of graph files."""

import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

import cmlang
from cmlang.errors import note_handler
from tests.support import value_of


def loaded(name, text, **options):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, name)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return cmlang.load(path, **options)


def refusal(name, text, **options):
    with pytest.raises(cmlang.Error) as caught:
        loaded(name, text, **options)
    return str(caught.value)


def graph(source):
    return value_of(f"G = {source}; G")


@contextmanager
def notes():
    seen = []
    token = note_handler.set(seen.append)
    try:
        yield seen
    finally:
        note_handler.reset(token)
