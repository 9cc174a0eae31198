"""Reading one whole input: in a line editor, or line by line on a terminal that cannot have one."""

import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import TextIO

from prompt_toolkit import PromptSession
from prompt_toolkit.auto_suggest import AutoSuggestFromHistory
from prompt_toolkit.filters import has_focus
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.history import FileHistory, History, InMemoryHistory
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.key_binding.bindings.completion import generate_completions
from prompt_toolkit.keys import Keys
from prompt_toolkit.layout.processors import TabsProcessor
from prompt_toolkit.lexers import PygmentsLexer
from prompt_toolkit.output import create_output
from prompt_toolkit.styles import Style
from prompt_toolkit.utils import is_dumb_terminal

from cmlang.errors import Error, Unfinished
from cmlang.files import decode, user_folder
from cmlang.frontends.completion import CmCompleter
from cmlang.frontends.interrupts import interruptibly
from cmlang.frontends.lexer import CmLexer
from cmlang.frontends.place import has_open_brace
from cmlang.language.parser import parse
from cmlang.language.scope import Scope
from cmlang.source import Source

_CONTINUATION = "... "
# The terminal's own colours, which suit its background.
_STYLE = {
    "prompt": "bold",
    "prompt-continuation": "ansibrightblack",
    "auto-suggestion": "ansibrightblack",
    "bottom-toolbar.usage": "bold",
    "pygments.comment": "ansibrightblack",
    "pygments.generic.output": "ansibrightblack",
    "pygments.keyword": "ansimagenta",
    "pygments.literal.number": "ansicyan",
    "pygments.literal.string": "ansigreen",
    "pygments.name.attribute": "ansicyan",
    "pygments.name.function": "ansiblue bold",
    "pygments.name.variable": "bold",
    "pygments.operator": "ansiyellow",
}


def is_capable(stream: TextIO) -> bool:
    """Whether the stream is a terminal that understands escape sequences."""
    return stream.isatty() and not is_dumb_terminal()


def is_unfinished(text: str) -> bool:
    """A block is judged once it is closed, so that a mistake in it never lets the rest run."""
    if "\n" in text and has_open_brace(text):
        return True
    try:
        parse(Source(text))
    except Error as error:
        return isinstance(error, Unfinished)
    return False


class PlainReader:
    """Leaves all editing to the terminal."""

    def read(self, prompt: str, status: str) -> str:
        text = self._line(prompt)
        with suppress(EOFError):  # Running the text will say what it lacks.
            while is_unfinished(text):
                text += "\n" + self._line(_CONTINUATION)
        return text

    def _line(self, prompt: str) -> str:
        def ask() -> bytes:
            print(prompt, end="", file=sys.stderr, flush=True)
            return sys.stdin.buffer.readline()

        line = b""
        try:
            line = interruptibly(ask)
        finally:
            if not line:
                print(file=sys.stderr)
        if not line:
            raise EOFError
        return decode(line, "the input").rstrip("\r\n")


class Editor:
    """Colours, completion, history and a toolbar."""

    def __init__(self, scope: Scope, meta: Mapping[str, str]) -> None:
        self._completer = CmCompleter(scope, meta)
        self._status = ""
        self._prompt: PromptSession[str] = PromptSession(
            multiline=True,
            prompt_continuation=_continuation,
            lexer=PygmentsLexer(CmLexer, sync_from_start=False),
            input_processors=[TabsProcessor(char1=" ", char2=" ")],
            style=Style.from_dict(_STYLE),
            include_default_pygments_style=False,
            completer=self._completer,
            complete_while_typing=False,
            history=_history(),
            enable_history_search=True,
            auto_suggest=AutoSuggestFromHistory(),
            bottom_toolbar=self._toolbar,
            key_bindings=_keys(self._completer),
            enable_suspend=True,
            output=create_output(always_prefer_tty=True),
        )
        # Without an answer from the terminal, the toolbar is left out. That needs no warning.
        self._prompt.app.renderer.cpr_not_supported_callback = None

    def read(self, prompt: str, status: str) -> str:
        """The toolbar shows `status` while no command is being typed."""
        self._status = status
        return self._prompt.prompt(prompt, handle_sigint=False)

    def _toolbar(self) -> StyleAndTextTuples:
        document = self._prompt.default_buffer.document
        if document.cursor_position_row and not document.current_line:
            return [("", " Enter runs the input once it is complete. Ctrl-C drops it.")]
        if signature := self._completer.signature(document):
            return [("class:bottom-toolbar.usage", f" {signature[0]}"), ("", f"  {signature[1]}")]
        return [("", f" {self._status}")]


def _continuation(width: int, line: int, wraps: int) -> str:
    return "" if wraps else _CONTINUATION.rjust(width)


def _keys(completer: CmCompleter) -> KeyBindings:
    keys, at_prompt = KeyBindings(), has_focus("DEFAULT_BUFFER")

    @keys.add("enter", filter=at_prompt)
    def run_or_continue(event: KeyPressEvent) -> None:
        buffer, menu = event.current_buffer, event.current_buffer.complete_state
        if menu and menu.current_completion:
            buffer.complete_state = None
        elif not is_unfinished(buffer.text):
            buffer.validate_and_handle()
        else:
            buffer.newline(copy_margin=False)

    @keys.add("escape", "enter", filter=at_prompt)
    def break_line(event: KeyPressEvent) -> None:
        event.current_buffer.newline(copy_margin=False)

    @keys.add("tab", filter=at_prompt)
    def indent_or_complete(event: KeyPressEvent) -> None:
        buffer, document = event.current_buffer, event.current_buffer.document
        indents = document.cursor_position_row and not document.current_line_before_cursor.strip()
        # A terminal that does not mark a paste sends its tabs as keys, with more keys behind them.
        waiting = event.key_processor.input_queue
        if indents or any(press.key not in (Keys.Tab, Keys.CPRResponse) for press in waiting):
            buffer.insert_text("  ")
            return
        offers = [] if buffer.complete_state else [*completer.get_completions(document)]
        if len(offers) == 1:
            buffer.apply_completion(offers[0])
        else:
            generate_completions(event)

    return keys


class _ForgivingHistory(FileHistory):
    """A file that cannot be read or written costs only the history of other runs."""

    def load_history_strings(self) -> Iterable[str]:
        with suppress(OSError):
            return super().load_history_strings()
        return []

    def store_string(self, string: str) -> None:
        with suppress(OSError):
            super().store_string(string)


def _history() -> History:
    folder = user_folder("XDG_STATE_HOME", ".local/state")
    return _ForgivingHistory(folder / "history") if folder else InMemoryHistory()
