"""The only code that reads and writes users' files."""

import io
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from cmlang import limits
from cmlang.errors import Error
from cmlang.source import Source

writing_allowed: ContextVar[bool] = ContextVar("writing_allowed", default=True)
read_handler: ContextVar[Callable[[Path], None] | None] = ContextVar("read_handler", default=None)
_rehearsed: ContextVar[dict[str, bytes] | None] = ContextVar("rehearsed", default=None)


@contextmanager
def rehearsal() -> Iterator[None]:
    """Within it, what is written is kept in memory and read back from there. No file changes."""
    token = _rehearsed.set({})
    try:
        yield
    finally:
        _rehearsed.reset(token)


def read_bytes(path: Path) -> bytes:
    """The content of a file, unpacked if its name ends in `.gz`."""
    import gzip
    import zlib

    try:
        held = (_rehearsed.get() or {}).get(os.path.realpath(path))
        with path.open("rb") if held is None else io.BytesIO(held) as file:
            unpacked = gzip.open(file) if path.suffix.lower() == ".gz" else file  # noqa: SIM115
            content = unpacked.read(limits.FILE_BYTES + 1)
    except (OSError, EOFError, ValueError, zlib.error) as error:
        raise Error(f"cannot read {path}: {_cause(error)}") from None
    if tell := read_handler.get():
        tell(path)
    return content


def decode(content: bytes, name: str, encoding: str = "utf-8-sig") -> str:
    """The text of the file or stream called `name`, if it is within the size limit."""
    if len(content) > limits.FILE_BYTES:
        raise Error(f"{name} holds more than the limit of {limits.FILE_BYTES >> 20} MB")
    try:
        return content.decode(encoding)
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise Error(f"{name} is not UTF-8 text (line {line})", "save it as UTF-8") from None


def read_source(path: Path) -> Source:
    return Source(decode(read_bytes(path), str(path)), str(path), path.parent)


def write_file(path: Path, content: bytes) -> None:
    """Write all of `content` or nothing. An existing file keeps its mode and its links."""
    if not writing_allowed.get():
        return
    if path.suffix.lower() == ".gz":
        import gzip

        content = gzip.compress(content, mtime=0)
    try:
        _replace(Path(os.path.realpath(path)), content)
    except (OSError, ValueError) as error:
        raise Error(f"cannot write {path}: {_cause(error)}") from None


def _replace(target: Path, content: bytes) -> None:
    exists = target.exists()
    if exists and not target.is_file():
        raise OSError("it is not a regular file")
    if (rehearsed := _rehearsed.get()) is not None:
        os.stat(f"{target.parent}{os.sep}")  # Fails as the write would, if there is no such folder.
        rehearsed[str(target)] = content
        return
    if exists and not os.access(target, os.W_OK):
        raise OSError("it is read-only")
    draft = target.with_name(f".cmlang-{os.urandom(8).hex()}")
    try:
        with draft.open("xb") as file:
            if exists:
                draft.chmod(target.stat().st_mode)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _cause(error: Exception) -> str:
    cause = getattr(error, "strerror", None) or str(error)
    return cause[:1].lower() + cause[1:]


def user_folder(variable: str, default: str) -> Path | None:
    """cmlang's folder under an XDG base folder, or `None` where it cannot be made."""
    try:
        folder = Path(os.environ.get(variable) or Path.home() / default, "cmlang")
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except (OSError, RuntimeError):
        return None
    return folder
