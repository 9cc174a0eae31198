"""The table of formats, and how a file is matched to one."""

import re
from codecs import BOM_UTF8
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Literal, NamedTuple

from cmlang.errors import Error, did_you_mean
from cmlang.files import decode, read_bytes
from cmlang.models.base import Model, NumericModel, kind_of
from cmlang.models.graphs import MixedGraph
from cmlang.source import Source

_OPENING_BYTES = 2**16
_PICTURES = (".svg", ".png", ".pdf")


class Format(NamedTuple):
    """`holds` says what the module's `write` takes, and `reads` what its reader does."""

    module: str  # Imported on first use.
    extensions: tuple[str, ...]
    holds: Literal["graph", "numbers", "model", "anything"]
    opening: str | None = None  # A pattern for the start of the text, after any comments.
    reads: Literal["text", "bytes"] | None = "text"


def _own(name: str) -> str:
    return f"cmlang.formats.{name}"


_COMMENTS = r"(?:\s+|(?://|[#%])[^\r\n]*|/\*.*?\*/)*+"
_TITLE = r"(?:[^\r\n{}[\]]*+[\r\n]++\s*+){0,20}?"
_CELLS = r"[^\r\n,;\t]*+[,;\t][^\r\n]*+\s*+"
_BARE_DAGITTY = r'(?:"[^"]*+"|[^,"])*?(?<![-<;\t])(?:->|<-|--|\[)'
_NAME = r'(?:[\w.]++|"[^"]*")'

# Openings are tried in this order, which goes from the surest sign to the weakest.
FORMATS = {
    "xmlbif": Format(_own("xmlbif"), (".xmlbif", ".bifxml"), "numbers", r"(?=<).*<BIF\b", "bytes"),
    "xdsl": Format(_own("xdsl"), (".xdsl",), "numbers", r"(?=<).*<smile\b", "bytes"),
    "graphml": Format(_own("graphml"), (".graphml",), "graph", r"(?=<).*<graphml\b", "bytes"),
    "bif": Format(_own("bif"), (".bif",), "numbers", r"(?:network|variable)\b[^{}>,;]*\{"),
    "net": Format(
        _own("net"),
        (".net",),
        "numbers",
        rf"(?:net|(?:class|(?:discrete\s+|continuous\s+)?node)\s+\w+){_COMMENTS}\{{",
    ),
    "tetrad": Format(_own("tetrad"), (".tetrad",), "graph", _TITLE + "Graph Nodes:"),
    "dot": Format(
        _own("dot"),
        (".dot", ".gv"),
        "graph",
        rf"{_TITLE}(?:strict\s+)?(?:di)?graph\b\s*{_NAME}?{_COMMENTS}\{{",
    ),
    "modelstring": Format(
        _own("modelstring"), (".modelstring",), "graph", _TITLE + r'"?\[[^]]*+\]\s*+(?:["[]|\Z)'
    ),
    "dagitty": Format(
        _own("dagitty"),
        (".dag", ".dagitty"),
        "graph",
        rf"{_TITLE}(?:p?dag|[mp]ag)\b\s*+{_NAME}?\s*+\{{|(?!<){_BARE_DAGITTY}",
    ),
    "csv": Format(_own("graph_csv"), (".csv",), "graph", rf"(?!<){_TITLE}(?:{_CELLS}){{2}}"),
    "mermaid": Format(_own("mermaid"), (".mmd", ".mermaid"), "graph", reads=None),
}


def load(path: Path, format_name: str | None = None, **csv_options: bool) -> Model:
    """The model in a file. The options are those of `graph_csv.read`."""
    name = None if format_name is None else known(format_name)
    content = read_bytes(path)
    decode(content, str(path), "latin-1")  # This checks the size.
    name = name or _by_extension(path) or _by_opening(content)
    is_bytes = name is not None and FORMATS[name].reads == "bytes"
    source = Source("" if is_bytes else decode(content, str(path)), str(path), path.parent)
    try:
        if not content.removeprefix(BOM_UTF8).strip():
            raise Error("the file is empty")
        if name is None:
            hint = f"name it with `format:`, one of {_names(read=True)}"
            raise Error("cannot tell the format of this file", hint)
        if FORMATS[name].reads is None:
            raise Error(f"the format {name} is written, but not read")
        if csv_options and name != "csv":
            raise Error(f"`{min(csv_options)}:` is for CSV, and this file is read as {name}")
        module = import_module(FORMATS[name].module)
        model: Model = (
            module.read_bytes(content, str(path))
            if is_bytes
            else module.read(source, **csv_options)
        )
    except Error as error:
        raise error.within(source) from None
    return model


def text_in(format_name: str, value: object) -> str:
    """The value as the text of a file."""
    name = known(format_name)
    module, _, holds, *_ = FORMATS[name]
    if name == "csv" and _is_rows(value):
        module = _own("data_csv")
    elif holds != "anything":
        value = _held(value, name)
    write: Callable[[object], str] = import_module(module).write
    return write(value)


def known(name: object) -> str:
    """The table's name for a format, which may be given by an extension."""
    if not isinstance(name, str):
        raise Error(f"expected the name of a format, but this is {kind_of(name)}")
    if name.lower() in FORMATS:
        return name.lower()
    if found := _by_extension(Path(f"file.{name}")):
        return found
    hint = _drawing_hint(f".{name.lower()}") or did_you_mean(name, FORMATS)
    raise Error(f"`{name}` is not a format", hint or f"the formats are {_names()}", culprit=name)


def format_to_save(path: Path) -> str:
    if name := _by_extension(path):
        return name
    extensions = ", ".join(sorted(entry.extensions[0] for entry in FORMATS.values()))
    hint = _drawing_hint(_extension(path)) or f"add `format:`, or end the name in {extensions}"
    raise Error(f"the name `{path.name}` does not say which format to write", hint)


def _held(value: object, name: str) -> Model:
    """The part of the value that the format is for."""
    holds = FORMATS[name].holds
    if not isinstance(value, Model):
        raise Error(f"the format {name} holds a model, and this is {kind_of(value)}")
    if holds == "numbers" and not isinstance(value, NumericModel):
        message = f"the format {name} holds a model with numbers, and {value.kind} has none"
        raise Error(message, 'give it tables with `random` or `fit "data.csv"`')
    if holds != "graph":
        return value
    shape = value.structure if isinstance(value, NumericModel) else value
    if not isinstance(shape, MixedGraph):
        hint = "write an equivalent DAG with `(todag M)`, or the model itself as .cm"
        if isinstance(value, NumericModel) and value.is_table:
            hint = "a table is written as .cm or as latex, or as JSON by `cmlang --json`"
        raise Error(f"the format {name} holds a graph, and this is {value.kind}", hint)
    return shape


def _is_rows(value: object) -> bool:
    if isinstance(value, Model):  # Rows need numpy, which a graph must not wait for.
        return False
    from cmlang.models.rows import Rows

    return isinstance(value, Rows)


def _extension(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def _by_extension(path: Path) -> str | None:
    extension = _extension(path)
    return next((name for name, entry in FORMATS.items() if extension in entry.extensions), None)


def _by_opening(content: bytes) -> str | None:
    opening = content[:_OPENING_BYTES].decode("utf-8-sig", "replace")
    for name, entry in FORMATS.items():
        if entry.opening and re.match(f"(?is){_COMMENTS}(?:{entry.opening})", opening):
            return name
    return None


def _names(read: bool = False) -> str:
    return ", ".join(sorted(name for name, entry in FORMATS.items() if entry.reads or not read))


def _drawing_hint(extension: str) -> str | None:
    return f'`draw "picture{extension}"` makes a picture' if extension in _PICTURES else None
