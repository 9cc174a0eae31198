"""Models from and to files."""

from cmlang.formats import catalog
from cmlang.language.commands.checks import file_path
from cmlang.language.registry import File, Word, command
from cmlang.models.base import Model


@command('dag { a -> b }; save "g.dag"; load "g.dag"; children a', selects=True)
def load(file: File, *, format: Word | None = None) -> Model:
    """Read a model from a file. Its extension, or else its opening, gives the format."""
    return catalog.load(file_path(file), format)
