"""The table of formats, and how a file is matched to one."""

import re
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from cmlang.errors import Error, did_you_mean
from cmlang.files import read_source
from cmlang.models.base import Model
from cmlang.source import Source


class Format(NamedTuple):
    module: str  # Imported on first use.
    extensions: tuple[str, ...]
    opening: str | None = None  # A pattern for the start of the text.


FORMATS = {
    "modelstring": Format("cmlang.formats.modelstring", (".modelstring",), r'"?\['),
    "dagitty": Format(
        "cmlang.formats.dagitty", (".dag", ".dagitty"), r"(?is)(p?dag|[mp]ag)\b.*?\{|.*?(->|<-|--)"
    ),
}


def load(path: Path, format_name: str | None = None) -> Model:
    source = read_source(path)
    try:
        if not source.text.strip():
            raise Error("the file is empty")
        format_ = named(format_name) if format_name else _recognised(path, source)
        model: Model = import_module(format_.module).read(source)
    except Error as error:
        raise error.within(source) from None
    return model


def named(name: str) -> Format:
    if name.lower() not in FORMATS:
        hint = did_you_mean(name, FORMATS) or f"the formats are {', '.join(sorted(FORMATS))}"
        raise Error(f"`{name}` is not a format", hint, culprit=name)
    return FORMATS[name.lower()]


def _recognised(path: Path, source: Source) -> Format:
    """By the extension if it belongs to one format, and otherwise by the opening of the text."""
    extension = Path(path.name.lower().removesuffix(".gz")).suffix
    for format_ in FORMATS.values():
        if extension in format_.extensions:
            return format_
    opening = source.text.lstrip()[:10_000]
    for format_ in FORMATS.values():
        if format_.opening and re.match(format_.opening, opening):
            return format_
    hint = f"name it with `format:`, one of {', '.join(sorted(FORMATS))}"
    raise Error("cannot tell the format of this file", hint)
