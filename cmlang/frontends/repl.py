"""The prompt: it reads an input, runs it, and shows what came of it."""

import os
import re
import shutil
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from textwrap import shorten

from cmlang import __version__
from cmlang.errors import AssertionFailed, Error, did_you_mean, note
from cmlang.frontends.console import OK
from cmlang.frontends.editor import Editor, PlainReader, is_capable
from cmlang.frontends.interrupts import guarded, interruptibly
from cmlang.frontends.place import QUOTED
from cmlang.frontends.replay import LACKING, LAST, SHOWN_ITEMS, save_script
from cmlang.frontends.transcript import Transcript
from cmlang.language import manual
from cmlang.language.parser import unquote
from cmlang.language.printing import summary_of, text_of
from cmlang.language.session import Declared, Outcome, Session
from cmlang.models.base import Text
from cmlang.models.listing import Listing
from cmlang.models.names import counted, natural
from cmlang.models.triple import Triple
from cmlang.source import Source

META = {
    ":names": "List the bound names.",
    ":undo": "Take back the last statement.",
    ":save FILE": "Save the session as a script that replays it.",
    ":quit": "Leave, as Ctrl-D, `quit` and `exit` do.",
}
# What is taken for a meta command without its colon, unless the word is bound.
_BARE_META = re.compile(r"(quit|exit|undo|names)(?:\(\))?")
_HELP = re.compile(r'help(?:[ \t]+"?(:?\w+)"?)?|\?[ \t]*(\w+)?|(\w+)\?')
_META_LINE = re.compile(r"^[ \t]*(:[a-z].*)$", re.MULTILINE)
_WELCOME = "Try `a -> c <- b`, then `why dsep a, b | c`. `help` says more, and Ctrl-D leaves."
_SHORT = 50  # Characters.
_QUIET, _ALARMING = "2", "31"  # As a terminal numbers its styles.


def interact(session: Session, opening: Sequence[Path | str] | None = None) -> int:
    """`opening` holds the files, then the texts, that the session has run without an error."""
    with guarded():
        _Repl(session, opening).loop()
    return OK


class _Repl:
    def __init__(self, session: Session, opening: Sequence[Path | str] | None) -> None:
        self._scope = session.scope
        self._transcript = Transcript(session, opening)

    def loop(self) -> None:
        can_edit = is_capable(sys.stdout) or is_capable(sys.stderr)
        reader = Editor(self._scope, META) if can_edit else PlainReader()
        sys.stdout.flush()
        _say(manual.wrapped(f"cmlang {__version__}. {_WELCOME}", _width()))
        if self._scope.current.model is not None:
            _say(self._status(), _QUIET)
        while True:
            try:
                self._obey(reader.read(self._prompt(), self._status()))
            except Error as error:
                _complain(error)
            except KeyboardInterrupt:
                continue
            except EOFError:
                return

    def _prompt(self) -> str:
        model, name = self._scope.current
        if model is None:
            return "cm> "
        return f"{name or f'({model.kind.split()[-1]})'}> "

    def _status(self) -> str:
        model, name = self._scope.current
        if model is None:
            return "No model yet. Tab completes, and `help` lists the commands."
        return _declaration(name, model)

    def _obey(self, text: str) -> None:
        asked = _HELP.fullmatch(text.strip())
        if asked and asked[0] not in self._scope.bindings:
            self._help(asked[1] or asked[2] or asked[3])
            return
        bare = _BARE_META.fullmatch(text.strip())
        if bare and bare[1] not in self._scope.bindings:
            text = f":{bare[1]}"
        line = 1
        for index, part in enumerate(_META_LINE.split(text)):
            if index % 2:
                self._meta(part)
            else:
                self._run(Source(part, first_line=line))
            line += part.count("\n")

    def _run(self, source: Source) -> None:
        try:
            interruptibly(partial(self._transcript.run, source, _show))
        except KeyboardInterrupt:
            _say("\ninterrupted", _ALARMING)
            raise
        except (Error, OSError):
            raise
        except Exception as fault:  # It must not cost the user the session.
            raise Error(f"a fault in cmlang stopped this statement: {fault!r}") from None
        finally:
            self._transcript.restore()

    def _meta(self, line: str) -> None:
        code = re.sub(rf"({QUOTED})|\s#.*", r"\1", line)
        match code.strip().split(maxsplit=1):
            case [":quit" | ":exit" | ":q"]:
                raise EOFError
            case [":help", *topic]:
                self._help(topic[0] if topic else None)
            case [":names"]:
                self._names()
            case [":undo"]:
                _say(f"undid {shorten(self._transcript.undo(), 70, placeholder=' …')}", _QUIET)
            case [":save", file]:
                self._save(unquote(file) if re.fullmatch('".*"', file) else file)
            case [":save"]:
                raise Error("`:save` needs a file", 'as in :save "session.cm"')
            case [word, *_] if word in META:
                raise Error(f"`{word}` takes no argument")
            case [word, *_]:
                hint = did_you_mean(word, META) or f"they are {', '.join(META)}"
                raise Error(f"`{word}` is not a meta command", hint)

    def _help(self, topic: str | None) -> None:
        width = _width()
        if topic is None or f":{topic.lstrip(':')}" in META or topic in ("_", ":save"):
            entries = [*META.items(), (LAST, "The last result.")]
            text = f"At the prompt\n{manual.glossary(entries, width)}"
            text += "" if topic else f"\n\n{manual.help_text(None, width)}"
        else:
            text = manual.help_text(topic, width)
        print(text, flush=True)

    def _names(self) -> None:
        bindings, current = self._scope.bindings, self._scope.current.name
        entries = [
            (name, _about(bindings[name]) + " (current)" * (name == current))
            for name in natural(bindings)
        ]
        print(manual.glossary(entries, _width()) if entries else "No name is bound.", flush=True)

    def _save(self, file: str) -> None:
        path, steps = Path(os.path.expanduser(file)), self._transcript.steps
        if '"' in file or not path.name or path.suffix.lower() not in ("", ".cm"):
            hint = 'as in :save "session.cm"; `save` without the colon writes a model'
            raise Error("a session is saved in a `.cm` file", hint)
        path = path if path.suffix else path.with_suffix(".cm")
        interruptibly(partial(save_script, path, steps, self._transcript.is_whole))
        statements = sum(len(step.statements) for step in steps)
        _say(f"saved {counted(statements, 'statement')} in {path}", _QUIET)
        if not self._transcript.is_whole:
            note(LACKING)


def _show(outcome: Outcome) -> None:
    if isinstance(outcome, AssertionFailed):
        _complain(outcome)
    elif isinstance(outcome, Declared):
        _say(_declaration(*outcome), _QUIET)
    elif isinstance(outcome.value, Listing):
        print(outcome.value.preview(SHOWN_ITEMS), flush=True)
    else:
        print(text_of(outcome.value), flush=True)


def _declaration(name: str | None, value: object) -> str:
    if name is None:
        return value if isinstance(value, Text) else _about(value)
    return f"{name}: {_about(value)}"


def _about(value: object) -> str:
    """The summary, and the value too if it is short."""
    is_small = isinstance(value, frozenset | tuple) and len(value) <= _SHORT // 3
    text = text_of(value) if is_small or isinstance(value, int | float | Triple) else ""
    is_short = 0 < len(text) <= _SHORT and "\n" not in text
    return f"{summary_of(value)}, {text}" if is_short else summary_of(value)


def _complain(error: Error) -> None:
    cause, _, details = (str(error) if error.source else f"error: {error}").partition("\n")
    _say(cause, _ALARMING)
    if details:
        _say(details)


def _say(message: str, style: str | None = None) -> None:
    """Show what is not a result."""
    if style and is_capable(sys.stderr) and not os.environ.get("NO_COLOR"):
        message = f"\x1b[{style}m{message}\x1b[0m"
    print(message, file=sys.stderr, flush=True)


def _width() -> int:
    return max(20, min(shutil.get_terminal_size().columns - 1, 100))
