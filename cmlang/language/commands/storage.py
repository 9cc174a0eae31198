"""Models from and to files."""

from cmlang import limits
from cmlang.errors import Error
from cmlang.files import write_file
from cmlang.formats import catalog
from cmlang.formats.catalog import Format
from cmlang.language.commands.checks import as_model, file_path, flag
from cmlang.language.registry import File, Word, command
from cmlang.models.base import Model, Text, kind_of
from cmlang.models.report import Reason

# These lie in layers that `cmlang.formats` may not import.
catalog.FORMATS.update(
    cm=Format("cmlang.language.model_files", (".cm",), "model"),
    tikz=Format("cmlang.pictures.tikz", (".tikz",), "anything", reads=None),
    latex=Format("cmlang.pictures.latex", (".tex",), "anything", reads=None),
)


@command('dag { a -> b }; save "g.dag"; load "g.dag"; children a', selects=True)
def load(
    file: File, *, format: Word | None = None, transpose: bool = False, header: bool | None = None
) -> Model:
    """Read a model from a file. Its extension, or else its opening, gives the format.

    In an adjacency matrix a row is the parent, or with `transpose: true` a column is. `header`
    says whether an edge list has one, where that is in doubt. A `.cm` file gives its last model,
    from a fresh session that prints and writes nothing.
    """
    options = {"transpose": True} if flag(transpose, "transpose") else {}
    if header is not None:
        options["header"] = flag(header, "header")
    return catalog.load(file_path(file), format, **options)


@command('dag { a -> b }; save "g.dot"; load "g.dot"; parents b')
def save(model: object, file: File, *, format: Word | None = None) -> None:
    """Write a model, or the rows of a sample, to a file. Its extension gives the format.

    `.cm` holds any model in full precision. A graph format takes the graph of a network. What a
    format cannot hold is an error, and an error leaves an existing file as it was.
    """
    path = file_path(file)
    name = catalog.known(format or catalog.format_to_save(path))
    content = export(model, name).encode()
    if (
        isinstance(model, Model)
        and catalog.FORMATS[name].reads
        and len(content) > limits.FILE_BYTES
    ):
        message = f"the file would pass the limit of {limits.FILE_BYTES >> 20} MB that `load` reads"
        raise Error(message, "`export` prints the text, for another program")
    write_file(path, content)


@command("a -> b -> c; export dot")
def export(model: object, format: Word) -> Text:
    """A model as text in a format, such as `bif`, `dagitty`, `dot`, `mermaid` or `tikz`."""
    name = catalog.known(format)
    if name == "tikz" and isinstance(model, Reason):
        from cmlang.language.commands.illustration import illustrated

        model = illustrated(model)
    is_column = kind_of(model) == "a set" and catalog.FORMATS[name].holds != "anything"
    return Text(catalog.text_in(name, as_model(model) if is_column else model))
