"""The `cmlang` command."""

import io
import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from cmlang import __version__, limits
from cmlang.errors import Error
from cmlang.files import decode
from cmlang.frontends.console import ERROR, INTERRUPTED, Console
from cmlang.language.session import Session
from cmlang.source import Source

_CLOSED_PIPE = 141  # As a shell reports SIGPIPE.


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        status = _dispatch(sys.argv[1:] if argv is None else argv)
        sys.stdout.flush()
    except KeyboardInterrupt:
        print("cmlang: interrupted", file=sys.stderr)
        return INTERRUPTED
    except MemoryError:
        print("cmlang: error: this needs more memory than there is", file=sys.stderr)
        return ERROR
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes at exit.
        if isinstance(error, BrokenPipeError):
            return _CLOSED_PIPE
        print(f"cmlang: error: {error.strerror or error}", file=sys.stderr)
        return ERROR
    return status


def _dispatch(arguments: Sequence[str]) -> int:
    if arguments and arguments[0] == "doc":
        from cmlang.frontends.documents import update_all

        options = _doc_argument_parser().parse_intermixed_args(arguments[1:])
        return update_all(options.paths, check=options.check)
    return _run(_argument_parser().parse_intermixed_args(arguments))


def _doc_argument_parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="cmlang doc",
        description="Run the cm blocks of documents, and write each result under its statement.",
        epilog="Exit status: 0; 1 for a stale answer or a failed assertion; 2 for an error.",
    )
    add = parser.add_argument
    kinds = "a Markdown, reStructuredText, LaTeX or .cm file, or a folder of them"
    add("paths", nargs="+", type=Path, metavar="PATH", help=kinds)
    add("--check", action="store_true", help="write nothing, and print a diff of what is stale")
    return parser


def _argument_parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="cmlang",
        usage="cmlang [FILE ...] [-c TEXT] [-i] [--json]\n       cmlang doc [--check] PATH ...",
        description="Ask about the independence structure of probabilistic models.",
        epilog="With no FILE or TEXT it opens the REPL, or runs piped input. "
        "Exit status: 0; 1 if an assertion failed; 2 for an error.",
    )
    add = parser.add_argument
    add("files", nargs="*", metavar="FILE", help="a .cm script to run, or a model file to load")
    add("-c", dest="texts", metavar="TEXT", action="append", default=[], help="then run this text")
    add("-i", dest="interactive", action="store_true", help="then open the REPL")
    add("--json", action="store_true", help="print each result as one line of JSON")
    add("--version", action="version", version=f"cmlang {__version__}")
    return parser


def _run(options: Namespace) -> int:
    paths = [Path(file) for file in options.files]
    has_program = options.texts or any(map(_is_script, paths))
    reads_input = not has_program and sys.stdin is not None
    opens_repl = options.interactive or (reads_input and sys.stdin.isatty())
    session, console = Session(undoable=opens_repl), Console(options.json)
    try:
        for path in paths:
            if _is_script(path):
                session.run_file(path, console)
            else:
                session.load(path)
        for text in options.texts:
            session.execute(Source(decode(os.fsencode(text), "the text of -c"), "<-c>"), console)
        if (reads_input or opens_repl) and not sys.stdin.isatty():
            piped = decode(sys.stdin.buffer.read(limits.FILE_BYTES + 1), "the input")
            session.execute(Source(piped, "<stdin>"), console)
    except Error as error:
        console.complain(error)
    if opens_repl and sys.stdin.isatty():
        from cmlang.frontends.repl import interact

        return interact(session, None if console.status == ERROR else [*paths, *options.texts])
    return console.status


def _is_script(path: Path) -> bool:
    return path.suffix.lower() == ".cm"
